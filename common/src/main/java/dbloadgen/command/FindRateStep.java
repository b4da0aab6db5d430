package dbloadgen.command;

import static java.util.Objects.requireNonNull;

import dbloadgen.audit.Auditor;
import dbloadgen.config.DurationParser;
import dbloadgen.config.OutputOptions;
import dbloadgen.engine.Engine;
import dbloadgen.engine.Job;
import dbloadgen.engine.RunMonitor;
import dbloadgen.experiment.RateSearch;
import dbloadgen.experiment.RateSearchResult;
import dbloadgen.lag.LagMeter;
import dbloadgen.metrics.LagStats;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.Phase;
import dbloadgen.model.Schedule;
import dbloadgen.model.WorkFailedException;
import dbloadgen.report.CheckResult;
import dbloadgen.report.NumberFormatter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the workload at one rate after another, to find the highest that meets the thresholds. */
final class FindRateStep implements Step {
    /**
     * The outcome of one job.
     *
     * @param backlog what the target lacks, if it has not caught up
     * @param missingLagMessage why the lag of some table is unknown although the target has caught up, or null
     */
    private record Measurement(
            RunStats stats,
            @Nullable LagStats lag,
            String backlog,
            @Nullable String missingLagMessage) {}

    private static final double DEFAULT_INITIAL_RATE = 1_000;
    private static final Duration DRAIN_JOB_DURATION = Duration.ofMillis(500);

    @Override
    public boolean usesTarget() {
        return true;
    }

    @Override
    public void validate(StepContext context) {
        LagMonitor.validateSettings(context);
        Step.rejectIf(
                StreamSettings.usesKafka(context.getOptions())
                        && (context.target() != null || context.getOptions().getPath(OutputOptions.JOURNAL) != null),
                "find-rate with --kafka audits each trial by itself. Omit --target-connection and --journal.");
        Step.rejectIf(
                context.workload().scriptConfig().parameterFile() != null,
                "find-rate needs an unbounded load, but a parameter file limits the number of transactions. Omit --parameters and the key parameters.");
    }

    @Override
    public void execute(StepContext context) throws SQLException {
        Phase firstPhase = context.workload().runSettings().schedule().phases().getFirst();
        RateSearch search = new RateSearch(
                firstPhase.isRateLimited() && firstPhase.startRate() > 0
                        ? firstPhase.startRate()
                        : DEFAULT_INITIAL_RATE,
                context.workload().runSettings().thresholds());
        for (OptionalDouble rate = search.chooseNextRate();
                rate.isPresent() && !context.isStopped();
                rate = search.chooseNextRate()) {
            if (!runTrial(context, rate.getAsDouble(), search)) {
                break;
            }
        }
        if (!context.isStopped()) {
            context.result().checks.add(CheckResult.fromRateSearch(search.getResult()));
        }
    }

    /** Returns false if the search cannot continue. */
    private static boolean runTrial(StepContext context, double rate, RateSearch search) throws SQLException {
        Schedule schedule = context.workload().runSettings().schedule().withConstantRate(rate);
        RateSearchResult.Trial lastTrial = search.getResult().trials().isEmpty()
                ? null
                : search.getResult().trials().getLast();
        if ((context.target() != null || StreamSettings.usesKafka(context.getOptions()))
                && (lastTrial == null || lastTrial.bottleneck() == RateSearchResult.Bottleneck.TARGET)) {
            drainTarget(context, schedule);
        }
        context.getProgress().onMessage("Trying " + NumberFormatter.formatNumber(rate) + " a second.");
        Measurement measurement = runJob(context, schedule, List.of(new ProgressMonitor(context, schedule)));
        if (context.isStopped()) {
            return false;
        } else if (measurement.missingLagMessage() != null) {
            throw new WorkFailedException(measurement.missingLagMessage());
        } else if (measurement.stats().seconds() < schedule.duration().toMillis() / 1e3) {
            throw new WorkFailedException(
                    "The trial at rate " + NumberFormatter.formatNumber(rate)
                            + " ended early, because the tables ran out of rows or keys to change. Set an operationPct that does not exhaust them.");
        }
        if (measurement.stats().latency().isEmpty()) {
            context.result()
                    .notes
                    .add(
                            "At a rate of " + NumberFormatter.formatNumber(rate)
                                    + ", no transaction was due after the warm-up, so the search ended. Increase --duration to try such rates.");
            return false;
        }
        RateSearchResult.Trial trial = search.evaluateTrial(rate, measurement.stats(), measurement.lag());
        context.result().findRate = search.getResult();
        context.getProgress()
                .onMessage(trial.bottleneck() == null ? "It held." : "It failed: " + trial.failureReason() + ".");
        return true;
    }

