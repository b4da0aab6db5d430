package dbloadgen.metrics;

import static java.util.Objects.requireNonNull;

import dbloadgen.model.ChangeKind;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records the counters and latencies of one preload or run. Any thread may record, and a single thread reads. */
public final class MetricsRecorder {
    private record OperationCounters(LongAdder count, LongAdder errorCount, LatencyRecorder latencyRecorder) {}

    private record CounterSnapshot(
            double elapsedSeconds, long transactionCount, ChangeCounts changes, long errorCount) {}

    /** The {@code latencyNanos} of a change whose transaction contained other changes too. */
    public static final long NOT_MEASURED = -1;

    private static final int SIGNIFICANT_DIGITS = 3;

    /** Thousands of intervals are retained, so their histograms have lower precision. */
    private static final int INTERVAL_SIGNIFICANT_DIGITS = 2;

    private final List<String> tableNames;

    /** A script can write tables that are not known before the run. */
    private final Map<String, LongAdder[]> changesByTable = new ConcurrentHashMap<>();

    private final ScriptRecorder scriptRecorder;
    private final Map<String, OperationCounters> countersByOperation = new LinkedHashMap<>();
    private final Map<String, Long> errorsByKind = new ConcurrentHashMap<>();
    private final Map<String, Map<String, Long>> hardChangesByTable = new ConcurrentHashMap<>();
    private final Map<String, Map<String, Long>> rejectionsByTable = new ConcurrentHashMap<>();
    private final LongAdder transactionCount = new LongAdder();
    private final LongAdder retryCount = new LongAdder();
    private final LongAdder failedCount = new LongAdder();
    private final LongAdder unknownCount = new LongAdder();
    private final LongAdder unmatchedCount = new LongAdder();
    private final LatencyRecorder latency = new LatencyRecorder(SIGNIFICANT_DIGITS);
    private final LatencyRecorder serviceTime = new LatencyRecorder(SIGNIFICANT_DIGITS);
    private final LatencyRecorder intervalLatency = new LatencyRecorder(INTERVAL_SIGNIFICANT_DIGITS);
    private final boolean scripted;
    private volatile boolean hasOperationLatencies = true;
    private final IntervalHistory intervalHistory = new IntervalHistory();
    private CounterSnapshot lastSnapshot = new CounterSnapshot(0, 0, ChangeCounts.ZERO, 0);
    private @Nullable Instant startedAt;
    private RunStats.Warmup warmup = RunStats.Warmup.NONE;

    /** @param scriptPlan null unless the transactions are scripts */
    public MetricsRecorder(
            List<String> tableNames, List<String> operationNames, ScriptRecorder.@Nullable Plan scriptPlan) {
        this.scripted = scriptPlan != null;
        this.scriptRecorder = new ScriptRecorder(
                scriptPlan == null ? new ScriptRecorder.Plan(List.of(), Map.of(), null) : scriptPlan);
        this.tableNames = tableNames;
        operationNames.forEach(name -> countersByOperation.put(
                name,
                new OperationCounters(new LongAdder(), new LongAdder(), new LatencyRecorder(SIGNIFICANT_DIGITS))));
    }

    public void recordChangedRows(String table, ChangeKind kind, long rowCount) {
        LongAdder[] counters = changesByTable.get(table);
        if (counters == null) {
            counters = changesByTable.computeIfAbsent(
                    table,
                    _ -> Stream.of(ChangeKind.values())
                            .map(_ -> new LongAdder())
                            .toArray(LongAdder[]::new));
        }
        counters[kind.ordinal()].add(rowCount);
    }

    public ScriptRecorder getScriptRecorder() {
        return scriptRecorder;
    }

    public void recordStartTime() {
        startedAt = Instant.ofEpochMilli(System.currentTimeMillis());
    }

    public void recordCommit() {
        transactionCount.increment();
    }

    /** Records the latency and service time of a transaction, whether or not it committed. */
    public void recordLatency(long latencyNanos, long serviceNanos) {
        latency.recordLatency(latencyNanos, 1);
        intervalLatency.recordLatency(latencyNanos, 1);
        serviceTime.recordLatency(serviceNanos, 1);
    }

    /** Records {@code count} transactions that were due but never started, each after waiting for {@code waitNanos}. */
    public void recordUnstarted(long waitNanos, long count) {
        latency.recordLatency(waitNanos, count);
        intervalLatency.recordLatency(waitNanos, count);
    }

    public void recordOperation(String operation, long count, long latencyNanos) {
        OperationCounters counters = requireNonNull(countersByOperation.get(operation));
        counters.count().add(count);
        if (latencyNanos != NOT_MEASURED) {
            counters.latencyRecorder().recordLatency(latencyNanos, count);
        } else if (hasOperationLatencies) {
            hasOperationLatencies = false;
        }
    }

    public void recordError(String kind, Set<String> operationNames) {
        errorsByKind.merge(kind, 1L, Long::sum);
        operationNames.forEach(name ->
                requireNonNull(countersByOperation.get(name)).errorCount().increment());
    }

