package dbloadgen.command;

import dbloadgen.changes.ChangeJobFactory;
import dbloadgen.database.Session;
import dbloadgen.engine.CommitListener;
import dbloadgen.engine.Engine;
import dbloadgen.engine.Job;
import dbloadgen.engine.RunMonitor;
import dbloadgen.model.NodePartition;
import dbloadgen.model.Table;
import dbloadgen.model.WorkFailedException;
import dbloadgen.model.Workload;
import dbloadgen.report.DataLossSummary;
import dbloadgen.schema.AdaptedWorkload;
import dbloadgen.schema.WorkloadSchema;
import dbloadgen.script.ScriptJobFactory;
import dbloadgen.script.ScriptSelector;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates a workload's job, and runs jobs on the engine with the command's journal and start time. */
final class JobRunner {
    private final StepContext context;

    JobRunner(StepContext context) {
        this.context = context;
    }

    /**
     * Checks the tables on the source, and creates the job that runs the changes or scripts of {@code workload}.
     *
     * @param scriptSelector null selects scripts by their weights
     */
    Job createJob(Workload workload, @Nullable ScriptSelector scriptSelector) throws SQLException {
        boolean scripted = workload.scriptConfig().hasRunScripts();
        return context.withSchema((schema, session) -> {
            if (scripted) {
                schema.requireTablesExist(context.source().isInMemory());
            } else {
                schema.requireWritable(context.source().isInMemory());
            }
            context.requireSetupVariables(schema);
            schema.getPreloadMarker().findIncompletePreload().ifPresent(this::rejectIncompletePreload);
            if (context.target() != null && LagPlanner.needsHeartbeat(workload)) {
                schema.ensureHeartbeatTable();
            }
            if (scripted) {
                return ScriptJobFactory.createJob(session, workload, scriptSelector);
            }
            AdaptedWorkload adapted =
                    schema.createAdapter(workload, context::announceNote).adaptForRun();
            context.requireLookupKeys(adapted.workload());
            return ChangeJobFactory.createJob(
                    session, adapted, context.journal().isEnabled(), context.result().notes::add);
        });
    }

    private void rejectIncompletePreload(String preloadSettings) {
        String message = "The preload with " + preloadSettings + " has not finished, so the tables in schema "
                + context.workload().schema() + " may lack rows or indexes.";
        Step.rejectIf(
                !context.isForced(), message + " Use reset to load them again, or --force to run on them as they are.");
        context.result().notes.add(message);
    }

    /** Adds the check for the job's lost commits, if it has any or {@code maxDataLoss} is not null. */
    void checkLostCommits(Engine.JobResult jobResult, @Nullable Duration maxDataLoss) {
        DataLossSummary.checkLoss(jobResult.stats().getLostCommits(), maxDataLoss)
                .ifPresent(context.result().checks::add);
    }

    Engine.JobResult runJob(Job job, List<? extends RunMonitor> monitors) {
        CommitListener journal = context.journal().openListener(context);
        NodePartition partition = context.workload().nodePartition();
        Instant startTime = partition.startAt();
        if (startTime != null && startTime.isAfter(Instant.now())) {
            context.getProgress().onMessage("Starting at " + startTime + ".");
        } else if (startTime != null && !context.result().hasStatistics()) {
            context.result()
                    .notes
                    .add("Node " + partition.nodeNumber() + " was not ready at " + startTime + ", and began late.");
        }
        return new Engine(context.source(), context.getStopSignal(), journal, startTime).runJob(job, monitors);
    }

    /** Throws the job's failure, if it had one. Otherwise it advances the identity counters past the inserted keys. */
    void finishJob(Engine.JobResult jobResult) {

        if (jobResult.failureMessage() != null) {
            throw new WorkFailedException(jobResult.failureMessage());
        } else if (context.isForced()
                || context.workload().getTableDefinitions().stream().anyMatch(Table::hasIdentity)) {
            try (Session session = context.source().openDedicated(true)) {
                session.applySettings(session.getDatabase().buildLockTimeoutSql(1));
                new WorkloadSchema(session, context.workload(), context.isForced()).restartIdentities();
            } catch (SQLException e) {
                context.result()
                        .notes
                        .add(
                                "An identity counter was not moved past the inserted keys, which matters only to other clients that insert: "
                                        + context.source().describeError(e) + ".");
            }
        }
    }
}
