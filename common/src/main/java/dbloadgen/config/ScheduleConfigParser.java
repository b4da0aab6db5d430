package dbloadgen.config;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ChangeMix;
import dbloadgen.model.InputLimits;
import dbloadgen.model.NameSuggester;
import dbloadgen.model.Phase;
import dbloadgen.model.Schedule;
import dbloadgen.model.ScriptConfig;
import dbloadgen.model.ValueText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the workload keys that define the schedule of a run: its duration, rate and phases. */
final class ScheduleConfigParser {
    private record Range<T>(T from, T to) {}

    /**
     * The settings that a phase inherits from the enclosing phase or the workload, unless it overrides them. If {@code
     * transactionSize} is null, it is derived from the rate.
     */
    private record PhaseDefaults(
            Range<Double> rate,
            int workerCount,
            Phase.@Nullable SizeRange transactionSize,
            @Nullable ChangeMix mix,
            Set<String> tableNames) {}

    private static final List<String> PHASE_KEYS = List.of(
            "name",
            "duration",
            "rate",
            "workerThreads",
            "workerBatchSize",
            "operationPct",
            "tables",
            "repeat",
            "phases");
    private static final Range<Double> UNLIMITED_RATE_RANGE = new Range<>(Phase.UNLIMITED_RATE, Phase.UNLIMITED_RATE);

    private static final Duration MIN_DURATION = Duration.ofMillis(100);

    private final YamlMappingReader workloadMapping;
    private final ConfigErrors errors;
    private final Map<String, String> tableNamesByEntry;
    private int unnamedPhaseCount;
    private boolean phaseLimitExceeded;

    ScheduleConfigParser(
            YamlMappingReader workloadMapping, ConfigErrors errors, Map<String, String> tableNamesByEntry) {
        this.tableNamesByEntry = tableNamesByEntry;
        this.workloadMapping = workloadMapping;
        this.errors = errors;
    }

    Schedule parseSchedule(ScriptConfig scriptConfig) {
        int initialErrorCount = errors.getErrorCount();
        PhaseDefaults defaults = parsePhaseDefaults(
                workloadMapping, new PhaseDefaults(UNLIMITED_RATE_RANGE, 2, null, null, Set.of()), null, Set.of());
        List<Phase> phases = parsePhases(workloadMapping, defaults);
        if (scriptConfig.hasRunScripts()) {
            rejectChangeSettings(defaults, phases);
        }
        long maxTransactions = workloadMapping.getInteger("transactions", 1, Long.MAX_VALUE, Long.MAX_VALUE);
        if (workloadMapping.getNode("transactionsPerWorker") != null) {
            maxTransactions = Math.min(
                    maxTransactions,
                    scriptConfig.execution().executionsPerWorker()
                            * phases.stream().mapToInt(Phase::workerCount).max().orElse(defaults.workerCount()));
        }
        Duration defaultDuration = phases.isEmpty()
                ? DurationParser.DEFAULT_RUN_DURATION
                : phases.stream().map(Phase::duration).reduce(Duration.ZERO, Duration::plus);
        Duration duration = workloadMapping.parseOrDefault(
                "duration",
                maxTransactions == Long.MAX_VALUE
                                && scriptConfig.parameterFile() == null
                                && scriptConfig.roundSettings() == null
                        ? defaultDuration
                        : InputLimits.MAX_DURATION,
                DurationParser::parseRunDuration);
        Duration warmup = workloadMapping.parseOrDefault(
                "warmup", Duration.ZERO, text -> DurationParser.parseDuration(text, "m"));
        if (defaultDuration.compareTo(InputLimits.MAX_DURATION) > 0) {
            workloadMapping.reportError(
                    "phases",
                    "the phases last more than the limit of " + InputLimits.MAX_DURATION.toDays() + " days ("
                            + defaultDuration.toDays()
                            + " full days in total). Reduce their duration or their repeat count.");
        } else if (errors.getErrorCount() == initialErrorCount && warmup.compareTo(duration) >= 0) {
            workloadMapping.reportError(
                    "warmup",
                    "warmup (%s) must be less than duration (%s), which includes it. Reduce warmup or increase duration."
                            .formatted(DurationParser.formatDuration(warmup), DurationParser.formatDuration(duration)));
        } else if (phases.isEmpty() && defaults.rate().from() + defaults.rate().to() == 0) {
            workloadMapping.reportError(
                    "rate", "rate is 0, so the run makes no changes. Use a rate greater than 0, or max for no limit.");
        }
        return new Schedule(
                duration,
                maxTransactions,
                (phases.isEmpty() ? Stream.of(createPhase("", duration, defaults)) : phases.stream())
                        .map(phase -> scriptConfig.hasRunScripts() ? phase.withUnitTransactionSize() : phase)
                        .toList(),
                workloadMapping.getEnum("arrivals", Schedule.Arrivals.EVEN),
                warmup,
                workloadMapping.parseOrDefault(
                        "workerBatchSleep", Duration.ZERO, text -> DurationParser.parseDuration(text, "ms")),
                workloadMapping.parseOrDefault(
                        "interval", Duration.ofSeconds(1), text -> parseBoundedDuration(text, "s")),
                workloadMapping.parseOrDefault(
                        "reconnectTimeout", Duration.ofMinutes(2), text -> DurationParser.parseDuration(text, "m")));
    }

