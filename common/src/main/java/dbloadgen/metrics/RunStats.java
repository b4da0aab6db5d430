package dbloadgen.metrics;

import dbloadgen.model.HardChange;
import dbloadgen.model.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of a preload or a run. Counts include the warm-up, and latencies exclude it.
 *
 * @param scripted whether the transactions are scripts, in which case rates count transactions instead of changes
 * @param workerCount the workers that committed a change; with scripts, the workers that were started
 * @param transactionCount the committed transactions that changed a row or were scripts
 * @param retryCount the failed attempts that were retried
 * @param failedCount the transactions that were abandoned after an error
 * @param unknownCount the in-doubt transactions that could not be resolved; their changes are not counted
 * @param unmatchedCount the changes of committed transactions that matched no row, as after another client deleted it
 * @param hardChanges the occurrences of each pattern, by table name and then by pattern key
 * @param rejectedRows the rows that the database rejected and that were skipped, by table name and then by constraint or trigger
 * @param errorsByKind the database errors, including those that a retry recovered from
 * @param latency the time from when a transaction was due until it committed or the run ended
 * @param serviceTime like {@code latency}, but from when the transaction was first sent
 * @param intervals empty until the run has ended
 * @param rateStats null without a target rate
 * @param startedAt when the clock started; null in saved results that predate the field
 */
