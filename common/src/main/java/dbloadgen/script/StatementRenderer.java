package dbloadgen.script;

import dbloadgen.database.Database;
import dbloadgen.database.ParameterizedSql;
import dbloadgen.language.EvaluationContext;
import dbloadgen.language.Instruction;
import dbloadgen.language.PgbenchFormat;
import dbloadgen.language.SqlTemplate;
import dbloadgen.language.SqlTemplate.Position;
import dbloadgen.language.SqlText;
import dbloadgen.language.StatementClassifier;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ScriptExecution.Protocol;
import dbloadgen.model.ValueText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts the values of variables into one execution of a statement: as parameters where that means the same as pgbench's pasted text, and otherwise as text. */
final class StatementRenderer {
    private static final Pattern INTEGER_PATTERN = Pattern.compile("-?\\d{1,18}");
    private static final Pattern DECIMAL_PATTERN = Pattern.compile("-?(\\d+\\.\\d*|\\.\\d+)");
    private static final Pattern IDENTIFIER_PATTERN = Pattern.compile("[\\p{L}\\d_]+");

    private final Database database;
    private final Protocol protocol;
    private final boolean allowsParameters;
    private final List<String> fragments = new ArrayList<>();
    private final List<@Nullable Object> parameters = new ArrayList<>();
    private final StringBuilder fragment = new StringBuilder();
    private boolean hasPastedSemicolon;

    StatementRenderer(Database database, Protocol protocol, Instruction.Sql sql, EvaluationContext context) {
        this.database = database;
        this.protocol = protocol;
        this.allowsParameters = protocol != Protocol.SIMPLE && sql.info().kind().allowsParameters();
        SqlTemplate template = sql.template();
        fragment.append(template.fragments().getFirst());
        for (int i = 0; i < template.placeholders().size(); i++) {
            addVariable(template.placeholders().get(i), context);
            fragment.append(template.fragments().get(i + 1));
        }
        fragments.add(fragment.toString());
        if (hasPastedSemicolon
                && StatementClassifier.hasSeveralStatements(
                        String.join("?", fragments), database.hasBackslashEscapes())) {
            throw new BadInputException(
                    "the value of a variable ends this statement with a semicolon. To send it as data, assign it with \\set first, as in \\set name :name");
        }
    }

    /** Returns the statement's text, split at its parameters. */
    List<String> getFragments() {
        return fragments;
    }

    @Nullable
    Object[] getParameters() {
        return parameters.toArray();
    }

    private void addVariable(SqlTemplate.Placeholder placeholder, EvaluationContext context) {
        Object value = context.values()[placeholder.slot()];
        hasPastedSemicolon |= value instanceof SqlText sqlText && sqlText.text().contains(";");
        if (!context.isDefined(placeholder.slot())) {
            if (!placeholder.optional()) {
                throw createError(placeholder, "has no value");
            }
            fragment.append(
                    (placeholder.position() == Position.WHOLE_STRING ? "':%s'" : ":%s").formatted(placeholder.name()));
        } else if (allowsParameters && protocol.bindsAllVariables() && placeholder.quoted()) {
            throw createError(
                    placeholder,
                    "is within quotes, where it cannot be a parameter. Remove the quotes, or omit --protocol");
        } else if (placeholder.position() != Position.PARAMETER
                && placeholder.position() != Position.LITERAL
                && !(allowsParameters && protocol.bindsAllVariables())) {
            addText(placeholder, value);
        } else if (value instanceof List<?> elements) {
            for (int i = 0; i < elements.size(); i++) {
                fragment.append(i == 0 ? "" : ", ");
                addValue(placeholder, elements.get(i));
            }
            fragment.append(elements.isEmpty() ? "NULL" : "");
        } else {
            addValue(placeholder, value);
        }
    }

    private void addValue(SqlTemplate.Placeholder placeholder, @Nullable Object variableValue) {
        if (allowsParameters && protocol.bindsAllVariables()) {
            // A number that was defined as text keeps its spelling.
            boolean isSpelledNumber = variableValue instanceof SqlText text && text.value() instanceof Number;
            addParameter(
                    isSpelledNumber || variableValue instanceof Double
                            ? PgbenchFormat.formatValue(variableValue)
                            : SqlText.unwrapValue(variableValue));
            return;
        }
        Object value = toLiteralValue(variableValue);
        if (value != null
                && !(value instanceof SqlText)
                && allowsParameters
                && placeholder.position() == Position.PARAMETER) {
            addParameter(value);
        } else {
            addLiteral(placeholder, value);
        }
    }

