package dbloadgen.audit;

import static java.util.Objects.requireNonNullElse;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One pass over all rows, which matches the journals with the events that have been read. */
final class MatchPass {
    /** Receives each row after it has been matched, from any thread. */
    interface RowListener {
        void acceptRow(RowHistory row);
    }

    final FindingCollector findings = new FindingCollector();

    /** Whether the pipeline was still delivering the journals' changes when the wait for it ended. */
    boolean isBehind;

    private final AuditScope scope;
    private final JournalChanges changes;
    private final StreamEvents events;
    private final boolean knowsEncodings;
    private final Set<Long> deletesWithoutTombstone;
    private final StreamWindow window;
    private final List<TruncateMatcher> truncateMatchers = new ArrayList<>();

    /** What the previous pass has found as {@link #firstStreamedSequence}, or 0. */
    private final long streamStart;

    private final StreamWindow.MatchedRange matchedRange = new StreamWindow.MatchedRange();
    private final LongOpenHashSet lostSequences = new LongOpenHashSet();
    private final @Nullable MatchPass previous;

    /** By table, the lowest sequence number of the last change of a row that a snapshot has. A later truncate is not in that snapshot. */
    private final Map<Integer, Long> oldestReadSequences = new HashMap<>();

    private final Map<String, Long> serverEventCounts = new TreeMap<>();
    private final List<String> trimmedTopics;
    private long firstStreamedSequence = Long.MAX_VALUE;
    private long insideCount;
    private long outsideCount;
    private boolean usedSnapshot;
    private boolean hasUncertainEvent;
    private boolean hasUnlocatableRun;
    private final BitSet tablesWithEvents = new BitSet();

    /** @param previous an earlier pass over the same events, which tells where the stream begins and ends; or null */
    MatchPass(
            AuditScope scope,
            JournalChanges changes,
            StreamEvents events,
            EventSource source,
            @Nullable MatchPass previous) {
        this.scope = scope;
        this.changes = changes;
        this.events = events;
        this.previous = previous;
        this.knowsEncodings = source.knowsEncodings();
        this.deletesWithoutTombstone = source.listDeletesWithoutTombstone();
        this.window = new StreamWindow(changes.getSpans(), previous == null ? null : previous.matchedRange);
        this.trimmedTopics = source.listTrimmedPartitions().stream()
                .filter(partition -> !window.precedesJournals(partition.firstMark()))
                .map(EventSource.TrimmedPartition::topic)
                .distinct()
                .sorted()
                .toList();
        this.streamStart = previous == null || !events.hasSnapshot() ? 0 : previous.firstStreamedSequence;
    }

    void matchAllRows(RowListener listener) {
        for (AuditTable table : scope.getTables()) {
            TruncateMatcher matcher = new TruncateMatcher(
                    new RowHistory(
                            table,
                            List.of(),
                            changes.listTruncates(table).stream()
                                    .map(this::markIfLost)
                                    .toList(),
                            events.listTruncates(table),
                            window),
                    events.isTotallyOrdered(table));
            truncateMatchers.add(matcher);
            recordRows(List.of(matcher.matchTruncates(
                    previous == null
                            ? 0
                            : Math.min(
                                    streamStart,
                                    previous.oldestReadSequences.getOrDefault(table.index(), Long.MAX_VALUE)))));
        }
        IntStream.range(0, EventPartitions.PARTITION_COUNT).parallel().forEach(partition -> {
            Map<EventPartitions.RowKey, List<byte[]>> eventsByRow = events.partitions.readEventsByRow(partition);
            List<RowHistory> rows = new ArrayList<>();
            changes.partitions
                    .readEventsByRow(partition)
                    .forEach((key, rowChanges) -> rows.add(
                            matchRow(key, rowChanges, requireNonNullElse(eventsByRow.remove(key), List.of()))));
            eventsByRow.forEach((key, rowEvents) -> rows.add(matchRow(key, List.of(), rowEvents)));
            rows.forEach(listener::acceptRow);
            recordRows(rows);
        });
    }

