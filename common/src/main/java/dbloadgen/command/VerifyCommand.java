package dbloadgen.command;

import dbloadgen.command.CommandSpec.Category;
import dbloadgen.command.CommandSpec.RestAccess;
import dbloadgen.config.ConnectionOptions;
import dbloadgen.config.OutputOptions;
import dbloadgen.config.VerifyOptions;
import dbloadgen.config.WorkloadOptions;
import dbloadgen.report.Result;
import java.util.List;

/** Compares the tables of a workload, or with {@code --schema} those of a schema, with the target. It only reads. */
public record VerifyCommand() implements Command<Result> {

    public static final CommandSpec<VerifyCommand> SPEC = new CommandSpec<>(
            "verify",
            Category.REPLICATION,
            "compare the tables with those of --target-connection",
            List.of(VerifyOptions.GROUP, ConnectionOptions.GROUP, WorkloadOptions.GROUP, OutputOptions.RESULT_GROUP),
            List.of(
                    "--connection-name primary --target-connection replica --schema sales --live",
                    "--connection-name primary --target-connection replica --workload-config shop --repair fix.sql"),
            RestAccess.ALLOWED,
            _ -> new VerifyCommand());

    @Override
    public CommandSpec<VerifyCommand> getSpec() {
        return SPEC;
    }

    @Override
    public Result execute(CommandContext context) {
        return ClusterCheck.createIfSelected(context)
                .map(cluster -> cluster.checkCluster(false))
                .orElseGet(() -> verifyPair(context));
    }

    static Result verifyPair(CommandContext context) {
        Step.rejectIf(
                context.getOptions().getText(WorkloadOptions.TARGET_CONNECTION) == null,
                "verify needs a replica. Name it with --target-connection.");
        return SchemaVerification.loadIfSelected(context)
                .map(SchemaVerification::verifySchema)
                .orElseGet(() -> StepRunner.runSteps(context, new VerifyStep()));
    }
}