    public void recordHardChange(String table, String pattern, long count) {
        hardChangesByTable
                .computeIfAbsent(table, _ -> new ConcurrentSkipListMap<>())
                .merge(pattern, count, Long::sum);
    }

    public void recordRejection(String table, String ruleName) {
        rejectionsByTable
                .computeIfAbsent(table, _ -> new ConcurrentSkipListMap<>())
                .merge(ruleName, 1L, Long::sum);
    }

    public ChangeCounts getChangeCounts(String table) {
        LongAdder[] counters = changesByTable.get(table);
        return counters == null
                ? ChangeCounts.ZERO
                : new ChangeCounts(counters[0].sum(), counters[1].sum(), counters[2].sum());
    }

    public void recordRetry() {
        retryCount.increment();
    }

    public void recordFailure() {
        failedCount.increment();
    }

    public void recordUnknownCommit() {
        unknownCount.increment();
    }

    public void recordUnmatched(long changeCount) {
        if (changeCount > 0) {
            unmatchedCount.add(changeCount);
        }
    }

    public void endWarmup(double elapsedSeconds) {
        CounterSnapshot snapshot = snapshotCounters(elapsedSeconds);
        warmup = new RunStats.Warmup(
                elapsedSeconds, snapshot.transactionCount(), snapshot.changes().getTotal());
        streamCumulativeRecorders().forEach(LatencyRecorder::getStatsAndReset);
    }

    /** Closes the current interval, and refreshes the cumulative latency statistics. */
    public IntervalStats endInterval(
            double elapsedSeconds,
            String phaseName,
            int workerCount,
            @Nullable Double targetRate,
            double behindSeconds,
            Map<String, Double> lagMsByTable) {
        CounterSnapshot previousSnapshot = lastSnapshot;
        lastSnapshot = snapshotCounters(elapsedSeconds);
        IntervalStats interval = new IntervalStats(
                previousSnapshot.elapsedSeconds(),
                Math.round((elapsedSeconds - previousSnapshot.elapsedSeconds()) * 1e6) / 1e6,
                phaseName,
                workerCount,
                scripted,
                lastSnapshot.transactionCount() - previousSnapshot.transactionCount(),
                lastSnapshot.changes().minus(previousSnapshot.changes()),
                lastSnapshot.errorCount() - previousSnapshot.errorCount(),
                targetRate,
                behindSeconds,
                intervalLatency.getStatsAndReset(),
                lagMsByTable.values().stream().max(Comparator.naturalOrder()).orElse(null),
                lagMsByTable);
        intervalHistory.addInterval(interval.retainSlowestTables());
        streamCumulativeRecorders().forEach(LatencyRecorder::refreshStats);
        return interval;
    }

    /** Returns the current counts, with the latencies as of the end of the last interval. */
    public RunStats createRunStats(
            double elapsedSeconds,
            int workerCount,
            @Nullable RateStats rateStats,
            List<Outage> outages,
            boolean includeIntervals) {
        Map<String, RunStats.OperationStats> statsByOperation = new LinkedHashMap<>();
        countersByOperation.forEach((name, counters) -> statsByOperation.put(
                name,
                new RunStats.OperationStats(
                        counters.count().sum(),
                        counters.errorCount().sum(),
                        hasOperationLatencies ? counters.latencyRecorder().getStats() : LatencyStats.EMPTY)));
        return new RunStats(
                elapsedSeconds,
                scripted,
                workerCount,
                transactionCount.sum(),
                retryCount.sum(),
                failedCount.sum(),
                unknownCount.sum(),
                unmatchedCount.sum(),
                sumChangesByTable(),
                hardChangesByTable,
                rejectionsByTable,
                errorsByKind,
                warmup,
                latency.getStats(),
                serviceTime.getStats(),
                statsByOperation,
                includeIntervals ? intervalHistory.getIntervals() : List.of(),
                rateStats,
                outages,
                startedAt,
                scriptRecorder.createStats());
    }

    private Stream<LatencyRecorder> streamCumulativeRecorders() {
        return Stream.of(
                        Stream.of(latency, serviceTime),
                        countersByOperation.values().stream().map(OperationCounters::latencyRecorder),
                        scriptRecorder.streamRecorders())
                .flatMap(recorders -> recorders);
    }

    private Map<String, ChangeCounts> sumChangesByTable() {
        Map<String, ChangeCounts> countsByTable = new LinkedHashMap<>();
        if (!scriptRecorder.countsChanges()) {
            return countsByTable;
        }
        tableNames.forEach(table -> countsByTable.put(table, ChangeCounts.ZERO));
        new TreeSet<>(changesByTable.keySet()).forEach(table -> countsByTable.put(table, getChangeCounts(table)));
        return countsByTable;
    }

    private CounterSnapshot snapshotCounters(double elapsedSeconds) {
        return new CounterSnapshot(
                elapsedSeconds,
                transactionCount.sum(),
                sumChangesByTable().values().stream().reduce(ChangeCounts.ZERO, ChangeCounts::plus),
                errorsByKind.values().stream().mapToLong(Long::longValue).sum());
    }
}
