package dbloadgen.changes;

import dbloadgen.database.DmlTemplate;
import dbloadgen.database.TableReader;
import dbloadgen.initializer.RowRepairer;
import dbloadgen.initializer.SeededColumnGenerator;
import dbloadgen.model.ChangeKind;
import dbloadgen.model.Column;
import dbloadgen.model.Seed;
import dbloadgen.model.Table;
import dbloadgen.model.WorkloadTable;
import dbloadgen.schema.AddedColumnStage;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Generates the statement parameters for one table's changes. They depend only on the change number and the salt, so a
 * retry sends the same values.
 */
final class ChangeRowGenerator {
    /**
     * For each assigned column: its generator, its index in the primary key or -1, its index in the change's
     * constrained values or -1, and whether it belongs to a foreign key.
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record ColumnLayout(
            DmlTemplate template,
            SeededColumnGenerator[] generators,
            int[] keyPositions,
            int[] constrainedPositions,
            boolean[] isForeignKey,
            RowRepairer repairer) {}

    private final ColumnLayout[] layouts;

    /** The database sequences that non-key Sequence columns share with other tables, by column index. */
    private final Map<Integer, SharedSequence> sharedSequences = new HashMap<>();

    ChangeRowGenerator(
            WorkloadTable workloadTable,
            AddedColumnStage addedColumnStage,
            Seed seed,
            int keyWidth,
            ForeignKeyGraph foreignKeyGraph) {
        Table table = workloadTable
                .table()
                .withColumns(
                        addedColumnStage.appendColumnTo(workloadTable.table().columns()));
        boolean hasSharedKeys = workloadTable.loadProfile().sharedKeyCount() > 0;
        layouts = Stream.of(Change.StatementKind.values())
                .map(statementKind -> {
                    List<Column> assignedColumns = switch (statementKind) {
                        case INSERT -> table.columns();
                        case UPDATE -> addedColumnStage.appendColumnTo(workloadTable.updateColumns());
                        case DELETE -> List.of();
                        case KEY_UPDATE -> table.keyColumns();
                        case UNTOUCHED_LOB_UPDATE ->
                            workloadTable.findSmallColumnForLobUpdate().stream().toList();
                    };
                    ColumnLayout layout = createLayout(
                            table, statementKind.getChangeKind(), assignedColumns, seed, keyWidth, hasSharedKeys);
                    // A key is guaranteed to match at most one row only in a table that DbLoadgen created with a
                    // primary key.
                    boolean mayMatchMultipleRows = statementKind != Change.StatementKind.INSERT
                            && (table.keyless() || foreignKeyGraph.isUserTable(table));
                    return mayMatchMultipleRows
                            ? new ColumnLayout(
                                    layout.template().withPreCommitCheck(),
                                    layout.generators(),
                                    layout.keyPositions(),
                                    layout.constrainedPositions(),
                                    layout.isForeignKey(),
                                    layout.repairer())
                            : layout;
                })
                .toArray(ColumnLayout[]::new);
        ColumnLayout insertLayout = layouts[Change.StatementKind.INSERT.ordinal()];
        for (int i = 0; i < insertLayout.generators().length; i++) {
            SharedSequence sequence =
                    foreignKeyGraph.findSharedSequence(table, table.columns().get(i));
            if (sequence != null
                    && insertLayout.generators()[i].isSequence()
                    && insertLayout.keyPositions()[i] < 0) {
                sharedSequences.put(i, sequence);
            }
        }
    }

    /** Returns false if {@code changeNumber} generates a shared sequence value that is assigned to another table. */
    boolean mayUseChangeNumber(long changeNumber) {
        SeededColumnGenerator[] generators = layouts[Change.StatementKind.INSERT.ordinal()].generators();
        return sharedSequences.isEmpty()
                || sharedSequences.entrySet().stream()
                        .allMatch(entry ->
                                entry.getValue().ownsValue(generators[entry.getKey()].generateValue(changeNumber, 0)));
    }

    private static ColumnLayout createLayout(
            Table table,
            ChangeKind kind,
            List<Column> assignedColumns,
            Seed seed,
            int keyWidth,
            boolean hasSharedKeys) {
        SeededColumnGenerator[] generators = SeededColumnGenerator.createForColumns(table, assignedColumns, seed);
        int[] keyPositions =
                assignedColumns.stream().mapToInt(table.keyColumns()::indexOf).toArray();
        int[] constrainedPositions = assignedColumns.stream()
                .mapToInt(column -> table.constraints().constrainsColumn(column.name())
                        ? table.columns().indexOf(column)
                        : -1)
                .toArray();
        boolean[] isForeignKey = new boolean[generators.length];
        IntStream.range(0, isForeignKey.length)
                .forEach(i -> isForeignKey[i] =
                        table.isDeterminedByParent(assignedColumns.get(i).name()));
        int rowWidth = SeededColumnGenerator.estimateRowBytes(generators, keyWidth);
        double[] entropyBits = estimateEntropyBits(table, assignedColumns, generators, seed);
        DmlTemplate template = switch (kind) {
            case INSERT -> DmlTemplate.createInsert(table, rowWidth, entropyBits);
            case UPDATE -> DmlTemplate.createUpdate(table, assignedColumns, rowWidth, entropyBits, hasSharedKeys);
            case DELETE -> DmlTemplate.createDelete(table, rowWidth);
        };
        return new ColumnLayout(
                template,
                generators,
                keyPositions,
                constrainedPositions,
                isForeignKey,
                new RowRepairer(table, template.getFields(), assignedColumns, seed));
    }

