package dbloadgen.command;

import static java.util.Objects.requireNonNull;

import dbloadgen.audit.AuditResult;
import dbloadgen.audit.AuditScope;
import dbloadgen.audit.AuditTable;
import dbloadgen.audit.Auditor;
import dbloadgen.audit.JournalHeader;
import dbloadgen.audit.JournalReader;
import dbloadgen.config.OutputOptions;
import dbloadgen.engine.Engine;
import dbloadgen.engine.RunMonitor;
import dbloadgen.engine.StopSignal;
import dbloadgen.metrics.ChangeCounts;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.Schedule;
import dbloadgen.model.TargetMapping;
import dbloadgen.report.CheckResult;
import dbloadgen.report.HardChangeChecks;
import dbloadgen.rows.JdbcRowSource;
import dbloadgen.rows.RowSource;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Reads Kafka while a command makes its changes, and then audits it against the command's journal. */
final class KafkaAudit implements RunMonitor, AutoCloseable {
    private final StepContext context;
    private final StreamSettings settings;
    private final long originNanos = System.nanoTime();
    private final AuditScope scope;
    private final Auditor auditor;
    private long measurementStartMicros;
    private long runEndMicros;

    /** Connects to Kafka, and starts after the messages that it has now. */
    KafkaAudit(StepContext context, JournalHeader header) {
        this.context = context;
        this.settings = new StreamSettings(context.command());
        this.scope = settings.createScope(
                List.of(header.withOptionalColumns()),
                context.workload().verifySettings().ignoredColumns());
        this.auditor = new Auditor(scope, settings.openKafka(scope, true, this::getElapsedMicros));
    }

    long getElapsedMicros() {
        return TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - originNanos) + 1;
    }

    /** Waits for the events of the preload, because their backlog is not lag of the run. */
    void awaitPreload(RunStats preload) {
        long rowCount = scope.getTables().stream()
                .filter(AuditTable::captured)
                .map(table -> preload.changesByTable().get(table.getName()))
                .filter(Objects::nonNull)
                .mapToLong(ChangeCounts::getTotal)
                .sum();
        context.getProgress().onMessage("Waiting for Kafka to get the preloaded rows.");
        auditor.awaitEventCount(rowCount, LagMonitor.getCatchUpTimeout(context), context.getStopSignal());
    }

    @Override
    public boolean needsCommitTimes() {
        return true;
    }

    @Override
    public void onStart(Schedule schedule) {
        measurementStartMicros = getElapsedMicros() + TimeUnit.MICROSECONDS.convert(schedule.warmup());
    }

    @Override
    public void onEnd(Engine.JobResult jobResult) {
        runEndMicros = getElapsedMicros();
    }

    /** Ends the journal, and waits until Kafka has caught up. The final state is compared only if the stream has the preload. */
    Auditor.Outcome finishAudit() throws SQLException {
        context.getProgress().onMessage("Waiting for Kafka to catch up.");
        boolean hasWholeTables = context.result().preload != null
                && context.target() == null
                && context.workload().nodePartition().nodeCount() == 1
                && !context.isStopped();
        // After Ctrl-C, the events that are on their way still get a moment.
        Duration timeout =
                context.isStopped() ? CatchUpMonitor.TIMEOUT_AFTER_STOP : LagMonitor.getCatchUpTimeout(context);
        try (JournalReader journal = new JournalReader(context.journal().finishJournal());
                RowSource source = hasWholeTables
                        ? new JdbcRowSource(
                                context.source(),
                                TargetMapping.createIdentity(context.workload().schema()),
                                "source")
                        : null) {
            return auditor.finishAudit(
                    new Auditor.Request(
                            List.of(journal),
                            timeout,
                            source,
                            new Auditor.LagPeriod(this::getElapsedMicros, measurementStartMicros, runEndMicros)),
                    context.isStopped() ? new StopSignal() : context.getStopSignal());
        }
    }

    /** Finishes the audit and adds it to the result. A target's lag has precedence over Kafka's. */
    void reportAudit() throws SQLException {
        Auditor.Outcome outcome = finishAudit();
        ResultBuilder result = context.result();
        result.lag = result.lag == null ? outcome.lag() : result.lag;
        if (context.isStopped() && outcome.auditResult().countFaults(AuditResult.Kind.LOST) > 0) {
            result.checks.add(CheckResult.createNotRun("audit", "the command was stopped before Kafka had caught up."));
        } else {
            Path journalFile = context.getOptions().getPath(OutputOptions.JOURNAL);
            if (context.target() == null && outcome.ambiguity() == null) {
                result.checks.addAll(HardChangeChecks.checkHardChanges(
                        context.workload(),
                        requireNonNull(result.run),
                        outcome.auditResult(),
                        scope.getTables().stream()
                                .filter(AuditTable::captured)
                                .map(AuditTable::getName)
                                .collect(Collectors.toSet())));
            }
            settings.reportOutcome(outcome, result, journalFile == null ? null : Path.of(journalFile + ".repro"));
        }
    }

    @Override
    public void close() {
        auditor.close();
    }
}
