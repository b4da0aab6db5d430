package dbloadgen.schema;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dbloadgen.database.CatalogReader;
import dbloadgen.database.CatalogTable;
import dbloadgen.database.Database;
import dbloadgen.database.ServerProbe;
import dbloadgen.database.Session;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnAttributes;
import dbloadgen.model.ForeignKey;
import dbloadgen.model.Table;
import dbloadgen.model.TableConstraints;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A workload adapted to tables that DbLoadgen did not create. A run respects the constraints in the catalog, even if
 * the table files omit them.
 *
 * @param incomingForeignKeys the foreign keys that reference those tables, including from tables outside the workload
 * @param userTableNames the names of those tables, limited to the ones that the run changes
 */
public record AdaptedWorkload(
        Workload workload, List<CatalogTable.CatalogForeignKey> incomingForeignKeys, Set<String> userTableNames) {
    static AdaptedWorkload fromCatalog(Session session, Workload workload, List<Table> ownedTables)
            throws SQLException {
        CatalogReader catalog = new CatalogReader(session, workload.schema());
        List<WorkloadTable> adaptedTables = new ArrayList<>();
        List<CatalogTable.CatalogForeignKey> incomingForeignKeys = new ArrayList<>();
        Set<String> userTableNames = new HashSet<>();
        for (WorkloadTable workloadTable : workload.tables()) {
            Table table = workloadTable.table();
            if (ownedTables.contains(table) || !workloadTable.receivesChanges()) {
                adaptedTables.add(workloadTable);
            } else {
                CatalogTable catalogTable = catalog.readTable(table.name());
                requireForeignKeysWritten(table, catalogTable, workload);
                adaptedTables.add(workloadTable.withTable(adaptTable(table, catalogTable, session.getDatabase())));
                incomingForeignKeys.addAll(catalog.readReferencingKeys(table.name()));
                userTableNames.add(table.name());
            }
        }
        for (List<String> nameAndEngine : userTableNames.isEmpty()
                ? List.<List<String>>of()
                : catalog.runCatalogQuery(session.getDatabase().getNonTransactionalTablesQuery())) {
            if (userTableNames.contains(nameAndEngine.getFirst())) {
                throw new BadInputException(
                        "Table " + workload.schema() + "." + nameAndEngine.getFirst() + " has the engine "
                                + nameAndEngine.get(1)
                                + ", which cannot roll back, so its changes could not be counted. Convert it to InnoDB, or remove it from the workload.");
            }
        }
        for (CatalogTable.CatalogForeignKey incomingKey : incomingForeignKeys) {
            if (incomingKey.hasReferentialAction()) {
                requireChildReadable(session, incomingKey);
            }
        }
        return new AdaptedWorkload(workload.withTables(adaptedTables), incomingForeignKeys, userTableNames);
    }

    /**
     * A row whose child rows are hidden from this user would appear to have none, and deleting it would cascade to
     * them.
     */
    private static void requireChildReadable(Session session, CatalogTable.CatalogForeignKey incomingKey)
            throws SQLException {
        Table table = Table.fromKeyColumns(incomingKey.schema(), incomingKey.table(), List.of());
        new ServerProbe(session).findHiddenData(table).ifPresent(cause -> {
            throw new BadInputException(
                    "Changes to table " + incomingKey.foreignKey().parentTable() + " cascade to " + table
                            + ", which this user cannot read in full: " + cause
                            + ". Grant the privilege, or connect as another user.");
        });
    }

    /**
     * Rejects an omitted foreign key column that has a default: it would reference a parent row that the run does not
     * track, which may be missing or get deleted.
     */
    private static void requireForeignKeysWritten(Table table, CatalogTable catalogTable, Workload workload) {
        Set<String> writtenColumns = table.columns().stream().map(Column::name).collect(toSet());
        for (CatalogTable.CatalogForeignKey catalogKey : catalogTable.foreignKeys()) {
            ForeignKey foreignKey = catalogKey.foreignKey();
            boolean affectsRun = !Collections.disjoint(foreignKey.columns(), writtenColumns)
                    || workload.tables().stream()
                            .anyMatch(workloadTable -> workloadTable.receivesChanges()
                                    && foreignKey.referencesTable(workloadTable.table()));
            for (CatalogTable.CatalogColumn catalogColumn : catalogTable.columns()) {
                if (affectsRun
                        && catalogColumn.hasDefault()
                        && foreignKey.columns().contains(catalogColumn.name())
                        && !writtenColumns.contains(catalogColumn.name())) {
                    throw new BadInputException("In table " + table + ", column \"" + catalogColumn.name()
                            + "\" has a default and refers to " + foreignKey.parentTable()
                            + ". Add it to the table's file.");
                }
            }
        }
    }

    private static boolean hasDefault(CatalogTable.@Nullable CatalogColumn catalogColumn) {
        return catalogColumn != null && catalogColumn.hasDefault();
    }

    /** Returns {@code table} without the columns that the database computes, unless {@code isRequired} accepts them. */
    static Table removeGeneratedColumns(
            Table table, List<CatalogTable.CatalogColumn> catalogColumns, Predicate<Column> isRequired) {
        return table.withColumns(table.columns().stream()
                .filter(isRequired.or(column -> catalogColumns.stream()
                        .noneMatch(catalogColumn -> catalogColumn.generated()
                                && catalogColumn.name().equals(column.name()))))
                .toList());
    }

    private static Table adaptTable(Table declaredTable, CatalogTable catalogTable, Database database) {
        Map<String, CatalogTable.CatalogColumn> catalogColumns = catalogTable.columns().stream()
                .collect(toMap(CatalogTable.CatalogColumn::name, catalogColumn -> catalogColumn));
        Table writableTable =
                removeGeneratedColumns(declaredTable, catalogTable.columns(), declaredTable.keyColumns()::contains);
        Set<String> writtenColumns =
                writableTable.columns().stream().map(Column::name).collect(toSet());
        List<ForeignKey> foreignKeys = Stream.concat(
                        catalogTable.foreignKeys().stream().map(CatalogTable.CatalogForeignKey::foreignKey),
                        declaredTable.getForeignKeys().stream()
                                .filter(foreignKey -> catalogTable.foreignKeys().stream()
                                        .noneMatch(catalogKey -> catalogKey
                                                .foreignKey()
                                                .columns()
                                                .equals(foreignKey.columns()))))
                .filter(foreignKey -> writtenColumns.containsAll(foreignKey.columns()))
                .toList();
        List<List<String>> uniqueKeys = Stream.concat(
                        catalogTable.indexes().stream()
                                .filter(index ->
                                        index.unique() && (index.simple() || database.getSpecialIndexesQuery() == null))
                                .map(CatalogTable.CatalogIndex::columns)
                                .filter(uniqueKey -> !uniqueKey.equals(catalogTable.primaryKey())
                                        && uniqueKey.stream()
                                                .allMatch(column -> writtenColumns.contains(column)
                                                        || hasDefault(catalogColumns.get(column))))
                                // A default may be equal in all rows, so the written columns must be unique on their
                                // own.
                                .map(uniqueKey -> uniqueKey.stream()
                                        .filter(writtenColumns::contains)
                                        .toList()),
                        declaredTable.constraints().uniqueConstraints().stream())
                .filter(uniqueKey -> !uniqueKey.isEmpty() && writtenColumns.containsAll(uniqueKey))
                .distinct()
                .toList();
        TableConstraints constraints = new TableConstraints(uniqueKeys, foreignKeys, List.of());
        return writableTable
                .withConstraints(constraints)
                .mapColumns(column -> {
                    CatalogTable.CatalogColumn catalogColumn = catalogColumns.get(column.name());
                    return catalogColumn == null ? column : adaptColumn(column, catalogColumn, constraints, database);
                })
                .clearForeignKeyInitializers();
    }

    private static Column adaptColumn(
            Column column, CatalogTable.CatalogColumn catalogColumn, TableConstraints constraints, Database database) {

        boolean nullable = column.nullable() && catalogColumn.nullable();
        List<String> enumValues = database.mapColumnType(catalogColumn.type())
                .map(mappedType -> mappedType.attributes().allowedValues())
                .filter(labels -> !labels.isEmpty()
                        && labels.stream()
                                .allMatch(
                                        label -> label.length() <= column.type().length()))
                .orElse(column.attributes().allowedValues());
        return new Column(
                column.name(),
                column.type(),
                nullable,
                column.initializer(),
                nullable ? column.nullPct() : 0,
                constraints.constrainsColumn(column.name()) || !enumValues.isEmpty() ? 0 : column.edgePct(),
                new ColumnAttributes(catalogColumn.identity(), enumValues, null, false));
    }
}