    private RowHistory matchRow(EventPartitions.RowKey key, List<byte[]> encodedChanges, List<byte[]> encodedEvents) {
        ChangeEvent.RowId rowId = ChangeEvent.decodeRowId(key.bytes());
        AuditTable table = scope.getTables().get(rowId.tableIndex());
        List<ChangeEvent> rowChanges = new ArrayList<>(encodedChanges.size());

        encodedChanges.forEach(bytes -> rowChanges.add(
                markIfLost(ChangeEvent.decodeEvent(bytes, table.columns().size()))));
        RowHistory row =
                new RowHistory(table, rowId.key(), rowChanges, StreamEvents.decodeEvents(table, encodedEvents), window);
        SnapshotMatcher snapshot =
                new SnapshotMatcher(row, streamStart, streamStart != 0 && streamStart <= changes.getFirstSequence());
        new EventMatcher(row, snapshot.findInitialCursor()).matchEvents();
        if (table.definition().keyless() && !events.isTotallyOrdered(table)) {
            row.faults.replaceAll(fault -> fault.kind() == AuditResult.Kind.REORDERED
                    ? new Fault(fault.kind(), fault.changeIndex(), fault.eventIndex(), Fault.Reason.SEVERAL_PARTITIONS)
                    : fault);
        }
        if (table.changedByServer()) {
            row.acceptServerEvents();
        }
        new ValueChecker(row, events.hasBeforeImages(table), knowsEncodings).checkEvents();
        if (events.hasSnapshot()) {
            snapshot.matchReads();
            snapshot.matchRemovals(getTruncateMatcher(table).findLastTruncate(streamStart));
        }
        getTruncateMatcher(table).checkOrder(row);
        checkDelivery(row);
        return row;
    }

    /** The pipeline may or may not have read a change before the source lost it. */
    private ChangeEvent markIfLost(ChangeEvent change) {
        if (change.delivery() != ChangeEvent.Delivery.REQUIRED || !changes.isLost(change)) {
            return change;
        }
        synchronized (lostSequences) {
            lostSequences.add(change.sequence());
        }
        return change.withDelivery(ChangeEvent.Delivery.IN_DOUBT);
    }

    private void checkDelivery(RowHistory row) {
        for (int index = 0; index < row.changes.size(); index++) {
            ChangeEvent change = row.changes.get(index);
            int eventIndex = row.eventIndexByChange[index];
            if (eventIndex == Fault.NONE
                    && change.delivery() == ChangeEvent.Delivery.REQUIRED
                    && !isSkippedAsUnchanged(row, index)) {
                boolean followsRead = change.kind() == ChangeEvent.Kind.DELETE
                        && change.sequence() < streamStart
                        && !row.events.isEmpty()
                        && row.events.getLast().kind() == ChangeEvent.Kind.READ;
                row.addFault(
                        AuditResult.Kind.LOST,
                        index,
                        Fault.NONE,
                        followsRead
                                ? Fault.Reason.REMOVED_BEFORE_SNAPSHOT
                                : previous != null && !previous.tablesWithEvents.get(row.table.index())
                                        ? Fault.Reason.NO_EVENTS
                                        : Fault.Reason.UNKNOWN);
            } else if (eventIndex >= 0
                    && !deletesWithoutTombstone.isEmpty()
                    && deletesWithoutTombstone.contains(
                            row.events.get(eventIndex).sequence())) {
                row.addFault(AuditResult.Kind.ALTERED, index, eventIndex, Fault.Reason.TOMBSTONE);
            }
        }
    }

    /** Returns whether the connector omits such updates, and the row had the update's values already. */
    private boolean isSkippedAsUnchanged(RowHistory row, int changeIndex) {
        ChangeEvent change = row.changes.get(changeIndex);
        return scope.getRules().skipsUnchangedRows()
                && change.kind() == ChangeEvent.Kind.UPDATE
                && (row.table.matchesValues(change.values(), row.getRowState(changeIndex - 1))
                        || (!row.events.isEmpty()
                                && row.table.matchesValues(
                                        change.values(), row.events.getFirst().values())));
    }

    TruncateMatcher getTruncateMatcher(AuditTable table) {
        return truncateMatchers.get(table.index());
    }

