package dbloadgen.language;

import dbloadgen.language.SqlLexer.Token;
import dbloadgen.language.SqlLexer.TokenKind;
import dbloadgen.language.SqlTemplate.Position;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Follows the clauses of one statement, to tell where a parameter means the same as a literal. Elsewhere it assumes that it does not. */
final class PositionAnalyzer {
    /** The statement, or what is within one pair of parentheses. */
    private static final class Scope {
        final boolean allowsParameters;
        String clause = "";
        boolean hasQuery;
        boolean isValuesRow;

        Scope(boolean allowsParameters) {
            this.allowsParameters = allowsParameters;
        }
    }

    private static final Set<String> CLAUSES = toSet(
            "select from where order group partition having window limit offset fetch for values set returning conflict do");

    /** A number is a column's position in these, or an expression must equal another one. */
    private static final Set<String> LITERAL_CLAUSES = toSet("order group partition having window conflict");

    private static final Set<String> COMPARISONS = toSet("= < > like");
    private static final Set<String> OPERAND_PREFIXES =
            toSet("= < > like + - * / % | & ^ , ( [ and or not between then else when limit offset select where");
    private static final Set<String> NAME_PREFIXES = toSet(
            ". :: as join into update table only set by index view schema sequence column exists truncate analyze vacuum call execute savepoint level");
    private static final Set<String> SIZED_TYPES = toSet(
            "numeric decimal dec number varchar char character varying nchar bpchar bit varbit binary time timetz timestamp timestamptz datetime interval second float current_time current_timestamp localtime localtimestamp now");

    private final List<Token> tokens;
    private final Deque<Scope> scopes = new ArrayDeque<>();

    /** Whether the select list is matched with other expressions. */
    private final boolean isGrouped;

    private String previous = "";
    private String beforePrevious = "";

    PositionAnalyzer(List<Token> tokens, boolean allowsParameters) {
        this.tokens = tokens;
        scopes.push(new Scope(allowsParameters));
        List<String> words = tokens.stream()
                .filter(token -> token.kind() != TokenKind.SPACE)
                .map(PositionAnalyzer::toLowerCase)
                .toList();
        isGrouped = words.contains("group") || Collections.indexOfSubList(words, List.of("select", "distinct")) >= 0;
    }

    private static Set<String> toSet(String words) {
        return Set.of(words.split(" "));
    }

    private static String toLowerCase(Token token) {
        return token.text().toLowerCase(Locale.ROOT);
    }

    /** Must be called for each token in turn, after any question about it. */
    void consumeToken(Token token) {
        if (token.kind() == TokenKind.SPACE) {
            return;
        }
        String text = toLowerCase(token);
        Scope scope = scopes.getFirst();
        if (text.equals("(")) {
            openScope(scope);
        } else if (text.equals(")") && scopes.size() > 1) {
            scopes.pop();
        } else if (CLAUSES.contains(text)
                && (!scope.clause.equals("conflict") || text.equals("do"))
                && !previous.equals("distinct")) {
            scope.clause = text;
        }
        scope.hasQuery |= text.equals("select") || text.equals("delete") || text.equals("update");
        beforePrevious = previous;
        previous = text;
    }

    private void openScope(Scope outer) {
        boolean isTypeModifier =
                SIZED_TYPES.contains(previous) || (beforePrevious.equals("::") && !OPERAND_PREFIXES.contains(previous));
        scopes.push(new Scope(allowsParameters()
                && !isTypeModifier
                && !(previous.equals("on") && beforePrevious.equals("distinct"))));
        scopes.getFirst().isValuesRow =
                outer.clause.equals("values") && (previous.equals("values") || previous.equals(","));
    }

    private boolean allowsParameters() {
        Scope scope = scopes.getFirst();
        return scope.allowsParameters
                && !LITERAL_CLAUSES.contains(scope.clause)
                && !(isGrouped && scope.clause.equals("select"));
    }

    /** Returns the position of the unquoted variable at {@code index}. */
    Position locateVariable(int index) {
        String next = findNextText(index);
        Scope scope = scopes.getFirst();
        boolean isSortKey = (scope.clause.equals("order") || scope.clause.equals("group")) && previous.equals(",");
        boolean isOperand = !next.isEmpty() && "<>=+-*/%|".contains(next);
        if (isAdjacent(index - 1)
                || isAdjacent(index + 1)
                || next.equals("(")
                || ((NAME_PREFIXES.contains(previous) || isSortKey)
                        && !(isOperand && scope.clause.matches("order|group")))
                || (previous.equals("from") && scope.hasQuery && !beforePrevious.equals("distinct"))) {
            return Position.NAME;
        }
        return allowsParameters() && OPERAND_PREFIXES.contains(previous) ? Position.PARAMETER : Position.LITERAL;
    }

    /** Returns whether an untyped parameter gets the same type as the string literal at {@code index}. */
    boolean canBindString(int index) {
        String next = findNextText(index);
        boolean isWholeValue = scopes.getFirst().isValuesRow && previous.matches("[(,]") && next.matches("[),]");
        return allowsParameters()
                && !next.startsWith("'")
                && (isWholeValue
                        || COMPARISONS.contains(previous)
                        || (next.equals("::") && OPERAND_PREFIXES.contains(previous)));
    }

    private String findNextText(int index) {
        return tokens.stream()
                .skip(index + 1L)
                .filter(token -> token.kind() != TokenKind.SPACE)
                .findFirst()
                .map(Token::text)
                .orElse("");
    }

    /** Returns whether the token at {@code index} would merge with a value next to it. */
    private boolean isAdjacent(int index) {
        return index >= 0
                && index < tokens.size()
                && (tokens.get(index).kind() == TokenKind.WORD
                        || tokens.get(index).kind() == TokenKind.VARIABLE
                        || tokens.get(index).text().matches("(?s)[\\d.'\"`$@].*"));
    }
}
