package dbloadgen.lag;

import dbloadgen.database.DmlTemplate;
import dbloadgen.database.WriteBatch;
import dbloadgen.model.ChangeKind;
import dbloadgen.model.Column;
import dbloadgen.model.Table;
import dbloadgen.rows.RowFinder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Samples the committed changes of one table, and times their arrival on the target. It is thread-safe. */
final class TableProbe extends LagProbe {
    /**
     * What the probes of one run share.
     *
     * @param sampleInterval the mean time between two samples of a table
     * @param maxVersionCount the versions of sampled rows that each table may retain
     * @param savesPolls whether a sample is polled only sparsely until it is nearly as old as the previous sample's lag
     * @param hasOtherWriters whether other processes update the shared keys too
     */
    record Settings(
            long sampleInterval,
            int maxVersionCount,
            boolean savesPolls,
            boolean hasOtherWriters,
            ChangeTimes changeTimes) {}

    /** The latest version of a row at the time when the source was asked for it. */
    record SourceCheck(SampledRow row, RowVersion version) {}

    private static final long FIRST_POLL_DELAY = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long MIN_SOURCE_CHECK_AGE = TimeUnit.MILLISECONDS.toNanos(500);

    /** After this time without a change, or without one of a preferred kind, the probe stops waiting for one. */
    private static final long IDLE_TIME = TimeUnit.MILLISECONDS.toNanos(250);

    /** Above this number of pending samples, the interval between samples grows with the lag. */
    private static final int DENSE_SAMPLE_COUNT = 1_000;

    private final Settings settings;
    private final ProbeColumnSelector columnSelector;
    private final SampleQueue queue;
    private final LatestChanges latestChanges = new LatestChanges();

    private List<SampledRow> polledRows = List.of();
    private long nextSampleTime;
    private long lastSampleTime;
    private long measurementSampleTime;
    private long firstCommitTime = -1;
    private long lastCommitTime = -1;
    private long lastPreferredChangeTime;
    private long lastTruncateTime;
    private long maxUnsampledTime;

    /** @param targetColumns the declared columns that the target has */
    TableProbe(Table table, List<Column> targetColumns, Settings settings) {
        super(table);
        this.columnSelector = new ProbeColumnSelector(targetColumns);
        this.settings = settings;
        this.queue = new SampleQueue(recorder, settings.maxVersionCount());
    }

    /** Takes the first sample that counts at {@code sampleTime}, so that the tables do not all take theirs at once. */
    synchronized void scheduleFirstSample(long sampleTime) {
        measurementSampleTime = sampleTime;
        nextSampleTime = settings.savesPolls() ? sampleTime : 0;
    }

    /**
     * Records one of a committed transaction's {@code writes}, and returns whether the poller must be woken up.
     *
     * @param changedAllRows whether each of its changes matched a row
     */
    synchronized boolean recordWrite(List<WriteBatch> writes, int writeIndex, boolean changedAllRows, long now) {
        recordCommitTime(now);
        WriteBatch write = writes.get(writeIndex);
        DmlTemplate template = write.template();
        if (template.getTable().keyless()) {
            return false;
        }
        long nextPollTime = getNextPollTime();
        ProbeColumns columns = columnSelector.getColumns(template);
        ChangeKind kind = template.getKind();
        boolean isComparable = !(template.isContended() && settings.hasOtherWriters());
        ProbeColumns comparedColumns = columns.comparesValues() ? columns : null;
        boolean maySample = acceptsKind(kind, columns.conclusive(), now) && changedAllRows;
        for (int i = 0; i < write.rows().size(); i++) {
            Object[] key = write.getKey(i, true);
            boolean existedBefore = kind != ChangeKind.INSERT;
            if (kind == ChangeKind.UPDATE && !Arrays.equals(key, write.getKey(i, false))) {
                recordChange(write.getKey(i, false), true, false, null, null, now);
                existedBefore = false;
            }
            int index = i;
            boolean rowExists = kind != ChangeKind.DELETE;
            boolean isCandidate =
                    maySample && now >= nextSampleTime && (comparedColumns != null || existedBefore != rowExists);
            recordChange(
                    key,
                    existedBefore,
                    rowExists,
                    comparedColumns == null ? null : () -> createVersion(write, index, columns, now),
                    isCandidate
                            ? () -> !WriteBatch.isChangedByOtherWrite(writes, writeIndex + 1, writeIndex, key)
                            : null,
                    now);
            if (isComparable) {
                latestChanges.addChange(key, comparedColumns);
            }
        }
        if (now > lastSampleTime && now >= measurementSampleTime) {
            maxUnsampledTime = Math.max(maxUnsampledTime, nextSampleTime - now);
        }
        return getNextPollTime() < nextPollTime;
    }

