package dbloadgen.lag;

import static org.assertj.core.api.Assertions.assertThat;

import dbloadgen.database.DmlTemplate;
import dbloadgen.database.KeyedRows;
import dbloadgen.database.WriteBatch;
import dbloadgen.metrics.LagStats;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.model.ChangeKind;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.Table;
import dbloadgen.model.Thresholds;
import dbloadgen.report.CheckResult;
import dbloadgen.rows.RowFinder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Replays random changes on a simulated target after a fixed delay, on a simulated clock. */
class TableProbeTest {
    private record Change(long time, long key, Long value) {}

    private static final long MILLISECOND = 1_000_000;
    private static final Column KEY = new Column("k", ColumnType.fromGeneric(GenericType.INT8));
    private static final Column VALUE = new Column("v", ColumnType.fromGeneric(GenericType.INT8));
    private static final Table TABLE = new Table("s", "t", List.of(KEY, VALUE), List.of(KEY), false, false, List.of());

    private static WriteBatch createWrite(DmlTemplate template, Change change) {
        return new WriteBatch(template, new KeyedRows<>(List.of(change), new KeyedRows.RowFactory<Change>() {
            @Override
            public Object[] generateRow(Change row) {
                return template.getKind() == ChangeKind.INSERT
                        ? new Object[] {row.key(), row.value()}
                        : new Object[] {row.value(), row.key()};
            }

            @Override
            public Object[] getOldKey(Change row) {
                return new Object[] {row.key()};
            }

            @Override
            public Object[] getNewKey(Change row) {
                return getOldKey(row);
            }
        }));
    }

    private static void applyChange(Change change, Map<Long, Long> rows) {
        rows.compute(change.key(), (_, _) -> change.value());
    }

    private static void pollTarget(TableProbe probe, Map<Long, Long> targetRows, long now) {
        Map<List<String>, List<Map<String, String>>> rowsByKey = new HashMap<>();
        for (Object[] key : probe.prepareLookup(now).keys()) {
            if (targetRows.containsKey((Long) key[0])) {
                rowsByKey.put(
                        List.of(key[0].toString()),
                        List.of(Map.of("v", targetRows.get((Long) key[0]).toString())));
            }
        }
        probe.recordResult(new RowFinder.LookupResult(TABLE, rowsByKey, null), now);
    }

    @Property(tries = 60, seed = "1")
    void neverShortensLagOrHangsWhenRowsAreOverwrittenOrDeleted(
            @ForAll long seed,
            @ForAll @IntRange(min = 3, max = 2_000) int keyCount,
            @ForAll @IntRange(max = 2_000) int delayMillis,
            @ForAll @IntRange(max = 50) int deletePercent) {
        DmlTemplate insert = DmlTemplate.createInsert(TABLE, 16, new double[] {0, 64});
        DmlTemplate update = DmlTemplate.createUpdate(TABLE, List.of(VALUE), 16, new double[] {64}, false);
        DmlTemplate delete = DmlTemplate.createDelete(TABLE, 8);
        TableProbe probe = new TableProbe(
                TABLE,
                TABLE.columns(),
                new TableProbe.Settings(50 * MILLISECOND, 10_000, false, false, new ChangeTimes()));
        probe.recorder.startMeasurement(0);
        Random random = new Random(seed);
        Map<Long, Long> sourceRows = new HashMap<>();
        LongStream.range(0, keyCount).forEach(key -> sourceRows.put(key, key));
        Map<Long, Long> targetRows = new HashMap<>(sourceRows);
        Deque<Change> log = new ArrayDeque<>();
        for (long now = MILLISECOND; now < (5_100 + delayMillis) * MILLISECOND; now += MILLISECOND) {
            if (now < 5_000 * MILLISECOND) {
                long key = random.nextInt(keyCount);
                DmlTemplate template =
                        !sourceRows.containsKey(key) ? insert : random.nextInt(100) < deletePercent ? delete : update;
                log.add(new Change(now, key, template.getKind() == ChangeKind.DELETE ? null : random.nextLong()));
                applyChange(log.getLast(), sourceRows);
                probe.recordWrite(List.of(createWrite(template, log.getLast())), 0, true, now);
            }
            while (!log.isEmpty() && log.getFirst().time() + delayMillis * MILLISECOND <= now) {
                applyChange(log.removeFirst(), targetRows);
            }
            if (probe.getNextPollTime() <= now) {
                pollTarget(probe, targetRows, now);
            }
        }

        LatencyStats lag = probe.recorder.computeStats();
        assertThat(probe.getOldestPendingTime()).isEqualTo(Long.MAX_VALUE);
        assertThat(lag.min()).isGreaterThanOrEqualTo(delayMillis * 0.999);
        assertThat(lag.p50()).isLessThanOrEqualTo(Math.max(delayMillis * 1.05, delayMillis + 20));
        assertThat(lag.toHistogramMicros().getTotalCount()).isGreaterThan(50);
    }

    @Property(tries = 30, seed = "1")
    void boundsStallBetweenSamplesByResolution(
            @ForAll @IntRange(min = 1, max = 8_000) int stallStartMillis,
            @ForAll @IntRange(max = 4_000) int stallMillis) {
        DmlTemplate insert = DmlTemplate.createInsert(TABLE, 16, new double[] {0, 64});
        TableProbe probe = new TableProbe(
                TABLE,
                TABLE.columns(),
                new TableProbe.Settings(2_000 * MILLISECOND, 10_000, true, false, new ChangeTimes()));
        probe.recorder.startMeasurement(0);
        Map<Long, Long> targetRows = new HashMap<>();
        Deque<Change> log = new ArrayDeque<>();
        for (long millis = 1; millis < 16_000; millis++) {
            long now = millis * MILLISECOND;
            log.add(new Change(now, millis, millis));
            probe.recordWrite(List.of(createWrite(insert, log.getLast())), 0, true, now);
            while (!log.isEmpty() && (millis < stallStartMillis || millis >= stallStartMillis + stallMillis)) {
                applyChange(log.removeFirst(), targetRows);
            }
            if (probe.getNextPollTime() <= now) {
                pollTarget(probe, targetRows, now);
            }
        }

        LagStats lag = new LagStats(
                Map.of("t", probe.recorder.computeStats()),
                null,
                true,
                true,
                0.0,
                0,
                probe.getMaxUnsampledTime() / 1e6);
        assertThat(checkMaxLag(lag, stallMillis - 2).hasPassed()).isFalse();
        assertThat(checkMaxLag(lag, stallMillis + 3_500).hasPassed()).isTrue();
    }

    private static CheckResult checkMaxLag(LagStats lag, int maxLagMillis) {
        return CheckResult.checkThresholds(
                        new Thresholds(null, null, null, Duration.ofMillis(maxLagMillis), null), null, lag, false)
                .getFirst();
    }

    @Test
    void samplesRowThatOutlastsItsTransaction() {
        DmlTemplate insert = DmlTemplate.createInsert(TABLE, 16, new double[] {0, 64});
        List<WriteBatch> writes = List.of(
                createWrite(insert, new Change(0, 1, 11L)),
                createWrite(insert, new Change(0, 2, 12L)),
                createWrite(DmlTemplate.createDelete(TABLE, 8), new Change(0, 1, null)));
        TableProbe probe = new TableProbe(
                TABLE,
                TABLE.columns(),
                new TableProbe.Settings(50 * MILLISECOND, 10_000, false, false, new ChangeTimes()));
        IntStream.range(0, writes.size()).forEach(index -> probe.recordWrite(writes, index, true, MILLISECOND));
        assertThat(probe.findMissingKey()).contains(new Object[] {2L});
    }
}
