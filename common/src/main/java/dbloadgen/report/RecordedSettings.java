package dbloadgen.report;

import static java.util.stream.Collectors.joining;

import dbloadgen.config.DurationParser;
import dbloadgen.model.ChangeKind;
import dbloadgen.model.ChangeMix;
import dbloadgen.model.Column;
import dbloadgen.model.InitialRows;
import dbloadgen.model.InputLimits;
import dbloadgen.model.Phase;
import dbloadgen.model.Schedule;
import dbloadgen.model.TableLoadProfile;
import dbloadgen.model.ValueText;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The settings that are required to repeat a command. They contain no password.
 *
 * @param commandLine the command line, quoted for a POSIX shell; a merged result has one line per process
 * @param values the workload's effective settings by key, recorded because its file may change
 */
public record RecordedSettings(String commandLine, Map<String, String> values) {
    /** Makes an unmodifiable copy of {@code values} that preserves its order. */
    public RecordedSettings {
        values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    /**
     * Returns {@code commandLine} with the effective run, phase and table settings of {@code workload}, formatted for
     * display. The caller must have removed all passwords from {@code commandLine}.
     */
    public static RecordedSettings fromWorkload(String commandLine, Workload workload) {
        Workload.RunSettings runSettings = workload.runSettings();
        Schedule schedule = runSettings.schedule();
        Map<String, String> values = new LinkedHashMap<>();
        values.put("schema", workload.schema());
        values.put(
                "duration",
                schedule.duration().equals(InputLimits.MAX_DURATION)
                        ? "no limit"
                        : formatDuration(schedule.duration()));
        values.put(
                "transactions",
                schedule.maxTransactions() == Long.MAX_VALUE
                        ? "no limit"
                        : NumberFormatter.formatNumber(schedule.maxTransactions()));
        if (workload.nodePartition().nodeCount() > 1) {
            values.put(
                    "node",
                    workload.nodePartition().nodeNumber() + " of "
                            + workload.nodePartition().nodeCount());
        }
        values.put("warmup", formatDuration(schedule.warmup()));
        values.put("arrivals", schedule.arrivals().getLabel());
        values.put("workerBatchSleep", formatDuration(schedule.transactionSleep()));
        values.put("workerThreadSleep", formatDuration(runSettings.changeSleep()));
        values.put("allTablesAllThreads", Boolean.toString(runSettings.allTablesAllThreads()));
        values.put("statementMode", runSettings.statementMode().getLabel());
        values.put("pipelineDepth", Integer.toString(runSettings.pipelineDepth()));
        schedule.phases().stream()
                .distinct()
                .forEach(phase -> values.merge(
                        phase.name().isEmpty() ? "load" : "phases." + phase.name(),
                        formatSettings(phase),
                        Result::appendIfAbsent));
        workload.tables()
                .forEach(workloadTable ->
                        values.put("tables." + workloadTable.table().name(), formatSettings(workloadTable)));
        return new RecordedSettings(commandLine, values);
    }

    /**
     * Returns the command line that runs {@code commandName} through {@code ./dbloadgen.sh}, with {@code arguments}
     * quoted for a POSIX shell where necessary. It does not redact them.
     */
    public static String buildCommandLine(String commandName, Stream<String> arguments) {
        return Stream.concat(Stream.of("./dbloadgen.sh", commandName), arguments)
                .map(argument ->
                        argument.matches("[\\w./:=,+@%-]+") ? argument : "'" + argument.replace("'", "'\\''") + "'")
                .collect(joining(" "));
    }

    RecordedSettings mergeWith(RecordedSettings other) {
        Map<String, String> mergedValues = new LinkedHashMap<>(values);
        other.values.forEach((key, value) -> mergedValues.merge(key, value, Result::appendIfAbsent));
        return new RecordedSettings(commandLine + "\n" + other.commandLine, mergedValues);
    }

    private static String formatSettings(Phase phase) {
        return (phase.name().isEmpty() ? "" : "duration: " + formatDuration(phase.duration()) + ", ")
                + "rate: " + (phase.isRateLimited() ? formatRange(phase.startRate(), phase.endRate()) : "max")
                + ", workerThreads: " + phase.workerCount()
                + ", workerBatchSize: " + formatRange(phase.getMinTransactionSize(), phase.getMaxTransactionSize())
                + (phase.mix() == null ? "" : formatSettings(phase.mix()))
                + (phase.tables().isEmpty() ? "" : ", tables: " + new TreeSet<>(phase.tables()));
    }

    private static String formatSettings(WorkloadTable workloadTable) {
        TableLoadProfile loadProfile = workloadTable.loadProfile();
        String preloadText = "preload: "
                + (workloadTable.initialRows() instanceof InitialRows.FromFile fromFile
                        ? fromFile.file().getName()
                        : workloadTable.initialRows().rowCount());
        return !workloadTable.receivesChanges()
                ? preloadText
                : preloadText + ", updateColumns: "
                        + workloadTable.updateColumns().stream()
                                .map(Column::name)
                                .toList()
                        + formatSettings(workloadTable.mix()) + ", weight: "
                        + ValueText.formatDecimal(loadProfile.weight())
                        + workloadTable.hardChanges().fractions().entrySet().stream()
                                .map(fractionEntry ->
                                        ", " + fractionEntry.getKey().getConfigKey() + ": "
                                                + ValueText.formatDecimal(100 * fractionEntry.getValue()))
                                .collect(joining())
                        + ", keyDistribution: " + loadProfile.keyDistribution()
                        + (loadProfile.sharedKeyCount() == 0
                                ? ""
                                : ", sharedKeys: " + loadProfile.sharedKeyCount() + ", sharedKeysPct: "
                                        + ValueText.formatDecimal(100 * loadProfile.sharedKeyFraction()));
    }

    private static String formatSettings(ChangeMix mix) {
        return Stream.of(ChangeKind.values())
                .map(kind -> ValueText.formatDecimal(mix.getPercent(kind)))
                .collect(joining("/", ", operationPct: ", ""));
    }

    private static String formatRange(double from, double to) {
        return ValueText.formatDecimal(from) + (from == to ? "" : ".." + ValueText.formatDecimal(to));
    }

    private static String formatDuration(Duration duration) {
        return DurationParser.formatDuration(duration);
    }
}
