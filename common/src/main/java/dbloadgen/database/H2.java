package dbloadgen.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dbloadgen.model.ChangeKind;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.Table;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dialect for H2, embedded or as a server. */
public final class H2 extends Database {
    @Override
    public List<String> names() {
        return List.of("h2");
    }

    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:h2:");
    }

    @Override
    public String driverClass() {
        return "org.h2.Driver";
    }

    @Override
    public Map<String, String> getDriverProperties(String url) {
        // H2's shutdown hook would close the database while workers are still stopping.
        String uppercaseUrl = url.toUpperCase(Locale.ROOT);
        return uppercaseUrl.contains("DB_CLOSE_ON_EXIT") || uppercaseUrl.contains("AUTO_SERVER")
                ? Map.of()
                : Map.of("DB_CLOSE_ON_EXIT", "FALSE");
    }

    @Override
    public boolean isInMemory(String url) {
        return url.startsWith("jdbc:h2:mem:");
    }

    @Override
    public boolean isEmbedded(String url) {
        return accepts(url) && !url.matches("jdbc:h2:(tcp|ssl):.*");
    }

    @Override
    public String type(Column column, Table table) {
        ColumnType type = column.type();
        // H2 counts a supplementary character as two characters.
        int charLength = type.generic().isNational() ? 2 * type.length() : type.length();
        return switch (type.generic()) {
            case CHAR, NCHAR -> "CHAR(" + charLength + ")";
            case VARCHAR, NVARCHAR -> "VARCHAR(" + charLength + ")";
            case CLOB, NCLOB -> "CLOB";
            case BYTES -> "BINARY(" + type.length() + ")";
            case VARBYTES -> "VARBINARY(" + type.length() + ")";
            case JSON, UUID, BLOB, BOOLEAN, DATE, TIME, NUMERIC -> type.toString();
            case DATETIME -> "TIMESTAMP" + type.formatFractionDigits();
            case TIMESTAMPTZ -> "TIMESTAMP" + type.formatFractionDigits() + " WITH TIME ZONE";
            case INT1 -> "TINYINT";
            case INT2, UINT1 -> "SMALLINT";
            case INT3, INT4, UINT2, UINT3 -> "INTEGER";
            case INT8, UINT4 -> "BIGINT";
            case UINT8 -> "NUMERIC(20)";
            case FLOAT -> "REAL";
            case DOUBLE -> "DOUBLE PRECISION";
        };
    }

    @Override
    public String tableCommentQuery() {
        return "SELECT REMARKS FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
    }

    @Override
    public String schemaCommentQuery() {
        return "SELECT REMARKS FROM INFORMATION_SCHEMA.SCHEMATA WHERE SCHEMA_NAME = ?";
    }

    @Override
    public String schemaContentQuery() {
        return Stream.of("TABLE", "SEQUENCE", "ROUTINE", "DOMAIN", "CONSTANT", "SYNONYM")
                .map(kind -> "SELECT 1 FROM INFORMATION_SCHEMA." + kind + "S WHERE " + kind + "_SCHEMA = ?")
                .collect(joining(" UNION ALL "));
    }

    @Override
    public String buildDropTableSql(Table table) {
        return super.buildDropTableSql(table) + " RESTRICT";
    }

    @Override
    public void bindValue(PreparedStatement statement, int index, @Nullable Object value, ColumnType type)
            throws SQLException {
        // H2 stores a bound string as one JSON string value, but parses bound bytes as a document.
        boolean isJson = value != null && type.generic() == GenericType.JSON;
        super.bindValue(statement, index, isJson ? String.valueOf(value).getBytes(UTF_8) : value, type);
    }

    @Override
    public String formatLiteral(Object value, ColumnType type) {
        // H2 would compare the stored value's shortest decimal form with the literal.
        if (value instanceof Double && type.generic() == GenericType.FLOAT) {
            return "CAST(" + value + " AS REAL)";
        }
        return (type.generic() == GenericType.JSON ? "JSON " : "") + super.formatLiteral(value, type);
    }

    @Override
    public String buildSingleRowDml(DmlTemplate template) {
        String sql = super.buildSingleRowDml(template);
        int valuesOffset = sql.lastIndexOf(" VALUES (");
        return template.getKind() == ChangeKind.INSERT
                ? sql.substring(0, valuesOffset) + " OVERRIDING SYSTEM VALUE" + sql.substring(valuesOffset)
                : sql;
    }

    @Override
    public List<String> buildRestartIdentitySql(Table table, long nextValue) {
        String columnName = table.findIdentityColumn().orElseThrow().name();
        return List.of(
                "ALTER TABLE %s ALTER COLUMN %s RESTART WITH (SELECT GREATEST(%s, IDENTITY_BASE) FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = %s AND TABLE_NAME = %s AND COLUMN_NAME = %s)"
                        .formatted(
                                quoteName(table),
                                quoteName(columnName),
                                nextValue,
                                quoteString(table.schema()),
                                quoteString(table.name()),
                                quoteString(columnName)));
    }

    @Override
    public boolean isIdentityRestartSafe() {
        return true;
    }

    @Override
    public String getColumnsQuery() {
        return "SELECT TABLE_NAME, COLUMN_NAME, NULL, GENERATION_EXPRESSION FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ?";
    }

    @Override
    public String getCheckConstraintsQuery() {
        return "SELECT TABLE_NAME, CONSTRAINT_NAME, CHECK_CLAUSE, CHECK_CLAUSE FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS NATURAL JOIN INFORMATION_SCHEMA.CHECK_CONSTRAINTS WHERE TABLE_SCHEMA = ? ORDER BY 1, 2";
    }

    @Override
    public String getDefaultsQuery() {
        return "SELECT TABLE_NAME, COLUMN_NAME, COLUMN_DEFAULT FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND COLUMN_DEFAULT NOT LIKE '%\"%'";
    }

    @Override
    public String getSpecialColumnsQuery() {
        return "SELECT COLUMN_NAME, NULL, 1 FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND NOT IS_VISIBLE";
    }

    @Override
    public String getSequenceColumnsQuery() {
        return "SELECT COLUMN_DEFAULT, TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS WHERE COLUMN_DEFAULT LIKE 'NEXT VALUE FOR %'";
    }

    @Override
    public Projection createLosslessProjection(Column column, JdbcColumnType jdbcColumnType, boolean sameCharset) {
        // The text of an ARRAY or ROW does not quote its elements, but toString() of H2's Array is an SQL literal.
        if (jdbcColumnType.jdbcType() == Types.ARRAY || jdbcColumnType.name().startsWith("ROW")) {
            String quotedName = quoteName(column.name());
            return new Projection(
                    "ARRAY[" + quotedName + "]", ColumnType.fromGeneric(GenericType.NCLOB), (row, index) -> {
                        String literal =
                                row.getArray(index).toString().replaceFirst("(?s)^\\w+: ARRAY \\[(.*)]$", "$1");
                        return literal.equals("NULL") ? null : literal;
                    });
        }
        return jdbcColumnType.name().equals("GEOMETRY")
                ? createProjection(quoteName(column.name()), ColumnType.fromGeneric(GenericType.BLOB))
                : super.createLosslessProjection(column, jdbcColumnType, sameCharset);
    }

    @Override
    public String parseSchema(String url) {
        return ServerAccess.findInUrl(url, "(?i);SCHEMA=\"?([^;\"]+)");
    }

    @Override
    public List<String> getConnectionInitSql() {
        return List.of("SET TIME ZONE 'UTC'");
    }

    @Override
    public String getReadOnlyQuery() {
        return "SELECT 1 WHERE READONLY()";
    }

    /** A non-administrator sees no other sessions, so the value is then only the database's name and path. */
    @Override
    public String getInstanceIdQuery() {
        return "SELECT CONCAT(DATABASE(), DATABASE_PATH(), CASE WHEN COUNT(*) > 1 THEN MIN(SESSION_START) END) FROM INFORMATION_SCHEMA.SESSIONS";
    }

    @Override
    public boolean foldsToUpperCase() {
        return true;
    }

    @Override
    protected Failure failure(String sqlState, int vendorCode) {
        return switch (vendorCode) {
            case 40001, 90131, 50200 -> Failure.CONFLICT;
            case 23505 -> Failure.DUPLICATE_KEY;
            case 23503, 23506 -> Failure.FOREIGN_KEY;
            case 90067, 90098, 90121 -> Failure.CONNECTION;
            case 90097 -> Failure.READ_ONLY;
            case 90096 -> Failure.ACCESS_DENIED;
            default -> Failure.OTHER;
        };
    }

    /** H2 executes a batch row by row, and continues after an error or a cancellation. */
    @Override
    protected boolean benefitsFromBatching() {
        return false;
    }

    @Override
    protected int longestName() {
        return 256;
    }

    @Override
    protected boolean supportsRowComparison() {
        return true;
    }

    @Override
    public List<String> getBeginSnapshotSql() {
        return List.of("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SNAPSHOT");
    }

    @Override
    public String buildIdentityInsert(String quotedTable, String columnList, String valueList) {
        return "INSERT INTO " + quotedTable + " (" + columnList + ") OVERRIDING SYSTEM VALUE VALUES (" + valueList
                + ")";
    }

    @Override
    public String getNextValuesQuery() {
        return "SELECT table_name, column_name, identity_base FROM information_schema.columns WHERE table_schema = ? AND identity_increment > 0";
    }

    @Override
    public List<String> buildLazyResultsSql(boolean enabled) {
        return List.of("SET LAZY_QUERY_EXECUTION " + enabled);
    }
}
