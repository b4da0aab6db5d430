package dbloadgen.config;

import dbloadgen.initializer.InitializerRegistry;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.HardChange;
import dbloadgen.model.InputLimits;
import dbloadgen.model.NodePartition;
import dbloadgen.model.Schedule;
import dbloadgen.model.ScriptConfig;
import dbloadgen.model.Seed;
import dbloadgen.model.StatementMode;
import dbloadgen.model.ValueText;
import dbloadgen.model.VerifySettings;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Parses a workload file, and the table files that it lists. */
final class WorkloadFileParser {
    private static final List<String> KEYS = List.of(
            "name",
            "dataset",
            "schema",
            "duration",
            "transactions",
            "seed",
            "referenceDate",
            "workerThreads",
            "preloadThreads",
            "preloadBatchSize",
            "workerBatchSize",
            "workerBatchSleep",
            "workerThreadSleep",
            "allTablesAllThreads",
            "statementMode",
            "pipelineDepth",
            "operationPct",
            "rate",
            "arrivals",
            "phases",
            "warmup",
            "interval",
            "reconnectTimeout",
            "keyDistribution",
            "sharedKeys",
            "sharedKeysPct",
            "scale",
            "node",
            "nodes",
            "startAt",
            "locale",
            "variables",
            "requires",
            "scripts",
            "checks",
            "parameters",
            "timeout",
            "onError",
            "protocol",
            "reportStatements",
            "connectPerScript",
            "transactionsPerWorker",
            "checkTarget",
            "afterInit",
            "afterPreload",
            "settings",
            "repeat",
            "order",
            "tag",
            "buildIndexes",
            "buildKeys",
            "hardChanges",
            "thresholds",
            "cdcReady",
            "target",
            "verify",
            "tables");

    private enum BuildTiming {
        BEFORE,
        AFTER
    }

    private final Path workloadFile;
    private final DatasetLocator datasetLocator;
    private final DialectTraits dialectTraits;
    private final WorkloadVariables variables;
    private final ConfigErrors errors;
    private final YamlMappingReader mapping;
    private final String datasetName;
    private final String schema;
    private final VerifySettings verifySettings;
    private final Seed seed;
    private final @Nullable Instant startAt;
    private final HardChangeConfigParser hardChangeParser;

    WorkloadFileParser(
            Path workloadFile,
            YamlNode root,
            DatasetLocator datasetLocator,
            DialectTraits dialectTraits,
            ConfigErrors errors) {
        this.workloadFile = workloadFile;
        this.datasetLocator = datasetLocator;
        this.dialectTraits = dialectTraits;
        this.errors = errors;
        this.variables = new WorkloadVariables(new YamlMappingReader(root, "a workload", KEYS, errors), errors);
        this.mapping = new YamlMappingReader(variables.expandNode(root), "a workload", KEYS, errors);
        this.datasetName = mapping.getText("dataset", DatasetLocator.getBaseName(workloadFile));
        this.verifySettings = CheckConfigParser.parseVerifySettings(mapping);
        this.schema = mapping.getText("schema", mapping.getNode("tables") == null ? "" : datasetName);
        this.hardChangeParser = new HardChangeConfigParser(mapping);
        this.startAt = mapping.parseOptional("startAt", WorkloadFileParser::parseInstant);
        // Nodes that start together need the same seed, and startAt is the only value that they share.
        long defaultSeed = startAt != null && variables.getNodeCount() > 1
                ? startAt.getEpochSecond()
                : ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
        this.seed = new Seed(
                mapping.getInteger("seed", Long.MIN_VALUE, Long.MAX_VALUE, defaultSeed),
                mapping.parseOrDefault(
                        "referenceDate", LocalDate.now(ZoneOffset.UTC), WorkloadFileParser::parseReferenceDate));
    }

