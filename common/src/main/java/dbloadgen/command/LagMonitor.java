package dbloadgen.command;

import dbloadgen.config.DurationParser;
import dbloadgen.database.ReadSessionFactory;
import dbloadgen.engine.Engine;
import dbloadgen.engine.Job;
import dbloadgen.engine.RunMonitor;
import dbloadgen.engine.StopSignal;
import dbloadgen.engine.Transaction;
import dbloadgen.engine.TransactionSource;
import dbloadgen.lag.LagMeter;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.Schedule;
import dbloadgen.model.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Connects a {@link LagMeter} to a run, and tells the user when the target does not respond. */
final class LagMonitor implements RunMonitor, AutoCloseable {
    private static final Duration WARNING_DELAY = Duration.ofSeconds(10);
    static final Duration DEFAULT_CATCH_UP_TIMEOUT = Duration.ofSeconds(60);

    private final StepContext context;
    private final TableComparer comparer;
    private final LagMeter meter;
    private boolean warningShown;
    private boolean targetWasUnreachable;

    private LagMonitor(StepContext context, ReadSessionFactory target, Job job) {
        this.context = context;
        this.comparer = TableComparer.fromStep(context, target);

        this.meter = new LagMeter(context.source(), target, LagPlanner.createPlan(context.workload(), job.hasWrites()));
    }

    /** Starts to measure the lag of the context's target during {@code job}. Returns null if there is no target. */
    static @Nullable LagMonitor startMonitoring(StepContext context, Job job) {
        return context.target() == null ? null : new LagMonitor(context, context.target(), job);
    }

    /** Rejects {@code maxLag} without a target, and an unknown table or column in the settings of {@code verify}. */
    static void validateSettings(StepContext context) {
        if (context.target() != null && !context.workload().tables().isEmpty()) {
            TableComparer.fromStep(context, context.target()).selectWorkloadScopes();
        }
        Step.rejectIf(
                context.target() == null
                        && !StreamSettings.usesKafka(context.getOptions())
                        && context.workload().runSettings().thresholds().maxLag() != null,
                "The threshold maxLag needs a replica. Name it with --target-connection, or give --kafka.");
    }

    static Duration getCatchUpTimeout(StepContext context) {
        return Objects.requireNonNullElse(
                context.workload().targetMapping().catchUpTimeout(), DEFAULT_CATCH_UP_TIMEOUT);
    }

    /** Waits until the target has the preloaded rows, because their backlog is not lag of the run. Returns whether it has. */
    static boolean awaitPreload(StepContext context, ReadSessionFactory target) {
        Duration timeout = getCatchUpTimeout(context);
        long startNanos = System.nanoTime();
        boolean announced = false;
        List<Table> unequalTables = context.workload().getTableDefinitions();
        for (long comparisonStart = startNanos; ; comparisonStart = System.nanoTime()) {
            unequalTables = unequalTables.isEmpty()
                    ? unequalTables
                    : TableComparer.fromStep(context, target).listUnequalTables(unequalTables);
            long now = System.nanoTime();
            if (unequalTables.isEmpty() || now - startNanos >= timeout.toNanos()) {
                return unequalTables.isEmpty();
            } else if (!announced && now - startNanos > WARNING_DELAY.toNanos() / 5) {
                announced = true;
                context.getProgress()
                        .onMessage("Waiting up to " + DurationParser.formatDuration(timeout)
                                + " for the target to get the preloaded rows of table "
                                + unequalTables.getFirst().name() + ".");
            }
            // The pause leaves at least half of the time to the pipeline.
            if (!context.getStopSignal()
                    .sleepUnlessRaised(Duration.ofNanos(now - comparisonStart).plusMillis(100))) {
                return false;
            }
        }
    }

    LagMeter getMeter() {
        return meter;
    }

    /** Waits after the run until the target has all of its commits, and returns whether it has. */
    boolean awaitCatchUp(Duration timeout, StopSignal stopSignal) {
        return meter.awaitCatchUp(timeout, stopSignal, comparer);
    }

    @Override
    public void onStart(Schedule schedule) {
        meter.markRunStart(schedule.warmup());
    }

    @Override
    public boolean needsCommitTimes() {
        return true;
    }

    @Override
    public void onCommit(
            Transaction transaction, long[] rowCounts, List<TransactionSource.HardChangeCount> hardChanges) {
        meter.recordCommit(transaction, rowCounts, hardChanges);
    }

    @Override
    public void onProgress(RunStats current) {
        if (!warningShown
                && current.seconds() > current.warmup().seconds() + WARNING_DELAY.toSeconds()
                && current.transactionCount() > 0
                && !meter.hasProbeArrived()) {
            warningShown = true;
            context.getProgress()
                    .onMessage(meter.describeMissingHeartbeat()
                            .orElseGet(() -> "No change has reached the target: " + meter.describeBacklog()
                                    + ". Check that the pipeline is running."));
        }
        if (meter.isTargetUnreachable() != targetWasUnreachable) {
            targetWasUnreachable = !targetWasUnreachable;
            context.getProgress()
                    .onMessage(targetWasUnreachable ? "The target cannot be reached." : "The target responds again.");
        }
    }

    @Override
    public Map<String, Double> takeLagMillisByTable() {
        return meter.takeMaxLagMillis();
    }

    @Override
    public void onEnd(Engine.JobResult jobResult) {
        meter.markRunEnd();
    }

    @Override
    public void close() {
        meter.close();
    }
}
