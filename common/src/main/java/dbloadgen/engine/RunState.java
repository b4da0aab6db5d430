package dbloadgen.engine;

import dbloadgen.metrics.MetricsRecorder;
import dbloadgen.metrics.Outage;
import dbloadgen.model.ChangeKind;
import dbloadgen.model.Script;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state that all workers of one job share. Times are in nanoseconds since {@link #startClock}. */
final class RunState {
    private static final int MAX_EMPTY_COMMITS = 10_000;

    private final Job job;
    private final CommitListener commitListener;
    private final MetricsRecorder metrics;
    private final RejectionTracker rejectionTracker;
    private final RateScheduler rateScheduler;
    private final SaturationMonitor saturationMonitor = new SaturationMonitor();
    private final OutageTracker outageTracker = new OutageTracker(Outage.Side.SOURCE);
    private final StopSignal endSignal = new StopSignal();
    private final StopSignal abortSignal = new StopSignal();
    private final Queue<TransactionSource> freeSources;
    private final AtomicLong unclaimedTransactions;
    private final AtomicLong uncommittedTransactions;
    private final AtomicReference<@Nullable String> failureMessage = new AtomicReference<>();
    private final AtomicReference<@Nullable String> firstScriptError = new AtomicReference<>();
    private final AtomicInteger workerCount = new AtomicInteger();
    private final AtomicInteger activeWorkerCount = new AtomicInteger();
    private final AtomicInteger idleWorkerCount = new AtomicInteger();
    private final AtomicInteger consecutiveEmptyCommits = new AtomicInteger();
    private long startNanos;
    private volatile StopSignal rateChangeSignal = endSignal.createChild();

    private final CommitTracker commitTracker;
    private final List<? extends RunMonitor> monitors;

    RunState(Job job, CommitListener commitListener, List<? extends RunMonitor> monitors) {
        this.commitListener = commitListener;
        this.monitors = monitors;
        this.commitTracker = new CommitTracker(job, outageTracker, commitListener);
        this.job = job;
        this.metrics = new MetricsRecorder(
                job.tableNames(),
                job.scriptSettings() != null
                        ? job.scriptSettings().config().scripts().stream()
                                .map(Script::name)
                                .toList()
                        : Stream.of(ChangeKind.values())
                                .map(ChangeKind::getLabel)
                                .toList(),
                job.scriptSettings() == null ? null : job.scriptSettings().recorderPlan());

        this.rejectionTracker = new RejectionTracker(metrics);
        this.freeSources = new ConcurrentLinkedQueue<>(job.sources());
        this.unclaimedTransactions = new AtomicLong(job.schedule().maxTransactions());
        this.uncommittedTransactions = new AtomicLong(job.schedule().maxTransactions());
        this.rateScheduler = new RateScheduler(
                job.schedule(),
                job.seed(),
                new OverdueTransactionTracker(
                        job.sources().size(), unclaimedTransactions::get, metrics::recordUnstarted));
    }

    void startClock() {
        startNanos = System.nanoTime();
        metrics.recordStartTime();
    }

    long getElapsedNanos() {
        return toElapsedNanos(System.nanoTime());
    }

    long toElapsedNanos(long nanoTime) {
        return nanoTime - startNanos;
    }

    int allocateWorkerId() {
        return workerCount.getAndIncrement();
    }

    int getWorkerCount() {
        return workerCount.get();
    }

    /** Returns the counter of workers that have committed a change or a script. */
    AtomicInteger getActiveWorkerCounter() {
        return activeWorkerCount;
    }

    /** Returns the counter of workers whose source was exhausted before their first commit. */
    AtomicInteger getIdleWorkerCounter() {
        return idleWorkerCount;
    }

    /**
     * Fails a job with a transaction limit after {@link #MAX_EMPTY_COMMITS} consecutive commits that changed no row.
     */
    void recordEmptyCommit() {
        if (consecutiveEmptyCommits.incrementAndGet() == MAX_EMPTY_COMMITS
                && job.schedule().maxTransactions() != Long.MAX_VALUE) {
            failJob(MAX_EMPTY_COMMITS + " consecutive transactions changed no row, so --transactions ("
                    + job.schedule().maxTransactions()
                    + ") cannot be reached. Use updateColumns whose initializers generate more than one value.");
        }
    }

    Job getJob() {
        return job;
    }

    CommitListener getCommitListener() {
        return commitListener;
    }

    CommitTracker getCommitTracker() {
        return commitTracker;
    }

    List<? extends RunMonitor> getMonitors() {
        return monitors;
    }

    MetricsRecorder getMetrics() {
        return metrics;
    }

    RejectionTracker getRejectionTracker() {
        return rejectionTracker;
    }

    RateScheduler getRateScheduler() {
        return rateScheduler;
    }

    SaturationMonitor getSaturationMonitor() {
        return saturationMonitor;
    }

    OutageTracker getOutageTracker() {
        return outageTracker;
    }

    /** Returns the signal after which no transaction begins. */
    StopSignal getEndSignal() {
        return endSignal;
    }

    /**
     * Returns a signal that is raised when the rate changes or the job ends. Get it before requesting the slot to wait
     * for.
     */
    StopSignal getRateChangeSignal() {
        return rateChangeSignal;
    }

    void setRate(double rate, long now) {
        StopSignal previousSignal = rateChangeSignal;
        rateScheduler.setRate(rate, now);
        rateChangeSignal = endSignal.createChild();
        previousSignal.raise();
    }

    /** Returns the signal, raised after the end signal, at which in-flight transactions are abandoned. */
    StopSignal getAbortSignal() {
        return abortSignal;
    }

    /**
     * Returns the sources that no worker holds. In a phase with fewer workers than sources, the workers rotate through
     * them.
     */
    Queue<TransactionSource> getFreeSources() {
        return freeSources;
    }

    boolean needsMoreTransactions() {
        return unclaimedTransactions.get() > 0 && !endSignal.isRaised();
    }

    /**
     * Reserves one of the job's remaining transactions. If this returns true, the caller must call {@link
     * #completeClaim}.
     */
    boolean claimTransaction() {
        return unclaimedTransactions.getAndUpdate(remaining -> Math.max(0, remaining - 1)) > 0;
    }

    long getUnclaimedCount() {
        return unclaimedTransactions.get();
    }

    boolean hasReachedTransactionLimit() {
        return uncommittedTransactions.get() == 0;
    }

    void completeClaim(boolean committed) {
        if (committed && consecutiveEmptyCommits.get() > 0) {
            consecutiveEmptyCommits.set(0);
        }
        if (!committed) {
            unclaimedTransactions.incrementAndGet();
        } else if (uncommittedTransactions.decrementAndGet() == 0) {
            endSignal.raise();
        }
    }

    /** Ends the job as failed. Only the first {@code message} is reported. */
    void failJob(String message) {
        failureMessage.compareAndSet(null, message);
        endSignal.raise();
    }

    /** Records a script error without ending the job. The first {@code message} is reported at the end. */
    void recordError(String message) {
        firstScriptError.compareAndSet(null, message);
    }

    @Nullable
    String getFailureMessage() {
        String error = firstScriptError.get();
        return failureMessage.get() != null || error == null
                ? failureMessage.get()
                : "At least one script failed. First error: " + error;
    }
}
