package dbloadgen.engine;

import dbloadgen.database.CommitPipeline;
import dbloadgen.database.Session;
import dbloadgen.database.WriteBatch;
import dbloadgen.model.StableHash;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Selects the transactions that share one worker's next round trip. It takes only transactions that are due, and only as many as
 * the server is expected to execute in {@link #TARGET_ROUND_TRIP_NANOS}.
 */
final class PipelinePlanner {
    private static final long TARGET_ROUND_TRIP_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    /** A transaction that takes longer gains too little from sharing a round trip. */
    private static final long MAX_SERVICE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final int workerId;
    private final RunState runState;
    private final boolean enabled;

    /**
     * The index of the transaction that changes each key. Transactions of one round trip must change different rows, so that after
     * a lost connection the rows of each show whether it committed.
     */
    private final Long2IntOpenHashMap indexesByKey = new Long2IntOpenHashMap();

    private long serviceNanos = Long.MAX_VALUE;

    PipelinePlanner(int workerId, RunState runState) {
        this.workerId = workerId;
        this.runState = runState;
        this.enabled = runState.getJob().schedule().transactionSleep().isZero()
                && runState.getMonitors().stream().noneMatch(RunMonitor::needsCommitTimes);
        indexesByKey.defaultReturnValue(-1);
    }

    /** Records the time that each of the last transactions took. */
    void recordServiceTime(long nanos) {
        serviceNanos = Math.max(1, nanos);
    }

    /**
     * Appends further transactions of {@code source} to {@code pending}, which holds one. Returns the pipeline that has all of them
     * except possibly the last, or null if the first is to be sent alone.
     */
    @Nullable
    CommitPipeline fillPipeline(PendingTransactions pending, TransactionSource source, Session session)
            throws SQLException {
        ScheduledSlot firstSlot = pending.getFirst().getSlot();
        long depth = enabled && source.canGenerateAhead(firstSlot.phase()) ? computeDepth(firstSlot) : 1;
        CommitPipeline pipeline = depth > 1 ? session.beginCommitPipeline() : null;
        if (pipeline == null) {
            return null;
        }
        indexesByKey.clear();
        int count = 0;
        while (addKeys(pending.getLast().getWrites(), count)
                && pipeline.addTransaction(pending.getLast().getWrites())) {
            if (++count == depth || !appendNextTransaction(pending, source, session)) {
                break;
            }
        }
        return count > 1 ? pipeline : null;
    }

    private long computeDepth(ScheduledSlot slot) {
        long remainingNanos = slot.phaseEnd() - runState.getElapsedNanos();
        // The last transactions under a limit are left to all workers.
        long claimCount =
                runState.getUnclaimedCount() / (2L * runState.getJob().sources().size());
        return serviceNanos > MAX_SERVICE_NANOS
                ? 1
                : Math.min(
                        Math.min(claimCount, remainingNanos / serviceNanos),
                        Math.max(2, TARGET_ROUND_TRIP_NANOS / serviceNanos));
    }

    private boolean appendNextTransaction(PendingTransactions pending, TransactionSource source, Session session)
            throws SQLException {
        ScheduledSlot firstSlot = pending.getFirst().getSlot();
        if (!source.canGenerateAhead(firstSlot.phase()) || !runState.claimTransaction()) {
            return false;
        }
        ScheduledSlot slot =
                runState.getRateScheduler().pollOverdueSlot(workerId, firstSlot, runState.getElapsedNanos());
        if (slot == null) {
            runState.completeClaim(false);
            return false;
        }
        pending.addSlot(slot, true);
        return pending.getLast().fetchTransaction(session);
    }

    /** Returns false if an earlier transaction changes one of the rows of {@code writes}. */
    private boolean addKeys(List<WriteBatch> writes, int index) {
        for (WriteBatch write : writes) {
            int tableHash = write.template().getTable().name().hashCode();
            for (int row = 0; row < write.rows().size(); row++) {
                Object[] oldKey = write.getKey(row, false);
                Object[] newKey = write.getKey(row, true);
                if (!addKey(tableHash, oldKey, index)
                        || (!Arrays.equals(oldKey, newKey) && !addKey(tableHash, newKey, index))) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean addKey(int tableHash, Object[] key, int index) {
        int previousIndex = indexesByKey.put(StableHash.hashKey(key) + tableHash, index);
        return previousIndex < 0 || previousIndex == index;
    }
}
