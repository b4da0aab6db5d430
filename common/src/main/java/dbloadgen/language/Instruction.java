package dbloadgen.language;

import org.jspecify.annotations.Nullable;

/** One instruction of a compiled script. Conditional blocks are compiled to jumps. */
public sealed interface Instruction {
    int line();

    record Assign(int line, int slot, Expression value) implements Instruction {}

    record Sleep(int line, Expression duration, long unitNanos) implements Instruction {}

    /** Jumps to {@code targetIndex} unless {@code condition} is true. */
    record JumpUnless(int line, Expression condition, int targetIndex) implements Instruction {}

    /** The start or end of a pipeline, within which statements outside a transaction form one implicit transaction. */
    record Pipeline(int line, boolean isStart) implements Instruction {}

    /**
     * An SQL statement.
     *
     * @param summary its start, on one line
     * @param joinedToNext whether {@code \;} joins it to the next statement
     * @param capture null unless its result is stored in variables
     */
    record Sql(
            int line,
            String summary,
            SqlTemplate template,
            StatementInfo info,
            boolean joinedToNext,
            @Nullable Capture capture)
            implements Instruction {
        Sql withCapture(Capture newCapture) {
            return new Sql(line, summary, template, info, joinedToNext, newCapture);
        }
    }

    /** Stores a result in variables that are named after its columns. */
    record Capture(String variablePrefix, CaptureMode mode) {}

    /** Which rows of a result are stored. */
    enum CaptureMode {
        /** {@code \gset} requires exactly one. */
        SINGLE_ROW,
        /** {@code \aset} stores the last, if there is any. */
        LAST_ROW,
        /** {@code \lset} stores each column as a list. */
        ALL_ROWS
    }

    /** The statement categories that affect how a statement is executed and counted. */
    enum StatementKind {
        BEGIN,
        COMMIT,
        ROLLBACK,
        SAVEPOINT,
        ROLLBACK_TO,
        INSERT,
        UPDATE,
        DELETE,
        QUERY,
        /** A statement that cannot have bind parameters, such as DDL and SET. */
        UTILITY;

        public boolean allowsParameters() {
            return this == INSERT || this == UPDATE || this == DELETE || this == QUERY;
        }
    }
}
