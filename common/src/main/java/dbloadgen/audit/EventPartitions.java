package dbloadgen.audit;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dbloadgen.rows.RowCodec;
import dbloadgen.rows.SpillFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stores changes, events or rows on disk, partitioned by a hash of the table and primary key. One thread at a time may add them. */
final class EventPartitions implements AutoCloseable {
    /** With ten million events, a partition has about ten megabytes. */
    static final int PARTITION_COUNT = 512;

    private static final Hasher64 HASHER = Hashing.komihash5_0();

    /** An encoded row ID. The hash code of its bytes would collide often for consecutive numbers. */
    record RowKey(ByteBuffer bytes, long hash) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof RowKey key && hash == key.hash && bytes.equals(key.bytes);
        }

        @Override
        public int hashCode() {
            return (int) (hash >>> Integer.SIZE);
        }
    }

    private final SpillFile spillFile = new SpillFile(PARTITION_COUNT);
    private final RowCodec codec = new RowCodec();

    void addEvent(AuditTable table, List<@Nullable Object> key, ChangeEvent event) {
        spillFile.addRow(
                event.encodeEvent(new ChangeEvent.RowId(table.index(), key), codec)
                        .computeKeyBucket(HASHER, PARTITION_COUNT),
                codec);
    }

    /** Adds {@code event}. A primary key update is added as a delete and an insert, which is how most pipelines emit it. */
    void addRowChange(
            AuditTable table, List<@Nullable Object> oldKey, List<@Nullable Object> newKey, ChangeEvent event) {
        if (!changesKey(oldKey, newKey)) {
            addEvent(table, newKey, event);
            return;
        }
        // A consumer that gets one update keeps the values that it omits.
        @Nullable Object[] values = event.values().clone();
        Arrays.setAll(values, i -> ChangeEvent.UNCHANGED.equals(values[i]) ? ChangeEvent.NOT_JUDGED : values[i]);
        addEvent(
                table,
                oldKey,
                event.withContent(ChangeEvent.Kind.DELETE, new Object[values.length], event.beforeValues()));
        addEvent(table, newKey, event.withContent(ChangeEvent.Kind.INSERT, values, ChangeEvent.NO_VALUES));
    }

    static boolean changesKey(List<@Nullable Object> oldKey, List<@Nullable Object> newKey) {
        for (int i = 0; i < oldKey.size(); i++) {
            if (!Objects.deepEquals(oldKey.get(i), newKey.get(i))) {
                return true;
            }
        }
        return false;
    }

    /** Returns the encoded events in {@code partition} by row, each list in insertion order. */
    Map<RowKey, List<byte[]>> readEventsByRow(int partition) {
        Map<RowKey, List<byte[]>> eventsByRow = new HashMap<>();
        spillFile.readPartition(partition, encodedEvent -> {
            ByteBuffer keyBytes = RowCodec.getKeyBytes(encodedEvent);
            eventsByRow
                    .computeIfAbsent(
                            new RowKey(keyBytes, HASHER.hashBytesToLong(encodedEvent, 0, keyBytes.limit())),
                            _ -> new ArrayList<>(2))
                    .add(encodedEvent);
        });
        return eventsByRow;
    }

    @Override
    public void close() {
        spillFile.close();
    }
}
