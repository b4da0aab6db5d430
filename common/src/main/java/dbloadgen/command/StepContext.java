package dbloadgen.command;

import dbloadgen.config.Options;
import dbloadgen.config.WorkloadOptions;
import dbloadgen.database.NamedLock;
import dbloadgen.database.ReadSessionFactory;
import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.engine.StopSignal;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Script;
import dbloadgen.model.StableHash;
import dbloadgen.model.WorkFailedException;
import dbloadgen.model.Workload;
import dbloadgen.report.NumberFormatter;
import dbloadgen.schema.WorkloadSchema;
import dbloadgen.script.SingleScriptRunner;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state that the steps of one command share.
 *
 * @param target null if no replica is configured, or if no step reads it
 * @param journal opened by the first step that starts workers
 */
record StepContext(
        CommandContext command,
        SessionFactory source,
        @Nullable ReadSessionFactory target,
        Workload workload,
        ResultBuilder result,
        CommandJournal journal) {
    /** An action on the workload's tables on the source. */
    interface SchemaAction<T> {
        T apply(WorkloadSchema schema, Session session) throws SQLException;
    }

    private static final Duration SCHEMA_LOCK_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration SCHEMA_LOCK_POLL_INTERVAL = Duration.ofMillis(50);

    Options getOptions() {
        return command.getOptions();
    }

    ProgressListener getProgress() {
        return command.getProgress();
    }

    StopSignal getStopSignal() {
        return command.getStopSignal();
    }

    boolean isStopped() {
        return getStopSignal().isRaised();
    }

    boolean isForced() {
        return getOptions().isEnabled(WorkloadOptions.FORCE);
    }

    void requireTables() {
        Step.rejectIf(
                workload.tables().isEmpty(),
                "The workload has no tables, which this command needs. Use run, or select a workload with tables.");
    }

    /** Returns, for example, "3 tables in schema shop". */
    String describeTables(int tableCount) {
        return NumberFormatter.formatCount(tableCount, "table") + " in schema " + workload.schema();
    }

    /** Adds {@code note} to the result, and shows it at once unless the result has it already. */
    void announceNote(String note) {
        if (result.notes.add(note)) {
            getProgress().onMessage(note);
        }
    }

    /** Rejects a table of {@code adapted} whose rows cannot be identified, if a journal or a target needs that. */
    void requireLookupKeys(Workload adapted) {
        adapted.getTableDefinitions()
                .forEach(
                        table -> Step.rejectIf(
                                table.lacksLookupKey() && (journal.isEnabled() || target != null),
                                "The changes of table " + table
                                        + " cannot be traced, because it has no column by which a row can be found. Remove it from the workload, or run without a journal and a target."));
    }

    /** Returns an error message if the options define a variable that only init reads, with another value than the tables have. */
    Optional<String> findContradictedVariable(WorkloadSchema schema) {
        return schema.getSetupVariables()
                .findContradiction(
                        name -> getOptions().getOverrides().containsKey(WorkloadOptions.DEFINE.workloadKey() + name));
    }

    void requireSetupVariables(WorkloadSchema schema) {
        findContradictedVariable(schema).ifPresent(message -> {
            throw new BadInputException(message);
        });
    }

    void runHooks(List<Script> hooks) throws SQLException {
        for (Script hook : hooks) {
            SingleScriptRunner.runScriptOnce(source, workload, hook, null, getStopSignal());
        }
    }

    <T> T withSchema(SchemaAction<T> action) throws SQLException {
        try (Session session = source.openSession()) {
            return action.apply(new WorkloadSchema(session, workload, isForced()), session);
        }
    }

    /** Runs {@code action} while no other DbLoadgen process creates, drops or marks tables in the schema. */
    <T> T withLockedSchema(SchemaAction<T> action) throws SQLException {
        try (Session session = source.openSession();
                Session lockSession = session.isStateless() ? source.openDedicated(true) : null;
                NamedLock lock = new NamedLock(
                        lockSession == null ? session : lockSession,
                        "dbloadgen " + StableHash.combineHash(0, workload.schema()))) {
            long startNanos = System.nanoTime();
            while (!lock.tryAcquire()) {
                if (!getStopSignal().sleepUnlessRaised(SCHEMA_LOCK_POLL_INTERVAL)
                        || System.nanoTime() - startNanos > SCHEMA_LOCK_TIMEOUT.toNanos()) {
                    throw new WorkFailedException(
                            "Another DbLoadgen process is still creating or dropping tables in schema "
                                    + workload.schema() + ". Try again when it has finished.");
                }
            }
            // The schema reads the catalog when it is created, so it must be created under the lock.
            return action.apply(new WorkloadSchema(session, workload, isForced()), session);
        }
    }
}
