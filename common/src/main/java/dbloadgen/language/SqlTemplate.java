package dbloadgen.language;

import java.util.List;

/**
 * The text of a statement, split at its variables.
 *
 * @param fragments one more than there are {@code placeholders}
 */
public record SqlTemplate(List<String> fragments, List<Placeholder> placeholders) {
    /** Where a variable stands, which decides how its value may be sent. */
    public enum Position {
        /** A parameter means the same as a literal here. */
        PARAMETER,
        /** A literal is needed here. */
        LITERAL,
        /** It is a name or part of one. */
        NAME,
        /** It is all of a string literal, where a parameter means the same. The fragments lack its quotes. */
        WHOLE_STRING,
        STRING,
        /** It is in a string literal that has backslash escapes. */
        ESCAPE_STRING,
        DOLLAR_STRING
    }

    /**
     * One occurrence of a variable.
     *
     * @param quoted whether it is within quotes or a comment
     * @param optional whether its name stays as text if the variable has no value
     * @param inDollarQuotes whether a dollar sign in its value could end the enclosing quotes
     */
    public record Placeholder(
            int slot,
            String name,
            int line,
            Position position,
            boolean quoted,
            boolean optional,
            boolean inDollarQuotes) {}

    public SqlTemplate {
        fragments = List.copyOf(fragments);
        placeholders = List.copyOf(placeholders);
    }

    public boolean hasNamePlaceholder() {
        return placeholders.stream().anyMatch(placeholder -> placeholder.position() == Position.NAME);
    }
}
