package dbloadgen.engine;

import dbloadgen.database.RejectionClassifier;
import dbloadgen.database.Session;
import dbloadgen.model.HardChange;
import dbloadgen.model.Phase;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Supplies a sequence of transactions. One worker at a time holds a source, from the start of a transaction to its end.
 */
public interface TransactionSource {
    /** The number of occurrences of a hard change {@code pattern} on {@code table}. */
    record HardChangeCount(String table, HardChange pattern, long count) {}

    /** Configures a newly opened {@code session} for this source's transactions. */
    default void prepareSession(Session session) throws SQLException {
        session.prepareForWrites();
    }

    /**
     * Returns the next transaction, or null if there are no more in the current phase.
     *
     * @param session for queries; it has no open transaction
     * @param endSignal ends any wait when the run ends
     */
    @Nullable
    Transaction nextTransaction(Session session, ScheduledSlot slot, StopSignal endSignal) throws SQLException;

    /**
     * Returns whether {@link #nextTransaction} may be called although earlier transactions have not been sent. Their slots then end in
     * order, and {@link #abandonTransaction} discards all of them.
     */
    default boolean canGenerateAhead(Phase phase) {
        return false;
    }

    /** Called when the oldest pending transaction has completed as intended. Returns the hard changes that it contained.
     *
     * @param rowCounts the affected row count of each write
     * @param serviceNanos the time since the transaction was first sent
     */
    default List<HardChangeCount> onSuccess(long[] rowCounts, long serviceNanos) {
        return List.of();
    }

    /**
     * Discards the last transaction, which may be only partly generated. It will not be retried: it violated a
     * constraint, or its commit status is unknown. Returns whether the source can continue without it.
     */
    default boolean abandonTransaction() {
        return false;
    }

    /** Returns whether the oldest pending transaction, which has failed {@code failureCount} times before, may continue without the rows that caused {@code rejection}. */
    default boolean canSkipRows(RejectionClassifier.Rejection rejection, int failureCount) {
        return false;
    }

    /** Returns the oldest pending transaction without {@code rejectedRows} and the changes that depend on them. Called only after {@link #canSkipRows}. */
    default Transaction skipRows(List<RejectedRow> rejectedRows) {
        throw new UnsupportedOperationException();
    }

    /** Called at the end of each slot, whatever the outcome.
     *
     * @param serviceNanos the time since the transaction was first sent, or 0 if there was none
     */
    default void onSlotEnd(long serviceNanos) {}
}
