package dbloadgen.engine;

import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.metrics.LostCommits;
import java.sql.SQLException;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Remembers the commits of a job's sources, and reports those that the server has lost after it was replaced or restarted. */
final class CommitTracker {
    /** A commit that the server with {@code serverEpoch} acknowledged at {@code time}. See {@link CommitRecord}. */
    @SuppressWarnings("ArrayRecordComponent")
    record Acknowledgement(
            Transaction transaction,
            long[] rowCounts,
            long time,
            @Nullable String transactionId,
            LogPositionSampler.@Nullable Sample earlierPosition,
            String serverEpoch) {}

    static final String LOST_ROWS_MESSAGE =
            "The server lost rows that it had acknowledged, in a crash or a failover. Load the tables again.";

    private static final long MAX_HISTORY_BYTES = 64L << 20;

    private final IdentityHashMap<TransactionSource, CommitHistory> histories = new IdentityHashMap<>();
    private final Map<String, Long> lastTruncateTimes = new ConcurrentHashMap<>();
    private final LogPositionSampler positionSampler = new LogPositionSampler();
    private final AtomicInteger reconnectCount = new AtomicInteger();
    private final OutageTracker outageTracker;
    private final CommitListener commitListener;
    private volatile String latestEpoch = "";

    CommitTracker(Job job, OutageTracker outageTracker, CommitListener commitListener) {
        this.outageTracker = outageTracker;
        this.commitListener = commitListener;
        long totalBytes = Math.min(MAX_HISTORY_BYTES, Runtime.getRuntime().maxMemory() / 10);
        job.sources()
                .forEach(source -> histories.put(
                        source, new CommitHistory(totalBytes / job.sources().size())));
        if (job.scriptSettings() != null && job.hasWrites()) {
            positionSampler.startSampling();
        }
    }

    /** Returns what identifies the server of a new {@code session}. Without an epoch, each reconnect counts as another server. */
    String identifyServer(Session session, boolean isReconnect) {
        int count = isReconnect ? reconnectCount.incrementAndGet() : reconnectCount.get();
        String epoch = Objects.requireNonNullElse(session.getServerEpoch(), Integer.toString(count));
        latestEpoch = epoch;
        return epoch;
    }

    boolean hasReconnected() {
        return reconnectCount.get() > 0;
    }

    LogPositionSampler getPositionSampler() {
        return positionSampler;
    }

    /** Must be called before {@code transaction} is sent, since a TRUNCATE may take effect without a reply. */
    void recordAttempt(Transaction transaction, long now) {
        if (transaction instanceof Transaction.TableStatement statement && statement.truncates()) {
            lastTruncateTimes.put(statement.table().name(), now);
        }
    }

    /** Passes {@code acknowledgement} to the commit listener, and adds it to the history of {@code source}. */
    void addCommit(TransactionSource source, Acknowledgement acknowledgement) {
        long number = commitListener.onTransactionEnd(acknowledgement.transaction(), acknowledgement.rowCounts());
        long changeCount = acknowledgement.transaction().countChangedRows(acknowledgement.rowCounts());
        if (changeCount > 0) {
            CommitRecord commit = CommitRecord.fromAcknowledgement(acknowledgement, number, changeCount);
            if (commit.transactionId() == null
                    && (commit.evidence() == null
                            || commit.evidence().template().mayBeNoOpUpdate())) {
                positionSampler.startSampling();
            }
            Objects.requireNonNull(histories.get(source)).addCommit(commit, acknowledgement.serverEpoch());
        }
    }

    /**
     * Checks the source's commits if another server acknowledged them, and returns whether any is lost.
     *
     * @param inDoubt the later transactions that may have committed, and so may have changed their rows, newest first
     */
    boolean checkCommits(TransactionSource source, Session session, String serverEpoch, List<CommitRecord> inDoubt)
            throws SQLException {
        CommitHistory history = Objects.requireNonNull(histories.get(source));
        if (!hasReconnected() || !history.needsCheck(serverEpoch)) {
            return false;
        }
        List<CommitRecord> candidates = history.listNewestFirst(inDoubt);
        int offset = inDoubt.size();
        List<CommitRecord> commits = candidates.subList(offset, candidates.size());
        LostCommitFinder.Outcome outcome = new LostCommitFinder(session, lastTruncateTimes).findLostCommits(candidates);
        List<CommitRecord> lost = commits.subList(0, Math.max(0, outcome.lostCount() - offset));
        List<CommitRecord> suspects =
                commits.subList(0, Math.max(0, outcome.lostCount() + outcome.uncheckedCount() - offset));
        if (!suspects.isEmpty()) {
            outageTracker.recordLostCommits(new LostCommits(
                    lost.size(),
                    lost.stream().mapToLong(CommitRecord::changeCount).sum(),
                    RateScheduler.toSeconds(suspects.getLast().ackTime()),
                    RateScheduler.toSeconds(suspects.getFirst().ackTime()),
                    (long) suspects.size() - lost.size(),
                    history.isTruncated() && suspects.size() == commits.size()));
            commitListener.onTransactionsLost(
                    suspects.stream().map(CommitRecord::number).toList());
        }
        history.clearCommits();
        return !lost.isEmpty();
    }

    /**
     * After all workers have ended, checks the sources that have not run since the last reconnect. Returns false if one
     * has lost commits that it cannot do without, as a preload cannot.
     */
    boolean checkIdleSources(SessionFactory sessionFactory, Duration networkTimeout) throws SQLException {
        boolean recoverable = true;
        if (hasReconnected() && histories.values().stream().anyMatch(history -> history.needsCheck(latestEpoch))) {
            try (Session session = sessionFactory.openUnpooled(true)) {
                session.initializeForWorker(networkTimeout);
                String epoch = identifyServer(session, false);
                for (TransactionSource source : histories.keySet()) {
                    recoverable &= !checkCommits(source, session, epoch, List.of()) || source.abandonTransaction();
                }
            }
        }
        return recoverable;
    }
}
