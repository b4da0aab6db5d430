package dbloadgen.database;

import dbloadgen.model.DdlClauses;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a dialect that reads what restricts a table's rows, and what its changes make the server do. Every parameter of these
 * queries is the schema name. A method returns null if the database has no such query.
 */
public interface RuleQueries {
    /** Returns a query with one row per check constraint: table name, constraint name, condition, and the condition for a copy of the table, which is NULL if it needs other objects. */
    default @Nullable String getCheckConstraintsQuery() {
        return null;
    }

    /** Returns a query for the table name and a condition of each partition. A row must meet one of its table's conditions. */
    default @Nullable String getPartitionBoundsQuery() {
        return null;
    }

    /**
     * Returns a query for the unique indexes that have a predicate, an expression or a generated column, and for exclusion constraints.
     * It has one row per key column: table name, index name, the column or expression (NULL for an exclusion constraint) and the predicate.
     */
    default @Nullable String getSpecialIndexesQuery() {
        return null;
    }

    /** Returns a query with one row per default that needs no other objects: table name, column name and expression. */
    default @Nullable String getDefaultsQuery() {
        return null;
    }

    /** Returns the partitioning of {@code tableName} as the only clauses, or {@link DdlClauses#NONE} if it cannot be copied. Leaves the transaction open. */
    default DdlClauses readPartitioning(ReadSession session, String schemaName, String tableName) throws SQLException {
        return DdlClauses.NONE;
    }

    /** Returns the tables of {@code schemaName} that get a new partition whenever a row needs one. Leaves the transaction open. */
    default List<Hypertable> listHypertables(ReadSession session, String schemaName) throws SQLException {
        return List.of();
    }

    /**
     * A table that is partitioned automatically by {@code timeColumn}.
     * @param compressed whether it has compressed chunks, or a policy that compresses them
     * @param setupSql the statements that make a plain table with the same columns such a table, which they name without a schema
     * @param policies the background jobs that act on it
     */
    record Hypertable(
            String name, String timeColumn, boolean compressed, List<String> setupSql, List<String> policies) {}

    /** Returns a query with one row per trigger that can set a column of the written row: table name, and code in which {@code NEW.name =} shows that. */
    default @Nullable String getRowTriggersQuery() {
        return null;
    }

    /**
     * Returns a query for the code that a change can make the server run: the changed table, a name, code, and 1 for a foreign key. The code is that of
     * a trigger, a rule or a routine that they name, or {@code UPDATE CHILD SET} for a foreign key with a referential action.
     */
    default @Nullable String getSideEffectsQuery() {
        return null;
    }
}
