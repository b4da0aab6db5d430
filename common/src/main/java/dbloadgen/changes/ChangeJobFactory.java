package dbloadgen.changes;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dbloadgen.database.Database;
import dbloadgen.database.Session;
import dbloadgen.engine.Job;
import dbloadgen.initializer.SeededColumnGenerator;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.HardChange;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Seed;
import dbloadgen.model.Table;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import dbloadgen.schema.AdaptedWorkload;
import dbloadgen.schema.AddedColumnStage;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Creates the job for a run of generated changes: reads the keys of the workload's tables, and partitions tables and
 * keys among the workers.
 */
public final class ChangeJobFactory {
    private static final long MAX_POOL_BYTES = 256L << 20;

    /** Also limits the time that reading one table's keys takes. */
    private static final long MAX_BYTES_PER_TABLE = 64L << 20;

    private ChangeJobFactory() {}

    /**
     * Creates the job, with key pools limited to a quarter of the heap or {@link #MAX_POOL_BYTES}.
     *
     * @param journalEnabled whether the affected row count of each individual change is required
     * @param noteConsumer receives the reasons why the run deviates from its configuration, from any thread and
     *     possibly repeatedly
     */
    public static Job createJob(
            Session session, AdaptedWorkload adaptedWorkload, boolean journalEnabled, Consumer<String> noteConsumer)
            throws SQLException {
        return createJob(
                session,
                adaptedWorkload,
                journalEnabled,
                noteConsumer,
                Math.min(MAX_POOL_BYTES, Runtime.getRuntime().maxMemory() / 4));
    }

    /** Returns the entropy of the values that an update of {@code updateColumns} writes. */
    public static double estimateUpdateEntropyBits(Table table, List<Column> updateColumns, Seed seed) {
        return Arrays.stream(ChangeRowGenerator.estimateEntropyBits(
                        table, updateColumns, SeededColumnGenerator.createForColumns(table, updateColumns, seed), seed))
                .sum();
    }

    /** Throws a {@link BadInputException} if {@code workload} has hard changes that {@code database} does not support.
     */
    public static void validateHardChanges(Database database, Workload workload) {
        List<String> errors = new ArrayList<>();
        for (WorkloadTable workloadTable : workload.tables()) {
            Table table = workloadTable.table();
            workloadTable
                    .hardChanges()
                    .fractions()
                    .keySet()
                    .forEach(pattern -> database.findUnsupportedReason(pattern, table, workload.cdcReady())
                            .or(() -> Optional.of(
                                            "it has a column named hard_added or hard_renamed, which the pattern would create. Rename that column")
                                    .filter(_ -> pattern == HardChange.SCHEMA_CHANGE
                                            && AddedColumnStage.hasNameConflict(table)))
                            .ifPresent(reason -> errors.add("Table " + table + " cannot have " + pattern.getConfigKey()
                                    + " on " + database.getName() + ": " + reason + ".")));
        }
        if (!errors.isEmpty()) {
            throw new BadInputException(errors);
        }
    }

