package dbloadgen.lag;

import dbloadgen.database.ReadSessionFactory;
import dbloadgen.database.SessionFactory;
import dbloadgen.database.WriteBatch;
import dbloadgen.engine.StopSignal;
import dbloadgen.engine.Transaction;
import dbloadgen.engine.TransactionSource;
import dbloadgen.metrics.LagStats;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.metrics.Outage;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.Table;
import dbloadgen.model.TargetMapping;
import dbloadgen.model.WorkFailedException;
import dbloadgen.rows.RowFinder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Measures the replication lag of one run on background threads: for each table by its own changed rows, and with a
 * heartbeat where rows cannot be sampled.
 */
public final class LagMeter implements AutoCloseable {

    /** Compares whole tables once. */
    public interface TableComparison {
        /** Returns those of {@code tables} that differ between the source and the target, or all if that is unknown. */
        List<Table> listUnequalTables(List<Table> tables);
    }

    /** The entropy that an update needs in order to be sampled. */
    public static final int MIN_EVIDENCE_BITS = ProbeColumns.MIN_EVIDENCE_BITS;

    private static final long FIRST_SAMPLE_SPACING = TimeUnit.MILLISECONDS.toNanos(2);
    private static final int MAX_VERSION_COUNT = 250_000;
    private static final Duration COMPARISON_INTERVAL = Duration.ofMillis(250);

    /** A table that is changed for longer than this without a sample counts as not measured. */
    private static final long MAX_UNSAMPLED_TIME = TimeUnit.SECONDS.toNanos(1);

    private final LagPlan plan;
    private final TargetPoller poller;
    private final Map<String, TableProbe> probesByTable = new LinkedHashMap<>();
    private final SourceComparer sourceComparer;
    private final @Nullable HeartbeatWriter heartbeat;
    private final Map<PipelineStall.Occurrence, Long> firstHardChangeTimes = new ConcurrentHashMap<>();

    /** When each compared table was last found to differ. */
    private final Map<Table, Long> lastUnequalTimes = new HashMap<>();

    private List<Table> unequalTables;
    private long runStartTime;
    private long runEndTime;

    /** @throws BadInputException if either side hides rows of a table from its user */
    public LagMeter(SessionFactory source, ReadSessionFactory target, LagPlan plan) {
        this.plan = plan;
        unequalTables = plan.comparedTables();
        RowFinder targetFinder = new RowFinder(target, plan.mapping(), "target");
        poller = new TargetPoller(targetFinder);
        RowFinder sourceFinder = new RowFinder(source, TargetMapping.createIdentity(plan.schema()), "source");
        try (RowFinder sourceCatalog = sourceFinder.createSibling()) {
            createProbes(sourceCatalog, targetFinder);
        } catch (RuntimeException e) {
            targetFinder.close();
            throw e;
        }
        List<LagProbe> probes = new ArrayList<>(probesByTable.values());
        heartbeat = plan.usesHeartbeat()
                ? new HeartbeatWriter(
                        source, new HeartbeatProbe(plan.schema()), poller, plan.computeHeartbeatInterval())
                : null;
        if (heartbeat != null) {
            probes.add(heartbeat.getProbe());
        }
        poller.startPolling(probes);
        sourceComparer = new SourceComparer(
                List.copyOf(probesByTable.values()),
                sourceFinder,
                targetFinder.createSibling(),
                poller::getElapsedNanos);
    }

    /** Reads both catalogs before the run, where the time for it cannot count as lag. */
    private void createProbes(RowFinder sourceFinder, RowFinder targetFinder) {
        TableProbe.Settings settings = new TableProbe.Settings(
                plan.computeSampleInterval().toNanos(),
                MAX_VERSION_COUNT / Math.max(1, plan.sampledTables().size()),
                plan.hasManyTables(),
                plan.hasOtherWriters(),
                new ChangeTimes());
        boolean reachable = true;
        for (Table table : plan.sampledTables()) {
            List<Column> targetColumns = sourceFinder.listStoredColumns(table).orElse(table.columns());
            try {
                targetColumns =
                        reachable ? targetFinder.listStoredColumns(table).orElse(targetColumns) : targetColumns;
            } catch (WorkFailedException _) {
                reachable = false;
            }
            targetColumns = plan.verifySettings().retainComparedColumns(table.name(), targetColumns);
            probesByTable.put(table.name(), new TableProbe(table, targetColumns, settings));
        }
    }

    /** Marks the start of the run. Only commits after {@code warmup} count in the statistics. */
    public void markRunStart(Duration warmup) {
        runStartTime = poller.getElapsedNanos();
        long measurementStart = runStartTime + warmup.toNanos();
        long sampleTime = measurementStart;
        for (TableProbe probe : probesByTable.values()) {
            probe.recorder.startMeasurement(measurementStart);
            probe.scheduleFirstSample(sampleTime);
            sampleTime += plan.hasManyTables() ? FIRST_SAMPLE_SPACING : 0;
        }
        if (heartbeat != null) {
            heartbeat.getProbe().recorder.startMeasurement(measurementStart);
        }
    }

