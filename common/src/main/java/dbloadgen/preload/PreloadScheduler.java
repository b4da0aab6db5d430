package dbloadgen.preload;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dbloadgen.database.Database;
import dbloadgen.database.RejectionClassifier;
import dbloadgen.database.Session;
import dbloadgen.database.WriteBatch;
import dbloadgen.engine.Job;
import dbloadgen.engine.RejectedRow;
import dbloadgen.engine.ScheduledSlot;
import dbloadgen.engine.StopSignal;
import dbloadgen.engine.Transaction;
import dbloadgen.engine.TransactionSource;
import dbloadgen.initializer.WorkloadRowGenerators;
import dbloadgen.model.BadInputException;
import dbloadgen.model.LoadOrder;
import dbloadgen.model.RowRules;
import dbloadgen.model.Schedule;
import dbloadgen.model.Table;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Assigns preload batches to workers on request. A table's batches start when its parent tables are complete, and the
 * tables that are ready are served round-robin.
 */
public final class PreloadScheduler implements AutoCloseable {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(2);

    /** The inserts of one table, or the updates that set its deferred foreign keys. */
    private static final class TableTask {
        final TablePreloader preloader;
        final BatchSource batchSource;
        final List<TableTask> dependencies;
        long nextBatchIndex;
        int runningBatchCount;

        TableTask(TablePreloader preloader, BatchSource batchSource, List<TableTask> dependencies) {
            this.preloader = preloader;
            this.batchSource = batchSource;
            this.dependencies = dependencies;
        }

        boolean isDone() {
            return runningBatchCount == 0 && !batchSource.hasNextBatch();
        }
    }

    private final Workload workload;
    private final PeerNodeWaiter peerWaiter;
    private final Set<String> uncheckedTables;
    private final List<TableTask> allTasks = new ArrayList<>();
    private final Deque<TableTask> pendingTasks = new ArrayDeque<>();

    /** Whether a row has been rejected, after which its children violate their foreign key. */
    private volatile boolean hasRejections;

    /** @param uncheckedTables those that are loaded with their final values before their parents, without foreign key checks */
    public PreloadScheduler(Workload workload, PeerNodeWaiter peerWaiter, Set<String> uncheckedTables) {
        this.uncheckedTables = uncheckedTables;
        this.workload = workload;
        this.peerWaiter = peerWaiter;
        Map<String, WorkloadTable> tablesByName = new LinkedHashMap<>();
        workload.tables().stream()
                .filter(workloadTable -> workloadTable.initialRows().rowCount() > 0)
                .forEach(workloadTable -> tablesByName.put(workloadTable.table().name(), workloadTable));
        LoadOrder loadOrder = new LoadOrder(
                tablesByName.values().stream().map(WorkloadTable::table).toList());
        WorkloadRowGenerators rowGenerators = new WorkloadRowGenerators(workload);
        loadOrder.getStages().stream().flatMap(List::stream).forEachOrdered(table -> {
            WorkloadTable workloadTable = requireNonNull(tablesByName.get(table.name()));
            TablePreloader preloader = new TablePreloader(
                    workloadTable,
                    rowGenerators.getGenerator(workloadTable),
                    uncheckedTables.contains(table.name()) ? List.of() : loadOrder.getDeferredKeys(table),
                    workload.preloadSettings().batchSize());
            allTasks.add(new TableTask(
                    preloader,
                    preloader.createInsertBatches(),
                    allTasks.stream()
                            .filter(earlierTask -> table.getForeignKeys().stream()
                                    .anyMatch(
                                            foreignKey -> foreignKey.referencesTable(earlierTask.preloader.getTable())))
                            .toList()));
        });
        List<TableTask> insertTasks = List.copyOf(allTasks);
        insertTasks.stream()
                .filter(task -> task.preloader.hasDeferredColumns())
                .forEach(task ->
                        allTasks.add(new TableTask(task.preloader, task.preloader.createUpdateBatches(), insertTasks)));
        pendingTasks.addAll(allTasks);
    }

    /**
     * Throws a {@link BadInputException} if a data file has an invalid cell, or the constraints allow fewer rows than
     * requested.
     */
    public static void validateInitialRows(Workload workload) {
        WorkloadRowGenerators rowGenerators = new WorkloadRowGenerators(workload);
        List<String> errors = workload.tables().stream()
                .flatMap(workloadTable -> rowGenerators.getGenerator(workloadTable).findCapacityError().stream())
                .toList();
        if (!errors.isEmpty()) {
            throw new BadInputException(errors);
        }
    }

    public static int getThreadCount(Workload workload, Database database) {
        return database.supportsConcurrentWriters() ? workload.preloadSettings().threadCount() : 1;
    }

    public Job createJob(Database database) {
        Schedule schedule = workload.runSettings().schedule();
        long batchCount = allTasks.stream()
                .mapToLong(task -> task.preloader.countBatches())
                .sum();

        return new Job(
                Stream.generate(PreloadTransactionSource::new)
                        .limit(Math.min(batchCount, getThreadCount(workload, database)))
                        .toList(),
                workload.tables().stream()
                        .map(workloadTable -> workloadTable.table().name())
                        .toList(),
                Schedule.createUnthrottled(schedule.reportInterval(), schedule.reconnectTimeout()),
                0,
                null);
    }

