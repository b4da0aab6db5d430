package dbloadgen.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that a table file adds to its CREATE TABLE statement, in the dialect of the current database.
 *
 * @param defaultsByColumn the default expression of each column that has one
 * @param partitionBy the text after {@code PARTITION BY}, or null
 * @param partitions the partitions that are tables of their own, parents first
 */
public record DdlClauses(
        List<Check> checks,
        Map<String, String> defaultsByColumn,
        @Nullable String partitionBy,
        List<Partition> partitions) {
    public static final DdlClauses NONE = new DdlClauses(List.of(), Map.of(), null, List.of());

    /** A check constraint. The database chooses its name if {@code name} is null. */
    public record Check(@Nullable String name, String condition) {}

    /** A partition that is a table of its own.
     *
     * @param parent the name of another partition, or null for the table itself
     * @param bounds the text after {@code PARTITION OF parent}
     */
    public record Partition(String name, @Nullable String parent, String bounds) {}

    /** Returns whether the database may reject a row because of these clauses. */
    public boolean restrictsRows() {
        return !checks.isEmpty() || partitionBy != null;
    }
}
