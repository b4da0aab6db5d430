package dbloadgen.config;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ConnectionSettings;
import dbloadgen.model.InputLimits;
import dbloadgen.model.Phase;
import dbloadgen.model.ValueText;
import dbloadgen.model.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Loads the connections and the workload of one command. Errors accumulate until a method cannot return its result or
 * {@link #throwIfInvalid} is called, and are then thrown in one {@link BadInputException}.
 */
public final class ConfigLoader implements AutoCloseable {

    /** The file that standard input is redirected from, on systems that have this path. */
    public static final Path STANDARD_INPUT = Path.of("/dev/stdin");

    private final Options options;
    private final PropertiesFile propertiesFile;
    private final DatasetLocator datasetLocator;
    private final ConfigErrors errors = new ConfigErrors();

    public ConfigLoader(Options options) {
        this.options = options;
        this.propertiesFile = new PropertiesFile(options);
        Optional.ofNullable(options.getPath(ConnectionOptions.PROPERTIES_FILE)).ifPresent(errors::recordInput);
        String directory = propertiesFile.getValue(ConnectionOptions.DATASET_DIR, options);
        this.datasetLocator = new DatasetLocator(directory == null ? null : Path.of(directory));
    }

    /** Returns the value of an option with a workload key, for a command that loads no workload; or null. */
    public @Nullable String getOverride(Option option) {
        String value = options.getOverrides().get(option.workloadKey());
        return value == null ? propertiesFile.getValue(option, options) : value;
    }

    /** Returns the duration that {@code option} has, for a command that loads no workload; or null. */
    public @Nullable Duration getDurationOverride(Option option) {
        String text = getOverride(option);
        try {
            return text == null ? null : DurationParser.parseWithUnit(text);
        } catch (BadInputException e) {
            throw new BadInputException(
                    option.name() + " is " + ValueText.quoteForMessage(String.valueOf(text)) + ". " + e.getMessage());
        }
    }

    /**
     * Returns the selected source connection, or null if it is invalid. The next {@link #throwIfInvalid} reports the
     * error.
     */
    public @Nullable ConnectionSettings loadConnection(
            UnaryOperator<@Nullable String> environment, Collection<String> databaseTypes) {
        boolean usesUrlOnly = options.getText(ConnectionOptions.URL) != null
                && getValue(ConnectionOptions.CONNECTION_NAME, "").isEmpty();
        ConnectionSettings settings = new ConnectionRegistry(
                        usesUrlOnly ? null : resolveConnectionFile(), propertiesFile, errors)
                .resolveSource(options, environment, databaseTypes);
        return settings == null
                ? null
                : ClientConventions.resolveSettings(
                        settings, environment.apply(ConnectionSettings.PASSWORD_VARIABLE), environment);
    }

    /** Returns the target connection, or null if none is configured or it is invalid. */
    public @Nullable ConnectionSettings loadTargetConnection(
            UnaryOperator<@Nullable String> environment, Collection<String> databaseTypes) {
        String name = options.getText(WorkloadOptions.TARGET_CONNECTION);
        if (name == null) {
            return null;
        }
        ConnectionSettings settings = ClientConventions.isUrl(name)
                ? ConnectionSettings.fromUrl(name)
                : new ConnectionRegistry(resolveConnectionFile(), propertiesFile, errors)
                        .resolveTarget(name, environment, databaseTypes);
        return settings == null
                ? null
                : ClientConventions.resolveSettings(
                        settings, environment.apply(ConnectionSettings.TARGET_PASSWORD_VARIABLE), environment);
    }

    /** Returns the user's files that have been read so far, or that the workload will read. */
    public List<Path> listInputFiles() {
        return errors.listInputFiles();
    }

    public List<ConnectionSettings> listConnections() {
        List<ConnectionSettings> connections =
                new ConnectionRegistry(resolveConnectionFile(), propertiesFile, errors).listConnections();
        throwIfInvalid();
        return connections;
    }

    /**
     * Loads and validates the workload. If {@code --script} is set, no workload file is required.
     *
     * @param targetSchema the default of {@code target.schema}; if empty, the workload's schema is the default
     */
    public Workload loadWorkload(DialectTraits dialectTraits, String targetSchema) {
        List<String> scripts = options.getValues(WorkloadOptions.SCRIPT);
        boolean needsFile = scripts.isEmpty() && !hasSchemaOverride();
        String name = getValue(ConnectionOptions.WORKLOAD_CONFIG, needsFile ? "test" : "");
        Path file = name.isEmpty() ? Path.of("scripts") : datasetLocator.resolveConfigFile(name, "workload");
        YamlNode root = name.isEmpty()
                ? new YamlNode.Mapping(new SourceLocation("the options", 0), Map.of())
                : YamlParser.parseFile(file, errors);
        if (root == null) {
            throw errors.toException();
        }
        Map<String, String> overrides = new LinkedHashMap<>(propertiesFile.getOverrides());
        overrides.putAll(options.getOverrides());
        Workload workload = new WorkloadFileParser(
                        file,
                        OverrideApplier.applyOverrides(root, overrides, this::locateOverride, errors),
                        datasetLocator,
                        dialectTraits,
                        errors)
                .parseWorkload(scripts, targetSchema);
        throwIfInvalid();
        return workload;
    }

    /** Returns whether an option or the workload file sets {@code verify.schema}. It reports no error. */
    public boolean selectsVerifySchema() {
        String name = getValue(ConnectionOptions.WORKLOAD_CONFIG, "");
        return hasSchemaOverride()
                || (!name.isEmpty()
                        && YamlParser.parseFile(datasetLocator.resolveConfigFile(name, "workload"), new ConfigErrors())
                                instanceof YamlNode.Mapping root
                        && root.entries().get("verify")
                                instanceof YamlNode.Entry(SourceLocation _, YamlNode.Mapping verify)
                        && verify.entries().containsKey("schema"));
    }

    private boolean hasSchemaOverride() {
        return !options.getOverrides()
                .getOrDefault(VerifyOptions.SCHEMA.workloadKey(), "")
                .isEmpty();
    }

    public Workload loadWorkload(DialectTraits dialectTraits) {
        return loadWorkload(dialectTraits, "");
    }

    public List<WorkloadEntry> listWorkloads() {
        List<WorkloadEntry> workloadEntries = new ArrayList<>();
        for (Path file : datasetLocator.listConfigFiles()) {
            Map<String, YamlNode.Entry> rootEntries =
                    YamlParser.parseFile(file, new ConfigErrors()) instanceof YamlNode.Mapping root
                            ? root.entries()
                            : Map.of();
            YamlNode.Entry tablesEntry = rootEntries.get("tables");
            YamlNode.Entry datasetEntry = rootEntries.get("dataset");
            if (tablesEntry != null || rootEntries.containsKey("scripts")) {
                int tableCount = tablesEntry != null && tablesEntry.value() instanceof YamlNode.Sequence sequence
                        ? sequence.items().size()
                        : 0;
                String name = DatasetLocator.getBaseName(file);
                String datasetName = datasetEntry != null && datasetEntry.value() instanceof YamlNode.Scalar scalar
                        ? scalar.value()
                        : name;
                workloadEntries.add(new WorkloadEntry(name, datasetName, tableCount, DatasetLocator.isBundled(file)));
            }
        }
        return workloadEntries;
    }

    /** Parses a single rate in the syntax of a workload file: a number, or {@code max}. */
    public static double parseRate(String text) {
        try {
            return text.equalsIgnoreCase("max")
                    ? Phase.UNLIMITED_RATE
                    : YamlMappingReader.parseNumber(text, 0, InputLimits.MAX_RATE);
        } catch (BadInputException e) {
            throw new BadInputException(
                    "rate is " + ValueText.quoteForMessage(text) + ". " + e.getMessage() + " For no limit, use max.");
        }
    }

    public void throwIfInvalid() {
        errors.throwIfAny();
    }

    private Path resolveConnectionFile() {
        String name = getValue(ConnectionOptions.CONNECTION_LIST, "");
        return name.isEmpty()
                ? datasetLocator.resolveDefaultConnectionFile()
                : datasetLocator.resolveConfigFile(name, "connection file");
    }

    private String getValue(Option option, String defaultValue) {
        return requireNonNullElse(propertiesFile.getValue(option, options), defaultValue);
    }

    @Override
    public void close() {
        datasetLocator.close();
    }

    private SourceLocation locateOverride(String key) {
        return options.getOverrides().containsKey(key)
                        || !propertiesFile.getOverrides().containsKey(key)
                ? new SourceLocation(
                        WorkloadOptions.findByWorkloadKey(key)
                                .or(() -> VerifyOptions.findByWorkloadKey(key))
                                .map(Option::name)
                                .orElse("--set " + key),
                        0)
                : propertiesFile.locateOverride(key);
    }
}
