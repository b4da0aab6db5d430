package dbloadgen.report;

import dbloadgen.config.VerifyOptions;
import dbloadgen.metrics.ChangeCounts;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.metrics.Outage;
import dbloadgen.metrics.RateStats;
import dbloadgen.metrics.RunStats;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The tables and summary lines that the text and HTML reports share. */
final class ResultSummary {
    /** One line of the summary. An empty {@code label} continues the previous line's topic. */
    record SummaryLine(String label, String text) {}

    private static final int MAX_LISTED_OUTAGES = 20;

    private ResultSummary() {}

    static String formatHeading(Result result) {
        if (result.settings().values().containsKey(VerifyOptions.SCHEMA.workloadKey())) {
            return "Schema " + result.workload() + " on " + result.database();
        }
        return "Workload %s on %s, seed %s, reference date %s"
                .formatted(
                        result.workload(),
                        result.database(),
                        Long.toString(result.seed().value()),
                        result.seed().referenceDate());
    }

    /** Returns the non-empty tables of {@code result} by title. */
    static Map<String, ReportTable> createTables(Result result) {
        Map<String, ReportTable> tablesByTitle = new LinkedHashMap<>();
        createChangeCountsTable(result).ifPresent(table -> tablesByTitle.put("Tables", table));
        if (result.run() != null) {
            tablesByTitle.put(
                    "Latency",
                    result.run().scripted() ? createScriptsTable(result.run()) : createLatencyTable(result.run()));
            tablesByTitle.put("Statements", createStatementsTable(result.run()));
            tablesByTitle.put("Hard changes", createHardChangesTable(result.run()));
        }
        tablesByTitle.put("Rejected rows", createRejectionsTable(result));
        if (result.lag() != null) {
            tablesByTitle.put("Lag", ReplicaSummary.createLagTable(result.lag()));
        }
        if (result.verify() != null) {
            tablesByTitle.put("The target", ReplicaSummary.createVerifyTable(result.verify()));
            tablesByTitle.put("Some differences", ReplicaSummary.createDifferencesTable(result.verify()));
            tablesByTitle.put("Structure", ReplicaSummary.createStructureTable(result.verify()));
            tablesByTitle.put("Not compared", ReplicaSummary.createExclusionsTable(result.verify()));
        }
        if (result.findRate() != null) {
            tablesByTitle.put("Rates tried", ReplicaSummary.createTrialsTable(result.findRate()));
        }
        if (result.audit() != null) {
            tablesByTitle.put("The stream", AuditReport.createCountsTable(result.audit()));
            tablesByTitle.put("Findings by cause", AuditReport.createCausesTable(result.audit()));
        }
        if (result.sweep() != null) {
            tablesByTitle.put("Sweep", ExperimentReport.createSweepTable(result.sweep()));
        }
        tablesByTitle.values().removeIf(table -> table.rows().isEmpty());
        return tablesByTitle;
    }

    /** Returns the change counts per table, or empty if neither a preload nor a run has any. */
    private static Optional<ReportTable> createChangeCountsTable(Result result) {
        List<String> header = new ArrayList<>(List.of("Table"));
        header.addAll(result.preload() == null ? List.of() : List.of("Preloaded"));
        header.addAll(
                result.run() == null || !result.run().hasChangeCounts()
                        ? List.of()
                        : List.of("Inserts", "Updates", "Deletes"));
        List<List<Object>> rows = new ArrayList<>();
        Stream.of(result.preload(), result.run())
                .filter(Objects::nonNull)
                .flatMap(stats -> stats.changesByTable().keySet().stream())
                .distinct()
                .forEach(name -> rows.add(createCountsRow(
                        name, result, stats -> stats.changesByTable().getOrDefault(name, ChangeCounts.ZERO))));
        rows.add(createCountsRow("Total", result, RunStats::changes));
        return rows.size() == 1 ? Optional.empty() : Optional.of(new ReportTable(header, rows));
    }

    private static List<Object> createCountsRow(
            String name, Result result, Function<RunStats, ChangeCounts> selectCounts) {
        List<Object> cells = new ArrayList<>(List.of(name));
        if (result.preload() != null) {
            cells.add(selectCounts.apply(result.preload()).inserts());
        }
        if (result.run() != null && result.run().hasChangeCounts()) {
            ChangeCounts counts = selectCounts.apply(result.run());
            cells.addAll(List.of(counts.inserts(), counts.updates(), counts.deletes()));
        }
        return cells;
    }

