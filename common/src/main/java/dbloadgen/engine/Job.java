package dbloadgen.engine;

import dbloadgen.metrics.ScriptRecorder;
import dbloadgen.model.Schedule;
import dbloadgen.model.ScriptConfig;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The input of the {@link Engine}: one worker per source, which runs until the sources are exhausted or the schedule
 * ends.
 *
 * @param tableNames the tables whose changes are counted
 * @param seed the seed for transaction sizes and arrival times
 * @param scriptSettings null unless the sources supply scripts instead of generated changes
 */
public record Job(
        List<? extends TransactionSource> sources,
        List<String> tableNames,
        Schedule schedule,
        long seed,
        @Nullable ScriptSettings scriptSettings) {
    /**
     * Returns whether the job may write.
     */
    public boolean hasWrites() {
        return scriptSettings == null || scriptSettings.hasWrites();
    }

    /**
     * The settings of a job that runs scripts.
     *
     * @param workerDemand null unless workers are started on demand
     */
    public record ScriptSettings(
            ScriptConfig config,
            boolean hasWrites,
            ScriptRecorder.Plan recorderPlan,
            @Nullable WorkerDemand workerDemand) {}

    /** Signals when another worker is needed. */
    public interface WorkerDemand {
        /** Blocks until another worker is needed. Returns false if no further worker will be needed. */
        boolean awaitDemand(StopSignal endSignal);
    }

    /** Returns whether the job goes on after a transaction has failed. */
    boolean continuesOnError() {
        return scriptSettings != null && scriptSettings.config().continuesOnError();
    }

    /** Returns the time after which a script is cancelled and counts as failed, or null. */
    @Nullable
    Duration getScriptTimeout() {
        return scriptSettings == null ? null : scriptSettings.config().timeout();
    }

    boolean connectsPerTransaction() {
        return scriptSettings != null && scriptSettings.config().execution().connectsPerScript();
    }
}
