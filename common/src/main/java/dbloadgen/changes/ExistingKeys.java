package dbloadgen.changes;

import dbloadgen.database.Session;
import dbloadgen.database.TableReader;
import dbloadgen.model.RandomStream;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The keys of the existing rows that one worker owns: all of them if they fit in its pool, and otherwise a rolling
 * sample.
 */
final class ExistingKeys {
    /** A sampled pool reads another key range of the table after this many changes. */
    private static final int CHANGES_PER_RESAMPLE = 4 * InitialTableKeys.KEYS_PER_RANGE;

    private final InitialTableKeys initialKeys;
    private final int workerId;
    private final KeyPool pool;
    private final RandomStream random;
    private boolean complete;
    private Object @Nullable [] lastScannedKey;
    private boolean evictedDuringScan;
    private int changesSinceResample;
    private int invalidationCount;
    private final @Nullable DeletableKeys deletableKeys;

    ExistingKeys(InitialTableKeys initialKeys, int workerId, RandomStream random) {
        this.initialKeys = initialKeys;
        this.workerId = workerId;
        this.pool = initialKeys.getPool(workerId);
        this.random = random;
        this.complete = initialKeys.isFullyLoaded();
        this.deletableKeys =
                initialKeys.getIncomingForeignKeys().isEmpty() ? null : new DeletableKeys(initialKeys, workerId);
    }

    KeyPool getPool() {
        return pool;
    }

    /**
     * Returns whether the pool has all of this worker's keys, so that a key that is not in it is not in the table
     * either.
     */
    boolean isComplete() {
        return complete;
    }

    /** Discards the pool because it may be stale. {@link #refillPool} reads it again. */
    void invalidatePool() {
        invalidationCount++;
        initialKeys.getDeletablePool(workerId).clearKeys();
        pool.clearKeys();
        complete = false;
        lastScannedKey = null;
    }

    /** Restores the pools after an insert, a delete or a key update that was generated but is not sent. */
    void undoChange(Change change) {
        KeyPool deletablePool = initialKeys.getDeletablePool(workerId);
        if (change.statementKind() != Change.StatementKind.DELETE) {
            deletablePool.removeRecentKey(change.newKey());
        }
        if (change.statementKind() != Change.StatementKind.INSERT) {
            deletablePool.addKey(change.key());
        }
    }

    void onTableTruncated() {
        invalidatePool();
        complete = true;
    }

    /**
     * Ensures that the pool has enough keys for {@code changeCount} changes, and evicts keys beyond its capacity. Call
     * it only between transactions.
     */
    void refillPool(Session session, int changeCount) throws SQLException {
        if (!complete) {
            TableReader reader = new TableReader(session, initialKeys.getTable());
            // With the "latest" distribution, resampled old keys would be mistaken for the newest ones.
            changesSinceResample += initialKeys.prefersLatestKeys() ? 0 : changeCount;
            if (isResampleDue(0)) {
                changesSinceResample = 0;
                reader.scanKeys(
                        initialKeys.pickRandomKey(random),
                        (long) InitialTableKeys.KEYS_PER_RANGE
                                * initialKeys.getPartitioner().getPartitionCount(),
                        this::addIfOwned);
            }
            while (!complete && isPoolTooSmall(changeCount)) {
                scanNextRange(reader);
            }
        }
        while (pool.getSize() > Math.max(initialKeys.getPoolCapacity(), changeCount)) {
            pool.removeAt((int) random.below(pool.getSize()));
            complete = false;
            evictedDuringScan = true;
        }
    }

    /** Returns whether {@link #refillPool} would query the table. */
    boolean needsRefill(int changeCount) {
        return !complete && (isResampleDue(changeCount) || isPoolTooSmall(changeCount));
    }

    private boolean isResampleDue(int changeCount) {
        return changesSinceResample + changeCount
                >= CHANGES_PER_RESAMPLE * initialKeys.getPartitioner().getPartitionCount();
    }

    private boolean isPoolTooSmall(int changeCount) {
        return pool.getSize()
                < Math.max(
                        changeCount, Math.min(initialKeys.getPoolCapacity() / 2, 16 * InitialTableKeys.KEYS_PER_RANGE));
    }

    /** In a referenced table, finds {@code requestedCount} rows without children. Call it after {@link #refillPool}. */
    void findDeletableKeys(Session session, int requestedCount, boolean deletesOnly) throws SQLException {
        if (deletableKeys != null && deletableKeys.rebalancePools(session, requestedCount, deletesOnly)) {
            invalidationCount++;
        }
    }

    /** Returns a counter that increases whenever a key that was available as a parent may have become deletable. */
    int getInvalidationCount() {
        return invalidationCount;
    }

    /**
     * Reads the next key range of a sequential scan. The pool is complete after a full scan in which no key was
     * evicted.
     */
    private void scanNextRange(TableReader reader) throws SQLException {
        Object[] startKey = lastScannedKey;
        evictedDuringScan &= startKey != null;
        lastScannedKey = null;
        reader.scanKeys(
                startKey,
                (long) InitialTableKeys.KEYS_PER_RANGE
                        * initialKeys.getPartitioner().getPartitionCount(),
                key -> {
                    lastScannedKey = key;
                    addIfOwned(key);
                });
        complete = lastScannedKey == null && !evictedDuringScan;
    }

    private void addIfOwned(Object[] key) {
        if (initialKeys.getOwnerId(key) == workerId && !initialKeys.containsKey(workerId, key)) {
            pool.addKey(key);
        }
    }
}