    private static ReportTable createHardChangesTable(RunStats run) {
        List<List<Object>> rows = new ArrayList<>();
        run.hardChanges()
                .forEach((table, counts) ->
                        counts.forEach((hardChange, count) -> rows.add(List.of(hardChange, table, count))));
        return new ReportTable(List.of("Hard change", "Table", "Times"), rows);
    }

    private static ReportTable createRejectionsTable(Result result) {
        List<List<Object>> rows = new ArrayList<>();
        BiConsumer<String, RunStats> addRows = (step, stats) -> stats.rejectedRows()
                .forEach((table, counts) ->
                        counts.forEach((ruleName, count) -> rows.add(List.of(ruleName, table, step, count))));
        Optional.ofNullable(result.preload()).ifPresent(stats -> addRows.accept("preload", stats));
        Optional.ofNullable(result.run()).ifPresent(stats -> addRows.accept("run", stats));
        return new ReportTable(List.of("Rejected by", "Table", "Step", "Rows"), rows);
    }

    private static ReportTable createScriptsTable(RunStats run) {
        List<List<Object>> rows = new ArrayList<>();
        Map<String, RunStats.OperationStats> statsByScript = new LinkedHashMap<>(run.operations());
        statsByScript.values().removeIf(scriptStats -> scriptStats.count() + scriptStats.errorCount() == 0);
        // Only the "(all)" row includes the latency of scripts that failed, or were scheduled and never finished.
        if (statsByScript.size() != 1
                || run.latency().max()
                        > statsByScript.values().iterator().next().latency().max()) {
            statsByScript.put(
                    "(all)", new RunStats.OperationStats(run.transactionCount(), run.countErrors(), run.latency()));
        }
        statsByScript.forEach((name, scriptStats) -> {
            List<Object> cells = createLatencyRow(name, scriptStats.latency());
            cells.addAll(
                    1,
                    List.of(
                            scriptStats.count(),
                            scriptStats.errorCount(),
                            createMillisCell(scriptStats.latency().min(), scriptStats.latency())));
            rows.add(cells);
        });
        return new ReportTable(
                List.of("Script", "Runs", "Errors", "min, ms", "mean", "p50", "p95", "p99", "p99.9", "max"), rows);
    }

    private static ReportTable createStatementsTable(RunStats run) {
        List<List<Object>> rows = new ArrayList<>();
        run.scriptStats().latencyByStatement().forEach((label, latency) -> {
            List<Object> cells = createLatencyRow(label, latency);
            cells.add(1, latency.toHistogramMicros().getTotalCount());
            rows.add(cells);
        });
        return new ReportTable(List.of("Statement", "Runs", "mean, ms", "p50", "p95", "p99", "p99.9", "max"), rows);
    }

    private static ReportTable.NumericCell createMillisCell(double millis, LatencyStats latency) {
        return new ReportTable.NumericCell(latency.isEmpty() ? "-" : String.format(Locale.ROOT, "%,.2f", millis));
    }

    private static ReportTable createLatencyTable(RunStats run) {
        List<List<Object>> rows = new ArrayList<>();
        rows.add(createLatencyRow("Transaction", run.latency()));
        if (run.rateStats() != null) {
            rows.add(createLatencyRow("  service time", run.serviceTime()));
        }
        run.operations().forEach((name, operation) -> {
            if (operation.count() > 0 && run.changes().getTotal() == run.transactionCount()) {
                rows.add(createLatencyRow("  " + name, operation.latency()));
            }
        });
        return new ReportTable(List.of("Latency, ms", "mean", "p50", "p95", "p99", "p99.9", "max"), rows);
    }

    static List<Object> createLatencyRow(String name, LatencyStats latency) {
        List<Object> cells = new ArrayList<>(List.of(name));
        DoubleStream.of(latency.mean(), latency.p50(), latency.p95(), latency.p99(), latency.p999(), latency.max())
                .forEach(millis -> cells.add(createMillisCell(millis, latency)));
        return cells;
    }

    static List<SummaryLine> createSummaryLines(Result result) {
        List<SummaryLine> lines = new ArrayList<>();
        if (result.preload() != null) {
            long updateCount = result.preload().changes().updates();
            lines.add(new SummaryLine(
                    "Preload",
                    TextReport.formatThroughput(result.preload(), "rows")
                            + (updateCount == 0
                                    ? ""
                                    : ", and " + NumberFormatter.formatCount(updateCount, "update")
                                            + " to set foreign keys that had to wait")));
        }
        if (result.run() != null) {
            addRunLines(result.run(), lines);
        }
        if (result.lag() != null) {
            lines.add(new SummaryLine("Lag", ReplicaSummary.describeLag(result.lag())));
        }
        result.notes().forEach(note -> lines.add(new SummaryLine("Note", note)));
        return lines;
    }

