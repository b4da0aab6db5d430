package dbloadgen.database.postgres;

import dbloadgen.database.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds the query for the rows that a session has changed. It reads the backend's own counters, which no other session affects. */
final class TableStatistics {
    /** Lower object identifiers belong to the system. */
    static final String USER_OBJECT = "oid >= 16384";

    /** Up to so many tables are listed in the query, which is several times faster than searching the catalog. */
    private static final int MAX_LISTED_TABLES = 64;

    private static final String COUNTERS =
            "pg_stat_get_xact_tuples_inserted(%1$s), pg_stat_get_xact_tuples_updated(%1$s), pg_stat_get_xact_tuples_deleted(%1$s)";

    private TableStatistics() {}

    /** See {@link Session#buildTableStatisticsQuery}. A partition's changes count for its root table. */
    static @Nullable String buildQuery(Session session, Set<String> names) throws SQLException {
        if (!session.queryValue("SHOW track_counts").equals(Optional.of("on"))) {
            return null;
        }
        List<List<String>> tables = session.queryRows("""
                WITH RECURSIVE named AS (
                    SELECT oid FROM pg_class WHERE lower(relname) = ANY (string_to_array(?, E'\\n')) AND %s
                    UNION SELECT inhrelid FROM pg_inherits JOIN named ON inhparent = named.oid)
                SELECT quote_literal(r.relname), quote_literal(format('%%I.%%I', nspname, c.relname)), c.relkind
                FROM pg_class c JOIN named USING (oid) JOIN pg_namespace n ON n.oid = c.relnamespace
                    JOIN pg_class r ON r.oid = coalesce(pg_partition_root(c.oid), c.oid)
                WHERE c.relkind IN ('r', 'v') AND c.relpersistence <> 't' AND has_schema_privilege(n.oid, 'USAGE')""".formatted(USER_OBJECT), String.join("\n", names));
        session.rollback();
        // A view can write any table.
        if (!tables.isEmpty()
                && tables.size() <= MAX_LISTED_TABLES
                && tables.stream().noneMatch(table -> table.getLast().equals("v"))) {
            return tables.stream()
                    .map(table -> "(" + table.getFirst() + ", "
                            + COUNTERS.formatted("to_regclass(" + table.get(1) + ")") + ")")
                    .collect(Collectors.joining(", ", "VALUES ", ""));
        }
        return """
                SELECT CASE WHEN relispartition THEN (SELECT relname FROM pg_class WHERE oid = pg_partition_root(c.oid)) ELSE relname END, %s
                FROM pg_class c WHERE relkind = 'r' AND relpersistence <> 't' AND %s AND %s > 0""".formatted(
                        COUNTERS.formatted("oid"),
                        USER_OBJECT,
                        COUNTERS.formatted("oid").replace(", ", " + "));
    }
}
