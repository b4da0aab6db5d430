package dbloadgen.initializer;

import static java.util.Objects.requireNonNull;

import dbloadgen.model.Column;
import dbloadgen.model.Condition;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Seed;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Changes the generated values of a row until they satisfy its table's row rules, by a local search. Keys and unique values are
 * kept. The result depends only on the row, its number and the seed. It is thread-safe.
 */
public final class RowRepairer {
    private static final int MAX_ROUNDS = 60;

    /** A key that has been replaced by NULL cannot be generated again, so the original values of NULLs are restored at this interval. */
    private static final int ROUNDS_PER_RESTART = 10;

    private static final int SAMPLE_SIZE = 24;

    private final Table table;
    private final Seed seed;
    private final long tableSeed;
    private final List<Condition> conditions;
    private final Map<String, Integer> indexByColumn = new LinkedHashMap<>();
    private final Map<String, ColumnRepairer> repairersByColumn = new HashMap<>();

    /**
     * @param rowColumns the column of each value in a row; conditions on other columns are ignored
     * @param generatedColumns those whose values may be replaced
     */
    public RowRepairer(Table table, List<Column> rowColumns, List<Column> generatedColumns, Seed seed) {
        this.table = table;
        this.seed = seed;
        this.tableSeed = StableHash.combineHash(seed.value(), table.name());
        List<String> rowNames = rowColumns.stream().map(Column::name).toList();
        this.conditions = table.getRules().conditions().stream()
                .filter(condition -> rowNames.containsAll(condition.columns())
                        && canRepair(table, condition)
                        && generatedColumns.stream()
                                .anyMatch(column -> condition.columns().contains(column.name())))
                .toList();
        conditions.forEach(
                condition -> condition.columns().forEach(name -> indexByColumn.put(name, rowNames.indexOf(name))));
        for (Column column : generatedColumns) {
            if (indexByColumn.containsKey(column.name()) && (!isFixed(table, column) || canBeNull(table, column))) {
                repairersByColumn.put(
                        column.name(), new ColumnRepairer(column, isFixed(table, column), conditions, seed));
            }
        }
    }

    /** Returns whether the values of {@code column} are chosen for uniqueness or come from a parent row. */
    public static boolean isFixed(Table table, Column column) {
        return table.isConstrained(column) || column.attributes().identity();
    }

    private static boolean canBeNull(Table table, Column column) {
        return (column.nullable() && !table.isDeterminedByParent(column.name()))
                || table.getForeignKeys().stream()
                        .anyMatch(foreignKey ->
                                table.getOptionalColumns(foreignKey).contains(column.name()));
    }

    /** Returns false if {@code condition} can be satisfied only by choosing other keys. */
    static boolean canRepair(Table table, Condition condition) {
        return table.getColumns(condition.columns()).stream()
                .anyMatch(column -> !isFixed(table, column) || (condition.observesNull() && canBeNull(table, column)));
    }

    /** Returns whether {@link #repairRow} may change the value at {@code index}. */
    public boolean mayChangeValue(int index) {
        return indexByColumn.containsValue(index);
    }

    /** Returns the conditions that {@code row} still violates. */
    public List<Condition> repairRow(@Nullable Object[] row, long rowNumber, long salt) {
        if (conditions.isEmpty()) {
            return List.of();
        }
        Map<String, @Nullable Object> values = HashMap.newHashMap(indexByColumn.size());
        indexByColumn.forEach((name, index) -> values.put(name, row[index]));
        RandomStream random = new RandomStream(tableSeed ^ salt, rowNumber);
        List<Condition> violations = findViolations(values);
        for (int round = 0; round < MAX_ROUNDS && !violations.isEmpty(); round++) {
            if (round % ROUNDS_PER_RESTART == 0) {
                indexByColumn.forEach((name, index) -> values.computeIfAbsent(name, _ -> row[index]));
            }
            for (Condition violation : violations) {
                repairCondition(violation, values, random);
            }
            violations = findViolations(values);
        }
        indexByColumn.forEach((name, index) -> row[index] = values.get(name));
        return violations;
    }

