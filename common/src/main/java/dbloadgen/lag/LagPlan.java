package dbloadgen.lag;

import dbloadgen.model.Table;
import dbloadgen.model.TargetMapping;
import dbloadgen.model.VerifySettings;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link LagMeter} measures.
 * @param verifySettings names the columns that the pipeline transforms
 * @param sampledTables the tables whose changes are passed to {@link LagMeter#recordCommit}
 * @param comparedTables the tables whose catch-up only a full comparison can confirm
 * @param samplesDensely whether nearly every transaction is sampled, so that a stall can be located
 * @param hasOtherWriters whether other processes update the shared keys too
 * @param maxLag the threshold that the samples must be frequent enough to judge, or null
 */
public record LagPlan(
        String schema,
        TargetMapping mapping,
        VerifySettings verifySettings,
        List<Table> sampledTables,
        List<Table> comparedTables,
        boolean usesHeartbeat,
        boolean samplesDensely,
        boolean hasOtherWriters,
        @Nullable Duration maxLag) {
    private static final Duration DEFAULT_SAMPLE_INTERVAL = Duration.ofMillis(50);
    private static final Duration DEFAULT_INTERVAL_PER_TABLE = Duration.ofMillis(10);
    private static final Duration MIN_INTERVAL_PER_TABLE = Duration.ofMillis(2);
    private static final Duration DEFAULT_HEARTBEAT_INTERVAL = Duration.ofMillis(100);
    private static final int SAMPLES_PER_MAX_LAG = 10;
    private static final int DENSE_SAMPLING_FACTOR = 25;
    private static final int MAX_DENSE_TABLES = 20;

    Duration computeHeartbeatInterval() {
        return maxLag == null
                ? DEFAULT_HEARTBEAT_INTERVAL
                : Duration.ofMillis(Math.clamp(
                        maxLag.toMillis() / SAMPLES_PER_MAX_LAG,
                        MIN_INTERVAL_PER_TABLE.toMillis(),
                        DEFAULT_HEARTBEAT_INTERVAL.toMillis()));
    }

    boolean hasManyTables() {
        return sampledTables.size() > MAX_DENSE_TABLES;
    }

    /** Returns the mean time between two samples of one table. */
    Duration computeSampleInterval() {
        int tableCount = Math.max(1, sampledTables.size());
        long nanos = Math.max(DEFAULT_SAMPLE_INTERVAL.toNanos(), DEFAULT_INTERVAL_PER_TABLE.toNanos() * tableCount);
        if (samplesDensely && !hasManyTables()) {
            nanos /= DENSE_SAMPLING_FACTOR;
        } else if (maxLag != null) {
            nanos = Math.clamp(
                    maxLag.toNanos() / SAMPLES_PER_MAX_LAG, MIN_INTERVAL_PER_TABLE.toNanos() * tableCount, nanos);
        }
        return Duration.ofNanos(nanos);
    }
}
