package dbloadgen.verify;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dbloadgen.engine.BackgroundTasks;
import dbloadgen.engine.StopSignal;
import dbloadgen.model.ValueText;
import dbloadgen.rows.RowCodec;
import dbloadgen.rows.RowFilter;
import dbloadgen.rows.SpillFile;
import dbloadgen.rows.StoredTable;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads rows from both sides and compares them in the client, regardless of their order and in bounded memory. */
final class RowComparator {
    /** Receives each key whose rows differ. */
    interface GroupConsumer {
        void acceptGroup(KeyGroup group) throws SQLException;
    }

    /**
     * What all comparisons of one command share.
     *
     * @param emptyIsNull whether either side stores empty values as NULL
     * @param keepsOriginals whether the values are also needed as they were read
     * @param maxMemoryBytes the size of the rows that one thread may have in memory
     * @param hasher has a random seed, so that no two tables can be constructed to collide
     */
    record Settings(
            boolean emptyIsNull, boolean keepsOriginals, long maxMemoryBytes, Hasher64 hasher, StopSignal stopSignal) {
        Settings(boolean emptyIsNull, boolean keepsOriginals, long maxMemoryBytes, StopSignal stopSignal) {
            this(
                    emptyIsNull,
                    keepsOriginals,
                    maxMemoryBytes,
                    Hashing.komihash5_0(ThreadLocalRandom.current().nextLong()),
                    stopSignal);
        }
    }

    /** The sums of the row hashes of one side, by a hash of the key. */
    static final class Checksums {
        private final long[] hashSums = new long[BUCKET_COUNT];
        long rowCount;

        long computeTotal() {
            return Arrays.stream(hashSums).sum();
        }
    }

    private interface RowConsumer {
        void acceptRow(RowCodec normalized, @Nullable Object[] values);
    }

    private static final int BUCKET_COUNT = 1 << 14;
    private static final int ROWS_PER_PARTITION = 20_000;
    private static final int MAX_PARTITION_COUNT = 1 << 10;

    /** The memory that rows take, as a multiple of their encoded bytes. */
    private static final int MEMORY_FACTOR = 4;

    private static final int PROGRESS_ROWS = 1 << 12;

    private final TablePair pair;
    private final Settings settings;

    RowComparator(TablePair pair, Settings settings) {
        this.pair = pair;
        this.settings = settings;
    }

    /**
     * Compares checksums, and reads again only the rows whose checksums differ. Returns the source's checksums.
     *
     * @param progress receives numbers of source rows as they are read
     */
    Checksums compareByChecksums(RowFilter filter, LongConsumer progress, GroupConsumer consumer) throws SQLException {
        Checksums source = new Checksums();
        Checksums target = new Checksums();
        runOnBothSides(
                () -> sumRows(pair.source(), filter, source, progress),
                () -> sumRows(pair.target(), filter, target, _ -> {}));
        long differingCount = IntStream.range(0, BUCKET_COUNT)
                .filter(bucket -> source.hashSums[bucket] != target.hashSums[bucket])
                .count();
        if (differingCount > 0) {
            compareRows(
                    filter,
                    Math.max(source.rowCount, target.rowCount) * differingCount / BUCKET_COUNT,
                    row -> {
                        int bucket = row.computeKeyBucket(settings.hasher(), BUCKET_COUNT);
                        return source.hashSums[bucket] != target.hashSums[bucket];
                    },
                    consumer);
        }
        return source;
    }

    Checksums sumSourceRows(RowFilter filter) throws SQLException {
        Checksums checksums = new Checksums();
        sumRows(pair.source(), filter, checksums, _ -> {});
        return checksums;
    }

    private void sumRows(@Nullable StoredTable table, RowFilter filter, Checksums checksums, LongConsumer progress)
            throws SQLException {
        scanTable(table, filter, (row, _) -> {
            checksums.hashSums[row.computeKeyBucket(settings.hasher(), BUCKET_COUNT)] +=
                    row.computeRowHash(settings.hasher());
            if (++checksums.rowCount % PROGRESS_ROWS == 0) {
                progress.accept(PROGRESS_ROWS);
            }
        });
        progress.accept(checksums.rowCount % PROGRESS_ROWS);
    }

    /** Compares the rows of {@code filter} that {@code selector} accepts, of which there are about {@code expectedCount} on each side. */
    void compareRows(RowFilter filter, long expectedCount, Predicate<RowCodec> selector, GroupConsumer consumer)
            throws SQLException {
        readGroups(filter, expectedCount, selector, group -> {
            if (!group.hasEqualSides()) {
                consumer.acceptGroup(group);
            }
        });
    }

