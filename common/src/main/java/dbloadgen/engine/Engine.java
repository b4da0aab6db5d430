package dbloadgen.engine;

import dbloadgen.config.DurationParser;
import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.InputLimits;
import dbloadgen.model.Schedule;
import dbloadgen.model.WorkFailedException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs jobs, and ends each one on schedule even if the database stops responding. */
public final class Engine {
    /**
     * The statistics of a job, and its error if it failed.
     *
     * @param failureMessage null if the job succeeded
     * @param idleWorkerCount the number of workers whose source was exhausted before their first commit
     * @param longestPauseSeconds the longest time for which the whole process was suspended
     */
    public record JobResult(
            RunStats stats, @Nullable String failureMessage, int idleWorkerCount, double longestPauseSeconds) {}

    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** After the end of a job, the time allowed for open transactions to finish, and again for their cancellation. */
    private static final long GRACE_PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(1_500);

    private final SessionFactory sessionFactory;
    private final StopSignal stopSignal;
    private final CommitListener commitListener;
    private final @Nullable Instant startTime;

    /**
     * Creates an engine whose jobs end early when {@code stopSignal} is raised.
     *
     * @param startTime the earliest time at which a job starts once its workers are connected; null starts it
     *     immediately
     */
    public Engine(
            SessionFactory sessionFactory,
            StopSignal stopSignal,
            CommitListener commitListener,
            @Nullable Instant startTime) {
        this.startTime = startTime;
        this.commitListener = commitListener;
        this.sessionFactory = sessionFactory;
        this.stopSignal = stopSignal;
    }

    /** Connects all workers, starts the clock, and returns when the job has ended. */
    public JobResult runJob(Job job, List<? extends RunMonitor> monitors) {
        JobResult result = runWorkers(job, monitors);
        monitors.forEach(monitor -> monitor.onEnd(result));
        return result;
    }

    private JobResult runWorkers(Job job, List<? extends RunMonitor> monitors) {
        RunState runState = new RunState(job, commitListener, monitors);
        WorkerPool workerPool = new WorkerPool(runState, sessionFactory);
        try {
            workerPool.connectWorkers(stopSignal);
            if (startTime != null) {
                stopSignal.sleepUnlessRaised(Duration.ofMillis(Math.max(
                        0,
                        Math.min(
                                InputLimits.MAX_DURATION.toMillis(),
                                startTime.toEpochMilli() - System.currentTimeMillis()))));
            }
            if (stopSignal.isRaised()) {
                runState.getEndSignal().raise();
            }
            IntervalSampler sampler = new IntervalSampler(runState, monitors, sessionFactory.isEmbedded());
            runState.startClock();
            monitors.forEach(monitor -> monitor.onStart(job.schedule()));
            BackgroundTasks.startDaemon(() -> {
                while (runState.getEndSignal().sleepUnlessRaised(SaturationMonitor.PAUSE_PROBE_PERIOD)) {
                    runState.getSaturationMonitor().recordPauseProbe(runState.getElapsedNanos());
                }
            });
            return superviseWorkers(runState, workerPool, sampler);
        } catch (SQLException e) {
            throw new WorkFailedException(
                    "The database refused to set up a session: " + sessionFactory.describeError(e) + ".");
        } finally {
            runState.getEndSignal().raise();
            runState.getAbortSignal().raise();
            awaitLatch(workerPool.applyToSessions("close", Session::close), GRACE_PERIOD_NANOS / 3);
        }
    }

