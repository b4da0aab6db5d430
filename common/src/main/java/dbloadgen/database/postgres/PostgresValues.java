package dbloadgen.database.postgres;

import dbloadgen.database.JdbcColumnType;
import dbloadgen.database.JdbcValueMapping;
import dbloadgen.database.Projection;
import dbloadgen.database.TemporalText;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.GenericType.Family;
import dbloadgen.model.RawValue;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads values from PostgreSQL's text output, because the driver alters some of them: infinity, 24:00 and money. */
interface PostgresValues extends JdbcValueMapping {
    @Override
    default @Nullable Object readValue(ResultSet row, int index, ColumnType type) throws SQLException {
        if (!type.generic().hasTimeOfDay() && type.getFamily() != Family.DATE) {
            return JdbcValueMapping.super.readValue(row, index, type);
        }
        String text = row.getString(index);
        // The session's time zone is UTC.
        return text == null ? null : TemporalText.parseTemporal(text.replace("+00", ""), type.getFamily());
    }

    /** The driver would send a float as a double, which does not equal the stored value. */
    @Override
    default void bindValue(PreparedStatement statement, int index, @Nullable Object value, ColumnType type)
            throws SQLException {
        if (value instanceof Float) {
            statement.setObject(index, value.toString(), Types.OTHER);
        } else {
            JdbcValueMapping.super.bindValue(statement, index, value, type);
        }
    }

    @Override
    default Projection createLosslessProjection(Column column, JdbcColumnType jdbcColumnType, boolean sameCharset) {
        String quotedName = quoteName(column.name());
        Projection defaultProjection = switch (jdbcColumnType.name()) {
            case "money" -> createProjection(quotedName + "::numeric", ColumnType.fromGeneric(GenericType.NUMERIC));
            case "timetz" -> createProjection(quotedName, ColumnType.fromGeneric(GenericType.NCLOB));
            default -> JdbcValueMapping.super.createLosslessProjection(column, jdbcColumnType, sameCharset);
        };
        String encoding = jdbcColumnType.charset();
        if (encoding.isEmpty() || defaultProjection.type().getFamily() != Family.TEXT) {
            return defaultProjection;
        }
        // The server rejects the conversion of a byte without a Unicode mapping. Java's EUC tables differ from the
        // server's.
        Charset charset = findCharset(encoding);
        if (!sameCharset && (charset == null || encoding.startsWith("EUC"))) {
            return defaultProjection;
        }
        return new Projection(
                "CASE WHEN num_nulls(" + quotedName + ") = 0 THEN convert_to(concat(" + quotedName + "), "
                        + quoteString(encoding) + ") END",
                defaultProjection.type(),
                (row, index) -> {
                    byte[] bytes = row.getBytes(index);
                    return bytes == null
                            ? null
                            : decodeText(
                                    bytes, Objects.requireNonNullElse(charset, StandardCharsets.US_ASCII), encoding);
                });
    }

    private static @Nullable Charset findCharset(String encoding) {
        String javaName = encoding.replace("SQL_ASCII", "UTF-8")
                .replace("WIN", "cp")
                .replace("ISO_", "ISO")
                .replace("KOI8", "KOI8_");
        return Charset.isSupported(javaName) ? Charset.forName(javaName) : null;
    }

    private static Object decodeText(byte[] bytes, Charset charset, String encoding) {
        String text = new String(bytes, charset);
        return Arrays.equals(text.getBytes(charset), bytes) ? text : RawValue.fromBytes(encoding, bytes);
    }

    @Override
    default List<String> getReadSetupSql() {
        return List.of("SET IntervalStyle = postgres", "SET bytea_output = hex", "SET extra_float_digits = 3");
    }

    @Override
    default List<String> getRepairSetupSql(boolean hasCycle) {
        return List.of(
                "SET LOCAL client_encoding = 'UTF8';",
                "SET LOCAL TimeZone = 'UTC';",
                "SET LOCAL IntervalStyle = postgres;",
                "SET CONSTRAINTS ALL DEFERRED;");
    }

    /** Types such as json have no equality operator, and others ignore differences such as letter case. */
    @Override
    default String buildExactMatch(String quotedColumn, JdbcColumnType type, String literal) {
        return type.isText()
                        || List.of(Types.OTHER, Types.SQLXML, Types.ARRAY, Types.STRUCT)
                                .contains(type.jdbcType())
                ? "concat(" + quotedColumn + ") COLLATE \"C\" = " + literal + " AND num_nulls(" + quotedColumn + ") = 0"
                : quotedColumn + " = " + literal;
    }

    @Override
    default String buildIdentityInsert(String quotedTable, String columnList, String valueList) {
        return "INSERT INTO " + quotedTable + " (" + columnList + ") OVERRIDING SYSTEM VALUE VALUES (" + valueList
                + ")";
    }
}
