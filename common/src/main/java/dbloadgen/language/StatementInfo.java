package dbloadgen.language;

import java.util.Set;

/**
 * What the text of a statement tells about its effect.
 *
 * @param targetName the table that it writes or the savepoint that it names; otherwise empty
 * @param words its words and quoted names in lower case, also those in a body of code
 * @param calledNames those of {@code words} that a parenthesis follows
 */
public record StatementInfo(
        Instruction.StatementKind kind, String targetName, Effect effect, Set<String> words, Set<String> calledNames) {
    /** How the row count that the server reports relates to the changes. */
    public enum Effect {
        /** It is the number of changes of its kind in its table, unless a function makes more. */
        PLAIN,
        /** It mixes inserts and updates of its table. */
        UPSERT,
        /** It does not tell the changes, which are to tables that the statement names. */
        MIXED,
        /** The statement runs code that can change any table. */
        INDIRECT
    }
}
