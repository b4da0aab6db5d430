package dbloadgen.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.experiment.RateSearchResult;
import dbloadgen.metrics.LagStats;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.verify.VerifyResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The content on verification, lag and rate search that the text and HTML reports share. */
final class ReplicaSummary {
    private static final int MAX_LISTED_TABLES = 20;

    private ReplicaSummary() {}

    static ReportTable createVerifyTable(VerifyResult verifyResult) {
        boolean hasInFlight = verifyResult.countInFlightRows() > 0;
        List<List<Object>> rows = new ArrayList<>();
        verifyResult.resultsByTable().forEach((name, table) -> {
            List<Object> cells = new ArrayList<>(List.of(
                    name, table.sourceRowCount(), table.missingCount(), table.extraCount(), table.differentCount()));
            cells.addAll(hasInFlight ? List.of(table.inFlightCount()) : List.of());
            cells.add(table.isEqual() ? "equal" : requireNonNullElse(table.structureDifference(), "DIFFERS"));
            rows.add(cells);
        });
        return new ReportTable(
                Stream.of("Verified", "Rows", "Missing", "Extra", "Different", "In flight", "")
                        .filter(title -> hasInFlight || !title.equals("In flight"))
                        .toList(),
                rows);
    }

    static ReportTable createStructureTable(VerifyResult verifyResult) {
        return new ReportTable(
                List.of("Structure", "Kind", "Finding"),
                verifyResult.structureFindings().stream()
                        .map(finding ->
                                List.<Object>of(finding.table(), finding.kind().getLabel(), finding.detail()))
                        .toList());
    }

    static ReportTable createExclusionsTable(VerifyResult verifyResult) {
        return new ReportTable(
                List.of("Not compared", "Kind", ""),
                verifyResult.exclusions().stream()
                        .map(exclusion -> List.<Object>of(exclusion.table(), exclusion.kind(), exclusion.detail()))
                        .toList());
    }

    static ReportTable createDifferencesTable(VerifyResult verifyResult) {
        return new ReportTable(
                DifferenceCsvWriter.HEADER,
                verifyResult.resultsByTable().values().stream()
                        .filter(table ->
                                table.structureDifference() == null || table.missingCount() < table.sourceRowCount())
                        .flatMap(table -> table.sampleDifferences().stream())
                        .map(DifferenceCsvWriter::toCells)
                        .toList());
    }

    /** Returns the lag of the slowest tables, and of the heartbeat if it was used beside them. */
    static ReportTable createLagTable(LagStats lag) {
        List<List<Object>> rows = new ArrayList<>();
        lag.listSlowestTables().stream()
                .limit(MAX_LISTED_TABLES)
                .forEach(table -> rows.add(ResultSummary.createLatencyRow(
                        table, requireNonNull(lag.latencyByTable().get(table)))));
        if (!rows.isEmpty() && lag.heartbeatLatency() != null) {
            rows.add(ResultSummary.createLatencyRow("(heartbeat)", lag.heartbeatLatency()));
        }
        return new ReportTable(
                List.of(
                        lag.latencyByTable().size() > MAX_LISTED_TABLES ? "Lag of the slowest tables, ms" : "Lag, ms",
                        "mean",
                        "p50",
                        "p95",
                        "p99",
                        "p99.9",
                        "max"),
                rows);
    }

    static String describeLag(LagStats lag) {
        LatencyStats latency = lag.getLatency();
        String catchUpText = lag.catchUpSeconds() == null
                ? "The pipeline had not caught up when the wait ended, so the real lag is higher."
                : "The pipeline caught up " + NumberFormatter.formatNumber(lag.catchUpSeconds()) + " s after the load.";
        if (latency.isEmpty()) {
            return "Not measured. " + catchUpText;
        } else if (!lag.probeArrived() && lag.catchUpSeconds() == null) {
            return "At least " + NumberFormatter.formatMillis(latency.max()) + ": no "
                    + (lag.latencyByTable().isEmpty() ? "heartbeat" : "change") + " arrived.";
        }
        return "%sp50 %s, p95 %s, p99 %s, max %s. %s%s%s"
                .formatted(
                        lag.findBottleneck().isEmpty() ? "Of the heartbeat: " : "",
                        NumberFormatter.formatMillis(latency.p50()),
                        NumberFormatter.formatMillis(latency.p95()),
                        NumberFormatter.formatMillis(latency.p99()),
                        NumberFormatter.formatMillis(latency.max()),
                        lag.findBottleneck()
                                .map(table -> "The slowest table, by mean lag, is " + table + ". ")
                                .orElse(""),
                        lag.complete() ? "" : "The lag of some changes could not be measured. ",
                        catchUpText);
    }

    static ReportTable createTrialsTable(RateSearchResult searchResult) {
        return new ReportTable(
                List.of("Rate", "Reached", "p99, ms", "Lag, ms", ""),
                searchResult.trials().stream()
                        .sorted(Comparator.comparingDouble(RateSearchResult.Trial::rate))
                        .map(trial -> List.<Object>of(
                                new ReportTable.NumericCell(NumberFormatter.formatNumber(trial.rate())),
                                new ReportTable.NumericCell(NumberFormatter.formatNumber(trial.achievedRate())),
                                new ReportTable.NumericCell(NumberFormatter.formatNumber(trial.p99Ms())),
                                new ReportTable.NumericCell(
                                        trial.lagMs() == null ? "-" : NumberFormatter.formatNumber(trial.lagMs())),
                                trial.bottleneck() == null ? "held" : trial.failureReason()))
                        .toList());
    }
}
