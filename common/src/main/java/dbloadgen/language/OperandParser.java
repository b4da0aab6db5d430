package dbloadgen.language;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.Column;
import dbloadgen.model.Operand;
import dbloadgen.model.SqlValues;
import dbloadgen.model.ValueText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.CollateExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;

/** Converts the values in a syntax tree to operands. Its methods throw an {@link UnsupportedOperationException} for syntax that they cannot evaluate. */
final class OperandParser {
    private static final Pattern CLOCK_PATTERN = Pattern.compile(
            "(?i)(now|current_timestamp|localtimestamp|(get|sys)(utc)?date(time)?|systimestamp|clock_timestamp)(\\(\\d?\\))?");
    private static final Pattern CURRENT_DATE_PATTERN = Pattern.compile("(?i)(current_date|curdate)(\\(\\))?");

    private final MaskedSql sql;
    private final LocalDate currentDate;

    /** Converts a condition that is used as a value. */
    private final java.util.function.Function<Expression, Operand> conditionConverter;

    private boolean readsClock;

    OperandParser(
            MaskedSql sql, LocalDate currentDate, java.util.function.Function<Expression, Operand> conditionConverter) {
        this.sql = sql;
        this.currentDate = currentDate;
        this.conditionConverter = conditionConverter;
    }

    /** Returns whether an operand has depended on the current time. */
    boolean readsClock() {
        return readsClock;
    }

    static Expression removeParentheses(Expression expression) {
        return expression instanceof ParenthesedExpressionList<?> list && list.size() == 1
                ? removeParentheses(list.getFirst())
                : expression;
    }

    Operand parseOperand(Expression parenthesized) {
        Expression expression = removeParentheses(parenthesized);
        if (CLOCK_PATTERN.matcher(expression.toString()).matches()
                || CURRENT_DATE_PATTERN.matcher(expression.toString()).matches()) {
            readsClock = true;
            return Operand.fromConstant(currentDate);
        }
        Operand operand = switch (expression) {
            case net.sf.jsqlparser.schema.Column _
            when !sql.listColumns(expression).isEmpty() ->
                Operand.fromColumn(sql.listColumns(expression).getFirst().name());
            case NullValue _ -> Operand.fromConstant(null);
            case BooleanValue flag -> Operand.fromConstant(flag.getValue());
            case LongValue _, DoubleValue _ -> Operand.fromConstant(new BigDecimal(expression.toString()));
            case StringValue text -> Operand.fromConstant(sql.getLiteral(text.getValue()));
            case DateTimeLiteralExpression literal ->
                castOperand(
                        Operand.fromConstant(sql.getLiteral(literal.getValue())),
                        literal.getType().name());
            case CastExpression cast ->
                castOperand(
                        parseOperand(cast.getLeftExpression()),
                        cast.getColDataType().getDataType());
            case CollateExpression collated -> parseOperand(collated.getLeftExpression());
            case SignedExpression signed
            when signed.getSign() == '-' ->
                SqlFunctions.createUnaryCall(
                        parseOperand(signed.getExpression()), value -> ((BigDecimal) value).negate());
            case IntervalExpression interval when interval.getParameter() != null -> parseInterval(interval);
            case ExtractExpression extract -> parseCall(extract.getName(), List.of(extract.getExpression()));
            case TrimFunction trim
            when trim.getExpression() == null || trim.getFromExpression() == null -> parseTrim(trim);
            case Function call
            when !ConditionParser.isCondition(call) -> parseCall(call.getName(), listArguments(call));
            case BinaryExpression operation when !ConditionParser.isCondition(operation) -> parseOperation(operation);
            default -> conditionConverter.apply(expression);
        };
        return operand.columns().isEmpty() ? evaluateConstant(operand) : operand;
    }

    private static Operand evaluateConstant(Operand operand) {
        Object value = operand.evaluateOperand(Map.of());
        if (value instanceof RuntimeException error) {
            throw new UnsupportedOperationException(error);
        }
        return Operand.fromConstant(value);
    }

    static List<? extends Expression> listArguments(Function call) {
        return call.getParameters() != null
                ? call.getParameters()
                : call.getNamedParameters() != null ? call.getNamedParameters() : List.of();
    }

    /** A column keeps its name, so that it can be assigned the value that it is compared with. */
    private static Operand castOperand(Operand operand, String typeName) {
        Operand cast = SqlFunctions.createUnaryCall(
                operand, SqlFunctions.findCast(typeName.toLowerCase(Locale.ROOT).replaceAll("_type$|[ (].*", "")));
        return new Operand(
                cast.columns(), operand.columnName(), cast.observesNull(), cast.isPeriodic(), cast.evaluator());
    }

    /** Converts a string literal that is compared with a date or a number in {@code column}. */
    Operand convertLiteral(Operand operand, Column column) {
        boolean isLiteral = operand.columns().isEmpty() && operand.evaluateOperand(Map.of()) instanceof String;
        return !isLiteral
                ? operand
                : evaluateConstant(castOperand(
                        operand,
                        switch (column.type().getFamily()) {
                            case TEXT -> "text";
                            case BINARY -> "bytea";
                            case TIME -> "time";
                            case DATE, DATETIME -> "timestamp";
                            default -> "numeric";
                        }));
    }

    private Operand parseInterval(IntervalExpression interval) {
        String amount = interval.getParameter().startsWith("'")
                ? sql.getLiteral(interval.getParameter())
                : interval.getParameter();
        return castOperand(
                Operand.fromConstant(
                        interval.getIntervalQualifier() == null
                                ? amount
                                : amount + " " + interval.getIntervalQualifier()),
                "interval");
    }

    private Operand parseTrim(TrimFunction trim) {
        String name = trim.getTrimSpecification() == TrimFunction.TrimSpecification.LEADING
                ? "ltrim"
                : trim.getTrimSpecification() == TrimFunction.TrimSpecification.TRAILING ? "rtrim" : "trim";
        return parseCall(name, List.of(requireNonNullElse(trim.getFromExpression(), trim.getExpression())));
    }

    private Operand parseCall(String name, List<? extends Expression> arguments) {
        return SqlFunctions.createCall(
                name.toLowerCase(Locale.ROOT),
                arguments.stream().map(this::parseOperand).toList());
    }

    private Operand parseOperation(BinaryExpression operation) {
        List<Operand> operands =
                List.of(parseOperand(operation.getLeftExpression()), parseOperand(operation.getRightExpression()));
        if (operation.getStringExpression().equals("%")) {
            return Operand.fromRemainder(operands);
        }
        BinaryOperator<Object> operator = switch (operation.getStringExpression()) {
            case "+" -> SqlValues::addValues;
            case "-" -> SqlValues::subtractValues;
            case "*" -> (left, right) -> ((BigDecimal) left).multiply((BigDecimal) right);
            case "/" -> (left, right) -> ((BigDecimal) left).divide((BigDecimal) right, MathContext.DECIMAL128);
            case "||" -> (left, right) -> ValueText.formatValue(left) + ValueText.formatValue(right);
            default -> throw new UnsupportedOperationException(operation.getStringExpression());
        };
        return Operand.fromStrictFunction(operands, values -> operator.apply(values.getFirst(), values.getLast()));
    }
}
