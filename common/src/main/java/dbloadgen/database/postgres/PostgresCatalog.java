package dbloadgen.database.postgres;

import dbloadgen.database.CatalogQueries;
import dbloadgen.database.JdbcColumnType;
import dbloadgen.database.ReadSession;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Catalog queries and type mappings for PostgreSQL. */
interface PostgresCatalog extends CatalogQueries {
    /**
     * A CTE that lists each column of the schema's tables once for every type in the chain from its domain to the base
     * type.
     */
    String COLUMN_TYPES_CTE = """
            WITH RECURSIVE col AS (
              SELECT relname, attrelid, attnum, attname, attgenerated, atttypid AS typ, atttypmod AS mod
              FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
              WHERE nspname = ? AND relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped
              UNION ALL
              SELECT relname, attrelid, attnum, attname, attgenerated, typbasetype, typtypmod
              FROM col JOIN pg_type t ON t.oid = typ WHERE typtype = 'd')
            """;

    /**
     * Extension and user-defined types get the prefix "user-defined", for which {@link #mapColumnType} returns empty.
     */
    @Override
    default String getColumnsQuery() {
        return COLUMN_TYPES_CTE + """
                SELECT relname, attname,
                  CASE WHEN EXISTS (SELECT FROM pg_enum WHERE enumtypid IN (typ, typelem)) THEN (
                    SELECT 'enum(' || string_agg('''' || replace(enumlabel, '''', '''''') || '''', ',' ORDER BY enumsortorder) || ')'
                      || CASE WHEN typtype = 'e' THEN '' ELSE '[]' END FROM pg_enum WHERE enumtypid IN (typ, typelem))
                  WHEN typnamespace = 'pg_catalog'::regnamespace THEN format_type(typ, mod)
                    ELSE 'user-defined ' || format_type(typ, mod) END,
                  CASE WHEN attgenerated <> '' THEN pg_get_expr(adbin, adrelid) END,
                  (SELECT 'it needs other objects' FROM pg_depend WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid
                    AND refclassid <> 'pg_class'::regclass LIMIT 1)
                FROM col JOIN pg_type t ON t.oid = typ AND typtype <> 'd'
                LEFT JOIN pg_attrdef d ON adrelid = attrelid AND adnum = attnum""";
    }

    @Override
    default String getUnsupportedObjectsQuery() {
        return """
                WITH c AS (SELECT c.oid, relname, relkind, relispartition, relrowsecurity
                  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = ?)
                SELECT 'partition', relname::text FROM c WHERE relispartition AND relkind IN ('r', 'p', 'f')
                UNION ALL SELECT 'inheritance', relname FROM c JOIN pg_inherits ON inhrelid = c.oid
                  WHERE NOT relispartition AND relkind = 'r'
                UNION ALL SELECT 'row security', relname FROM c WHERE relrowsecurity
                UNION ALL SELECT 'trigger', relname || '.' || tgname FROM c JOIN pg_trigger ON tgrelid = c.oid WHERE NOT tgisinternal
                UNION ALL SELECT 'rule', relname || '.' || rulename FROM c JOIN pg_rewrite ON ev_class = c.oid WHERE rulename <> '_RETURN'
                UNION ALL SELECT 'exclusion constraint', relname || '.' || conname FROM c JOIN pg_constraint ON conrelid = c.oid
                  WHERE contype = 'x'
                UNION ALL SELECT 'method, INCLUDE columns, operator class, collation or NULLS clause of an index', c.relname || '.' || i.relname
                    FROM c JOIN pg_index x ON indrelid = c.oid JOIN pg_class i ON i.oid = indexrelid JOIN pg_am m ON m.oid = i.relam
                    WHERE NOT c.relispartition AND indpred IS NULL AND indexprs IS NULL AND (amname <> 'btree' OR indnatts > indnkeyatts
                        OR indoption::int2[] && '{1,2}' OR to_jsonb(x) ->> 'indnullsnotdistinct' = 'true'
                        OR EXISTS (SELECT FROM pg_opclass WHERE oid = ANY (indclass) AND NOT opcdefault)
                        OR pg_get_indexdef(indexrelid) LIKE '% COLLATE %')
                UNION ALL SELECT 'routine', proname FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace WHERE nspname = ?
                  AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = p.oid AND deptype = 'e')""";
    }