    /** If {@code scriptOptions} is not empty, its scripts replace those of the file. */
    Workload parseWorkload(List<String> scriptOptions, String targetSchema) {

        boolean hasScripts = mapping.getNode("scripts") != null || !scriptOptions.isEmpty();
        boolean hasTables = (hasScripts || mapping.getNode("checks") != null || verifySettings.schema() != null)
                ? mapping.getNode("tables") != null
                : mapping.requireKey("tables");
        Path datasetDirectory = (hasTables ? errors : new ConfigErrors())
                .callOrReport(
                        mapping.getLocation("dataset"),
                        () -> datasetLocator.resolveDatasetDirectory(datasetName, workloadFile));
        ColumnConfigParser.WorkloadContext context = new ColumnConfigParser.WorkloadContext(
                schema, seed, mapping.parseOrDefault("locale", "", WorkloadFileParser::parseLocale), dialectTraits);
        TableListParser tableListParser =
                new TableListParser(mapping, datasetDirectory, context, variables, hardChangeParser, errors);
        List<WorkloadTable> tables = tableListParser.linkTables();
        Workload.PreloadSettings preloadSettings = new Workload.PreloadSettings(
                (int) mapping.getInteger("preloadThreads", 1, InputLimits.MAX_THREADS, 2),
                (int) mapping.getInteger("preloadBatchSize", 1, InputLimits.MAX_BATCH_SIZE, 10_000),
                isBuiltAfterPreload("buildIndexes"),
                isBuiltAfterPreload("buildKeys"));
        ScriptConfig scriptConfig = new ScriptConfigParser(
                        mapping, datasetDirectory, dialectTraits, variables, seed, errors)
                .parseScriptConfig(scriptOptions);
        if (!hasScripts && mapping.getNode("scale") != null && !variables.isScaleUsed()) {
            mapping.reportError(
                    "scale",
                    "scale is " + ValueText.formatDecimal(variables.getScale())
                            + ", but nothing in this workload depends on the scale. Use it in a formula, such as preload: ${1000 * scale}, or remove it.");
        }
        NodePartition nodePartition = new NodePartition(
                variables.getNodeNumber(),
                variables.getNodeCount(),
                mapping.getNode("seed") != null || startAt != null,
                startAt);
        if (nodePartition.nodeCount() > 1
                && tables.stream()
                        .anyMatch(workloadTable -> workloadTable.hardChanges().fractions().keySet().stream()
                                .anyMatch(HardChange::isExclusive))) {
            mapping.reportError(
                    "nodes",
                    "nodes is " + nodePartition.nodeCount()
                            + ", but truncate and schemaChange need exclusive access to a table, so only one process can run them. Set them to 0 in hardChanges.");
        }
        return new Workload(
                mapping.getText("name", DatasetLocator.getBaseName(workloadFile)),
                schema,
                tables,
                seed,
                preloadSettings,
                parseRunSettings(tables, tableListParser.getTableNamesByEntry(), scriptConfig, nodePartition),
                mapping.getBoolean("cdcReady", false),
                CheckConfigParser.parseTargetMapping(
                        mapping,
                        targetSchema.isEmpty()
                                ? Objects.requireNonNullElse(verifySettings.schema(), schema)
                                : targetSchema),
                verifySettings,
                scriptConfig,
                nodePartition);
    }

    /** The value of {@code key} is one timing for all databases, or a mapping from database names to timings. */
    private boolean isBuiltAfterPreload(String key) {
        Map.Entry<YamlMappingReader, String> mappingAndKey = mapping.locateValueForDatabase(key, dialectTraits.name());
        return mappingAndKey.getKey().getEnum(mappingAndKey.getValue(), BuildTiming.BEFORE) == BuildTiming.AFTER;
    }

    private Workload.RunSettings parseRunSettings(
            List<WorkloadTable> tables,
            Map<String, String> tableNamesByEntry,
            ScriptConfig scriptConfig,
            NodePartition nodePartition) {
        Schedule schedule = new ScheduleConfigParser(mapping, errors, tableNamesByEntry)
                .parseSchedule(scriptConfig)
                .divideRates(nodePartition.nodeCount());
        hardChangeParser.validatePatterns(tables, schedule);
        boolean hasUnequalWeights = tables.stream()
                        .filter(WorkloadTable::receivesChanges)
                        .map(workloadTable -> workloadTable.loadProfile().weight())
                        .distinct()
                        .count()
                > 1;
        boolean requiresSharedTables = hasUnequalWeights
                || tables.stream()
                        .anyMatch(workloadTable -> workloadTable.loadProfile().sharedKeyCount() > 0);
        boolean allTablesAllThreads = mapping.getBoolean(
                "allTablesAllThreads",
                requiresSharedTables
                        || tables.stream()
                                .anyMatch(workloadTable ->
                                        !workloadTable.table().getForeignKeys().isEmpty()));
        if (requiresSharedTables && !allTablesAllThreads && schedule.getMaxWorkerCount() > 1) {
            mapping.reportError(
                    "allTablesAllThreads",
                    (hasUnequalWeights ? "weight" : "sharedKeys")
                            + " needs every worker to change every table, but allTablesAllThreads is false. Set allTablesAllThreads to true.");
        }
        return new Workload.RunSettings(
                schedule,
                mapping.parseOrDefault(
                        "workerThreadSleep", Duration.ZERO, text -> DurationParser.parseDuration(text, "ms")),
                allTablesAllThreads,
                mapping.getEnum("statementMode", StatementMode.GROUPED),
                (int) mapping.getInteger("pipelineDepth", 1, InputLimits.MAX_PIPELINE_DEPTH, 32),
                CheckConfigParser.parseThresholds(mapping));
    }

    private static String parseLocale(String text) {
        if (!InitializerRegistry.supportsLocale(text)) {
            throw new BadInputException("Use a locale that Datafaker supports, such as en, de, fr, ja or pt-BR.");
        }
        return text;
    }

    private static Instant parseInstant(String text) {
        if (text.matches("\\d{9,10}")) {
            return Instant.ofEpochSecond(Long.parseLong(text));
        } else if (!text.matches(".*:\\d\\d(\\.\\d+)? ?(Z|[-+][\\d:]+)")) {
            throw new BadInputException(
                    "Use a timestamp with a time zone, such as 2030-01-31T12:00:00Z, or Unix epoch seconds.");
        }
        return ((LocalDateTime) ValueText.parseValue(text, new ColumnType(GenericType.TIMESTAMPTZ, 9, 0)))
                .toInstant(ZoneOffset.UTC);
    }

    private static LocalDate parseReferenceDate(String text) {
        try {
            if (ValueText.parseValue(text, ColumnType.fromGeneric(GenericType.DATE)) instanceof LocalDate date
                    && date.getYear() >= 1600) {
                return date;
            }
            throw new BadInputException("the year is before 1600");
        } catch (BadInputException e) {
            throw new BadInputException("Use a date in the format YYYY-MM-DD: " + e.getMessage() + ".");
        }
    }
}