    /** Records a commit that has just been acknowledged. Any thread may call it. */
    public void recordCommit(
            Transaction transaction, long[] rowCounts, List<TransactionSource.HardChangeCount> hardChanges) {
        long now = poller.getElapsedNanos();
        boolean wakesPoller = false;
        List<WriteBatch> writes = transaction.writes();
        for (int i = 0; i < writes.size(); i++) {
            WriteBatch write = writes.get(i);
            TableProbe probe = probesByTable.get(write.template().getTable().name());
            wakesPoller |= probe != null
                    && probe.recordWrite(writes, i, rowCounts[i] == write.rows().size(), now);
        }
        if (transaction instanceof Transaction.TableStatement statement && statement.truncates()) {
            Optional.ofNullable(probesByTable.get(statement.table().name()))
                    .ifPresent(probe -> probe.recordTruncate(now));
        }
        hardChanges.forEach(change ->
                firstHardChangeTimes.putIfAbsent(new PipelineStall.Occurrence(change.table(), change.pattern()), now));
        if (wakesPoller) {
            poller.wakeUp();
        }
    }

    /** Returns the maximum lag since the last call of each table that had a sample. The heartbeat counts as a table. */
    public Map<String, Double> takeMaxLagMillis() {
        long now = poller.getElapsedNanos();
        Map<String, Double> lagByTable = new HashMap<>();
        for (LagProbe probe : listMeasuringProbes(hasSampleArrived())) {
            Optional.ofNullable(probe.takeMaxLagMillis(now)).ifPresent(lag -> lagByTable.put(probe.table.name(), lag));
        }
        return lagByTable;
    }

    /** A heartbeat that has never arrived is left out if the pipeline is known to work, since it then lacks that table. */
    private List<LagProbe> listMeasuringProbes(boolean pipelineWorks) {
        return Stream.<LagProbe>concat(
                        probesByTable.values().stream(),
                        Stream.ofNullable(heartbeat)
                                .map(HeartbeatWriter::getProbe)
                                .filter(probe -> probe.hasArrival() || !pipelineWorks))
                .toList();
    }

    private boolean hasSampleArrived() {
        return probesByTable.values().stream().anyMatch(LagProbe::hasArrival);
    }

    /** Returns whether any sampled change or heartbeat has reached the target. */
    public boolean hasProbeArrived() {
        return hasSampleArrived() || (heartbeat != null && heartbeat.getProbe().hasArrival());
    }

    public boolean isTargetUnreachable() {
        return poller.getConnectionError() != null;
    }

    /** Returns the target's outages since the start of the run. */
    public List<Outage> listTargetOutages() {
        return poller.listOutages(runStartTime);
    }

    /** Marks the end of the run, after which {@link #awaitCatchUp} can be called. */
    public void markRunEnd() {
        runEndTime = poller.getElapsedNanos();
        sourceComparer.markRunEnd();
        if (heartbeat != null) {
            heartbeat.markRunEnd();
        }
    }

    /** Waits until the target has all commits of the run. Returns false if {@code timeout} elapses or {@code stopSignal} is raised first. */
    public boolean awaitCatchUp(Duration timeout, StopSignal stopSignal, TableComparison comparison) {
        long deadline = poller.getElapsedNanos() + timeout.toNanos();
        long nextComparisonTime = 0;
        do {
            boolean hasOtherEvidence =
                    !probesByTable.isEmpty() || !plan.comparedTables().isEmpty();
            if (probesByTable.values().stream().allMatch(sourceComparer::isConfirmed)
                    && (heartbeat == null
                            || heartbeat.hasFinalHeartbeatArrived()
                            || (hasOtherEvidence && !heartbeat.getProbe().hasArrival()))) {
                long now = poller.getElapsedNanos();
                if (!unequalTables.isEmpty() && now >= nextComparisonTime) {
                    unequalTables = comparison.listUnequalTables(unequalTables);
                    unequalTables.forEach(table -> lastUnequalTimes.put(table, now));
                    nextComparisonTime = poller.getElapsedNanos() + COMPARISON_INTERVAL.toNanos();
                }
                if (unequalTables.isEmpty()) {
                    return true;
                }
            }
        } while (poller.getElapsedNanos() < deadline
                && stopSignal.sleepUnlessRaised(Duration.ofNanos(LagProbe.MIN_POLL_INTERVAL)));
        return false;
    }

