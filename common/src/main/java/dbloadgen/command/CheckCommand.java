package dbloadgen.command;

import dbloadgen.command.CommandSpec.Category;
import dbloadgen.command.CommandSpec.RestAccess;
import dbloadgen.report.Result;
import java.util.List;

/** Runs the workload's SQL checks on the source. */
public record CheckCommand() implements Command<Result> {

    public static final CommandSpec<CheckCommand> SPEC = new CommandSpec<>(
            "check",
            Category.BENCHMARK,
            "run the workload's SQL checks",
            CommandSpec.listWorkloadGroups(),
            List.of(
                    "--connection-name primary --workload-config tpcb",
                    "--connection-name one,two,three --workload-config tpcb --json checks.json"),
            RestAccess.ALLOWED,
            _ -> new CheckCommand());

    @Override
    public CommandSpec<CheckCommand> getSpec() {
        return SPEC;
    }

    @Override
    public Result execute(CommandContext context) {
        return ClusterCheck.createIfSelected(context)
                .map(cluster -> cluster.checkCluster(true))
                .orElseGet(() -> StepRunner.runSteps(context, SqlChecksStep.REQUIRED));
    }
}
