package dbloadgen.changes;

import dbloadgen.database.RejectionClassifier;
import dbloadgen.database.Session;
import dbloadgen.database.WriteBatch;
import dbloadgen.engine.RejectedRow;
import dbloadgen.engine.ScheduledSlot;
import dbloadgen.engine.StopSignal;
import dbloadgen.engine.Transaction;
import dbloadgen.engine.TransactionSource;
import dbloadgen.model.HardChange;
import dbloadgen.model.Phase;
import dbloadgen.model.RandomStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Generates one worker's transactions. Each change goes to one of the worker's tables, chosen at random by weight,
 * except that a transaction-level hard change is confined to the table that it is configured for.
 */
final class ChangeTransactionSource implements TransactionSource {
    private record HardChangeChoice(TableChangeGenerator tableGenerator, HardChange pattern) {}

    private final List<TableChangeGenerator> tableGenerators;
    private final Duration changeSleep;
    private final RandomStream random;
    private final HardChangeLock hardChangeLock;
    private final boolean hasTransactionPatterns;
    private final List<TableChangeGenerator> eligibleTables = new ArrayList<>();
    private final List<HardChangeLock.Permit> heldPermits = new ArrayList<>();
    private final int pipelineDepth;

    /** The builders of the transactions whose slots have not ended, oldest first. */
    private final Deque<TransactionBuilder> pendingBuilders = new ArrayDeque<>();

    /** Whether a row has been rejected. A transaction that is generated ahead could depend on such a row. */
    private boolean hasRejections;

    private double maxWeight;
    private TransactionBuilder builder;
    private @Nullable HardChangeChoice currentHardChange;

    ChangeTransactionSource(
            List<TableChangeGenerator> tableGenerators,
            Duration changeSleep,
            RandomStream random,
            HardChangeLock hardChangeLock,
            TransactionBuilder emptyBuilder,
            int pipelineDepth) {
        this.pipelineDepth = pipelineDepth;
        this.tableGenerators = tableGenerators;
        this.changeSleep = changeSleep;
        this.random = random;
        this.hardChangeLock = hardChangeLock;
        this.builder = emptyBuilder;
        this.hasTransactionPatterns = tableGenerators.stream()
                .anyMatch(tableGenerator -> tableGenerator.getHardChangeSettings().fractions().keySet().stream()
                        .anyMatch(HardChange::isTransactionLevel));
    }

    @Override
    public @Nullable Transaction nextTransaction(Session session, ScheduledSlot slot, StopSignal endSignal)
            throws SQLException {
        Transaction transaction = generateTransaction(session, slot, endSignal);
        if (transaction != null) {
            pendingBuilders.add(builder);
        }
        return transaction;
    }