    @Override
    default String getSequenceColumnsQuery() {
        return """
            WITH users AS (
                SELECT refobjid AS seq, adrelid AS rel, adnum AS num FROM pg_depend
                    JOIN pg_attrdef d ON classid = 'pg_attrdef'::regclass AND objid = d.oid WHERE refclassid = 'pg_class'::regclass
                UNION SELECT objid, refobjid, refobjsubid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'i')
            SELECT seq, nspname, relname, attname FROM users JOIN pg_sequence ON seqrelid = seq
                JOIN pg_attribute ON attrelid = rel AND attnum = num JOIN pg_class c ON c.oid = rel
                JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p') AND NOT relispartition AND relpersistence <> 't' AND nspname !~ '^_timescaledb'
                AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')""";
    }

    /** pg_sequences hides the value that setval(..., false) has set, so each sequence itself is read. */
    @Override
    default String getNextValuesQuery() {
        return """
SELECT relname, attname, CASE WHEN has_sequence_privilege(seq, 'SELECT') THEN (xpath('//n/text()', query_to_xml(
    format('SELECT last_value::numeric + is_called::int * %%s AS n FROM %%s', seqincrement, seq::regclass), false, true, '')))[1]::text END
FROM (%s) columns JOIN pg_sequence ON seqrelid = seq WHERE seqincrement > 0 AND nspname = ?""".formatted(getSequenceColumnsQuery());
    }

    /** The driver's metadata corrupts names that contain a quote, and reports INCLUDE columns as key columns. */
    @Override
    default String getIndexColumnsQuery() {
        return """
            SELECT i.relname, attname, indisunique::int, (indpred IS NOT NULL)::int, indoption[k] & 1
            FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_class c ON c.oid = indrelid
                JOIN pg_namespace n ON n.oid = c.relnamespace CROSS JOIN generate_series(0, indnkeyatts - 1) k
                LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[k]
            WHERE nspname = ? AND c.relname = ? ORDER BY 1, k""";
    }

    @Override
    default String getReferencedPartitionsQuery() {
        return """
            SELECT DISTINCT nspname, relname FROM CAST(format('%I.%I', ?::text, ?::text) AS regclass) own, pg_constraint
                JOIN pg_class c ON c.oid = confrelid JOIN pg_namespace n ON n.oid = relnamespace
            WHERE conparentid = 0 AND confrelid <> own
                AND confrelid IN (SELECT relid FROM pg_partition_tree(own) UNION SELECT relid FROM pg_partition_ancestors(own))""";
    }

    /** LATIN1 maps every byte to a distinct character, so it needs no special handling. */
    @Override
    default String getSpecialColumnsQuery() {
        return """
            SELECT attname, getdatabaseencoding(), 0 FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
                JOIN pg_namespace n ON n.oid = relnamespace
            WHERE getdatabaseencoding() NOT IN ('UTF8', 'LATIN1') AND nspname = ? AND relname = ?""";
    }

    @Override
    default String getRoutinesQuery() {
        return """
        SELECT proname, CASE WHEN prosrc = '' THEN pg_get_functiondef(p.oid) WHEN lanname IN ('sql', 'plpgsql') THEN prosrc ELSE 'EXECUTE' END
        FROM pg_proc p JOIN pg_language l ON l.oid = prolang
        WHERE p.%1$s AND provolatile = 'v' AND lanname NOT IN ('c', 'internal')
        UNION ALL SELECT 'view ' || relname, string_agg(coalesce(proname, refobjid::regclass::text), ' ')
        FROM pg_class c JOIN pg_rewrite r ON ev_class = c.oid JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = r.oid
            LEFT JOIN pg_proc p ON refclassid = 'pg_proc'::regclass AND p.oid = refobjid
        WHERE c.%1$s AND relkind = 'v' GROUP BY relname""".formatted(TableStatistics.USER_OBJECT);
    }

