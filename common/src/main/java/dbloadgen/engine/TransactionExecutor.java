package dbloadgen.engine;

import static java.util.Objects.requireNonNull;

import dbloadgen.database.CommitPipeline;
import dbloadgen.database.Failure;
import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.model.WorkFailedException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Executes the transaction of one slot, and any that share its round trip. It retries each until it has committed exactly once or
 * is abandoned.
 */
final class TransactionExecutor {
    private static final int MAX_ATTEMPTS = 50;
    private static final int MAX_BACKOFF_MILLIS = 250;

    private final RunState runState;
    private final SessionFactory sessionFactory;
    private final ReconnectingSession connection;
    private final TransactionSource source;
    private final PipelinePlanner pipelinePlanner;
    private final TimeoutGuard timeoutGuard = new TimeoutGuard();

    private final PendingTransactions pending;
    private boolean isFirstAttempt = true;

    TransactionExecutor(
            RunState runState,
            SessionFactory sessionFactory,
            ReconnectingSession connection,
            TransactionSource source,
            PipelinePlanner pipelinePlanner) {
        this.runState = runState;
        this.sessionFactory = sessionFactory;
        this.connection = connection;
        this.source = source;
        this.pipelinePlanner = pipelinePlanner;
        this.pending = new PendingTransactions(runState, sessionFactory, connection, source);
    }

    PendingTransactions getPending() {
        return pending;
    }

    /** Returns false if the source had no transaction, or the job's transaction limit was reached. */
    boolean executeSlot(ScheduledSlot slot) throws SQLException {
        pending.addSlot(slot, false);
        try {
            do {
                try {
                    if (!executeAttempt(pending.getFirst())) {
                        return false;
                    }
                } catch (SQLException e) {
                    handleFailure(pending.getFirst(), e);
                } catch (WorkFailedException e) {
                    handleWorkFailure(pending.getFirst(), e);
                }
            } while (!pending.isEmpty() && !runState.getEndSignal().isRaised());
            return true;
        } finally {
            while (!pending.isEmpty()) {
                pending.removeFirst();
            }
        }
    }

    private boolean executeAttempt(ScheduledTransaction first) throws SQLException {
        boolean mayPipeline = isFirstAttempt;
        isFirstAttempt = false;
        Session session = connection.getSession();
        pending.prepareAttempt();
        if (first.getTransaction() == null && !first.fetchTransaction(session)) {
            return false;
        }
        first.skipRejectedRows(session);
        CommitPipeline pipeline = mayPipeline ? fillPipeline(session) : null;
        if (pipeline != null) {
            sendPipeline(pipeline);
            return true;
        }
        Transaction transaction = requireNonNull(first.getTransaction());
        long startTime = runState.getElapsedNanos();
        first.markStarted(startTime);
        first.setMayBeCommitted(transaction.mayCommitChanges());
        runState.getCommitTracker().recordAttempt(transaction, startTime);
        timeoutGuard.beginAttempt(session);
        long[] rowCounts;
        try {
            rowCounts = transaction.execute(session, runState.getEndSignal());
        } finally {
            timeoutGuard.endAttempt();
        }
        long endTime = runState.getElapsedNanos();
        pipelinePlanner.recordServiceTime(endTime - startTime);
        pending.completeFirst(rowCounts, endTime, session.getLastTransactionId());
        return true;
    }

    private @Nullable CommitPipeline fillPipeline(Session session) throws SQLException {
        try {
            return pipelinePlanner.fillPipeline(pending, source, session);
        } catch (SQLException e) {
            // The source is in the middle of a transaction, and can abandon only all of them.
            pending.discardTransactions();
            throw e;
        }
    }

    private void sendPipeline(CommitPipeline pipeline) throws SQLException {
        // If no reply ever arrives, the wait counts as the first transaction's latency.
        pending.getFirst().markStarted(runState.getElapsedNanos());
        pending.markInDoubt(pipeline.getTransactionCount());
        CommitPipeline.Reply reply;
        try {
            reply = pipeline.sendTransactions();
        } catch (SQLException e) {
            pending.clearInDoubt();
            throw e;
        }
        for (CommitPipeline.Commit commit : reply.commits()) {
            pending.getFirst().setStartTime(runState.toElapsedNanos(commit.startNanos()));
            pending.completeFirst(commit.rowCounts(), runState.toElapsedNanos(commit.endNanos()), null);
        }
        if (reply.error() != null) {
            pending.getFirst().markStarted(runState.toElapsedNanos(reply.errorStartNanos()));
            throw reply.error();
        }
        pipelinePlanner.recordServiceTime(reply.serverNanos() / reply.commits().size());
    }

