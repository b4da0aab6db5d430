package dbloadgen.audit;

import static java.util.Objects.requireNonNull;

import dbloadgen.model.GenericType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Checks the values of one row's paired events: against what each change wrote, and otherwise against what the journal
 * or an earlier event says that the row had.
 */
final class ValueChecker {
    private final RowHistory row;
    private final boolean checksDeletes;
    private final boolean knowsEncodings;
    private final @Nullable Object[] expected;

    /** For a value that only an event has told, the one that was last seen. It is reported once if it changes. */
    private final @Nullable Object[] lastSeen;

    private int appliedIndex = Fault.NONE;

    /** @param checksDeletes whether a delete has the row's real values */
    ValueChecker(RowHistory row, boolean checksDeletes, boolean knowsEncodings) {
        this.row = row;
        this.checksDeletes = checksDeletes;
        this.knowsEncodings = knowsEncodings;
        expected = new Object[row.table.columns().size()];
        lastSeen = new Object[expected.length];
    }

    void checkEvents() {
        boolean tracksState = row.hasKnownStates()
                && (row.faults.isEmpty()
                        || row.faults.stream().noneMatch(fault -> fault.kind() == AuditResult.Kind.REORDERED));
        for (int i = 0; i < row.events.size(); i++) {
            int changeIndex = row.changeIndexByEvent[i];
            if (changeIndex >= 0) {
                checkWrittenValues(changeIndex, i);
                if (tracksState && changeIndex > appliedIndex) {
                    checkState(changeIndex, i);
                }
            } else if (changeIndex == Fault.NONE
                    && (appliedIndex < 0 || row.positions[i] != StreamWindow.Position.BEFORE)) {
                adoptEvent(row.events.get(i));
            }
        }
    }

    private void checkWrittenValues(int changeIndex, int eventIndex) {
        ChangeEvent change = row.changes.get(changeIndex);
        ChangeEvent event = row.events.get(eventIndex);
        for (AuditColumn column : row.table.columns()) {
            Object written = change.values()[column.index()];
            Object actual = event.values()[column.index()];
            if (written != null && !column.matchesValue(written, actual)) {
                addFault(changeIndex, eventIndex, classifyMismatch(column, written, actual), column, written);
            } else if (change.kind() == ChangeEvent.Kind.INSERT && ChangeEvent.UNCHANGED.equals(actual)) {
                addFault(changeIndex, eventIndex, Fault.Reason.PLACEHOLDER, column, null);
            }
        }
        int defect = event.metadata().defect();
        if (defect != 0) {
            addFault(
                    changeIndex,
                    eventIndex,
                    defect < 0 ? Fault.Reason.MESSAGE_KEY : Fault.Reason.UNSIGNED_OVERFLOW,
                    defect < 0 ? null : row.table.columns().get(defect - 1),
                    null);
        }
    }

    private void checkState(int changeIndex, int eventIndex) {
        while (appliedIndex < changeIndex - 1) {
            applyChange(row.changes.get(++appliedIndex));
        }
        ChangeEvent change = row.changes.get(changeIndex);
        ChangeEvent event = row.events.get(eventIndex);
        if (change.kind() == ChangeEvent.Kind.UPDATE || (change.kind() == ChangeEvent.Kind.DELETE && checksDeletes)) {
            for (int i = 0; i < event.beforeValues().length; i++) {
                if (!matchesState(i, event.beforeValues()[i])) {
                    addFault(
                            changeIndex,
                            eventIndex,
                            Fault.Reason.BEFORE_IMAGE,
                            row.table.columns().get(i),
                            expected[i]);
                }
            }
        }
        applyChange(change);
        appliedIndex = changeIndex;
        for (AuditColumn column : row.table.columns()) {
            int i = column.index();
            Object actual = event.values()[i];
            if (change.values()[i] == null && !matchesState(i, actual)) {
                Fault.Reason reason = column.type().generic() == GenericType.BLOB && ChangeEvent.NULL.equals(actual)
                        ? Fault.Reason.TOAST_AS_NULL
                        : classifyMismatch(column, requireNonNull(expected[i]), actual);
                addFault(changeIndex, eventIndex, reason, column, expected[i]);
                lastSeen[i] = lastSeen[i] == null ? null : actual;
            } else if (expected[i] == null) {
                learnValue(i, actual);
            }
        }
    }

    private boolean matchesState(int columnIndex, @Nullable Object actual) {
        AuditColumn column = row.table.columns().get(columnIndex);
        Object expectedValue = expected[columnIndex];
        return expectedValue == null
                || actual == null
                || column.optional()
                || column.role() != AuditColumn.Role.COMPARED
                || ChangeEvent.UNCHANGED.equals(actual)
                || column.matchesValue(expectedValue, actual)
                || Objects.deepEquals(lastSeen[columnIndex], actual);
    }

    private void applyChange(ChangeEvent change) {
        for (int i = 0; i < expected.length; i++) {
            if (change.values()[i] != null || change.kind() != ChangeEvent.Kind.UPDATE) {
                expected[i] = change.values()[i];
                lastSeen[i] = null;
            }
        }
    }

    /** Takes the state from an event that is not the journal's. A read can be ahead of the events that follow it. */
    private void adoptEvent(ChangeEvent event) {
        for (int i = 0; i < expected.length; i++) {
            int columnIndex = i;
            if (event.kind() != ChangeEvent.Kind.READ
                    || row.changes.stream().allMatch(change -> change.values()[columnIndex] == null)) {
                learnValue(i, event.values()[i]);
            } else if (lastSeen[i] != null) {
                learnValue(i, null);
            }
        }
    }

    private void learnValue(int columnIndex, @Nullable Object value) {
        if (!ChangeEvent.UNCHANGED.equals(value)) {
            expected[columnIndex] = value;
            lastSeen[columnIndex] = value;
        }
    }

    private Fault.Reason classifyMismatch(AuditColumn column, Object expectedValue, @Nullable Object actual) {
        if (actual == null) {
            return Fault.Reason.COLUMN_ABSENT;
        } else if (ChangeEvent.NULL.equals(expectedValue)) {
            return Fault.Reason.NULL_REPLACED;
        } else if (column.type().generic() == GenericType.UINT8 && actual instanceof Long number && number < 0) {
            return Fault.Reason.UNSIGNED_OVERFLOW;
        }
        boolean hasModes = switch (column.type().getFamily()) {
            case DECIMAL, BINARY, DATE, TIME, DATETIME -> true;
            default -> false;
        };
        return hasModes && !knowsEncodings ? Fault.Reason.ENCODING : Fault.Reason.UNKNOWN;
    }

    private void addFault(
            int changeIndex,
            int eventIndex,
            Fault.Reason reason,
            @Nullable AuditColumn column,
            @Nullable Object expectedValue) {
        row.faults.add(new Fault(AuditResult.Kind.ALTERED, changeIndex, eventIndex, reason, column, expectedValue));
    }
}