    private void addLiteral(SqlTemplate.Placeholder placeholder, @Nullable Object value) {
        if (value == null || value instanceof SqlText || value instanceof Number || value instanceof Boolean) {
            String text = value instanceof Boolean
                    ? database.formatLiteral(value, ParameterizedSql.inferType(value))
                    : PgbenchFormat.formatValue(value);
            // Two minus signs would start a comment, and so drop the rest of the line.
            fragment.append(
                            text.startsWith("-") && !fragment.isEmpty() && fragment.charAt(fragment.length() - 1) == '-'
                                    ? " "
                                    : "")
                    .append(text);
        } else {
            // The space keeps a prefix such as E from merging with the word before it.
            fragment.append(' ')
                    .append(requireNoDollarSign(
                            placeholder, database.formatLiteral(value, ParameterizedSql.inferType(value))));
        }
    }

    /** Returns the value that the server would parse from pgbench's text for {@code value}, or that text if it is not a plain literal. */
    private static @Nullable Object toLiteralValue(@Nullable Object value) {
        if (value instanceof SqlText sqlText
                && (sqlText.value() == null
                        || (sqlText.value() instanceof Boolean && sqlText.text().length() == 1))) {
            return sqlText.value();
        } else if (!(value instanceof SqlText || value instanceof Double || value instanceof BigDecimal)) {
            return value;
        }
        String text = PgbenchFormat.formatValue(value);
        return INTEGER_PATTERN.matcher(text).matches()
                ? (Object) Long.valueOf(text)
                : DECIMAL_PATTERN.matcher(text).matches() && !text.endsWith(".")
                        ? new BigDecimal(text)
                        : new SqlText(text, text);
    }

    private void addText(SqlTemplate.Placeholder placeholder, @Nullable Object value) {
        String text = PgbenchFormat.formatValue(value);
        boolean isData =
                value != null && !(value instanceof SqlText || value instanceof Number || value instanceof Boolean);
        switch (placeholder.position()) {
            case WHOLE_STRING -> {
                if (allowsParameters && (isData || (text.indexOf('\'') < 0 && text.indexOf('\\') < 0))) {
                    addParameter(text);
                } else {
                    fragment.append('\'')
                            .append(isData ? escapeText(text, database.hasBackslashEscapes()) : text)
                            .append('\'');
                }
            }
            case STRING, ESCAPE_STRING ->
                fragment.append(
                        isData
                                ? requireNoDollarSign(
                                        placeholder, escapeText(text, placeholder.position() == Position.ESCAPE_STRING))
                                : text);
            case DOLLAR_STRING -> fragment.append(isData ? requireNoDollarSign(placeholder, text) : text);
            default -> {
                if (isData && !IDENTIFIER_PATTERN.matcher(text).matches()) {
                    throw createError(
                            placeholder,
                            "stands for a name, but its value " + ValueText.quoteForMessage(text)
                                    + " is not a plain identifier");
                }
                fragment.append(text);
            }
        }
    }

    private static String escapeText(String text, boolean backslashEscapes) {
        return (backslashEscapes ? text.replace("\\", "\\\\") : text).replace("'", "''");
    }

    private static String requireNoDollarSign(SqlTemplate.Placeholder placeholder, String text) {
        if (placeholder.inDollarQuotes() && text.contains("$")) {
            throw createError(placeholder, "is within dollar quotes, so its value may not contain a dollar sign");
        }
        return text;
    }

    private void addParameter(@Nullable Object value) {
        fragments.add(fragment.toString());
        fragment.setLength(0);
        parameters.add(value);
    }

    private static BadInputException createError(SqlTemplate.Placeholder placeholder, String problem) {
        return new BadInputException("the variable " + ValueText.quoteForMessage(placeholder.name()) + " " + problem);
    }
}
