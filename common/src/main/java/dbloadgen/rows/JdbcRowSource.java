package dbloadgen.rows;

import dbloadgen.database.Failure;
import dbloadgen.database.ReadOnlyDialect;
import dbloadgen.database.ReadSession;
import dbloadgen.database.ReadSessionFactory;
import dbloadgen.database.ServerProbe;
import dbloadgen.database.TableReader;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ColumnDefinition;
import dbloadgen.model.Table;
import dbloadgen.model.TableDefinition;
import dbloadgen.model.TargetMapping;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads tables over one JDBC connection, and reconnects if the server closed it while the other side was being read.
 */
public final class JdbcRowSource implements RowSource {
    private final ReadSessionFactory sessionFactory;
    private final TargetMapping mapping;
    private final String role;
    private final Map<String, SchemaCatalog> catalogsBySchema = new HashMap<>();
    private volatile @Nullable ReadSession session;

    /** @param role "source" or "target", for error messages */
    public JdbcRowSource(ReadSessionFactory sessionFactory, TargetMapping mapping, String role) {
        this.sessionFactory = sessionFactory;
        this.mapping = mapping;
        this.role = role;
    }

    /** Looks up the mapped name of {@code table} unchanged, then in lowercase, then in uppercase. */
    public static Optional<Table> findTable(ReadSession session, Table table, TargetMapping mapping)
            throws SQLException {
        for (String schema : listCaseVariants(mapping.schema())) {
            for (String name : listCaseVariants(mapping.getTargetTableName(table.name()))) {
                if (session.getDialect().hasTable(session, schema, name)) {
                    return Optional.of(table.withName(schema, name));
                }
            }
        }
        return Optional.empty();
    }

    private static List<String> listCaseVariants(String name) {
        return Stream.of(name, name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT))
                .distinct()
                .toList();
    }

    ReadOnlyDialect getDialect() {
        return sessionFactory.getDialect();
    }

    TargetMapping getMapping() {
        return mapping;
    }

    boolean enforcesTypes() {
        return getDialect().enforcesColumnTypes(sessionFactory.getSettings().url());
    }

    String getRole() {
        return role;
    }

    String describeError(SQLException error) {
        return sessionFactory.describeError(error);
    }

    SchemaCatalog getCatalog(String schema) throws SQLException {
        ReadSession currentSession = getSession();
        SchemaCatalog catalog = catalogsBySchema.get(schema);
        if (catalog == null) {
            catalog = new SchemaCatalog(currentSession, schema);
            catalogsBySchema.put(schema, catalog);
        }
        return catalog;
    }

    @Override
    public @Nullable String exportSnapshot() throws SQLException {
        return getSession().exportSnapshot();
    }

    @Override
    public void importSnapshot(String snapshotName) throws SQLException {
        getSession().importSnapshot(snapshotName);
    }

    ReadSession getSession() throws SQLException {
        ReadSession currentSession = session;
        if (currentSession == null || !currentSession.isConnected()) {
            abortReads();
            currentSession = sessionFactory.openReadSession();
            session = currentSession;
            catalogsBySchema.clear();
            currentSession.applySettings(getDialect().getReadSetupSql());
            currentSession.markReadOnly();
        }
        return currentSession;
    }

    @Override
    public String getDialectName() {
        return getDialect().getName();
    }

    @Override
    public boolean storesEmptyAsNull() {
        return getDialect().storesEmptyAsNull();
    }

    @Override
    public String getExpectedName(TableDefinition table, ColumnDefinition column) {
        return mapping.getTargetColumnName(table.name(), column.name());
    }

    @Override
    public String getExpectedName(TableDefinition table) {
        return mapping.schema() + "." + mapping.getTargetTableName(table.name());
    }

    @Override
    public Optional<StoredTable> openTable(TableDefinition definition) throws SQLException {
        return openJdbcTable(definition).map(StoredTable.class::cast);
    }

    Optional<JdbcTable> openJdbcTable(TableDefinition definition) throws SQLException {
        ReadSession currentSession = getSession();
        Table declaredTable = definition.toTable();
        Optional<Table> table = findTable(currentSession, declaredTable, mapping);
        try {
            // Probe a table that was not found too: some catalogs omit tables on which the user has no privilege.
            requireVisible(
                    currentSession,
                    table.orElse(declaredTable.withName(
                            mapping.schema(), mapping.getTargetTableName(declaredTable.name()))));
        } catch (SQLException e) {
            if (table.isPresent() || getDialect().classifyFailure(e) != Failure.OTHER) {
                throw e;
            }
        }
        return table.isEmpty()
                ? Optional.empty()
                : Optional.of(new JdbcTable(
                        this,
                        table.get(),
                        definition,
                        new TableReader(currentSession, table.get()).readColumnTypes(),
                        null,
                        definition.maxRowBytes()));
    }

    private void requireVisible(ReadSession currentSession, Table table) throws SQLException {
        new ServerProbe(currentSession).findHiddenData(table).ifPresent(cause -> {
            throw new BadInputException("The " + role + "'s user cannot read every row and column of " + table
                    + ", so it cannot be verified: " + cause + ". Grant the privilege, or connect as another user.");
        });
    }

    @Override
    public void endSnapshot() {
        ReadSession currentSession = session;
        try {
            if (currentSession != null) {
                currentSession.rollback();
            }
        } catch (SQLException _) {
            // The server may have closed an idle session. The next read opens another.
            abortReads();
        }
    }

    @Override
    public void abortReads() {
        ReadSession currentSession = session;
        if (currentSession != null) {
            currentSession.abortConnection();
        }
    }

    @Override
    public void close() {
        ReadSession currentSession = session;
        try {
            if (currentSession != null) {
                currentSession.close();
                session = null;
            }
        } catch (SQLException _) {
            abortReads();
        }
    }
}
