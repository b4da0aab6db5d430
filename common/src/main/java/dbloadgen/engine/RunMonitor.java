package dbloadgen.engine;

import dbloadgen.metrics.IntervalStats;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.Schedule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Observes a job. The engine calls it on the thread that runs the job, except for {@link #onCommit}. */
public interface RunMonitor {
    /** Called when the job's clock has started. */
    default void onStart(Schedule schedule) {}

    /** Called several times per second with the statistics so far. */
    default void onProgress(RunStats current) {}

    /** Called at the end of each reporting interval. */
    default void onInterval(IntervalStats interval) {}

    /** Called when all workers have ended. It may block, as for a replica to catch up. */
    default void onEnd(Engine.JobResult jobResult) {}

    /** Returns each table's maximum replication lag since the last call. */
    default Map<String, Double> takeLagMillisByTable() {
        return Map.of();
    }

    /** Returns the rate that the job must have from now on, or null to keep the current one. */
    default @Nullable Double takeRequestedRate(double elapsedSeconds) {
        return null;
    }

    /** Returns whether it must learn of each commit at once, so that transactions may not share a round trip. */
    default boolean needsCommitTimes() {
        return false;
    }

    /** Called on a worker's thread after each commit, so it must be quick. {@code rowCounts} has one element per write. */
    default void onCommit(
            Transaction transaction, long[] rowCounts, List<TransactionSource.HardChangeCount> hardChanges) {}
}
