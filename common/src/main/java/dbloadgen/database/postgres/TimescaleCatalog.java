package dbloadgen.database.postgres;

import dbloadgen.database.ReadSession;
import dbloadgen.database.RuleQueries;
import java.sql.SQLException;
import java.util.List;

/** Reads hypertables from the informational views of TimescaleDB 2.14 and later. */
final class TimescaleCatalog {
    private static final String HYPERTABLES_QUERY = """
            SELECT hypertable_name, column_name, ((hypertable_schema, hypertable_name) IN (
              SELECT hypertable_schema, hypertable_name FROM timescaledb_information.chunks WHERE is_compressed
              UNION SELECT hypertable_schema, hypertable_name FROM timescaledb_information.jobs WHERE proc_name = 'policy_compression'))::int
            FROM timescaledb_information.hypertables JOIN timescaledb_information.dimensions USING (hypertable_schema, hypertable_name)
            WHERE hypertable_schema = ? AND dimension_number = 1""";

    /** The source's own indexes are in the table file, so no default ones are created. */
    private static final String SETUP_QUERY = """
            SELECT hypertable_name, dimension_number, format('SELECT %s(%L, %s%s)',
              CASE WHEN dimension_number = 1 THEN 'create_hypertable' ELSE 'add_dimension' END, quote_ident(hypertable_name),
              CASE WHEN num_partitions IS NOT NULL THEN format('by_hash(%L, %s)', column_name, num_partitions)
                WHEN time_interval IS NOT NULL THEN format('by_range(%L, INTERVAL %L)', column_name, time_interval)
                ELSE format('by_range(%L, %s)', column_name, integer_interval) END,
              CASE WHEN dimension_number = 1 THEN ', create_default_indexes => false' END || ', if_not_exists => true')
            FROM timescaledb_information.dimensions WHERE hypertable_schema = ?
            UNION ALL SELECT relname, 100, format('ALTER TABLE %I SET (timescaledb.compress%s%s)', relname,
              ', timescaledb.compress_segmentby = ' || quote_literal(segmentby), ', timescaledb.compress_orderby = ' || quote_literal(orderby))
            FROM timescaledb_information.hypertables h JOIN pg_class c ON c.oid = format('%I.%I', hypertable_schema, hypertable_name)::regclass
            LEFT JOIN timescaledb_information.hypertable_compression_settings s ON s.hypertable = c.oid
            WHERE compression_enabled AND hypertable_schema = ? ORDER BY 1, 2""";

    private static final String POLICIES_QUERY =
            "SELECT hypertable_name, proc_name FROM timescaledb_information.jobs WHERE hypertable_schema = ? ORDER BY job_id";

    private TimescaleCatalog() {}

    static List<RuleQueries.Hypertable> listHypertables(ReadSession session, String schemaName) throws SQLException {
        if (session.queryRows("SELECT 1 FROM pg_extension WHERE extname = 'timescaledb'")
                .isEmpty()) {
            return List.of();
        }
        List<List<String>> statements = session.queryRows(SETUP_QUERY, schemaName, schemaName);
        List<List<String>> policies = session.queryRows(POLICIES_QUERY, schemaName);
        return session.queryRows(HYPERTABLES_QUERY, schemaName).stream()
                .map(row -> new RuleQueries.Hypertable(
                        row.getFirst(),
                        row.get(1),
                        row.get(2).equals("1"),
                        selectValues(statements, row.getFirst()),
                        selectValues(policies, row.getFirst())))
                .toList();
    }

    private static List<String> selectValues(List<List<String>> rows, String tableName) {
        return rows.stream()
                .filter(row -> row.getFirst().equals(tableName))
                .map(List::getLast)
                .toList();
    }
}
