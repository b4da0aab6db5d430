package dbloadgen.database;

import dbloadgen.model.ChangeKind;
import dbloadgen.model.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One database connection that also writes. This class sends each write as a prepared JDBC batch; a dialect's subclass may use a faster
 * protocol.
 *
 * <p>A session is confined to one thread, but any thread may call {@link #cancelSession} or {@link #abortConnection}.
 */
public class Session extends ReadSession {
    /**
     * The state of a transaction whose COMMIT has been sent but not acknowledged.
     *
     * @param rowCounts the number of rows that each write changed; null if the database has not reported them, in which
     *     case they are the requested counts
     * @param transactionId the identifier for {@link #queryCommitStatus}, or null
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record InDoubtCommit(
            long @Nullable [] rowCounts, @Nullable String transactionId) {
        /** Returns the reported row counts, or else the requested ones of {@code writes}. */
        public long[] getRowCounts(List<WriteBatch> writes) {
            return rowCounts != null
                    ? rowCounts
                    : writes.stream().mapToLong(write -> write.rows().size()).toArray();
        }
    }

    private static final int MAX_BATCH_ROWS = 5_000;

    protected final Database database;
    private final Map<DmlTemplate, PreparedStatement> statementCache = new HashMap<>();

    /** Null until the current transaction may have been committed. */
    protected @Nullable InDoubtCommit inDoubtCommit;

    /** Set by the script channel, which clears {@link #inDoubtCommit} after each reply. */
    @Nullable
    String lastScriptTransactionId;

    private @Nullable String serverSessionId;
    private @Nullable String serverEpoch;
    private volatile boolean timedOut;
    private volatile boolean cancelled;
    private @Nullable ScriptChannel scriptChannel;

    protected Session(Database database, Connection connection) {
        super(database, connection);
        this.database = database;
    }

    public final Database getDatabase() {
        return database;
    }

    /**
     * Sets {@code networkTimeout} (0 for none), and records the server's identifier of this session so that {@link
     * #terminateSession} can terminate it after a connection loss.
     */
    public void initializeForWorker(Duration networkTimeout) throws SQLException {
        setNetworkTimeout(networkTimeout);
        Database.SessionQueries queries = database.getSessionQueries();
        serverSessionId = queries == null || isStateless()
                ? null
                : queryValue(queries.sessionIdQuery()).orElse(null);
        String epochQuery = database.getServerEpochQuery();
        serverEpoch = epochQuery == null ? null : queryOptionalValue(epochQuery);
    }

    /** Returns a value that identifies the server process since its last start, or null if the database has none. */
    public final @Nullable String getServerEpoch() {
        return serverEpoch;
    }

    /** Returns the query's value, or null if this server does not support it, as some managed services do not. */
    protected final @Nullable String queryOptionalValue(String query, String... parameters) throws SQLException {
        try {
            return queryValue(query, parameters)
                    .filter(value -> !value.isEmpty())
                    .orElse(null);
        } catch (SQLException e) {
            if (database.classifyFailure(e) == Failure.CONNECTION) {
                throw e;
            }
            rollback();
            return null;
        }
    }

    /** Returns a position in the server's log that every later commit follows, or null if the server has none. */
    public @Nullable String queryLogPosition() throws SQLException {
        return null;
    }

    /** Returns whether this server has the log up to {@code position}, or empty if it cannot tell. */
    public Optional<Boolean> hasLogPosition(String position) throws SQLException {
        return Optional.empty();
    }

    /** Returns the identifier of the last commit for {@link #queryCommitStatus}, or null if none was queried. */
    public final @Nullable String getLastTransactionId() {
        return inDoubtCommit == null ? lastScriptTransactionId : inDoubtCommit.transactionId();
    }

    /** Configures the session for writing. Called once, before the first {@link #commitWrites}. */
    public void prepareForWrites() throws SQLException {}

    /**
     * Terminates {@code lostSession} on the server, so that it holds no locks and can no longer commit.
     *
     * @param awaitRetry sleeps between attempts, and returns whether to continue
     * @return whether the session is confirmed to have ended
     */
    public final boolean terminateSession(Session lostSession, BooleanSupplier awaitRetry) throws SQLException {
        Database.SessionQueries queries = database.getSessionQueries();
        if (queries == null || lostSession.serverSessionId == null) {
            return false;
        }
        do {
            Optional<String> killStatement = queryValue(queries.killStatementQuery(), lostSession.serverSessionId);
            if (killStatement.isEmpty()) {
                return true;
            }
            try {
                executeAndCommit(List.of(killStatement.get()));
            } catch (SQLException _) {
                // The lost session may have ended in the meantime. If this connection is lost too, the rollback throws.
                rollback();
            }
        } while (awaitRetry.getAsBoolean());
        return false;
    }

    /**
     * Returns a query for this session's numbers of inserted, updated and deleted rows by table, or null if the server has none.
     * Only their differences within one transaction have a meaning.
     *
     * @param names lowercase words that include the tables of interest; empty for all tables
     */
    public @Nullable String buildTableStatisticsQuery(Set<String> names) throws SQLException {
        return null;
    }

    /** Returns a clause that makes an upsert into {@code tableName} return for each row whether it was inserted, or null if there is none. */
    public @Nullable String buildUpsertReturningClause(String tableName) throws SQLException {
        return null;
    }

    public final ScriptChannel getScriptChannel() {
        if (scriptChannel == null) {
            scriptChannel = createScriptChannel();
        }
        return scriptChannel;
    }

    protected ScriptChannel createScriptChannel() {
        return new ScriptChannel(this);
    }

    public final @Nullable InDoubtCommit getInDoubtCommit() {
        return inDoubtCommit;
    }

    /**
     * Returns whether the transaction with an {@link InDoubtCommit#transactionId} committed its {@code writes}, or
     * empty if the server cannot determine it.
     */
    public Optional<Boolean> queryCommitStatus(String transactionId, List<WriteBatch> writes) throws SQLException {
        return Optional.empty();
    }

    /**
     * Executes {@code writes} in order as one transaction, and commits it.
     *
     * @return the number of changed rows that the database reports for each write
     */
    public long[] commitWrites(List<WriteBatch> writes) throws SQLException {
        return commitOpenTransaction(sendWithoutCommit(writes));
    }

    /** Returns an empty pipeline, or null if this session can commit only one transaction in a round trip. */
    public @Nullable CommitPipeline beginCommitPipeline() {
        return null;
    }

    /** The first step of {@link #commitWrites}: executes {@code writes} and leaves the transaction open. */
    public long[] sendWithoutCommit(List<WriteBatch> writes) throws SQLException {
        inDoubtCommit = null;
        long[] rowCounts = new long[writes.size()];
        for (int i = 0; i < rowCounts.length; i++) {
            checkCancelled();
            rowCounts[i] = sendWrite(writes.get(i));
        }
        WriteBatch.requireNoExcessRows(writes, rowCounts);
        return rowCounts;
    }

    /**
     * The second step of {@link #commitWrites}. Returns {@code rowCounts}, which it records in case the commit's
     * response is lost.
     */
    public final long[] commitOpenTransaction(long[] rowCounts) throws SQLException {
        checkCancelled();
        inDoubtCommit = new InDoubtCommit(rowCounts, queryTransactionId());
        connection.commit();
        return rowCounts;
    }

    /** Returns the open transaction's identifier for {@link #queryCommitStatus}, or null if the database has none. */
    protected @Nullable String queryTransactionId() throws SQLException {
        return null;
    }

    /** Executes {@code writes} in the open transaction, and then rolls back to a savepoint set before them. */
    public final void sendAndRollBack(List<WriteBatch> writes) throws SQLException {
        Savepoint savepoint = connection.setSavepoint();
        sendWithoutCommit(writes);
        connection.rollback(savepoint);
    }

    /** Executes {@code write} in the open transaction. If the database rejects one of its rows, it undoes the write and returns the rejection. */
    public final RejectionClassifier.@Nullable Rejection sendUnlessRejected(WriteBatch write) throws SQLException {
        Savepoint savepoint = connection.setSavepoint();
        try {
            sendWithoutCommit(List.of(write));
            return null;
        } catch (SQLException e) {
            RejectionClassifier.Rejection rejection = database.findRejection(e);
            if (rejection == null) {
                throw e;
            }
            connection.rollback(savepoint);
            return rejection;
        }
    }

    /** Throws after a cancellation or a timeout. The database cancels only the running statement, and a transaction may
     * have many more.
     */
    protected final void checkCancelled() throws SQLException {
        if (cancelled || timedOut) {
            throw new SQLException("the transaction was cancelled");
        }
    }

    protected long sendWrite(WriteBatch write) throws SQLException {
        DmlTemplate template = write.template();
        PreparedStatement statement = statementCache.get(template);
        if (statement == null) {
            statement = connection.prepareStatement(
                    template.getKind() == ChangeKind.INSERT
                            ? database.buildSingleRowDml(template)
                            : excludeChildTables(database.buildSingleRowDml(template), template.getTable()));
            statementCache.put(template, statement);
        }
        runningStatement = statement;
        long rowCount = 0;
        if (write.rows().size() == 1 || !database.benefitsFromBatching()) {
            for (@Nullable Object[] row : write.rows()) {
                checkCancelled();
                bindRow(statement, 0, row, template.getFields());
                rowCount += statement.executeUpdate();
            }
            return rowCount;
        }
        statement.clearBatch();
        for (WriteBatch chunk : write.splitIntoChunks(MAX_BATCH_ROWS)) {
            checkCancelled();
            for (@Nullable Object[] row : chunk.rows()) {
                bindRow(statement, 0, row, template.getFields());
                statement.addBatch();
            }
            for (int updateCount : statement.executeBatch()) {
                if (updateCount < 0 && template.getKind() != ChangeKind.INSERT) {
                    throw new SQLException(
                            "the driver reports no update counts for a batch; set statementMode to single");
                }
                rowCount += updateCount < 0 ? 1 : updateCount;
            }
        }
        return rowCount;
    }

    /** Executes the statements of {@link DdlDialect#buildRestartIdentitySql}. */
    public void restartIdentity(Table table, long nextValue) throws SQLException {
        executeAndCommit(database.buildRestartIdentitySql(table, nextValue));
    }

    /** Cancels the running statement and prevents all further writes and commits. May block. */
    public final void cancelSession() throws SQLException {
        cancelled = true;
        cancelStatement();
    }

    /** While {@code isTimedOut} is true, no statement or commit is sent. Any thread may call this. */
    public final void setTimedOut(boolean isTimedOut) {
        timedOut = isTimedOut;
    }
}
