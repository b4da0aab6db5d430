package dbloadgen.database.postgres;

import dbloadgen.database.ReadSession;
import dbloadgen.model.DdlClauses;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The queries for PostgreSQL's checks, partitions, defaults and triggers. */
interface PostgresRuleCatalog extends PostgresCatalog {
    /** A CTE of the schema's tables. */
    String TABLES_CTE =
            "t AS (SELECT c.oid, relname, relkind, relispartition FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = ?) ";

    /** The number of newest partitions that a table's rows are generated for. */
    int MAX_PARTITIONS = 50;

    /** Returns SQL for {@code expression} with its enumerations cast to text, or for NULL if the catalog object depends on other objects. */
    private static String buildPortableExpression(String expression, String catalogName, String objectId) {
        return """
                CASE WHEN NOT EXISTS (SELECT FROM pg_depend WHERE classid = '%2$s'::regclass AND objid = %3$s AND deptype = 'n' AND refobjsubid = 0
                    AND refobjid NOT IN (SELECT unnest(ARRAY[oid, typarray]) FROM pg_type WHERE typtype = 'e'))
                  THEN regexp_replace(%1$s, coalesce((SELECT '::(' || string_agg(regexp_replace(format_type(oid, NULL), '\\W', '\\\\\\&', 'g'), '|')
                    || ')([^\\w"]|$)' FROM pg_type WHERE typtype = 'e'), '^$'), '::text\\2', 'g') END""".formatted(expression, catalogName, objectId);
    }

    @Override
    default String getCheckConstraintsQuery() {
        return COLUMN_TYPES_CTE + ", " + TABLES_CTE
                + """
                SELECT relname, conname, expression, %s FROM (
                  SELECT relname, conname, k.oid, regexp_replace(pg_get_expr(conbin, 0), '\\mVALUE\\M', replace(quote_ident(attname), '\\', '\\\\'), 'g') AS expression
                  FROM col JOIN pg_constraint k ON contypid = typ AND contype = 'c'
                  UNION ALL SELECT relname, conname, k.oid, pg_get_expr(conbin, conrelid) FROM pg_constraint k JOIN t ON t.oid = conrelid WHERE contype = 'c') checks
                ORDER BY 1, 2, 3""".formatted(buildPortableExpression("expression", "pg_constraint", "checks.oid"));
    }

    /** A default partition of the table itself accepts whatever the others do not. */
    @Override
    default String getPartitionBoundsQuery() {
        return "WITH " + TABLES_CTE + """
                SELECT relname, CASE WHEN relid = partdefid THEN 'true' ELSE coalesce(pg_get_partition_constraintdef(relid), 'true') END
                FROM t JOIN pg_partitioned_table ON partrelid = t.oid,
                LATERAL (SELECT relid FROM pg_partition_tree(t.oid) WHERE isleaf ORDER BY relid = partdefid DESC, relid DESC LIMIT %s) leaves""".formatted(MAX_PARTITIONS);
    }

    @Override
    default String getSpecialIndexesQuery() {
        return "WITH " + TABLES_CTE + """
                , generated AS (SELECT adrelid, adnum, pg_get_expr(adbin, adrelid) AS expression FROM pg_attrdef
                  JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum WHERE attgenerated <> '')
                SELECT t.relname, i.relname, CASE WHEN NOT indisexclusion THEN coalesce(expression, pg_get_indexdef(indexrelid, k, false)) END,
                  pg_get_expr(indpred, indrelid)
                FROM t JOIN pg_index ON indrelid = t.oid JOIN pg_class i ON i.oid = indexrelid CROSS JOIN generate_series(1, indnkeyatts) k
                LEFT JOIN generated ON adrelid = indrelid AND adnum = indkey[k - 1]
                WHERE indisexclusion OR (indisunique AND (indexprs IS NOT NULL OR indpred IS NOT NULL
                  OR EXISTS (SELECT FROM generated g WHERE g.adrelid = indrelid AND g.adnum = ANY (indkey)))) ORDER BY 1, 2, k""";
    }

    @Override
    default String getDefaultsQuery() {
        return "WITH " + TABLES_CTE + "SELECT relname, attname, "
                + buildPortableExpression("pg_get_expr(adbin, adrelid)", "pg_attrdef", "d.oid")
                + " FROM t JOIN pg_attrdef d ON adrelid = t.oid JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum WHERE attgenerated = ''";
    }

    @Override
    default DdlClauses readPartitioning(ReadSession session, String schemaName, String tableName) throws SQLException {
        List<List<String>> rows = session.queryRows("""
                SELECT relname, CASE WHEN level > 1 THEN (SELECT relname FROM pg_class WHERE oid = parentrelid) END,
                  concat_ws(' PARTITION BY ', pg_get_expr(relpartbound, oid), pg_get_partkeydef(oid)),
                  relkind = 'f' OR EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND classid = 'pg_class'::regclass AND refclassid = 'pg_proc'::regclass)
                FROM pg_partition_tree(format('%I.%I', ?::text, ?::text)::regclass) JOIN pg_class c ON oid = relid ORDER BY level, oid""", schemaName, tableName);
        return rows.size() < 2 || rows.stream().anyMatch(row -> row.getLast().startsWith("t"))
                ? DdlClauses.NONE
                : new DdlClauses(
                        List.of(),
                        Map.of(),
                        rows.getFirst().get(2),
                        rows.stream()
                                .skip(1)
                                .map(row -> new DdlClauses.Partition(
                                        row.getFirst(), row.get(1).isEmpty() ? null : row.get(1), row.get(2)))
                                .toList());
    }

    @Override
    default List<Hypertable> listHypertables(ReadSession session, String schemaName) throws SQLException {
        return TimescaleCatalog.listHypertables(session, schemaName);
    }

    /** A generic trigger function, such as moddatetime, takes the column as its first argument. */
    @Override
    default String getRowTriggersQuery() {
        return "WITH " + TABLES_CTE + """
                SELECT relname, prosrc || '; NEW.' || split_part(encode(tgargs, 'escape'), E'\\\\000', 1) || ' ='
                FROM pg_trigger JOIN t ON t.oid = tgrelid JOIN pg_proc p ON p.oid = tgfoid WHERE tgenabled <> 'D' AND tgtype & 3 = 3""";
    }

    @Override
    default String getSideEffectsQuery() {
        return "WITH RECURSIVE " + TABLES_CTE + """
                , code (relname, name, body) AS (
                  SELECT relname, tgname, prosrc FROM pg_trigger JOIN t ON t.oid = tgrelid JOIN pg_proc p ON p.oid = tgfoid
                  WHERE tgenabled <> 'D' AND NOT tgisinternal
                  UNION SELECT relname, rulename, pg_get_ruledef(r.oid) FROM pg_rewrite r JOIN t ON t.oid = ev_class WHERE relkind IN ('r', 'p')
                  UNION SELECT relname, name, prosrc FROM code JOIN pg_proc p ON p.%s AND strpos(lower(body), lower(proname)) > 0)
                SELECT *, 0 FROM code
                UNION SELECT p.relname, conname, 'UPDATE ' || quote_ident(t.relname) || ' SET', 1
                FROM pg_constraint JOIN t ON t.oid = conrelid JOIN pg_class p ON p.oid = confrelid
                WHERE contype = 'f' AND NOT (confupdtype IN ('a', 'r') AND confdeltype IN ('a', 'r')) ORDER BY 1, 2""".formatted(TableStatistics.USER_OBJECT);
    }
}
