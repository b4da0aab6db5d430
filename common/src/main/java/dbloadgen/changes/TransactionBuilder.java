package dbloadgen.changes;

import dbloadgen.database.DmlTemplate;
import dbloadgen.database.KeyedRows;
import dbloadgen.database.RejectionClassifier;
import dbloadgen.database.WriteBatch;
import dbloadgen.engine.RejectedRow;
import dbloadgen.engine.TransactionSource;
import dbloadgen.model.ChangeKind;
import dbloadgen.model.HardChange;
import dbloadgen.model.RowRules;
import dbloadgen.model.StableHash;
import dbloadgen.model.StatementMode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates the writes of one transaction, and reports their affected row counts to the table generators after the
 * commit.
 */
final class TransactionBuilder {
    private record PendingWrite(
            TableChangeGenerator tableGenerator, ChangeRowGenerator rowGenerator, List<Change> changes, long salt) {}

    private record SaltedRowFactory(ChangeRowGenerator rowGenerator, long salt)
            implements KeyedRows.RowFactory<Change> {
        @Override
        public @Nullable Object[] generateRow(Change change) {
            return rowGenerator.generateRow(change, salt);
        }

        @Override
        public @Nullable Object generateValue(Change change, int columnIndex) {
            return rowGenerator.generateValue(change, columnIndex, salt);
        }

        @Override
        public Object[] getOldKey(Change change) {
            return change.key();
        }

        @Override
        public Object[] getNewKey(Change change) {
            return change.newKey();
        }
    }

    /** After this many failures of one slot, a key violation is taken to come from a trigger rather than from another session. */
    private static final int MAX_REPLACEMENTS = 3;

    private final StatementMode statementMode;
    private final boolean logsUnchangedRows;
    private final boolean needsPerRowCounts;
    private final List<WriteBatch> writes = new ArrayList<>();
    private final List<PendingWrite> pendingWrites = new ArrayList<>();

    /** @param needsPerRowCounts whether it must be known for each update if the database skipped it as a no-op */
    TransactionBuilder(StatementMode statementMode, boolean logsUnchangedRows, boolean needsPerRowCounts) {
        this.statementMode = statementMode;
        this.logsUnchangedRows = logsUnchangedRows;
        this.needsPerRowCounts = needsPerRowCounts && !logsUnchangedRows;
    }

    TransactionBuilder createEmptyCopy() {
        return new TransactionBuilder(statementMode, logsUnchangedRows, needsPerRowCounts);
    }

    void addChange(TableChangeGenerator tableGenerator, Change change) {
        if (statementMode == StatementMode.SINGLE) {
            addWrite(tableGenerator, List.of(change));
        } else {
            tableGenerator.getGrouper().addChange(change);
        }
    }

    /** Converts the change groups that {@code tableGenerator} has accumulated into writes. */
    void flushGroups(TableChangeGenerator tableGenerator) {
        tableGenerator.getGrouper().drainGroups(group -> {
            Change.StatementKind statementKind = group.getFirst().statementKind();
            DmlTemplate template =
                    tableGenerator.getTableState().getRowGenerator().getTemplate(statementKind);
            boolean mayBeNoOp =
                    needsPerRowCounts && statementKind != Change.StatementKind.KEY_UPDATE && template.mayBeNoOpUpdate();
            if (mayBeNoOp || (template.getTable().keyless() && statementKind != Change.StatementKind.INSERT)) {
                group.forEach(change -> addWrite(tableGenerator, List.of(change)));
            } else {
                addWrite(tableGenerator, group);
            }
        });
    }

    private void addWrite(TableChangeGenerator tableGenerator, List<Change> changes) {
        addWrite(new PendingWrite(
                tableGenerator, tableGenerator.getTableState().getRowGenerator(), changes, tableGenerator.getSalt()));
    }

    private void addWrite(PendingWrite write) {
        pendingWrites.add(write);
        writes.add(new WriteBatch(
                write.rowGenerator().getTemplate(write.changes().getFirst().statementKind()),
                new KeyedRows<>(write.changes(), new SaltedRowFactory(write.rowGenerator(), write.salt()))));
    }

