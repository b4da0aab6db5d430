package dbloadgen.engine;

import static java.util.Objects.requireNonNull;

import dbloadgen.database.Database;
import dbloadgen.database.DmlTemplate;
import dbloadgen.database.RejectionClassifier;
import dbloadgen.database.Session;
import dbloadgen.database.WriteBatch;
import dbloadgen.metrics.MetricsRecorder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The state of the transaction in one scheduled slot. It records the transaction's outcome exactly once. */
final class ScheduledTransaction {
    private final RunState runState;
    private final TransactionSource source;
    private final ScheduledSlot slot;

    /** The thread that sets this records the outcome: the worker, or the engine when it abandons an unresponsive worker. */
    private final AtomicBoolean outcomeRecorded = new AtomicBoolean();

    private volatile @Nullable Transaction transaction;
    private volatile boolean mayBeCommitted;
    private volatile long startTime = -1;
    private volatile boolean hasClaim;

    /** Whether the transaction failed but still consumes its slot and counts toward the transaction limit. */
    private volatile boolean slotConsumed;

    private int failedAttemptCount;
    private final List<RejectionTracker.Entry> rejections = new ArrayList<>();

    /** The error message of a rejection whose rows have not been found yet. */
    private @Nullable String rejectionMessage;

    /** @param hasClaim whether {@link RunState#claimTransaction} has succeeded for it already */
    ScheduledTransaction(RunState runState, TransactionSource source, ScheduledSlot slot, boolean hasClaim) {
        this.runState = runState;
        this.source = source;
        this.slot = slot;
        this.hasClaim = hasClaim;
    }

    ScheduledSlot getSlot() {
        return slot;
    }

    /** Returns null before {@link #fetchTransaction} and after {@link #discardTransaction}. */
    @Nullable
    Transaction getTransaction() {
        return transaction;
    }

    List<WriteBatch> getWrites() {
        Transaction currentTransaction = transaction;
        return currentTransaction == null ? List.of() : currentTransaction.writes();
    }

    /** Gets the transaction from the source. Returns false if it has none, or the job's transaction limit has been reached. */
    boolean fetchTransaction(Session session) throws SQLException {
        Transaction nextTransaction = source.nextTransaction(session, slot, runState.getEndSignal());
        hasClaim = hasClaim || (nextTransaction != null && runState.claimTransaction());
        transaction = hasClaim ? nextTransaction : null;
        return transaction != null;
    }

    /** Forgets a transaction that has not committed, so that another one is fetched for the slot. */
    void discardTransaction() {
        transaction = null;
        rejectionMessage = null;
        mayBeCommitted = false;
    }

    /** Returns whether {@code error} rejects rows that the transaction can do without. The next attempt then begins with {@link #skipRejectedRows}. */
    boolean acceptRejection(RejectionClassifier.@Nullable Rejection rejection, String errorMessage) {
        boolean accepts = rejection != null && transaction != null && source.canSkipRows(rejection, failedAttemptCount);
        rejectionMessage = accepts ? errorMessage : rejectionMessage;
        return accepts;
    }

    void skipRejectedRows(Session session) throws SQLException {
        String message = rejectionMessage;
        if (message != null) {
            List<WriteBatch> writes = getWrites();
            List<RejectedRow> rejectedRows = RejectedRowFinder.findRejectedRows(session, writes);
            for (RejectedRow row : rejectedRows) {
                DmlTemplate template = writes.get(row.writeIndex()).template();
                rejections.add(new RejectionTracker.Entry(
                        template.getTable().name(), template.getKind(), row.ruleName(), message));
            }
            transaction = source.skipRows(rejectedRows);
            rejectionMessage = null;
        }
    }

    /** Sets the time from which the service time counts, unless an earlier attempt has set it. */
    void markStarted(long time) {
        if (startTime < 0) {
            startTime = time;
        }
    }

    void setStartTime(long time) {
        startTime = time;
    }

    /** Returns the time since the first attempt began, or 0 if none has. */
    long getElapsedNanos() {
        return startTime < 0 ? 0 : runState.getElapsedNanos() - startTime;
    }

