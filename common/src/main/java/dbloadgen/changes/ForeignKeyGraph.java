package dbloadgen.changes;

import static java.util.Objects.requireNonNull;

import dbloadgen.database.CatalogTable;
import dbloadgen.database.Session;
import dbloadgen.database.TableReader;
import dbloadgen.initializer.ForeignKeyColumns;
import dbloadgen.initializer.KeySpace;
import dbloadgen.initializer.RowGenerationPlan;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.ForeignKey;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import dbloadgen.schema.AdaptedWorkload;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The foreign keys between the tables of a run. A worker inserts child rows only for parents that it owns or that are
 * never deleted. It is therefore the only worker that needs to know which of its rows have children, and workers do not
 * conflict on foreign keys.
 */
final class ForeignKeyGraph {
    /**
     * The number of rows that child rows may reference in a parent table whose keys are not partitioned among workers.
     */
    private static final int MAX_SHARED_PARENT_KEYS = 100_000;

    private final Session session;
    private final Workload workload;

    private final Map<String, Table> writtenTables = new LinkedHashMap<>();
    private final Map<String, RowGenerationPlan> plans = new HashMap<>();
    private final List<CatalogTable.CatalogForeignKey> foreignKeys = new ArrayList<>();
    private final Map<List<Object>, KeyPool> sharedParentPools = new HashMap<>();

    private final Set<String> userTableNames;
    private final Map<List<String>, SharedSequence> sharedSequences;

    ForeignKeyGraph(Session session, AdaptedWorkload adaptedWorkload) throws SQLException {
        this.session = session;
        this.userTableNames = adaptedWorkload.userTableNames();
        this.sharedSequences = userTableNames.isEmpty()
                ? Map.of()
                : SharedSequence.findSharedSequences(session, adaptedWorkload.workload());
        this.workload = adaptedWorkload.workload();
        List<Table> tables = workload.getTableDefinitions();
        foreignKeys.addAll(adaptedWorkload.incomingForeignKeys());
        for (WorkloadTable workloadTable : workload.tables()) {
            Table table = workloadTable.table();
            table.getForeignKeys().stream()
                    .filter(foreignKey -> adaptedWorkload.incomingForeignKeys().stream()
                            .noneMatch(catalogKey -> catalogKey.table().equals(table.name())
                                    && catalogKey.foreignKey().equals(foreignKey)))
                    .forEach(foreignKey -> foreignKeys.add(
                            new CatalogTable.CatalogForeignKey(table.schema(), table.name(), foreignKey, false)));
            if (workloadTable.receivesChanges()) {
                writtenTables.put(table.name(), table);
                plans.put(table.name(), new RowGenerationPlan(table, tables, workload.seed()));
            }
        }
        workload.tables().stream().filter(WorkloadTable::receivesChanges).forEach(this::requireCompatibleConstraints);
    }

    /** The table files have already passed this validation, but the actual tables may have more constraints. */
    private void requireCompatibleConstraints(WorkloadTable workloadTable) {
        Table table = workloadTable.table();
        getPlan(table)
                .validateUpdateColumns(
                        workloadTable.updateColumns(),
                        listIncomingForeignKeys(table).stream()
                                .map(CatalogTable.CatalogForeignKey::foreignKey)
                                .toList())
                .or(() -> workloadTable.findHardChangeConflict(
                        !listIncomingForeignKeys(table).isEmpty()))
                .ifPresent(reason -> {
                    throw new BadInputException("In table " + table + ", " + reason);
                });
    }

    /** Returns whether {@code table} was not created by DbLoadgen. */
    boolean isUserTable(Table table) {
        return userTableNames.contains(table.name());
    }

    @Nullable
    SharedSequence findSharedSequence(Table table, Column column) {
        return sharedSequences.get(List.of(table.name(), column.name()));
    }

    RowGenerationPlan getPlan(Table table) {
        return requireNonNull(plans.get(table.name()));
    }

    List<CatalogTable.CatalogForeignKey> listIncomingForeignKeys(Table table) {
        return foreignKeys.stream()
                .filter(catalogKey -> catalogKey.foreignKey().referencesTable(table))
                .toList();
    }

    /** Returns the parent table of {@code foreignKey}, if each worker picks parent rows from its own key pool. */
    Optional<Table> findOwnedParent(Table child, ForeignKey foreignKey) {
        return Optional.ofNullable(writtenTables.get(foreignKey.parentTable()))
                .filter(parent -> foreignKey.referencesPrimaryKeyOf(parent)
                        && foreignKey.parentColumns().stream()
                                .allMatch(column ->
                                        parent.getColumn(column).type().getFamily()
                                                == child.getColumn(foreignKey.getChildColumn(column))
                                                        .type()
                                                        .getFamily()));
    }

