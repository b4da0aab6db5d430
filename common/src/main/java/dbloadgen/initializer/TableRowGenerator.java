package dbloadgen.initializer;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dbloadgen.model.Column;
import dbloadgen.model.ForeignKey;
import dbloadgen.model.InitialRows;
import dbloadgen.model.RowFile;
import dbloadgen.model.Seed;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import dbloadgen.model.WorkloadTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Generates the initial rows of a table by row number. It is thread-safe, and rows can be requested in any order. */
public final class TableRowGenerator {
    /** The maximum number of a data file's rows that child rows reference, since their keys are held in memory. */
    private static final int MAX_FILE_PARENT_ROWS = 500_000;

    private final WorkloadTable workloadTable;
    private final Table table;
    private final Seed seed;
    private final SeededColumnGenerator[] columnGenerators;
    private final List<PlanStepGenerator> stepGenerators = new ArrayList<>();

    /**
     * For each column, whether a step or the data file determines its value, so that null means NULL rather than
     * unfilled.
     */
    private final boolean[] skipsInitializer;

    private final int[] allPositions;
    private final RowRepairer repairer;
    private final FilteredSteps filteredSteps;

    private final Map<List<String>, List<@Nullable Object[]>> fileParentCache = new ConcurrentHashMap<>();

    TableRowGenerator(
            WorkloadTable workloadTable,
            RowGenerationPlan plan,
            Seed seed,
            Function<ForeignKey, ParentRows> parentRows) {
        this.workloadTable = workloadTable;
        this.table = workloadTable.table();
        this.seed = seed;
        this.columnGenerators = SeededColumnGenerator.createForColumns(table, table.columns(), seed);
        this.skipsInitializer = new boolean[columnGenerators.length];
        this.allPositions = IntStream.range(0, columnGenerators.length).toArray();
        Set<String> columnsToGenerate = workloadTable.initialRows() instanceof InitialRows.FromFile fromFile
                ? fromFile.file().scanFile().missingColumns()
                : table.columns().stream().map(Column::name).collect(toSet());
        for (RowGenerationPlan.Step step : plan.getSteps()) {
            if (step.unique()
                    ? columnsToGenerate.containsAll(step.getColumnNames())
                    : !Collections.disjoint(columnsToGenerate, step.getColumnNames())) {
                PlanStepGenerator leader = stepGenerators.stream()
                        .filter(stepGenerator -> stepGenerator.getStep().equals(step.leader()))
                        .findFirst()
                        .orElse(null);
                stepGenerators.add(new PlanStepGenerator(
                        workloadTable,
                        step,
                        leader,
                        !plan.getDependentSteps(step).isEmpty(),
                        seed,
                        parentRows));
            }
        }
        // If a keyless table has too few distinct key values, its key columns are generated like ordinary columns.
        RowGenerationPlan.Step keyStep = plan.getSteps().getFirst();
        if (table.keyless()
                && keyStep.foreignKeys().isEmpty()
                && (keyStep.freeColumns().isEmpty()
                        || (table.constraints().uniqueConstraints().isEmpty() && !workloadTable.receivesChanges()))) {
            stepGenerators.removeIf(step -> step.getStep().equals(keyStep) && step.getCapacity() < getRowCount());
        }
        this.repairer = new RowRepairer(
                table,
                table.columns(),
                table.columns().stream()
                        .filter(column -> columnsToGenerate.contains(column.name()))
                        .toList(),
                seed);
        this.filteredSteps = new FilteredSteps(table, stepGenerators, getRowCount());
        for (int i = 0; i < skipsInitializer.length; i++) {
            Column column = table.columns().get(i);
            skipsInitializer[i] = !columnsToGenerate.contains(column.name())
                    || (column.nullable() && table.isDeterminedByParent(column.name()));
        }
    }

    public long getRowCount() {
        return workloadTable.initialRows().rowCount();
    }

    /** Returns the maximum row count that the primary key, the unique constraints and the parent tables allow. */
    public long getCapacity() {
        return findLimitingStep().map(PlanStepGenerator::getCapacity).orElse(ValueGenerator.MAX_DISTINCT_VALUES);
    }

    private Optional<PlanStepGenerator> findLimitingStep() {
        return stepGenerators.stream().min(Comparator.comparingLong(PlanStepGenerator::getCapacity));
    }

    /** Returns an error message if the requested row count exceeds the capacity. */
    public Optional<String> findCapacityError() {
        boolean usesGenerators = workloadTable.initialRows() instanceof InitialRows.Generated
                || workloadTable.initialRows() instanceof InitialRows.FromFile;
        return findLimitingStep()
                .filter(step -> usesGenerators && step.getCapacity() < getRowCount())
                .map(step -> "preload requests " + getRowCount() + " rows, but \"" + table.name() + "\" has only "
                        + step.getCapacity()
                        + " possible values in "
                        + String.join(
                                ", ",
                                step.getStep().getColumnNames().isEmpty()
                                        ? table.getKeyColumnNames()
                                        : step.getStep().getUniqueColumnNames())
                        + ". Reduce the row count, or "
                        + (step.getStep().foreignKeys().isEmpty()
                                ? "widen the initializers of those columns."
                                : step.getStep().foreignKeys().stream()
                                        .map(parent -> parent.getForeignKey().parentTable())
                                        .collect(joining(" and ", "preload more rows into ", "."))));
    }

