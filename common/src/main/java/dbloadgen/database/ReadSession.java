package dbloadgen.database;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.Table;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One database connection that is used for queries. Outside a snapshot, each query that streams rows or returns a single
 * value ends its transaction.
 *
 * <p>A session is confined to one thread, but any thread may call {@link #cancelStatement} or {@link #abortConnection}.
 */
public class ReadSession implements AutoCloseable {
    private final ReadOnlyDialect dialect;
    private boolean inSnapshot;
    protected final Connection connection;

    /** The statement that {@link #cancelStatement} cancels. */
    protected volatile @Nullable Statement runningStatement;

    private final Map<String, Set<String>> inheritanceParentsBySchema = new HashMap<>();

    protected ReadSession(ReadOnlyDialect dialect, Connection connection) {
        this.dialect = dialect;
        this.connection = connection;
    }

    public final ReadOnlyDialect getDialect() {
        return dialect;
    }

    /** Makes all queries until the next {@link #rollback} see one snapshot. Does nothing if one is open already. */
    public final void beginSnapshot() throws SQLException {
        if (!inSnapshot) {
            endQuery();
            executeStatements(dialect.getBeginSnapshotSql());
            inSnapshot = true;
        }
    }

    /** Begins a snapshot, and returns the name by which other sessions can share it, or null if the server cannot. */
    public final @Nullable String exportSnapshot() throws SQLException {
        beginSnapshot();
        String query = dialect.getExportSnapshotQuery();
        try {
            return query == null ? null : queryValue(query).orElse(null);
        } catch (SQLException _) {
            rollback();
            return null;
        }
    }

    /** Begins a snapshot that is the same as the exported {@code snapshotName}. */
    public final void importSnapshot(String snapshotName) throws SQLException {
        beginSnapshot();
        executeStatements(dialect.buildImportSnapshotSql(snapshotName));
    }

    /** Makes all later transactions read-only, if the driver can. */
    public final void markReadOnly() {
        try {
            connection.setReadOnly(true);
        } catch (SQLException _) {
            LoggerFactory.getLogger(ReadSession.class).debug("The driver cannot make a connection read-only");
        }
    }

    /** Ends the transaction of a query, unless it belongs to a snapshot. */
    protected final void endQuery() throws SQLException {
        if (!inSnapshot && !connection.getAutoCommit()) {
            connection.commit();
        }
    }

    /** Rolls the transaction back, which also ends a snapshot. */
    public final void rollback() throws SQLException {
        inSnapshot = false;
        if (!connection.getAutoCommit()) {
            connection.rollback();
        }
    }

    /** Executes {@code statements}, which return no rows, and commits. */
    public final void executeAndCommit(List<String> statements) throws SQLException {
        executeStatements(statements);
        inSnapshot = false;
        endQuery();
    }

    /** Returns whether a pooler may give the server's session to another client after each transaction, so that nothing may outlast one. */
    public boolean isStateless() {
        return false;
    }

    /** Executes {@code statements}, which change settings for the rest of this session. */
    public void applySettings(List<String> statements) throws SQLException {
        executeAndCommit(statements);
    }

    /** Returns the statements that a stateless session's next statement needs before it. They repeat its settings if no transaction is open. */
    protected List<String> listTransactionSetup() {
        return List.of();
    }

    /** Executes {@code statements} in the current transaction, and discards their results. */
    public final void executeStatements(List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            runningStatement = statement;
            for (String sql : Stream.concat(listTransactionSetup().stream(), statements.stream())
                    .toList()) {
                statement.execute(sql);
            }
        }
    }

    public final void setNetworkTimeout(Duration timeout) throws SQLException {
        if (!dialect.isEmbedded(connection.getMetaData().getURL())) {
            connection.setNetworkTimeout(Runnable::run, (int) Math.min(Integer.MAX_VALUE, timeout.toMillis()));
        }
    }

    public final boolean isConnected() throws SQLException {
        return connection.isValid(ReadOnlyDialect.CONNECT_TIMEOUT_SECONDS);
    }

    /** Binds {@code row} to the parameters after {@code offset}. */
    protected final void bindRow(PreparedStatement statement, int offset, @Nullable Object[] row, List<Column> columns)
            throws SQLException {
        for (int i = 0; i < row.length; i++) {
            dialect.bindValue(statement, offset + i + 1, row[i], columns.get(i).type());
        }
    }

    /**
     * Returns the first value of the first row, with NULL as an empty string, or empty if there is no row.
     */
    public final Optional<String> queryValue(String query, String... parameters) throws SQLException {
        Optional<String> value =
                queryRows(query, parameters).stream().findFirst().map(List::getFirst);
        endQuery();
        return value;
    }

    /** Returns all rows of a small result, with NULL as an empty string. Leaves the transaction open. */
    public final List<List<String>> queryRows(String query, String... parameters) throws SQLException {
        if (!listTransactionSetup().isEmpty()) {
            executeStatements(List.of());
        }
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            runningStatement = statement;
            for (int i = 0; i < parameters.length; i++) {
                dialect.bindValue(statement, i + 1, parameters[i], ColumnType.fromGeneric(GenericType.NCLOB));
            }
            List<List<String>> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    String[] row = new String[result.getMetaData().getColumnCount()];
                    for (int i = 0; i < row.length; i++) {
                        row[i] = requireNonNullElse(result.getString(i + 1), "");
                    }
                    rows.add(List.of(row));
                }
            }
            return rows;
        }
    }

    /**
     * Adds ONLY before the table name in {@code sql} if other tables inherit from {@code table}. Leaves the transaction
     * open.
     */
    public final String excludeChildTables(String sql, Table table) throws SQLException {
        String quotedName = dialect.quoteName(table);
        return isInheritanceParent(table) ? sql.replace(quotedName, "ONLY " + quotedName) : sql;
    }

    /** Returns whether other tables inherit from {@code table}. The first call for a schema leaves the transaction open. */
    public final boolean isInheritanceParent(Table table) throws SQLException {
        Set<String> parentNames = inheritanceParentsBySchema.get(table.schema());
        if (parentNames == null) {
            parentNames = dialect.listInheritanceParents(this, table.schema());
            inheritanceParentsBySchema.put(table.schema(), parentNames);
        }
        return parentNames.contains(table.name());
    }

    /** Returns the server's product name and version. */
    public final String getProductName() throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        return dialect.formatProductName(metadata.getDatabaseProductName(), metadata.getDatabaseProductVersion());
    }

    /** Cancels only the running statement. May block. */
    public void cancelStatement() throws SQLException {
        Statement statement = runningStatement;
        if (statement != null) {
            statement.cancel();
        }
    }

    /** Closes the connection without waiting for the database. */
    public final void abortConnection() {
        try (connection) {
            connection.abort(Runnable::run);
        } catch (SQLException _) {
            LoggerFactory.getLogger(ReadSession.class).trace("A lost connection did not close cleanly");
        }
    }

    /**
     * Rolls back first, because the pool does not track statements sent through the driver's own API, and Oracle
     * commits on close.
     */
    @Override
    public void close() throws SQLException {
        try (connection) {
            if (!connection.isClosed()) {
                rollback();
            }
        }
    }
}
