package dbloadgen.schema;

import static java.util.stream.Collectors.toSet;

import dbloadgen.database.CatalogReader;
import dbloadgen.database.CatalogTable;
import dbloadgen.database.Database;
import dbloadgen.database.Session;
import dbloadgen.model.Table;
import dbloadgen.model.TableConstraints;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Creates primary keys and indexes after a bulk load, which is much faster than maintaining them row by row. */
public final class IndexBuilder {
    private final Session session;
    private final Database database;

    public IndexBuilder(Session session) {
        this.session = session;
        this.database = session.getDatabase();
    }

    public void createMissingIndexes(Table table) throws SQLException {
        Set<String> existingIndexNames = table.indexes().isEmpty()
                ? Set.of()
                : new CatalogReader(session, table.schema())
                        .readIndexes(table.name(), List.of()).stream()
                                .map(CatalogTable.CatalogIndex::name)
                                .collect(toSet());
        session.executeAndCommit(table.indexes().stream()
                .filter(index -> !existingIndexNames.contains(index.name()))
                .map(index -> database.buildCreateIndexSql(table, index))
                .toList());
    }

    /**
     * Drops the primary keys of those {@code tables} that load faster without one and are not replicated. Returns the
     * affected tables.
     */
    public List<Table> dropPrimaryKeys(List<Table> tables) throws SQLException {
        String primaryKeyQuery = database.getDetachableKeyQuery();

        if (primaryKeyQuery == null) {
            return List.of();
        }
        Map<Table, String> statements = new LinkedHashMap<>();
        for (Table table : tables) {
            if (table.constraints().equals(TableConstraints.NONE)
                    && database.findReplication(session, table).isEmpty()) {
                session.queryValue(primaryKeyQuery, table.schema(), table.name())
                        .ifPresent(constraintName -> statements.put(
                                table,
                                buildAlterTablePrefix(table) + " DROP CONSTRAINT "
                                        + database.quoteName(constraintName)));
            }
        }
        session.executeAndCommit(List.copyOf(statements.values()));
        return List.copyOf(statements.keySet());
    }

    public void addPrimaryKey(Table table) throws SQLException {
        session.executeAndCommit(List.of(buildAlterTablePrefix(table) + " ADD PRIMARY KEY ("
                + database.joinQuotedColumns(table.keyColumns()) + ")"));
    }

    private String buildAlterTablePrefix(Table table) {
        return "ALTER TABLE " + database.quoteName(table);
    }
}