public record RunStats(
        double seconds,
        boolean scripted,
        int workerCount,
        long transactionCount,
        long retryCount,
        long failedCount,
        long unknownCount,
        long unmatchedCount,
        Map<String, ChangeCounts> changesByTable,
        Map<String, Map<String, Long>> hardChanges,
        Map<String, Map<String, Long>> rejectedRows,
        Map<String, Long> errorsByKind,
        Warmup warmup,
        LatencyStats latency,
        LatencyStats serviceTime,
        Map<String, OperationStats> operations,
        List<IntervalStats> intervals,
        @Nullable RateStats rateStats,
        List<Outage> outages,
        @Nullable Instant startedAt,
        ScriptStats scriptStats) {
    /** The counts at the end of the warm-up, which are excluded from throughput. */
    public record Warmup(double seconds, long transactionCount, long changeCount) {
        public static final Warmup NONE = new Warmup(0, 0, 0);
    }

    /**
     * The statistics of one script or one change kind. A change kind has latencies only if every transaction had
     * exactly one change. An error counts for every kind in its transaction.
     */
    public record OperationStats(long count, long errorCount, LatencyStats latency) {
        OperationStats mergeWith(OperationStats other) {
            return new OperationStats(
                    count + other.count, errorCount + other.errorCount, latency.mergeWith(other.latency));
        }
    }

    public RunStats {
        changesByTable = Collections.unmodifiableMap(new LinkedHashMap<>(changesByTable));
        hardChanges = copySorted(hardChanges);
        rejectedRows = copySorted(rejectedRows);
        errorsByKind = Collections.unmodifiableMap(new TreeMap<>(errorsByKind));
        operations = Collections.unmodifiableMap(new LinkedHashMap<>(operations));
        intervals = List.copyOf(intervals);
        outages = List.copyOf(outages);
    }

    /** Returns false if a script has a statement whose changes the database cannot tell. All counts of changes are then absent or 0. */
    public boolean hasChangeCounts() {
        return scriptStats.uncountedReason() == null;
    }

    /** Returns the completed executions of a script per minute after the warm-up. */
    public double computeRatePerMinute(OperationStats script) {
        return 60
                * (warmup.seconds() == 0
                        ? script.count()
                        : script.latency().toHistogramMicros().getTotalCount())
                / getMeasuredSeconds();
    }

    /** Returns the committed changes of all tables together. */
    public ChangeCounts changes() {
        return changesByTable.values().stream().reduce(ChangeCounts.ZERO, ChangeCounts::plus);
    }

    /** Returns how often {@code pattern} occurred on {@code table}. */
    public long countHardChanges(HardChange pattern, Table table) {
        return hardChanges.getOrDefault(table.name(), Map.of()).getOrDefault(pattern.getConfigKey(), 0L);
    }

    /** Returns the number of errors of all kinds, including those that a retry recovered from. */
    public long countErrors() {
        return errorsByKind.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Returns the acknowledged transactions that all outages lost. The other counts still include them. */
    public LostCommits getLostCommits() {
        return LostCommits.sumLosses(outages.stream().map(Outage::lostCommits).toList());
    }

    /** Returns the plural noun for what {@link #getRate} counts. */
    public String getRateUnit() {
        return scripted ? "transactions" : "changes";
    }

    /** Returns the throughput after the warm-up, in {@link #getRateUnit} per second. */
    public double getRate() {
        return scripted ? getTransactionRate() : getChangeRate();
    }

    /** Returns the committed changes per second after the warm-up. */
    public double getChangeRate() {
        return (changes().getTotal() - warmup.changeCount()) / getMeasuredSeconds();
    }

    /** Returns the committed transactions per second after the warm-up. */
    public double getTransactionRate() {
        return (transactionCount - warmup.transactionCount()) / getMeasuredSeconds();
    }

    private double getMeasuredSeconds() {
        return Math.max(seconds - warmup.seconds(), 1e-6);
    }

    /** Merges these statistics with {@code other}, from a process that ran at the same time. */
    public RunStats mergeConcurrent(RunStats other) {
        double offsetSeconds = startedAt == null || other.startedAt == null
                ? 0
                : Duration.between(startedAt, other.startedAt).toMillis() / 1e3;
        if (offsetSeconds < 0) {
            return other.mergeConcurrent(this);
        }
        return new RunStats(
                Math.max(seconds, offsetSeconds + other.seconds),
                scripted && other.scripted,
                workerCount + other.workerCount,
                transactionCount + other.transactionCount,
                retryCount + other.retryCount,
                failedCount + other.failedCount,
                unknownCount + other.unknownCount,
                unmatchedCount + other.unmatchedCount,
                mergeMaps(changesByTable, other.changesByTable, ChangeCounts::plus),
                mergeCounts(hardChanges, other.hardChanges),
                mergeCounts(rejectedRows, other.rejectedRows),
                mergeMaps(errorsByKind, other.errorsByKind, Long::sum),
                new Warmup(
                        Math.max(warmup.seconds(), other.warmup.seconds()),
                        warmup.transactionCount() + other.warmup.transactionCount(),
                        warmup.changeCount() + other.warmup.changeCount()),
                latency.mergeWith(other.latency),
                serviceTime.mergeWith(other.serviceTime),
                mergeMaps(operations, other.operations, OperationStats::mergeWith),
                IntervalHistory.mergeConcurrent(intervals, other.intervals, offsetSeconds),
                rateStats == null
                        ? other.rateStats
                        : other.rateStats == null ? rateStats : rateStats.mergeWith(other.rateStats),
                Stream.concat(outages.stream(), other.outages.stream().map(outage -> outage.shiftStart(offsetSeconds)))
                        .sorted(Comparator.comparingDouble(Outage::startSeconds))
                        .toList(),
                startedAt,
                scriptStats.mergeWith(other.scriptStats));
    }

    /** Returns a copy that also has {@code addedOutages}, with all outages sorted by start time. */
    public RunStats withAddedOutages(List<Outage> addedOutages) {
        return new RunStats(
                seconds,
                scripted,
                workerCount,
                transactionCount,
                retryCount,
                failedCount,
                unknownCount,
                unmatchedCount,
                changesByTable,
                hardChanges,
                rejectedRows,
                errorsByKind,
                warmup,
                latency,
                serviceTime,
                operations,
                intervals,
                rateStats,
                Stream.concat(outages.stream(), addedOutages.stream())
                        .sorted(Comparator.comparingDouble(Outage::startSeconds))
                        .toList(),
                startedAt,
                scriptStats);
    }

    static <T> Map<String, T> mergeMaps(
            Map<String, T> first, Map<String, T> second, BiFunction<T, T, T> mergeFunction) {
        Map<String, T> result = new LinkedHashMap<>(first);
        second.forEach((name, value) -> result.merge(name, value, mergeFunction));
        return result;
    }

    private static Map<String, Map<String, Long>> copySorted(Map<String, Map<String, Long>> countsByTable) {
        Map<String, Map<String, Long>> copy = new TreeMap<>();
        countsByTable.forEach((table, counts) -> copy.put(table, Collections.unmodifiableMap(new TreeMap<>(counts))));
        return Collections.unmodifiableMap(copy);
    }

    private static Map<String, Map<String, Long>> mergeCounts(
            Map<String, Map<String, Long>> first, Map<String, Map<String, Long>> second) {
        return mergeMaps(first, second, (counts, otherCounts) -> mergeMaps(counts, otherCounts, Long::sum));
    }
}
