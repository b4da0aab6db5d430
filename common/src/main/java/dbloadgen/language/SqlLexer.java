package dbloadgen.language;

import dbloadgen.model.BadInputException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits a script into SQL tokens and backslash commands. Each quoted string and each comment is one token. */
final class SqlLexer {
    enum TokenKind {
        WORD,
        VARIABLE,
        /** Whitespace or a comment. */
        SPACE,
        /** A backslash command, up to the end of its line. */
        META,
        OTHER
    }

    record Token(TokenKind kind, String text, int line) {}

    static final String IDENTIFIER_REGEX = "[\\p{L}_][\\p{L}\\d_]*";
    private static final String ESCAPED_STRING_REGEX = "'(?:[^'\\\\]++|\\\\.|'')*+'";
    private static final String STANDARD_STRING_REGEX = "'(?:[^']++|'')*+'";

    private final String script;
    private final Matcher matcher;
    private int position;
    private int line;

    /** @param backslashEscapes whether a backslash escapes the next character in every string literal, as on MySQL */
    SqlLexer(String script, int firstLine, boolean backslashEscapes) {
        this.script = script;
        this.line = firstLine;
        this.matcher = Pattern.compile(
                        "(?<space>\\s++|--[^\\n]*+)|(?<other>[eE]" + ESCAPED_STRING_REGEX + "|"
                                + (backslashEscapes ? ESCAPED_STRING_REGEX : STANDARD_STRING_REGEX)
                                + "|\"[^\"]*+\"|`[^`]*+`|\\$(?<tag>(?:" + IDENTIFIER_REGEX
                                + ")?)\\$.*?\\$\\k<tag>\\$|::|\\\\[;:]|\\d[\\w.]*+)"
                                + "|(?<variable>:" + IDENTIFIER_REGEX + ")|(?<word>[\\p{L}_][\\p{L}\\d_$]*+)"
                                + "|(?<meta>\\\\(?:[^\\n\\\\]++|\\\\\\n|\\\\)*+)|(?<open>['\"`]|\\$(?:"
                                + IDENTIFIER_REGEX
                                + ")?\\$)|.",
                        Pattern.DOTALL)
                .matcher(script);
    }

    int getLine() {
        return line;
    }

    List<Token> readTokens() {
        return Stream.generate(this::nextToken).takeWhile(Objects::nonNull).toList();
    }

    /** Returns null at the end of the script. */
    @Nullable
    Token nextToken() {
        if (position == script.length()) {
            return null;
        } else if (script.startsWith("/*", position)) {
            return consumeToken(TokenKind.SPACE, findCommentEnd());
        }
        matcher.region(position, script.length()).lookingAt();
        if (matcher.group("open") != null) {
            throw new BadInputException("the quote " + matcher.group() + " is never closed");
        }
        TokenKind kind = Stream.of(TokenKind.values())
                .filter(candidate -> matcher.group(candidate.name().toLowerCase(Locale.ROOT)) != null)
                .findFirst()
                .orElse(TokenKind.OTHER);
        return consumeToken(kind, matcher.end());
    }

    /** Returns the index after the block comment at the current position. Block comments can be nested. */
    private int findCommentEnd() {
        int depth = 0;
        int index = position;
        while (index < script.length()) {
            int depthChange = script.startsWith("/*", index) ? 1 : script.startsWith("*/", index) ? -1 : 0;
            depth += depthChange;
            index += depthChange == 0 ? 1 : 2;
            if (depth == 0) {
                return index;
            }
        }
        throw new BadInputException("the comment is never closed");
    }

    private Token consumeToken(TokenKind kind, int endIndex) {
        Token token = new Token(kind, script.substring(position, endIndex), line);
        line += (int)
                token.text().chars().filter(character -> character == '\n').count();
        position = endIndex;
        return token;
    }
}