    /** Returns the entropy of each of {@code columns}. It is 0 for a key, and for a column whose values are repaired, since those do not come from its generator. */
    static double[] estimateEntropyBits(
            Table table, List<Column> columns, SeededColumnGenerator[] generators, Seed seed) {
        Set<String> repairedColumns = new RowRepairer(table, table.columns(), columns, seed)
                .runTrial()
                .changedColumns();
        return IntStream.range(0, generators.length)
                .mapToDouble(i -> table.keyColumns().contains(columns.get(i))
                                || table.isDeterminedByParent(columns.get(i).name())
                                || repairedColumns.contains(columns.get(i).name())
                        ? 0
                        : generators[i].estimateEntropyBits())
                .toArray();
    }

    /** Returns the lowest change number at which every non-key Sequence column exceeds the values in the table. */
    long queryFirstChangeNumber(TableReader reader) throws SQLException {
        ColumnLayout insertLayout = layouts[Change.StatementKind.INSERT.ordinal()];
        long firstChangeNumber = 0;
        for (int i = 0; i < insertLayout.generators().length; i++) {
            SeededColumnGenerator generator = insertLayout.generators()[i];
            SharedSequence sharedSequence = sharedSequences.get(i);
            BigDecimal maxValue = sharedSequence != null
                    ? sharedSequence.maxValue()
                    : generator.isSequence() && insertLayout.keyPositions()[i] < 0
                            ? reader.queryMinOrMax(
                                    insertLayout.template().getAssignedColumns().get(i), true)
                            : null;
            firstChangeNumber = Math.max(firstChangeNumber, maxValue == null ? 0 : generator.findRowAfter(maxValue));
        }
        return firstChangeNumber;
    }

    DmlTemplate getTemplate(Change.StatementKind statementKind) {
        return layouts[statementKind.ordinal()].template();
    }

    /** Returns the indexes of the primary key columns that {@code statementKind} assigns. */
    int[] getUpdatedKeyPositions(Change.StatementKind statementKind) {
        return IntStream.of(layouts[statementKind.ordinal()].keyPositions())
                .filter(position -> position >= 0)
                .toArray();
    }

    @Nullable
    Object[] generateRow(Change change, long salt) {
        ColumnLayout layout = layouts[change.statementKind().ordinal()];
        SeededColumnGenerator[] generators = layout.generators();
        int keyParameterCount = change.statementKind() == Change.StatementKind.INSERT ? 0 : change.key().length;
        @Nullable Object[] row = new Object[generators.length + keyParameterCount];
        for (int i = 0; i < generators.length; i++) {
            row[i] = generateValue(layout, i, change, salt);
        }
        System.arraycopy(change.key(), 0, row, generators.length, keyParameterCount);
        layout.repairer().repairRow(row, change.changeNumber(), salt);
        return row;
    }

    @Nullable
    Object generateValue(Change change, int columnIndex, long salt) {
        ColumnLayout layout = layouts[change.statementKind().ordinal()];
        return layout.repairer().mayChangeValue(columnIndex)
                ? generateRow(change, salt)[columnIndex]
                : generateValue(layout, columnIndex, change, salt);
    }

    private static @Nullable Object generateValue(ColumnLayout layout, int columnIndex, Change change, long salt) {
        int keyPosition = layout.keyPositions()[columnIndex];
        return keyPosition >= 0
                ? change.newKey()[keyPosition]
                : layout.constrainedPositions()[columnIndex] < 0
                        ? layout.generators()[columnIndex].generateValue(change.changeNumber(), salt)
                        : resolveConstrainedValue(layout, columnIndex, change, salt);
    }

    /**
     * A constrained column without an assigned value uses its initializer, except that a nullable foreign key stays
     * NULL because it has no parent.
     */
    private static @Nullable Object resolveConstrainedValue(
            ColumnLayout layout, int parameterIndex, Change change, long salt) {
        Object value = change.constrainedValues() == null
                ? null
                : change.constrainedValues()[layout.constrainedPositions()[parameterIndex]];
        Column column = layout.template().getAssignedColumns().get(parameterIndex);
        SeededColumnGenerator generator = layout.generators()[parameterIndex];
        boolean useConstrainedValue = value == null
                ? column.nullable() && layout.isForeignKey()[parameterIndex]
                : layout.isForeignKey()[parameterIndex] || !generator.isNull(change.changeNumber(), salt);
        return useConstrainedValue ? value : generator.generateValue(change.changeNumber(), salt);
    }

    long countEdgeValues(Change change, long salt) {
        return Stream.of(layouts[change.statementKind().ordinal()].generators())
                .filter(generator -> generator.isEdgeValue(change.changeNumber(), salt))
                .count();
    }
}