    boolean mayBeCommitted() {
        return mayBeCommitted;
    }

    void setMayBeCommitted(boolean value) {
        mayBeCommitted = value;
    }

    /** Counts a failed attempt, and returns their number. */
    int countFailedAttempt() {
        return ++failedAttemptCount;
    }

    boolean hasOutcome() {
        return outcomeRecorded.get();
    }

    void recordFailure() {
        runState.getMetrics().recordFailure();
        slotConsumed = true;
    }

    /** Records the transaction's completion. Returns whether it is included in the transaction count. */
    boolean recordSuccess(CommitTracker.Acknowledgement acknowledgement, Database database) {
        if (outcomeRecorded.getAndSet(true)) {
            return false;
        }
        Transaction completedTransaction = acknowledgement.transaction();
        long[] rowCounts = acknowledgement.rowCounts();
        long endTime = acknowledgement.time();
        MetricsRecorder metrics = runState.getMetrics();
        long latencyNanos = computeLatency(endTime);
        long workCount = completedTransaction.recordCompletion(rowCounts, latencyNanos, metrics);
        if (!rejections.isEmpty()) {
            runState.getRejectionTracker().recordRejections(rejections).ifPresent(runState::failJob);
        }
        long noOpCount = slot.changeCount() - workCount;
        metrics.recordUnmatched(WriteBatch.countUnmatchedRows(completedTransaction.writes(), rowCounts, database));
        // A transaction that changed no row does not appear in the database's log, so it is not counted.
        boolean isCounted = workCount > 0;
        if (isCounted) {
            metrics.recordLatency(latencyNanos, endTime - startTime);
            metrics.recordCommit();
        } else if (rowCounts.length > 0) {
            runState.recordEmptyCommit();
        }
        WriteBatch.findExcessRows(completedTransaction.writes(), rowCounts)
                .ifPresent(message -> runState.failJob(message + " The transaction had been committed."));
        if (noOpCount > 0 && slot.phase().isRateLimited()) {
            runState.getRateScheduler().rescheduleNoOpChanges(slot, noOpCount, endTime);
        }
        List<TransactionSource.HardChangeCount> hardChanges = source.onSuccess(rowCounts, endTime - startTime);
        for (TransactionSource.HardChangeCount hardChange : hardChanges) {
            metrics.recordHardChange(hardChange.table(), hardChange.pattern().getConfigKey(), hardChange.count());
        }
        runState.completeClaim(isCounted);
        runState.getCommitTracker().addCommit(source, acknowledgement);
        for (RunMonitor monitor : runState.getMonitors()) {
            monitor.onCommit(completedTransaction, rowCounts, hardChanges);
        }
        return isCounted;
    }

    /**
     * Records a transaction that is not known to have committed. Its latency is recorded too, so that a stall at the end of the run
     * is visible.
     */
    void recordAbandoned() {
        if (outcomeRecorded.getAndSet(true)) {
            return;
        }
        long now = runState.getElapsedNanos();
        Optional.ofNullable(transaction).ifPresent(abandoned -> abandoned.recordEarlierCommits(runState.getMetrics()));
        if (mayBeCommitted) {
            runState.getMetrics().recordUnknownCommit();
            runState.getCommitListener().onTransactionEnd(requireNonNull(transaction), null);
        }
        if (startTime >= 0) {
            runState.getMetrics().recordLatency(computeLatency(now), now - startTime);
            runState.getSaturationMonitor().recordStartDelay(slot.phase().isRateLimited() ? now - slot.dueTime() : 0);
        }
        if (hasClaim) {
            // A transaction that may have committed must not be made up for.
            runState.completeClaim(slotConsumed || mayBeCommitted);
        }
        runState.getRateScheduler().rescheduleChanges(slot, slotConsumed ? 0 : slot.changeCount(), now);
    }

    private long computeLatency(long now) {
        return now - (slot.phase().isRateLimited() ? slot.dueTime() : startTime);
    }
}