    private void handleWorkFailure(ScheduledTransaction first, WorkFailedException error) throws SQLException {
        if (first.getTransaction() == null) {
            throw error;
        }
        pending.clearInDoubt();
        recordError(Failure.OTHER, first);
        rollBack();
        failFirst(error.getMessage());
    }

    /** Records {@code error}, and ends the slot of {@code first} unless its transaction is to be retried. */
    private void handleFailure(ScheduledTransaction first, SQLException error) throws SQLException {
        Failure classifiedFailure = sessionFactory.getDatabase().classifyFailure(error);
        Failure failure = timeoutGuard.hasExpired() && classifiedFailure != Failure.CONNECTION
                ? Failure.TIMEOUT
                : classifiedFailure;
        if (failure != Failure.CONNECTION || connection.getSession().getInDoubtCommit() == null) {
            pending.clearInDoubt();
        }
        if (runState.getAbortSignal().isRaised()) {
            return;
        }
        LoggerFactory.getLogger(TransactionExecutor.class)
                .atDebug()
                .log(() -> "An attempt failed: " + sessionFactory.describeError(error));
        if (first.acceptRejection(
                sessionFactory.getDatabase().findRejection(error), sessionFactory.explainError(error))) {
            rollBack();
            if (first.countFailedAttempt() == MAX_ATTEMPTS) {
                failFirst(sessionFactory.explainError(error));
            }
            return;
        }
        recordError(failure, first);
        if (failure != Failure.CONNECTION) {
            rollBack();
        } else if (!pending.recoverFromConnectionLoss(error)) {
            return;
        }
        prepareRetry(
                error, failure == Failure.READ_ONLY && connection.awaitWritable(error) ? Failure.CONNECTION : failure);
    }

    private void recordError(Failure failure, ScheduledTransaction scheduled) {
        Transaction transaction = scheduled.getTransaction();
        runState.getMetrics()
                .recordError(failure.getLabel(), transaction == null ? Set.of() : transaction.getOperationNames());
    }

    private void prepareRetry(SQLException error, Failure failure) {
        Transaction transaction = pending.getFirst().getTransaction();
        String location = transaction == null ? "" : transaction.getErrorLocation();
        int attemptCount = pending.getFirst().countFailedAttempt();
        if (attemptCount == MAX_ATTEMPTS || !canRetry(transaction, failure)) {
            failFirst(location
                    + (failure == Failure.TIMEOUT
                            ? "The script was cancelled at its timeout."
                            : sessionFactory.explainError(error)));
            return;
        }
        long maxBackoffMillis = failure == Failure.CONFLICT ? Math.min(MAX_BACKOFF_MILLIS, 1L << attemptCount) : 1;
        if (runState.getEndSignal()
                .sleepUnlessRaised(Duration.ofMillis(ThreadLocalRandom.current().nextLong(maxBackoffMillis)))) {
            runState.getMetrics().recordRetry();
        }
    }

    private void failFirst(String message) {
        pending.getFirst().recordFailure();
        if (timeoutGuard.hasExpired() || runState.getJob().continuesOnError()) {
            runState.recordError(message);
        } else {
            runState.failJob(message);
        }
        pending.removeFirst();
    }

    private boolean canRetry(@Nullable Transaction transaction, Failure failure) {
        boolean isTransient = failure == Failure.CONNECTION || failure == Failure.CONFLICT;
        boolean isKeyViolation = failure == Failure.DUPLICATE_KEY || failure == Failure.FOREIGN_KEY;
        boolean needsReplacement =
                transaction == null ? isKeyViolation || isTransient : isKeyViolation && transaction.isReplaceable();
        return needsReplacement ? pending.abandonTransactions() : isTransient;
    }

    private void rollBack() throws SQLException {
        try {
            connection.getSession().rollback();
        } catch (SQLException e) {
            if (sessionFactory.getDatabase().classifyFailure(e) != Failure.CONNECTION) {
                throw e;
            }
            connection.reconnect(e);
        }
    }

    /** Returns the guard to cancel through, if the transaction has run for longer than {@code timeout}. */
    Optional<TimeoutGuard> claimCancelIfTimedOut(Duration timeout) {
        return pending.isTimedOut(timeout) && timeoutGuard.claimCancel() ? Optional.of(timeoutGuard) : Optional.empty();
    }
}
