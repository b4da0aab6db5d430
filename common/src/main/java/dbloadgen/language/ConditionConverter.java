package dbloadgen.language;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.Column;
import dbloadgen.model.Condition;
import dbloadgen.model.GenericType;
import dbloadgen.model.Operand;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.ArrayConstructor;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.conditional.XorExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.RegExpMatchOperator;
import org.apache.commons.lang3.StringUtils;

/** Converts a syntax tree to a {@link Condition}. A part that it cannot evaluate becomes {@link Condition.Unsupported}. */
final class ConditionConverter {
    /**
     * The truth values of an expression for which its condition holds.
     *
     * @param negated whether it holds for false rather than true
     */
    private record Polarity(boolean negated, boolean acceptsNull) {
        static final Polarity TRUE = new Polarity(false, false);
        static final Polarity NOT_TRUE = new Polarity(true, true);

        Polarity negateIf(boolean negates) {
            return new Polarity(negated != negates, acceptsNull);
        }
    }

    private final MaskedSql sql;
    private final OperandParser operandParser;

    ConditionConverter(MaskedSql sql, LocalDate currentDate) {
        this.sql = sql;
        this.operandParser = new OperandParser(sql, currentDate, this::convertToOperand);
    }

    boolean readsClock() {
        return operandParser.readsClock();
    }

    /** A check constraint accepts a row unless its expression is false. */
    Condition convertCheck(Expression expression) {
        return convertExpression(expression, new Polarity(false, true));
    }

    private Condition convertExpression(Expression parenthesized, Polarity polarity) {
        Expression expression = OperandParser.removeParentheses(parenthesized);
        try {
            return switch (expression) {
                case AndExpression and -> combineOperands(!polarity.negated(), convertSides(and, polarity));
                case OrExpression or -> combineOperands(polarity.negated(), convertSides(or, polarity));
                case XorExpression xor -> convertEquivalence(xor, polarity.negateIf(true));
                case NotExpression not -> convertExpression(not.getExpression(), polarity.negateIf(true));
                case IsNullExpression test -> convertNullTest(test, polarity);
                case IsBooleanExpression test ->
                    convertExpression(
                            test.getLeftExpression(),
                            (test.isNot() == polarity.negated() ? Polarity.TRUE : Polarity.NOT_TRUE)
                                    .negateIf(!test.isTrue()));
                case IsDistinctExpression test -> convertDistinctTest(test, polarity.negateIf(test.isNot()));
                case Between range -> convertRange(range, polarity.negateIf(range.isNot()));
                case InExpression list ->
                    convertList(
                            list.getLeftExpression(),
                            "=",
                            listElements(list.getRightExpression()),
                            false,
                            polarity.negateIf(list.isNot()));
                case ComparisonOperator comparison -> convertComparison(comparison, polarity);
                case LikeExpression like -> convertLike(like, polarity.negateIf(like.isNot()));
                case RegExpMatchOperator match ->
                    convertRegex(
                            match, polarity.negateIf(match.getStringExpression().startsWith("!")));
                case CaseExpression choice
                when choice.getSwitchExpression() == null -> convertCase(choice, 0, polarity);
                case Function call when ConditionParser.isCondition(call) -> convertCall(call, polarity);
                default ->
                    compareOperands(operandParser.parseOperand(expression), "<>", Operand.fromConstant(0), polarity);
            };
        } catch (UnsupportedOperationException _) {
            return new Condition.Unsupported(
                    sql.listColumns(expression).stream().map(Column::name).toList());
        }
    }

    private static Condition combineOperands(boolean requiresAll, List<Condition> operands) {
        return requiresAll ? Condition.combineAll(operands) : Condition.combineAny(operands);
    }

    private List<Condition> convertSides(BinaryExpression expression, Polarity polarity) {
        return List.of(
                convertExpression(expression.getLeftExpression(), polarity),
                convertExpression(expression.getRightExpression(), polarity));
    }

    private Operand convertToOperand(Expression expression) {
        if (!ConditionParser.isCondition(expression)) {
            throw new UnsupportedOperationException(expression.toString());
        }
        Condition isTrue = convertExpression(expression, Polarity.TRUE);
        Condition isFalse = convertExpression(expression, new Polarity(true, false));
        if (isTrue instanceof Condition.Unsupported) {
            throw new UnsupportedOperationException(expression.toString());
        }
        return new Operand(
                isTrue.columns(),
                null,
                true,
                false,
                row -> isTrue.holdsFor(row) ? BigDecimal.ONE : isFalse.holdsFor(row) ? BigDecimal.ZERO : null);
    }

