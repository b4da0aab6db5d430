package dbloadgen.script;

import dbloadgen.database.ParameterizedSql;
import dbloadgen.language.StatementInfo;
import dbloadgen.model.ChangeKind;
import org.jspecify.annotations.Nullable;

/** How the changes of one statement are counted. */
sealed interface ChangeCounting {
    /** The statement changes no row. */
    record None() implements ChangeCounting {}

    /** It changes no row, but commits the changes before it, as DDL does on some databases. */
    record ImplicitCommit() implements ChangeCounting {}

    /** Its row count is the number of changes of {@code kind}. */
    record ByRowCount(ChangeKind kind) implements ChangeCounting {}

    /** The server's reply tells its inserts from its updates. */
    record ByUpsertReply() implements ChangeCounting {}

    /** {@code clause} is appended to the upsert, and makes it return for each row whether that was inserted. */
    record ByReturning(String clause) implements ChangeCounting {}

    /** The session's table statistics are read before and after it, in the same round trip.
     *
     * @param hasSpeculativeInserts whether each delete in them only undoes an insert that lost a race
     */
    record ByStatistics(ParameterizedSql.BoundStatement query, boolean hasSpeculativeInserts)
            implements ChangeCounting {}

    /** The database cannot tell its changes, for {@code reason}. */
    record Unavailable(String reason) implements ChangeCounting {}

    default boolean mayChangeRows() {
        return !(this instanceof None || this instanceof ImplicitCommit);
    }

    static @Nullable ChangeKind toChangeKind(StatementInfo info) {
        return switch (info.kind()) {
            case INSERT -> ChangeKind.INSERT;
            case UPDATE -> ChangeKind.UPDATE;
            case DELETE -> ChangeKind.DELETE;
            default -> null;
        };
    }
}
