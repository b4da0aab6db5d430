package dbloadgen.changes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.database.Session;
import dbloadgen.initializer.ForeignKeyColumns;
import dbloadgen.initializer.RowGenerationPlan;
import dbloadgen.model.ChangeKind;
import dbloadgen.model.ChangeMix;
import dbloadgen.model.HardChange;
import dbloadgen.model.HardChangeSettings;
import dbloadgen.model.Phase;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Seed;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import dbloadgen.model.Workload;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Generates one worker's changes to one table in the configured mix, and corrects the mix by the affected row counts.
 */
final class TableChangeGenerator {
    private static final long MIN_RELOAD_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final InitialTableKeys initialKeys;
    private final SharedTableState tableState;
    private final int workerId;
    private final RandomStream random;
    private final ExistingKeys existingKeys;
    private final KeyAllocator keyAllocator;
    private final RowSelector rowSelector;
    private final int maxTransactionSize;
    private final double duplicateRowProbability;
    private final double reinsertProbability;
    private final Consumer<String> noteConsumer;
    private final ChangeGrouper grouper = new ChangeGrouper();
    private ChangeMix mix;
    private ChangeMixSampler mixSampler;
    private long salt;
    private boolean saltDependsOnRows;
    private int lastTruncateCount;
    private long nextReloadNanos = System.nanoTime();
    private long sentUpdateCount;
    private long appliedUpdateCount;

    /** Whether the last key allocation succeeded, or a key has been released since. */
    private boolean hasUnusedKeys = true;

    /** With many tables, most are not used in a given transaction and need no pool maintenance after it. */
    private boolean usedSinceMaintenance = true;

    /** The change kinds for which the current transaction has found no parent row or unused unique value. */
    private final Set<ChangeKind> blockedKinds = EnumSet.noneOf(ChangeKind.class);

    TableChangeGenerator(
            InitialTableKeys initialKeys,
            SharedTableState tableState,
            int workerId,
            Workload workload,
            Consumer<String> noteConsumer) {
        this.initialKeys = initialKeys;
        this.tableState = tableState;
        this.random = new RandomStream(
                StableHash.combineHash(
                        workload.seed().value() + initialKeys.getKeyChecksum(),
                        initialKeys.getTable().name()),
                initialKeys.getPartitioner().getPartitionOfWorker(workerId));
        this.workerId = workerId;
        this.existingKeys = new ExistingKeys(initialKeys, workerId, random);
        this.keyAllocator = new KeyAllocator(initialKeys, workerId, existingKeys, random);
        this.rowSelector = new RowSelector(initialKeys, tableState, workerId, keyAllocator, random);
        this.maxTransactionSize = workload.runSettings().schedule().getMaxTransactionSize();
        this.duplicateRowProbability =
                tableState.getWorkloadTable().hardChanges().getFraction(HardChange.KEYLESS);
        this.reinsertProbability = tableState.getWorkloadTable().hardChanges().getFraction(HardChange.DELETE_REINSERT);
        this.mix = tableState.getWorkloadTable().mix();
        this.mixSampler = new ChangeMixSampler(mix, maxTransactionSize);
        this.noteConsumer = noteConsumer;
        this.salt = random.nextLong();
    }

    /**
     * Sets up the sampling of foreign key and unique values, if the table has such constraints.
     *
     * @param generatorsByTable the same worker's generators, by table name
     */
    void initializeConstraints(
            ForeignKeyGraph foreignKeyGraph, Map<String, TableChangeGenerator> generatorsByTable, Seed seed)
            throws SQLException {
        Table table = initialKeys.getTable();
        RowGenerationPlan plan = foreignKeyGraph.getPlan(table);
        if (table.getForeignKeys().isEmpty() && plan.getSteps().size() == 1) {
            return;
        }
        List<ConstraintValueSampler> samplers = new ArrayList<>();
        for (RowGenerationPlan.Step step : plan.getSteps()) {
            if (step.leader() == null) {
                samplers.add(createSampler(step, foreignKeyGraph, generatorsByTable, seed));
            }
        }
        rowSelector.setConstraintAssigner(new ConstraintValueAssigner(this, plan, samplers, keyAllocator, workerId));
    }

