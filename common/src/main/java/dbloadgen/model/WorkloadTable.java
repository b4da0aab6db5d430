package dbloadgen.model;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table with its workload settings. If updates are enabled but {@code updateColumns} is empty, it is only preloaded.
 *
 * @param updatesEnabled if false, the table receives only inserts and deletes, and needs no update columns
 */
public record WorkloadTable(
        Table table,
        InitialRows initialRows,
        List<Column> updateColumns,
        boolean updatesEnabled,
        ChangeMix mix,
        TableLoadProfile loadProfile,
        HardChangeSettings hardChanges) {
    /** The approximate size above which databases store a value out of line. */
    private static final int LARGE_VALUE_BYTES = 2_000;

    public WorkloadTable {
        updateColumns = List.copyOf(updateColumns);
    }

    public boolean receivesChanges() {
        return (!updatesEnabled || !updateColumns.isEmpty()) && loadProfile.weight() > 0;
    }

    public WorkloadTable withHardChanges(HardChangeSettings newHardChanges) {
        return new WorkloadTable(table, initialRows, updateColumns, updatesEnabled, mix, loadProfile, newHardChanges);
    }

    public WorkloadTable withUpdateColumns(List<Column> newUpdateColumns) {
        return new WorkloadTable(table, initialRows, newUpdateColumns, updatesEnabled, mix, loadProfile, hardChanges);
    }

    public WorkloadTable withoutChanges() {
        return new WorkloadTable(table, initialRows, List.of(), true, mix, loadProfile, hardChanges);
    }

    public WorkloadTable withInitialRows(InitialRows newInitialRows) {
        return new WorkloadTable(table, newInitialRows, updateColumns, updatesEnabled, mix, loadProfile, hardChanges);
    }

    /** Returns a copy for {@code newTable}, without the update columns that are missing from it. */
    public WorkloadTable withTable(Table newTable) {
        List<Column> retainedColumns = updateColumns.stream()
                .flatMap(updateColumn -> newTable.columns().stream()
                        .filter(column -> column.name().equals(updateColumn.name())))
                .toList();
        return new WorkloadTable(newTable, initialRows, retainedColumns, updatesEnabled, mix, loadProfile, hardChanges);
    }

    /** Returns a small unconstrained column, preferably an update column, if the table also has a large column. */
    public Optional<Column> findSmallColumnForLobUpdate() {
        return table.columns().stream().noneMatch(column -> column.type().length() > LARGE_VALUE_BYTES)
                ? Optional.empty()
                : Stream.concat(updateColumns.stream(), table.columns().stream())
                        .filter(column -> column.type().length() <= LARGE_VALUE_BYTES && !table.isConstrained(column))
                        .findFirst();
    }

    /** Returns an error message if one of {@code hardChanges} is incompatible with the table's constraints. */
    public Optional<String> findHardChangeConflict(boolean hasChildren) {
        TableConstraints constraints = table.constraints();
        if (hardChanges.isEnabled(HardChange.TRUNCATE) && hasChildren) {
            return Optional.of(
                    "a table that a foreign key references cannot be truncated. Set truncate to 0 for this table.");
        } else if (hardChanges.isEnabled(HardChange.KEYLESS)
                && (hasChildren || !constraints.uniqueConstraints().isEmpty())) {
            return Optional.of(
                    "keyless inserts duplicate rows, which violates a unique constraint. Set keyless to 0 for this table.");
        } else if (hardChanges.isEnabled(HardChange.KEY_UPDATE)
                && table.getKeyColumnNames().stream().anyMatch(constraints::constrainsColumn)) {
            return Optional.of(
                    "a primary key that overlaps a foreign key or unique constraint cannot be updated. Set keyUpdate to 0 for this table.");
        }
        return Optional.empty();
    }
}
