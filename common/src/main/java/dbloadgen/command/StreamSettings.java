package dbloadgen.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dbloadgen.audit.AuditScope;
import dbloadgen.audit.Auditor;
import dbloadgen.audit.EventSource;
import dbloadgen.audit.JournalHeader;
import dbloadgen.audit.PipelineRules;
import dbloadgen.audit.stream.ConnectorConfig;
import dbloadgen.audit.stream.EventFormat;
import dbloadgen.audit.stream.JsonFileSource;
import dbloadgen.audit.stream.KafkaModule;
import dbloadgen.audit.stream.MessageSource;
import dbloadgen.audit.stream.SettingsFile;
import dbloadgen.audit.stream.StreamReader;
import dbloadgen.config.ConnectionOptions;
import dbloadgen.config.Option;
import dbloadgen.config.Options;
import dbloadgen.config.StreamOptions;
import dbloadgen.model.BadInputException;
import dbloadgen.model.WorkFailedException;
import dbloadgen.plugin.OptionalModules;
import dbloadgen.report.AuditReport;
import dbloadgen.report.CheckResult;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stream options of one command, with their files read. It opens the stream and reports the audit's outcome. */
final class StreamSettings {
    private final CommandContext command;
    private final Options options;
    private final EventFormat format;
    private final @Nullable ConnectorConfig connectorConfig;

    /** @throws BadInputException if an option or a file is invalid */
    StreamSettings(CommandContext command) {
        this.command = command;
        this.options = command.getOptions();
        this.format =
                EventFormat.findFormat(requireNonNullElse(options.getText(StreamOptions.EVENTS_FORMAT), "debezium"));
        Path configFile = options.getPath(StreamOptions.CONNECTOR_CONFIG);
        command.checkFileConflicts(Stream.of(configFile, options.getPath(StreamOptions.KAFKA_CONFIG))
                .filter(Objects::nonNull)
                .toList());
        Step.rejectIf(
                configFile != null && !format.getName().equals("debezium"),
                "--connector-config is for Debezium. Omit it with --events-format " + format.getName() + ".");
        Step.rejectIf(
                usesKafka(options) && configFile == null && options.getText(StreamOptions.TOPICS) == null,
                "--kafka needs the topics. Give --topics, or --connector-config.");
        requireKafkaFor(options, StreamOptions.TOPICS, StreamOptions.KAFKA_CONFIG, StreamOptions.SCHEMA_REGISTRY);
        this.connectorConfig = configFile == null ? null : new ConnectorConfig(configFile);
    }

    static boolean usesKafka(Options options) {
        return options.getText(StreamOptions.KAFKA) != null;
    }

    static void requireKafkaFor(Options options, Option... dependentOptions) {
        for (Option option : dependentOptions) {
            Step.rejectIf(
                    !usesKafka(options)
                            && options.getText(option) != null
                            && options.getText(ConnectionOptions.PROPERTIES_FILE) == null,
                    option.name() + " needs --kafka here.");
        }
    }

    AuditScope createScope(List<JournalHeader> headers, List<String> ignoredColumns) {
        return new AuditScope(
                headers, connectorConfig == null ? new PipelineRules() {} : connectorConfig, ignoredColumns);
    }

    EventSource openFile(InputStream input, String name) {
        return new StreamReader(new JsonFileSource(input, name), format, connectorConfig, null, () -> 0);
    }

    /** @param skipsBacklog whether to start after the messages that exist now */
    EventSource openKafka(AuditScope scope, boolean skipsBacklog, LongSupplier microsClock) {
        KafkaModule module = OptionalModules.loadService(KafkaModule.class, "kafka");
        String registry = options.getText(StreamOptions.SCHEMA_REGISTRY);
        Step.rejectIf(
                registry != null && !registry.matches("https?://[\\p{Graph}&&[^\"<>\\\\^`{|}]]+"),
                "--schema-registry takes a URL that starts with http:// or https://.");
        KafkaModule.AvroDecoder avroDecoder = registry == null ? null : module.createAvroDecoder(URI.create(registry));
        Path clientFile = options.getPath(StreamOptions.KAFKA_CONFIG);
        MessageSource messages = module.openTopics(
                requireNonNull(options.getText(StreamOptions.KAFKA)),
                selectTopics(scope),
                clientFile == null ? Map.of() : SettingsFile.readSettings(clientFile),
                skipsBacklog);
        return new StreamReader(messages, format, connectorConfig, avroDecoder, microsClock);
    }

    private Pattern selectTopics(AuditScope scope) {
        String regex = options.getText(StreamOptions.TOPICS);
        try {
            return Pattern.compile(
                    regex != null
                            ? regex
                            : scope.getTables().stream()
                                    .flatMap(table -> table.eventNames().stream())
                                    .map(name -> requireNonNull(connectorConfig)
                                            .resolveTopic(name)
                                            .replace(".", "\\."))
                                    .distinct()
                                    .collect(joining("|")));
        } catch (PatternSyntaxException e) {
            throw new BadInputException("--topics is not a regular expression: " + e.getDescription() + ".");
        }
    }

    /** Adds {@code outcome} to {@code result}, and writes the scripts of a failed audit. */
    void reportOutcome(Auditor.Outcome outcome, ResultBuilder result, @Nullable Path defaultReproDirectory) {
        result.audit = outcome.auditResult();
        result.verify = outcome.finalState() == null ? result.verify : outcome.finalState();
        result.notes.addAll(outcome.notes());
        List<CheckResult> checks =
                AuditReport.createChecks(outcome, options.isEnabled(StreamOptions.FAIL_ON_DUPLICATES));
        result.checks.addAll(checks);
        Path directory =
                Optional.ofNullable(options.getPath(StreamOptions.REPRO_DIR)).orElse(defaultReproDirectory);
        if (checks.getFirst().outcome() == CheckResult.Outcome.FAILED && directory != null) {
            try {
                AuditReport.writeReproScripts(outcome.auditResult(), directory);
                command.getProgress().onMessage("The SQL that reproduces each finding is in " + directory + ".");
            } catch (WorkFailedException | BadInputException e) {
                command.getProgress().onMessage(e.getMessage() + " The scripts are also in --json and --html.");
            }
        }
    }
}
