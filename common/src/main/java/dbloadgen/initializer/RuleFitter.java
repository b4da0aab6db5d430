package dbloadgen.initializer;

import static java.util.Objects.requireNonNull;

import dbloadgen.model.Column;
import dbloadgen.model.Condition;
import dbloadgen.model.GenericType;
import dbloadgen.model.RowRules;
import dbloadgen.model.Seed;
import dbloadgen.model.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adapts a table's initializers to named conditions, and determines which of those its rows can be made to satisfy. */
public final class RuleFitter {
    /** A condition that stays violated in more than this fraction of sample rows is no longer tried. */
    private static final double MAX_FAILURE_FRACTION = 0.5;

    private static final int KEY_SAMPLE_SIZE = 200;

    /** A condition on several key columns is met by drawing other keys, which needs this many of the sample to pass. */
    private static final int MIN_PASSING_KEYS = 10;

    private final Seed seed;
    private final List<Condition> conditions = new ArrayList<>();
    private final IdentityHashMap<Condition, String> namesByCondition = new IdentityHashMap<>();
    private final Set<String> unsupportedNames = new TreeSet<>();
    private final Set<String> unsupportedColumns = new HashSet<>();

    public RuleFitter(Seed seed) {
        this.seed = seed;
    }

    /** Ignores what depends on no written column. */
    public void addCondition(String name, Condition condition) {
        for (Condition conjunct : condition.listConjuncts()) {
            if (!conjunct.columns().isEmpty()) {
                conditions.add(conjunct);
                namesByCondition.put(conjunct, name);
            }
        }
    }

    /** Records a constraint that cannot be expressed as a condition on one row. */
    public void addUnsupported(String name) {
        unsupportedNames.add(name);
    }

    /** Returns the columns of the conditions that {@link #fitTable} has found unsupported. */
    public Set<String> getUnsupportedColumns() {
        return unsupportedColumns;
    }

    /**
     * Returns {@code table} with its rules.
     *
     * @param minPassFraction an explicit initializer of an ordinary column is kept if this fraction of its values is valid
     */
    public Table fitTable(Table table, double minPassFraction) {
        conditions.stream()
                .filter(Condition.Unsupported.class::isInstance)
                .toList()
                .forEach(this::dropCondition);
        Table narrowed = table.mapColumns(column -> narrowColumn(table, column, minPassFraction));
        for (Condition condition : List.copyOf(conditions)) {
            if (!RowRepairer.canRepair(narrowed, condition)
                    && condition.columns().stream().noneMatch(narrowed::isDeterminedByParent)) {
                checkKeyCondition(narrowed, condition);
            }
        }
        while (true) {
            Table fitted = applyRules(narrowed);
            Map<Condition, Double> failureFractions = new RowRepairer(
                            fitted, fitted.columns(), fitted.columns(), new Seed(0, seed.referenceDate()))
                    .runTrial()
                    .failureFractions();
            Condition worst = conditions.stream()
                    .max(Comparator.comparingDouble(condition -> failureFractions.getOrDefault(condition, 0.0)))
                    .orElse(Condition.All.ALWAYS);
            if (failureFractions.getOrDefault(worst, 0.0) <= MAX_FAILURE_FRACTION) {
                failureFractions.keySet().forEach(this::recordUnsupported);
                return applyRules(narrowed);
            }
            dropCondition(worst);
        }
    }

    private Table applyRules(Table table) {
        return table.withConstraints(table.constraints()
                .withRules(new RowRules(List.copyOf(conditions), List.copyOf(unsupportedNames), true, false)));
    }

    private void dropCondition(Condition condition) {
        conditions.remove(condition);
        recordUnsupported(condition);
    }

    private void recordUnsupported(Condition condition) {
        unsupportedNames.add(requireNonNull(namesByCondition.get(condition)));
        unsupportedColumns.addAll(condition.columns());
    }

    private Column narrowColumn(Table table, Column column, double minPassFraction) {
        Condition relevant = Condition.combineAll(conditions.stream()
                .filter(condition -> condition.columns().contains(column.name()))
                .toList());
        boolean isFixed = RowRepairer.isFixed(table, column);
        // A repair can replace a foreign key by NULL, but cannot replace NULL by a key.
        Column adjusted = isFixed && relevant.observesNull() ? column.withNullPct(0) : column;
        Condition ownCondition = relevant.projectOnto(column.name());
        if (ownCondition.equals(Condition.All.ALWAYS) || table.isDeterminedByParent(column.name())) {
            return adjusted;
        }
        InitializerNarrower narrower = new InitializerNarrower(column, ownCondition, isFixed, seed);
        // Repairing some of its values keeps text more realistic than a pattern does.
        boolean isOrdinaryText = !isFixed
                && column.type().getFamily() == GenericType.Family.TEXT
                && column.attributes().allowedValues().isEmpty();
        return narrower.measurePassFraction(column.initializer())
                        >= (isOrdinaryText
                                ? Double.MIN_VALUE
                                : isFixed || column.initializer() == null ? 1 : minPassFraction)
                ? adjusted
                : narrower.findInitializer().map(adjusted::withInitializer).orElse(adjusted);
    }

    /** Drops a condition on key or unique columns that too few values satisfy, and one that its column's initializer guarantees. */
    private void checkKeyCondition(Table table, Condition condition) {
        List<Column> columns = table.getColumns(condition.columns());
        SeededColumnGenerator[] generators =
                SeededColumnGenerator.createForColumns(table, columns, new Seed(0, seed.referenceDate()));
        long passCount = IntStream.range(0, KEY_SAMPLE_SIZE)
                .filter(rowNumber -> {
                    Map<String, @Nullable Object> row = new HashMap<>();
                    IntStream.range(0, generators.length)
                            .forEach(i -> row.put(columns.get(i).name(), generators[i].generateValue(rowNumber, 0)));
                    return condition.holdsFor(row);
                })
                .count();
        if (passCount < MIN_PASSING_KEYS) {
            dropCondition(condition);
        } else if (passCount == KEY_SAMPLE_SIZE && columns.size() == 1) {
            conditions.remove(condition);
        }
    }

    /** Returns {@code columns} and the ordinary columns that conditions tie to them. An update must set all of those, since it does not read the row. */
    public static List<Column> addRelatedColumns(Table table, List<Column> columns) {
        Set<Column> related = new LinkedHashSet<>(columns);
        int previousSize = 0;
        while (related.size() > previousSize) {
            previousSize = related.size();
            table.getRules().conditions().stream()
                    .map(condition -> table.getColumns(condition.columns()))
                    .filter(group -> !Collections.disjoint(group, related))
                    .forEach(group -> group.stream()
                            .filter(column -> !RowRepairer.isFixed(table, column))
                            .forEach(related::add));
        }
        return List.copyOf(related);
    }

    /** Returns the names of the conditions that an update of {@code columns} may violate, because they also depend on a value that it neither sets nor knows. */
    public List<String> findUnverifiableNames(Table table, List<Column> columns) {
        List<String> updatedNames = columns.stream().map(Column::name).toList();
        return conditions.stream()
                .filter(condition -> !Collections.disjoint(condition.columns(), updatedNames)
                        && !condition.columns().stream()
                                .allMatch(name -> updatedNames.contains(name)
                                        || table.getKeyColumnNames().contains(name)))
                .map(condition -> requireNonNull(namesByCondition.get(condition)))
                .distinct()
                .toList();
    }
}
