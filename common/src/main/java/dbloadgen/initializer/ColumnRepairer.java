package dbloadgen.initializer;

import dbloadgen.model.Column;
import dbloadgen.model.Condition;
import dbloadgen.model.GenericType;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Seed;
import dbloadgen.model.SqlValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds a value for one column that satisfies a comparison or a pattern, given the rest of its row. */
final class ColumnRepairer {
    private static final int REDRAW_COUNT = 3;

    private final Column column;
    private final ValueGenerator generator;

    /** Whether the values are unique or come from a parent row, so that they can only be replaced by NULL. */
    private final boolean isFixed;

    private final Condition allConditions;

    /** What {@link #allConditions} require of this column in any row. */
    private final Condition ownCondition;

    ColumnRepairer(Column column, boolean isFixed, List<Condition> conditions, Seed seed) {
        this.column = column;
        this.generator = InitializerRegistry.createGenerator(column, seed.referenceDate());
        this.isFixed = isFixed;
        this.allConditions = Condition.combineAll(conditions.stream()
                .filter(condition -> condition.columns().contains(column.name()))
                .toList());
        this.ownCondition = allConditions.projectOnto(column.name());
    }

    /** Returns whether values other than those of its initializer can be made for {@code column}. */
    static boolean acceptsAnyValue(Column column) {
        return column.attributes().allowedValues().isEmpty()
                && column.type().generic() != GenericType.JSON
                && column.type().generic() != GenericType.UUID
                && !ArrayGenerator.fillsColumn(column);
    }

    /**
     * Changes the column in {@code row} so that {@code atom} holds, and returns whether that was possible. It prefers the initializer's values.
     */
    boolean satisfyCondition(Condition atom, Map<String, @Nullable Object> row, RandomStream random) {
        Object original = row.get(column.name());
        Object partialSolution = null;
        for (Supplier<@Nullable Object> proposal :
                isFixed ? List.<Supplier<@Nullable Object>>of() : listProposals(atom, row, original, random)) {
            Object value = proposal.get();
            row.put(column.name(), value);
            if (value != null && atom.holdsFor(row)) {
                if (ownCondition.holdsFor(row)) {
                    return true;
                }
                partialSolution = value;
            } else if (original != null && atom.observesNull() && setNull(atom, row)) {
                return true;
            }
        }
        if (atom.observesNull() && setNull(atom, row)) {
            return true;
        }
        row.put(column.name(), partialSolution != null ? partialSolution : original);
        return partialSolution != null;
    }

    private boolean setNull(Condition atom, Map<String, @Nullable Object> row) {
        row.put(column.name(), null);
        return column.nullable() && atom.holdsFor(row);
    }

    private List<Supplier<@Nullable Object>> listProposals(
            Condition atom, Map<String, @Nullable Object> row, @Nullable Object original, RandomStream random) {
        List<Supplier<@Nullable Object>> proposals = new ArrayList<>();
        if (atom instanceof Condition.Comparison comparison
                && comparison.operator().equals(Condition.Operator.EQUAL)) {
            Object value = (column.name().equals(comparison.left().columnName())
                            ? comparison.right()
                            : comparison.left())
                    .evaluateOperand(row);
            if (value != null && !(value instanceof RuntimeException) && isAssignedBy(comparison)) {
                proposals.add(() -> SqlValues.toColumnValue(value, column.type()));
            }
        }
        proposals.addAll(Collections.nCopies(REDRAW_COUNT, () -> redrawValue(random)));
        if (column.type().generic() == GenericType.JSON) {
            proposals.add(() -> "[" + redrawValue(random) + "]");
        } else if (acceptsAnyValue(column) && atom instanceof Condition.PatternMatch match) {
            proposals.addAll(Collections.nCopies(
                    REDRAW_COUNT, () -> SqlValues.toColumnValue(match.sampler().apply(random), column.type())));
        } else if (acceptsAnyValue(column)) {
            for (Condition condition :
                    List.of(allConditions, Condition.combineAll(List.of(atom, ownCondition)), atom)) {
                proposals.add(() -> drawFromRanges(condition, row, original, random));
            }
        }
        return proposals;
    }

    /** Returns whether {@code comparison} is an equality with just this column on one side. */
    boolean isAssignedBy(Condition.Comparison comparison) {
        return comparison.operator().equals(Condition.Operator.EQUAL)
                && (column.name().equals(comparison.left().columnName())
                        || column.name().equals(comparison.right().columnName()));
    }

    private @Nullable Object redrawValue(RandomStream random) {
        return generator.drawNullable(random, random.below(Integer.MAX_VALUE));
    }

    private @Nullable Object drawFromRanges(
            Condition condition, Map<String, @Nullable Object> row, @Nullable Object sample, RandomStream random) {
        ValueAxis axis = ValueAxis.createForColumn(column, sample);
        return axis.drawValue(condition, row, random);
    }

    /** Gives the column another value, for a row in which no single change helps. */
    void randomizeValue(Condition atom, Map<String, @Nullable Object> row, RandomStream random) {
        if (atom.observesNull() && column.nullable() && (isFixed || random.below(2) == 0)) {
            row.put(column.name(), null);
            return;
        }
        Object value = isFixed
                ? null
                : acceptsAnyValue(column) && random.below(2) == 0
                        ? drawFromRanges(ownCondition, row, redrawValue(random), random)
                        : redrawValue(random);
        if (value != null) {
            row.put(column.name(), value);
        }
    }
}