    /** Returns the approximate maximum size of a row. */
    public int estimateRowBytes() {
        if (workloadTable.initialRows() instanceof InitialRows.FromFile fromFile) {
            RowFile.ScanSummary scanSummary = fromFile.file().scanFile();
            return scanSummary.missingColumns().isEmpty()
                    ? scanSummary.maxRowBytes()
                    : SeededColumnGenerator.estimateRowBytes(columnGenerators, scanSummary.maxRowBytes());
        }
        return estimateRowBytes(workloadTable, seed);
    }

    /** Returns the approximate maximum size of a row, without scanning a data file. */
    public static int estimateRowBytes(WorkloadTable workloadTable, Seed seed) {
        return workloadTable.initialRows() instanceof InitialRows.Inline inlineRows
                ? inlineRows.maxRowBytes()
                : SeededColumnGenerator.estimateRowBytes(
                        SeededColumnGenerator.createForColumns(
                                workloadTable.table(), workloadTable.table().columns(), seed),
                        0);
    }

    /** Returns the row at {@code rowNumber}, for a table whose rows are inline or generated. */
    public @Nullable Object[] generateRow(long rowNumber) {
        return workloadTable.initialRows() instanceof InitialRows.Inline inlineRows
                ? inlineRows.rows().get((int) rowNumber)
                : completeRow(new Object[columnGenerators.length], rowNumber);
    }

    /** Generates the columns of {@code row} that the data file does not provide. */
    public @Nullable Object[] completeRow(@Nullable Object[] row, long rowNumber) {
        repairer.repairRow(fillColumns(row, rowNumber, stepGenerators.size() - 1, allPositions), rowNumber, 0);
        return row;
    }

    /** Returns the first {@code maxRows} rows, or none for a TPC-H table. */
    public List<@Nullable Object[]> generateFirstRows(int maxRows) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        if (workloadTable.initialRows() instanceof InitialRows.FromFile fromFile) {
            try (RowFile.Cursor cursor = fromFile.file().openCursor()) {
                cursor.readRows(maxRows).forEach(row -> rows.add(completeRow(row, rows.size())));
            }
        } else if (!(workloadTable.initialRows() instanceof InitialRows.Tpch)) {
            long availableRows = workloadTable.initialRows() instanceof InitialRows.Inline || table.keyless()
                    ? getRowCount()
                    : getCapacity();
            LongStream.range(
                            0,
                            Math.min(
                                    maxRows,
                                    table.getForeignKeys().isEmpty()
                                            ? availableRows
                                            : Math.min(availableRows, getRowCount())))
                    .forEach(rowNumber -> rows.add(generateRow(rowNumber)));
        }
        return rows;
    }

    /** Returns the number of {@code rows} that child rows can reference. */
    static long countReferenceableRows(InitialRows rows) {
        return rows instanceof InitialRows.FromFile ? Math.min(rows.rowCount(), MAX_FILE_PARENT_ROWS) : rows.rowCount();
    }

    /**
     * Returns a function from a row number to the values of the unique {@code columnNames}. It executes only the steps
     * that they require.
     */
    LongFunction<@Nullable Object[]> createColumnLookup(List<String> columnNames) {
        int[] positions = table.getColumnPositions(columnNames);
        if (workloadTable.initialRows() instanceof InitialRows.Inline) {
            return rowNumber -> ValueText.selectValues(generateRow(rowNumber), positions);
        }
        int lastStep = RowGenerationPlan.countStepsToFill(
                        stepGenerators.stream().map(PlanStepGenerator::getStep).toList(), columnNames)
                - 1;
        if (workloadTable.initialRows() instanceof InitialRows.FromFile fromFile) {
            List<@Nullable Object[]> cachedRows =
                    fileParentCache.computeIfAbsent(columnNames, _ -> readParentValues(fromFile, lastStep, positions));
            return rowNumber -> cachedRows.get((int) rowNumber);
        }
        return rowNumber -> ValueText.selectValues(
                fillColumns(new Object[columnGenerators.length], rowNumber, lastStep, positions), positions);
    }

    private @Nullable Object[] fillColumns(@Nullable Object[] row, long rowNumber, int lastStep, int[] positions) {
        filteredSteps.fillRow(row, rowNumber, lastStep);
        for (int i : positions) {
            if (!skipsInitializer[i] && (row[i] == null || columnGenerators[i].isNull(rowNumber, 0))) {
                row[i] = columnGenerators[i].generateValue(rowNumber, 0);
            }
        }
        return row;
    }

    private List<@Nullable Object[]> readParentValues(InitialRows.FromFile fromFile, int lastStep, int[] positions) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        try (RowFile.Cursor cursor = fromFile.file().openCursor()) {
            for (long remainingRows = countReferenceableRows(fromFile); remainingRows > 0; remainingRows--) {
                rows.add(ValueText.selectValues(
                        fillColumns(cursor.readRows(1).getFirst(), rows.size(), lastStep, positions), positions));
            }
        }
        return rows;
    }
}
