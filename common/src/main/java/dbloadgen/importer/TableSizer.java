package dbloadgen.importer;

import static java.util.Objects.requireNonNull;

import dbloadgen.initializer.WorkloadRowGenerators;
import dbloadgen.model.ChangeMix;
import dbloadgen.model.Column;
import dbloadgen.model.GenericType;
import dbloadgen.model.HardChangeSettings;
import dbloadgen.model.InitialRows;
import dbloadgen.model.LoadOrder;
import dbloadgen.model.Seed;
import dbloadgen.model.Table;
import dbloadgen.model.TableLoadProfile;
import dbloadgen.model.WorkloadTable;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Determines the preload row count and the update columns of each table. */
final class TableSizer {
    /**
     * The workload settings of one table. {@code scalable} is whether it has enough distinct keys for a higher scale.
     */
    record TableSettings(long rowCount, boolean scalable, List<String> updateColumns) {}

    private static final long ROOT_TABLE_ROWS = 1_000;
    private static final long CHILD_TABLE_ROWS = 3_000;
    private static final int MAX_UPDATE_COLUMNS = 3;
    private static final int RARELY_UPDATED_PENALTY = 4;
    private static final int LARGE_SCALE = 1_000;
    static final Seed PLACEHOLDER_SEED = new Seed(0, LocalDate.EPOCH);

    private final Map<String, ImportedTable> importedTables;
    private final Map<String, WorkloadTable> workloadTables = new LinkedHashMap<>();
    private final Set<String> nonScalingTables = new HashSet<>();
    private final List<Table> tables;

    TableSizer(Map<String, ImportedTable> importedTables, String schema) {
        this.importedTables = importedTables;
        for (ImportedTable importedTable : importedTables.values()) {
            Table table = importedTable.toTable(schema);
            workloadTables.put(
                    table.name(),
                    new WorkloadTable(
                            table,
                            createGeneratedRows(table.getForeignKeys().isEmpty() ? ROOT_TABLE_ROWS : CHILD_TABLE_ROWS),
                            List.of(),
                            false,
                            ChangeMix.DEFAULT,
                            TableLoadProfile.DEFAULT,
                            HardChangeSettings.NONE));
        }
        this.tables = workloadTables.values().stream().map(WorkloadTable::table).toList();
        // Leave a quarter of the keys for the run's inserts. Only a foreign key cycle needs more than this one pass.
        new LoadOrder(tables).getStages().forEach(stage -> limitToCapacity(stage, 0.75));
        boolean wasReduced = true;
        while (wasReduced) {
            wasReduced = limitToCapacity(tables, 1);
        }
        boolean foundMore = true;
        while (foundMore) {
            foundMore = markNonScalingTables();
        }
    }

    /**
     * Marks the tables that exceed their capacity at {@code LARGE_SCALE}, and returns whether any were newly marked.
     */
    private boolean markNonScalingTables() {
        List<WorkloadTable> scaledTables = workloadTables.values().stream()
                .map(workloadTable ->
                        nonScalingTables.contains(workloadTable.table().name())
                                ? workloadTable
                                : workloadTable.withInitialRows(createGeneratedRows(LARGE_SCALE
                                        * workloadTable.initialRows().rowCount())))
                .toList();
        WorkloadRowGenerators rowGenerators = new WorkloadRowGenerators(scaledTables, PLACEHOLDER_SEED);
        return nonScalingTables.addAll(scaledTables.stream()
                .filter(workloadTable -> rowGenerators
                        .getGenerator(workloadTable)
                        .findCapacityError()
                        .isPresent())
                .map(workloadTable -> workloadTable.table().name())
                .toList());
    }

    private static InitialRows createGeneratedRows(long rowCount) {
        return new InitialRows.Generated(rowCount, Map.of());
    }

    private boolean limitToCapacity(List<Table> tablesToLimit, double capacityFraction) {
        WorkloadRowGenerators rowGenerators =
                new WorkloadRowGenerators(List.copyOf(workloadTables.values()), PLACEHOLDER_SEED);
        boolean wasReduced = false;
        for (Table table : tablesToLimit) {
            WorkloadTable workloadTable = requireNonNull(workloadTables.get(table.name()));
            long maxRows =
                    (long) Math.ceil(rowGenerators.getGenerator(workloadTable).getCapacity() * capacityFraction);
            if (maxRows < workloadTable.initialRows().rowCount()) {
                workloadTables.put(table.name(), workloadTable.withInitialRows(createGeneratedRows(maxRows)));
                wasReduced = true;
            }
        }
        return wasReduced;
    }

    TableSettings getTableSettings(String tableName) {
        WorkloadTable workloadTable = requireNonNull(workloadTables.get(tableName));
        return new TableSettings(
                workloadTable.initialRows().rowCount(),
                !nonScalingTables.contains(tableName),
                selectUpdateColumns(workloadTable.table()));
    }

    /** Selects unconstrained columns, preferring those that an application is likely to update. */
    private List<String> selectUpdateColumns(Table table) {
        ImportedTable importedTable = requireNonNull(importedTables.get(table.name()));
        List<Column> updatableColumns = table.columns().stream()
                .filter(column -> importedTable.updateGroups.containsKey(column.name()))
                .toList();
        List<Column> preferredColumns = updatableColumns.stream()
                .filter(column -> computeUpdatePenalty(column, importedTable) < RARELY_UPDATED_PENALTY)
                .toList();
        return (preferredColumns.isEmpty() ? updatableColumns : preferredColumns)
                .stream()
                        .sorted(Comparator.comparingInt(column -> computeUpdatePenalty(column, importedTable)))
                        .limit(MAX_UPDATE_COLUMNS)
                        .flatMap(column ->
                                table
                                        .getColumns(requireNonNull(importedTable.updateGroups.get(column.name())))
                                        .stream())
                        .distinct()
                        .sorted(Comparator.comparingInt(table.columns()::indexOf))
                        .map(Column::name)
                        .toList();
    }

    private static int computeUpdatePenalty(Column column, ImportedTable importedTable) {
        String name = column.name().toLowerCase(Locale.ROOT);
        // An event's date is rarely updated, and is often the partition key.
        boolean isTemporal = column.type().getFamily() == GenericType.Family.DATE
                || column.type().getFamily() == GenericType.Family.DATETIME;
        return (name.matches(".*(updat|modif|status|price|amount|quantity).*")
                        ? -2
                        : isTemporal || name.endsWith("id") ? RARELY_UPDATED_PENALTY : 0)
                + (column.type().generic().isLob() ? 2 : 0)
                + (requireNonNull(importedTable.updateGroups.get(column.name())).size() > 1
                        ? RARELY_UPDATED_PENALTY
                        : 0)
                + (importedTable.indexes.values().stream().anyMatch(index -> index.contains(column.name())) ? 1 : 0);
    }
}
