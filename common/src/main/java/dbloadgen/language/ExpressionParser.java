package dbloadgen.language;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A recursive-descent parser for expressions, with pgbench's operator precedence. */
public final class ExpressionParser {
    private static final String IDENTIFIER_REGEX = "[\\p{L}_][\\p{L}\\d_]*";
    private static final Pattern TOKEN_PATTERN = Pattern.compile("\\G\\s*(:?" + IDENTIFIER_REGEX
            + "|(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?" + "|'(?:[^']++|'')*+'|<<|>>|<=|>=|<>|!=|\\*\\*|\\S)");

    /** From lowest to highest precedence. NOT and IS bind between AND and the comparisons. */
    private static final List<Set<String>> OPERATORS_BY_PRECEDENCE = List.of(
            Set.of("or"),
            Set.of("and"),
            Set.of("=", "<>", "!=", "<", "<=", ">", ">="),
            Set.of("|", "#", "&", "<<", ">>"),
            Set.of("+", "-"),
            Set.of("*", "/", "%"));

    private static final int COMPARISON_LEVEL = 2;
    private static final int ADDITIVE_LEVEL = 4;
    private static final int MAX_DEPTH = 100;
    private static final int MAX_TOKENS = 2_000;

    private final List<String> tokens;
    private final VariableTable variableTable;
    private final Function<String, Expression> generatorFactory;
    private int tokenIndex;
    private int depth;

    private ExpressionParser(String text, VariableTable variableTable, Function<String, Expression> generatorFactory) {
        this.tokens = TOKEN_PATTERN
                .matcher(text)
                .results()
                .limit(MAX_TOKENS + 1)
                .map(token -> token.group(1))
                .toList();
        this.variableTable = variableTable;
        this.generatorFactory = generatorFactory;
    }

    /**
     * Parses {@code text} as one expression.
     *
     * @param generatorFactory creates the expression for a {@code generate} call from its initializer argument
     * @throws BadInputException if {@code text} is not a valid expression
     */
    public static Expression parseExpression(
            String text, VariableTable variableTable, Function<String, Expression> generatorFactory) {
        ExpressionParser parser = new ExpressionParser(text, variableTable, generatorFactory);
        if (parser.tokens.size() > MAX_TOKENS) {
            throw new BadInputException("the expression has more than " + MAX_TOKENS + " tokens");
        }
        Expression expression = parser.parseSubexpression();
        parser.expectToken("");
        return expression;
    }

    /** Parses an expression in which {@code generate} is not allowed. */
    public static Expression parseExpression(String text, VariableTable variableTable) {
        return parseExpression(text, variableTable, _ -> {
            throw new BadInputException("generate works only in a script or an initializer");
        });
    }

    private Expression parseSubexpression() {
        return parseWithDepthLimit(() -> parseBinary(0));
    }

    private Expression parseWithDepthLimit(Supplier<Expression> subparser) {
        if (++depth > MAX_DEPTH) {
            throw new BadInputException("the expression is nested more than " + MAX_DEPTH + " levels deep");
        }
        Expression expression = subparser.get();
        depth--;
        return expression;
    }

    private Expression parseBinary(int precedenceLevel) {
        if (precedenceLevel == OPERATORS_BY_PRECEDENCE.size()) {
            return parseUnary();
        }
        Supplier<Expression> operand =
                () -> precedenceLevel + 1 == COMPARISON_LEVEL ? parseIsPredicate() : parseBinary(precedenceLevel + 1);
        Expression left = operand.get();
        while (OPERATORS_BY_PRECEDENCE.get(precedenceLevel).contains(peekToken())) {
            String symbol = peekToken();
            tokenIndex++;
            left = BinaryOperators.createExpression(symbol, left, operand.get());
        }
        return left;
    }

    private Expression parseIsPredicate() {
        Expression value = parseBinary(COMPARISON_LEVEL);
        boolean isPostfixKeyword = peekToken().equals("isnull") || peekToken().equals("notnull");
        if (!isPostfixKeyword && !acceptToken("is")) {
            return value;
        }
        boolean negated = isPostfixKeyword ? tokens.get(tokenIndex++).equalsIgnoreCase("notnull") : acceptToken("not");
        Boolean expectedValue =
                (isPostfixKeyword || acceptToken("null")) ? null : acceptToken("true") ? Boolean.TRUE : expectFalse();
        return context -> {
            Object actualValue = value.evaluate(context);
            return Objects.equals(
                            expectedValue == null || actualValue == null
                                    ? actualValue
                                    : OperandConverter.toNumberOrBoolean(actualValue),
                            expectedValue)
                    != negated;
        };
    }

    private Boolean expectFalse() {
        expectToken("false");
        return false;
    }