    private static void addRunLines(RunStats run, List<SummaryLine> lines) {
        lines.add(new SummaryLine("Run", TextReport.formatThroughput(run, run.getRateUnit())));
        run.operations().forEach((name, script) -> {
            Optional.ofNullable(run.scriptStats().rateLabels().get(name))
                    .ifPresent(label -> lines.add(new SummaryLine(
                            "", NumberFormatter.formatNumber(run.computeRatePerMinute(script)) + " " + label)));
            Optional.ofNullable(run.scriptStats().rollbacksByScript().get(name))
                    .ifPresent(count -> lines.add(new SummaryLine(
                            "", name + " ended with its own ROLLBACK " + NumberFormatter.formatCount(count, "time"))));
        });
        if (run.scripted()) {
            double totalServiceMillis = run.serviceTime().mean()
                    * run.serviceTime().toHistogramMicros().getTotalCount();
            lines.add(new SummaryLine(
                    "",
                    NumberFormatter.formatCount(run.workerCount(), "worker") + " started; "
                            + NumberFormatter.formatMillis(totalServiceMillis) + " in scripts in all"));
        }
        lines.add(new SummaryLine(
                "",
                String.format(
                        Locale.ROOT,
                        "%,d transactions, %,d retries, %,d failed, %,d unknown",
                        run.transactionCount(),
                        run.retryCount(),
                        run.failedCount(),
                        run.unknownCount())));
        if (run.rateStats() != null) {
            lines.add(new SummaryLine(
                    "Rate",
                    describeRate(
                            run.rateStats(),
                            run.outages().stream().noneMatch(outage -> outage.side() == Outage.Side.SOURCE))));
        }
        if (run.countErrors() > 0) {
            lines.add(new SummaryLine("Errors", TextReport.formatErrorCounts(run)));
        }
        run.outages().stream()
                .limit(MAX_LISTED_OUTAGES)
                .forEach(outage -> lines.add(new SummaryLine("Outage", describeOutage(outage))));
        if (run.outages().size() > MAX_LISTED_OUTAGES) {
            lines.add(new SummaryLine(
                    "", "The JSON result lists " + (run.outages().size() - MAX_LISTED_OUTAGES) + " more."));
        }
    }

    private static String describeRate(RateStats rateStats, boolean noSourceOutage) {
        String missedText = "%s of %s that were scheduled were not made"
                .formatted(
                        NumberFormatter.formatNumber(rateStats.missedChanges()),
                        NumberFormatter.formatNumber(rateStats.scheduledChanges()));
        if (rateStats.bottleneck() == null) {
            return rateStats.missedChanges() > rateStats.scheduledChanges() / 100 ? missedText + "." : "Held.";
        }
        return "Fell behind by up to " + NumberFormatter.formatNumber(rateStats.behindSeconds()) + " s"
                + (rateStats.missedChanges() == 0 ? " and caught up" : ", and " + missedText)
                + (rateStats.bottleneck() == RateStats.Bottleneck.DATABASE
                        ? ". The database was the limit"
                                + (noSourceOutage ? "; more workers or larger transactions may get more from it." : ".")
                        : ". The generator was the limit; give it more processors or more workers.");
    }

    private static String describeOutage(Outage outage) {
        if (outage.side() == Outage.Side.TARGET) {
            return "At %s, the target became unreachable (%s). %s after %s s."
                    .formatted(
                            NumberFormatter.formatElapsedTime(outage.startSeconds()),
                            outage.cause(),
                            outage.recoverySeconds() == null ? "Not over" : "It responded again",
                            NumberFormatter.formatNumber(outage.seconds()));
        }
        return "At %s, %s lost (%s). "
                        .formatted(
                                NumberFormatter.formatElapsedTime(outage.startSeconds()),
                                NumberFormatter.formatCount(outage.lostConnections(), "connection"),
                                outage.cause())
                + (outage.recoverySeconds() == null
                        ? "Not over after " + NumberFormatter.formatNumber(outage.seconds()) + " s."
                        : "The server answered after %s s, and all were at work %s s later."
                                        .formatted(
                                                NumberFormatter.formatNumber(outage.seconds()),
                                                NumberFormatter.formatNumber(outage.recoverySeconds()))
                                + DataLossSummary.describeOutageLoss(outage.lostCommits()));
    }
}