    /** Makes a few changes and waits for them, so that a trial does not start behind an earlier backlog. */
    private static void drainTarget(StepContext context, Schedule schedule) throws SQLException {
        Measurement measurement = runJob(context, schedule.withDuration(DRAIN_JOB_DURATION), List.of());
        if (requireNonNull(measurement.lag()).catchUpSeconds() == null && !context.isStopped()) {
            throw new WorkFailedException("The target did not catch up within "
                    + DurationParser.formatDuration(LagMonitor.getCatchUpTimeout(context)) + ": "
                    + measurement.backlog() + ". Check the pipeline, or increase --wait.");
        }
    }

    /** Runs a job with a journal of its own. An audit that fails for another reason than missing events is added to the result. */
    private static Measurement runAuditedJob(StepContext outerContext, Schedule schedule, List<RunMonitor> monitors)
            throws SQLException {
        try (CommandJournal journal = new CommandJournal(outerContext.getOptions(), outerContext.workload())) {
            StepContext context = new StepContext(
                    outerContext.command(),
                    outerContext.source(),
                    null,
                    outerContext.workload(),
                    outerContext.result(),
                    journal);
            JobRunner runner = new JobRunner(context);
            Job job = runner.createJob(context.workload().withSchedule(schedule), null);
            KafkaAudit audit = requireNonNull(journal.openAudit(context));
            Engine.JobResult jobResult = runToEnd(runner, job, audit, monitors);
            Auditor.Outcome outcome = audit.finishAudit();

            if (context.result().audit == null
                    && requireNonNull(outcome.lag()).catchUpSeconds() != null
                    && outcome.auditResult().hasFaults()) {
                new StreamSettings(context.command()).reportOutcome(outcome, context.result(), null);
            }
            return new Measurement(jobResult.stats(), outcome.lag(), "Kafka lacks the events of some changes", null);
        }
    }

    private static Measurement runJob(StepContext context, Schedule schedule, List<RunMonitor> monitors)
            throws SQLException {
        if (StreamSettings.usesKafka(context.getOptions())) {
            return runAuditedJob(context, schedule, monitors);
        }
        JobRunner runner = new JobRunner(context);
        Job job = runner.createJob(context.workload().withSchedule(schedule), null);
        try (LagMonitor lagMonitor = LagMonitor.startMonitoring(context, job)) {
            Engine.JobResult jobResult = runToEnd(runner, job, lagMonitor, monitors);
            if (lagMonitor == null) {
                return new Measurement(jobResult.stats(), null, "", null);
            }
            LagMeter meter = lagMonitor.getMeter();
            boolean caughtUp = lagMonitor.awaitCatchUp(LagMonitor.getCatchUpTimeout(context), context.getStopSignal());
            String backlog = caughtUp ? "" : meter.describeBacklog();
            LagStats lag = meter.finishMeasurement(caughtUp);
            String missingLagMessage = lag.complete() || !caughtUp
                    ? null
                    : meter.describeMissingHeartbeat()
                            .orElse(
                                    "The lag of some tables could not be measured, because none of their changes could be sampled.");
            return new Measurement(jobResult.stats(), lag, backlog, missingLagMessage);
        }
    }

    private static Engine.JobResult runToEnd(
            JobRunner runner, Job job, @Nullable RunMonitor lagMonitor, List<RunMonitor> monitors) throws SQLException {
        Engine.JobResult jobResult = runner.runJob(
                job,
                Stream.concat(Stream.ofNullable(lagMonitor), monitors.stream()).toList());
        runner.checkLostCommits(jobResult, null);
        runner.finishJob(jobResult);
        return jobResult;
    }
}
