package dbloadgen.report;

import static java.util.stream.Collectors.joining;

import dbloadgen.audit.AuditResult;
import dbloadgen.lag.PipelineStall;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.HardChange;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import dbloadgen.verify.VerifyResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives the verdict on each hard change of a run. */
public final class HardChangeChecks {
    private HardChangeChecks() {}

    /** The verdict on one table, and its wording after "which". */
    private record TableVerdict(boolean passed, String clause) {}

    /** Returns a check for each hard change and each table in which it occurred, which passes if {@code verifyResult} shows that table as equal. One that occurred in no table, or that the pipeline has not reached, is listed as not run.
     *
     * @param stall null if the target has caught up */
    public static List<CheckResult> checkHardChanges(
            Workload workload, RunStats run, VerifyResult verifyResult, @Nullable PipelineStall stall) {
        return checkTables(
                workload,
                run,
                name -> Optional.ofNullable(verifyResult.resultsByTable().get(name))
                        .map(table -> new TableVerdict(table.isEqual(), table.isEqual() ? "is equal." : "differs.")),
                stall);
    }

    /** Returns the same checks for an audit of {@code auditedTables}. Each passes if its table has no finding but duplicates. */
    public static List<CheckResult> checkHardChanges(
            Workload workload, RunStats run, AuditResult audit, Set<String> auditedTables) {
        return checkTables(
                workload,
                run,
                name -> {
                    boolean passed = audit.causes().stream()
                            .noneMatch(
                                    cause -> cause.table().equals(name) && cause.kind() != AuditResult.Kind.DUPLICATED);
                    return Optional.of(new TableVerdict(passed, passed ? "has no finding." : "has findings."))
                            .filter(_ -> auditedTables.contains(name));
                },
                null);
    }

    private static List<CheckResult> checkTables(
            Workload workload,
            RunStats run,
            Function<String, Optional<TableVerdict>> verdictByTable,
            @Nullable PipelineStall stall) {
        List<CheckResult> checks = new ArrayList<>();
        for (WorkloadTable workloadTable : workload.tables()) {
            String tableName = workloadTable.table().name();
            TableVerdict verdict = verdictByTable.apply(tableName).orElse(null);
            if (verdict == null) {
                continue;
            }
            for (HardChange hardChange : workloadTable.hardChanges().fractions().keySet()) {
                long occurrenceCount = run.countHardChanges(hardChange, workloadTable.table());
                String occurrences = NumberFormatter.formatCount(occurrenceCount, "time") + " in " + tableName;
                if (occurrenceCount > 0) {
                    checks.add(
                            verdict.passed()
                                            || stall == null
                                            || !stall.tablesBehind().contains(tableName)
                                    ? new CheckResult(
                                            hardChange.getConfigKey(),
                                            verdict.passed(),
                                            occurrences + ", which " + verdict.clause())
                                    : checkBehindStall(
                                            new PipelineStall.Occurrence(tableName, hardChange), occurrences, stall));
                } else if (workloadTable.receivesChanges()
                        && workload.getTableDefinitions().stream()
                                .allMatch(otherTable -> run.countHardChanges(hardChange, otherTable) == 0)) {
                    checks.add(CheckResult.createNotRun(
                            hardChange.getConfigKey(),
                            "it never happened in " + tableName + ". Run for longer, or raise its percentage."));
                }
            }
        }
        return checks;
    }

    private static CheckResult checkBehindStall(
            PipelineStall.Occurrence occurrence, String occurrences, PipelineStall stall) {
        String name = occurrence.pattern().getConfigKey();
        if (stall.suspects().equals(List.of(occurrence))) {
            return new CheckResult(name, false, occurrences + ". It stopped the pipeline.");
        }
        String suspects = stall.suspects().stream()
                .map(suspect -> suspect.pattern().getConfigKey() + " in " + suspect.table())
                .collect(joining(" or "));
        return CheckResult.createNotRun(
                name,
                occurrences + ", but the pipeline "
                        + (suspects.isEmpty() ? "has not delivered all of them." : "stopped at " + suspects + "."));
    }
}