    /** Returns what the target lacks, as a clause for a message. */
    public String describeBacklog() {
        String connectionError = poller.getConnectionError();
        List<TableProbe> behind = probesByTable.values().stream()
                .filter(probe -> !sourceComparer.isConfirmed(probe))
                .sorted(Comparator.comparingLong(LagProbe::getOldestPendingTime))
                .toList();
        if (connectionError != null) {
            return "it cannot be reached";
        } else if (!behind.isEmpty()) {
            return sourceComparer.describeBacklog(behind.getFirst())
                    + (behind.size() == 1
                            ? ""
                            : ", and " + (behind.size() - 1) + " more "
                                    + (behind.size() == 2 ? "table is" : "tables are") + " behind");
        } else if (!lastUnequalTimes.isEmpty() && !unequalTables.isEmpty()) {
            return "table " + unequalTables.getFirst().name() + " differs";
        }
        return heartbeat != null && !heartbeat.getProbe().hasArrival()
                ? "no heartbeat arrived"
                : "the last heartbeat has not arrived";
    }

    /** Returns the tables that were changed for some time without a sample. */
    public List<String> listUnsampledTables() {
        return probesByTable.values().stream()
                .filter(probe -> probe.getActiveTime() > MAX_UNSAMPLED_TIME
                        && !probe.hasArrival()
                        && probe.getOldestPendingTime() == Long.MAX_VALUE)
                .map(probe -> probe.table.name())
                .toList();
    }

    /** Returns advice if heartbeats are needed and none has reached the target. */
    public Optional<String> describeMissingHeartbeat() {
        return Optional.ofNullable(heartbeat)
                .filter(writer -> !writer.getProbe().hasArrival())
                .map(writer -> "No heartbeat has reached the target"
                        + (writer.getLastError() == null ? "" : " (" + writer.getLastError() + ")")
                        + ". To measure the lag of changes that cannot be sampled, check that the pipeline is running, and add the table "
                        + writer.getProbe().table + " to it.");
    }

    /** Returns where the pipeline stands. Must be called before {@link #finishMeasurement}. */
    public PipelineStall locateStall() {
        return PipelineStall.locateStall(
                probesByTable.values().stream()
                        .map(probe -> new PipelineStall.TableProgress(
                                probe.table.name(),
                                probe.getWatermark(),
                                probe.getOldestPendingTime(),
                                probe.getLastCommitTime(),
                                probe.getLastArrivalTime()))
                        .toList(),
                firstHardChangeTimes,
                poller.getElapsedNanos());
    }

    /** Ends the measurement. What has not arrived counts with its age. */
    public LagStats finishMeasurement(boolean caughtUp) {
        long now = poller.getElapsedNanos();
        List<LagProbe> probes = listMeasuringProbes(caughtUp || hasSampleArrived());
        boolean allTablesSampled = listUnsampledTables().isEmpty();
        // The lag of a table that has stalled grows as fast as time passes, which its pending samples alone do not
        // show.
        boolean hasStalled =
                probes.stream().anyMatch(probe -> probe.getOldestPendingTime() < runEndTime - MAX_UNSAMPLED_TIME);
        double growthRate = Math.max(
                hasStalled ? 1 : Double.NEGATIVE_INFINITY,
                LagRecorder.computeGrowthRate(
                        probes.stream().map(probe -> probe.recorder).toList()));
        probes.forEach(probe -> probe.recordPendingAges(now));
        Map<String, LagRecorder> recorders = new LinkedHashMap<>();
        probesByTable.forEach((name, probe) -> {
            recorders.put(name, probe.recorder);
            sourceComparer
                    .findLastDifference(probe)
                    .ifPresent(difference -> probe.recorder.recordLag(probe.getLastCommitTime(), difference.time()));
        });
        lastUnequalTimes.forEach((table, time) -> {
            LagRecorder recorder = recorders.computeIfAbsent(table.name(), _ -> new LagRecorder());
            recorder.startMeasurement(runStartTime);
            recorder.recordLag(runEndTime, time);
        });
        Map<String, LatencyStats> latencyByTable = new LinkedHashMap<>();
        recorders.forEach((name, recorder) ->
                Optional.ofNullable(recorder.computeStats()).ifPresent(stats -> latencyByTable.put(name, stats)));
        LatencyStats heartbeatLatency = heartbeat != null && probes.contains(heartbeat.getProbe())
                ? heartbeat.getProbe().recorder.computeStats()
                : null;
        boolean complete =
                heartbeatLatency != null || (allTablesSampled && (heartbeat == null || !probesByTable.isEmpty()));
        return new LagStats(
                latencyByTable,
                heartbeatLatency,
                complete,
                hasProbeArrived(),
                caughtUp ? (Double) (Math.round((now - runEndTime) / 1e6) / 1e3) : null,
                growthRate,
                Math.max(
                                probesByTable.values().stream()
                                        .mapToLong(TableProbe::getMaxUnsampledTime)
                                        .max()
                                        .orElse(0),
                                heartbeatLatency == null
                                        ? 0
                                        : plan.computeHeartbeatInterval().toNanos())
                        / 1e6);
    }

    @Override
    public void close() {
        poller.close();
        sourceComparer.close();
        if (heartbeat != null) {
            heartbeat.close();
        }
    }
}
