package dbloadgen.command;

import java.sql.SQLException;

/** Creates the schema and the missing tables, and then runs the {@code afterInit} scripts. */
final class CreateTablesStep implements Step {
    @Override
    public void validate(StepContext context) {
        context.requireTables();
    }

    @Override
    public void execute(StepContext context) throws SQLException {
        int createdCount =
                context.withLockedSchema((schema, _) -> schema.createMissingTables(context.result().notes::add));
        context.getProgress().onMessage("Created " + context.describeTables(createdCount) + ".");
        if (createdCount > 0) {
            context.runHooks(context.workload().scriptConfig().afterInit());
        }
        if (!context.workload().scriptConfig().afterInit().isEmpty()) {
            context.withLockedSchema((schema, _) -> {
                if (createdCount > 0) {
                    schema.getSetupVariables().recordValues();
                } else {
                    context.requireSetupVariables(schema);
                }
                return schema;
            });
        }
    }
}