    boolean hasTruncates() {
        return scope.getTables().stream()
                .anyMatch(table -> !changes.listTruncates(table).isEmpty());
    }

    private synchronized void recordRows(List<RowHistory> rows) {
        for (RowHistory row : rows) {
            int firstStreamedIndex = row.findFirstStreamedIndex();
            if (firstStreamedIndex < row.changes.size()) {
                firstStreamedSequence = Math.min(
                        firstStreamedSequence,
                        row.changes.get(firstStreamedIndex).sequence());
            }
            for (int eventIndex : row.eventIndexByChange) {
                usedSnapshot |= eventIndex == RowHistory.IN_SNAPSHOT;
            }
            if (!row.events.isEmpty() && row.events.getFirst().kind() == ChangeEvent.Kind.READ) {
                oldestReadSequences.merge(
                        row.table.index(),
                        row.changes.isEmpty() ? 0 : row.changes.getLast().sequence(),
                        Math::min);
            }
            matchedRange.addRow(row);
            countEvents(row);
            if (row.serverEventCount > 0) {
                serverEventCounts.merge(row.table.getName(), (long) row.serverEventCount, Long::sum);
            }
            row.faults.forEach(fault -> findings.addFault(fault, row));
        }
    }

    private void countEvents(RowHistory row) {
        for (int i = 0; i < row.events.size(); i++) {
            if (row.changeIndexByEvent[i] != Fault.NONE || row.positions[i] == StreamWindow.Position.INSIDE) {
                insideCount++;
                tablesWithEvents.set(row.table.index());
            } else if (row.events.get(i).kind() != ChangeEvent.Kind.READ) {
                outsideCount++;
                hasUnlocatableRun |= i > 0 && !row.isLocatable;
                hasUncertainEvent |= row.positions[i] == StreamWindow.Position.UNCERTAIN;
            }
        }
    }

    /** Returns whether a second pass, which knows where the stream begins and ends, can come to another result. */
    boolean needsSecondPass() {
        return usedSnapshot || findings.hasFaults() || hasUncertainEvent;
    }

    /** Returns whether there is a fault that later events can remove, and the stream has not passed the journals' end. */
    boolean mayGetMoreEvents() {
        return findings.awaitsEvents() && !window.followsJournals(events.getLastMark());
    }

    /** Returns why the faults may not be the pipeline's, or null if they are. */
    @Nullable
    String describeAmbiguity() {
        if (isBehind) {
            return "the pipeline was still delivering events when --wait ended. Increase --wait, or lower --rate.";
        } else if (findings.countLostChanges() > 0) {
            return trimmedTopics.isEmpty()
                    ? null
                    : "some changes have no event, but Kafka's retention has deleted the oldest messages of "
                            + String.join(", ", trimmedTopics)
                            + ". Raise retention.ms and retention.bytes, or audit during the run, with --kafka.";
        }
        return hasUnlocatableRun && findings.hasFaults()
                ? "the stream holds other runs, which cannot be told apart because the events or the journal have no source time."
                        + " For flattened events, set add.fields=op,source.ts_ms; or audit during the run, with --kafka."
                : null;
    }

    AuditResult toResult(double seconds) {
        return (describeAmbiguity() == null ? findings : new FindingCollector())
                .toAuditResult(scope, changes.getRequiredCount() - lostSequences.size(), insideCount, seconds);
    }

    List<String> listNotes() {
        List<String> notes = new ArrayList<>();
        if (outsideCount > 0) {
            notes.add("Events from before or after the journal were not judged: " + outsideCount + ".");
        }
        serverEventCounts.forEach((table, count) ->
                notes.add("Not judged, because a trigger or a referential action can change table " + table + ": "
                        + count + " events without a change in the journal, and the order of their rows' events."));
        if (!lostSequences.isEmpty()) {
            notes.add("The source lost " + lostSequences.size()
                    + " changes in a crash or a failover, so the stream may have or lack them.");
        }
        if (changes.hasTruncatedJournal()) {
            notes.add("The journal is truncated, so the events of its last changes may count as unexpected.");
        }
        return notes;
    }
}
