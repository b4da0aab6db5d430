package dbloadgen.language;

import static java.nio.charset.StandardCharsets.UTF_8;

import dbloadgen.model.Column;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.TokenMgrException;
import org.jspecify.annotations.Nullable;

/**
 * SQL from a catalog in which each string literal and column name is replaced by its index. The parser then meets neither a dialect's
 * escapes and quotes, nor a column whose name is a keyword.
 */
final class MaskedSql {
    private static final Pattern TOKEN_PATTERN = Pattern.compile("""
            (?ix) \\b(?:X'|0x)(?<hex>\\p{XDigit}++)'? | (?:\\b(?:_\\w+|[NE]))? '(?<literal>(?:[^']|'')*+)'
            | ::(?<type>(?:"[^"]*+"|[\\w.])++) (?:\\(\\d+(?:,\\d+)?\\))? (?:\\ varying(?:\\(\\d+\\))?|\\ precision|\\ with(?:out)?\\ time\\ zone)?
            | (?<operator>!?~~\\*?|\\bMOD\\b(?!\\()) | (?<charset>\\ charset\\ \\w++)
            | (?<name>"(?:[^"]|"")*+" | `(?:[^`]|``)*+` | (?<!\\w)\\[[^\\]]++] | (?<!\\w|EXTRACT\\()[\\p{L}_][\\p{L}\\d_$]*+) (?<call>\\()?
            """);
    private static final Pattern KEYWORD_PATTERN =
            Pattern.compile("END|FROM|DATE|TIME|TIMESTAMP|ARRAY|ALL|IN|IS|OR|FOR");
    /** MariaDB omits the parentheses around a test that is compared with another, and the parser needs them. */
    private static final Pattern CHAINED_TEST_PATTERN = Pattern.compile(
            "column_\\d++ (?:is (?:not )?null|[<=>]++ [-\\w.']++|(?:not )?in \\([^()]*+\\))(?= (?:=|<>) )");

    private static final Pattern COLUMN_PATTERN = Pattern.compile("\\bcolumn_(\\d+)\\b");
    private static final Map<String, String> STANDARD_OPERATORS =
            Map.of("~~", "LIKE", "~~*", "ILIKE", "!~~", "NOT LIKE", "!~~*", "NOT ILIKE");

    private final List<Column> columns;
    private final boolean hasBackslashEscapes;

    /** If a dialect quotes every column name, an unquoted word is a keyword. */
    private final boolean quotesAllNames;

    private final List<String> literals = new ArrayList<>();
    private final String text;

    MaskedSql(String sql, List<Column> columns, boolean hasBackslashEscapes) {
        this.columns = columns;
        this.hasBackslashEscapes = hasBackslashEscapes;
        this.quotesAllNames = sql.contains("`") && hasBackslashEscapes;
        // A quote that a backslash escapes would end the literal's token.
        Matcher matcher = TOKEN_PATTERN.matcher(
                hasBackslashEscapes ? sql.replaceAll("(?<!\\\\)((?:\\\\\\\\)*+)\\\\'", "$1''") : sql);
        this.text = CHAINED_TEST_PATTERN
                .matcher(matcher.replaceAll(token -> Matcher.quoteReplacement(maskToken(token))))
                .replaceAll("($0)");
    }

    private String maskToken(MatchResult token) {
        if (token.group("hex") != null) {
            literals.add(new String(
                    HexFormat.of().parseHex("0".repeat(token.group("hex").length() % 2) + token.group("hex")), UTF_8));
            return "'" + (literals.size() - 1) + "'";
        } else if (token.group("literal") != null) {
            String literal = token.group("literal").replace("''", "'");
            literals.add(hasBackslashEscapes ? literal.replaceAll("(?s)\\\\([^%_])", "$1") : literal);
            return "'" + (literals.size() - 1) + "'";
        } else if (token.group("type") != null) {
            return "::" + (token.group("type").matches("\\w+") ? token.group("type") + "_type" : "user_type");
        } else if (token.group("name") == null) {
            return token.group("charset") != null ? "" : STANDARD_OPERATORS.getOrDefault(token.group(), "%");
        }
        String name = token.group("name")
                .replaceAll("^[\"`\\[]|[\"`\\]]$", "")
                .replace("\"\"", "\"")
                .replace("``", "`");
        boolean isQuoted = !name.equals(token.group("name"));
        int index = IntStream.range(0, columns.size())
                .filter(i -> isQuoted
                        ? columns.get(i).name().equals(name)
                        : columns.get(i).name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
        if (token.group("call") != null) {
            return name + "(";
        }
        return index >= 0
                        && (isQuoted
                                || (!quotesAllNames
                                        && !KEYWORD_PATTERN.matcher(name).matches()))
                ? "column_" + index
                : isQuoted ? "other_column" : name.replaceFirst("^column_", "other_");
    }

    /** Returns the syntax tree, or empty if the parser rejects the SQL. */
    Optional<Expression> parseExpression() {
        try {
            return Optional.ofNullable(CCJSqlParserUtil.parseCondExpression(text, false));
        } catch (JSQLParserException | TokenMgrException _) {
            return Optional.empty();
        }
    }

    /** Returns the text of the literal that {@code maskedValue} stands for, with or without its quotes. */
    String getLiteral(String maskedValue) {
        return literals.get(Integer.parseInt(maskedValue.replace("'", "")));
    }

    /** Returns the columns that {@code expression} names, or with null those of the whole SQL. */
    List<Column> listColumns(@Nullable Expression expression) {
        return COLUMN_PATTERN
                .matcher(expression == null ? text : expression.toString())
                .results()
                .map(match -> columns.get(Integer.parseInt(match.group(1))))
                .distinct()
                .toList();
    }
}
