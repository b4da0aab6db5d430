package dbloadgen.database.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dbloadgen.database.CommitPipeline;
import dbloadgen.database.PipelinedSession;
import dbloadgen.database.WriteBatch;
import dbloadgen.database.postgres.QueryPipeline.CachedQuery;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/**
 * Sends transactions as {@code BEGIN ... COMMIT} blocks before a single Sync message. Their replies arrive together, so the
 * server's clock is read between them to give each its own latency.
 */
final class PostgresCommitPipeline implements CommitPipeline {
    private final PostgresSession session;

    private final PreparedWrites preparedWrites;
    private final CachedQuery beginQuery;

    private final CachedQuery clockQuery;
    private final List<List<WriteBatch>> transactions = new ArrayList<>();
    private long pendingBytes;
    private int statementCount;

    /** The least time by which a round trip has exceeded the server's time. Every transaction's latency includes it. */
    private long networkNanos = Long.MAX_VALUE;

    PostgresCommitPipeline(PostgresSession session, QueryPipeline queryPipeline, PreparedWrites preparedWrites) {
        this.session = session;

        this.preparedWrites = preparedWrites;
        this.beginQuery = queryPipeline.createCachedQuery("BEGIN", 0);

        this.clockQuery = queryPipeline.createCachedQuery("SELECT date_part('epoch', clock_timestamp())", 0);
    }

    void clearTransactions() {
        transactions.clear();
        pendingBytes = 0;
        statementCount = 0;
    }

    @Override
    public boolean addTransaction(List<WriteBatch> writes) {
        statementCount += writes.size();
        for (WriteBatch write : writes) {
            pendingBytes += write.estimateBytes();
            if (write.rows().size() > 1
                    && write.template().getTable().getRules().isCompressed()) {
                return false;
            }
        }
        return PipelinedSession.fitsRoundTrip(statementCount, pendingBytes)
                && session.canCommitUnchecked(writes)
                && transactions.add(writes);
    }

    @Override
    public int getTransactionCount() {
        return transactions.size();
    }

    @Override
    public Reply sendTransactions() throws SQLException {
        List<CachedQuery> queries = new ArrayList<>(List.of(clockQuery, beginQuery));
        List<WriteBatch> allWrites = new ArrayList<>(statementCount);
        for (List<WriteBatch> writes : transactions) {
            for (WriteBatch write : writes) {
                queries.add(preparedWrites.getQuery(write));
                allWrites.add(write);
            }
            queries.addAll(List.of(preparedWrites.getCommitQuery(), clockQuery, beginQuery));
        }
        queries.removeLast();
        session.markPipelineInDoubt();
        ReplyHandler handler = new ReplyHandler();
        try {
            preparedWrites.executeQueries(
                    queries,
                    allWrites,
                    handler,
                    QueryExecutor.QUERY_SUPPRESS_BEGIN | QueryExecutor.QUERY_NO_BINARY_TRANSFER);
            return handler.createReply(null);
        } catch (SQLException e) {
            return handler.createReply(e);
        }
    }

    private final class ReplyHandler extends ResultHandlerBase {
        private final long sendNanos = System.nanoTime();
        private final List<long[]> committedRowCounts = new ArrayList<>();
        private final LongArrayList rowCounts = new LongArrayList();
        private final double[] clockSeconds = new double[transactions.size() + 1];
        private int clockCount;

        @Override
        public void handleWarning(SQLWarning warning) {}

        @Override
        public void handleResultRows(Query query, Field[] fields, List<Tuple> rows, @Nullable ResultCursor cursor) {
            clockSeconds[clockCount++] =
                    Double.parseDouble(new String(requireNonNull(rows.getFirst().get(0)), UTF_8));
        }

        @Override
        public void handleCommandStatus(String status, long rowCount, long oid) {
            if (status.equals("COMMIT")) {
                committedRowCounts.add(rowCounts.toLongArray());
                rowCounts.clear();
            } else if (!status.equals("BEGIN")) {
                rowCounts.add(rowCount);
            }
        }

        Reply createReply(@Nullable SQLException error) {
            long roundTripNanos = System.nanoTime() - sendNanos;
            int commitCount = committedRowCounts.size();
            // The bounds hold even if the server's clock was set in between.
            long[] offsets = new long[commitCount + 1];
            for (int i = 1; i < offsets.length; i++) {
                offsets[i] = i < clockCount
                        ? Math.clamp((long) ((clockSeconds[i] - clockSeconds[0]) * 1e9), offsets[i - 1], roundTripNanos)
                        : roundTripNanos;
            }
            long delayNanos = error == null ? Math.min(networkNanos, roundTripNanos - offsets[commitCount]) : 0;
            networkNanos = error == null ? delayNanos : networkNanos;
            List<Commit> commits = new ArrayList<>(commitCount);
            for (int i = 0; i < commitCount; i++) {
                // The last transaction ends with the round trip, so that a stall of the network shows in its latency.
                long endOffset = i == transactions.size() - 1 ? roundTripNanos : offsets[i + 1] + delayNanos;
                commits.add(new Commit(committedRowCounts.get(i), sendNanos + offsets[i], sendNanos + endOffset));
            }
            // An error in the last clock query belongs to no transaction. A lost connection shows again in the next
            // one.
            return new Reply(
                    commits,
                    commitCount == transactions.size() ? null : error,
                    sendNanos + offsets[commitCount],
                    offsets[commitCount]);
        }
    }
}
