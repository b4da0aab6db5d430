package dbloadgen.database;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends several transactions in one round trip. The server executes them in order, and skips those after the first error. */
public interface CommitPipeline {
    /**
     * When one transaction ran, as values of {@link System#nanoTime}. The period includes the network's round trip, but not the
     * time for which the transaction waited behind others.
     *
     * @param rowCounts the number of rows that each write changed
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Commit(long[] rowCounts, long startNanos, long endNanos) {}

    /**
     * The server's response.
     *
     * @param commits the leading transactions whose commits were acknowledged
     * @param error why the next transaction was not; null if all were
     * @param errorStartNanos when that transaction began
     * @param serverNanos the time that the server spent on {@code commits}
     */
    record Reply(List<Commit> commits, @Nullable SQLException error, long errorStartNanos, long serverNanos) {}

    /** Adds the transaction that consists of {@code writes}. Returns false if it needs a round trip of its own, or does not fit. */
    boolean addTransaction(List<WriteBatch> writes);

    int getTransactionCount();

    /** Sends the added transactions. If it throws, none was sent. */
    Reply sendTransactions() throws SQLException;
}
