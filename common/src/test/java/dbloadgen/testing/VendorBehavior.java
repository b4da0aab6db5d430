package dbloadgen.testing;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes an H2 connection report the metadata values and error codes of SQL Server's or Oracle's driver, and lose what they would lose. */
record VendorBehavior(boolean isOracle, Properties properties) {
    private interface Invocation {
        Object invokeDelegate() throws Throwable;
    }

    private interface Interceptor {
        Object interceptCall(Method method, Object[] arguments, Invocation invocation) throws Throwable;
    }

    private record VendorType(int code, String name) {}

    /** The range of Oracle's NUMBER. */
    private static final double MAX_NUMBER = 1e126;

    private static final double MIN_NUMBER = 1e-130;

    private <T> T createProxy(Class<T> type, Object delegate, Interceptor interceptor) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (_, method, arguments) -> interceptor.interceptCall(method, arguments, () -> {
                    try {
                        return method.invoke(delegate, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause() instanceof SQLException error ? translateError(error) : e.getCause();
                    }
                })));
    }

    Connection wrapConnection(Connection connection) {
        return createProxy(Connection.class, connection, (method, arguments, invocation) -> switch (method.getName()) {
            case "prepareStatement" -> {
                // SQL Server runs a prepared statement as a procedure, at whose end a SET is undone.
                arguments[0] = !isOracle && ((String) arguments[0]).startsWith("SET ")
                        ? "SET @undone = 1"
                        : translateSql((String) arguments[0]);
                yield wrapStatement(PreparedStatement.class, invocation.invokeDelegate());
            }
            case "createStatement" -> wrapStatement(Statement.class, invocation.invokeDelegate());
            case "getMetaData" ->
                createProxy(
                        DatabaseMetaData.class,
                        invocation.invokeDelegate(),
                        (query, _, call) -> query.getName().matches("getColumns|get(Im|Ex)portedKeys")
                                ? wrapMetadata((ResultSet) call.invokeDelegate())
                                : call.invokeDelegate());
            default -> invocation.invokeDelegate();
        });
    }

    private String translateSql(String sql) throws Exception {
        return VendorEmulationDriver.translateSql(
                isOracle
                        ? sql
                        : Pattern.compile("N?'[^']*'")
                                .matcher(sql)
                                .replaceAll(literal -> literal.group().startsWith("N")
                                        ? "$0"
                                        : Matcher.quoteReplacement(toCodePage(literal.group()))));
    }

    private static String toCodePage(String text) {
        return text.replaceAll("[^\\x00-\\xff]", "?");
    }

    private <T> T wrapStatement(Class<T> type, Object statement) {
        return createProxy(type, statement, (method, arguments, invocation) -> {
            if (method.getName().matches("execute(Query)?") && arguments != null) {
                arguments[0] = translateSql((String) arguments[0]);
            } else if (method.getName().equals("setString") && !isOracle) {
                arguments[1] = toCodePage((String) arguments[1]);
            } else if (isOracle
                    && method.getName().matches("set(Double|Object)")
                    && arguments[1] instanceof Double number
                    && !"true".equals(properties.get("SetFloatAndDoubleUseBinary"))
                    && (Math.abs(number) >= MAX_NUMBER || (number != 0 && Math.abs(number) < MIN_NUMBER))) {
                throw new IllegalArgumentException("Overflow");
            }
            Object result = invocation.invokeDelegate();
            return isOracle && method.getName().equals("getResultSet") ? wrapOracleRows((ResultSet) result) : result;
        });
    }

    /** H2's Oracle mode stores a DATE as a TIMESTAMP(0), which is also how Oracle's driver returns it, but not how it names it. */
    private ResultSet wrapOracleRows(ResultSet rows) {
        return createProxy(
                ResultSet.class,
                rows,
                (method, _, invocation) -> !method.getName().equals("getMetaData")
                        ? invocation.invokeDelegate()
                        : createProxy(
                                ResultSetMetaData.class,
                                rows.getMetaData(),
                                (getter, arguments, call) -> getter.getName().equals("getColumnTypeName")
                                                && call.invokeDelegate().equals("TIMESTAMP")
                                                && rows.getMetaData().getScale((int) arguments[0]) == 0
                                        ? "DATE"
                                        : call.invokeDelegate()));
    }

    private ResultSet wrapMetadata(ResultSet rows) {
        boolean[] readNullRule = {false};
        return createProxy(ResultSet.class, rows, (method, arguments, invocation) -> {
            if (method.getName().equals("wasNull")) {
                return readNullRule[0] || rows.wasNull();
            }
            String label = arguments == null ? "" : arguments[0].toString();
            readNullRule[0] = isOracle && label.equals("UPDATE_RULE");
            return switch (label) {
                case "UPDATE_RULE" -> isOracle ? 0 : invocation.invokeDelegate();
                case "DATA_TYPE" -> findVendorType(rows).code();
                case "TYPE_NAME" -> findVendorType(rows).name();
                // IS_GENERATEDCOLUMN
                case "24" -> findVendorType(rows).name().equals("timestamp") ? "NO" : invocation.invokeDelegate();
                default -> invocation.invokeDelegate();
            };
        });
    }

    private VendorType findVendorType(ResultSet column) throws SQLException {
        int code = column.getInt("DATA_TYPE");
        String name = column.getString("TYPE_NAME");
        String remarks = String.valueOf(column.getString("REMARKS"));
        if (isOracle) {
            String timestamp = "TIMESTAMP(" + column.getInt("DECIMAL_DIGITS") + ") WITH ";
            return switch (code) {
                case Types.REAL -> new VendorType(100, "BINARY_FLOAT");
                case Types.DOUBLE -> new VendorType(101, "BINARY_DOUBLE");
                case Types.TIMESTAMP_WITH_TIMEZONE ->
                    remarks.equals("local")
                            ? new VendorType(-102, timestamp + "LOCAL TIME ZONE")
                            : new VendorType(-101, timestamp + "TIME ZONE");
                default -> new VendorType(code, name);
            };
        }
        String suffix = column.getString("IS_AUTOINCREMENT").equals("YES") ? " identity" : "";
        return switch (code) {
            case Types.SMALLINT ->
                remarks.equals("tinyint")
                        ? new VendorType(Types.TINYINT, "tinyint" + suffix)
                        : new VendorType(code, "smallint" + suffix);
            case Types.INTEGER -> new VendorType(code, "int" + suffix);
            case Types.BIGINT -> new VendorType(code, "bigint" + suffix);
            case Types.BOOLEAN -> new VendorType(Types.BIT, "bit");
            case Types.TIMESTAMP -> new VendorType(code, "datetime2");
            case Types.TIMESTAMP_WITH_TIMEZONE -> new VendorType(-155, "datetimeoffset");
            default -> new VendorType(code, remarks.equals("timestamp") ? remarks : name.toLowerCase(Locale.ROOT));
        };
    }

    private SQLException translateError(SQLException error) {
        String name = error.getMessage().replaceFirst("(?s)[^\"]*\"(?:\\\\?\")*([\\w.]+).*", "$1");
        return switch (error.getErrorCode()) {
            case 23505 ->
                createError(
                        1,
                        "ORA-00001: unique constraint (S." + name + ") violated",
                        2627,
                        "Violation of PRIMARY KEY constraint '" + name + "'.");
            case 23503, 23506 ->
                createError(
                        2291,
                        "ORA-02291: integrity constraint (S." + name + ") violated",
                        547,
                        "The INSERT statement conflicted with the FOREIGN KEY constraint \"" + name + "\".");
            case 23513 ->
                createError(
                        2290,
                        "ORA-02290: check constraint (S." + name + ") violated",
                        547,
                        "The INSERT statement conflicted with the CHECK constraint \"" + name + "\".");
            case 40001, 90131, 50200 ->
                new SQLException("deadlock", isOracle ? "61000" : "40001", isOracle ? 60 : 1205);
            default -> error;
        };
    }

    private SQLException createError(int oracleCode, String oracleMessage, int sqlServerCode, String sqlServerMessage) {
        return new SQLException(
                isOracle ? oracleMessage : sqlServerMessage, "23000", isOracle ? oracleCode : sqlServerCode);
    }
}
