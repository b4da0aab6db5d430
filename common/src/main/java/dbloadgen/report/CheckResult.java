package dbloadgen.report;

import static java.util.Objects.requireNonNull;

import dbloadgen.experiment.RateSearchResult;
import dbloadgen.metrics.LagStats;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.Thresholds;
import dbloadgen.script.CheckViolationCollector;
import dbloadgen.verify.VerifyResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one check: a threshold, an SQL check, a verification, an audit or a rate search.
 *
 * @param finding a sentence with the measured and the expected value, or the reason why the check did not run
 */
public record CheckResult(String name, Outcome outcome, String finding) {
    /** The outcome of a check. One that did not run has neither passed nor failed. */
    public enum Outcome {
        PASSED,
        FAILED,
        NOT_RUN
    }

    /** Creates the result of a check that ran, with the outcome {@link Outcome#PASSED} or {@link Outcome#FAILED}. */
    public CheckResult(String name, boolean passed, String finding) {
        this(name, passed ? Outcome.PASSED : Outcome.FAILED, finding);
    }

    /** Returns a result with the outcome {@link Outcome#NOT_RUN} and {@code reason} as its finding. */
    public static CheckResult createNotRun(String name, String reason) {
        return new CheckResult(name, Outcome.NOT_RUN, reason);
    }

    /** Returns whether the outcome is {@link Outcome#PASSED}. It is false for a check that did not run. */
    public boolean hasPassed() {
        return outcome == Outcome.PASSED;
    }

    /**
     * Returns a check for each of {@code thresholds} that is set.
     *
     * @param lag null if lag was not measured, which omits the check {@code maxLag}
     * @param stopped whether the user stopped the run. If the target has not caught up but is within the limit,
     *     {@code maxLag} then counts as not run instead of failed.
     */
    public static List<CheckResult> checkThresholds(
            Thresholds thresholds, RunStats run, @Nullable LagStats lag, boolean stopped) {
        List<CheckResult> checks = new ArrayList<>();
        if (thresholds.minRate() != null) {
            checks.add(new CheckResult(
                    "minRate",
                    run.getRate() >= thresholds.minRate(),
                    "%s %s a second; the least allowed is %s."
                            .formatted(
                                    NumberFormatter.formatNumber(run.getRate()),
                                    run.getRateUnit(),
                                    NumberFormatter.formatNumber(thresholds.minRate()))));
        }
        if (thresholds.maxP99() != null) {
            checks.add(checkMaxP99("maxP99", "p99 latency", run.latency(), thresholds.maxP99()));
        }
        if (thresholds.maxErrors() != null) {
            checks.add(new CheckResult(
                    "maxErrors",
                    run.countErrors() <= thresholds.maxErrors(),
                    "%s; the most allowed is %s."
                            .formatted(
                                    NumberFormatter.formatCount(run.countErrors(), "error"),
                                    NumberFormatter.formatNumber(thresholds.maxErrors()))));
        }
        if (thresholds.maxLag() != null && lag != null) {
            checks.add(checkMaxLag(lag, thresholds.maxLag().toNanos() / 1e6, stopped));
        }
        return checks;
    }

    private static CheckResult checkMaxLag(LagStats lag, double limitMillis, boolean stopped) {
        boolean caughtUp = lag.catchUpSeconds() != null;
        double maxMillis = lag.getLatency().max();
        boolean failed = maxMillis > limitMillis || !(caughtUp || stopped);
        if (!failed && !lag.complete()) {
            return createNotRun("maxLag", "the lag of some changes could not be measured.");
        }
        if (!failed && maxMillis + lag.resolutionMillis() > limitMillis) {
            return createNotRun(
                    "maxLag",
                    "the samples had a lag of up to %s but were up to %s apart, so a stall could have exceeded %s between them. Increase maxLag, or select fewer tables with verify.tables."
                            .formatted(
                                    NumberFormatter.formatMillis(maxMillis),
                                    NumberFormatter.formatMillis(lag.resolutionMillis()),
                                    NumberFormatter.formatMillis(limitMillis)));
        }
        String location = lag.latencyByTable().entrySet().stream()
                .filter(entry -> entry.getValue().max() == maxMillis)
                .map(entry -> " in table " + entry.getKey())
                .findFirst()
                .orElse(lag.heartbeatLatency() == null ? "" : " for the heartbeat");
        return new CheckResult(
                "maxLag",
                failed ? Outcome.FAILED : caughtUp ? Outcome.PASSED : Outcome.NOT_RUN,
                "lag of %s %s%s; the most allowed is %s.%s"
                        .formatted(
                                caughtUp ? "up to" : "more than",
                                NumberFormatter.formatMillis(maxMillis),
                                location,
                                NumberFormatter.formatMillis(limitMillis),
                                lag.heartbeatLatency() == null
                                        ? ""
                                        : " Changes that cannot be sampled have the heartbeat's lag until the run ends."));
    }

