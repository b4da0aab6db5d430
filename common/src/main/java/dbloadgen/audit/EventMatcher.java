package dbloadgen.audit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Pairs one row's streamed events with its changes, and finds those that are duplicated, reordered or unexpected. */
final class EventMatcher {
    private record DeliveryKey(long originId, ChangeEvent.Kind kind) {}

    /** An event that matches no change, and the highest paired change index when it came. */
    private record UnmatchedEvent(int eventIndex, int cursor) {}

    /** The maximum distance from the last paired change that is searched. It bounds the time for a row with many changes. */
    private static final int MAX_SEARCH_DISTANCE = 2_000;

    private final RowHistory row;
    private final List<UnmatchedEvent> unmatchedEvents = new ArrayList<>(0);

    /** The highest index of a paired change. */
    private int cursor;

    /** @param initialCursor the last change that a snapshot before the streamed events shows, or -1 */
    EventMatcher(RowHistory row, int initialCursor) {
        this.row = row;
        this.cursor = initialCursor;
    }

    /**
     * Without times, the last run of events that is exactly the row's changes is taken to be the journal's. The events before
     * it are of an earlier run, unless they repeat one of it.
     */
    private void alignEvents() {
        int count = row.changes.size();
        for (int start = row.events.size() - count; start >= 0 && count > 0; start--) {
            int offset = start;
            if (IntStream.range(0, count).allMatch(index -> matchesChange(row.events.get(offset + index), index))) {
                Arrays.fill(row.positions, start, start + count, StreamWindow.Position.INSIDE);
                boolean isReplay = true;
                for (int i = start - 1; i >= 0; i--) {
                    isReplay = isReplay
                            && row.events.subList(start, start + Math.min(count, MAX_SEARCH_DISTANCE)).stream()
                                    .anyMatch(row.events.get(i)::hasSameContent);
                    row.positions[i] = isReplay || row.positions[i] == StreamWindow.Position.INSIDE
                            ? row.positions[i]
                            : StreamWindow.Position.BEFORE;
                }
                return;
            }
        }
    }

    void matchEvents() {
        if (!row.isLocatable) {
            alignEvents();
        }
        Map<DeliveryKey, ChangeEvent> firstDeliveries = new HashMap<>();
        for (int i = 0; i < row.events.size(); i++) {
            if (row.isCandidate(i)) {
                ChangeEvent event = row.events.get(i);
                ChangeEvent firstDelivery = event.originId() == 0 || row.events.size() == 1
                        ? null
                        : firstDeliveries.putIfAbsent(new DeliveryKey(event.originId(), event.kind()), event);
                if (firstDelivery != null && event.hasSameContent(firstDelivery)) {
                    markDuplicate(i);
                } else {
                    matchEvent(i);
                }
            }
        }
        if (!unmatchedEvents.isEmpty()) {
            unmatchedEvents.removeIf(this::pairIfEqual);
            unmatchedEvents.sort(Comparator.comparing(unmatched -> row.positions[unmatched.eventIndex()]));
            unmatchedEvents.forEach(this::classifyUnmatchedEvent);
        }
        checkLastEvent();
    }

    private void markDuplicate(int eventIndex) {
        row.changeIndexByEvent[eventIndex] = RowHistory.DUPLICATE;
        row.addFault(AuditResult.Kind.DUPLICATED, Fault.NONE, eventIndex, Fault.Reason.UNKNOWN);
    }

    private void matchEvent(int eventIndex) {
        ChangeEvent event = row.events.get(eventIndex);
        boolean isUncertain = row.positions[eventIndex] == StreamWindow.Position.UNCERTAIN;
        int changeIndex = findChangeIndex(cursor, index -> row.isUnpaired(index) && matchesChange(event, index));
        boolean skipsChange = row.table.inCommitOrder() && skipsRequiredChange(changeIndex);
        // A replayed event, or one of another run, can have the values of a later change by chance.
        if ((changeIndex == Fault.NONE || (skipsChange && event.originId() == 0))
                && (!isUncertain || event.originId() == 0)
                && repeatsPairedEvent(event)) {
            markDuplicate(eventIndex);
        } else if (changeIndex != Fault.NONE && !(isUncertain && skipsChange)) {
            row.pairEvent(changeIndex, eventIndex);
            if (changeIndex < cursor && row.table.inCommitOrder()) {
                row.addFault(AuditResult.Kind.REORDERED, changeIndex, eventIndex, Fault.Reason.UNKNOWN);
            }
            cursor = Math.max(cursor, changeIndex);
        } else {
            unmatchedEvents.add(new UnmatchedEvent(eventIndex, cursor));
        }
    }

    private boolean repeatsPairedEvent(ChangeEvent event) {
        return findChangeIndex(
                        cursor,
                        index -> !row.isUnpaired(index)
                                && event.hasSameContent(row.events.get(row.eventIndexByChange[index])))
                != Fault.NONE;
    }

    private boolean skipsRequiredChange(int changeIndex) {
        return changeIndex > cursor + 1
                && IntStream.range(cursor + 1, changeIndex)
                        .anyMatch(index -> row.changes.get(index).delivery() == ChangeEvent.Delivery.REQUIRED);
    }

