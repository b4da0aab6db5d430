package dbloadgen.command;

import dbloadgen.model.SqlCheck;
import dbloadgen.report.CheckResult;
import dbloadgen.script.CheckViolationCollector;
import dbloadgen.script.SingleScriptRunner;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;

/** Runs the workload's SQL checks. */
enum SqlChecksStep implements Step {
    /** Runs all checks, and rejects a workload that has none. */
    REQUIRED,
    /** Runs all checks, if there are any. */
    OPTIONAL;

    @Override
    public void validate(StepContext context) {
        Step.rejectIf(
                this == REQUIRED && listCheckNames(context).isEmpty(),
                "The workload has no checks. Add some under the key checks.");
    }

    @Override
    public void execute(StepContext context) throws SQLException {
        if (!listCheckNames(context).isEmpty()) {
            context.withSchema((schema, _) -> {
                schema.requireTablesExist(context.source().isInMemory());
                return schema;
            });
        }
        runChecks(context, _ -> true);
    }

    @Override
    public List<String> listCheckNames(StepContext context) {
        return context.workload().scriptConfig().checks().stream()
                .filter(SqlCheck::runsOnSource)
                .map(check -> check.script().name())
                .toList();
    }

    static void runChecks(StepContext context, Predicate<SqlCheck> isSelected) throws SQLException {
        for (SqlCheck check : context.workload().scriptConfig().checks()) {
            if (check.runsOnSource() && isSelected.test(check) && !context.isStopped()) {
                CheckViolationCollector violations = new CheckViolationCollector(check.expectedRows());
                SingleScriptRunner.runScriptOnce(
                        context.source(), context.workload(), check.script(), violations, context.getStopSignal());
                CheckResult checkResult =
                        CheckResult.fromSqlCheck(check.script().name(), violations);
                // A check that has the same outcome after the preload and after the run is listed once.
                context.result().checks.remove(checkResult);
                context.result().checks.add(checkResult);
            }
        }
    }
}