    private ConstraintValueSampler createSampler(
            RowGenerationPlan.Step step,
            ForeignKeyGraph foreignKeyGraph,
            Map<String, TableChangeGenerator> generatorsByTable,
            Seed seed)
            throws SQLException {
        Table table = initialKeys.getTable();
        List<ParentKeySource> parentSources = new ArrayList<>();
        for (ForeignKeyColumns foreignKeyColumns : step.foreignKeys()) {
            parentSources.add(
                    foreignKeyGraph
                                    .findOwnedParent(table, foreignKeyColumns.getForeignKey())
                                    .isPresent()
                            ? new ParentKeySource(
                                    foreignKeyColumns,
                                    requireNonNull(generatorsByTable.get(
                                            foreignKeyColumns.getForeignKey().parentTable())),
                                    random)
                            : new ParentKeySource(
                                    foreignKeyColumns,
                                    foreignKeyGraph.loadSharedParentKeys(table, foreignKeyColumns.getForeignKey()),
                                    random));
        }
        List<ConstraintValueSampler> followers = new ArrayList<>();
        for (RowGenerationPlan.Step follower : foreignKeyGraph.getPlan(table).getDependentSteps(step)) {
            followers.add(createSampler(follower, foreignKeyGraph, generatorsByTable, seed));
        }
        return new ConstraintValueSampler(initialKeys, step, parentSources, followers, seed, workerId, random);
    }

    InitialTableKeys getInitialKeys() {
        return initialKeys;
    }

    ExistingKeys getExistingKeys() {
        return existingKeys;
    }

    String getTableName() {
        return initialKeys.getTable().name();
    }

    SharedTableState getTableState() {
        return tableState;
    }

    HardChangeSettings getHardChangeSettings() {
        return tableState.getWorkloadTable().hardChanges();
    }

    double getWeight() {
        return tableState.getWorkloadTable().loadProfile().weight();
    }

    ChangeGrouper getGrouper() {
        return grouper;
    }

    long getSalt() {
        return salt;
    }

    /**
     * Prepares the key pools for a transaction of {@code changeCount} changes. Call it on all tables before any {@link
     * #beginTransaction}.
     */
    void prepareKeyPools(Session session, Phase phase, int changeCount) throws SQLException {
        ChangeMix configuredMix = initialKeys.getTable().lacksLookupKey()
                ? mix
                : requireNonNullElse(phase.mix(), tableState.getWorkloadTable().mix());
        ChangeMix effectiveMix = tableState.getWorkloadTable().updatesEnabled() || phase.mix() == null
                ? configuredMix
                : configuredMix.withoutUpdates();
        if (!effectiveMix.equals(mix) || lastTruncateCount != tableState.getTruncateCount()) {
            mix = effectiveMix;
            mixSampler = new ChangeMixSampler(mix, maxTransactionSize);
        }
        if (lastTruncateCount != tableState.getTruncateCount()) {
            lastTruncateCount = tableState.getTruncateCount();
            existingKeys.onTableTruncated();
            keyAllocator.onTableTruncated();
            hasUnusedKeys = true;
        }
        existingKeys.refillPool(session, changeCount);
        if (usedSinceMaintenance) {
            usedSinceMaintenance = false;
            double keyRemovalPercent = mix.delete() + (rowSelector.mayUpdateKeys() ? mix.update() : 0);
            existingKeys.findDeletableKeys(
                    session, (int) Math.ceil(changeCount * keyRemovalPercent / 100), mix.insert() + mix.update() == 0);
        }
    }

    /** Returns whether a transaction of {@code changeCount} changes may query rows, and so needs the earlier ones to be committed. */
    boolean dependsOnQueries(int changeCount) {
        return rowSelector.hasConstraints()
                || !initialKeys.getIncomingForeignKeys().isEmpty()
                || existingKeys.needsRefill(changeCount)
                || keyAllocator.mayCollideWithUnknownKeys();
    }

    void beginTransaction() {
        blockedKinds.clear();
        rowSelector.beginTransaction();
    }

    /**
     * Adds one change to {@code builder}, or a related pair if {@code remainingChanges} allows. Returns the number
     * added, which is 0 if the table has neither a row nor an unused key for any kind.
     */
    int generateChange(Session session, TransactionBuilder builder, int remainingChanges) throws SQLException {
        usedSinceMaintenance = true;
        ChangeKind kind = mixSampler.sampleKind(
                random,
                hasUnusedKeys && !blockedKinds.contains(ChangeKind.INSERT),
                rowSelector.canUpdate() && !blockedKinds.contains(ChangeKind.UPDATE),
                rowSelector.canDelete());
        reportConstraintShortage(kind);
        if (kind == null) {
            return 0;
        }
        Change change = rowSelector.selectChange(session, kind);
        if (change == null) {
            hasUnusedKeys = rowSelector.hasConstraints();
            blockedKinds.add(kind);
            mixSampler.refundChanges(kind, 1);
            return generateChange(session, builder, remainingChanges);
        }
        if (kind == ChangeKind.DELETE && !hasUnusedKeys) {
            hasUnusedKeys = true;
            blockedKinds.clear();
        }
        if (mix.hasOnlyUpdates() && !saltDependsOnRows) {
            // Otherwise a second run with the same seed would write the values that the rows have already.
            salt ^= tableState.queryRowHash(session, change.key());
            saltDependsOnRows = true;
        }
        builder.addChange(this, change);
        boolean insertsDuplicate = kind == ChangeKind.INSERT;
        if (kind == ChangeKind.UPDATE
                || remainingChanges < 2
                || mix.insert() == 0
                || !rowSelector.sampleBoolean(insertsDuplicate ? duplicateRowProbability : reinsertProbability)) {
            return 1;
        }
        Change followUpInsert = rowSelector.createFollowUpInsert(session, change);
        if (followUpInsert == null) {
            return 1;
        }
        builder.addChange(this, followUpInsert);
        mixSampler.refundChanges(ChangeKind.INSERT, -1);
        return 2;
    }

