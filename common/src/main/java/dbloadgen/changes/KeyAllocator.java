package dbloadgen.changes;

import dbloadgen.database.Session;
import dbloadgen.database.TableReader;
import dbloadgen.initializer.KeyFilter;
import dbloadgen.initializer.KeySpace;
import dbloadgen.initializer.RowGenerationPlan;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Table;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Allocates unused primary keys for one worker. It scans the key space once, and then reuses the keys of deleted rows.
 */
final class KeyAllocator {

    private static final int MAX_RELEASED_KEYS = 1 << 14;
    private static final int KEY_UPDATE_ATTEMPTS = 8;

    /** After this many consecutive keys have failed the filter, the next is used anyway, and the database rejects it. */
    private static final int MAX_FILTERED_KEYS = 1_000;

    private final InitialTableKeys initialKeys;
    private final KeySpace keySpace;
    private final int workerId;
    private final ExistingKeys existingKeys;
    private final RandomStream random;
    private final Deque<Object[]> readyKeys = new ArrayDeque<>();
    private final KeyPool releasedKeys;
    private final KeyFilter keyFilter;
    private int filteredCount;
    private long nextOrdinal;
    private long remainingOrdinals;

    /** Whether the scan is above all existing values of a Sequence key, where candidates need no check. */
    private boolean aboveExistingKeys;

    private boolean alwaysQueryDatabase;

    /** Whether unused keys may exist that are neither in the rest of the scan nor in {@code releasedKeys}. */
    private boolean needsRescan;

    KeyAllocator(InitialTableKeys initialKeys, int workerId, ExistingKeys existingKeys, RandomStream random) {
        this.initialKeys = initialKeys;
        this.keySpace = initialKeys.getKeySpace();
        this.workerId = workerId;
        this.existingKeys = existingKeys;
        this.random = random;
        this.releasedKeys = new KeyPool(initialKeys.getTable().keyColumns(), false);
        Table table = initialKeys.getTable();
        this.keyFilter = new KeyFilter(table, table.keyColumns(), name -> !table.isDeterminedByParent(name));
        aboveExistingKeys = initialKeys.findNextSequenceOrdinal().isPresent();
        needsRescan = aboveExistingKeys;
        nextOrdinal = initialKeys.findNextSequenceOrdinal().orElseGet(() -> random.below(keySpace.getSize()));
        remainingOrdinals = aboveExistingKeys ? keySpace.getSize() - nextOrdinal : keySpace.getSize();
    }

    /** Returns a key that no row has, or null if the key space is exhausted. */
    Object @Nullable [] allocateKey(Session session) throws SQLException {
        while (true) {
            Object[] key = readyKeys.poll();
            if (key == null && remainingOrdinals > 0) {
                scanKeySpace(session);
            } else if (key == null && releasedKeys.getSize() > 0) {
                List<Object[]> lastReleasedKey = List.<Object[]>of(releasedKeys.getKey(releasedKeys.getSize() - 1));
                needsRescan |= !readyKeys.addAll(
                        needsDatabaseLookup() ? queryAbsentKeys(session, lastReleasedKey) : lastReleasedKey);
                releasedKeys.removeAt(releasedKeys.getSize() - 1);
            } else if (key == null && needsRescan) {
                needsRescan = false;
                aboveExistingKeys = false;
                remainingOrdinals = keySpace.getSize();
            } else if (key == null
                    || (aboveExistingKeys && !alwaysQueryDatabase)
                    || !initialKeys.containsKey(workerId, key)) {
                return key;
            }
        }
    }