    /** Returns the check {@code verify}, which passes if every table in {@code verifyResult} is equal. */
    public static CheckResult fromVerifyResult(VerifyResult verifyResult) {
        Collection<VerifyResult.TableResult> tables =
                verifyResult.resultsByTable().values();
        long differingCount = tables.stream().filter(table -> !table.isEqual()).count();
        return new CheckResult(
                "verify",
                verifyResult.isEqual(),
                verifyResult.isEqual()
                        ? "the target has the same %s in %s%s."
                                .formatted(
                                        NumberFormatter.formatCount(
                                                tables.stream()
                                                        .mapToLong(VerifyResult.TableResult::sourceRowCount)
                                                        .sum(),
                                                "row"),
                                        NumberFormatter.formatCount(tables.size(), "table"),
                                        verifyResult.countInFlightRows() == 0
                                                ? ""
                                                : ", apart from "
                                                        + NumberFormatter.formatCount(
                                                                verifyResult.countInFlightRows(), "row")
                                                        + " that kept changing")
                        : "the target differs in %s of %s."
                                .formatted(
                                        NumberFormatter.formatNumber(differingCount),
                                        NumberFormatter.formatCount(tables.size(), "table")));
    }

    /** Returns the check {@code cutover}, which passes if {@code verifyResult} has no structure finding. */
    public static CheckResult fromStructure(VerifyResult verifyResult) {
        int findingCount = verifyResult.structureFindings().size();
        return new CheckResult(
                "cutover",
                findingCount == 0,
                findingCount == 0
                        ? "the target has the source's keys, indexes, type ranges and sequences."
                        : "the target's structure has " + NumberFormatter.formatCount(findingCount, "finding") + ".");
    }

    /** Returns the result of the SQL check {@code name}, which passes if it executed a query and has no violation. */
    public static CheckResult fromSqlCheck(String name, CheckViolationCollector violations) {
        return new CheckResult(
                name,
                violations.hasQueryResult() && violations.getViolationCount() == 0,
                !violations.hasQueryResult()
                        ? "it has no query, so it shows nothing."
                        : violations.getViolationCount() == 0
                                ? "it holds."
                                : "broken by " + NumberFormatter.formatCount(violations.getViolationCount(), "row")
                                        + ", such as " + violations.describeFirstViolation() + ".");
    }

    /** Returns the check {@code find-rate}, which passes if at least one trial sustained its rate. */
    public static CheckResult fromRateSearch(RateSearchResult searchResult) {
        return new CheckResult(
                "find-rate",
                searchResult.findHighestSustained().isPresent(),
                searchResult
                                .findHighestSustained()
                                .map(trial -> "the highest rate that held is "
                                        + NumberFormatter.formatNumber(trial.rate()) + " a second.")
                                .orElse("no rate held.")
                        + searchResult
                                .findLowestFailed()
                                .map(trial -> " At %s, %s: the %s was the limit."
                                        .formatted(
                                                NumberFormatter.formatNumber(trial.rate()),
                                                trial.failureReason(),
                                                requireNonNull(trial.bottleneck())
                                                        .getLabel()))
                                .orElse(""));
    }

    private static CheckResult checkMaxP99(String name, String metricName, LatencyStats latency, Duration limit) {
        double limitMillis = limit.toNanos() / 1e6;
        return latency.isEmpty()
                ? new CheckResult(name, false, "No " + metricName + " was measured.")
                : new CheckResult(
                        name,
                        latency.p99() <= limitMillis,
                        "%s of %s; the most allowed is %s."
                                .formatted(
                                        metricName,
                                        NumberFormatter.formatMillis(latency.p99()),
                                        NumberFormatter.formatMillis(limitMillis)));
    }

    /** Returns the outcome, the name and the finding, as in {@code Passed verify: ...}, without a line terminator. */
    public String toSummaryText() {
        return switch (outcome) {
                    case PASSED -> "Passed ";
                    case FAILED -> "Failed ";
                    case NOT_RUN -> "Not run ";
                }
                + name + ": " + finding;
    }
}
