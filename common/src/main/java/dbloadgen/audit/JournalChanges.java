package dbloadgen.audit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes of all journals of an audit, numbered in one sequence and partitioned by row. */
final class JournalChanges implements AutoCloseable {
    final EventPartitions partitions = new EventPartitions();

    private final PipelineRules rules;
    private final List<StreamWindow.Span> spans = new ArrayList<>();
    private final Map<Integer, List<ChangeEvent>> truncatesByTable = new HashMap<>();

    /** For each journal by its first sequence number, the transactions that a failover lost. */
    private final NavigableMap<Long, LongOpenHashSet> lostTransactions = new TreeMap<>();

    private long sequenceOffset;
    private long firstSequence = Long.MAX_VALUE;
    private long requiredCount;
    private boolean hasTruncatedJournal;

    JournalChanges(PipelineRules rules) {
        this.rules = rules;
    }

    /** @param entry a change whose sequence number is its line in the current journal */
    void addChange(AuditTable table, List<@Nullable Object> oldKey, List<@Nullable Object> newKey, ChangeEvent entry) {
        boolean changesKey = EventPartitions.changesKey(oldKey, newKey);
        ChangeEvent.Delivery delivery =
                entry.delivery() == ChangeEvent.Delivery.REQUIRED && isSkipped(entry, changesKey)
                        ? ChangeEvent.Delivery.SKIPPED
                        : entry.delivery();
        ChangeEvent change = new ChangeEvent(
                entry.kind(),
                sequenceOffset + entry.sequence(),
                entry.originId(),
                delivery,
                entry.metadata(),
                entry.values(),
                entry.beforeValues());
        if (delivery == ChangeEvent.Delivery.REQUIRED) {
            requiredCount++;
            firstSequence = Math.min(firstSequence, change.sequence());
        }
        if (change.kind() == ChangeEvent.Kind.TRUNCATE) {
            truncatesByTable
                    .computeIfAbsent(table.index(), _ -> new ArrayList<>())
                    .add(change);
        } else {
            partitions.addRowChange(table, oldKey, newKey, change);
        }
    }

    /** A key update can arrive as an update, or as a delete and an insert. */
    private boolean isSkipped(ChangeEvent change, boolean changesKey) {
        Set<ChangeEvent.Kind> skippedKinds = rules.getSkippedKinds();
        if (changesKey) {
            return skippedKinds.stream().anyMatch(kind -> kind != ChangeEvent.Kind.TRUNCATE);
        }
        return skippedKinds.contains(change.kind())
                || (rules.skipsUnchangedRows()
                        && change.kind() == ChangeEvent.Kind.UPDATE
                        && Stream.of(change.values()).allMatch(Objects::isNull));
    }

    void markLost(long transactionNumber) {
        lostTransactions
                .computeIfAbsent(sequenceOffset, _ -> new LongOpenHashSet())
                .add(transactionNumber);
    }

    /** @param endMark null if the journal is truncated */
    void endJournal(LogMark startMark, @Nullable LogMark endMark, long lineCount) {
        spans.add(new StreamWindow.Span(startMark, requireNonNullElse(endMark, LogMark.UNKNOWN)));
        hasTruncatedJournal |= endMark == null;
        lostTransactions.putIfAbsent(sequenceOffset, new LongOpenHashSet());
        sequenceOffset += lineCount;
    }

    /** Returns whether a failover lost {@code change} after it was committed. */
    boolean isLost(ChangeEvent change) {
        return requireNonNull(lostTransactions.lowerEntry(change.sequence()))
                .getValue()
                .contains(change.originId());
    }

    List<ChangeEvent> listTruncates(AuditTable table) {
        return truncatesByTable.getOrDefault(table.index(), List.of());
    }

    List<StreamWindow.Span> getSpans() {
        return spans;
    }

    /** Returns the sequence number of the first change that must have an event. */
    long getFirstSequence() {
        return firstSequence;
    }

    /** Returns the number of changes that must have an event, including those that a failover lost. */
    long getRequiredCount() {
        return requiredCount;
    }

    boolean hasTruncatedJournal() {
        return hasTruncatedJournal;
    }

    @Override
    public void close() {
        partitions.close();
    }
}
