package dbloadgen.command;

import static java.util.Objects.requireNonNull;

import dbloadgen.database.Database;
import dbloadgen.database.ReadSessionFactory;
import dbloadgen.database.Session;
import dbloadgen.engine.BackgroundTasks;
import dbloadgen.engine.StopSignal;
import dbloadgen.model.SqlCheck;
import dbloadgen.model.WorkFailedException;
import dbloadgen.model.Workload;
import dbloadgen.report.CheckResult;
import dbloadgen.report.NumberFormatter;
import dbloadgen.script.CheckViolationCollector;
import dbloadgen.script.SingleScriptRunner;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Samples one SQL check on one server throughout a run, on a thread and a connection of its own. */
final class PeriodicCheck implements AutoCloseable {
    private static final int MAX_LISTED_TIMES = 10;
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(200);

    /** How long a sample that is in progress at the end is awaited. */
    private static final Duration END_TIMEOUT = Duration.ofSeconds(10);

    private final SqlCheck check;
    private final ReadSessionFactory sessionFactory;
    private final String schema;
    private final String side;
    private final SingleScriptRunner runner;
    private final StopSignal endSignal = new StopSignal();
    private final StopSignal finishedSignal = new StopSignal();
    private final List<Double> failureSeconds = new ArrayList<>();

    private volatile @Nullable Session session;
    private long sampleCount;
    private long failureCount;
    private long errorCount;
    private double lastFailureSeconds;
    private String firstFinding = "";
    private String lastError = "";

    /** @param side "source" or "target" */
    PeriodicCheck(SqlCheck check, Workload workload, ReadSessionFactory sessionFactory, String schema, String side)
            throws SQLException {
        this.check = check;
        this.sessionFactory = sessionFactory;
        this.schema = schema;
        this.side = side;
        this.runner = new SingleScriptRunner(check.script(), (Database) sessionFactory.getDialect(), workload);
    }

    /**
     * Takes samples until one holds, so that the backlog of a preload does not count against the run. It returns after
     * {@code timeout} in any case.
     */
    void awaitBaseline(Duration timeout, StopSignal stopSignal) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            boolean isWaiting = true;
            while (isWaiting) {
                isWaiting = !takeSample().hasPassed()
                        && System.nanoTime() < deadline
                        && stopSignal.sleepUnlessRaised(RETRY_INTERVAL);
            }
        } catch (SQLException e) {
            throw new WorkFailedException("The check " + check.script().name() + " cannot run on the " + side + ". "
                    + sessionFactory.explainError(e));
        }
    }

    private CheckResult takeSample() throws SQLException {
        Session currentSession = session;
        if (currentSession == null) {
            currentSession = (Session) sessionFactory.attemptReadSession();
            session = currentSession;
            runner.prepareSession(currentSession, schema);
        }
        CheckViolationCollector violations = new CheckViolationCollector(check.expectedRows());
        runner.runInSnapshot(currentSession, violations, endSignal);
        return CheckResult.fromSqlCheck(check.script().name(), violations);
    }

    void startSampling() {
        long startNanos = System.nanoTime();
        long intervalNanos = requireNonNull(check.interval()).toNanos();
        BackgroundTasks.startDaemon(() -> {
            while (endSignal.sleepUnlessRaised(
                    Duration.ofNanos(intervalNanos - (System.nanoTime() - startNanos) % intervalNanos))) {
                recordSample(startNanos);
            }
            recordSample(startNanos);
            finishedSignal.raise();
        });
    }

    private void recordSample(long startNanos) {
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        try {
            recordOutcome(takeSample(), seconds);
        } catch (SQLException | WorkFailedException e) {
            closeSession();
            recordError(
                    e instanceof SQLException error
                            ? sessionFactory.describeError(error)
                            : String.valueOf(e.getMessage()));
        }
    }

    private synchronized void recordOutcome(CheckResult sample, double seconds) {
        sampleCount++;
        if (!sample.hasPassed()) {
            firstFinding = failureCount++ == 0 ? sample.finding() : firstFinding;
            lastFailureSeconds = seconds;
            if (failureSeconds.size() < MAX_LISTED_TIMES) {
                failureSeconds.add(seconds);
            }
        }
    }

    private synchronized void recordError(String message) {
        errorCount++;
        lastError = message;
    }

    /** Takes a last sample, and returns the verdict on all. */
    CheckResult finishSampling(boolean isStopped) {
        endSignal.raise();
        finishedSignal.sleepUnlessRaised(isStopped ? RETRY_INTERVAL : END_TIMEOUT);
        return createResult();
    }

    private synchronized CheckResult createResult() {
        String name = check.script().name() + " on the " + side;
        String errorText = errorCount == 0
                ? ""
                : " " + NumberFormatter.formatCount(errorCount, "sample") + " could not be taken: " + lastError + ".";
        if (failureCount > 0) {
            return new CheckResult(
                    name,
                    false,
                    "%s of %s failed, at %s s%s. The first was %s%s"
                            .formatted(
                                    NumberFormatter.formatNumber(failureCount),
                                    NumberFormatter.formatCount(sampleCount, "sample"),
                                    failureSeconds.stream()
                                            .map(PeriodicCheck::formatSeconds)
                                            .collect(Collectors.joining(", ")),
                                    failureCount > MAX_LISTED_TIMES
                                            ? " and so on until " + formatSeconds(lastFailureSeconds) + " s"
                                            : "",
                                    firstFinding,
                                    errorText));
        }
        return sampleCount <= errorCount
                ? CheckResult.createNotRun(
                        name, "only " + NumberFormatter.formatCount(sampleCount, "sample") + " completed." + errorText)
                : new CheckResult(
                        name,
                        true,
                        "it held in " + NumberFormatter.formatCount(sampleCount, "sample") + "." + errorText);
    }

    private static String formatSeconds(double seconds) {
        return String.format(Locale.ROOT, "%.1f", seconds);
    }

    private void closeSession() {
        Optional.ofNullable(session).ifPresent(Session::abortConnection);
        session = null;
    }

    @Override
    public void close() {
        endSignal.raise();
        closeSession();
    }
}
