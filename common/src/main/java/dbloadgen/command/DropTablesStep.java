package dbloadgen.command;

import dbloadgen.report.NumberFormatter;
import dbloadgen.schema.WorkloadSchema;
import java.sql.SQLException;

/** Drops the workload's tables. */
enum DropTablesStep implements Step {
    /** Drops all tables, and the schema if DbLoadgen created it. */
    PERMANENTLY,
    /** Truncates replicated tables instead of dropping them, so that they stay in replication. */
    BEFORE_RECREATION;

    @Override
    public void validate(StepContext context) {
        context.requireTables();
        Step.rejectIf(
                this == BEFORE_RECREATION && context.workload().nodePartition().nodeCount() > 1,
                "With --nodes, each node would drop the others' tables. Use cleanup and init once, and then preload and run on every node.");
    }

    @Override
    public void execute(StepContext context) throws SQLException {
        WorkloadSchema.DropResult dropResult = context.withLockedSchema((schema, _) -> {
            // Replicated tables are only emptied, so they keep the effects of init.
            if (this == BEFORE_RECREATION
                    && context.findContradictedVariable(schema).isPresent()
                    && !schema.findReplicatedTables().isEmpty()) {
                context.requireSetupVariables(schema);
            }
            return schema.dropTables(this == BEFORE_RECREATION);
        });
        int truncatedCount = this == BEFORE_RECREATION ? dropResult.replicatedCount() : 0;
        context.getProgress()
                .onMessage("Dropped " + context.describeTables(dropResult.tableCount() - truncatedCount) + "."
                        + (truncatedCount == 0
                                ? ""
                                : " Emptied " + truncatedCount + " instead, to keep them in replication."));
        if (this == PERMANENTLY && dropResult.replicatedCount() > 0) {
            context.result()
                    .notes
                    .add(
                            NumberFormatter.formatCount(dropResult.replicatedCount(), "table")
                                    + " took part in replication. After init, add the new tables to replication again; reset avoids that.");
        }
    }
}
