package dbloadgen.command;

import dbloadgen.database.Session;
import dbloadgen.database.TableReader;
import dbloadgen.engine.BackgroundTasks;
import dbloadgen.engine.Engine;
import dbloadgen.engine.RunMonitor;
import dbloadgen.engine.StopSignal;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.BadInputException;
import dbloadgen.model.InitialRows;
import dbloadgen.model.NodePartition;
import dbloadgen.model.RowFile;
import dbloadgen.model.Table;
import dbloadgen.model.WorkFailedException;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import dbloadgen.preload.PeerNodeWaiter;
import dbloadgen.preload.PreloadScheduler;
import dbloadgen.schema.IndexBuilder;
import dbloadgen.schema.PreloadMarker;
import dbloadgen.schema.RuleAdapter;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Fills the tables with their initial rows, builds the deferred keys and indexes, and runs the hooks and checks. */
final class PreloadStep implements Step {
    private interface IndexAction {
        void apply(IndexBuilder indexBuilder, Table table) throws SQLException;
    }

    /** The workload as adapted to the catalog, and the tables that are loaded without foreign key checks. */
    private record LoadPlan(Workload workload, List<Table> ownedTables, Set<String> uncheckedTables) {}

    private static final int MAX_CLEAR_ATTEMPTS = 3;

    @Override
    public void validate(StepContext context) {
        NodePartition partition = context.workload().nodePartition();
        context.requireTables();
        Step.rejectIf(
                partition.nodeCount() > 1 && !partition.hasExplicitSeed(),
                "The nodes of a preload need the same seed. Give each the same --seed.");
        PreloadScheduler.validateInitialRows(context.workload());
    }

    @Override
    public void execute(StepContext context) throws SQLException {
        LoadPlan plan = context.withLockedSchema((schema, session) -> {
            schema.requireWritable(context.source().isInMemory());
            context.requireSetupVariables(schema);
            // Other nodes may have started. A row that exists already then fails as a duplicate key.
            schema.requireTablesEmpty(context.workload().tables().stream()
                    .filter(workloadTable ->
                            isSingleNode(context) && workloadTable.initialRows().rowCount() > 0)
                    .map(WorkloadTable::table)
                    .toList());
            RuleAdapter adapter = schema.createAdapter(context.workload(), context::announceNote);
            LoadPlan adapted =
                    new LoadPlan(adapter.adaptForPreload(), schema.listOwnedTables(), adapter.findNotNullCycles());
            PreloadScheduler.validateInitialRows(adapted.workload());
            context.requireLookupKeys(adapted.workload());
            markStarted(context.workload(), schema.getPreloadMarker(), session);
            return adapted;
        });
        Workload workload = plan.workload();
        List<Table> ownedTables = plan.ownedTables();
        SideEffectNotes sideEffectNotes = new SideEffectNotes(context);
        workload.tables().forEach(workloadTable -> reportUnmatchedColumns(workloadTable, context.result()));
        List<Table> tablesWithoutKey = workload.preloadSettings().defersKeys() && isSingleNode(context)
                ? context.withSchema((_, session) -> new IndexBuilder(session).dropPrimaryKeys(ownedTables))
                : List.of();
        PeerNodeWaiter peerWaiter = new PeerNodeWaiter(workload);
        Engine.JobResult jobResult;
        try (PreloadScheduler scheduler = new PreloadScheduler(workload, peerWaiter, plan.uncheckedTables())) {
            double rowCount = workload.tables().stream()
                            .mapToLong(
                                    workloadTable -> workloadTable.initialRows().rowCount())
                            .sum()
                    / (double) workload.nodePartition().nodeCount();
            jobResult = new JobRunner(context)
                    .runJob(scheduler.createJob(context.source().getDatabase()), List.of(new RunMonitor() {
                        @Override
                        public void onProgress(RunStats current) {
                            context.getProgress()
                                    .onPreloadProgress(
                                            current,
                                            rowCount == 0
                                                    ? 1
                                                    : Math.min(
                                                            1, current.changes().inserts() / rowCount));
                        }
                    }));
            context.result().preload = jobResult.stats();
            sideEffectNotes.addNotes(jobResult.stats());
        } finally {
            applyInParallel(context, tablesWithoutKey, IndexBuilder::addPrimaryKey);
        }
        finishPreload(context, jobResult, ownedTables, peerWaiter);
        SqlChecksStep.runChecks(
                context,
                check -> check.runsAfterPreload() && workload.nodePartition().nodeNumber() == 1);
    }

    private static boolean isSingleNode(StepContext context) {
        return context.workload().nodePartition().nodeCount() == 1;
    }