    private Condition convertNullTest(IsNullExpression test, Polarity polarity) {
        Operand nullCount =
                SqlFunctions.createCall("num_nulls", List.of(operandParser.parseOperand(test.getLeftExpression())));
        return compareOperands(nullCount, "=", Operand.fromConstant(1), polarity.negateIf(test.isNot()));
    }

    private Condition convertDistinctTest(IsDistinctExpression test, Polarity polarity) {
        List<Operand> sides = List.of(
                operandParser.parseOperand(test.getLeftExpression()),
                operandParser.parseOperand(test.getRightExpression()));
        Polarity equality = polarity.negated() ? Polarity.TRUE : Polarity.NOT_TRUE;
        return combineOperands(
                equality.negated(),
                List.of(
                        compareOperands(sides.getFirst(), "=", sides.getLast(), equality),
                        compareOperands(
                                SqlFunctions.createCall("num_nonnulls", sides),
                                "=",
                                Operand.fromConstant(0),
                                equality)));
    }

    /** Converts the equality of two conditions. */
    private Condition convertEquivalence(BinaryExpression expression, Polarity polarity) {
        return Condition.combineAny(Stream.of(false, true)
                .map(negatesLeft -> Condition.combineAll(List.of(
                        convertExpression(
                                expression.getLeftExpression(), new Polarity(negatesLeft, polarity.acceptsNull())),
                        convertExpression(expression.getRightExpression(), polarity.negateIf(negatesLeft)))))
                .toList());
    }

    private Condition convertCase(CaseExpression choice, int index, Polarity polarity) {
        if (index == choice.getWhenClauses().size()) {
            return convertExpression(requireNonNullElse(choice.getElseExpression(), new NullValue()), polarity);
        }
        WhenClause clause = choice.getWhenClauses().get(index);
        return convertBranches(
                clause.getWhenExpression(),
                convertExpression(clause.getThenExpression(), polarity),
                convertCase(choice, index + 1, polarity));
    }

    private Condition convertBranches(Expression test, Condition ifTrue, Condition otherwise) {
        return Condition.combineAny(List.of(
                Condition.combineAll(List.of(convertExpression(test, Polarity.TRUE), ifTrue)),
                Condition.combineAll(List.of(convertExpression(test, Polarity.NOT_TRUE), otherwise))));
    }

    private Condition convertRange(Between range, Polarity polarity) {
        Expression value = range.getLeftExpression();
        return combineOperands(
                !polarity.negated(),
                List.of(
                        convertList(
                                value,
                                ">=",
                                List.of(operandParser.parseOperand(range.getBetweenExpressionStart())),
                                true,
                                polarity),
                        convertList(
                                value,
                                "<=",
                                List.of(operandParser.parseOperand(range.getBetweenExpressionEnd())),
                                true,
                                polarity)));
    }

    private Condition convertComparison(ComparisonOperator comparison, Polarity polarity) {
        String operator = comparison.getStringExpression();
        Expression left = OperandParser.removeParentheses(comparison.getLeftExpression());
        Expression right = OperandParser.removeParentheses(comparison.getRightExpression());
        if (right instanceof Function call && call.getName().matches("(?i)any|all")) {
            Expression array = call.getParameters().getFirst();
            if (array instanceof net.sf.jsqlparser.schema.Column && (operator + call.getName()).matches("=ANY|<>ALL")) {
                return createMatch(
                        array,
                        "[{,]\"?" + Pattern.quote(parseText(left)) + "\"?[,}]",
                        false,
                        polarity.negateIf(!operator.equals("=")));
            }
            return convertList(
                    left, operator, listElements(array), call.getName().equalsIgnoreCase("all"), polarity);
        } else if (operator.matches("=|<>|!=")
                && (ConditionParser.isCondition(left) || ConditionParser.isCondition(right))) {
            return convertEquivalence(comparison, polarity.negateIf(!operator.equals("=")));
        }
        return convertList(left, operator, List.of(operandParser.parseOperand(right)), true, polarity);
    }

    private List<Operand> listElements(Expression list) {
        return switch (list) {
            case CastExpression cast -> listElements(OperandParser.removeParentheses(cast.getLeftExpression()));
            case ArrayConstructor array -> listElements(array.getExpressions());
            case ExpressionList<?> elements ->
                elements.stream().map(operandParser::parseOperand).toList();
            case StringValue array
            when sql.getLiteral(array.getValue()).matches("\\{[^\"{]++") ->
                Stream.of(StringUtils.split(sql.getLiteral(array.getValue()), "{,}"))
                        .map(Operand::fromConstant)
                        .toList();
            default -> throw new UnsupportedOperationException(list.toString());
        };
    }

