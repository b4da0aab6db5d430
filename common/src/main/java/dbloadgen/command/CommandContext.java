package dbloadgen.command;

import dbloadgen.config.ConfigLoader;
import dbloadgen.config.Option;
import dbloadgen.config.Options;
import dbloadgen.config.OutputOptions;
import dbloadgen.config.WorkloadOptions;
import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.engine.StopSignal;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ConnectionSettings;
import dbloadgen.model.Seed;
import dbloadgen.model.WorkFailedException;
import dbloadgen.model.Workload;
import dbloadgen.report.FileConflictDetector;
import dbloadgen.report.QueryResultFiles;
import dbloadgen.report.RecordedSettings;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/**
 * The context of one command execution: its options, the progress listener and the connections. The facade creates it.
 */
public final class CommandContext {
    /**
     * The names that a command's options resolve to.
     *
     * @param workload the name of the workload
     * @param connection the name of the source connection
     */
    public record ResolvedNames(String workload, String connection) {}

    /** An action on one session. */
    interface SessionAction<T> {
        T apply(Session session) throws SQLException;
    }

    private final Command<?> command;
    private final Options explicitOptions;
    private final Options options;
    private final ProgressListener progress;
    private final ExecutionState state;

    /** Adds the defaults of the properties file to {@code explicitOptions}, and drops the options of other commands. */
    public CommandContext(
            Command<?> command, Options explicitOptions, ProgressListener progress, ExecutionState state) {
        this(
                command,
                explicitOptions,
                CommandCatalog.resolveOptions(explicitOptions, command.getSpec().listOptions()),
                progress,
                state);
    }

    private CommandContext(
            Command<?> command,
            Options explicitOptions,
            Options options,
            ProgressListener progress,
            ExecutionState state) {
        this.command = command;
        this.explicitOptions = explicitOptions;
        this.options = options;
        this.progress = progress;
        this.state = state;
    }

    /** Returns a context for a part of the command, which is still recorded with the original command line. */
    CommandContext withOptions(Options newOptions) {
        return new CommandContext(command, explicitOptions, newOptions, progress, state);
    }

    /** Loads and validates the workload and the connections without connecting. */
    public ResolvedNames resolveNames() {
        ClusterCheck cluster = command instanceof VerifyCommand || command instanceof CheckCommand
                ? ClusterCheck.createIfSelected(this).orElse(null)
                : null;
        if (cluster != null) {
            return cluster.resolveNames();
        }
        SchemaVerification verification =
                command instanceof VerifyCommand && options.getText(WorkloadOptions.TARGET_CONNECTION) != null
                        ? SchemaVerification.loadIfSelected(this).orElse(null)
                        : null;
        if (verification != null) {
            return new ResolvedNames(
                    verification.getSchema(),
                    verification.source().getSettings().name());
        }
        LoadedWorkload loadedWorkload = loadWorkload(options);
        return new ResolvedNames(
                loadedWorkload.workload().name(),
                loadedWorkload.source().getSettings().name());
    }

    Options getOptions() {
        return options;
    }

    ProgressListener getProgress() {
        return progress;
    }

    ExecutionState getState() {
        return state;
    }

    StopSignal getStopSignal() {
        return state.getStopSignal();
    }

    /** Loads the workload that {@code workloadOptions} select, and checks that no output overwrites one of its files. */
    LoadedWorkload loadWorkload(Options workloadOptions) {
        LoadedWorkload loadedWorkload = state.loadWorkload(workloadOptions);
        FileConflictDetector conflictDetector = collectOutputFiles();
        Path resultsDirectory = options.getPath(OutputOptions.RESULTS_DIR);
        if (resultsDirectory != null) {
            loadedWorkload
                    .workload()
                    .scriptConfig()
                    .scripts()
                    .forEach(script -> conflictDetector.addOutput(
                            OutputOptions.RESULTS_DIR.name(),
                            QueryResultFiles.resolveFile(resultsDirectory, script.name())));
        }
        loadedWorkload.inputFiles().forEach(conflictDetector::checkInput);
        return loadedWorkload;
    }

    /** Throws a {@link BadInputException} if an output file is one of {@code inputFiles}, or is another output. */
    void checkFileConflicts(List<Path> inputFiles) {
        inputFiles.forEach(collectOutputFiles()::checkInput);
    }

    private FileConflictDetector collectOutputFiles() {
        FileConflictDetector conflictDetector = new FileConflictDetector();
        for (Option option : command.getSpec().listOptions()) {
            if (option.kind() == Option.Kind.OUTPUT_FILE) {
                options.getValues(option).stream()
                        .filter(file -> !file.equals("-"))
                        .forEach(file -> conflictDetector.addOutput(option.name(), Path.of(file)));
            }
        }
        return conflictDetector;
    }

    ConnectionSettings loadSourceSettings() {
        try (ConfigLoader loader = new ConfigLoader(options)) {
            ConnectionSettings settings = loader.loadConnection(System::getenv, DialectRegistry.listDialectNames());
            loader.throwIfInvalid();
            return Objects.requireNonNull(settings);
        }
    }

    /** Runs {@code action} on a session of the source connection, without loading a workload. */
    <T> T withSourceSession(SessionAction<T> action) {
        SessionFactory source = state.getSource(loadSourceSettings());
        try (Session session = source.openSession()) {
            return action.apply(session);
        } catch (SQLException e) {
            throw new WorkFailedException(source.explainError(e));
        }
    }

    String formatCommandLine() {
        return CommandLineFormatter.formatCommandLine(command, explicitOptions);
    }

    /** Returns the settings that repeat this command with the seed of {@code workload}. */
    RecordedSettings recordSettings(Workload workload) {
        return RecordedSettings.fromWorkload(
                CommandLineFormatter.formatCommandLine(command, applySeed(explicitOptions, workload.seed())), workload);
    }

    static Options applySeed(Options options, Seed seed) {
        return options.withOverride("seed", Long.toString(seed.value()))
                .withOverride("referenceDate", seed.referenceDate().toString());
    }
}
