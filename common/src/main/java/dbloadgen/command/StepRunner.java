package dbloadgen.command;

import dbloadgen.config.Options;
import dbloadgen.database.ReadSession;
import dbloadgen.database.ReadSessionFactory;
import dbloadgen.model.BadInputException;
import dbloadgen.model.NodePartition;
import dbloadgen.model.WorkFailedException;
import dbloadgen.model.Workload;
import dbloadgen.report.CheckResult;
import dbloadgen.report.Result;
import dbloadgen.verify.SameDatabaseDetector;
import java.sql.SQLException;
import java.util.List;

/** Validates all steps of a command, executes them in order, and returns their result. */
final class StepRunner {
    private StepRunner() {}

    static Result runSteps(CommandContext command, Step... steps) {
        return runSteps(command, command.getOptions(), List.of(steps));
    }

    /**
     * Runs {@code steps} on the workload that {@code workloadOptions} select.
     *
     * @throws CommandFailedException if a step fails after there are statistics to report
     */
    static Result runSteps(CommandContext command, Options workloadOptions, List<Step> steps) {
        LoadedWorkload loadedWorkload = command.loadWorkload(workloadOptions);
        // With scripts, the nodes partition only the run, and each node may set up a separate database.
        Workload workload = loadedWorkload.workload().scriptConfig().hasRunScripts()
                        && steps.contains(DropTablesStep.BEFORE_RECREATION)
                ? loadedWorkload.workload().withNodePartition(NodePartition.SINGLE_NODE)
                : loadedWorkload.workload();
        ReadSessionFactory target = steps.stream().anyMatch(Step::usesTarget) ? loadedWorkload.target() : null;
        ResultBuilder result =
                new ResultBuilder(workload.name(), workload.seed(), command.recordSettings(loadedWorkload.workload()));
        try (CommandJournal journal = new CommandJournal(command.getOptions(), workload)) {
            executeSteps(new StepContext(command, loadedWorkload.source(), target, workload, result, journal), steps);
        } catch (SQLException e) {
            String message = loadedWorkload.source().explainError(e);
            throw result.toException(new WorkFailedException(
                    target == null ? message : target.getSettings().redactPasswords(message)));
        } catch (WorkFailedException | BadInputException e) {
            throw result.toException(e);
        }
        return result.buildResult(command.getStopSignal());
    }

    private static void executeSteps(StepContext context, List<Step> steps) throws SQLException {
        ReadSessionFactory target = context.target();
        if (target != null) {
            context.requireTables();
        }
        steps.forEach(step -> step.validate(context));
        context.result().productName =
                queryProductName(context.source()) + (target == null ? "" : " to " + queryProductName(target));
        if (target != null) {
            SameDatabaseDetector.requireDistinctTarget(
                    context.source(),
                    target,
                    context.workload().getTableDefinitions(),
                    context.workload().targetMapping());
        }
        context.journal().validateStream(context);
        for (Step step : steps) {
            if (!context.isStopped()) {
                step.execute(context);
            }
        }
        if (context.isStopped()) {
            List<CheckResult> checks = context.result().checks;
            List<String> finishedNames = checks.stream().map(CheckResult::name).toList();
            steps.stream()
                    .flatMap(step -> step.listCheckNames(context).stream())
                    .filter(name -> !finishedNames.contains(name))
                    .forEach(name -> checks.add(CheckResult.createNotRun(name, "the command was stopped first.")));
        }
    }

    private static String queryProductName(ReadSessionFactory sessionFactory) throws SQLException {
        try (ReadSession session = sessionFactory.openSession()) {
            return session.getProductName();
        }
    }
}
