package dbloadgen.language;

import dbloadgen.language.Instruction.StatementKind;
import dbloadgen.language.SqlLexer.Token;
import dbloadgen.language.SqlLexer.TokenKind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Classifies an SQL statement by its tokens. */
public final class StatementClassifier {
    private static final String IDENTIFIER_REGEX = "(?:\"[^\"]+\"|`[^`]+`|\\[[^]]+]|[\\p{L}\\d_$]+)";
    private static final String TABLE_NAME_REGEX =
            " (?:only |ignore )?(?:(?:" + IDENTIFIER_REGEX + "|:\\S+) \\. )*(" + IDENTIFIER_REGEX + "|:\\S+).*";
    private static final Map<StatementKind, Pattern> PATTERNS_BY_KIND = compilePatterns();
    private static final int CLASSIFYING_TOKENS = 12;
    private static final Set<String> VERBS = Set.of("select", "insert", "update", "delete", "merge", "values", "table");
    private static final Pattern WORD_PATTERN = Pattern.compile("([\\p{L}_][\\p{L}\\d_$]*+)[\"`]?\\s*+(\\()?");

    /** These match the statement's tokens outside parentheses. A multi-table UPDATE or DELETE is MySQL's. */
    private static final Pattern MIXED_PATTERN = Pattern.compile(
            "(merge|replace|load) .*|copy .* from .*|insert (ignore|all|first) .*(duplicate key|into .* into) .*"
                    + "|update (?:(?! set ).)*( ,| join) .*|delete (?!from )\\S.* from .*|delete from (?:(?! using ).)* , .* using .*");

    private static final Pattern INDIRECT_PATTERN = Pattern.compile(
            "(call|do|exec|execute|declare(?! \\S+ .*cursor)|begin) .*|explain .*(insert|update|delete|merge) .*"
                    + "|create (?!temp)(\\S+ )?table .* as .*|select .* into (?!@|temp).*");

    private static final Pattern NESTED_DML_PATTERN =
            Pattern.compile("\\( (insert into|update|delete from|merge into) ");

    private StatementClassifier() {}

    private static Map<StatementKind, Pattern> compilePatterns() {
        Map<StatementKind, String> regexByKind = Map.of(
                StatementKind.BEGIN,
                        "(?:begin(?: work| tran| transaction)?|start transaction)(?: (?:isolation|read|not|deferrable|with)\\b.*)?()",
                StatementKind.COMMIT, "(?:commit|end)(?: work| tran| transaction)?()",
                StatementKind.ROLLBACK, "(?:rollback|abort)(?: work| tran| transaction)?()",
                StatementKind.SAVEPOINT, "savepoint (.*)",
                StatementKind.ROLLBACK_TO, "rollback(?: work| transaction)? to(?: savepoint)? (.*)",
                StatementKind.INSERT, "insert(?: ignore)?(?: into)?" + TABLE_NAME_REGEX,
                StatementKind.UPDATE, "update" + TABLE_NAME_REGEX,
                StatementKind.DELETE, "delete(?: from)?" + TABLE_NAME_REGEX,
                StatementKind.QUERY, "(?:select|with|values|table|call|exec|merge|replace|\\()(?: .*)?()");
        Map<StatementKind, Pattern> patterns = new EnumMap<>(StatementKind.class);
        regexByKind.forEach(
                (kind, regex) -> patterns.put(kind, Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL)));
        return patterns;
    }

    /** Classifies a statement whose variables have been replaced. */
    public static StatementInfo classifyText(String sql, boolean backslashEscapes) {
        return classifyStatement(new SqlLexer(sql, 1, backslashEscapes).readTokens());
    }

    public static boolean hasSeveralStatements(String sql, boolean backslashEscapes) {
        return new SqlLexer(sql, 1, backslashEscapes)
                .readTokens().stream().anyMatch(token -> token.text().equals(";"));
    }

    static StatementInfo classifyStatement(List<Token> tokens) {
        List<String> texts = tokens.stream()
                .filter(token -> token.kind() != TokenKind.SPACE)
                .map(Token::text)
                .toList();
        List<String> outline = outlineStatement(texts);
        Map.Entry<StatementKind, String> kindAndName =
                matchKind(String.join(" ", outline.subList(0, Math.min(outline.size(), CLASSIFYING_TOKENS))));
        String outlineText = joinWithoutLiterals(outline);
        StatementInfo.Effect effect = StatementInfo.Effect.PLAIN;
        if (kindAndName.getKey() != StatementKind.BEGIN
                && INDIRECT_PATTERN.matcher(outlineText).matches()) {
            effect = StatementInfo.Effect.INDIRECT;
        } else if (MIXED_PATTERN.matcher(outlineText).matches()
                || NESTED_DML_PATTERN.matcher(joinWithoutLiterals(texts)).find()) {
            effect = StatementInfo.Effect.MIXED;
        } else if (kindAndName.getKey() == StatementKind.INSERT
                && outlineText.matches(".* (do|duplicate key) update .*")) {
            effect = StatementInfo.Effect.UPSERT;
        }
        List<MatchResult> words = WORD_PATTERN
                .matcher(texts.stream()
                        .filter(text ->
                                !text.startsWith("'") || texts.getFirst().equalsIgnoreCase("do"))
                        .collect(Collectors.joining(" "))
                        .toLowerCase(Locale.ROOT))
                .results()
                .toList();
        return new StatementInfo(
                kindAndName.getKey(),
                kindAndName.getValue(),
                effect,
                words.stream().map(word -> word.group(1)).collect(Collectors.toSet()),
                words.stream()
                        .filter(word -> word.group(2) != null)
                        .map(word -> word.group(1))
                        .collect(Collectors.toSet()));
    }

    /** Returns the tokens without what is in parentheses, and without a leading WITH clause. */
    private static List<String> outlineStatement(List<String> texts) {
        List<String> outline = new ArrayList<>();
        int depth = 0;
        for (String text : texts) {
            if (depth == 0
                    && !outline.isEmpty()
                    && outline.getFirst().equalsIgnoreCase("with")
                    && VERBS.contains(text.toLowerCase(Locale.ROOT))) {
                outline.clear();
            }
            if (depth == 0) {
                outline.add(text);
            }
            depth = Math.max(0, depth + (text.equals("(") ? 1 : text.equals(")") ? -1 : 0));
        }
        return outline;
    }

    private static String joinWithoutLiterals(List<String> texts) {
        return texts.stream()
                .map(text -> text.length() > 1 && "'\"`$".indexOf(text.charAt(text.length() - 1)) >= 0
                        ? "?"
                        : text.toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" "));
    }

    /** Returns the statement's kind and its table or savepoint name. {@code leadingTokens} are separated by single spaces. */
    private static Map.Entry<StatementKind, String> matchKind(String leadingTokens) {
        for (Map.Entry<StatementKind, Pattern> entry : PATTERNS_BY_KIND.entrySet()) {
            Matcher matcher = entry.getValue().matcher(leadingTokens);
            if (matcher.matches()) {
                String name = matcher.group(1);
                return Map.entry(
                        entry.getKey(),
                        name.matches("[\"`\\[].+")
                                ? name.substring(1, name.length() - 1)
                                : name.toLowerCase(Locale.ROOT));
            }
        }
        return Map.entry(StatementKind.UTILITY, "");
    }
}