    /**
     * A deleted row is also absent from a target that never had it, and a weak update may change nothing, so those are
     * sampled only if there are no better changes.
     */
    private boolean acceptsKind(ChangeKind kind, boolean conclusive, long now) {
        if (conclusive || kind == ChangeKind.INSERT) {
            lastPreferredChangeTime = now;
            return true;
        }
        return now - lastPreferredChangeTime > IDLE_TIME;
    }

    private static RowVersion createVersion(WriteBatch write, int index, ProbeColumns columns, long now) {
        return new RowVersion(now, columns, write.detachRow(index));
    }

    private void recordCommitTime(long now) {
        if (firstCommitTime < 0) {
            firstCommitTime = now;
            lastPreferredChangeTime = now;
        } else if (now - lastCommitTime > IDLE_TIME) {
            queue.discardIfUnprovable();
        }
        lastCommitTime = Math.max(lastCommitTime, now);
    }

    /**
     * @param valueVersion null unless the change is recognized by its values
     * @param isFinalChange whether no later write of its transaction changes the row; null if it is not to be sampled
     */
    private void recordChange(
            Object[] key,
            boolean existedBefore,
            boolean rowExists,
            @Nullable Supplier<RowVersion> valueVersion,
            @Nullable BooleanSupplier isFinalChange,
            long now) {
        int keyHash = 31 * table.name().hashCode() + Arrays.deepHashCode(key);
        long previousChangeTime =
                Math.max(lastTruncateTime, settings.changeTimes().recordChange(keyHash, now));
        SampledRow row = queue.findRow(keyHash);
        if (row == null ? isFinalChange == null : !Arrays.deepEquals(row.key, key)) {
            return;
        }
        RowVersion version = valueVersion == null ? new RowVersion(now, rowExists) : valueVersion.get();
        boolean isSample = isFinalChange != null
                && (version.isConclusive() || (row == null && previousChangeTime <= queue.getWatermark()))
                && isFinalChange.getAsBoolean();
        if (row == null && !isSample) {
            return;
        }
        if (row == null) {
            row = new SampledRow(key, keyHash, version, existedBefore, previousChangeTime);
            row.nextSourceCheckTime = now
                    + (hasArrival() || settings.savesPolls()
                            ? Math.max(MIN_SOURCE_CHECK_AGE, 2 * queue.getLastLag())
                            : MIN_POLL_INTERVAL);
            queue.addRow(row);
        } else {
            queue.addVersion(row, version, isSample);
        }
        if (isSample) {
            scheduleAfterSample(now);
        } else if (!row.isProvable(queue.getWatermark()) && queue.getSize() < DENSE_SAMPLE_COUNT) {
            nextSampleTime = Math.min(nextSampleTime, lastSampleTime + 2 * MIN_POLL_INTERVAL);
        }
    }

    private void scheduleAfterSample(long now) {
        long interval = queue.getSize() < DENSE_SAMPLE_COUNT
                ? settings.sampleInterval()
                : Math.max(settings.sampleInterval(), 2 * (now - queue.getWatermark()) / DENSE_SAMPLE_COUNT);
        lastSampleTime = now;
        nextSampleTime = now + ThreadLocalRandom.current().nextLong(interval / 2, interval * 3 / 2);
        nextSampleTime = now < measurementSampleTime ? Math.min(nextSampleTime, measurementSampleTime) : nextSampleTime;
        if (queue.getFrontTime() == now && getNextPollTime() > now + FIRST_POLL_DELAY) {
            schedulePoll(now, FIRST_POLL_DELAY);
        }
    }

    synchronized void recordTruncate(long now) {
        recordCommitTime(now);
        lastTruncateTime = now;
        queue.getRows().forEach(row -> queue.addVersion(row, new RowVersion(now, false), false));
    }

    @Override
    synchronized RowFinder.Lookup prepareLookup(long now) {
        polledRows = queue.selectRowsToPoll(now);
        return createLookup(polledRows.stream().map(row -> row.key).toList());
    }

    synchronized RowFinder.Lookup createLookup(List<Object[]> keys) {
        return new RowFinder.Lookup(table, columnSelector.listLookupColumns(), keys);
    }