    private boolean matchesChange(ChangeEvent event, int changeIndex) {
        return matchesKind(event, changeIndex)
                && row.table.matchesValues(row.changes.get(changeIndex).values(), event.values());
    }

    private boolean matchesKind(ChangeEvent event, int changeIndex) {
        ChangeEvent.Kind kind = row.changes.get(changeIndex).kind();
        return event.kind() == kind || (event.kind() == ChangeEvent.Kind.UPSERT && kind != ChangeEvent.Kind.DELETE);
    }

    /** Returns the first index after {@code start} that satisfies {@code predicate}, or else the last one up to it, or else -1. */
    private int findChangeIndex(int start, IntPredicate predicate) {
        for (int index = start + 1; index < Math.min(row.changes.size(), start + MAX_SEARCH_DISTANCE); index++) {
            if (predicate.test(index)) {
                return index;
            }
        }
        for (int index = start; index >= Math.max(0, start - MAX_SEARCH_DISTANCE); index--) {
            if (predicate.test(index)) {
                return index;
            }
        }
        return Fault.NONE;
    }

    /** Pairs an uncertain event that was passed over with a change that has its values, and returns whether there is one. */
    private boolean pairIfEqual(UnmatchedEvent unmatched) {
        ChangeEvent event = row.events.get(unmatched.eventIndex());
        int changeIndex =
                findChangeIndex(unmatched.cursor(), index -> row.isUnpaired(index) && matchesChange(event, index));
        if (changeIndex != Fault.NONE) {
            row.pairEvent(changeIndex, unmatched.eventIndex());
            if (isOutOfOrder(changeIndex, unmatched.eventIndex())) {
                row.addFault(AuditResult.Kind.REORDERED, changeIndex, unmatched.eventIndex(), Fault.Reason.UNKNOWN);
            }
        }
        return changeIndex != Fault.NONE;
    }

    /** Pairs the event with a change of its kind that has none, which makes that altered. Otherwise it is unexpected. */
    private void classifyUnmatchedEvent(UnmatchedEvent unmatched) {
        int eventIndex = unmatched.eventIndex();
        ChangeEvent event = row.events.get(eventIndex);
        // A flattened event does not tell whether it is a snapshot's.
        boolean mayBeSnapshot = eventIndex == 0
                && event.kind() == ChangeEvent.Kind.UPSERT
                && (row.changes.isEmpty() || row.changes.getFirst().kind() != ChangeEvent.Kind.INSERT);
        boolean isInside = row.positions[eventIndex] == StreamWindow.Position.INSIDE && !mayBeSnapshot;
        int changeIndex = mayBeSnapshot
                ? Fault.NONE
                : findChangeIndex(
                        unmatched.cursor(),
                        index -> row.isUnpaired(index)
                                && matchesKind(event, index)
                                && (isInside
                                        || (row.changes.get(index).delivery() == ChangeEvent.Delivery.REQUIRED
                                                && !isOutOfOrder(index, eventIndex))));
        if (changeIndex != Fault.NONE) {
            row.pairEvent(changeIndex, eventIndex);

        } else if (isInside || (!row.isLocatable && isBetweenPairedEvents(eventIndex))) {
            row.positions[eventIndex] = StreamWindow.Position.INSIDE;
            row.addFault(AuditResult.Kind.UNEXPECTED, Fault.NONE, eventIndex, Fault.Reason.UNKNOWN);
        }
    }

    private boolean isBetweenPairedEvents(int eventIndex) {
        return eventIndex > 0
                && eventIndex + 1 < row.events.size()
                && row.changeIndexByEvent[eventIndex - 1] >= 0
                && row.changeIndexByEvent[eventIndex + 1] >= 0;
    }

    private boolean isOutOfOrder(int changeIndex, int eventIndex) {
        return row.table.inCommitOrder()
                && findChangeIndex(
                                changeIndex,
                                index -> row.eventIndexByChange[index] >= 0
                                        && (index < changeIndex) != (row.eventIndexByChange[index] < eventIndex))
                        != Fault.NONE;
    }

    /** A replay is harmless only if it runs on to the latest change. */
    private void checkLastEvent() {
        int lastIndex = row.events.size() - 1;
        if (lastIndex < 1 || row.table.definition().keyless() || !isReplayed(lastIndex)) {
            return;
        }
        int freshIndex = lastIndex;
        while (freshIndex >= 0 && isReplayed(freshIndex)) {
            freshIndex--;
        }
        if (freshIndex >= 0 && cursor >= 0 && !hasSameEffect(row.events.get(lastIndex), row.events.get(freshIndex))) {
            row.faults.removeIf(fault -> fault.eventIndex() == lastIndex);
            row.addFault(AuditResult.Kind.REORDERED, cursor, lastIndex, Fault.Reason.STALE_REPLAY);
        }
    }

    private boolean isReplayed(int eventIndex) {
        return row.changeIndexByEvent[eventIndex] == RowHistory.DUPLICATE
                || row.positions[eventIndex] == StreamWindow.Position.BEFORE;
    }

    private static boolean hasSameEffect(ChangeEvent first, ChangeEvent second) {
        return (first.kind() == ChangeEvent.Kind.DELETE) == (second.kind() == ChangeEvent.Kind.DELETE)
                && Arrays.deepEquals(first.values(), second.values());
    }
}
