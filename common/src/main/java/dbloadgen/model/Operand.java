package dbloadgen.model;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value in a {@link Condition}, computed from a row that maps column names to values.
 *
 * @param columnName the column, if the operand is just that column
 * @param observesNull whether NULL in one of {@code columns} can give a result other than NULL
 * @param isPeriodic whether it contains a remainder, so that it is not monotonic in its columns
 * @param evaluator returns null or one of the {@link SqlValues}
 */
public record Operand(
        List<String> columns,
        @Nullable String columnName,
        boolean observesNull,
        boolean isPeriodic,
        Function<Map<String, @Nullable Object>, @Nullable Object> evaluator) {
    public static Operand fromConstant(@Nullable Object value) {
        Object normalized = value == null ? null : SqlValues.normalizeValue(value);
        return new Operand(List.of(), null, false, false, _ -> normalized);
    }

    public static Operand fromColumn(String name) {
        return new Operand(List.of(name), name, false, false, row -> {
            Object value = row.get(name);
            return value == null ? null : SqlValues.normalizeValue(value);
        });
    }

    /** Returns a function of {@code arguments} that is NULL if one of them is. */
    public static Operand fromStrictFunction(List<Operand> arguments, Function<List<Object>, Object> function) {
        Operand operand = fromFunction(arguments, values -> values.contains(null) ? null : function.apply(values));
        return new Operand(
                operand.columns,
                null,
                arguments.stream().anyMatch(Operand::observesNull),
                operand.isPeriodic,
                operand.evaluator);
    }

    /** Returns a function of {@code arguments} that also receives NULLs. */
    public static Operand fromFunction(
            List<Operand> arguments, Function<List<@Nullable Object>, @Nullable Object> function) {
        return new Operand(
                arguments.stream()
                        .flatMap(argument -> argument.columns.stream())
                        .distinct()
                        .toList(),
                null,
                true,
                arguments.stream().anyMatch(Operand::isPeriodic),
                row -> {
                    List<@Nullable Object> values = new ArrayList<>(arguments.size());
                    arguments.forEach(argument -> values.add(argument.evaluator.apply(row)));
                    Object result = function.apply(values);
                    return result == null ? null : SqlValues.normalizeValue(result);
                });
    }

    public static Operand fromRemainder(List<Operand> arguments) {
        Operand operand = fromStrictFunction(
                arguments, values -> ((BigDecimal) values.getFirst()).remainder((BigDecimal) values.getLast()));
        return new Operand(operand.columns, null, operand.observesNull, true, operand.evaluator);
    }

    /** Returns the value for {@code row}, or the exception if the operators do not support their operands. */
    public @Nullable Object evaluateOperand(Map<String, @Nullable Object> row) {
        try {
            return evaluator.apply(row);
        } catch (ClassCastException
                | ArithmeticException
                | IllegalArgumentException
                | DateTimeException
                | IndexOutOfBoundsException
                | BadInputException e) {
            return e;
        }
    }
}
