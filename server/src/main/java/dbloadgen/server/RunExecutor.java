package dbloadgen.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.DbLoadgen;
import dbloadgen.command.Command;
import dbloadgen.command.CommandContext;
import dbloadgen.command.CommandFailedException;
import dbloadgen.config.Options;
import dbloadgen.config.VerifyOptions;
import dbloadgen.engine.BackgroundTasks;
import dbloadgen.model.BadInputException;
import dbloadgen.model.WorkFailedException;
import dbloadgen.report.Result;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Executes one command at a time, on a background thread. */
final class RunExecutor implements AutoCloseable {
    /** The run that was started last, whether or not it has ended. */
    record ActiveRun(RunRecord runRecord, DbLoadgen loadgen, RunEventLog eventLog) {}

    private static final DateTimeFormatter RUN_ID_FORMAT =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-SSS", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(8);

    private final RunRequestParser requestParser;
    private final RunStore store;
    private volatile @Nullable ActiveRun latestRun;

    RunExecutor(RunRequestParser requestParser, RunStore store) {
        this.requestParser = requestParser;
        this.store = store;
    }

    /**
     * Rejects invalid files and options before the run starts. An error that only the database can detect results in a
     * failed run.
     */
    synchronized RunRecord startRun(Map<String, Object> body) {
        ActiveRun previousRun = latestRun;
        if (previousRun != null
                && RunRecord.RUNNING.equals(
                        store.getRun(previousRun.runRecord().id()).status())) {
            throw new ResponseStatusException(
                    HttpStatus.CONFLICT,
                    "Run " + previousRun.runRecord().id() + " is still running. Wait until it ends, or stop it.");
        }
        RunRequest request = requestParser.parseRequest(body);
        Command<?> command = request.command();
        RunEventLog eventLog = new RunEventLog();
        Instant now = Instant.now();
        String id = RUN_ID_FORMAT.format(now);
        Options.Builder options = request.options().toBuilder();
        if (request.options().getPath(VerifyOptions.REPAIR) != null) {
            options.setOption(VerifyOptions.REPAIR, store.getRepairFile(id));
        }
        DbLoadgen loadgen = new DbLoadgen(options.build(), eventLog);
        CommandContext.ResolvedNames resolvedNames = loadgen.resolveNames(command);
        RunRecord runRecord = new RunRecord(
                id,
                command.getSpec().name(),
                requireNonNullElse(request.workloadName(), resolvedNames.workload()),
                resolvedNames.connection(),
                request.formatCommandLine(),
                now.truncatedTo(ChronoUnit.SECONDS).toString(),
                RunRecord.RUNNING,
                null,
                null,
                null,
                false);
        ActiveRun activeRun = new ActiveRun(runRecord, loadgen, eventLog);
        latestRun = activeRun;
        store.saveRun(runRecord);
        BackgroundTasks.startDaemon(() -> executeAndStore(activeRun, command));
        return runRecord;
    }

    private void executeAndStore(ActiveRun activeRun, Command<?> command) {
        RunRecord runRecord = activeRun.runRecord();
        try {
            store.saveResult(runRecord, executeCommand(activeRun.loadgen(), command));
        } catch (BadInputException | WorkFailedException e) {
            store.saveRun(runRecord.withFinalStatus(
                    "failed",
                    e instanceof BadInputException ? Result.EXIT_BAD_INPUT : Result.EXIT_FAILED,
                    requireNonNull(e.getMessage())));
        } catch (RuntimeException | Error e) {
            LoggerFactory.getLogger(RunExecutor.class).error("A run failed", e);
            store.saveRun(runRecord.withFinalStatus(
                    "failed", Result.EXIT_FAILED, "Internal server error. See the server log for the cause."));
        } finally {
            activeRun.eventLog().getEndSignal().raise();
        }
    }

    private static Result executeCommand(DbLoadgen loadgen, Command<?> command) {
        try (loadgen) {
            return (Result) loadgen.execute(command);
        } catch (CommandFailedException e) {
            return e.getPartialResult();
        }
    }

    Optional<ActiveRun> getLatestRun() {
        return Optional.ofNullable(latestRun);
    }

    /** Returns the latest run if it has this {@code id}. Its event log is retained until the next run starts. */
    Optional<ActiveRun> findLatestRun(String id) {
        return getLatestRun().filter(activeRun -> activeRun.runRecord().id().equals(id));
    }

    ActiveRun requireRunning(String id) {
        RunRecord runRecord = store.getRun(id);
        return findLatestRun(id)
                .filter(_ -> RunRecord.RUNNING.equals(runRecord.status()))
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.CONFLICT, "Run " + id + " has ended."));
    }

    /** Returns when the run has ended, or after {@link #STOP_TIMEOUT}. */
    static void stopRun(ActiveRun activeRun) {
        activeRun.loadgen().stop();
        activeRun.eventLog().getEndSignal().sleepUnlessRaised(STOP_TIMEOUT);
    }

    @Override
    public void close() {
        getLatestRun().ifPresent(RunExecutor::stopRun);
    }
}
