package dbloadgen.command;

import static java.util.Objects.requireNonNull;

import dbloadgen.database.Database;
import dbloadgen.database.ReadSessionFactory;
import dbloadgen.engine.Engine;
import dbloadgen.engine.RunMonitor;
import dbloadgen.model.Schedule;
import dbloadgen.model.SqlCheck;
import dbloadgen.model.Workload;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs the checks that have {@code every} during a run and until the target has caught up, and adds their verdicts to the result. */
final class PeriodicCheckMonitor implements RunMonitor, AutoCloseable {
    private final StepContext context;
    private final List<PeriodicCheck> checks = new ArrayList<>();

    PeriodicCheckMonitor(StepContext context) {
        this.context = context;
    }

    /** Rejects a check on a target that is missing, or that can only be read by {@code verify}. */
    static void validateSettings(StepContext context) {
        ReadSessionFactory target = context.target();
        for (SqlCheck check : context.workload().scriptConfig().checks()) {
            Step.rejectIf(
                    check.runsOnTarget() && (target == null || !(target.getDialect() instanceof Database)),
                    "The check " + check.script().name() + " runs on the target. "
                            + (target == null
                                    ? "Name the replica with --target-connection."
                                    : "That needs one of the databases that DbLoadgen can write to."));
        }
    }

    /** Connects, and waits until each check holds on the target. */
    void prepareChecks() throws SQLException {
        Workload workload = context.workload();
        for (SqlCheck check : workload.scriptConfig().checks()) {
            if (check.interval() != null && check.runsOnSource()) {
                checks.add(new PeriodicCheck(check, workload, context.source(), workload.schema(), "source"));
                checks.getLast().awaitBaseline(Duration.ZERO, context.getStopSignal());
            }
            if (check.runsOnTarget()) {
                context.getProgress()
                        .onMessage("Waiting until the check " + check.script().name() + " holds on the target.");
                checks.add(new PeriodicCheck(
                        check,
                        workload,
                        requireNonNull(context.target()),
                        workload.targetMapping().schema(),
                        "target"));
                checks.getLast().awaitBaseline(LagMonitor.getCatchUpTimeout(context), context.getStopSignal());
            }
        }
    }

    @Override
    public void onStart(Schedule schedule) {
        checks.forEach(PeriodicCheck::startSampling);
    }

    @Override
    public void onEnd(Engine.JobResult jobResult) {
        checks.forEach(check -> context.result().checks.add(check.finishSampling(context.isStopped())));
    }

    @Override
    public void close() {
        checks.forEach(PeriodicCheck::close);
    }
}
