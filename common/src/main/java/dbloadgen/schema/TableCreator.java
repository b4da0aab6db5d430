package dbloadgen.schema;

import dbloadgen.database.Database;
import dbloadgen.database.Session;
import dbloadgen.model.ForeignKey;
import dbloadgen.model.Table;
import dbloadgen.model.Workload;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Creates tables with their ownership markers, indexes, foreign keys and CDC settings. */
final class TableCreator {
    private final Session session;
    private final Database database;
    private final Workload workload;
    private final boolean ownsSchema;
    private final Deque<String> undoStatements = new ArrayDeque<>();

    TableCreator(Session session, Workload workload, boolean ownsSchema) {
        this.session = session;
        this.database = session.getDatabase();
        this.workload = workload;
        this.ownsSchema = ownsSchema;
    }

    /**
     * After an error, it drops the objects that it has created.
     *
     * @param capturedTables the new and existing tables that {@code cdcReady} applies to
     */
    void createTables(
            boolean createsSchema, List<Table> tables, List<Table> capturedTables, Consumer<String> noteConsumer)
            throws SQLException {
        Optional<String> cdcConflict = database.findCdcConflict(session);
        if (tables.stream().anyMatch(Table::keyless)) {
            disableAutomaticKeys();
        }
        try {
            if (createsSchema) {
                executeWithUndo(
                        database.buildCreateSchemaSql(workload.schema(), OwnershipMarker.SCHEMA_COMMENT),
                        database.buildDropSchemaSql(workload.schema()));
            }
            for (Table table : tables) {
                List<String> statements = new ArrayList<>(database.buildCreateTableSql(
                        table, OwnershipMarker.forTable(table, ownsSchema).toComment()));
                statements.removeAll(cdcConflict.isPresent() ? database.buildEnableCdcSql(table) : List.of());
                executeWithUndo(statements, database.buildDropTableSql(table));
                if (!workload.preloadSettings().defersIndexes()) {
                    new IndexBuilder(session).createMissingIndexes(table);
                }
            }
            for (Map.Entry<Table, ForeignKey> foreignKey :
                    ForeignKeyDdl.findForeignKeysToAdd(workload.getTableDefinitions(), tables)) {
                executeWithUndo(
                        List.of(database.buildAddForeignKeySql(foreignKey.getKey(), foreignKey.getValue())),
                        database.buildDropForeignKeySql(foreignKey.getKey(), foreignKey.getValue()));
            }
            if (workload.cdcReady() && cdcConflict.isPresent()) {
                noteConsumer.accept("cdcReady has no effect, because " + cdcConflict.get()
                        + ". Events have no old values besides the primary key.");
            } else if (workload.cdcReady()) {
                for (Table table : capturedTables) {
                    session.executeAndCommit(database.buildEnableCdcSql(session, table, noteConsumer));
                }
            }
        } catch (SQLException e) {
            try {
                session.rollback();
                session.executeAndCommit(List.copyOf(undoStatements));
            } catch (SQLException undoError) {
                e.addSuppressed(undoError);
            }
            throw e;
        }
    }

    private void disableAutomaticKeys() throws SQLException {
        try {
            session.executeAndCommit(database.getDisableAutomaticKeySql());
        } catch (SQLException _) {
            // The server lacks the setting, or the user the privilege. A table also works with the key that the server
            // adds.
            session.rollback();
        }
    }

    private void executeWithUndo(List<String> statements, String undoStatement) throws SQLException {
        // With transactional DDL, create the table and its marker atomically, so that neither another session nor a
        // crash can observe an unmarked table.
        int atomicCount = database.hasTransactionalDdl() ? statements.size() : 1;
        session.executeAndCommit(statements.subList(0, atomicCount));
        undoStatements.push(undoStatement);
        session.executeAndCommit(statements.subList(atomicCount, statements.size()));
    }
}
