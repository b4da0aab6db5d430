package dbloadgen.database.mysql;

import dbloadgen.database.CatalogQueries;
import dbloadgen.database.JdbcColumnType;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Catalog queries and type mappings for MySQL and MariaDB. */
interface MySqlCatalog extends CatalogQueries {
    /** An initializer for POINT(0 0) in the server's internal geometry format. */
    String ORIGIN_POINT_INITIALIZER = "Literal,0x000000000101000000" + "00".repeat(2 * Double.BYTES);

    @Override
    default String getColumnsQuery() {
        return "SELECT table_name, column_name, column_type, generation_expression FROM information_schema.columns WHERE table_schema = ?";
    }

    @Override
    default String getUnsupportedObjectsQuery() {
        return """
                SELECT 'trigger', CONCAT(event_object_table, '.', trigger_name) FROM information_schema.triggers WHERE trigger_schema = ?
                UNION ALL SELECT DISTINCT 'prefix length or type of an index', CONCAT(table_name, '.', index_name) FROM information_schema.statistics
                    WHERE table_schema = ? AND (sub_part IS NOT NULL OR index_type <> 'BTREE')
                UNION ALL SELECT 'routine', routine_name FROM information_schema.routines WHERE routine_schema = ?
                UNION ALL SELECT 'partitioning', table_name FROM information_schema.tables
                  WHERE table_schema = ? AND create_options LIKE '%partitioned%'""";
    }

    /**
     * The server's latin1 maps every byte to a distinct character, so it needs no special handling. See also {@link
     * MySqlValues#AMBIGUOUS_ENUM}.
     */
    @Override
    default String getSpecialColumnsQuery() {
        return """
            SELECT * FROM (SELECT column_name,
                        CASE WHEN data_type = 'enum' AND column_type REGEXP '[(,]''''[,)]' THEN 'enum'
                            WHEN character_set_name NOT REGEXP '^(utf8|latin1|binary)' THEN character_set_name END AS charset_name,
                    extra LIKE '%INVISIBLE%' AS is_invisible
                FROM information_schema.columns WHERE table_schema = ? AND table_name = ?) c
            WHERE charset_name IS NOT NULL OR is_invisible""";
    }

    @Override
    default String getRoutinesQuery() {
        return """
        SELECT routine_name, COALESCE(routine_definition, 'EXECUTE') FROM information_schema.routines WHERE routine_schema <> 'sys'
        UNION ALL SELECT CONCAT('view ', table_name), view_definition FROM information_schema.views WHERE table_schema <> 'sys'""";
    }

    @Override
    default String getClockMillisQuery() {
        return "SELECT FLOOR(UNIX_TIMESTAMP(NOW(3)) * 1000)";
    }

    @Override
    default List<String> getLogOffsetQueries() {
        return List.of("SHOW BINARY LOG STATUS", "SHOW MASTER STATUS");
    }

    @Override
    default String getNonTransactionalTablesQuery() {
        return "SELECT table_name, engine FROM information_schema.tables JOIN information_schema.engines USING (engine) WHERE table_schema = ? AND transactions = 'NO'";
    }

    /** That is the key of sql_generate_invisible_primary_key, which Azure turns on. */
    @Override
    default boolean isAutomaticKey(Set<String> columnNames) {
        return columnNames.equals(Set.of("my_row_id"));
    }

    /** Only MariaDB has sequences. */
    @Override
    default String getSequenceColumnsQuery() {
        return "SELECT column_default, table_schema, table_name, column_name FROM information_schema.columns WHERE table_schema = ? AND column_default LIKE 'nextval(%'";
    }

    /** MySQL, but not MariaDB, adds a backslash before every quote and backslash. */
    @Override
    default String unescapeCatalogSql(String sql) {
        String unescapedSql = sql.matches("(?s)[^']*\\\\'.*") ? sql.replaceAll("(?s)\\\\(.)", "$1") : sql;
        // The _utf8mb4 introducer is redundant, and MariaDB misparses a quote inside a literal that has it.
        return unescapedSql.replace("_utf8mb4'", "'");
    }

    @Override
    default Optional<MappedType> mapColumnType(JdbcColumnType jdbcColumnType) {
        String typeName = jdbcColumnType.name();
        return switch (typeName.replaceAll("(?s)[( ].*", "")) {
            case "enum" -> Optional.of(MappedType.createEnum(listMembers(typeName)));
            case "set" ->
                Optional.of(MappedType.createSubstitute(
                        typeName, "VARCHAR(255)", "LiteralArray," + String.join(",", listMembers(typeName))));
            case "year" -> Optional.of(MappedType.createSubstitute("YEAR", "INT2", "SignedInteger,1970,2030"));
            case "bit" ->
                CatalogQueries.findTypeByName(typeName.equals("bit(1)") ? "boolean" : "")
                        .or(() -> Optional.of(MappedType.createSubstitute(typeName, "INT8", "SignedInteger,0,4")));
            case "geometry", "point" ->
                Optional.of(MappedType.createSubstitute(typeName, "VARBYTES(25)", ORIGIN_POINT_INITIALIZER));
            case "tinytext" -> CatalogQueries.findTypeByName("varchar(255)");
            case "tinyblob" -> CatalogQueries.findTypeByName("varbinary(255)");
            case "timestamp" -> CatalogQueries.findTypeByName(typeName.replace("timestamp", "timestamptz"));
            default ->
                CatalogQueries.findTypeByName(
                        typeName.equals("tinyint(1)") ? "boolean" : typeName.replace(" zerofill", ""));
        };
    }

    @Override
    default String getNextValuesQuery() {
        return """
SELECT t.table_name, column_name, t.auto_increment FROM information_schema.tables t
JOIN information_schema.columns c ON c.table_name = t.table_name
WHERE t.table_schema = ? AND c.table_schema = ? AND extra LIKE '%auto_increment%'""";
    }

    /** Returns the members of an ENUM or SET type, in which the server escapes backslashes, line breaks and NUL. */
    private static List<String> listMembers(String typeName) {
        return CatalogQueries.extractStringLiterals(typeName).stream()
                .map(String::translateEscapes)
                .toList();
    }
}