    List<Change> generateRolledBackChanges(Session session, int changeCount) throws SQLException {
        return rowSelector.selectRolledBackChanges(session, new ChangeMixSampler(mix, changeCount), changeCount);
    }

    private void reportConstraintShortage(@Nullable ChangeKind sampledKind) {
        if (rowSelector.hasConstraints()
                && blockedKinds.stream()
                        .anyMatch(kind -> sampledKind == null
                                ? !rowSelector.canDelete() || mix.delete() == 0
                                : mixSampler.isStarved(kind))) {
            addTableNote("had too few parent rows or unused unique values, so it got fewer "
                    + blockedKinds.iterator().next().getLabel() + "s than operationPct asks for.");
        } else if (!initialKeys.getIncomingForeignKeys().isEmpty()
                && existingKeys.getPool().getSize() > 0
                && !rowSelector.canDelete()
                && mix.delete() > 0
                && (sampledKind == null || mixSampler.isStarved(ChangeKind.DELETE))) {
            addTableNote("had too few rows without children, so it got fewer deletes than operationPct asks for.");
        } else {
            reportRowOrKeyShortage(sampledKind);
        }
    }

    private void reportRowOrKeyShortage(@Nullable ChangeKind sampledKind) {
        if (existingKeys.getPool().getSize() == 0
                && !rowSelector.canDelete()
                && (sampledKind == null
                        ? mix.insert() == 0
                        : mixSampler.isStarved(ChangeKind.UPDATE) || mixSampler.isStarved(ChangeKind.DELETE))) {
            addTableNote("ran out of rows, so it got fewer updates and deletes than operationPct asks for.");
        } else if (!hasUnusedKeys
                && (sampledKind == null
                        ? initialKeys.getKeySpace().getSize() >= initialKeys.getWorkerCount() * 4L
                                || existingKeys.getPool().getSize() > 0
                        : mixSampler.isStarved(ChangeKind.INSERT))) {
            addTableNote("has used every possible key, so it got fewer inserts than operationPct asks for.");
        }
    }

    /** Corrects the mix when a committed write affected fewer rows than {@code sentCount}. */
    void onWriteCommitted(ChangeKind kind, int sentCount, long affectedCount, boolean logsUnchangedRows) {
        if (kind == ChangeKind.UPDATE && !logsUnchangedRows) {
            sentUpdateCount += sentCount;
            appliedUpdateCount += affectedCount;
            if (affectedCount < sentCount) {
                // An earlier run with the same seed may have written exactly these values.
                salt = random.nextLong();
                boolean mostlyNoOps = sentUpdateCount >= 50 && appliedUpdateCount < sentUpdateCount / 10;
                if (mostlyNoOps) {
                    addTableNote(
                            "got few updates, because most set the values that their rows already had, and this database skips those.");
                } else {
                    mixSampler.refundChanges(kind, sentCount - affectedCount);
                }
            }
        } else if (affectedCount < sentCount) {
            addTableNote(
                    "had rows that another client deleted or changed during the run, or whose changes a rule or trigger redirected.");
            mixSampler.refundChanges(kind, sentCount - affectedCount);
            if (System.nanoTime() - nextReloadNanos >= 0) {
                nextReloadNanos = System.nanoTime() + MIN_RELOAD_INTERVAL_NANOS;
                existingKeys.invalidatePool();
            }
        }
    }

    /**
     * Discards the pending changes and the cached keys, because the transaction was not committed or its status is
     * unknown.
     */
    void abandonTransaction() {
        grouper.drainGroups(_ -> {});
        existingKeys.invalidatePool();
        keyAllocator.requireDatabaseLookups();
        rowSelector.abandonTransaction();
    }

    private void addTableNote(String message) {
        noteConsumer.accept("Table " + getTableName() + " " + message);
    }
}
