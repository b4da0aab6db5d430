package dbloadgen.metrics;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replication lag: the time from a commit on the source until it is visible on the target. A change that had not arrived
 * by the end is recorded with its age at that time.
 *
 * @param latencyByTable the lag of each table that had a sampled change
 * @param heartbeatLatency the lag of the heartbeat, which stands in for changes that cannot be sampled; or null
 * @param complete false if the lag of some changes could be measured in neither way
 * @param probeArrived whether any sampled change or heartbeat arrived
 * @param catchUpSeconds the time from the end of the load until the target had applied all of it; null if it never did
 * @param growthRate the seconds of lag added per second of load in the worst table, by least squares
 * @param resolutionMillis the maximum time between two samples of a busy table, by which a stall can exceed the measured lag
 */
public record LagStats(
        Map<String, LatencyStats> latencyByTable,
        @Nullable LatencyStats heartbeatLatency,
        boolean complete,
        boolean probeArrived,
        @Nullable Double catchUpSeconds,
        double growthRate,
        double resolutionMillis) {
    public LagStats {
        latencyByTable = Collections.unmodifiableMap(new LinkedHashMap<>(latencyByTable));
    }

    /** Returns the highest value of each statistic among the tables and the heartbeat, with the histogram of the one with the highest mean. */
    public LatencyStats getLatency() {
        return Stream.concat(latencyByTable.values().stream(), Stream.ofNullable(heartbeatLatency))
                .reduce((first, second) -> new LatencyStats(
                        Math.max(first.min(), second.min()),
                        Math.max(first.mean(), second.mean()),
                        Math.max(first.p50(), second.p50()),
                        Math.max(first.p95(), second.p95()),
                        Math.max(first.p99(), second.p99()),
                        Math.max(first.p999(), second.p999()),
                        Math.max(first.max(), second.max()),
                        (second.mean() > first.mean() ? second : first).encodedHistogram()))
                .orElse(LatencyStats.EMPTY);
    }

    /** Returns the names of the tables in {@link #latencyByTable}, by descending mean lag. */
    public List<String> listSlowestTables() {
        return latencyByTable.entrySet().stream()
                .sorted(Comparator.comparingDouble(entry -> -entry.getValue().mean()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns the table with the highest mean lag, or empty if there is none or the heartbeat's is higher. */
    public Optional<String> findBottleneck() {
        return listSlowestTables().stream()
                .findFirst()
                .filter(table -> heartbeatLatency == null
                        || requireNonNull(latencyByTable.get(table)).mean() >= heartbeatLatency.mean());
    }

    /** Merges with the lag that another process measured at the same time. */
    public LagStats mergeConcurrent(LagStats other) {
        return new LagStats(
                RunStats.mergeMaps(latencyByTable, other.latencyByTable, LatencyStats::mergeWith),
                Stream.of(heartbeatLatency, other.heartbeatLatency)
                        .filter(Objects::nonNull)
                        .reduce(LatencyStats::mergeWith)
                        .orElse(null),
                complete && other.complete,
                probeArrived && other.probeArrived,
                catchUpSeconds == null || other.catchUpSeconds == null
                        ? null
                        : (Double) Math.max(catchUpSeconds, other.catchUpSeconds),
                Math.max(growthRate, other.growthRate),
                Math.max(resolutionMillis, other.resolutionMillis));
    }
}
