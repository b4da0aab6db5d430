package dbloadgen.engine;

import static java.util.Objects.requireNonNull;

import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.database.WriteBatch;
import dbloadgen.model.WorkFailedException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/**
 * One worker's transactions that have no outcome yet, in the order in which they must complete. An error always belongs to the
 * first. After a connection loss, it determines which of them have committed.
 */
final class PendingTransactions {
    private final RunState runState;
    private final SessionFactory sessionFactory;
    private final ReconnectingSession connection;
    private final TransactionSource source;

    /** The engine's thread reads it too. */
    private final Deque<ScheduledTransaction> queue = new ConcurrentLinkedDeque<>();

    private LogPositionSampler.@Nullable Sample earlierPosition;
    private boolean hasCountedCommit;

    PendingTransactions(
            RunState runState,
            SessionFactory sessionFactory,
            ReconnectingSession connection,
            TransactionSource source) {
        this.runState = runState;
        this.sessionFactory = sessionFactory;
        this.connection = connection;
        this.source = source;
    }

    /** @param hasClaim whether {@link RunState#claimTransaction} has succeeded for {@code slot} already */
    void addSlot(ScheduledSlot slot, boolean hasClaim) {
        queue.add(new ScheduledTransaction(runState, source, slot, hasClaim));
    }

    boolean isEmpty() {
        return queue.isEmpty();
    }

    ScheduledTransaction getFirst() {
        return queue.getFirst();
    }

    ScheduledTransaction getLast() {
        return queue.getLast();
    }

    /** Returns whether the first transaction has run for longer than {@code timeout}. Any thread may call this. */
    boolean isTimedOut(Duration timeout) {
        ScheduledTransaction first = queue.peekFirst();
        return first != null && !first.hasOutcome() && first.getElapsedNanos() > timeout.toNanos();
    }

    /** Checks the source's earlier commits if the server has changed, and samples the log position. */
    void prepareAttempt() throws SQLException {
        discardIfCommitsLost(List.of());
        earlierPosition = runState.getCommitTracker()
                .getPositionSampler()
                .getSample(connection.getSession(), runState.getElapsedNanos());
    }

    void markInDoubt(int transactionCount) {
        queue.stream().limit(transactionCount).forEach(scheduled -> scheduled.setMayBeCommitted(true));
    }

    void discardTransactions() {
        queue.forEach(ScheduledTransaction::discardTransaction);
    }

    /** Returns whether a transaction committed and is included in the transaction count. */
    boolean hasCountedCommit() {
        return hasCountedCommit;
    }

    void clearInDoubt() {
        queue.forEach(scheduled -> scheduled.setMayBeCommitted(false));
    }

    void completeFirst(long[] rowCounts, long endTime, @Nullable String transactionId) {
        ScheduledTransaction first = queue.getFirst();
        connection.recordSuccess(endTime);
        CommitTracker.Acknowledgement acknowledgement = new CommitTracker.Acknowledgement(
                requireNonNull(first.getTransaction()),
                rowCounts,
                endTime,
                transactionId,
                earlierPosition,
                connection.getServerEpoch());
        try {
            hasCountedCommit |= first.recordSuccess(acknowledgement, sessionFactory.getDatabase());
        } catch (WorkFailedException e) {
            // The journal has failed. The later commits of the same round trip must still be counted.
            runState.failJob(e.getMessage());
        }
        removeFirst();
    }

    /** Ends the first slot. Its transaction counts as abandoned unless it has an outcome. */
    void removeFirst() {
        ScheduledTransaction first = queue.getFirst();
        try {
            first.recordAbandoned();
        } finally {
            queue.removeFirst();
            source.onSlotEnd(first.getElapsedNanos());
        }
    }

    /** Discards the generated transactions, whose slots get new ones. Returns whether the source can continue without them. */
    boolean abandonTransactions() {
        for (ScheduledTransaction scheduled : queue) {
            Transaction transaction = scheduled.getTransaction();
            if (transaction != null && transaction.isReplaceable()) {
                scheduled.discardTransaction();
            }
        }
        return source.abandonTransaction();
    }

    /** Reconnects, and ends the slots of the in-doubt transactions that were not rolled back. Returns whether one is to be retried. */
    boolean recoverFromConnectionLoss(SQLException connectionError) {
        Session.InDoubtCommit inDoubtCommit = connection.getSession().getInDoubtCommit();
        List<List<WriteBatch>> inDoubtWrites = queue.stream()
                .filter(ScheduledTransaction::mayBeCommitted)
                .map(ScheduledTransaction::getWrites)
                .toList();
        long startTime = runState.getElapsedNanos() - queue.getFirst().getElapsedNanos();
        List<CommitStatus> statuses = connection.reconnectAndResolve(
                connectionError,
                inDoubtWrites.size(),
                oldSessionEnded -> resolveStatuses(inDoubtWrites, inDoubtCommit, oldSessionEnded));
        for (CommitStatus status : statuses) {
            ScheduledTransaction first = queue.getFirst();
            if (status == CommitStatus.ROLLED_BACK
                    || (status == CommitStatus.COMMITTED
                            && requireNonNull(first.getTransaction()).resumeAfterCommit())) {
                clearInDoubt();
                return true;
            }
            first.markStarted(startTime);
            if (status == CommitStatus.COMMITTED) {
                completeFirst(
                        requireNonNull(inDoubtCommit).getRowCounts(first.getWrites()),
                        runState.getElapsedNanos(),
                        inDoubtCommit.transactionId());
            } else {
                if (!source.abandonTransaction()) {
                    runState.failJob(sessionFactory.explainError(connectionError));
                }
                removeFirst();
            }
        }
        if (statuses.contains(CommitStatus.UNKNOWN)) {
            discardTransactions();
        }
        return statuses.isEmpty();
    }

    private List<CommitStatus> resolveStatuses(
            List<List<WriteBatch>> inDoubtWrites,
            Session.@Nullable InDoubtCommit inDoubtCommit,
            boolean oldSessionEnded)
            throws SQLException {
        // A server that lacks an earlier commit cannot have these.
        boolean lostEarlierCommits = discardIfCommitsLost(inDoubtWrites.reversed().stream()
                .map(writes -> CommitRecord.fromInDoubtCommit(
                        writes, requireNonNull(inDoubtCommit), runState.getElapsedNanos(), earlierPosition))
                .toList());
        return lostEarlierCommits || inDoubtCommit == null
                ? Collections.nCopies(inDoubtWrites.size(), CommitStatus.ROLLED_BACK)
                : InDoubtResolver.resolveStatuses(
                        connection.getSession(), inDoubtWrites, inDoubtCommit, oldSessionEnded);
    }

    /** If the server has lost commits of the source, makes it read its keys again. Returns whether it has lost any. */
    private boolean discardIfCommitsLost(List<CommitRecord> inDoubtNewestFirst) throws SQLException {
        boolean hasLostCommits = runState.getCommitTracker()
                .checkCommits(source, connection.getSession(), connection.getServerEpoch(), inDoubtNewestFirst);
        if (hasLostCommits && !abandonTransactions()) {
            runState.failJob(CommitTracker.LOST_ROWS_MESSAGE);
        }
        return hasLostCommits;
    }

    /** Records the transactions without an outcome as abandoned. Any thread may call this. */
    void recordAbandoned() {
        queue.forEach(ScheduledTransaction::recordAbandoned);
    }
}
