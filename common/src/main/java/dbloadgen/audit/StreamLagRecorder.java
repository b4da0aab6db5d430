package dbloadgen.audit;

import static java.util.Objects.requireNonNull;

import dbloadgen.lag.LagRecorder;
import dbloadgen.metrics.LagStats;
import dbloadgen.metrics.LatencyStats;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Collects the time from each change's commit to the arrival of its event, by table. Both are on this process's clock. */
final class StreamLagRecorder implements MatchPass.RowListener {
    private static final long NANOS_PER_MICRO = 1_000;

    private final Auditor.LagPeriod period;
    private final long nowMicros;
    private final Map<String, LagRecorder> recordersByTable = new LinkedHashMap<>();
    private final AtomicLong lastArrivalMicros = new AtomicLong();
    private volatile boolean hasPendingChange;

    StreamLagRecorder(AuditScope scope, Auditor.LagPeriod period) {
        this.period = period;
        this.nowMicros = period.microsClock().getAsLong();
        for (AuditTable table : scope.getTables()) {
            recordersByTable
                    .computeIfAbsent(table.getName(), _ -> new LagRecorder())
                    .startMeasurement(period.startMicros() * NANOS_PER_MICRO);
        }
    }

    @Override
    public void acceptRow(RowHistory row) {
        LagRecorder recorder = requireNonNull(recordersByTable.get(row.table.getName()));
        for (int i = 0; i < row.changes.size(); i++) {
            if (row.eventIndexByChange[i] >= 0) {
                long arrivalMicros =
                        row.events.get(row.eventIndexByChange[i]).metadata().localMicros();
                lastArrivalMicros.accumulateAndGet(arrivalMicros, Math::max);
                recorder.recordLag(
                        row.changes.get(i).metadata().localMicros() * NANOS_PER_MICRO, arrivalMicros * NANOS_PER_MICRO);
            }
        }
        for (Fault fault : row.faults) {
            if (fault.kind() == AuditResult.Kind.LOST) {
                hasPendingChange = true;
                recorder.recordLag(
                        row.changes.get(fault.changeIndex()).metadata().localMicros() * NANOS_PER_MICRO,
                        nowMicros * NANOS_PER_MICRO);
            }
        }
    }

    LagStats computeStats() {
        Map<String, LatencyStats> latencyByTable = new LinkedHashMap<>();
        recordersByTable.forEach((name, recorder) ->
                Optional.ofNullable(recorder.computeStats()).ifPresent(stats -> latencyByTable.put(name, stats)));
        return new LagStats(
                latencyByTable,
                null,
                !latencyByTable.isEmpty(),
                lastArrivalMicros.get() > 0,
                hasPendingChange
                        ? null
                        : (Double)
                                (Math.max(0, Math.round((lastArrivalMicros.get() - period.endMicros()) / 1e3)) / 1e3),
                LagRecorder.computeGrowthRate(List.copyOf(recordersByTable.values())),
                0);
    }
}
