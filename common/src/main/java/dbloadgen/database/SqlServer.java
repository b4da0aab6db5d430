package dbloadgen.database;

import com.google.common.base.CharMatcher;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.HardChange;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The dialect for Microsoft SQL Server 2016 and later, which uses prepared JDBC batches. */
public final class SqlServer extends Database implements SqlServerAccess, SqlServerRules {
    /** Matches a comment, a quoted name or a string literal. Group 1 is a literal without the prefix N. */
    private static final Pattern QUOTED_TOKEN_PATTERN = Pattern.compile(
            "(?s)--[^\\n]*+|/\\*.*?\\*/|\\[[^\\]]*+]|\"[^\"]*+\"|\\b[Nn]'(?:[^']|'')*+'|('(?:[^']|'')*+')");

    private static final int MAX_INLINE_BYTES = 8_000;
    private static final String COMMENT_SELECT = "SELECT CAST(p.value AS NVARCHAR(4000)) FROM ";

    @Override
    public List<String> names() {
        return List.of("sqlserver", "mssql");
    }

    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:sqlserver:");
    }

    @Override
    public String driverClass() {
        return "com.microsoft.sqlserver.jdbc.SQLServerDriver";
    }

    @Override
    public Map<String, String> getDriverProperties(String url) {
        // Without these properties, a lookup by a VARCHAR key scans the table, and a lookup by a TIME key fails.
        return Map.of("sendStringParametersAsUnicode", "false", "sendTimeAsDatetime", "false");
    }

    @Override
    public String type(Column column, Table table) {
        ColumnType type = column.type();
        String collation = table.isConstrained(column) ? " COLLATE Latin1_General_100_BIN2" : "";
        // NCHAR and NVARCHAR lengths count UTF-16 code units, and a character may need two.
        int utf16Length = Math.max(type.length(), Math.min(2 * type.length(), MAX_INLINE_BYTES / 2));
        return switch (type.generic()) {
            case CHAR, VARCHAR, CLOB -> formatSizedType("", "CHAR", type, type.length(), MAX_INLINE_BYTES) + collation;
            case NCHAR, NVARCHAR, NCLOB ->
                formatSizedType("N", "CHAR", type, utf16Length, MAX_INLINE_BYTES / 2) + collation;
            case BYTES, VARBYTES, BLOB -> formatSizedType("", "BINARY", type, type.length(), MAX_INLINE_BYTES);
            case BOOLEAN -> "BIT";
            case DATE, NUMERIC -> type.toString();
            case TIME -> "TIME(" + type.length() + ")";
            case DATETIME -> "DATETIME2(" + type.length() + ")";
            case TIMESTAMPTZ -> "DATETIMEOFFSET(" + type.length() + ")";
            case JSON -> "NVARCHAR(MAX)";
            case UUID -> "UNIQUEIDENTIFIER";
            case UINT1 -> "TINYINT";
            case INT1, INT2 -> "SMALLINT";
            case INT3, INT4, UINT2, UINT3 -> "INT";
            case INT8, UINT4 -> "BIGINT";
            case UINT8 -> "NUMERIC(20,0)";
            case FLOAT -> "REAL";
            case DOUBLE -> "FLOAT";
        };
    }

    private static String formatSizedType(String prefix, String baseType, ColumnType type, int length, int maxLength) {
        if (length > maxLength) {
            return prefix + "VAR" + baseType + "(MAX)";
        }
        return prefix + (type.generic().isPadded() ? "" : "VAR") + baseType + "(" + length + ")";
    }

    @Override
    public String quoteName(String name) {
        return "[" + name.replace("]", "]]") + "]";
    }

    @Override
    public String tableCommentQuery() {
        return COMMENT_SELECT + "sys.objects o JOIN sys.schemas s ON s.schema_id = o.schema_id"
                + " LEFT JOIN sys.extended_properties p ON p.class = 1 AND p.major_id = o.object_id"
                + " AND p.minor_id = 0 AND p.name = 'DbLoadgen' WHERE s.name = ? AND o.name = ?";
    }

    @Override
    public String schemaCommentQuery() {
        return COMMENT_SELECT + "sys.schemas s LEFT JOIN sys.extended_properties p"
                + " ON p.class = 3 AND p.major_id = s.schema_id AND p.name = 'DbLoadgen' WHERE s.name = ?";
    }

    @Override
    public String schemaContentQuery() {
        return "SELECT 1 FROM sys.objects o JOIN sys.schemas s ON s.schema_id = o.schema_id WHERE s.name = ?";
    }

    @Override
    public List<String> buildCreateSchemaSql(String schema, String comment) {
        return List.of("CREATE SCHEMA " + quoteName(schema), buildAddPropertySql(schema, comment));
    }

    @Override
    public List<String> buildEnsureSchemaSql(String schema, String comment) {
        return List.of("IF SCHEMA_ID(N" + quoteString(schema) + ") IS NULL EXEC(N"
                + quoteString("CREATE SCHEMA " + quoteName(schema)) + ")");
    }

    @Override
    public String buildDropSchemaSql(String schema) {
        return "DROP SCHEMA " + quoteName(schema);
    }

    @Override
    public List<String> addTableComment(String createTableSql, Table table, String comment) {
        return List.of(
                createTableSql,
                buildAddPropertySql(table.schema(), comment) + ", 'TABLE', N" + quoteString(table.name()));
    }

    @Override
    public String buildReplaceCommentSql(Table table, String comment) {
        return addTableComment("", table, comment).getLast().replaceFirst("sp_add", "sp_update");
    }

    private String buildAddPropertySql(String schema, String comment) {
        return "EXEC sys.sp_addextendedproperty 'DbLoadgen', " + quoteString(comment) + ", 'SCHEMA', N"
                + quoteString(schema);
    }

    @Override
    public boolean hasTransactionalDdl() {
        return true;
    }

    @Override
    public String getIdentityClause() {
        return "IDENTITY";
    }

    @Override
    public List<String> buildRestartIdentitySql(Table table, long nextValue) {
        return List.of();
    }

    /** The type of a computed column is inferred from {@code expression}. */
    @Override
    public String buildGeneratedClause(String type, String expression) {
        return "AS (" + expression + ")";
    }

    @Override
    public List<String> buildLockTimeoutSql(int timeoutSeconds) {
        return List.of("SET LOCK_TIMEOUT " + timeoutSeconds * 1000);
    }

    @Override
    protected Session createSession(Connection connection) {
        return new SqlServerSession(this, connection);
    }

    @Override
    public void bindValue(PreparedStatement statement, int index, @Nullable Object value, ColumnType type)
            throws SQLException {
        if (value instanceof String text
                && (type.generic().isNational()
                        || type.generic() == GenericType.JSON
                        || !CharMatcher.ascii().matchesAllOf(text))) {
            statement.setNString(index, text);
        } else {
            super.bindValue(statement, index, value, type);
        }
    }

    @Override
    public String buildAlterColumnTypeSql(Table table, Column column) {
        return "ALTER TABLE " + quoteName(table) + " ALTER COLUMN " + quoteName(column.name()) + " "
                + type(column, table);
    }

    @Override
    public String buildSingleRowDml(DmlTemplate template) {
        String sql = super.buildSingleRowDml(template);
        return template.getTable().keyless() ? sql.replaceFirst("^(UPDATE|DELETE) ", "$1 TOP (1) ") : sql;
    }

    @Override
    public String buildSingleRowCondition(Table table, String condition) {
        return condition;
    }

    @Override
    public String buildRenameColumnSql(Table table, String oldName, String newName) {
        return "EXEC sp_rename N" + quoteString(quoteName(table) + "." + quoteName(oldName)) + ", N"
                + quoteString(newName) + ", 'COLUMN'";
    }

    @Override
    public Optional<String> findUnsupportedReason(HardChange pattern, Table table, boolean cdcReady) {
        if (pattern == HardChange.KEY_UPDATE
                && table.findIdentityColumn()
                        .filter(table.keyColumns()::contains)
                        .isPresent()) {
            return Optional.of("an identity column cannot be updated. Set the table's keyColumns to other columns");
        }
        return pattern.isExclusive() && cdcReady
                ? Optional.of("TRUNCATE and column renames are not allowed under CDC. Remove the pattern or cdcReady")
                : Optional.empty();
    }

    @Override
    public String formatLiteral(Object value, ColumnType type) {
        return switch (type.getFamily()) {
            case BINARY -> ValueText.formatValue(value);
            case BOOLEAN -> value.equals(true) ? "1" : "0";
            case TEXT -> "N" + super.formatLiteral(value, type);
            default -> super.formatLiteral(value, type);
        };
    }

    @Override
    public List<String> getBeginTransactionSql() {
        return List.of("BEGIN TRANSACTION;");
    }

    /**
     * The driver decodes all bytes that a code page leaves undefined as the same character, so the server converts them
     * instead.
     */
    @Override
    public Projection createLosslessProjection(Column column, JdbcColumnType jdbcColumnType, boolean sameCharset) {
        return jdbcColumnType.name().matches("(var)?char|text")
                ? createProjection(
                        "CAST(" + quoteName(column.name()) + " AS NVARCHAR(MAX))",
                        ColumnType.fromGeneric(GenericType.NCLOB))
                : super.createLosslessProjection(column, jdbcColumnType, sameCharset);
    }

    /** Without the prefix N, the server replaces the characters that the database's code page lacks by question marks. */
    @Override
    public String translateScriptSql(String sql) {
        String unicodeSql = QUOTED_TOKEN_PATTERN
                .matcher(sql)
                .replaceAll(token ->
                        token.group(1) == null || CharMatcher.ascii().matchesAllOf(token.group()) ? "$0" : "N$0");
        return rewriteLimitClause(unicodeSql)
                .replaceAll("(?i)\\bDATE ('\\d{4}-)", "$1")
                .replaceAll("(?i)\\bEXTRACT\\(YEAR FROM ", "YEAR(");
    }

    @Override
    public String buildSessionSettingSql(String name, Object value) {
        return "SET " + name + " " + (value.toString().matches("\\w+") ? value : quoteString(value.toString()));
    }

    @Override
    public List<String> buildUseSchemaSql(String schema) {
        return List.of();
    }

    /** The message has the constraint's kind as an SQL keyword in every language. */
    @Override
    protected Failure classifyException(SQLException error) {
        return error.getErrorCode() == CONSTRAINT_CONFLICT
                        && String.valueOf(error.getMessage())
                                .replaceAll("\"[^\"]*\"|'[^']*'", "")
                                .contains("CHECK")
                ? Failure.OTHER
                : super.classifyException(error);
    }

    @Override
    protected Failure failure(String sqlState, int vendorCode) {
        return switch (vendorCode) {
            case 1205, 1222, 3960 -> Failure.CONFLICT;
            case 2601, 2627 -> Failure.DUPLICATE_KEY;
            case CONSTRAINT_CONFLICT -> Failure.FOREIGN_KEY;
            case 596, 4060, 6005, 40197, 40613 -> Failure.CONNECTION;
            case 18456 -> Failure.LOGIN;
            case 3906 -> Failure.READ_ONLY;
            case 229, 230 -> Failure.ACCESS_DENIED;
            default -> Failure.OTHER;
        };
    }

    @Override
    protected int longestName() {
        return 128;
    }

    @Override
    protected int getMaxPrecision() {
        return 38;
    }

    @Override
    public String buildIdentityInsert(String quotedTable, String columnList, String valueList) {
        return "SET IDENTITY_INSERT " + quotedTable + " ON; "
                + super.buildIdentityInsert(quotedTable, columnList, valueList) + "; SET IDENTITY_INSERT " + quotedTable
                + " OFF";
    }
}