    static Job createJob(
            Session session,
            AdaptedWorkload adaptedWorkload,
            boolean journalEnabled,
            Consumer<String> noteConsumer,
            long poolBytes)
            throws SQLException {
        Workload workload = adaptedWorkload.workload();
        ForeignKeyGraph foreignKeyGraph = new ForeignKeyGraph(session, adaptedWorkload);
        Map<String, Integer> componentByTable = foreignKeyGraph.computeConnectedComponents();
        Workload.RunSettings runSettings = workload.runSettings();
        List<WorkloadTable> tables = workload.tables().stream()
                .filter(WorkloadTable::receivesChanges)
                .toList();
        boolean allWorkersPerTable =
                runSettings.allTablesAllThreads() && session.getDatabase().supportsConcurrentWriters();
        int requestedWorkers = runSettings.schedule().getMaxWorkerCount();
        int workerCount = allWorkersPerTable && !tables.isEmpty()
                ? requestedWorkers
                : Math.min(
                        requestedWorkers, Set.copyOf(componentByTable.values()).size());
        if (tables.isEmpty()) {
            noteConsumer.accept("No table has updateColumns and a weight above zero, so there are no changes to make.");
        } else if (workerCount < requestedWorkers) {
            noteConsumer.accept("Only " + workerCount + " of " + requestedWorkers + " workers were assigned a table."
                    + (session.getDatabase().supportsConcurrentWriters()
                            ? " Set allTablesAllThreads to true to use them all."
                            : ""));
        }
        List<List<TableChangeGenerator>> generatorsByWorker = Stream.<List<TableChangeGenerator>>generate(
                        ArrayList::new)
                .limit(workerCount)
                .toList();

        for (int i = 0; i < tables.size(); i++) {
            WorkloadTable workloadTable = tables.get(i);
            int componentIndex = allWorkersPerTable
                    ? i
                    : requireNonNull(componentByTable.get(workloadTable.table().name()));
            // Without a primary key, each change scans the whole table and would block on other workers' row locks.
            // Workers that decompress the same batch of a hypertable conflict too.
            int tableWorkerCount = allWorkersPerTable
                            && !workloadTable.table().keyless()
                            && !workloadTable.table().getRules().isCompressed()
                    ? workerCount
                    : 1;
            InitialTableKeys initialKeys = new InitialTableKeys(
                    session,
                    workloadTable,
                    foreignKeyGraph,
                    workload.seed(),
                    tableWorkerCount,
                    Math.min(MAX_BYTES_PER_TABLE, poolBytes / tables.size()));
            reportMissingKeys(workloadTable, initialKeys, noteConsumer);
            SharedTableState tableState = new SharedTableState(
                    session,
                    workloadTable,
                    workload.seed(),
                    initialKeys.getKeySpace().estimateKeyBytes(),
                    foreignKeyGraph);
            for (int tableWorkerId = 0; tableWorkerId < tableWorkerCount; tableWorkerId++) {
                generatorsByWorker
                        .get(tableWorkerCount > 1 ? tableWorkerId : componentIndex % workerCount)
                        .add(new TableChangeGenerator(initialKeys, tableState, tableWorkerId, workload, noteConsumer));
            }
        }
        for (List<TableChangeGenerator> workerGenerators : generatorsByWorker) {
            Map<String, TableChangeGenerator> generatorsByTable = workerGenerators.stream()
                    .collect(toMap(TableChangeGenerator::getTableName, generator -> generator));
            for (TableChangeGenerator generator : workerGenerators) {
                generator.initializeConstraints(foreignKeyGraph, generatorsByTable, workload.seed());
            }
        }
        return createJob(workload, generatorsByWorker, session.getDatabase(), journalEnabled);
    }

    private static Job createJob(
            Workload workload,
            List<List<TableChangeGenerator>> generatorsByWorker,
            Database database,
            boolean journalEnabled) {
        Workload.RunSettings runSettings = workload.runSettings();
        int workerCount = generatorsByWorker.size();
        List<HardChange> patterns = workload.tables().stream()
                .filter(WorkloadTable::receivesChanges)
                .flatMap(workloadTable -> workloadTable.hardChanges().fractions().keySet().stream())
                .toList();
        HardChangeLock hardChangeLock =
                new HardChangeLock(workerCount, patterns.stream().anyMatch(HardChange::isExclusive));
        TransactionBuilder emptyBuilder = new TransactionBuilder(
                runSettings.statementMode(), database.logsUnchangedRows(), journalEnabled || !patterns.isEmpty());
        List<ChangeTransactionSource> sources = IntStream.range(0, workerCount)
                .mapToObj(workerId -> new ChangeTransactionSource(
                        generatorsByWorker.get(workerId),
                        runSettings.changeSleep(),
                        new RandomStream(
                                workload.seed().value()
                                        + workload.nodePartition().nodeNumber()
                                        - 1,
                                workerId),
                        hardChangeLock,
                        emptyBuilder,
                        patterns.isEmpty() && runSettings.changeSleep().isZero() ? runSettings.pipelineDepth() : 1))
                .toList();
        return new Job(
                sources,
                workload.tables().stream()
                        .map(workloadTable -> workloadTable.table().name())
                        .toList(),
                runSettings.schedule(),
                workload.seed().value(),
                null);
    }

    private static void reportMissingKeys(
            WorkloadTable workloadTable, InitialTableKeys initialKeys, Consumer<String> noteConsumer) {
        if (initialKeys.getSharedPool().getSize() < workloadTable.loadProfile().sharedKeyCount()) {
            noteConsumer.accept("Table " + workloadTable.table().name() + " had only "
                    + initialKeys.getSharedPool().getSize() + " rows available for its sharedKeys ("
                    + workloadTable.loadProfile().sharedKeyCount() + ").");
        }
        if (initialKeys.hasUnusableKeys()) {
            noteConsumer.accept("Table " + workloadTable.table().name()
                    + " has keys such as NaN, infinity or a zero date. Those rows were not changed.");
        }
    }
}
