package dbloadgen.engine;

import static java.util.Objects.requireNonNull;

import dbloadgen.database.Failure;
import dbloadgen.database.ReadOnlyFailureClassifier;
import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.model.Phase;
import dbloadgen.model.Schedule;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A worker's session, which is reopened when its connection is lost. */
final class ReconnectingSession {
    private static final Duration RECONNECT_DELAY = Duration.ofMillis(100);

    /**
     * The connection counts as lost after this long without a response, or after {@code reconnectTimeout} if that is
     * longer.
     */
    private static final Duration MIN_NETWORK_TIMEOUT = Duration.ofMinutes(2);

    /** Determines on a new session the status of each in-doubt transaction of the lost session. */
    interface StatusResolver {
        List<CommitStatus> resolveStatuses(boolean oldSessionEnded) throws SQLException;
    }

    private final RunState runState;
    private String serverEpoch = "";
    private final SessionFactory sessionFactory;
    private volatile @Nullable Session session;
    private final ReadOnlyFailureClassifier readOnlyClassifier = new ReadOnlyFailureClassifier();
    private boolean isWriter;
    private boolean retriedWhileWritable;
    private long lastUseTime;

    ReconnectingSession(RunState runState, SessionFactory sessionFactory) {
        this.runState = runState;
        this.sessionFactory = sessionFactory;
        this.isWriter = runState.getJob().hasWrites();
    }

    void openSession() throws SQLException {
        session = sessionFactory.openDedicated(isWriter);
        readOnlyClassifier.checkSession(getSession());
        configureSession(false);
    }

    /** Closes the session, and opens another. A failure to connect is handled like a lost connection. */
    void replaceSession() {
        try {
            getSession().close();
            session = sessionFactory.openUnpooled(isWriter);
            readOnlyClassifier.checkSession(getSession());
            configureSession(false);
        } catch (SQLException e) {
            reconnect(e);
        }
    }

    private void configureSession(boolean isReconnect) throws SQLException {
        // A user's query can take arbitrarily long, so scripts have no network timeout.
        getSession()
                .initializeForWorker(
                        runState.getJob().scriptSettings() != null
                                ? Duration.ZERO
                                : Collections.max(List.of(
                                        MIN_NETWORK_TIMEOUT,
                                        runState.getJob().schedule().reconnectTimeout())));
        serverEpoch = runState.getCommitTracker().identifyServer(getSession(), isReconnect);
        runState.getJob().sources().getFirst().prepareSession(getSession());
        Job.ScriptSettings scriptSettings = runState.getJob().scriptSettings();
        if (runState.getJob().getScriptTimeout() != null) {
            getSession().getScriptChannel().enableTimeout();
        }
        if (scriptSettings != null && needsScriptTransactionIds()) {
            getSession().getScriptChannel().enableTransactionIds();
        }
    }

    /** The additional round trip lowers only the throughput of an unthrottled run, which omits it until it has reason not to. */
    private boolean needsScriptTransactionIds() {
        Schedule schedule = runState.getJob().schedule();
        return runState.getCommitTracker().hasReconnected()
                || sessionFactory.hasSeveralHosts()
                || schedule.maxTransactions() != Long.MAX_VALUE
                || schedule.phases().stream().allMatch(Phase::isRateLimited);
    }

    /** Returns what identifies the session's server since its last start. */
    String getServerEpoch() {
        return serverEpoch;
    }

    @Nullable
    Session getSessionIfOpen() {
        return session;
    }

    Session getSession() {
        return requireNonNull(session);
    }

    void recordSuccess(long now) {
        lastUseTime = now;
        retriedWhileWritable = false;
    }

    /**
     * Handles a write that failed with {@code readOnlyError}, and returns whether to retry it. If the server has been
     * demoted, blocks until the outage ends. A writable server gets one retry, since it may have been promoted after
     * the error.
     */
    boolean awaitWritable(SQLException readOnlyError) {
        if (!readOnlyClassifier.wasWritable()) {
            return false;
        }
        isWriter = true;
        try {
            readOnlyClassifier.checkSession(getSession());
            retriedWhileWritable = !retriedWhileWritable;
            return retriedWhileWritable;
        } catch (SQLException _) {
            reconnect(readOnlyError);
            return true;
        }
    }

    /** Reconnects after the loss of a connection that had no commit in flight. */
    void reconnect(SQLException cause) {
        reconnectAndResolve(cause, 0, _ -> List.of());
    }

    /**
     * Reconnects until it succeeds or the run ends, terminates the lost session on the server, and returns the status of each of its {@code inDoubtCount} in-doubt transactions.
     */
    List<CommitStatus> reconnectAndResolve(SQLException cause, int inDoubtCount, StatusResolver resolver) {
        Session lostSession = getSession();
        runState.getOutageTracker()
                .recordConnectionLost(runState.getElapsedNanos(), lastUseTime, sessionFactory.describeError(cause));
        do {
            getSession().abortConnection();
            boolean connected = false;
            try {
                session = sessionFactory.openUnpooled(isWriter);
                if (isWriter) {
                    // A standby may not have replayed the in-doubt transaction yet, so it must not be queried.
                    readOnlyClassifier.checkSession(getSession());
                }
                connected = true;
                runState.getOutageTracker().recordServerResponse(runState.getElapsedNanos());
                configureSession(true);
                boolean oldSessionEnded = getSession()
                        .terminateSession(
                                lostSession,
                                () -> runState.getAbortSignal().sleepUnlessRaised(RECONNECT_DELAY.dividedBy(10)));
                List<CommitStatus> statuses = resolver.resolveStatuses(oldSessionEnded);
                runState.getOutageTracker().recordRecovery(runState.getElapsedNanos());
                lastUseTime = runState.getElapsedNanos();
                return statuses;
            } catch (SQLException e) {
                Failure failure = sessionFactory.getDatabase().classifyFailure(e);
                if (failure == Failure.LOGIN
                        || (connected && (failure == Failure.OTHER || failure == Failure.ACCESS_DENIED))) {
                    runState.failJob(sessionFactory.explainError(e));
                    break;
                }
                runState.getOutageTracker().recordReconnectFailure(sessionFactory.describeError(e));
            }
        } while (awaitNextAttempt(inDoubtCount > 0));
        return Collections.nCopies(inDoubtCount, CommitStatus.UNKNOWN);
    }

    /**
     * Returns whether to try again. The attempts continue in the grace period if a commit is in doubt, or if other workers
     * have made the last transactions, since only a reconnect shows whether the server still has those.
     */
    private boolean awaitNextAttempt(boolean isInDoubt) {
        return runState.getEndSignal().sleepUnlessRaised(RECONNECT_DELAY)
                || ((isInDoubt || runState.hasReachedTransactionLimit())
                        && runState.getAbortSignal().sleepUnlessRaised(RECONNECT_DELAY));
    }
}