    private void scanKeySpace(Session session) throws SQLException {
        boolean needsLookup = needsDatabaseLookup();
        List<Object[]> candidates = new ArrayList<>();
        while (remainingOrdinals > 0 && candidates.size() < (needsLookup ? TableReader.KEYS_PER_QUERY : 1)) {
            Object[] key = keySpace.generateKey(nextOrdinal % keySpace.getSize());
            boolean isOwned = initialKeys.getOwnerId(key) == workerId;
            // A worker's Sequence values are evenly spaced, so skip directly to its next one.
            long step = isOwned && initialKeys.findNextSequenceOrdinal().isPresent()
                    ? Math.min(
                            initialKeys.getPartitioner().getPartitionCount(),
                            keySpace.getSize() - nextOrdinal % keySpace.getSize())
                    : 1;
            nextOrdinal += step;
            remainingOrdinals -= step;
            if (isOwned
                    && initialKeys.mayInsert(key)
                    && (keyFilter.acceptsRow(key) || ++filteredCount > MAX_FILTERED_KEYS)) {
                filteredCount = 0;
                candidates.add(key);
            }
        }
        readyKeys.addAll(needsLookup ? queryAbsentKeys(session, candidates) : candidates);
    }

    /**
     * Returns an unused key that differs from {@code key} only at {@code keyPositions}, or {@code key} itself if none
     * is found.
     */
    Object[] allocateUpdatedKey(Session session, Object[] key, int[] keyPositions) throws SQLException {
        boolean usesAllocator = keyPositions.length == key.length
                || IntStream.of(keyPositions)
                        .anyMatch(i -> i == keySpace.getSequenceColumnIndex().orElse(-1));
        for (int attempt = 0;
                attempt < KEY_UPDATE_ATTEMPTS * initialKeys.getPartitioner().getPartitionCount();
                attempt++) {
            Object[] sourceKey =
                    usesAllocator ? allocateKey(session) : keySpace.generateKey(random.below(keySpace.getSize()));
            if (sourceKey == null) {
                break;
            }
            Object[] newKey = key.clone();
            for (int position : keyPositions) {
                newKey[position] = sourceKey[position];
            }
            if (initialKeys.getOwnerId(newKey) == workerId
                    && !initialKeys.containsKey(workerId, newKey)
                    && (usesAllocator
                            || (existingKeys.isComplete() && !alwaysQueryDatabase)
                            || !queryAbsentKeys(session, List.<Object[]>of(newKey))
                                    .isEmpty())) {
                return newKey;
            }
        }
        return key;
    }

    /** Makes {@code key}, whose row no longer exists, available for reuse. */
    void releaseKey(Object[] key) {
        if (keySpace.getSize() < RowGenerationPlan.COLLISION_FREE_CARDINALITY
                && releasedKeys.getSize() < Math.min(MAX_RELEASED_KEYS, initialKeys.getPoolCapacity() / 4)) {
            releasedKeys.addKey(key);
        } else {
            needsRescan = true;
        }
    }

    /** Restarts the allocation at the table's first keys. */
    void onTableTruncated() {
        readyKeys.clear();
        releasedKeys.clearKeys();
        aboveExistingKeys = false;
        needsRescan = false;
        nextOrdinal = initialKeys.getFirstUnsharedOrdinal();
        remainingOrdinals = keySpace.getSize() - nextOrdinal;
    }

    /** Checks all further candidates against the database, because a key that appeared to be unused may be in use. */
    void requireDatabaseLookups() {
        alwaysQueryDatabase = true;
        needsRescan = true;
        readyKeys.clear();
        releasedKeys.clearKeys();
    }

    private boolean needsDatabaseLookup() {
        return alwaysQueryDatabase || mayCollideWithUnknownKeys();
    }

    /** Returns whether a candidate may be the key of a row that is not in the pool. */
    boolean mayCollideWithUnknownKeys() {
        return !aboveExistingKeys
                && !existingKeys.isComplete()
                && keySpace.getSize() < RowGenerationPlan.COLLISION_FREE_CARDINALITY;
    }

    private List<Object[]> queryAbsentKeys(Session session, List<Object[]> keys) throws SQLException {
        return new TableReader(session, initialKeys.getTable()).findMissingKeys(keys);
    }
}