    /** Like {@link #compareRows}, but passes on equal rows too. Both reads have ended before the first call of {@code consumer}. */
    void readGroups(RowFilter filter, long expectedCount, Predicate<RowCodec> selector, GroupConsumer consumer)
            throws SQLException {
        int partitionCount = Math.clamp(expectedCount / ROWS_PER_PARTITION + 1, 1, MAX_PARTITION_COUNT);
        try (SpillFile sourceRows = new SpillFile(partitionCount);
                SpillFile targetRows = new SpillFile(partitionCount)) {
            runOnBothSides(
                    () -> spillRows(pair.source(), filter, selector, sourceRows, partitionCount),
                    () -> spillRows(pair.target(), filter, selector, targetRows, partitionCount));
            for (int partition = 0; partition < partitionCount; partition++) {
                // A partition of wide rows is processed in several passes, each for some of its keys.
                long passCount = MEMORY_FACTOR
                                * (sourceRows.getByteCount(partition) + targetRows.getByteCount(partition))
                                / settings.maxMemoryBytes()
                        + 1;
                for (long pass = 0; pass < passCount; pass++) {
                    long currentPass = pass;
                    for (KeyGroup group : groupRows(
                            sourceRows,
                            targetRows,
                            partition,
                            keyHash -> Long.remainderUnsigned(keyHash, passCount) == currentPass)) {
                        consumer.acceptGroup(group);
                    }
                }
            }
        }
    }

    private Collection<KeyGroup> groupRows(
            SpillFile sourceRows, SpillFile targetRows, int partition, LongPredicate keyFilter) {
        throwIfStopped();
        Map<Key, KeyGroup> groups = new LinkedHashMap<>();
        for (boolean isSource : List.of(true, false)) {
            (isSource ? sourceRows : targetRows).readPartition(partition, bytes -> {
                KeyGroup.Row row = decodeRow(bytes);
                ByteBuffer keyBytes = RowCodec.getKeyBytes(row.normalized());
                Key key =
                        new Key(keyBytes, Hashing.komihash5_0().hashBytesToLong(row.normalized(), 0, keyBytes.limit()));
                if (keyFilter.test(key.hash())) {
                    KeyGroup group =
                            groups.computeIfAbsent(key, _ -> new KeyGroup(new ArrayList<>(1), new ArrayList<>(1)));
                    (isSource ? group.sourceRows() : group.targetRows()).add(row);
                }
            });
        }
        return groups.values();
    }

    private record Key(ByteBuffer bytes, long hash) {
        @Override
        public int hashCode() {
            return (int) (hash >>> Integer.SIZE);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && bytes.equals(key.bytes);
        }
    }

    private KeyGroup.Row decodeRow(byte[] spilledRow) {
        if (!settings.keepsOriginals()) {
            return new KeyGroup.Row(spilledRow, spilledRow);
        }
        List<@Nullable Object> parts = RowCodec.decodeValues(spilledRow);
        return new KeyGroup.Row((byte[]) requireNonNull(parts.getFirst()), (byte[]) requireNonNull(parts.getLast()));
    }

    private void spillRows(
            @Nullable StoredTable table,
            RowFilter filter,
            Predicate<RowCodec> selector,
            SpillFile file,
            int partitionCount)
            throws SQLException {
        RowCodec wrapper = new RowCodec();
        scanTable(table, filter, (row, values) -> {
            if (selector.test(row)) {
                if (settings.keepsOriginals()) {
                    wrapper.beginRow();
                    Arrays.stream(values, 0, pair.columns().size()).forEach(wrapper::addValue);
                    byte[] original = wrapper.toBytes();
                    wrapper.beginRow().addValue(row.toBytes()).addValue(original);
                }
                file.addRow(
                        row.computeKeyBucket(settings.hasher(), Integer.MAX_VALUE) % partitionCount,
                        settings.keepsOriginals() ? wrapper : row);
            }
        });
    }

    void runOnBothSides(BackgroundTasks.Task sourceTask, BackgroundTasks.Task targetTask) throws SQLException {
        BackgroundTasks.runAll(List.of(sourceTask, targetTask), settings.stopSignal());
    }

    private void scanTable(@Nullable StoredTable table, RowFilter filter, RowConsumer consumer) throws SQLException {
        if (table == null) {
            return;
        }
        ColumnPair[] columns = pair.columns().toArray(ColumnPair[]::new);
        int keyCount = pair.getKeyCount();
        RowCodec codec = new RowCodec();
        table.readRows(pair.columns().stream().map(ColumnPair::columnRead).toList(), filter, row -> {
            throwIfStopped();
            codec.beginRow().endKey();
            for (int i = 0; i < columns.length; i++) {
                Object storedValue = row[i];
                Object value = storedValue == null ? null : columns[i].normalizeValue(storedValue);
                codec.addValue(settings.emptyIsNull() && ValueText.isEmpty(value) ? null : value);
                if (i == keyCount - 1) {
                    codec.endKey();
                }
            }
            consumer.acceptRow(codec, row);
        });
    }

    private void throwIfStopped() {
        if (settings.stopSignal().isRaised()) {
            throw new CancellationException();
        }
    }
}
