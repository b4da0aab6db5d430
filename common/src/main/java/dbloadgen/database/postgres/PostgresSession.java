package dbloadgen.database.postgres;

import static java.util.stream.Collectors.joining;

import dbloadgen.database.CommitPipeline;
import dbloadgen.database.Database;
import dbloadgen.database.PipelinedSession;
import dbloadgen.database.ScriptChannel;
import dbloadgen.database.WriteBatch;
import dbloadgen.database.postgres.QueryPipeline.CachedQuery;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.TransactionState;

/** Sends a transaction in one round trip with its rows as binary arrays, and a preload batch through COPY. */
final class PostgresSession extends PipelinedSession {

    /**
     * A plan created while a table is small or not analyzed scans it, and stays cached as the table grows. With these
     * settings off, the planner can only choose a lookup in the primary key index.
     */
    private static final List<String> DISABLED_PLANNER_SETTINGS = List.of(
            "enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "enable_material", "jit");

    /** After about 250 statements the driver sends its own Sync message, which would commit an implicit transaction. */
    private static final int MAX_IMPLICIT_STATEMENTS = 128;

    /** A change to a compressed hypertable decompresses up to 1,000 rows, so a transaction would soon exceed the limit. Without TimescaleDB, the setting is ignored. */
    private static final String NO_DECOMPRESSION_LIMIT =
            "SELECT set_config(name, '0', false) FROM pg_settings WHERE name = 'timescaledb.max_tuples_decompressed_per_dml_transaction'";

    private static final int COPY_FLUSH_BYTES = 1 << 16;

    private final BaseConnection driverConnection;
    private final QueryExecutor executor;

    private final PreparedWrites preparedWrites;
    private final BinaryRowEncoder encoder = new BinaryRowEncoder();
    private final PostgresCommitPipeline commitPipeline;

    private final int queryFlags;
    private final List<String> localSettings = new ArrayList<>();
    private CommitLog commitLog = new CommitLog(this, null);

    PostgresSession(Database database, Connection connection) throws SQLException {
        super(database, connection);
        driverConnection = connection.unwrap(BaseConnection.class);
        executor = driverConnection.getQueryExecutor();
        QueryPipeline queryPipeline = new QueryPipeline(executor);
        preparedWrites = new PreparedWrites(this, queryPipeline);
        commitPipeline = new PostgresCommitPipeline(this, queryPipeline, preparedWrites);

        queryFlags = QueryExecutor.QUERY_NO_METADATA
                | QueryExecutor.QUERY_NO_RESULTS
                | (driverConnection.getPrepareThreshold() == 0 ? QueryExecutor.QUERY_ONESHOT : 0);
    }

    @Override
    public boolean isStateless() {
        return driverConnection.getPrepareThreshold() == 0;
    }

    @Override
    public void applySettings(List<String> statements) throws SQLException {
        if (!isStateless()) {
            super.applySettings(statements);
            return;
        }
        for (String sql : statements) {
            if (sql.startsWith("SET ")) {
                localSettings.add("SET LOCAL " + sql.substring("SET ".length()));
            } else {
                // The one setting that is computed is the search path.
                localSettings.add(
                        "SET LOCAL search_path = " + queryRows(sql).getFirst().getFirst());
                rollback();
            }
        }
    }

    @Override
    protected List<String> listTransactionSetup() {
        return localSettings.isEmpty() || executor.getTransactionState() != TransactionState.IDLE
                ? List.of()
                : localSettings;
    }

    @Override
    public @Nullable String buildTableStatisticsQuery(Set<String> names) throws SQLException {
        return TableStatistics.buildQuery(this, names);
    }

    /** An updated row keeps the lock that the conflict took. Only an ordinary table can return that system column. */
    @Override
    public @Nullable String buildUpsertReturningClause(String tableName) throws SQLException {
        return queryValue(
                        "SELECT ' RETURNING xmax = 0' FROM pg_class WHERE relname = ? HAVING bool_and(relkind = 'r' AND NOT relhasrules AND NOT relhassubclass AND has_table_privilege(oid, 'SELECT'))",
                        tableName)
                .orElse(null);
    }

    @Override
    public void prepareForWrites() throws SQLException {
        if (isStateless()) {
            // No plan is cached.
            return;
        }

        executeAndCommit(List.of(DISABLED_PLANNER_SETTINGS.stream()
                        .map(setting -> "SET " + setting + " = off; ")
                        .collect(joining())
                + "SET plan_cache_mode = force_generic_plan; " + NO_DECOMPRESSION_LIMIT));
    }

    @Override
    protected ScriptChannel createScriptChannel() {
        return new PostgresScriptChannel(this, driverConnection);
    }

    @Override
    protected int getMaxRowsPerStatement(WriteBatch write) throws SQLException {
        return preparedWrites.getSqlBuilder(write.template()).needsSingleRows() ? 1 : Integer.MAX_VALUE;
    }

    @Override
    protected boolean needsSeparateSend(WriteBatch write) throws SQLException {
        return write.template().isBulk()
                && preparedWrites.getSqlBuilder(write.template()).canCopy();
    }

    @Override
    protected long sendSeparately(WriteBatch write) throws SQLException {
        PostgresStatements sqlBuilder = preparedWrites.getSqlBuilder(write.template());
        CopyIn copy = driverConnection.getCopyAPI().copyIn(sqlBuilder.buildCopySql());
        try {
            encoder.writeCopyHeader();
            for (@Nullable Object[] row : write.rows()) {
                encoder.writeCopyRow(row, sqlBuilder.getWireTypes());
                if (encoder.getBuffer().position() >= COPY_FLUSH_BYTES) {
                    flushCopyBuffer(copy);
                }
            }
            encoder.writeCopyTrailer();
            flushCopyBuffer(copy);
            return copy.endCopy();
        } finally {
            if (copy.isActive() && !driverConnection.isClosed()) {
                copy.cancelCopy();
            }
        }
    }

    private void flushCopyBuffer(CopyIn copy) throws SQLException {
        ByteBuffer bytes = encoder.getBuffer();
        copy.writeToCopy(bytes.array(), bytes.arrayOffset(), bytes.position());
        bytes.clear();
    }

    @Override
    protected void sendPipeline(List<WriteSegment> segments, boolean commits, long[] rowCounts) throws SQLException {
        List<CachedQuery> queries = new ArrayList<>(segments.size() + 1);
        for (WriteSegment segment : segments) {
            queries.add(preparedWrites.getQuery(segment.write()));
        }

        // The statements of one round trip form an implicit transaction, which saves a BEGIN and a COMMIT.
        boolean isImplicitTransaction = commits
                && segments.size() <= MAX_IMPLICIT_STATEMENTS
                && executor.getTransactionState() == TransactionState.IDLE;
        if (commits && (!isImplicitTransaction || segments.isEmpty())) {
            queries.add(preparedWrites.getCommitQuery());
        }
        ResultHandlerBase rowCountHandler = new ResultHandlerBase() {
            private int segmentIndex;

            @Override
            public void handleWarning(SQLWarning warning) {}

            @Override
            public void handleCommandStatus(String status, long rowCount, long oid) {
                if (segmentIndex < segments.size()) {
                    rowCounts[segments.get(segmentIndex++).writeIndex()] += rowCount;
                }
            }
        };
        preparedWrites.executeQueries(
                queries,
                segments.stream().map(WriteSegment::write).toList(),
                rowCountHandler,
                queryFlags | (isImplicitTransaction ? QueryExecutor.QUERY_SUPPRESS_BEGIN : 0));
    }

    @Override
    public @Nullable CommitPipeline beginCommitPipeline() {
        commitPipeline.clearTransactions();
        return isStateless() ? null : commitPipeline;
    }

    /** Ends the transaction that a catalog query may have left open, and marks the commits that are about to be sent as in doubt. */
    void markPipelineInDoubt() throws SQLException {
        checkCancelled();
        endQuery();
        inDoubtCommit = new InDoubtCommit(null, null);
    }

    @Override
    protected @Nullable String queryTransactionId() throws SQLException {
        return commitLog.toTransactionId(
                queryRows(commitLog.buildTransactionIdQuery()).getFirst().getFirst());
    }

    @Override
    public void initializeForWorker(Duration networkTimeout) throws SQLException {
        super.initializeForWorker(networkTimeout);
        commitLog = new CommitLog(this, queryOptionalValue(CommitLog.CLUSTER_ID_QUERY));
    }

    CommitLog getCommitLog() {
        return commitLog;
    }

    @Override
    public @Nullable String queryLogPosition() throws SQLException {
        return commitLog.queryPosition();
    }

    @Override
    public Optional<Boolean> hasLogPosition(String position) throws SQLException {
        return commitLog.hasPosition(position);
    }

    @Override
    public Optional<Boolean> queryCommitStatus(String transactionId, List<WriteBatch> writes) throws SQLException {
        return commitLog.queryCommitStatus(transactionId, writes);
    }

    @Override
    public void cancelStatement() throws SQLException {
        driverConnection.cancelQuery();
    }
}