    @Override
    public boolean canGenerateAhead(Phase phase) {
        if (pendingBuilders.size() >= pipelineDepth || hasRejections) {
            return false;
        }
        for (TableChangeGenerator tableGenerator : tableGenerators) {
            if (tableGenerator.dependsOnQueries(phase.getMaxTransactionSize())) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Transaction generateTransaction(Session session, ScheduledSlot slot, StopSignal endSignal)
            throws SQLException {
        releaseResources();
        builder = builder.createEmptyCopy();
        resetEligibleTables(slot.phase());
        currentHardChange = hasTransactionPatterns && !eligibleTables.isEmpty() ? chooseHardChange() : null;
        HardChangeLock.Permit permit = hardChangeLock.acquirePermit(
                currentHardChange != null && currentHardChange.pattern().isExclusive(), endSignal);
        if (permit == null) {
            return null;
        }
        heldPermits.add(permit);
        if (currentHardChange != null) {
            Transaction hardTransaction = buildHardTransaction(currentHardChange, session, slot, endSignal);
            if (hardTransaction != null) {
                return hardTransaction;
            }
            currentHardChange = null;
            resetEligibleTables(slot.phase());
        }
        prepareTables(session, slot.phase(), slot.changeCount());
        generateChanges(session, slot, slot.changeCount(), endSignal);
        return builder.getWrites().isEmpty() ? null : new Transaction.Plain(builder.getWrites());
    }

    private void resetEligibleTables(Phase phase) {
        eligibleTables.clear();
        for (TableChangeGenerator tableGenerator : tableGenerators) {
            if (phase.tables().isEmpty() || phase.tables().contains(tableGenerator.getTableName())) {
                eligibleTables.add(tableGenerator);
            }
        }
        updateMaxWeight();
    }

    private @Nullable HardChangeChoice chooseHardChange() {
        TableChangeGenerator tableGenerator = pickWeightedTable();
        double sample = random.nextDouble();
        for (HardChange pattern :
                tableGenerator.getHardChangeSettings().fractions().keySet()) {
            sample -= pattern.isTransactionLevel()
                    ? tableGenerator.getHardChangeSettings().getFraction(pattern)
                    : 0;
            if (sample < 0) {
                HardChangeLock.Permit patternPermit = hardChangeLock.tryReservePattern(pattern);
                return patternPermit != null && heldPermits.add(patternPermit)
                        ? new HardChangeChoice(tableGenerator, pattern)
                        : null;
            }
        }
        return null;
    }

    /** Returns null if no change can be generated for the table. */
    private @Nullable Transaction buildHardTransaction(
            HardChangeChoice choice, Session session, ScheduledSlot slot, StopSignal endSignal) throws SQLException {
        TableChangeGenerator tableGenerator = choice.tableGenerator();
        if (choice.pattern().isExclusive()) {
            return tableGenerator.getTableState().createExclusiveTransaction(choice.pattern(), session);
        }
        int changeCount = choice.pattern() == HardChange.LARGE_TRANSACTION
                ? tableGenerator.getHardChangeSettings().largeTransactionRows()
                : slot.changeCount();
        eligibleTables.retainAll(List.of(tableGenerator));
        updateMaxWeight();
        prepareTables(session, slot.phase(), changeCount);
        if (choice.pattern() == HardChange.ROLLBACK) {
            List<WriteBatch> rolledBackWrites = buildRolledBackWrites(tableGenerator, session, changeCount);
            return rolledBackWrites.isEmpty() ? null : new Transaction.RolledBack(rolledBackWrites);
        } else if (choice.pattern() == HardChange.SAVEPOINT) {
            int generatedCount = generateChanges(session, slot, (changeCount + 1) / 2, endSignal);
            int savepointIndex = builder.getWrites().size();
            List<WriteBatch> rolledBackWrites = buildRolledBackWrites(tableGenerator, session, (changeCount + 1) / 2);
            generateChanges(session, slot, changeCount - generatedCount, endSignal);
            return savepointIndex == 0
                    ? null
                    : new Transaction.PartiallyRolledBack(builder.getWrites(), savepointIndex, rolledBackWrites);
        } else if (generateChanges(session, slot, changeCount, endSignal) == 0) {
            return null;
        }
        return choice.pattern() == HardChange.LONG_TRANSACTION
                ? new Transaction.LongRunning(
                        builder.getWrites(),
                        tableGenerator.getHardChangeSettings().longTransactionDuration())
                : new Transaction.Plain(builder.getWrites());
    }

    private List<WriteBatch> buildRolledBackWrites(
            TableChangeGenerator tableGenerator, Session session, int changeCount) throws SQLException {
        TransactionBuilder rollbackBuilder = builder.createEmptyCopy();
        tableGenerator
                .generateRolledBackChanges(session, changeCount)
                .forEach(change -> rollbackBuilder.addChange(tableGenerator, change));
        rollbackBuilder.flushGroups(tableGenerator);
        return rollbackBuilder.getWrites();
    }

    private void prepareTables(Session session, Phase phase, int changeCount) throws SQLException {
        for (TableChangeGenerator tableGenerator : tableGenerators) {
            if (!tableGenerator.getInitialKeys().getIncomingForeignKeys().isEmpty()
                    || eligibleTables.size() == tableGenerators.size()
                    || eligibleTables.contains(tableGenerator)) {
                tableGenerator.prepareKeyPools(session, phase, changeCount);
            }
        }
        eligibleTables.forEach(TableChangeGenerator::beginTransaction);
    }

    /** Adds up to {@code changeCount} changes to the builder, and returns the number added. */
    private int generateChanges(Session session, ScheduledSlot slot, int changeCount, StopSignal endSignal)
            throws SQLException {
        boolean sleepsBetweenChanges = !changeSleep.isZero() && !slot.phase().isRateLimited();
        int generatedCount = 0;
        while (generatedCount < changeCount && !eligibleTables.isEmpty()) {
            TableChangeGenerator tableGenerator = pickWeightedTable();
            int addedCount = tableGenerator.generateChange(session, builder, changeCount - generatedCount);
            generatedCount += addedCount;
            if (addedCount == 0) {
                eligibleTables.remove(tableGenerator);
                updateMaxWeight();
            } else if (sleepsBetweenChanges && !endSignal.sleepUnlessRaised(changeSleep)) {
                break;
            }
        }
        tableGenerators.forEach(builder::flushGroups);
        return generatedCount;
    }

    /** Picks an eligible table in proportion to its weight, by rejection sampling. */
    private TableChangeGenerator pickWeightedTable() {
        while (true) {
            TableChangeGenerator tableGenerator = eligibleTables.get((int) random.below(eligibleTables.size()));
            if (tableGenerator.getWeight() == maxWeight
                    || random.nextDouble() * maxWeight < tableGenerator.getWeight()) {
                return tableGenerator;
            }
        }
    }

    private void updateMaxWeight() {
        maxWeight = 0;
        for (TableChangeGenerator tableGenerator : eligibleTables) {
            maxWeight = Math.max(maxWeight, tableGenerator.getWeight());
        }
    }

    @Override
    public List<HardChangeCount> onSuccess(long[] rowCounts, long serviceNanos) {
        List<HardChangeCount> hardChangeCounts = new ArrayList<>();
        pendingBuilders.getFirst().onCommitted(rowCounts, hardChangeCounts);
        if (currentHardChange != null) {
            currentHardChange.tableGenerator().getTableState().onHardChangeCommitted(currentHardChange.pattern());
            hardChangeCounts.add(new HardChangeCount(
                    currentHardChange.tableGenerator().getTableName(), currentHardChange.pattern(), 1));
        }
        return hardChangeCounts;
    }

    @Override
    public boolean canSkipRows(RejectionClassifier.Rejection rejection, int failureCount) {
        return !pendingBuilders.isEmpty() && pendingBuilders.getFirst().canSkipRows(rejection, failureCount);
    }

    /** A hard transaction becomes a plain one, since the rejected row may be among those that it rolls back. */
    @Override
    public Transaction skipRows(List<RejectedRow> rejectedRows) {
        hasRejections = true;
        currentHardChange = null;
        pendingBuilders.addFirst(pendingBuilders.removeFirst().removeRows(rejectedRows));
        return new Transaction.Plain(pendingBuilders.getFirst().getWrites());
    }

    @Override
    public boolean abandonTransaction() {
        pendingBuilders.clear();
        tableGenerators.forEach(TableChangeGenerator::abandonTransaction);
        return true;
    }

    @Override
    public void onSlotEnd(long serviceNanos) {
        pendingBuilders.poll();
        releaseResources();
    }

    private void releaseResources() {
        heldPermits.forEach(HardChangeLock.Permit::close);
        heldPermits.clear();
    }
}
