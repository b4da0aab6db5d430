package dbloadgen.model;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A condition on one row, such as a check constraint, in negation normal form. A row maps column names to values. */
public sealed interface Condition {

    /** Returns the names of the columns that it depends on. */
    List<String> columns();

    /** Returns true only if the database is known to accept {@code row}. */
    boolean holdsFor(Map<String, @Nullable Object> row);

    /** Returns whether it can tell NULL from other values, as {@code IS NULL} does. */
    boolean observesNull();

    /** Returns a condition on {@code column} alone that this condition implies. */
    default Condition projectOnto(String column) {
        return columns().equals(List.of(column))
                ? this
                : switch (this) {
                    case All all ->
                        combineAll(all.operands().stream()
                                .map(operand -> operand.projectOnto(column))
                                .toList());
                    case Any any ->
                        combineAny(any.operands().stream()
                                .map(operand -> operand.projectOnto(column))
                                .toList());
                    default -> All.ALWAYS;
                };
    }

    default List<Condition> listConjuncts() {
        return this instanceof All all ? all.operands() : List.of(this);
    }

    static Condition combineAll(List<Condition> conditions) {
        List<Condition> operands = conditions.stream()
                .flatMap(condition -> condition.listConjuncts().stream())
                .toList();
        return operands.size() == 1 ? operands.getFirst() : new All(operands, listColumns(operands));
    }

    static Condition combineAny(List<Condition> conditions) {
        List<Condition> operands = conditions.stream()
                .flatMap(condition -> condition instanceof Any any ? any.operands().stream() : Stream.of(condition))
                .toList();
        return operands.contains(All.ALWAYS)
                ? All.ALWAYS
                : operands.size() == 1 ? operands.getFirst() : new Any(operands, listColumns(operands));
    }

    private static List<String> listColumns(List<Condition> conditions) {
        return conditions.stream()
                .flatMap(condition -> condition.columns().stream())
                .distinct()
                .toList();
    }

    record All(List<Condition> operands, List<String> columns) implements Condition {
        public static final Condition ALWAYS = new All(List.of(), List.of());

        @Override
        public boolean holdsFor(Map<String, @Nullable Object> row) {
            for (Condition operand : operands) {
                if (!operand.holdsFor(row)) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public boolean observesNull() {
            return operands.stream().anyMatch(Condition::observesNull);
        }
    }

    record Any(List<Condition> operands, List<String> columns) implements Condition {
        @Override
        public boolean holdsFor(Map<String, @Nullable Object> row) {
            for (Condition operand : operands) {
                if (operand.holdsFor(row)) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public boolean observesNull() {
            return operands.stream().anyMatch(Condition::observesNull);
        }
    }

    /** A comparison operator, as the orders of its operands for which it is true. */
    record Operator(boolean ifLess, boolean ifEqual, boolean ifGreater) {
        public static final Operator EQUAL = new Operator(false, true, false);

        public Operator negateIf(boolean negates) {
            return negates ? new Operator(!ifLess, !ifEqual, !ifGreater) : this;
        }

        public boolean acceptsSign(int sign) {
            return sign < 0 ? ifLess : sign == 0 ? ifEqual : ifGreater;
        }
    }

    /** A comparison of two values. With {@code acceptsNull} it holds if one is NULL, as a check constraint does. */
    record Comparison(Operand left, Operator operator, Operand right, boolean acceptsNull) implements Condition {
        @Override
        public List<String> columns() {
            return Stream.concat(left.columns().stream(), right.columns().stream())
                    .distinct()
                    .toList();
        }

        @Override
        public boolean holdsFor(Map<String, @Nullable Object> row) {
            Object leftValue = left.evaluateOperand(row);
            Object rightValue = right.evaluateOperand(row);
            try {
                return (leftValue == null || rightValue == null)
                        ? acceptsNull
                        : operator.acceptsSign(SqlValues.compareValues(leftValue, rightValue));
            } catch (ClassCastException _) {
                return false;
            }
        }

        @Override
        public boolean observesNull() {
            return !acceptsNull || left.observesNull() || right.observesNull();
        }
    }

    /**
     * A {@code LIKE} or a regular expression.
     *
     * @param sampler generates text that is likely to match {@code pattern}
     */
    record PatternMatch(
            Operand text, Pattern pattern, boolean negated, boolean acceptsNull, Function<RandomStream, String> sampler)
            implements Condition {
        @Override
        public List<String> columns() {
            return text.columns();
        }

        @Override
        public boolean holdsFor(Map<String, @Nullable Object> row) {
            Object value = text.evaluateOperand(row);
            return value == null
                    ? acceptsNull
                    : (value instanceof String string && pattern.matcher(string).find() != negated);
        }

        @Override
        public boolean observesNull() {
            return !acceptsNull || text.observesNull();
        }
    }

    /** SQL that cannot be evaluated. */
    record Unsupported(List<String> columns) implements Condition {
        @Override
        public boolean holdsFor(Map<String, @Nullable Object> row) {
            return false;
        }

        @Override
        public boolean observesNull() {
            return false;
        }
    }
}