    /**
     * Returns whether any worker may reference the rows that {@code table} had at the start, so that they must not be
     * deleted.
     */
    boolean mustKeepInitialRows(Table table) {
        // The child's own definition references a partition of this table, not the table itself.
        boolean isReferencedByPartition = listIncomingForeignKeys(table).stream()
                .anyMatch(catalogKey -> catalogKey.schema().equals(workload.schema())
                        && writtenTables.containsKey(catalogKey.table())
                        && requireNonNull(writtenTables.get(catalogKey.table())).getForeignKeys().stream()
                                .anyMatch(foreignKey -> foreignKey
                                                .name()
                                                .equals(catalogKey.foreignKey().name())
                                        && !foreignKey.referencesTable(table)));
        return isReferencedByPartition
                || writtenTables.values().stream()
                        .anyMatch(child -> child.getForeignKeys().stream()
                                .anyMatch(foreignKey -> foreignKey.referencesTable(table)
                                        && findOwnedParent(child, foreignKey).isEmpty()));
    }

    /**
     * Returns the first keys of a parent table that has no per-worker pool for {@code foreignKey}. The result is
     * cached.
     */
    KeyPool loadSharedParentKeys(Table child, ForeignKey foreignKey) throws SQLException {
        List<Column> columns = foreignKey.parentColumns().stream()
                .map(column -> new Column(
                        column,
                        child.getColumn(foreignKey.getChildColumn(column)).type()))
                .toList();
        List<Object> cacheKey = List.of(foreignKey.parentSchema(), foreignKey.parentTable(), columns);
        KeyPool pool = sharedParentPools.get(cacheKey);
        if (pool == null) {
            pool = new KeyPool(columns, false);
            new TableReader(session, Table.fromKeyColumns(foreignKey.parentSchema(), foreignKey.parentTable(), columns))
                    .scanKeys(null, MAX_SHARED_PARENT_KEYS, pool::addKey);
            sharedParentPools.put(cacheKey, pool);
        }
        return pool;
    }

    KeyPartitioner createPartitioner(Table table, int workerCount) {
        return new KeyPartitioner(
                workload.nodePartition(), workerCount, createPartitionFunction(table, new HashSet<>()));
    }

    /**
     * A row whose primary key contains its parent's key has the same owner as the parent, so the owner knows which such
     * keys are unused.
     */
    private ToLongFunction<Object[]> createPartitionFunction(Table table, Set<String> visitedTables) {
        int sequenceIndex = new KeySpace(table, table.keyColumns(), workload.seed())
                .getSequenceColumnIndex()
                .orElse(-1);
        if (sequenceIndex >= 0) {
            return key -> key[sequenceIndex] instanceof Number number
                    ? number.longValue()
                    : StableHash.combineHash(0, key[sequenceIndex]);
        }
        for (ForeignKeyColumns foreignKeyColumns : visitedTables.add(table.name())
                ? getPlan(table).getSteps().getFirst().foreignKeys()
                : List.<ForeignKeyColumns>of()) {
            Table parent =
                    findOwnedParent(table, foreignKeyColumns.getForeignKey()).orElse(null);
            if (parent != null) {
                int[] parentKeyPositions = parent.getKeyColumnNames().stream()
                        .map(foreignKeyColumns.getForeignKey()::getChildColumn)
                        .mapToInt(table.getKeyColumnNames()::indexOf)
                        .toArray();
                ToLongFunction<Object[]> parentFunction = createPartitionFunction(parent, visitedTables);
                return key -> parentFunction.applyAsLong(ValueText.selectValues(key, parentKeyPositions));
            }
        }
        return StableHash::hashKey;
    }

    /**
     * Returns a zero-based component ID for each written table. Tables that are connected by foreign keys have the same
     * ID.
     */
    Map<String, Integer> computeConnectedComponents() {
        Map<String, Integer> componentByTable = new HashMap<>();
        int nextComponentId = 0;
        for (Table table : writtenTables.values()) {
            if (!componentByTable.containsKey(table.name())) {
                assignComponent(table, nextComponentId++, componentByTable);
            }
        }
        return componentByTable;
    }

    private void assignComponent(Table table, int componentId, Map<String, Integer> componentByTable) {
        if (componentByTable.putIfAbsent(table.name(), componentId) == null) {
            writtenTables.values().stream()
                    .filter(other ->
                            table.getForeignKeys().stream().anyMatch(foreignKey -> foreignKey.referencesTable(other))
                                    || other.getForeignKeys().stream()
                                            .anyMatch(foreignKey -> foreignKey.referencesTable(table)))
                    .forEach(other -> assignComponent(other, componentId, componentByTable));
        }
    }
}
