package dbloadgen.command;

import dbloadgen.changes.ChangeJobFactory;
import dbloadgen.lag.LagMeter;
import dbloadgen.lag.LagPlan;
import dbloadgen.model.Column;
import dbloadgen.model.Table;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import java.util.List;

/** Decides how the lag of each table is measured. What {@code verify} is told to leave out is not awaited either. */
final class LagPlanner {
    private LagPlanner() {}

    static LagPlan createPlan(Workload workload, boolean hasWrites) {
        boolean hasOtherNodes = workload.nodePartition().nodeCount() > 1;
        List<WorkloadTable> changedTables = listChangedTables(workload);
        List<Table> unsampledTables = workload.scriptConfig().hasRunScripts()
                ? workload.getTableDefinitions()
                : changedTables.stream()
                        .map(WorkloadTable::table)
                        .filter(table -> table.keyless() || isFiltered(workload, table))
                        .toList();
        return new LagPlan(
                workload.schema(),
                workload.targetMapping(),
                workload.verifySettings(),
                changedTables.stream()
                        .map(WorkloadTable::table)
                        .filter(table -> !isFiltered(workload, table))
                        .toList(),
                // While other nodes write, whole tables cannot be compared.
                hasOtherNodes || !hasWrites ? List.of() : unsampledTables,
                needsHeartbeat(workload),
                changedTables.stream()
                        .anyMatch(table -> !table.hardChanges().fractions().isEmpty()),
                hasOtherNodes,
                workload.runSettings().thresholds().maxLag());
    }

    /** Returns whether {@code workload} has changes that cannot be sampled. */
    static boolean needsHeartbeat(Workload workload) {
        return workload.scriptConfig().hasRunScripts()
                || listChangedTables(workload).stream()
                        .anyMatch(table -> table.table().keyless()
                                || isFiltered(workload, table.table())
                                || hasOnlyWeakUpdates(workload, table));
    }

    private static List<WorkloadTable> listChangedTables(Workload workload) {
        return workload.tables().stream()
                .filter(table -> !workload.scriptConfig().hasRunScripts()
                        && table.receivesChanges()
                        && workload.verifySettings()
                                .tables()
                                .selectsName(table.table().name()))
                .toList();
    }

    private static boolean isFiltered(Workload workload, Table table) {
        return !workload.verifySettings().listConditions(table.name()).isEmpty();
    }

    private static boolean hasOnlyWeakUpdates(Workload workload, WorkloadTable table) {
        List<Column> columns =
                workload.verifySettings().retainComparedColumns(table.table().name(), table.updateColumns());
        return workload.runSettings().schedule().hasUpdateOnlyPhase(table.mix())
                && (ChangeJobFactory.estimateUpdateEntropyBits(table.table(), columns, workload.seed())
                                < LagMeter.MIN_EVIDENCE_BITS
                        || (table.loadProfile().sharedKeyCount() > 0
                                && workload.nodePartition().nodeCount() > 1));
    }
}