    private JobResult superviseWorkers(RunState runState, WorkerPool workerPool, IntervalSampler sampler) {
        Schedule schedule = runState.getJob().schedule();
        long deadlineNanos = schedule.duration().toNanos();
        Duration timeout = runState.getJob().getScriptTimeout();
        long tickNanos = timeout == null ? TICK_NANOS : TICK_NANOS / 4;
        CountDownLatch workersDone = workerPool.startWorkers();
        while (!awaitLatch(
                        workersDone,
                        Math.min(
                                tickNanos,
                                Math.min(deadlineNanos, sampler.getNextSampleTime()) - runState.getElapsedNanos()))
                && runState.getElapsedNanos() < deadlineNanos
                && !stopSignal.isRaised()
                && !runState.getEndSignal().isRaised()) {
            sampler.takeSample(runState.getElapsedNanos());
            if (timeout != null) {
                workerPool.cancelTimedOutScripts(timeout);
            }
            runState.getOutageTracker()
                    .findErrorIfDownFor(runState.getElapsedNanos(), schedule.reconnectTimeout())
                    .ifPresent(
                            cause -> runState.failJob("The connection was lost for longer than the reconnectTimeout of "
                                    + DurationParser.formatDuration(schedule.reconnectTimeout()) + ": " + cause
                                    + ". Check that the server is running."));
        }
        long endNanos = runState.getElapsedNanos();
        runState.getSaturationMonitor().recordPauseProbe(endNanos);
        boolean sourcesExhausted = workersDone.getCount() == 0
                && endNanos < deadlineNanos
                && !runState.getEndSignal().isRaised();
        runState.getEndSignal().raise();
        if (!sourcesExhausted) {
            runState.getSaturationMonitor()
                    .recordStartDelay(runState.getRateScheduler().getBacklogAge(endNanos));
            runState.getRateScheduler().recordBacklog(endNanos);
        }
        shutDownWorkers(runState, workerPool, workersDone);
        if (!stopSignal.isRaised()) {
            runState.getOutageTracker()
                    .findErrorIfDownFor(runState.getElapsedNanos(), Duration.ZERO)
                    .ifPresent(cause -> runState.failJob(
                            "The run ended during an outage: " + cause + ". Check that the server is running."));
        }
        if (workersDone.getCount() == 0) {
            checkIdleSources(runState);
        }
        RunStats stats = sampler.takeFinalSample(endNanos);
        if (stats.transactionCount() == 0
                && stats.unknownCount() > 0
                && !stats.outages().isEmpty()
                && !stopSignal.isRaised()) {
            runState.failJob("No transaction succeeded, because each lost its connection: "
                    + stats.outages().getLast().cause() + ".");
        }
        return new JobResult(
                stats,
                runState.getFailureMessage(),
                runState.getIdleWorkerCounter().get(),
                runState.getSaturationMonitor().getLongestPauseSeconds());
    }

    private void checkIdleSources(RunState runState) {
        try {
            if (!runState.getCommitTracker()
                    .checkIdleSources(sessionFactory, Duration.ofNanos(10 * GRACE_PERIOD_NANOS))) {
                runState.failJob(CommitTracker.LOST_ROWS_MESSAGE);
            }
        } catch (SQLException e) {
            runState.failJob("The commits before the outage could not be checked. " + sessionFactory.explainError(e));
        }
    }

    private void shutDownWorkers(RunState runState, WorkerPool workerPool, CountDownLatch workersDone) {
        if (!awaitLatch(workersDone, GRACE_PERIOD_NANOS)) {
            runState.getAbortSignal().raise();
            // Cancelling a statement rolls back its transaction.
            workerPool.applyToSessions("cancel", Session::cancelSession);
            if (!awaitLatch(workersDone, GRACE_PERIOD_NANOS)) {
                workerPool.abandonTransactions();
                workerPool.applyToSessions("abort", Session::abortConnection);
                runState.failJob(
                        "The database did not respond within " + TimeUnit.NANOSECONDS.toMillis(GRACE_PERIOD_NANOS)
                                + " ms of a cancel request, so its connections were aborted. Check the server and the network.");
            }
        }
    }

    /** Returns whether {@code latch} opened within {@code timeoutNanos}. An interrupt raises the stop signal. */
    private boolean awaitLatch(CountDownLatch latch, long timeoutNanos) {
        try {
            return latch.await(timeoutNanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            stopSignal.raise();
            return false;
        }
    }
}
