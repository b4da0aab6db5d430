package dbloadgen.database.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.mysql.cj.jdbc.JdbcConnection;
import dbloadgen.database.Database;
import dbloadgen.database.Failure;
import dbloadgen.database.Session;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.ForeignKey;
import dbloadgen.model.GenericType;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The dialect for MySQL 8 and later, and MariaDB 10.6 and later. A schema is a MySQL database. */
public final class MySql extends Database
        implements MySqlRules, MySqlCapture, MySqlAccess, MySqlValues, MySqlChecksums {
    @Override
    public List<String> names() {
        return List.of("mysql", "mariadb");
    }

    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:mysql") || url.startsWith("jdbc:mariadb:");
    }

    @Override
    public String driverUrl(String url, @Nullable String driverClass) {
        return driverClass == null ? url.replaceFirst("^jdbc:mariadb:", "jdbc:mysql:") : url;
    }

    @Override
    public String driverClass() {
        return "com.mysql.cj.jdbc.Driver";
    }

    @Override
    public Map<String, String> getDriverProperties(String url) {
        return Map.of(
                "allowMultiQueries",
                "true",
                // Count only the rows that actually change, since only those are written to the binary log.
                "useAffectedRows",
                "true",
                // These three advertise LOAD DATA LOCAL to the server, but deny it access to every file.
                "allowLoadLocalInfile",
                "false",
                "allowLoadLocalInfileInPath",
                "",
                "allowUrlInLocalInfile",
                "false",
                "characterEncoding",
                "UTF-8",
                // Java's conversion tables for other character sets differ from the server's.
                "characterSetResults",
                "UTF-8",
                // Otherwise the driver queries the session's read-only state before every statement.
                "useLocalSessionState",
                "true",
                "connectTimeout",
                Integer.toString(CONNECT_TIMEOUT_SECONDS * 1000),
                "useServerPrepStmts",
                "false");
    }

    @Override
    protected String formatProductName(String name, String version) {
        return super.formatProductName(
                version.contains("MariaDB") ? "MariaDB" : name, version.replaceFirst("^5\\.5\\.5-", ""));
    }

    @Override
    public boolean logsUnchangedRows() {
        return false;
    }

    @Override
    public String type(Column column, Table table) {
        ColumnType type = column.type();
        return switch (type.generic()) {
            case CHAR, NCHAR, VARCHAR, NVARCHAR, CLOB, NCLOB ->
                formatSizedType(column, table, "CHAR", "TEXT")
                        + (table.isConstrained(column) ? " COLLATE utf8mb4_bin" : "");
            case BYTES, VARBYTES, BLOB -> formatSizedType(column, table, "BINARY", "BLOB");
            case TIMESTAMPTZ -> "TIMESTAMP" + type.formatFractionDigits() + (column.nullable() ? " NULL" : "");
            case UUID -> "CHAR(36)";
            case JSON, BOOLEAN, DATE, TIME, DATETIME, NUMERIC, FLOAT, DOUBLE -> type.toString();
            case INT1 -> "TINYINT";
            case INT2 -> "SMALLINT";
            case INT3 -> "MEDIUMINT";
            case INT4 -> "INT";
            case INT8 -> "BIGINT";
            case UINT1 -> "TINYINT UNSIGNED";
            case UINT2 -> "SMALLINT UNSIGNED";
            case UINT3 -> "MEDIUMINT UNSIGNED";
            case UINT4 -> "INT UNSIGNED";
            case UINT8 -> "BIGINT UNSIGNED";
        };
    }

    private static String formatSizedType(Column column, Table table, String baseType, String lobType) {
        ColumnType type = column.type();
        if (InnoDbRowLimits.selectLobColumns(table).contains(column)) {
            return "LONG" + lobType;
        }
        return (type.generic().isPadded() && type.length() <= 255 ? "" : "VAR") + baseType + "(" + type.length() + ")";
    }

    @Override
    public List<String> validateTable(Table table) {
        List<String> errors = new ArrayList<>(super.validateTable(table));
        Stream.concat(Stream.of(table.name()), table.columns().stream().map(Column::name))
                .filter(name -> name.endsWith(" "))
                .forEach(name -> errors.add("the name " + ValueText.quoteForMessage(name)
                        + " ends in a space, which mysql does not allow. Rename it."));
        table.getIndexedColumnLists().stream()
                .filter(columns ->
                        columns.stream().mapToLong(InnoDbRowLimits::getMaxBytes).sum() > InnoDbRowLimits.MAX_KEY_BYTES)
                .forEach(columns -> errors.add(
                        "the key or index on %s can exceed mysql's limit of %s bytes, at 4 bytes per character. Reduce the column lengths."
                                .formatted(joinQuotedColumns(columns), InnoDbRowLimits.MAX_KEY_BYTES)));
        table.columns().stream()
                .filter(column -> column.type().scale() > 30)
                .forEach(column -> errors.add("column \"" + column.name() + "\" has scale "
                        + column.type().scale() + ", but the maximum on mysql is 30. Reduce its scale."));
        return errors;
    }

    @Override
    public String quoteName(String name) {
        String quotedName = '`' + name.replace("`", "``") + '`';
        // Unlike the server, the driver treats a backslash in an identifier as an escape. The SQL comment supplies the
        // closing backtick that the driver expects.
        boolean driverSeesOpenQuote =
                name.contains("\\") && StringUtils.countMatches(quotedName.replaceAll("(?s)\\\\.", ""), '`') % 2 == 1;
        return driverSeesOpenQuote ? quotedName + "/*`*/" : quotedName;
    }

    @Override
    public String tableCommentQuery() {
        return "SELECT table_comment FROM information_schema.tables WHERE table_schema = ? AND table_name = ?";
    }

    @Override
    public String schemaCommentQuery() {
        return "SELECT NULL FROM information_schema.schemata WHERE schema_name = ?";
    }

    @Override
    public String schemaContentQuery() {
        return Stream.of("table", "routine", "event")
                .map(kind -> "SELECT 1 FROM information_schema." + kind + "s WHERE " + kind + "_schema = ?")
                .collect(joining(" UNION ALL "));
    }

    @Override
    public List<String> buildCreateSchemaSql(String schema, String comment) {
        return List.of("CREATE DATABASE " + quoteName(schema));
    }

    @Override
    public String buildDropSchemaSql(String schema) {
        return "DROP DATABASE " + quoteName(schema);
    }

    @Override
    public List<String> addTableComment(String createTableSql, Table table, String comment) {
        return List.of(createTableSql + " ENGINE = InnoDB CHARACTER SET utf8mb4 COMMENT " + quoteString(comment));
    }

    @Override
    public String buildReplaceCommentSql(Table table, String comment) {
        return "ALTER TABLE " + quoteName(table) + " COMMENT " + quoteString(comment);
    }

    /** A large column cannot have a literal as its default, but can have an expression. */
    @Override
    public String formatDefault(String expression, String type) {
        return type.matches("LONG.*|JSON") ? "(" + expression + ")" : expression;
    }

    @Override
    public List<String> getDisableAutomaticKeySql() {
        return List.of("SET SESSION sql_generate_invisible_primary_key = OFF");
    }

    @Override
    public String getIdentityClause() {
        return "AUTO_INCREMENT";
    }

    @Override
    public List<String> buildRestartIdentitySql(Table table, long nextValue) {
        return List.of();
    }

    @Override
    public boolean supportsIdentity(Column column, Table table) {
        return Stream.concat(
                        Stream.of(table.keyless() ? List.<String>of() : table.getKeyColumnNames()),
                        table.constraints().uniqueConstraints().stream())
                .anyMatch(uniqueColumns -> uniqueColumns.indexOf(column.name()) == 0);
    }

    /** An ENUM sorts by member index but compares by text, so it is unsuitable for a key. */
    @Override
    public boolean usesNativeEnum(Column column, Table table) {
        List<String> values = column.attributes().allowedValues();
        return !values.isEmpty()
                && column.type().getFamily() == GenericType.Family.TEXT
                && !table.isConstrained(column)
                && values.stream()
                                .map(value -> StringUtils.stripAccents(value).toLowerCase(Locale.ROOT))
                                .filter(value -> !value.matches("(?s).*(\\\\.*| )"))
                                .distinct()
                                .count()
                        == values.size();
    }

    @Override
    public String buildGeneratedClause(String type, String expression) {
        return super.buildGeneratedClause(type.replaceFirst(" NULL$", ""), expression) + " STORED";
    }

    @Override
    public String buildDropForeignKeySql(Table table, ForeignKey key) {
        return "ALTER TABLE " + quoteName(table) + " DROP FOREIGN KEY " + quoteName(key.name());
    }

    @Override
    public List<String> buildLockTimeoutSql(int timeoutSeconds) {
        return List.of("SET SESSION lock_wait_timeout = " + timeoutSeconds);
    }

    @Override
    protected String buildLimitClause(long maxRows) {
        return " LIMIT " + maxRows;
    }

    @Override
    protected int getStreamingFetchSize(int maxRows) {
        return Integer.MIN_VALUE;
    }

    @Override
    protected Session createSession(Connection connection) throws SQLException {
        return connection.isWrapperFor(JdbcConnection.class)
                ? new MySqlSession(this, connection)
                : super.createSession(connection);
    }

    @Override
    protected SessionQueries getSessionQueries() {
        // The host column includes the client's port.
        String sessionIdExpression = "CONCAT(id, ' ', host)";
        return new SessionQueries(
                "SELECT " + sessionIdExpression + " FROM information_schema.processlist WHERE id = CONNECTION_ID()",
                "SELECT CONCAT('KILL ', id) FROM information_schema.processlist WHERE " + sessionIdExpression + " = ?"
                        + " AND id <> CONNECTION_ID()");
    }

    @Override
    public String buildAlterColumnTypeSql(Table table, Column column) {
        return buildModifyColumnSql(table, column);
    }

    @Override
    public String buildSingleRowCondition(Table table, String condition) {
        return condition + " LIMIT 1";
    }

    @Override
    public String formatLiteral(Object value, ColumnType type) {
        // The meaning of a backslash depends on the SQL mode, and the client alters control characters, so such text is
        // written in hexadecimal.
        return value instanceof String text && text.matches("(?s).*[\\\\\\r\\x00\\x1a].*")
                ? "_utf8mb4 " + super.formatLiteral(text.getBytes(UTF_8), type)
                : super.formatLiteral(
                        value,
                        type.generic() == GenericType.TIMESTAMPTZ
                                ? ColumnType.fromGeneric(GenericType.DATETIME)
                                : type);
    }

    /** MariaDB stores a hexadecimal literal with a character set as text, and loses its backslashes. */
    @Override
    public String formatCheckLiteral(Object value, ColumnType type) {
        return formatLiteral(value, type).replaceFirst("^_utf8mb4 ", "");
    }

    @Override
    public List<String> buildUseSchemaSql(String schema) {
        return List.of("USE " + quoteName(schema));
    }

    @Override
    public List<String> buildForeignKeyChecksSql(boolean enabled) {
        return List.of("SET foreign_key_checks = " + (enabled ? 1 : 0));
    }

    @Override
    public boolean hasBackslashEscapes() {
        return true;
    }

    @Override
    protected Failure failure(String sqlState, int vendorCode) {
        return switch (vendorCode) {
            case 1020, 1205, 1213 -> Failure.CONFLICT;
            case 1062 -> Failure.DUPLICATE_KEY;
            case 1451, 1452 -> Failure.FOREIGN_KEY;
            case 1045, 1698 -> Failure.LOGIN;
            case 1040, 1203, 1226 -> Failure.SERVER_FULL;
            case 1053, 1927, 4031 -> Failure.CONNECTION;
            case 1290, 1792, 1836 -> Failure.READ_ONLY;
            case 1044, 1142, 1143 -> Failure.ACCESS_DENIED;
            default -> Failure.OTHER;
        };
    }

    @Override
    protected int longestName() {
        return 64;
    }

    @Override
    public List<String> getBeginSnapshotSql() {
        return List.of(
                "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
                "START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT");
    }
}