    private List<Condition> findViolations(Map<String, @Nullable Object> values) {
        List<Condition> violations = new ArrayList<>();
        for (Condition condition : conditions) {
            if (!condition.holdsFor(values)) {
                violations.add(condition);
            }
        }
        return violations;
    }

    private void repairCondition(Condition condition, Map<String, @Nullable Object> values, RandomStream random) {
        if (condition.holdsFor(values)) {
            return;
        }
        switch (condition) {
            case Condition.All all -> all.operands().forEach(operand -> repairCondition(operand, values, random));
            case Condition.Any any -> {
                List<Condition> branches = any.operands().stream()
                        .filter(branch ->
                                branch.listConjuncts().stream().allMatch(conjunct -> mayHold(conjunct, values)))
                        .toList();
                if (!branches.isEmpty()) {
                    repairCondition(branches.get((int) random.below(branches.size())), values, random);
                }
            }
            case Condition.Comparison _, Condition.PatternMatch _ -> repairAtom(condition, values, random);
            case Condition.Unsupported _ -> {}
        }
    }

    private boolean mayHold(Condition condition, Map<String, @Nullable Object> values) {
        return !(condition instanceof Condition.Unsupported)
                && (condition.columns().stream().anyMatch(repairersByColumn::containsKey)
                        || condition.holdsFor(values));
    }

    private void repairAtom(Condition atom, Map<String, @Nullable Object> values, RandomStream random) {
        List<ColumnRepairer> repairers = new ArrayList<>(atom.columns().stream()
                .map(repairersByColumn::get)
                .filter(Objects::nonNull)
                .toList());
        if (repairers.isEmpty()) {
            return;
        }
        Collections.rotate(repairers, (int) random.below(repairers.size()));
        ColumnRepairer randomRepairer = repairers.getFirst();
        repairers.sort(Comparator.comparing(
                repairer -> !(atom instanceof Condition.Comparison comparison && repairer.isAssignedBy(comparison))));
        if (repairers.stream().noneMatch(repairer -> repairer.satisfyCondition(atom, values, random))) {
            randomRepairer.randomizeValue(atom, values, random);
        }
    }

    /** The outcome of repairing sample rows: the fraction of them in which each condition stayed violated, and the columns that were changed. */
    public record Trial(Map<Condition, Double> failureFractions, Set<String> changedColumns) {}

    /** Repairs sample rows, in which each integer foreign key has small positive values. */
    public Trial runTrial() {
        Trial trial = new Trial(new IdentityHashMap<>(), new HashSet<>());
        Map<String, SeededColumnGenerator> generators = new HashMap<>();
        table.getColumns(List.copyOf(indexByColumn.keySet()))
                .forEach(column -> generators.put(
                        column.name(),
                        new SeededColumnGenerator(
                                table,
                                table.isDeterminedByParent(column.name())
                                                && column.type().generic().isInteger()
                                        ? column.withInitializer("SignedInteger,1,100")
                                        : column,
                                seed)));
        for (int rowNumber = 0; rowNumber < SAMPLE_SIZE && !conditions.isEmpty(); rowNumber++) {
            @Nullable Object[] original = new Object[Collections.max(indexByColumn.values()) + 1];
            for (Map.Entry<String, Integer> entry : indexByColumn.entrySet()) {
                original[entry.getValue()] =
                        requireNonNull(generators.get(entry.getKey())).generateValue(rowNumber, 0);
            }
            @Nullable Object[] row = original.clone();
            repairRow(row, rowNumber, 0)
                    .forEach(violation -> trial.failureFractions().merge(violation, 1.0 / SAMPLE_SIZE, Double::sum));
            indexByColumn.entrySet().stream()
                    .filter(entry -> !Objects.deepEquals(row[entry.getValue()], original[entry.getValue()]))
                    .forEach(entry -> trial.changedColumns().add(entry.getKey()));
        }
        return trial;
    }
}
