package dbloadgen.database;

import dbloadgen.model.ScriptExecution;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Executes script statements on one session. This class uses one round trip per statement; a dialect's subclass may
 * pipeline them.
 */
public class ScriptChannel {
    private static final int STREAMING_FETCH_ROWS = 1_000;

    protected final Session session;
    private final Map<ParameterizedSql, PreparedStatement> statementCache = new HashMap<>();

    /** Whether a timeout may cancel a statement, after which its transaction must not commit. */
    protected boolean hasTimeout;

    /** Whether a writing transaction's identifier is queried before its commit, at the cost of a round trip. */
    protected boolean tracksTransactionIds;

    protected ScriptExecution.Protocol protocol = ScriptExecution.Protocol.AUTO;
    private final Map<String, ParameterizedSql.BoundStatement> setupStatements = new HashMap<>();

    private boolean hasLazyResults;

    protected ScriptChannel(Session session) {
        this.session = session;
    }

    public final void setProtocol(ScriptExecution.Protocol newProtocol) {
        protocol = newProtocol;
    }

    /** Returns the statements that must follow the BEGIN of the next transaction. Only a stateless session has any. */
    public final List<ParameterizedSql.BoundStatement> listTransactionSetup() {
        List<String> setup = session.listTransactionSetup();
        return setup.isEmpty()
                ? List.of()
                : setup.stream()
                        .map(sql -> setupStatements.computeIfAbsent(sql, ParameterizedSql::bindConstant))
                        .toList();
    }

    /** Returns whether the reply to an upsert tells its inserts from its updates. */
    public boolean reportsUpsertUpdates() {
        return false;
    }

    /** Returns the number of rows that the upsert in {@code statement} has updated. Requires {@link #reportsUpsertUpdates}. */
    protected long countUpsertUpdates(Statement statement) throws SQLException {
        throw new UnsupportedOperationException();
    }

    /** Makes the next execution of {@code statement} fetch its rows in parts, if they are to be discarded. */
    protected final void setFetchSize(Statement statement, ParameterizedSql.ResultHandler resultHandler)
            throws SQLException {
        statement.setFetchSize(
                resultHandler.discardsRows() ? session.getDialect().getStreamingFetchSize(STREAMING_FETCH_ROWS) : 0);
    }

    public final void enableTransactionIds() {
        tracksTransactionIds = true;
    }

    public final void enableTimeout() {
        hasTimeout = true;
    }

    /**
     * Executes {@code boundStatements} in order, passes their results to {@code resultHandler}, and then applies {@code
     * pipelineEnd}.
     */
    public final void executeStatements(
            List<ParameterizedSql.BoundStatement> boundStatements,
            ParameterizedSql.PipelineEnd pipelineEnd,
            ParameterizedSql.ResultHandler resultHandler)
            throws SQLException {
        session.inDoubtCommit = null;
        session.checkCancelled();
        if (resultHandler.discardsRows() != hasLazyResults) {
            hasLazyResults = !hasLazyResults;
            List<String> setup = session.getDatabase().buildLazyResultsSql(hasLazyResults);
            if (!setup.isEmpty()) {
                session.executeStatements(setup);
            }
        }
        sendStatements(boundStatements, pipelineEnd, resultHandler);
        Session.InDoubtCommit commit = session.getInDoubtCommit();
        if (commit != null && resultHandler.changesRows()) {
            session.lastScriptTransactionId = commit.transactionId();
        }
        session.inDoubtCommit = null;
    }

