package dbloadgen.language;

import dbloadgen.language.SqlLexer.Token;
import dbloadgen.language.SqlLexer.TokenKind;
import dbloadgen.language.SqlTemplate.Position;
import dbloadgen.model.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the variables in one statement. As in pgbench, those within quotes count too. */
final class SqlTemplateBuilder {
    private static final Pattern VARIABLE_PATTERN = Pattern.compile("(?<!:):(" + SqlLexer.IDENTIFIER_REGEX + ")");
    private static final int MAX_BODY_DEPTH = 8;

    private final ScriptParser.Settings settings;
    private final VariableTable variableTable;
    private final List<String> fragments = new ArrayList<>();
    private final List<SqlTemplate.Placeholder> placeholders = new ArrayList<>();
    private final StringBuilder fragment = new StringBuilder();

    /** The number of enclosing dollar-quoted bodies of code. */
    private int bodyDepth;

    SqlTemplateBuilder(ScriptParser.Settings settings, VariableTable variableTable) {
        this.settings = settings;
        this.variableTable = variableTable;
    }

    SqlTemplate buildTemplate(List<Token> tokens, boolean allowsParameters) {
        addTokens(tokens, allowsParameters);
        fragments.add(fragment.toString());
        return new SqlTemplate(fragments, placeholders);
    }

    private void addTokens(List<Token> tokens, boolean allowsParameters) {
        PositionAnalyzer analyzer = new PositionAnalyzer(tokens, allowsParameters);
        boolean hasBody = bodyDepth == 0 && tokens.getFirst().text().matches("(?i)do|create");
        int bracketDepth = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String text = token.text();
            bracketDepth += text.equals("[") ? 1 : text.equals("]") ? -1 : 0;
            if (token.kind() == TokenKind.VARIABLE) {
                // In an array slice such as a[1:n], n is a column unless a variable has that name.
                boolean isSlice = bracketDepth > 0 && !tokens.get(i - 1).text().matches("[\\[,( ]");
                addPlaceholder(text.substring(1), token.line(), analyzer.locateVariable(i), bodyDepth > 0, isSlice);
            } else if (!VARIABLE_PATTERN.matcher(text).find()) {
                fragment.append(bodyDepth == 0 && text.equals("\\:") ? ":" : text);
            } else if (text.matches("':" + SqlLexer.IDENTIFIER_REGEX + "'") && analyzer.canBindString(i)) {
                addPlaceholder(text.substring(2, text.length() - 1), token.line(), Position.WHOLE_STRING, true, true);
            } else if (text.startsWith("$") && (hasBody || bodyDepth > 0)) {
                addBody(token);
            } else {
                addQuotedToken(token, i > 0 && tokens.get(i - 1).text().equals("&"));
            }
            analyzer.consumeToken(token);
        }
    }

    /** Lexes the body of a routine, so that data can be quoted for where it stands in that. */
    private void addBody(Token token) {
        String delimiter = token.text().substring(0, token.text().indexOf('$', 1) + 1);
        List<Token> tokens;
        try {
            tokens = new SqlLexer(
                            token.text()
                                    .substring(delimiter.length(), token.text().length() - delimiter.length()),
                            token.line(),
                            false)
                    .readTokens();
        } catch (BadInputException _) {
            // The body is in another language than SQL.
            tokens = List.of();
        }
        if (tokens.isEmpty() || bodyDepth == MAX_BODY_DEPTH) {
            addQuotedText(token, Position.NAME);
            return;
        }
        fragment.append(delimiter);
        bodyDepth++;
        addTokens(tokens, false);
        bodyDepth--;
        fragment.append(delimiter);
    }

    private void addQuotedToken(Token token, boolean hasUnicodeEscapes) {
        switch (token.text().charAt(0)) {
            case '\'' ->
                addQuotedText(
                        token,
                        settings.backslashEscapes() || hasUnicodeEscapes ? Position.ESCAPE_STRING : Position.STRING);
            case 'e', 'E' -> addQuotedText(token, Position.ESCAPE_STRING);
            case '$' -> addQuotedText(token, Position.DOLLAR_STRING);
            case '"', '`' -> addQuotedText(token, Position.NAME);
            default -> {
                // Of the comments, only optimizer hints have an effect.
                if (token.text().matches("(?s)/\\*[+!].*")) {
                    addQuotedText(token, Position.NAME);
                } else {
                    fragment.append(token.text());
                }
            }
        }
    }

    private void addQuotedText(Token token, Position position) {
        String text = token.text();
        int end = 0;
        for (Matcher matcher = VARIABLE_PATTERN.matcher(text); matcher.find(); end = matcher.end()) {
            fragment.append(text, end, matcher.start());
            boolean followsBackslash = position == Position.ESCAPE_STRING && text.charAt(matcher.start() - 1) == '\\';
            addPlaceholder(matcher.group(1), token.line(), followsBackslash ? Position.NAME : position, true, true);
        }
        fragment.append(text, end, text.length());
    }

    private void addPlaceholder(String name, int line, Position position, boolean quoted, boolean optional) {
        fragments.add(fragment.toString());
        fragment.setLength(0);
        placeholders.add(new SqlTemplate.Placeholder(
                variableTable.getOrAssignSlot(name),
                name,
                line,
                position,
                quoted,
                quoted || optional,
                bodyDepth > 0 || position == Position.DOLLAR_STRING));
    }
}
