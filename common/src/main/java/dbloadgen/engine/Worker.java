package dbloadgen.engine;

import static java.util.Objects.requireNonNull;

import dbloadgen.database.SessionFactory;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Schedule;
import dbloadgen.model.WorkFailedException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One thread with one connection, which executes a transaction in each of its scheduled slots. */
final class Worker implements Runnable {

    private final int workerId;
    private final RunState runState;
    private final SessionFactory sessionFactory;
    private final ReconnectingSession connection;
    private final PipelinePlanner pipelinePlanner;
    private @Nullable TransactionSource source;
    private boolean hasCommitted;
    private boolean markedIdle;
    private volatile @Nullable TransactionExecutor currentExecutor;

    Worker(int workerId, RunState runState, SessionFactory sessionFactory) {
        this.workerId = workerId;
        this.runState = runState;
        this.sessionFactory = sessionFactory;
        this.connection = new ReconnectingSession(runState, sessionFactory);
        this.pipelinePlanner = new PipelinePlanner(workerId, runState);
    }

    ReconnectingSession getConnection() {
        return connection;
    }

    @Override
    public void run() {
        try {
            if (connection.getSessionIfOpen() == null) {
                connection.openSession();
            }
            processSlots();
        } catch (SQLException e) {
            if (!runState.getAbortSignal().isRaised()) {
                runState.failJob(sessionFactory.explainError(e));
            }
        } catch (WorkFailedException | BadInputException e) {
            runState.failJob(requireNonNull(e.getMessage()));
        } catch (OutOfMemoryError _) {
            runState.failJob(
                    "Java ran out of memory. Reduce workerBatchSize or workerThreads (preloadBatchSize or preloadThreads in a preload), or raise the heap limit, as in JAVA_OPTS=-Xmx4g.");
        } catch (RuntimeException | Error e) {
            if (!runState.getAbortSignal().isRaised()) {
                LoggerFactory.getLogger(Worker.class).error("A worker failed", e);
                runState.failJob("A worker failed: " + e);
            }
        }
    }

    private void processSlots() throws SQLException {
        Schedule schedule = runState.getJob().schedule();
        while (runState.needsMoreTransactions()) {
            StopSignal rateChangeSignal = runState.getRateChangeSignal();
            ScheduledSlot slot = runState.getRateScheduler().nextSlot(workerId, runState.getElapsedNanos());
            if (slot.changeCount() == 0) {
                releaseSource();
                waitUntil(slot.dueTime(), rateChangeSignal);
            } else if (!waitUntil(slot.dueTime(), rateChangeSignal)) {
                runState.getRateScheduler()
                        .rescheduleChanges(
                                slot,
                                runState.getRateScheduler().isExpired(slot) ? 0 : slot.changeCount(),
                                runState.getElapsedNanos());
            } else if (!executeSlot(slot)) {
                markIdle(slot);
                if (schedule.phases().size() == 1 || !runState.needsMoreTransactions()) {
                    return;
                }
                waitUntil(slot.phaseEnd(), rateChangeSignal);
            } else if (!slot.phase().isRateLimited()
                    && !schedule.transactionSleep().isZero()
                    && runState.needsMoreTransactions()) {
                waitUntil(
                        Math.min(
                                slot.phaseEnd(),
                                runState.getElapsedNanos()
                                        + schedule.transactionSleep().toNanos()),
                        rateChangeSignal);
            }
            if (slot.phase().workerCount() < runState.getJob().sources().size()) {
                releaseSource();
            }
        }
    }

    private boolean executeSlot(ScheduledSlot slot) throws SQLException {
        if (source == null) {
            source = runState.getFreeSources().remove();
        }
        if (currentExecutor != null && runState.getJob().connectsPerTransaction()) {
            connection.replaceSession();
        }
        TransactionExecutor executor =
                new TransactionExecutor(runState, sessionFactory, connection, source, pipelinePlanner);
        currentExecutor = executor;
        long startTime = runState.getElapsedNanos();
        long startDelay = slot.phase().isRateLimited() ? startTime - slot.dueTime() : 0;
        runState.getSaturationMonitor().recordStartDelay(startDelay);
        long startCpuNanos =
                startDelay < ScheduledSlot.LATE_THRESHOLD_NANOS ? 0 : SaturationMonitor.getThreadCpuNanos();
        try {
            return executor.executeSlot(slot);
        } finally {
            if (startDelay >= ScheduledSlot.LATE_THRESHOLD_NANOS) {
                runState.getSaturationMonitor()
                        .recordLateTransaction(
                                runState.getElapsedNanos() - startTime,
                                SaturationMonitor.getThreadCpuNanos() - startCpuNanos);
            }
            if (!hasCommitted && executor.getPending().hasCountedCommit()) {
                hasCommitted = true;
                runState.getActiveWorkerCounter().incrementAndGet();
                runState.getIdleWorkerCounter().addAndGet(markedIdle ? -1 : 0);
            }
        }
    }

    private void markIdle(ScheduledSlot slot) {
        if (runState.needsMoreTransactions()) {
            runState.getRateScheduler().markIdle(workerId, slot);
            runState.getIdleWorkerCounter().addAndGet(hasCommitted || markedIdle ? 0 : 1);
            markedIdle = true;
        }
    }

    private void releaseSource() {
        if (source != null) {
            runState.getFreeSources().add(source);
            source = null;
        }
    }

    /** Sleeps until {@code dueTime}. Returns false if the rate changed or the run ended first. */
    private boolean waitUntil(long dueTime, StopSignal rateChangeSignal) {
        return rateChangeSignal.sleepUnlessRaised(Duration.ofNanos(Math.max(0, dueTime - runState.getElapsedNanos())));
    }

    /** See {@link TransactionExecutor#claimCancelIfTimedOut}. */
    Optional<TimeoutGuard> claimCancelIfTimedOut(Duration timeout) {
        return Optional.ofNullable(currentExecutor).flatMap(executor -> executor.claimCancelIfTimedOut(timeout));
    }

    /** Records the in-flight transactions as abandoned. The engine calls this when it stops waiting for the worker. */
    void abandonTransaction() {
        TransactionExecutor executor = currentExecutor;
        if (executor != null) {
            executor.getPending().recordAbandoned();
        }
    }
}