    protected void sendStatements(
            List<ParameterizedSql.BoundStatement> boundStatements,
            ParameterizedSql.PipelineEnd pipelineEnd,
            ParameterizedSql.ResultHandler resultHandler)
            throws SQLException {
        for (int i = 0; i < boundStatements.size(); i++) {
            ParameterizedSql sql = boundStatements.get(i).sql();
            PreparedStatement statement = statementCache.get(sql);
            if (statement == null && sql.toJdbcSql().isEmpty()) {
                continue;
            } else if (statement == null && needsPlainStatement(sql)) {
                try (Statement plainStatement = session.connection.createStatement()) {
                    readResult(plainStatement, plainStatement.execute(sql.toJdbcSql()), i, resultHandler);
                }
                continue;
            } else if (statement == null) {
                statement = session.connection.prepareStatement(sql.toJdbcSql());
            }
            if (sql.isReusable()) {
                statementCache.put(sql, statement);
            }
            try {
                setFetchSize(statement, resultHandler);
                bindParameters(statement, 0, boundStatements.get(i));
                readResult(statement, executePrepared(statement), i, resultHandler);
            } finally {
                if (!sql.isReusable()) {
                    statement.close();
                }
            }
        }
        if (pipelineEnd == ParameterizedSql.PipelineEnd.ROLLBACK) {
            session.rollback();
        } else if (pipelineEnd != ParameterizedSql.PipelineEnd.NONE) {
            session.checkCancelled();
            markCommitInDoubt();
            session.connection.commit();
        }
    }

    /** Returns whether {@code sql}, which is about to be executed, must not be prepared. */
    protected boolean needsPlainStatement(ParameterizedSql sql) throws SQLException {
        return false;
    }

    /** From this call until the commit's response arrives, a lost connection leaves the transaction in doubt. */
    protected final void markCommitInDoubt() {
        markCommitInDoubt(null);
    }

    protected final void markCommitInDoubt(@Nullable String transactionId) {
        session.inDoubtCommit = new Session.InDoubtCommit(null, transactionId);
    }

    protected final void checkCancelled() throws SQLException {
        session.checkCancelled();
    }

    protected final boolean executePrepared(PreparedStatement statement) throws SQLException {
        session.runningStatement = statement;
        return statement.execute();
    }

    /** Binds the values to the parameters after {@code offset}, and returns the offset for the next statement. */
    protected final int bindParameters(
            PreparedStatement statement, int offset, ParameterizedSql.BoundStatement boundStatement)
            throws SQLException {
        int index = offset;
        for (Object value : boundStatement.values()) {
            session.getDatabase().bindValue(statement, ++index, value, ParameterizedSql.inferType(value));
        }
        return index;
    }

    /** Passes the current result of {@code statement} to {@code resultHandler}. */
    protected final void readResult(
            Statement statement, boolean hasRows, int statementIndex, ParameterizedSql.ResultHandler resultHandler)
            throws SQLException {
        if (!hasRows) {
            if (resultHandler.isUpsert(statementIndex)) {
                // Each updated row counts twice.
                long updateCount = countUpsertUpdates(statement);
                resultHandler.onUpsert(statementIndex, statement.getLargeUpdateCount() - 2 * updateCount, updateCount);
            }
            resultHandler.onComplete(statementIndex, Math.max(0, statement.getUpdateCount()));
            return;
        }
        try (ResultSet rows = statement.getResultSet()) {
            List<String> columnNames = new ArrayList<>();
            if (resultHandler.needsRows(statementIndex)) {
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    columnNames.add(rows.getMetaData().getColumnLabel(i));
                }
                resultHandler.onColumns(statementIndex, columnNames);
            }
            long rowCount = 0;
            for (; rows.next(); rowCount++) {
                if (!columnNames.isEmpty()) {
                    @Nullable Object[] values = new Object[columnNames.size()];
                    for (int i = 0; i < values.length; i++) {
                        try {
                            values[i] = readValue(rows, i + 1);
                        } catch (SQLException | DateTimeException | NumberFormatException _) {
                            // A value that the driver cannot convert, such as a zero date, is passed on as text.
                            values[i] = rows.getString(i + 1);
                        }
                    }
                    resultHandler.onRow(statementIndex, values);
                }
            }
            resultHandler.onComplete(statementIndex, rowCount);
        }
    }

    private @Nullable Object readValue(ResultSet row, int index) throws SQLException {
        Object value = row.getObject(index);
        if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        } else if (value instanceof java.sql.Timestamp || value instanceof java.sql.Date) {
            return session.getDatabase().readTemporal(row, index, value instanceof java.sql.Date);
        }
        boolean isSupportedType = value == null
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof byte[]
                || value instanceof LocalDateTime;
        return isSupportedType ? value : row.getString(index);
    }
}
