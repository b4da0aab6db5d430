package dbloadgen.lag;

import dbloadgen.database.DmlTemplate;
import dbloadgen.database.ReadOnlyFailureClassifier;
import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.database.WriteBatch;
import dbloadgen.engine.BackgroundTasks;
import dbloadgen.engine.StopSignal;
import dbloadgen.schema.HeartbeatTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Increments a sequence number in a row of the source's heartbeat table, on a thread that reconnects after a failure. */
final class HeartbeatWriter implements AutoCloseable {

    private static final Duration RETRY_INTERVAL = Duration.ofMillis(250);

    private final HeartbeatProbe probe;
    private final TargetPoller poller;
    private final Duration interval;
    private final DmlTemplate insertTemplate;
    private final DmlTemplate updateTemplate;
    private final StopSignal closeSignal = new StopSignal();
    private final StopSignal runEndSignal = new StopSignal();
    private final CountDownLatch finished = new CountDownLatch(1);

    /** The sequence number of the last heartbeat whose write has started. */
    private final AtomicLong lastSequence = new AtomicLong();

    private volatile long finalSequence = Long.MAX_VALUE;
    private volatile @Nullable String lastError;
    private boolean rowExists;

    HeartbeatWriter(SessionFactory source, HeartbeatProbe probe, TargetPoller poller, Duration interval) {
        this.probe = probe;
        this.interval = interval;
        this.poller = poller;
        insertTemplate = DmlTemplate.createInsert(probe.table, 2 * Long.BYTES, new double[] {0, Long.SIZE});
        updateTemplate = DmlTemplate.createUpdate(
                probe.table, List.of(HeartbeatTable.BEAT_COLUMN), 2 * Long.BYTES, new double[] {Long.SIZE}, false);
        BackgroundTasks.startDaemon(() -> {
            writeHeartbeats(source);
            finished.countDown();
        });
    }

    private void writeHeartbeats(SessionFactory source) {
        ReadOnlyFailureClassifier readOnlyClassifier = new ReadOnlyFailureClassifier();
        while (!closeSignal.isRaised()) {
            try (Session session = source.openUnpooled(true)) {
                readOnlyClassifier.checkSession(session);
                do {
                    writeNextHeartbeat(session);
                    lastError = null;
                } while (awaitNextHeartbeat());
                session.commitWrites(List.of(new WriteBatch(
                        DmlTemplate.createDelete(probe.table, Long.BYTES),
                        List.<Object[]>of(new Object[] {probe.rowId}))));
            } catch (SQLException e) {
                lastError = source.describeError(e);
                closeSignal.sleepUnlessRaised(RETRY_INTERVAL);
            }
        }
    }

    /** The final heartbeat follows the run's end at once. Returns false when closed. */
    private boolean awaitNextHeartbeat() {
        (lastSequence.get() < finalSequence ? runEndSignal : closeSignal).sleepUnlessRaised(interval);
        return !closeSignal.isRaised();
    }

    private void writeNextHeartbeat(Session session) throws SQLException {
        if (!hasFinalHeartbeatArrived()) {
            long sequence = lastSequence.incrementAndGet();
            Object[] row = rowExists ? new Object[] {sequence, probe.rowId} : new Object[] {probe.rowId, sequence};
            WriteBatch batch = new WriteBatch(rowExists ? updateTemplate : insertTemplate, List.<Object[]>of(row));
            // If the insert's commit is in doubt, the next update's row count shows whether the row exists.
            rowExists = true;
            rowExists = session.commitWrites(List.of(batch))[0] > 0;
            if (rowExists && (sequence <= finalSequence || probe.getOldestPendingTime() == Long.MAX_VALUE)) {
                probe.recordCommit(sequence, poller.getElapsedNanos());
                poller.wakeUp();
            }
        }
    }

    /** Makes the next heartbeat, which follows all commits of the run, the final one. */
    void markRunEnd() {
        finalSequence = lastSequence.get() + 1;
        runEndSignal.raise();
    }

    boolean hasFinalHeartbeatArrived() {
        return probe.getHighestArrivedSequence() >= finalSequence;
    }

    HeartbeatProbe getProbe() {
        return probe;
    }

    /** Returns why the last heartbeat could not be written or read, or null. */
    @Nullable
    String getLastError() {
        return lastError == null ? probe.getLastError() : lastError;
    }

    @Override
    public void close() {
        closeSignal.raise();
        runEndSignal.raise();
        try {
            if (!finished.await(1, TimeUnit.SECONDS)) {
                LoggerFactory.getLogger(HeartbeatWriter.class)
                        .debug("The heartbeat row {} was not deleted within 1 s", probe.rowId);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
