package dbloadgen.audit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row's changes in the journals, its events in the stream, and how they have been paired. */
final class RowHistory {
    /** Replaces the event index of a change that a snapshot covers. */
    static final int IN_SNAPSHOT = -2;

    /** Replaces the change index of an event that has come before. */
    static final int DUPLICATE = -2;

    final AuditTable table;
    final List<@Nullable Object> key;
    final List<ChangeEvent> changes;
    final List<ChangeEvent> events;
    final StreamWindow.Position[] positions;

    /** Whether any streamed event has a time or an offset that tells its run. */
    final boolean isLocatable;

    final int[] eventIndexByChange;
    final int[] changeIndexByEvent;
    final List<Fault> faults = new ArrayList<>(0);

    /** The number of events that are taken to be of a trigger or a referential action. */
    int serverEventCount;

    private final List<@Nullable Object[]> rowStates = new ArrayList<>(0);

    RowHistory(
            AuditTable table,
            List<@Nullable Object> key,
            List<ChangeEvent> changes,
            List<ChangeEvent> events,
            StreamWindow window) {
        this.table = table;
        this.key = key;
        this.changes = changes;
        this.events = events;
        positions = new StreamWindow.Position[events.size()];
        // A snapshot's timestamps are the connector's, and not the database's.
        boolean hasLocatableEvent = false;
        for (int i = 0; i < positions.length; i++) {
            boolean isRead = events.get(i).kind() == ChangeEvent.Kind.READ;
            positions[i] = isRead ? StreamWindow.Position.UNCERTAIN : window.locateEvent(events.get(i), table.index());
            hasLocatableEvent = hasLocatableEvent || (!isRead && window.canLocate(events.get(i)));
        }
        isLocatable = hasLocatableEvent;
        extendEarlierRun();
        eventIndexByChange = new int[changes.size()];
        changeIndexByEvent = new int[events.size()];
        Arrays.fill(eventIndexByChange, Fault.NONE);
        Arrays.fill(changeIndexByEvent, Fault.NONE);
    }

    /** A tombstone or a read belongs to an earlier run if an event of that run follows it. */
    private void extendEarlierRun() {
        for (int i = 0; i < positions.length && positions[i] != StreamWindow.Position.INSIDE; i++) {
            for (int j = i - 1;
                    j >= 0
                            && positions[i] == StreamWindow.Position.BEFORE
                            && positions[j] == StreamWindow.Position.UNCERTAIN;
                    j--) {
                positions[j] = StreamWindow.Position.BEFORE;
            }
        }
    }

    void pairEvent(int changeIndex, int eventIndex) {
        eventIndexByChange[changeIndex] = eventIndex;
        changeIndexByEvent[eventIndex] = changeIndex;
    }

    void addFault(AuditResult.Kind kind, int changeIndex, int eventIndex, Fault.Reason reason) {
        faults.add(new Fault(kind, changeIndex, eventIndex, reason));
    }

    /** Takes the unexpected events to be the server's own. One of those can match a change by chance, so the order is then unknown. */
    void acceptServerEvents() {
        serverEventCount = (int) faults.stream()
                .filter(fault -> fault.kind() == AuditResult.Kind.UNEXPECTED)
                .count();
        faults.removeIf(fault -> serverEventCount > 0
                && (fault.kind() == AuditResult.Kind.UNEXPECTED
                        || (fault.kind() == AuditResult.Kind.REORDERED
                                && fault.reason() != Fault.Reason.STALE_REPLAY)));
    }

    boolean isUnpaired(int changeIndex) {
        return eventIndexByChange[changeIndex] == Fault.NONE;
    }

    /** Returns whether the event is not a snapshot's, and may be one of the journal's changes. */
    boolean isCandidate(int eventIndex) {
        return events.get(eventIndex).kind() != ChangeEvent.Kind.READ
                && (positions[eventIndex] == StreamWindow.Position.INSIDE
                        || positions[eventIndex] == StreamWindow.Position.UNCERTAIN);
    }

    /** Returns whether the changes tell the row's state after each of them. */
    boolean hasKnownStates() {
        for (ChangeEvent change : changes) {
            if (change.delivery() == ChangeEvent.Delivery.IN_DOUBT) {
                return false;
            }
        }
        return serverEventCount == 0
                && table.inCommitOrder()
                && !table.definition().keyless();
    }

    /** Returns the values that the journal has written to the row up to a change, or before the first one if that is -1. */
    @Nullable
    Object[] getRowState(int changeIndex) {
        while (rowStates.size() <= changeIndex) {
            ChangeEvent change = changes.get(rowStates.size());
            @Nullable
            Object[] previous =
                    getRowState(change.kind() == ChangeEvent.Kind.UPDATE ? rowStates.size() - 1 : Fault.NONE);
            @Nullable Object[] state = change.values().clone();
            // A schema change may have dropped an optional column since it was written.
            Arrays.setAll(state, i -> state[i] != null || table.columns().get(i).optional() ? state[i] : previous[i]);
            rowStates.add(state);
        }
        return changeIndex < 0 ? new Object[table.columns().size()] : rowStates.get(changeIndex);
    }

    /** Returns the index of the first change that has a streamed event, or the number of changes if none has. */
    int findFirstStreamedIndex() {
        int index = 0;
        while (index < changes.size() && eventIndexByChange[index] < 0) {
            index++;
        }
        return index;
    }
}
