package dbloadgen.changes;

import dbloadgen.database.CatalogTable;
import dbloadgen.database.Session;
import dbloadgen.database.TableReader;
import dbloadgen.initializer.KeySpace;
import dbloadgen.model.BadInputException;
import dbloadgen.model.KeyDistribution;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Seed;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import dbloadgen.model.WorkloadTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The primary keys of one table at the start of a run, partitioned into one pool per worker. */
final class InitialTableKeys {
    /** The number of keys per query when a table is too large to load completely. */
    static final int KEYS_PER_RANGE = 1_024;

    private static final int SAMPLED_RANGE_COUNT = 256;

    private final Table table;
    private final KeySpace keySpace;
    private final int sequenceColumnIndex;
    private final int poolCapacity;
    private final List<KeyPool> pools;
    private final List<KeyPool> deletablePools;
    private final KeyPartitioner partitioner;
    private final List<CatalogTable.CatalogForeignKey> incomingForeignKeys;
    private final boolean mustKeepInitialRows;
    private final KeyPool pinnedPool;
    private final BitSet partitionsWithRows = new BitSet();
    private Object @Nullable [] firstKey;
    private final boolean fullyLoaded;
    private final int sharedKeyCount;
    private final KeyPool sharedPool;
    private final boolean prefersLatestKeys;

    /** Existing rows have key ordinals from {@code firstOrdinal} (inclusive) to {@code endOrdinal} (exclusive). */
    private final long firstOrdinal;

    private final long endOrdinal;
    private final @Nullable SharedSequence sharedSequence;
    private boolean hasUnusableKeys;
    private long keyChecksum;

    /** @param maxBytes the memory limit for the pools of all workers together */
    InitialTableKeys(
            Session session,
            WorkloadTable workloadTable,
            ForeignKeyGraph foreignKeyGraph,
            Seed seed,
            int workerCount,
            long maxBytes)
            throws SQLException {
        this.table = workloadTable.table();
        this.partitioner = foreignKeyGraph.createPartitioner(table, workerCount);
        this.incomingForeignKeys = foreignKeyGraph.listIncomingForeignKeys(table);
        this.mustKeepInitialRows = foreignKeyGraph.mustKeepInitialRows(table);
        this.pinnedPool = new KeyPool(table.keyColumns(), false);
        this.sharedKeyCount = workloadTable.loadProfile().sharedKeyCount();
        this.sharedPool = new KeyPool(table.keyColumns(), false);
        this.prefersLatestKeys = workloadTable.loadProfile().keyDistribution() instanceof KeyDistribution.Zipf zipf
                && zipf.favorsLatest();
        this.keySpace = new KeySpace(table, table.keyColumns(), seed);
        if (keySpace.isComputed()) {
            throw new BadInputException(
                    "The key of table " + table
                            + " consists of expressions, so a run of changes cannot make new keys for it. Use scripts, or another initializer for the key.");
        }
        this.sequenceColumnIndex = keySpace.getSequenceColumnIndex().orElse(-1);
        this.sharedSequence = sequenceColumnIndex < 0
                ? null
                : foreignKeyGraph.findSharedSequence(table, table.keyColumns().get(sequenceColumnIndex));
        long maxKeyCount = Math.max(
                KEYS_PER_RANGE,
                maxBytes / KeyPool.estimateBytesPerKey(table.keyColumns(), keySpace.estimateKeyBytes()));
        this.poolCapacity = (int) Math.max(KEYS_PER_RANGE / 4, maxKeyCount / workerCount);
        this.pools = Stream.generate(() -> new KeyPool(table.keyColumns(), prefersLatestKeys))
                .limit(workerCount)
                .toList();
        this.deletablePools = incomingForeignKeys.isEmpty()
                ? pools
                : Stream.generate(() -> new KeyPool(table.keyColumns(), false))
                        .limit(workerCount)
                        .toList();
        TableReader reader = new TableReader(session, table);
        this.firstOrdinal = sequenceColumnIndex < 0 ? 0 : Math.max(0, queryOrdinalAfterMinOrMax(reader, false) - 1);
        this.endOrdinal = sequenceColumnIndex < 0 ? keySpace.getSize() : queryOrdinalAfterMinOrMax(reader, true);
        this.fullyLoaded = reader.countRows(maxKeyCount + 1) <= maxKeyCount;
        if (fullyLoaded) {
            hasUnusableKeys = reader.scanKeys(null, Integer.MAX_VALUE, this::addKey);
        } else {
            RandomStream random = new RandomStream(seed.value(), 0);
            int rangeLength = (int) Math.min(KEYS_PER_RANGE, maxKeyCount / SAMPLED_RANGE_COUNT);
            for (int i = 0; i < SAMPLED_RANGE_COUNT; i++) {
                hasUnusableKeys |= reader.scanKeys(pickRandomKey(random), rangeLength, key -> {
                    if (getOwnerId(key) >= 0 && !containsKey(getOwnerId(key), key)) {
                        addKey(key);
                    }
                });
            }
        }
        pinFirstRowIfNeeded();
        // Build the lazy hash sets now, because all workers read these pools concurrently.
        sharedPool.ensureHashSet();
        pinnedPool.ensureHashSet();
    }