    private Expression parseUnary() {
        if (acceptToken("not")) {
            Expression operand = parseWithDepthLimit(this::parseIsPredicate);
            return context -> {
                Object value = operand.evaluate(context);
                return value == null ? null : (Object) !OperandConverter.toBoolean(value);
            };
        } else if (acceptToken("~")) {
            return BinaryOperators.createExpression(
                    "#", _ -> -1L, parseWithDepthLimit(() -> parseBinary(ADDITIVE_LEVEL)));
        } else if (acceptToken("-")) {
            return acceptToken("9223372036854775808")
                    ? _ -> Long.MIN_VALUE
                    : BinaryOperators.createExpression("-", _ -> 0L, parseWithDepthLimit(this::parseUnary));
        } else if (acceptToken("+")) {
            return parseWithDepthLimit(this::parseUnary);
        }
        Expression base = parseIndexed();
        return acceptToken("**") ? createPowerExpression(base, parseWithDepthLimit(this::parseUnary)) : base;
    }

    /** Unlike {@code pow}, the {@code **} operator returns an integer if the result is integral and in range. */
    private static Expression createPowerExpression(Expression base, Expression exponent) {
        Expression doublePower = BuiltInFunctions.createCallExpression("pow", List.of(base, exponent), () -> base);
        return context -> {
            Object value = doublePower.evaluate(context);
            return value instanceof Double number && number == Math.rint(number) && Math.abs(number) < 0x1p63
                    ? (Object) number.longValue()
                    : value;
        };
    }

    private Expression parseIndexed() {
        Expression value = parsePrimary();
        if (!acceptToken("[")) {
            return value;
        }
        Expression index = parseSubexpression();
        expectToken("]");
        return context -> ListOperations.getElement(value.evaluate(context), index.evaluate(context));
    }

    private Expression parsePrimary() {
        String token = tokenIndex < tokens.size() ? tokens.get(tokenIndex) : "";
        if (acceptToken("(")) {
            Expression inner = parseSubexpression();
            expectToken(")");
            return inner;
        } else if (acceptToken("case")) {
            return parseCase();
        } else if (acceptToken("null")) {
            return _ -> null;
        } else if (token.matches("(?s)'.*'")) {
            String text = parseStringLiteral();
            return _ -> text;
        } else if (!(OperandConverter.parseLiteral(token) instanceof String)) {
            return createConstant(tokens.get(tokenIndex++));
        } else if (!token.matches(":?" + IDENTIFIER_REGEX)) {
            throw createSyntaxError("a value");
        }
        tokenIndex++;
        return !token.startsWith(":") && acceptToken("(")
                ? parseFunctionCall(token.toLowerCase(Locale.ROOT))
                : createVariableReference(token.replace(":", ""));
    }

    private static Expression createConstant(String token) {
        Object value = OperandConverter.parseLiteral(token);
        if (value instanceof Double && token.matches("\\d+")) {
            throw new BadInputException(ValueText.quoteForMessage(token) + " is too large for an integer");
        }
        return value instanceof Long number ? new IntegerArithmetic.Constant(number) : _ -> value;
    }

    private Expression createVariableReference(String name) {
        int slot = variableTable.recordRead(name);
        return context -> context.getVariable(slot, name);
    }

    private Expression parseFunctionCall(String name) {
        if (name.equals("generate")) {
            Expression generator = generatorFactory.apply(parseStringLiteral());
            expectToken(")");
            return generator;
        }
        List<Expression> arguments = new ArrayList<>();
        while (!acceptToken(")")) {
            if (!arguments.isEmpty()) {
                expectToken(",");
            }
            arguments.add(parseSubexpression());
        }
        return BuiltInFunctions.createCallExpression(name, arguments, () -> createVariableReference("default_seed"));
    }

    private Expression parseCase() {
        List<Expression> branches = new ArrayList<>();
        expectToken("when");
        do {
            branches.add(parseSubexpression());
            expectToken("then");
            branches.add(parseSubexpression());
        } while (acceptToken("when"));
        Expression elseExpression = acceptToken("else") ? parseSubexpression() : _ -> null;
        expectToken("end");
        return context -> {
            for (int i = 0; i < branches.size(); i += 2) {
                if (OperandConverter.isTruthy(branches.get(i).evaluate(context))) {
                    return branches.get(i + 1).evaluate(context);
                }
            }
            return elseExpression.evaluate(context);
        };
    }

    private String parseStringLiteral() {
        if (!peekToken().matches("(?s)'.*'")) {
            throw createSyntaxError("text in single quotes");
        }
        String token = tokens.get(tokenIndex++);
        return token.substring(1, token.length() - 1).replace("''", "'");
    }

    private String peekToken() {
        return tokenIndex < tokens.size() ? tokens.get(tokenIndex).toLowerCase(Locale.ROOT) : "";
    }

    private boolean acceptToken(String token) {
        boolean matches = peekToken().equals(token);
        tokenIndex += matches ? 1 : 0;
        return matches;
    }

    private void expectToken(String token) {
        if (!acceptToken(token)) {
            throw createSyntaxError(token.isEmpty() ? "an operator" : ValueText.quoteForMessage(token));
        }
    }

    private BadInputException createSyntaxError(String expectedToken) {
        return new BadInputException("the expression "
                + (tokenIndex < tokens.size() ? "has " + ValueText.quoteForMessage(tokens.get(tokenIndex)) : "ends")
                + " where " + expectedToken + " is expected");
    }
}