    @Override
    void recordRows(RowFinder.LookupResult result, long now) {
        Map<SampledRow, List<RowVersion>> versionsByRow = new HashMap<>();
        synchronized (this) {
            polledRows.forEach(row -> versionsByRow.put(row, row.copyVersions()));
        }
        // Generating the expected values takes time, for which the workers must not wait.
        Map<SampledRow, RowVersion> arrivedVersions = new HashMap<>();
        versionsByRow.forEach((row, versions) -> {
            List<Map<String, String>> targetRows = result.getRows(row.key);
            versions.stream()
                    .filter(version -> version.isConclusive() && version.matchesValues(targetRows))
                    .findFirst()
                    .ifPresent(version -> arrivedVersions.put(row, version));
        });
        synchronized (this) {
            for (SampledRow row : polledRows) {
                List<Map<String, String>> targetRows = result.getRows(row.key);
                arrivedVersions.computeIfAbsent(
                        row,
                        _ -> row.isWeakUpdate()
                                        && queue.acceptWeakMatch(
                                                row, row.getLatestVersion().matchesValues(targetRows))
                                ? row.getLatestVersion()
                                : row.findVersionByPresence(!targetRows.isEmpty(), queue.getWatermark()));
            }
            queue.recordArrivals(arrivedVersions, now);
            scheduleNextPoll(arrivedVersions.size() > 1, now);
        }
    }

    /** @param isDraining whether several samples have just arrived, so that more may have */
    private void scheduleNextPoll(boolean isDraining, long now) {
        if (queue.getSize() == 0) {
            cancelPoll();
            return;
        }
        long age = Math.max(0, now - queue.getFrontTime());
        long interval = age == 0 && queue.getFrontTime() == Long.MAX_VALUE ? Long.MAX_VALUE : computePollInterval(age);
        if (settings.savesPolls()) {
            interval = Math.max(interval, Math.min(age, queue.getLastLag() * 9 / 10 - age));
        }
        schedulePoll(now, isDraining ? 0 : Math.max(0, Math.min(interval, queue.getNextOvertakenPollTime() - now)));
    }

    /** Returns the overdue rows that the source is to be asked for. Each is checked again at twice its age. */
    synchronized List<SourceCheck> selectSourceChecks(long now) {
        List<SampledRow> rows = queue.selectRowsToCheck(now);
        rows.forEach(row -> row.nextSourceCheckTime =
                now + Math.max(MIN_SOURCE_CHECK_AGE, now - row.getLatestVersion().commitTime));
        return rows.stream()
                .map(row -> new SourceCheck(row, row.getLatestVersion()))
                .toList();
    }

    /** Stops waiting for each row that the source does not have in its latest version. */
    void recordSourceRows(List<SourceCheck> checks, RowFinder.LookupResult result) {
        for (SourceCheck check : checks) {
            List<Map<String, String>> rows = result.getRows(check.row().key);
            boolean matches = check.version().hasValues()
                    ? check.version().matchesValues(rows)
                    : check.version().rowExists != rows.isEmpty();
            synchronized (this) {
                if (check.row().getVersionCount() > 0
                        && check.row().getLatestVersion().equals(check.version())) {
                    check.row().changedExternally |= !matches;
                    check.version().reportSourceRows(rows, columnSelector);
                }
            }
        }
    }

    /** Must be called only after the run has ended. */
    synchronized LatestChanges getLatestChanges() {
        return latestChanges;
    }

    /** Returns the key of the oldest sample that is known to be missing on the target. */
    synchronized Optional<Object[]> findMissingKey() {
        return queue.findMissingRow().map(row -> row.key);
    }

    /** Returns -1 if the table has had no commit. */
    synchronized long getLastCommitTime() {
        return lastCommitTime;
    }

    /** Returns the maximum time from a commit that was not sampled until the next sample was due. */
    synchronized long getMaxUnsampledTime() {
        return maxUnsampledTime;
    }

    /** Returns the time from the table's first commit to its last. */
    synchronized long getActiveTime() {
        return lastCommitTime - firstCommitTime;
    }

    synchronized long getWatermark() {
        return queue.getWatermark();
    }

    synchronized long getLastArrivalTime() {
        return queue.getLastArrivalTime();
    }

    @Override
    synchronized long getOldestPendingTime() {
        return queue.getOldestPendingTime();
    }

    @Override
    boolean hasArrival() {
        return getLastArrivalTime() >= 0;
    }

    @Override
    synchronized void recordPendingAges(long now) {
        queue.recordPendingAges(now);
    }
}
