package dbloadgen.database.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dbloadgen.database.Database;
import dbloadgen.database.Failure;
import dbloadgen.database.Session;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PreferQueryMode;

/** The dialect for PostgreSQL 12 and later. */
public final class Postgres extends Database
        implements PostgresAccess,
                PostgresValues,
                PostgresChecksums,
                PostgresRejections,
                PostgresRuleCatalog,
                PostgresReplication {
    private static final int MAX_VARCHAR_LENGTH = 10 << 20;

    @Override
    public List<String> names() {
        return List.of("postgres", "postgresql");
    }

    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:postgresql:");
    }

    @Override
    public String driverClass() {
        return "org.postgresql.Driver";
    }

    @Override
    public Map<String, String> getDriverProperties(String url) {
        // Strings are bound untyped, so that comparisons with a CHAR or uuid key use the index. Results stay in the
        // server's text format; by default the driver switches to binary after five executions.
        return Map.of(
                "ApplicationName",
                "dbloadgen",
                "stringtype",
                "unspecified",
                "tcpKeepAlive",
                "true",
                "binaryTransfer",
                "false");
    }

    @Override
    public String type(Column column, Table table) {
        ColumnType type = column.type();
        return switch (type.generic()) {
            case CHAR, NCHAR, VARCHAR, NVARCHAR, CLOB, NCLOB ->
                type.length() > MAX_VARCHAR_LENGTH
                        ? "TEXT"
                        : (type.generic().isPadded() ? "CHAR(" : "VARCHAR(") + type.length() + ")";
            case NUMERIC -> type.toString();
            case TIME, TIMESTAMPTZ -> type.toString();
            case DATETIME -> "TIMESTAMP" + type.formatFractionDigits();
            case UINT8 -> "NUMERIC(20)";
            default -> WireType.fromColumnType(type).getSqlName().toUpperCase(Locale.ROOT);
        };
    }

    @Override
    public String tableCommentQuery() {
        return "SELECT obj_description(c.oid, 'pg_class') FROM pg_class c"
                + " JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = ? AND c.relname = ?";
    }

    @Override
    public String schemaCommentQuery() {
        return "SELECT obj_description(oid, 'pg_namespace') FROM pg_namespace WHERE nspname = ?";
    }

    @Override
    public String schemaContentQuery() {
        return "SELECT 1 FROM pg_depend d JOIN pg_namespace n ON n.oid = d.refobjid"
                + " WHERE d.refclassid = 'pg_namespace'::regclass AND n.nspname = ?"
                + " AND d.classid <> 'pg_default_acl'::regclass";
    }

    @Override
    public List<String> buildRestartIdentitySql(Table table, long nextValue) {
        // A column default may use a sequence that the column does not own. It must never move backwards, although
        // pg_sequence_last_value is null until the first nextval after a restart. A drawn value that is high
        // enough is put back.
        return List.of("""
                SELECT setval(s, greatest(drawn, %1$s - 1), drawn < %1$s) FROM (SELECT s, nextval(s) drawn
                  FROM (SELECT pg_get_serial_sequence(%2$s, %3$s)::regclass s
                  UNION SELECT refobjid FROM pg_depend JOIN pg_attrdef d ON classid = 'pg_attrdef'::regclass AND objid = d.oid
                  JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum JOIN pg_sequence ON seqrelid = refobjid
                  WHERE adrelid = %2$s::regclass AND attname = %3$s) found
                WHERE s IS NOT NULL AND coalesce(pg_sequence_last_value(s), 0) < %1$s - 1) candidates""".formatted(
                        nextValue,
                        quoteString(quoteName(table)),
                        quoteString(table.findIdentityColumn().orElseThrow().name())));
    }

    @Override
    public boolean hasTransactionalDdl() {
        return true;
    }

    @Override
    public boolean storesNulCharacter() {
        return false;
    }

    @Override
    public boolean hasPartitionTables() {
        return true;
    }

    @Override
    public boolean isIdentityRestartSafe() {
        return true;
    }

    @Override
    public String buildGeneratedClause(String type, String expression) {
        return super.buildGeneratedClause(type, expression) + " STORED";
    }

    /** An identity column must have an integer type. */
    @Override
    public boolean supportsIdentity(Column column, Table table) {
        return column.type().getFamily() == GenericType.Family.INTEGER;
    }

    @Override
    public List<String> buildTruncateSql(List<Table> tables) {
        return tables.isEmpty()
                ? List.of()
                : List.of(tables.stream().map(this::quoteName).collect(joining(", ", "TRUNCATE TABLE ", "")));
    }

    @Override
    public List<String> validateTable(Table table) {
        List<String> errors = new ArrayList<>(super.validateTable(table));
        table.columns().stream()
                .map(Column::name)
                .filter(name -> name.matches("[xc]m(in|ax)|ctid|tableoid"))
                .forEach(name -> errors.add("the column name \"" + name
                        + "\" is reserved for a system column on postgres. Rename the column."));
        return errors;
    }

    @Override
    public List<String> buildLockTimeoutSql(int timeoutSeconds) {
        return List.of("SET lock_timeout = " + timeoutSeconds * 1000);
    }

    @Override
    protected Session createSession(Connection connection) throws SQLException {
        boolean usesExtendedProtocol = connection.isWrapperFor(BaseConnection.class)
                && connection.unwrap(BaseConnection.class).getPreferQueryMode().compareTo(PreferQueryMode.EXTENDED)
                        >= 0;
        return usesExtendedProtocol ? new PostgresSession(this, connection) : super.createSession(connection);
    }

    @Override
    public List<String> getImmediateConstraintsSql() {
        return List.of("SET CONSTRAINTS ALL IMMEDIATE");
    }

    @Override
    protected SessionQueries getSessionQueries() {
        String sessionIdExpression = "pid || ' ' || extract(epoch FROM backend_start)";
        return new SessionQueries(
                "SELECT " + sessionIdExpression + " FROM pg_stat_activity WHERE pid = pg_backend_pid()",
                // A connection pooler may have reassigned the backend to another client.
                "SELECT 'SELECT pg_terminate_backend(' || pid || ')' FROM pg_stat_activity WHERE " + sessionIdExpression
                        + " = ?"
                        + " AND pid <> pg_backend_pid() AND application_name = current_setting('application_name')");
    }

    @Override
    public List<String> addTableComment(String createTableSql, Table table, String comment) {
        // A published table without a primary key rejects updates and deletes unless it has REPLICA IDENTITY FULL.
        return Stream.concat(
                        super.addTableComment(createTableSql, table, comment).stream(),
                        table.keyless() ? buildEnableCdcSql(table).stream() : Stream.empty())
                .toList();
    }

    @Override
    public String buildSingleRowCondition(Table table, String condition) {
        // A ctid is unique only within one partition.
        return "(tableoid, ctid) = (SELECT tableoid, ctid FROM " + quoteName(table) + " t WHERE " + condition
                + " LIMIT 1)";
    }

    @Override
    public ChronoUnit getDebeziumTimeUnit(ColumnType type) {
        // A column declared without a precision has six fractional-second digits.
        return type.generic().hasTimeOfDay() && type.length() == 0
                ? ChronoUnit.MICROS
                : super.getDebeziumTimeUnit(type);
    }

    @Override
    public String formatLiteral(Object value, ColumnType type) {
        // A quoted float is parsed as the column's type, so it compares equal to the stored value.
        // The meaning of a backslash depends on standard_conforming_strings, except in an escape string.
        if (value instanceof String text && text.matches("(?s).*[\\\\\\r].*")) {
            return "E" + quoteString(text.replace("\\", "\\\\").replace("\r", "\\r"));
        }
        return value instanceof byte[] bytes
                ? "decode('" + HexFormat.of().formatHex(bytes) + "', 'hex')"
                : super.formatLiteral(value instanceof Float ? value.toString() : value, type);
    }

    @Override
    public List<String> buildUseSchemaSql(String schema) {
        return List.of("SELECT set_config('search_path', " + quoteString(quoteName(schema) + ", ")
                + " || current_setting('search_path'), false)");
    }

    @Override
    public String getDetachableKeyQuery() {
        return "SELECT conname FROM pg_constraint k JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace"
                + " WHERE contype = 'p' AND nspname = ? AND relname = ?"
                + " AND NOT EXISTS (SELECT FROM pg_constraint WHERE contype = 'f' AND conindid = k.conindid)";
    }

    @Override
    protected Failure failure(String sqlState, int vendorCode) {
        return switch (sqlState) {
            case "40001", "40P01", "55P03" -> Failure.CONFLICT;

            case "23505" -> Failure.DUPLICATE_KEY;
            case "23503" -> Failure.FOREIGN_KEY;
            case "57P01", "57P02", "57P03", "57P05", "25P03", "25P04" -> Failure.CONNECTION;
            case "25006" -> Failure.READ_ONLY;
            case "42501" -> Failure.ACCESS_DENIED;
            case "53300" -> Failure.SERVER_FULL;
            case "08004" -> Failure.LOGIN;
            default -> Failure.OTHER;
        };
    }

    @Override
    protected int measureIdentifier(String name) {
        return name.getBytes(UTF_8).length;
    }

    @Override
    protected int longestName() {
        return 63;
    }

    @Override
    protected boolean supportsRowComparison() {
        return true;
    }

    @Override
    public List<String> getBeginSnapshotSql() {
        return List.of("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    }
}