    @Override
    default String getPartitionsQuery() {
        return """
        SELECT c.relname, pn.nspname || '.' || p.relname
        FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace, pg_partition_tree(c.oid) tree
            JOIN pg_class p ON p.oid = tree.relid JOIN pg_namespace pn ON pn.oid = p.relnamespace
        WHERE n.nspname = ? AND c.relkind = 'p' AND isleaf""";
    }

    @Override
    default String getClockMillisQuery() {
        return "SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::int8";
    }

    @Override
    default List<String> getLogOffsetQueries() {
        return List.of("SELECT (pg_current_wal_insert_lsn() - '0/0')::int8");
    }

    @Override
    default List<String> getRejectRowFiltersSql() {
        return List.of("SET row_security = off");
    }

    /**
     * Partitions and TimescaleDB hypertable chunks store their parent's own rows, so they do not count as child tables.
     */
    @Override
    default Set<String> listInheritanceParents(ReadSession session, String schemaName) throws SQLException {
        List<List<String>> rows = session.queryRows("""
        SELECT relname, EXISTS (SELECT FROM pg_extension WHERE extname = 'timescaledb')::int
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE nspname = ? AND relkind <> 'p' AND c.oid IN (SELECT inhparent FROM pg_inherits)""", schemaName);
        Set<String> tableNames = new HashSet<>();
        rows.forEach(row -> tableNames.add(row.getFirst()));
        if (!rows.isEmpty() && rows.getFirst().getLast().equals("1")) {
            session.queryRows(
                            "SELECT table_name FROM _timescaledb_catalog.hypertable WHERE schema_name = ?", schemaName)
                    .forEach(row -> tableNames.remove(row.getFirst()));
        }
        return tableNames;
    }

    @Override
    default boolean canIndexAnyLength() {
        return true;
    }

    @Override
    default Optional<MappedType> mapColumnType(JdbcColumnType jdbcColumnType) {
        String typeName = jdbcColumnType.name();
        if (typeName.startsWith("user-defined")) {
            return Optional.empty();
        } else if (typeName.endsWith("[]")) {
            return mapColumnType(new JdbcColumnType(
                            Types.OTHER, typeName.substring(0, typeName.length() - "[]".length()), 0, 0, ""))
                    .map(element -> PostgresArrays.mapArrayType(typeName, element))
                    .or(() -> Optional.of(MappedType.createSubstitute(typeName, "VARCHAR(255)", "Literal,{}")));
        } else if (typeName.startsWith("enum(")) {
            return CatalogQueries.super.mapColumnType(jdbcColumnType);
        }
        String baseType = typeName.replaceAll("\\(.*\\)", "");
        String initializer = switch (baseType) {
            case "xml" -> "Pattern,<item>@@@@@@@@</item>";
            case "inet", "cidr" -> "Pattern,10.1##.1##.1##";
            case "macaddr", "macaddr8" -> "Pattern,02:##:##:##:##:##";
            case "tsvector", "tsquery" -> "RandomString,LOWER,8";
            case "point" -> "Pattern,(1#,1#)";
            case "time with time zone" -> "Pattern,1#:3#:00+00";
            case "bit" -> "Literal," + "1".repeat(Math.max(1, jdbcColumnType.length()));
            case "bit varying" -> "Literal,1";
            case "int4range", "int8range", "numrange" -> "Pattern,[1#,2#)";
            case "daterange", "tsrange", "tstzrange" -> "Pattern,[201#-01-01,202#-01-01)";
            default -> baseType.startsWith("interval") ? "Pattern,1# days" : null;
        };
        return switch (typeName) {
            case "json" -> Optional.of(MappedType.createSubstitute(typeName, "JSON", null));
            case "money", "numeric" -> Optional.of(MappedType.createSubstitute(typeName, "NUMERIC(18,2)", null));
            case "character varying", "bpchar" -> CatalogQueries.findTypeByName("text");
            default ->
                initializer != null
                        ? Optional.of(MappedType.createSubstitute(typeName, "VARCHAR(255)", initializer))
                        : CatalogQueries.findTypeByName(typeName.replaceFirst("^(time(stamp)?) ", "$1(6) "));
        };
    }
}