    boolean canSkipRows(RejectionClassifier.Rejection rejection, int failureCount) {
        Stream<RowRules> rules =
                writes.stream().map(write -> write.template().getTable().getRules());
        return switch (rejection.cause()) {
            case CONSTRAINT, TRIGGER -> true;
            case VALUE -> rules.anyMatch(RowRules::mayRejectValues);
            case KEY ->
                rules.anyMatch(tableRules -> tableRules.unsupportedNames().contains(rejection.ruleName())
                        || (tableRules.mayRejectValues() && failureCount >= MAX_REPLACEMENTS));
        };
    }

    /** Returns a copy without {@code rejectedRows} and the later changes of a row whose key they would have created or removed. Corrects the key pools. */
    TransactionBuilder removeRows(List<RejectedRow> rejectedRows) {
        TransactionBuilder copy = createEmptyCopy();
        Set<List<Object>> affectedKeys = new HashSet<>();
        Deque<Runnable> undoActions = new ArrayDeque<>();
        for (int writeIndex = 0; writeIndex < pendingWrites.size(); writeIndex++) {
            PendingWrite write = pendingWrites.get(writeIndex);
            BitSet rejectedIndexes = RejectedRow.selectRowIndexes(rejectedRows, writeIndex);
            List<Change> keptChanges = new ArrayList<>();
            for (int rowIndex = 0; rowIndex < write.changes().size(); rowIndex++) {
                Change change = write.changes().get(rowIndex);
                List<List<Object>> keys = Stream.of(change.key(), change.newKey())
                        .map(key -> List.<Object>of(write.tableGenerator(), StableHash.hashKey(key)))
                        .toList();
                if (!rejectedIndexes.get(rowIndex) && Collections.disjoint(keys, affectedKeys)) {
                    keptChanges.add(change);
                } else if (change.statementKind().getChangeKind() != ChangeKind.UPDATE
                        || !keys.getFirst().equals(keys.getLast())) {
                    affectedKeys.addAll(keys);
                    undoActions.push(
                            () -> write.tableGenerator().getExistingKeys().undoChange(change));
                }
            }
            if (!keptChanges.isEmpty()) {
                copy.addWrite(
                        new PendingWrite(write.tableGenerator(), write.rowGenerator(), keptChanges, write.salt()));
            }
        }
        undoActions.forEach(Runnable::run);
        return copy;
    }

    List<WriteBatch> getWrites() {
        return writes;
    }

    /**
     * Passes {@code rowCounts} to the table generators, and adds the committed hard changes to {@code
     * hardChangeCounts}.
     */
    void onCommitted(long[] rowCounts, List<TransactionSource.HardChangeCount> hardChangeCounts) {
        for (int i = 0; i < rowCounts.length; i++) {
            PendingWrite pendingWrite = pendingWrites.get(i);
            pendingWrite
                    .tableGenerator()
                    .onWriteCommitted(
                            pendingWrite.changes().getFirst().statementKind().getChangeKind(),
                            pendingWrite.changes().size(),
                            rowCounts[i],
                            logsUnchangedRows);
            if (rowCounts[i] > 0
                    && !pendingWrite
                            .tableGenerator()
                            .getHardChangeSettings()
                            .fractions()
                            .isEmpty()) {
                countHardChanges(pendingWrite, rowCounts[i], hardChangeCounts);
            }
        }
    }

    private static void countHardChanges(
            PendingWrite pendingWrite, long rowCount, List<TransactionSource.HardChangeCount> hardChangeCounts) {
        Map<HardChange, Long> countsByPattern = new EnumMap<>(HardChange.class);
        HardChange statementPattern =
                pendingWrite.changes().getFirst().statementKind().getHardChange();
        if (statementPattern != null) {
            countsByPattern.put(statementPattern, rowCount);
        }
        boolean countsEdgeValues =
                pendingWrite.tableGenerator().getHardChangeSettings().isEnabled(HardChange.EDGE_VALUES);
        for (Change change : pendingWrite.changes()) {
            if (change.pattern() != null) {
                countsByPattern.merge(change.pattern(), 1L, Long::sum);
            }
            if (countsEdgeValues) {
                countsByPattern.merge(
                        HardChange.EDGE_VALUES,
                        pendingWrite.rowGenerator().countEdgeValues(change, pendingWrite.salt()),
                        Long::sum);
            }
        }
        countsByPattern.forEach((pattern, count) -> hardChangeCounts.add(new TransactionSource.HardChangeCount(
                pendingWrite.tableGenerator().getTableName(), pattern, count)));
    }
}