    /** Returns the next batch that belongs to this node, or null if none is ready. */
    private synchronized Map.@Nullable Entry<TableTask, Supplier<WriteBatch>> claimNextBatch() {
        for (int remaining = pendingTasks.size(); remaining > 0; remaining--) {
            TableTask task = pendingTasks.remove();
            Supplier<WriteBatch> batch = null;
            boolean ready = task.dependencies.stream()
                            .allMatch(dependency ->
                                    dependency.isDone() && peerWaiter.isTableComplete(dependency.preloader.getTable()))
                    && (task.runningBatchCount == 0 || !task.preloader.requiresSerialLoad());
            while (ready && batch == null && task.batchSource.hasNextBatch()) {
                Supplier<WriteBatch> candidateBatch = task.batchSource.nextBatch();
                // The offset by task index also distributes single-batch tables across the nodes.
                batch = workload.nodePartition()
                                .ownsIndex(allTasks.indexOf(task)
                                        + (task.preloader.requiresSerialLoad() ? 0 : task.nextBatchIndex++))
                        ? candidateBatch
                        : null;
            }
            if (task.batchSource.hasNextBatch()) {
                pendingTasks.add(task);
            }
            if (batch != null) {
                task.runningBatchCount++;
                return Map.entry(task, batch);
            }
        }
        return null;
    }

    private synchronized boolean hasPendingTasks() {
        return !pendingTasks.isEmpty();
    }

    /** Returns the tables that this node has finished loading and that pending tasks depend on. */
    private synchronized Set<Table> findLoadedDependencies() {
        return workload.nodePartition().nodeCount() == 1
                ? Set.of()
                : pendingTasks.stream()
                        .flatMap(task -> task.dependencies.stream())
                        .filter(TableTask::isDone)
                        .map(task -> task.preloader.getTable())
                        .collect(toSet());
    }

    private synchronized void completeBatch(TableTask task) {
        task.runningBatchCount--;
    }

    @Override
    public void close() {
        allTasks.forEach(task -> task.batchSource.close());
    }

    /** Supplies one worker with batches, one per transaction. */
    private final class PreloadTransactionSource implements TransactionSource {
        private Map.@Nullable Entry<TableTask, Supplier<WriteBatch>> currentBatch;

        @Override
        public @Nullable Transaction nextTransaction(Session session, ScheduledSlot slot, StopSignal endSignal)
                throws SQLException {
            currentBatch = currentBatch != null ? currentBatch : claimNextBatch();
            while (currentBatch == null && hasPendingTasks() && endSignal.sleepUnlessRaised(POLL_INTERVAL)) {
                peerWaiter.pollRowCounts(session, findLoadedDependencies()::contains);
                currentBatch = claimNextBatch();
            }
            if (currentBatch != null && !uncheckedTables.isEmpty()) {
                session.applySettings(session.getDatabase()
                        .buildForeignKeyChecksSql(!uncheckedTables.contains(
                                currentBatch.getKey().preloader.getTable().name())));
            }
            return currentBatch == null
                    ? null
                    : new Transaction.Plain(List.of(currentBatch.getValue().get()));
        }

        /** The user's own rows must all be loaded, and other nodes wait for a table's full row count. */
        @Override
        public boolean canSkipRows(RejectionClassifier.Rejection rejection, int failureCount) {
            TablePreloader preloader = requireNonNull(currentBatch).getKey().preloader;
            RowRules rules = preloader.getTable().getRules();
            return preloader.generatesRows()
                    && workload.nodePartition().nodeCount() == 1
                    && switch (rejection.cause()) {
                        case CONSTRAINT, TRIGGER -> true;
                        case VALUE -> rules.mayRejectValues();
                        case KEY -> hasRejections || rules.unsupportedNames().contains(rejection.ruleName());
                    };
        }

        @Override
        public Transaction skipRows(List<RejectedRow> rejectedRows) {
            hasRejections = true;
            WriteBatch batch = requireNonNull(currentBatch).getValue().get();
            BitSet keptRows = RejectedRow.selectRowIndexes(rejectedRows, 0);
            keptRows.flip(0, batch.rows().size());
            int[] keptIndexes = keptRows.stream().toArray();
            WriteBatch remainder = WriteBatch.createLazy(
                    batch.template(), keptIndexes.length, index -> batch.rows().get(keptIndexes[index]));
            currentBatch = Map.entry(currentBatch.getKey(), () -> remainder);
            return new Transaction.Plain(keptIndexes.length == 0 ? List.of() : List.of(remainder));
        }

        @Override
        public List<HardChangeCount> onSuccess(long[] rowCounts, long serviceNanos) {
            completeBatch(requireNonNull(currentBatch).getKey());
            currentBatch = null;
            return List.of();
        }
    }
}
