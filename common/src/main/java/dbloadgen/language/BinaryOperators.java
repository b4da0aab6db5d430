package dbloadgen.language;

import dbloadgen.model.BadInputException;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * The binary operators of the expression language. A NULL operand gives NULL, unless AND or OR short-circuits before
 * it.
 */
final class BinaryOperators {
    private BinaryOperators() {}

    static Expression createExpression(String symbol, Expression left, Expression right) {
        if (symbol.equals("and") || symbol.equals("or")) {
            boolean shortCircuitValue = symbol.equals("or");
            return context -> {
                Object leftValue = left.evaluate(context);
                if (leftValue == null || OperandConverter.toBoolean(leftValue) == shortCircuitValue) {
                    return leftValue == null ? null : (Object) shortCircuitValue;
                }
                Object rightValue = right.evaluate(context);
                return rightValue == null ? null : (Object) OperandConverter.toBoolean(rightValue);
            };
        }
        BinaryOperator<Object> operator = createOperator(symbol);
        if ("+-*/%".contains(symbol)) {
            return new IntegerArithmetic(symbol.charAt(0), left, right, operator);
        }
        return context -> {
            Object leftValue = left.evaluate(context);
            Object rightValue = right.evaluate(context);
            return leftValue == null || rightValue == null ? null : operator.apply(leftValue, rightValue);
        };
    }

    static BinaryOperator<Object> createOperator(String symbol) {
        return switch (symbol) {
            case "+" -> createArithmeticOperator(Math::addExact, Double::sum);
            case "-" -> createArithmeticOperator(Math::subtractExact, (a, b) -> a - b);
            case "*" -> createArithmeticOperator(Math::multiplyExact, (a, b) -> a * b);
            case "/" -> createArithmeticOperator((a, b) -> b == -1 ? Math.negateExact(a) : a / b, (a, b) -> a / b);
            case "%" -> createIntegerOperator((a, b) -> a % b);
            case "|" -> createIntegerOperator((a, b) -> a | b);
            case "#" -> createIntegerOperator((a, b) -> a ^ b);
            case "&" -> createIntegerOperator((a, b) -> a & b);
            case "<<" -> createIntegerOperator((a, b) -> a << b);
            case ">>" -> createIntegerOperator((a, b) -> a >> b);
            default -> createComparisonOperator(symbol);
        };
    }

    private static BinaryOperator<Object> createArithmeticOperator(
            LongBinaryOperator integerOperator, DoubleBinaryOperator doubleOperator) {
        return (left, right) -> {
            Number a = OperandConverter.toNumber(left);
            Number b = OperandConverter.toNumber(right);
            return a instanceof Long && b instanceof Long
                    ? (Object) applyChecked(integerOperator, a.longValue(), b.longValue())
                    : (Object) doubleOperator.applyAsDouble(a.doubleValue(), b.doubleValue());
        };
    }

    private static BinaryOperator<Object> createIntegerOperator(LongBinaryOperator operator) {
        return (left, right) -> applyChecked(operator, OperandConverter.toLong(left), OperandConverter.toLong(right));
    }

    private static long applyChecked(LongBinaryOperator operator, long left, long right) {
        try {
            return operator.applyAsLong(left, right);
        } catch (ArithmeticException _) {
            throw new BadInputException(right == 0 ? "division by zero" : "the result is too large for an integer");
        }
    }

    private static BinaryOperator<Object> createComparisonOperator(String symbol) {
        boolean isNotEquals = symbol.equals("<>") || symbol.equals("!=");
        boolean acceptsLess = isNotEquals || symbol.startsWith("<");
        boolean acceptsGreater = isNotEquals || symbol.startsWith(">");
        boolean acceptsEqual = !isNotEquals && symbol.endsWith("=");
        return (left, right) -> {
            Number a = OperandConverter.toNumber(left);
            Number b = OperandConverter.toNumber(right);
            if (Double.isNaN(a.doubleValue()) || Double.isNaN(b.doubleValue())) {
                return isNotEquals;
            }
            int comparison = a instanceof Long && b instanceof Long
                    ? Long.compare(a.longValue(), b.longValue())
                    : Double.compare(a.doubleValue() + 0, b.doubleValue() + 0);
            return comparison < 0 ? acceptsLess : comparison > 0 ? acceptsGreater : acceptsEqual;
        };
    }
}