    /** Compares {@code value} with each of {@code elements}. */
    private Condition convertList(
            Expression value, String operator, List<Operand> elements, boolean requiresAll, Polarity polarity) {
        Operand operand = operandParser.parseOperand(value);
        Column column =
                operand.columnName() == null ? null : sql.listColumns(value).getFirst();
        // An enumeration is ordered by its declaration, not by its text.
        if (column != null
                && column.type().getFamily() == GenericType.Family.TEXT
                && !column.attributes().allowedValues().isEmpty()
                && operator.matches("[<>]=?")) {
            throw new UnsupportedOperationException(operator);
        }
        boolean convertsLiterals =
                column != null && OperandParser.removeParentheses(value) instanceof net.sf.jsqlparser.schema.Column;
        return combineOperands(
                requiresAll != polarity.negated(),
                elements.stream()
                        .map(element -> compareOperands(
                                operand,
                                operator,
                                convertsLiterals
                                        ? operandParser.convertLiteral(element, requireNonNull(column))
                                        : element,
                                polarity))
                        .toList());
    }

    private static Condition compareOperands(Operand left, String operator, Operand right, Polarity polarity) {
        if (!operator.matches("[<>]=?|=|<>|!=")) {
            throw new UnsupportedOperationException(operator);
        }
        String symbols = operator.replace("!=", "<>");
        Condition comparison = new Condition.Comparison(
                left,
                new Condition.Operator(symbols.contains("<"), symbols.contains("="), symbols.contains(">"))
                        .negateIf(polarity.negated()),
                right,
                polarity.acceptsNull());
        return comparison.columns().isEmpty() && comparison.holdsFor(Map.of()) ? Condition.All.ALWAYS : comparison;
    }

    private Condition convertLike(LikeExpression like, Polarity polarity) {
        String pattern = parseText(like.getRightExpression());
        String escape = like.getEscape() == null ? "\\" : parseText(like.getEscape());
        // SQL Server has character classes in LIKE, and no other database is likely to have such a pattern.
        String keptSyntax = pattern.matches("(?s).*\\[\\^?\\w-\\w.*") ? "[]^" : "";
        return createMatch(
                like.getLeftExpression(),
                like.getLikeKeyWord().name().endsWith("LIKE") && like.getLikeKeyWord() != LikeExpression.KeyWord.RLIKE
                        ? TextPatterns.translateLike(pattern, escape, keptSyntax)
                        : pattern,
                like.getLikeKeyWord() == LikeExpression.KeyWord.ILIKE,
                polarity);
    }

    private Condition convertRegex(RegExpMatchOperator match, Polarity polarity) {
        String regex = match.getRightExpression() instanceof Function call
                        && call.getName().startsWith("similar_")
                ? TextPatterns.translateLike(parseText(call.getParameters().getFirst()), "\\", "[]{}()*+?^|")
                : parseText(match.getRightExpression());
        return createMatch(
                match.getLeftExpression(), regex, match.getStringExpression().endsWith("*"), polarity);
    }

    /** Hash partitions are taken to cover all remainders. */
    private Condition convertCall(Function call, Polarity polarity) {
        List<? extends Expression> arguments = OperandParser.listArguments(call);
        return switch (call.getName().toLowerCase(Locale.ROOT)) {
            case "regexp_like" ->
                createMatch(
                        arguments.getFirst(),
                        parseText(arguments.get(1)),
                        arguments.size() > 2 && parseText(arguments.get(2)).contains("i"),
                        polarity);
            case "if" ->
                convertBranches(
                        arguments.getFirst(),
                        convertExpression(arguments.get(1), polarity),
                        convertExpression(arguments.getLast(), polarity));
            default -> Condition.All.ALWAYS;
        };
    }

    private Condition createMatch(Expression text, String regex, boolean ignoresCase, Polarity polarity) {
        return TextPatterns.createMatch(
                operandParser.parseOperand(text), regex, ignoresCase, polarity.negated(), polarity.acceptsNull());
    }

    private String parseText(Expression expression) {
        if (operandParser.parseOperand(expression).evaluateOperand(Map.of()) instanceof String text) {
            return text;
        }
        throw new UnsupportedOperationException(expression.toString());
    }
}