    private List<Phase> parsePhases(YamlMappingReader parentMapping, PhaseDefaults parentDefaults) {
        List<Phase> phases = new ArrayList<>();
        for (YamlNode item : parentMapping.getItems("phases")) {
            YamlMappingReader phaseMapping = new YamlMappingReader(item, "a phase", PHASE_KEYS, errors);
            PhaseDefaults phaseDefaults = parsePhaseDefaults(
                    phaseMapping,
                    parentDefaults,
                    ChangeConfigParser.parseChangeMix(phaseMapping, errors),
                    parseTableNames(phaseMapping));
            List<Phase> repeatedPhases = phaseMapping.getNode("phases") == null
                    ? List.of(parsePhase(phaseMapping, phaseDefaults))
                    : parsePhases(phaseMapping, phaseDefaults);
            if (phaseMapping.getNode("phases") != null && phaseMapping.getNode("duration") != null) {
                phaseMapping.reportError(
                        "duration",
                        "a phase with nested phases cannot have a duration, because it lasts as long as they do. Remove duration, or use repeat.");
            }
            int repeatCount = (int) phaseMapping.getInteger("repeat", 1, InputLimits.MAX_PHASES, 1);
            if (phaseLimitExceeded) {
                return List.of();
            } else if (phases.size() + (long) repeatCount * repeatedPhases.size() > InputLimits.MAX_PHASES) {
                phaseLimitExceeded = true;
                phaseMapping.reportError(
                        "repeat",
                        "there are more than " + InputLimits.MAX_PHASES
                                + " phases after repeat is expanded. List them once and set the workload's duration: they repeat until it ends.");
                return List.of();
            }
            Collections.nCopies(repeatCount, repeatedPhases).forEach(phases::addAll);
        }
        return List.copyOf(phases);
    }

    private Phase parsePhase(YamlMappingReader phaseMapping, PhaseDefaults phaseDefaults) {
        phaseMapping.requireKey("duration");
        return createPhase(
                phaseMapping.getText("name", "phase " + ++unnamedPhaseCount),
                phaseMapping.parseOrDefault("duration", MIN_DURATION, text -> parseBoundedDuration(text, "m")),
                phaseDefaults);
    }

    private static Phase createPhase(String name, Duration duration, PhaseDefaults phaseDefaults) {
        Range<Double> rate = phaseDefaults.rate();
        return new Phase(
                name,
                duration,
                rate.from(),
                rate.to(),
                phaseDefaults.workerCount(),
                phaseDefaults.transactionSize(),
                phaseDefaults.mix(),
                phaseDefaults.tableNames());
    }

    private static PhaseDefaults parsePhaseDefaults(
            YamlMappingReader mapping, PhaseDefaults parentDefaults, @Nullable ChangeMix mix, Set<String> tableNames) {
        Phase.SizeRange transactionSize =
                mapping.parseOptional("workerBatchSize", ScheduleConfigParser::parseSizeRange);
        return new PhaseDefaults(
                mapping.parseOrDefault(
                        "rate",
                        parentDefaults.rate(),
                        text -> text.equalsIgnoreCase("max")
                                ? UNLIMITED_RATE_RANGE
                                : parseRange(
                                        text,
                                        boundText ->
                                                YamlMappingReader.parseNumber(boundText, 0, InputLimits.MAX_RATE))),
                (int) mapping.getInteger("workerThreads", 1, InputLimits.MAX_THREADS, parentDefaults.workerCount()),
                transactionSize == null ? parentDefaults.transactionSize() : transactionSize,
                mix == null ? parentDefaults.mix() : mix,
                tableNames.isEmpty() ? parentDefaults.tableNames() : tableNames);
    }

    private Set<String> parseTableNames(YamlMappingReader phaseMapping) {
        Set<String> tableNames = new HashSet<>();
        for (YamlNode.Scalar name : phaseMapping.getNames("tables")) {
            if (!tableNamesByEntry.containsKey(name.value())) {
                errors.addError(
                        name.location(),
                        "the workload has no table " + ValueText.quoteForMessage(name.value()) + ". "
                                + NameSuggester.formatSuggestion(name.value(), tableNamesByEntry.keySet()));
            }
            tableNames.add(tableNamesByEntry.getOrDefault(name.value(), name.value()));
        }
        return Set.copyOf(tableNames);
    }

    private static Phase.SizeRange parseSizeRange(String text) {
        Range<Integer> sizeRange = parseRange(
                text, boundText -> (int) YamlMappingReader.parseInteger(boundText, 1, InputLimits.MAX_BATCH_SIZE));
        if (sizeRange.from() > sizeRange.to()) {
            throw new BadInputException("Use a range with the smaller number first.");
        }
        return new Phase.SizeRange(sizeRange.from(), sizeRange.to());
    }

    private static <T> Range<T> parseRange(String text, Function<String, T> parser) {
        String[] bounds = text.split("\\s*\\.\\.\\s*|(?<=\\d)\\s*-\\s*", 2);
        try {
            return new Range<>(parser.apply(bounds[0]), parser.apply(bounds[bounds.length - 1]));
        } catch (BadInputException e) {
            throw new BadInputException(e.getMessage() + " For a range, use two values, such as 10..500.");
        }
    }

    private static Duration parseBoundedDuration(String text, String defaultUnit) {
        Duration duration = DurationParser.parseDuration(text, defaultUnit);
        if (duration.compareTo(MIN_DURATION) < 0) {
            throw new BadInputException(
                    "Use a duration of at least " + DurationParser.formatDuration(MIN_DURATION) + ".");
        }
        return duration;
    }

    private void rejectChangeSettings(PhaseDefaults defaults, List<Phase> phases) {
        if (defaults.transactionSize() != null
                || phases.stream().anyMatch(phase -> phase.transactionSize() != null || phase.mix() != null)) {
            workloadMapping.reportError(
                    defaults.transactionSize() != null ? "workerBatchSize" : "phases",
                    "workerBatchSize and a phase's operationPct do not apply to scripts, because each script is its own transaction. Remove them.");
        }
    }
}
