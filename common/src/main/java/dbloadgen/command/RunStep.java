package dbloadgen.command;

import dbloadgen.engine.Engine;
import dbloadgen.engine.Job;
import dbloadgen.engine.RunMonitor;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.HardChange;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import dbloadgen.report.CheckResult;
import dbloadgen.report.NumberFormatter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the workload's changes or scripts under its monitors, and checks the thresholds. */
final class RunStep implements Step {
    @Override
    public boolean usesTarget() {
        return true;
    }

    @Override
    public void validate(StepContext context) {
        LagMonitor.validateSettings(context);
        PeriodicCheckMonitor.validateSettings(context);
        RepeatedRun.createIfRepeated(context);
    }

    @Override
    public void execute(StepContext context) throws SQLException {
        Workload workload = context.workload();
        ResultBuilder result = context.result();
        RepeatedRun repeatedRun = RepeatedRun.createIfRepeated(context);
        JobRunner runner = new JobRunner(context);
        Job job = runner.createJob(workload, repeatedRun == null ? null : repeatedRun.getScriptSelector());
        SideEffectNotes sideEffectNotes = new SideEffectNotes(context);
        CatchUpMonitor.PreloadState preloadState = context.target() == null || result.preload == null
                ? CatchUpMonitor.PreloadState.NO_PRELOAD
                : LagMonitor.awaitPreload(context, context.target())
                        ? CatchUpMonitor.PreloadState.ARRIVED
                        : CatchUpMonitor.PreloadState.MISSING;
        KafkaAudit audit = context.journal().openAudit(context);
        if (audit != null && result.preload != null) {
            audit.awaitPreload(result.preload);
        }
        try (LagMonitor lagMonitor = LagMonitor.startMonitoring(context, job);
                PeriodicCheckMonitor checkMonitor = new PeriodicCheckMonitor(context)) {
            checkMonitor.prepareChecks();
            List<RunMonitor> monitors = new ArrayList<>(Stream.ofNullable(audit).toList());
            if (lagMonitor != null) {
                monitors.add(lagMonitor);
                monitors.add(new CatchUpMonitor(context, lagMonitor, preloadState));
            }
            monitors.add(checkMonitor);
            monitors.add(new ProgressMonitor(context, job.schedule()));
            context.getProgress()
                    .onMessage("Running " + (workload.scriptConfig().parameterFile() == null ? "" : "up to ")
                            + NumberFormatter.formatCount(job.sources().size(), "worker") + " with seed "
                            + workload.seed().value() + ". Ctrl-C stops and reports.");
            Engine.JobResult jobResult = runner.runJob(job, monitors);
            result.run = jobResult.stats();
            addNotes(workload, job, jobResult, result.notes);
            sideEffectNotes.addNotes(jobResult.stats());
            if (audit != null && jobResult.failureMessage() == null) {
                audit.reportAudit();
            }
            result.checks.addAll(CheckResult.checkThresholds(
                    workload.runSettings().thresholds(), jobResult.stats(), result.lag, context.isStopped()));
            runner.checkLostCommits(
                    jobResult, workload.runSettings().thresholds().maxDataLoss());
            if (repeatedRun != null) {
                repeatedRun.writeResults(result);
            }
            runner.finishJob(jobResult);
        }
    }

    private static void addNotes(Workload workload, Job job, Engine.JobResult jobResult, Set<String> notes) {
        RunStats stats = jobResult.stats();
        if (jobResult.longestPauseSeconds() >= 1) {
            notes.add("This process was suspended or paused for "
                    + NumberFormatter.formatNumber(jobResult.longestPauseSeconds())
                    + " s. The latencies include that time.");
        }
        if (jobResult.idleWorkerCount() > 0 && !stats.scripted()) {
            notes.add(
                    jobResult.idleWorkerCount() + " of " + job.sources().size()
                            + " workers had no rows or keys to change. A table with few rows occupies few workers, and one that is compressed or has no primary key only one.");
        }
        if (stats.warmup().seconds() == 0 && !job.schedule().warmup().isZero()) {
            notes.add("The run ended during its warm-up, so the statistics are those of the warm-up.");
        }
        if (!stats.hasChangeCounts()) {
            notes.add("The numbers of inserts, updates and deletes are unavailable: "
                    + stats.scriptStats().uncountedReason() + ".");
        }
        if (stats.unknownCount() > 0) {
            notes.add("The unknown transactions may have been committed. No count includes their changes.");
        }
        for (WorkloadTable workloadTable : workload.tables()) {
            for (HardChange hardChange : workloadTable.hardChanges().fractions().keySet()) {
                if (workloadTable.receivesChanges() && stats.countHardChanges(hardChange, workloadTable.table()) == 0) {
                    notes.add("Table " + workloadTable.table().name() + " never got the pattern "
                            + hardChange.getConfigKey() + ". Raise its percentage, or run for longer.");
                }
            }
        }
    }
}
