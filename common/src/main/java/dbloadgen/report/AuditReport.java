package dbloadgen.report;

import static java.util.stream.Collectors.joining;

import dbloadgen.audit.AuditResult;
import dbloadgen.audit.Auditor;
import dbloadgen.model.WorkFailedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Converts an audit's outcome to checks, to tables for the text and HTML reports, and to SQL scripts. */
public final class AuditReport {
    private static final int MAX_LISTED_CAUSES = 100;

    private AuditReport() {}

    /**
     * Returns the check {@code audit}, and {@code final-state} if that was compared. Delivery is at least once, so duplicates
     * fail only if {@code failOnDuplicates} is true.
     */
    public static List<CheckResult> createChecks(Auditor.Outcome outcome, boolean failOnDuplicates) {
        AuditResult audit = outcome.auditResult();
        String faultSummary = Stream.of(AuditResult.Kind.values())
                .filter(kind -> audit.countFaults(kind) > 0)
                .map(kind -> NumberFormatter.formatNumber(audit.countFaults(kind)) + " " + kind.getLabel())
                .collect(joining(", "));
        boolean passed =
                !audit.hasFaults() && !(failOnDuplicates && audit.countFaults(AuditResult.Kind.DUPLICATED) > 0);
        String changeCountText = NumberFormatter.formatCount(audit.expectedCount(), "change");
        String finding = passed
                ? "all " + changeCountText + " arrived"
                        + (faultSummary.isEmpty() ? "." : "; " + faultSummary + ", which is allowed.")
                        + (outcome.finalState() == null
                                ? " The snapshot and the rows that the journal did not change are not covered."
                                : "")
                : "of " + changeCountText + ": " + faultSummary + ".";
        CheckResult check = passed && audit.expectedCount() == 0
                ? CheckResult.createNotRun("audit", "the journal has no change that the pipeline must deliver.")
                : new CheckResult("audit", passed, finding);
        if (outcome.ambiguity() != null) {
            check = CheckResult.createNotRun("audit", outcome.ambiguity());
        }
        return Stream.concat(
                        Stream.of(check),
                        Stream.ofNullable(outcome.finalState())
                                .map(CheckResult::fromVerifyResult)
                                .map(verify -> new CheckResult(
                                        "final-state",
                                        verify.outcome(),
                                        verify.finding().replaceFirst("the target", "a consumer of the stream"))))
                .toList();
    }

    static ReportTable createCausesTable(AuditResult audit) {
        return new ReportTable(
                List.of("Finding", "Table", "Column", "Count", "Likely cause"),
                audit.causes().stream()
                        .limit(MAX_LISTED_CAUSES)
                        .map(cause -> List.<Object>of(
                                cause.kind().getLabel(), cause.table(), cause.column(), cause.count(), cause.hint()))
                        .toList());
    }

    /** Writes each finding's script to {@code directory}, under a name such as {@code lost-1.sql}. */
    public static void writeReproScripts(AuditResult audit, Path directory) {
        try {
            Files.createDirectories(directory);
        } catch (IOException e) {
            throw new WorkFailedException(
                    "The directory " + directory + " of --repro-dir could not be created: " + e.getMessage() + ".");
        }
        indexFindingsByName(audit)
                .forEach((name, finding) ->
                        new AtomicOutputFile(directory.resolve(name + ".sql")).writeText(finding.reproScript()));
    }

    static Map<String, AuditResult.Finding> indexFindingsByName(AuditResult audit) {
        Map<AuditResult.Kind, Integer> countsByKind = new EnumMap<>(AuditResult.Kind.class);
        Map<String, AuditResult.Finding> findingsByName = new LinkedHashMap<>();
        audit.findings()
                .forEach(finding -> findingsByName.put(
                        finding.kind().getLabel() + "-" + countsByKind.merge(finding.kind(), 1, Integer::sum),
                        finding));
        return findingsByName;
    }

    static ReportTable createCountsTable(AuditResult audit) {
        return new ReportTable(
                List.of("Changes", "Intact", "Lost", "Reordered", "Altered", "Events", "Duplicated", "Unexpected"),
                List.of(List.of(
                        audit.expectedCount(),
                        audit.countIntact(),
                        audit.countFaults(AuditResult.Kind.LOST),
                        audit.countFaults(AuditResult.Kind.REORDERED),
                        audit.countFaults(AuditResult.Kind.ALTERED),
                        audit.eventCount(),
                        audit.countFaults(AuditResult.Kind.DUPLICATED),
                        audit.countFaults(AuditResult.Kind.UNEXPECTED))));
    }

    static String formatFindingTitle(String name, AuditResult.Finding finding) {
        return name + ": table " + finding.table() + (finding.key().isEmpty() ? "" : ", " + finding.key());
    }

    static ReportTable createHistoryTable(AuditResult.Finding finding) {
        return new ReportTable(
                List.of("", "Journal", "Arrived"),
                finding.history().stream()
                        .map(entry -> List.<Object>of(entry.faultLabel(), entry.journalChange(), entry.streamEvent()))
                        .toList());
    }
}