    private static void finishPreload(
            StepContext context, Engine.JobResult jobResult, List<Table> ownedTables, PeerNodeWaiter peerWaiter)
            throws SQLException {
        boolean singleNode = isSingleNode(context);
        if (jobResult.failureMessage() != null || context.isStopped()) {
            context.result()
                    .notes
                    .add("The preload is incomplete. "
                            + (context.isForced()
                                    ? "Empty the tables"
                                    : singleNode ? "Use reset" : "Use cleanup and init")
                            + " to start again.");
        }
        boolean complete = jobResult.failureMessage() == null && (singleNode || awaitPeers(context, peerWaiter));
        if (complete && !singleNode) {
            // The other nodes proceed to their runs while node 1 builds the indexes.
            clearMarker(context);
        }
        new JobRunner(context).finishJob(jobResult);
        if (complete
                && !context.isStopped()
                && context.workload().nodePartition().nodeNumber() == 1) {
            applyInParallel(
                    context,
                    ownedTables.stream()
                            .filter(table -> !table.indexes().isEmpty())
                            .toList(),
                    IndexBuilder::createMissingIndexes);
            context.runHooks(context.workload().scriptConfig().afterPreload());
        }
        if (complete && singleNode && !context.isStopped()) {
            clearMarker(context);
        }
    }

    private static void markStarted(Workload workload, PreloadMarker marker, Session session) throws SQLException {
        String ownSettings = PreloadMarker.describeSettings(workload);
        String markedSettings = marker.findIncompletePreload().orElse(null);
        if (workload.nodePartition().nodeCount() == 1) {
            marker.markStarted(workload);
        } else if (markedSettings != null && !markedSettings.equals(ownSettings)) {
            throw new BadInputException(
                    "Another node began this preload with " + markedSettings + ", but this one has " + ownSettings
                            + ". Give all nodes the same --seed, referenceDate and --nodes. To start again, use cleanup and init.");
        } else if (markedSettings == null && !hasRows(workload, session)) {
            // A node that starts after the others have finished must not mark the preload as started again.
            marker.markStarted(workload);
        }
    }

    private static boolean hasRows(Workload workload, Session session) throws SQLException {
        for (Table table : workload.getTableDefinitions()) {
            if (new TableReader(session, table).countRows(1) > 0) {
                return true;
            }
        }
        return false;
    }

    /** Retries, because a complete preload must not stay marked as incomplete after one lost connection. */
    private static void clearMarker(StepContext context) throws SQLException {
        for (int attempt = 1; ; attempt++) {
            try {
                context.withLockedSchema((schema, _) -> {
                    schema.getPreloadMarker().clearMarker();
                    return schema;
                });
                return;
            } catch (SQLException | WorkFailedException e) {
                if (attempt == MAX_CLEAR_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** Waits for the other nodes, so that the next command of this node finds all rows. */
    private static boolean awaitPeers(StepContext context, PeerNodeWaiter peerWaiter) throws SQLException {
        try (Session session = context.source().openDedicated(true)) {
            return peerWaiter.awaitAllTables(session, context.getStopSignal());
        }
    }

    private static void reportUnmatchedColumns(WorkloadTable workloadTable, ResultBuilder result) {
        if (workloadTable.initialRows() instanceof InitialRows.FromFile fromFile) {
            RowFile.ScanSummary summary = fromFile.file().scanFile();
            List<String> generatedColumns = summary.missingColumns().stream()
                    .filter(column -> !workloadTable
                            .table()
                            .getColumn(column)
                            .attributes()
                            .identity())
                    .toList();
            if (!summary.ignoredColumns().isEmpty()) {
                result.notes.add("Table " + workloadTable.table().name()
                        + " does not have these columns of its data file, so they were ignored: "
                        + String.join(", ", summary.ignoredColumns()) + ".");
            } else if (!generatedColumns.isEmpty()) {
                result.notes.add("The data file of table "
                        + workloadTable.table().name()
                        + " lacks these columns, so their values were generated: " + String.join(", ", generatedColumns)
                        + ".");
            }
        }
    }

    private static void applyInParallel(StepContext context, List<Table> tables, IndexAction action)
            throws SQLException {
        Queue<Table> pendingTables = new ConcurrentLinkedQueue<>(tables);
        BackgroundTasks.Task task = () -> {
            try (Session session = context.source().openDedicated(true)) {
                for (Table table = pendingTables.poll(); table != null; table = pendingTables.poll()) {
                    action.apply(new IndexBuilder(session), table);
                }
            }
        };
        int threadCount = Math.min(
                tables.size(),
                PreloadScheduler.getThreadCount(
                        context.workload(), context.source().getDatabase()));
        // The stop signal is ignored, because no table may be left without its primary key.
        BackgroundTasks.runAll(Collections.nCopies(threadCount, task), new StopSignal());
    }
}