    private void pinFirstRowIfNeeded() {
        if (fullyLoaded
                && !incomingForeignKeys.isEmpty()
                && sharedPool.getSize() == 0
                && firstKey != null
                && partitioner.getPartitionCount() > 1
                && partitionsWithRows.cardinality() < partitioner.getPartitionCount()) {
            pinnedPool.addKey(firstKey);
            if (getOwnerId(firstKey) >= 0) {
                pools.get(getOwnerId(firstKey)).removeAt(0);
            }
        }
    }

    private long queryOrdinalAfterMinOrMax(TableReader reader, boolean useMax) throws SQLException {
        BigDecimal value = reader.queryMinOrMax(table.keyColumns().get(sequenceColumnIndex), useMax);
        return value == null ? 0 : keySpace.findOrdinalAfter(value);
    }

    private void addKey(Object[] key) {
        int ownerId = getOwnerId(key);
        if (sharedPool.getSize() < sharedKeyCount || ownerId >= 0) {
            (sharedPool.getSize() < sharedKeyCount ? sharedPool : pools.get(ownerId)).addKey(key);
        }
        if (!incomingForeignKeys.isEmpty()) {
            firstKey = firstKey == null ? key : firstKey;
            partitionsWithRows.set(partitioner.getPartitionOfKey(key));
        }
        keyChecksum += StableHash.hashKey(key);
    }

    /**
     * Returns the ID of the only worker that may insert or modify the row with {@code key}, or -1 if another node owns
     * it.
     */
    int getOwnerId(Object[] key) {
        return partitioner.getOwnerId(key);
    }

    KeyPartitioner getPartitioner() {
        return partitioner;
    }

    /** Returns the foreign keys that reference this table. */
    List<CatalogTable.CatalogForeignKey> getIncomingForeignKeys() {
        return incomingForeignKeys;
    }

    boolean mustKeepInitialRows() {
        return mustKeepInitialRows;
    }

    /**
     * Returns the keys of the worker's rows that have no children. This is the worker's main pool unless the table is
     * referenced.
     */
    KeyPool getDeletablePool(int workerId) {
        return deletablePools.get(workerId);
    }

    /**
     * Returns the first row of a parent table in which some worker owns no row. All workers may reference it and none
     * modifies it. Otherwise the pool is empty.
     */
    KeyPool getPinnedPool() {
        return pinnedPool;
    }

    /** Returns a random key within the table's key range. A row with that key need not exist. */
    Object[] pickRandomKey(RandomStream random) {
        return keySpace.generateKey(
                Math.min(keySpace.getSize() - 1, firstOrdinal + random.below(endOrdinal - firstOrdinal)));
    }

    /** Returns the first ordinal above those of all rows, if the key has a Sequence column. */
    OptionalLong findNextSequenceOrdinal() {
        return sequenceColumnIndex < 0
                ? OptionalLong.empty()
                : OptionalLong.of(Math.max(endOrdinal, getFirstUnsharedOrdinal()));
    }

    /**
     * Returns the first ordinal above the values of all tables that share the key's database sequence, or 0 if it is
     * not shared.
     */
    long getFirstUnsharedOrdinal() {
        return sharedSequence == null ? 0 : keySpace.findOrdinalAfter(sharedSequence.maxValue());
    }

    /** Returns false if the shared sequence value in {@code key} is assigned to another table. */
    boolean mayInsert(Object[] key) {
        return sharedSequence == null || sharedSequence.ownsValue(key[sequenceColumnIndex]);
    }

    /** Returns whether a row was found whose key cannot be bound as a statement parameter. */
    boolean hasUnusableKeys() {
        return hasUnusableKeys;
    }

    Table getTable() {
        return table;
    }

    KeySpace getKeySpace() {
        return keySpace;
    }

    int getWorkerCount() {
        return pools.size();
    }

    KeyPool getPool(int workerId) {
        return pools.get(workerId);
    }

    /** Returns the keys that all workers update ({@code sharedKeys}). They never change and are in no worker's pool. */
    KeyPool getSharedPool() {
        return sharedPool;
    }

    /** Returns whether {@code key} is in one of the worker's pools, the shared pool or the pinned pool. */
    boolean containsKey(int workerId, Object[] key) {
        return pools.get(workerId).containsKey(key)
                || (sharedKeyCount > 0 && sharedPool.containsKey(key))
                || (!incomingForeignKeys.isEmpty()
                        && (deletablePools.get(workerId).containsKey(key) || pinnedPool.containsKey(key)));
    }

    boolean prefersLatestKeys() {
        return prefersLatestKeys;
    }

    /** Returns the maximum number of keys per worker. */
    int getPoolCapacity() {
        return poolCapacity;
    }

    /** Returns whether the pools were loaded with all keys, not a sample. */
    boolean isFullyLoaded() {
        return fullyLoaded;
    }

    /**
     * Returns a checksum of the loaded keys. It is mixed into the seed, so that a later run with the same seed makes
     * different changes.
     */
    long getKeyChecksum() {
        return keyChecksum;
    }
}
