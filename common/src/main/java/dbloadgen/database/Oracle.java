package dbloadgen.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.Index;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dialect for Oracle 12c and later, which uses prepared JDBC batches. A schema is an Oracle user. */
public final class Oracle extends Database implements OracleRules {
    private static final int MAX_FIXED_LENGTH = 2_000;
    private static final int MAX_VARYING_LENGTH = 4_000;

    /** Oracle has no TIME type, so a time of day is stored as a timestamp on this date. */
    private static final LocalDate TIME_BASE_DATE = LocalDate.EPOCH;

    @Override
    public List<String> names() {
        return List.of("oracle");
    }

    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:oracle:");
    }

    @Override
    public String driverClass() {
        return "oracle.jdbc.OracleDriver";
    }

    /** By default the driver binds a float as a NUMBER, whose range is smaller, and returns a TIMESTAMP as a class of its own. */
    @Override
    public Map<String, String> getDriverProperties(String url) {
        return Map.of("SetFloatAndDoubleUseBinary", "true", "oracle.jdbc.J2EE13Compliant", "true");
    }

    @Override
    public String type(Column column, Table table) {
        ColumnType type = column.type();
        int length = type.length();
        boolean isFixedLength = type.generic().isPadded();
        return switch (type.generic()) {
            case CHAR, VARCHAR, CLOB ->
                length > MAX_VARYING_LENGTH
                        ? "CLOB"
                        : (isFixedLength && length <= MAX_FIXED_LENGTH ? "CHAR(" : "VARCHAR2(") + length + " CHAR)";
            case NCHAR, NVARCHAR, NCLOB ->
                length > MAX_VARYING_LENGTH / 2
                        ? "NCLOB"
                        : (isFixedLength && getUtf16Length(type) <= MAX_FIXED_LENGTH / 2 ? "NCHAR(" : "NVARCHAR2(")
                                + getUtf16Length(type) + ")";
            case BYTES, VARBYTES, BLOB -> length > MAX_FIXED_LENGTH ? "BLOB" : "RAW(" + length + ")";
            case BOOLEAN -> "NUMBER(1)";
            case DATE -> "DATE";
            case TIME, DATETIME -> "TIMESTAMP(" + length + ")";
            case TIMESTAMPTZ -> "TIMESTAMP(" + length + ") WITH TIME ZONE";
            case JSON -> "CLOB";
            case UUID -> "VARCHAR2(36)";
            case NUMERIC -> "NUMBER(" + length + "," + type.scale() + ")";
            case FLOAT -> "BINARY_FLOAT";
            case DOUBLE -> "BINARY_DOUBLE";
            default -> "NUMBER(" + type.getMaxValue().precision() + ")";
        };
    }

    /** NCHAR and NVARCHAR2 lengths count UTF-16 code units, and a character may need two. */
    private static int getUtf16Length(ColumnType type) {
        return Math.min(2 * type.length(), MAX_VARYING_LENGTH / 2);
    }

    @Override
    public List<String> validateTable(Table table) {
        List<String> errors = new ArrayList<>(super.validateTable(table));
        Stream.concat(
                        Stream.of(table.schema(), table.name()),
                        table.columns().stream().map(Column::name))
                .filter(name -> name.contains("\""))
                .forEach(name -> errors.add(
                        "the name " + name + " contains a double quote, which oracle does not allow. Remove it."));
        Stream.concat(
                        table.keyless() ? Stream.empty() : table.keyColumns().stream(),
                        table.constraints().uniqueConstraints().stream()
                                .flatMap(names -> table.getColumns(names).stream()))
                .filter(column -> column.type().generic() == GenericType.TIMESTAMPTZ
                        && column.attributes().nativeType() == null)
                .forEach(column -> errors.add("key column \"" + column.name()
                        + "\" is TIMESTAMPTZ, which oracle does not allow in a key. Change its type to DATETIME."));
        return errors;
    }

    @Override
    public String tableCommentQuery() {
        return "SELECT comments FROM all_tab_comments WHERE owner = ? AND table_name = ?";
    }

    @Override
    public String schemaCommentQuery() {
        return "SELECT NULL FROM all_users WHERE username = ?";
    }

    @Override
    public String schemaContentQuery() {
        return "SELECT 1 FROM all_objects WHERE owner = ?";
    }

    @Override
    public List<String> buildCreateSchemaSql(String schema, String comment) {
        // The user is not for logins: the password is discarded and the account is locked.
        String password = "Pw_" + UUID.randomUUID().toString().replace("-", "").substring(0, 26);
        return List.of(
                "CREATE USER " + quoteName(schema) + " IDENTIFIED BY " + quoteName(password) + " ACCOUNT LOCK",
                "GRANT UNLIMITED TABLESPACE, CREATE SEQUENCE TO " + quoteName(schema));
    }

    @Override
    public String buildDropSchemaSql(String schema) {
        return "DROP USER " + quoteName(schema);
    }

    @Override
    public String buildDropTableSql(Table table) {
        return super.buildDropTableSql(table) + " PURGE";
    }

    @Override
    public String quoteIndexName(Table table, Index index) {
        return quoteQualifiedName(table.schema(), index.name());
    }

    @Override
    public List<String> buildRestartIdentitySql(Table table, long nextValue) {
        return List.of("ALTER TABLE " + quoteName(table) + " MODIFY "
                + quoteName(table.findIdentityColumn().orElseThrow().name()) + " " + getIdentityClause()
                + " (START WITH " + nextValue + ")");
    }

    @Override
    public void bindValue(PreparedStatement statement, int index, @Nullable Object value, ColumnType type)
            throws SQLException {
        if (value instanceof String text) {
            // Oracle compares a bound string with a CHAR column without padding it.
            boolean isNational = type.generic().isNational();
            int length = isNational ? getUtf16Length(type) : type.length();
            boolean isPadded =
                    type.generic().isPadded() && length <= (isNational ? MAX_FIXED_LENGTH / 2 : MAX_FIXED_LENGTH);
            String paddedText = isPadded ? text + " ".repeat(Math.max(0, length - text.length())) : text;
            if (isNational) {
                statement.setNString(index, paddedText);
            } else {
                statement.setString(index, paddedText);
            }
        } else if (value instanceof Double number) {
            statement.setDouble(index, number);
        } else if (value instanceof Float number) {
            statement.setFloat(index, number);
        } else if (value instanceof Boolean booleanValue) {
            statement.setInt(index, booleanValue ? 1 : 0);
        } else {
            super.bindValue(
                    statement, index, value instanceof LocalTime time ? TIME_BASE_DATE.atTime(time) : value, type);
        }
    }

    @Override
    public int toJdbcType(ColumnType type) {
        return switch (type.getFamily()) {
            case BOOLEAN -> Types.NUMERIC;
            case TIME -> Types.TIMESTAMP;
            default -> super.toJdbcType(type);
        };
    }

    @Override
    public @Nullable Object readValue(ResultSet row, int index, ColumnType type) throws SQLException {
        if (type.generic() != GenericType.TIME) {
            return super.readValue(row, index, type);
        }
        LocalDateTime timestamp = row.getObject(index, LocalDateTime.class);
        return timestamp == null ? null : timestamp.toLocalTime();
    }

    /** A DATE has a time of day, so the driver returns it as a timestamp. */
    @Override
    public Object readTemporal(ResultSet row, int index, boolean isDate) throws SQLException {
        LocalDateTime timestamp = row.getObject(index, LocalDateTime.class);
        return row.getMetaData().getColumnTypeName(index).equals("DATE")
                        && timestamp.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? timestamp.toLocalDate()
                : timestamp;
    }

    @Override
    public Optional<MappedType> mapColumnType(JdbcColumnType type) {
        return super.mapColumnType(type)
                .map(mapped -> type.name().endsWith("WITH LOCAL TIME ZONE")
                        ? MappedType.createSubstitute(type.name(), mapped.type().toString(), null)
                        : mapped);
    }

    @Override
    public boolean storesEmptyAsNull() {
        return true;
    }

    @Override
    public String buildAlterColumnTypeSql(Table table, Column column) {
        return buildModifyColumnSql(table, column);
    }

    @Override
    public String buildSingleRowCondition(Table table, String condition) {
        return condition + " AND ROWNUM = 1";
    }

    @Override
    public String formatLiteral(Object value, ColumnType type) {
        return switch (type.getFamily()) {
            case BINARY -> "HEXTORAW(" + super.formatLiteral(value, type).substring(1) + ")";
            case BOOLEAN -> value.equals(true) ? "1" : "0";
            case DATE -> "DATE " + super.formatLiteral(value, type);
            case TIME -> "TIMESTAMP " + quoteString(TIME_BASE_DATE + " " + ValueText.formatValue(value));
            case DATETIME -> "TIMESTAMP " + super.formatLiteral(value, type);
            default -> super.formatLiteral(value, type);
        };
    }

    @Override
    public List<String> getBeginTransactionSql() {
        return List.of();
    }

    /** The driver copies all three settings from the client's environment. */
    @Override
    public List<String> getConnectionInitSql() {
        return List.of("ALTER SESSION SET TIME_ZONE = '+00:00' NLS_LANGUAGE = 'AMERICAN' NLS_TERRITORY = 'AMERICA'");
    }

    @Override
    public String getReadOnlyQuery() {
        return "SELECT 1 FROM dual WHERE SYS_CONTEXT('USERENV', 'DATABASE_ROLE') = 'PHYSICAL STANDBY'";
    }

    @Override
    public String getInstanceIdQuery() {
        return Stream.of("DB_UNIQUE_NAME", "CON_NAME", "SERVER_HOST")
                .map(name -> "SYS_CONTEXT('USERENV', '" + name + "')")
                .collect(Collectors.joining(" || ' ' || ", "SELECT ", " FROM dual"));
    }

    @Override
    public String getRowFiltersQuery() {
        return "SELECT 'the policy ' || policy_name || ' filters its rows' FROM all_policies WHERE object_owner = ? AND object_name = ? AND enable = 'YES' AND sel = 'YES'"
                + " AND NOT EXISTS (SELECT 1 FROM session_privs WHERE privilege = 'EXEMPT ACCESS POLICY')";
    }

    @Override
    public String getSpecialColumnsQuery() {
        return "SELECT column_name, NULL, 1 FROM all_tab_cols WHERE owner = ? AND table_name = ? AND hidden_column = 'YES' AND user_generated = 'YES'";
    }

    @Override
    public boolean foldsToUpperCase() {
        return true;
    }

    @Override
    public String translateScriptSql(String sql) {
        return rewriteLimitClause(sql).replaceAll("(?i)\\bSUBSTRING\\(", "SUBSTR(");
    }

    @Override
    public String buildSessionSettingSql(String name, Object value) {
        return "ALTER SESSION " + super.buildSessionSettingSql(name, value);
    }

    @Override
    public List<String> buildUseSchemaSql(String schema) {
        return List.of("ALTER SESSION SET CURRENT_SCHEMA = " + quoteName(schema));
    }

    @Override
    protected Failure failure(String sqlState, int vendorCode) {
        return switch (vendorCode) {
            case 54, 60, 8177, 30006 -> Failure.CONFLICT;
            case 1 -> Failure.DUPLICATE_KEY;
            case 2291, 2292 -> Failure.FOREIGN_KEY;
            case 1017 -> Failure.LOGIN;
            case 18, 20, 12516, 12519, 12520 -> Failure.SERVER_FULL;
            case 16000 -> Failure.READ_ONLY;
            case 1031, 41900 -> Failure.ACCESS_DENIED;
            case 3135, 12541 -> Failure.CONNECTION;
            default -> Failure.OTHER;
        };
    }

    @Override
    protected int measureIdentifier(String name) {
        return name.getBytes(UTF_8).length;
    }

    @Override
    protected int longestName() {
        return 128;
    }

    @Override
    protected int getMaxPrecision() {
        return 38;
    }

    /** SQL*Plus would otherwise replace text after an ampersand, and end a statement at an empty line. */
    @Override
    public List<String> getRepairSetupSql(boolean hasCycle) {
        return List.of("SET DEFINE OFF", "SET SQLBLANKLINES ON");
    }
}
