package dbloadgen.audit;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The events that have been read from the stream, partitioned by row. Holding its lock pauses the reading. */
final class StreamEvents implements EventSource.EventConsumer, AutoCloseable {
    final EventPartitions partitions = new EventPartitions();

    private final Map<Integer, List<ChangeEvent>> truncatesByTable = new HashMap<>();
    private final BitSet tablesWithBeforeImages = new BitSet();
    private final BitSet tablesInSeveralPartitions = new BitSet();
    private boolean hasSnapshot;
    private boolean closed;
    private long eventCount;
    private LogMark lastMark = LogMark.UNKNOWN;

    @Override
    public synchronized void acceptEvent(
            AuditTable table,
            List<@Nullable Object> oldKey,
            List<@Nullable Object> newKey,
            ChangeEvent event,
            int partition) {
        if (closed) {
            return;
        }
        eventCount++;
        lastMark = event.kind() == ChangeEvent.Kind.READ
                ? LogMark.UNKNOWN
                : event.metadata().logMark();
        hasSnapshot |= event.kind() == ChangeEvent.Kind.READ;
        if (event.kind() == ChangeEvent.Kind.UPDATE && event.beforeValues().length > 0) {
            tablesWithBeforeImages.set(table.index());
        }
        if (partition > 0) {
            tablesInSeveralPartitions.set(table.index());
        }
        if (event.kind() == ChangeEvent.Kind.TRUNCATE) {
            truncatesByTable
                    .computeIfAbsent(table.index(), _ -> new ArrayList<>())
                    .add(event);
        } else {
            partitions.addRowChange(table, oldKey, newKey, event);
        }
    }

    /**
     * Decodes one row's events, in the order in which a consumer must apply them. A partitioned table's snapshot is in another
     * topic than its changes, so its reads are placed by their log offsets.
     */
    static List<ChangeEvent> decodeEvents(AuditTable table, List<byte[]> encodedEvents) {
        List<ChangeEvent> events = new ArrayList<>(encodedEvents.size());
        encodedEvents.forEach(bytes ->
                events.add(ChangeEvent.decodeEvent(bytes, table.columns().size())));
        if (table.isPartitioned()) {
            Predicate<ChangeEvent> isMovable = event -> event.kind() == ChangeEvent.Kind.READ
                    && event.metadata().logMark().offset() != 0;
            List<ChangeEvent> reads = events.stream().filter(isMovable).toList();
            events.removeIf(isMovable);
            for (ChangeEvent read : reads.reversed()) {
                events.add(
                        (int) events.stream()
                                .takeWhile(event -> event.metadata().logMark().offset()
                                        < read.metadata().logMark().offset())
                                .count(),
                        read);
            }
        }
        return events;
    }

    synchronized long getEventCount() {
        return eventCount;
    }

    LogMark getLastMark() {
        return lastMark;
    }

    boolean hasSnapshot() {
        return hasSnapshot;
    }

    List<ChangeEvent> listTruncates(AuditTable table) {
        return truncatesByTable.getOrDefault(table.index(), List.of());
    }

    /** Returns whether its deletes have the whole row. Under PostgreSQL's default replica identity, they have dummy values. */
    boolean hasBeforeImages(AuditTable table) {
        return tablesWithBeforeImages.get(table.index());
    }

    /** Returns whether all events of {@code table} have one order, and not only those of each row. */
    boolean isTotallyOrdered(AuditTable table) {
        return !tablesInSeveralPartitions.get(table.index()) && !table.isPartitioned();
    }

    /** Discards all later events, because a thread that is blocked on a pipe cannot be stopped. */
    @Override
    public synchronized void close() {
        closed = true;
        partitions.close();
    }
}
