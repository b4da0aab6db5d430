package dbloadgen.language;

import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An arithmetic operator with a fast path for integers. It saves indirect calls, which take most of the time of a preload whose columns are expressions.
 *
 * @param generalOperator handles any other operands, and reports errors
 */
record IntegerArithmetic(char symbol, Expression left, Expression right, BinaryOperator<Object> generalOperator)
        implements Expression {
    /** A literal integer. */
    record Constant(Long value) implements Expression {
        @Override
        public Object evaluate(EvaluationContext context) {
            return value;
        }
    }

    @Override
    public @Nullable Object evaluate(EvaluationContext context) {
        Object leftValue =
                left instanceof IntegerArithmetic arithmetic ? arithmetic.evaluate(context) : left.evaluate(context);
        Object rightValue = right instanceof Constant constant ? constant.value() : right.evaluate(context);
        // No operator overflows or divides by zero in this range.
        if (leftValue instanceof Long a
                && rightValue instanceof Long b
                && a == a.intValue()
                && b > 0
                && b == b.intValue()) {
            return switch (symbol) {
                case '+' -> a + b;
                case '-' -> a - b;
                case '*' -> a * b;
                case '/' -> (long) (a.intValue() / b.intValue());
                default -> (long) (a.intValue() % b.intValue());
            };
        }
        return leftValue == null || rightValue == null ? null : generalOperator.apply(leftValue, rightValue);
    }
}
