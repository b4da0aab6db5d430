package dbloadgen.language;

import org.jspecify.annotations.Nullable;

/**
 * The value of a variable that was defined as text or captured from a query. As in pgbench, a statement gets its text
 * unchanged, whereas a plain String is data and never becomes SQL.
 *
 * @param value what an expression sees
 */
public record SqlText(String text, @Nullable Object value) {
    /** Returns the variable value for the definition {@code text}. It is a plain Long or Boolean if that has the same text. */
    public static Object fromDefinition(String text) {
        Object value = OperandConverter.parseLiteral(text);
        return (value instanceof Long || value instanceof Boolean)
                        && value.toString().equals(text)
                ? value
                : new SqlText(text, value);
    }

    /** Returns the variable value for a column's {@code value}, with the text that PostgreSQL sends for it. */
    public static Object fromColumn(@Nullable Object value) {
        return switch (value) {
            case null -> new SqlText("", null);
            case Boolean flag -> new SqlText(flag ? "t" : "f", flag);
            case String text -> new SqlText(text, text);
            case Double number -> new SqlText(PgbenchFormat.formatShortest(number), number);
            default -> value;
        };
    }

    /** Returns what an expression sees of a variable's {@code value}. */
    public static @Nullable Object unwrapValue(@Nullable Object value) {
        return value instanceof SqlText sqlText ? sqlText.value() : value;
    }
}
