package dbloadgen.database;

import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The type of an existing column according to JDBC metadata. {@code charset} is empty if it needs no special handling.
 */
public record JdbcColumnType(int jdbcType, String name, int length, int scale, String charset) {
    /**
     * The JDBC type codes of SQL Server's DATETIMEOFFSET and of Oracle's TIMESTAMP WITH TIME ZONE, TIMESTAMP WITH LOCAL TIME ZONE, BINARY_FLOAT and
     * BINARY_DOUBLE.
     */
    private static final Map<Integer, GenericType> VENDOR_TYPES = Map.of(
            -155,
            GenericType.TIMESTAMPTZ,
            -101,
            GenericType.TIMESTAMPTZ,
            -102,
            GenericType.TIMESTAMPTZ,
            100,
            GenericType.FLOAT,
            101,
            GenericType.DOUBLE);

    private static final int MAX_DECLARED_LENGTH = 1 << 16;

    /** Returns false only if this column would certainly truncate, round or reject values of {@code type}. */
    public boolean canStore(ColumnType type) {
        return switch (jdbcType) {
            case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR ->
                length <= 0 || !type.generic().hasLength() || (name.equals("TINYTEXT") ? 255 : length) >= type.length();
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> type.scale() == 0;
            case Types.NUMERIC, Types.DECIMAL ->
                length <= 0
                        || type.generic() != GenericType.NUMERIC
                        || (scale >= type.scale() && length - scale >= type.length() - type.scale());
            default -> true;
        };
    }

    public boolean isBoolean() {
        return jdbcType == Types.BOOLEAN || (jdbcType == Types.BIT && length <= 1);
    }

    public boolean isInteger() {
        return List.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT)
                .contains(jdbcType);
    }

    public boolean isText() {
        return isPadded() || jdbcType == Types.VARCHAR || jdbcType == Types.NVARCHAR || jdbcType == Types.LONGVARCHAR;
    }

    public boolean isPadded() {
        return jdbcType == Types.CHAR || jdbcType == Types.NCHAR;
    }

    /** Returns the type that reads this column without loss, even if it differs from {@code declaredType}. */
    ColumnType getLosslessType(ColumnType declaredType) {
        return ColumnType.fromGeneric(
                switch (jdbcType) {
                    case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> GenericType.INT8;
                    case Types.BIGINT -> name.contains("UNSIGNED") ? GenericType.NUMERIC : GenericType.INT8;
                    case Types.NUMERIC, Types.DECIMAL -> GenericType.NUMERIC;
                    case Types.REAL -> GenericType.FLOAT;
                    case Types.FLOAT, Types.DOUBLE -> GenericType.DOUBLE;
                    case Types.DATE -> GenericType.DATE;
                    case Types.TIME -> GenericType.TIME;
                    case Types.TIMESTAMP_WITH_TIMEZONE -> GenericType.TIMESTAMPTZ;
                    case Types.TIMESTAMP -> mapTimestampType(declaredType);
                    case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                        name.equalsIgnoreCase("uuid") || name.equalsIgnoreCase("json")
                                ? GenericType.NCLOB
                                : GenericType.BLOB;
                    default -> mapOtherType(declaredType);
                });
    }

    private GenericType mapTimestampType(ColumnType declaredType) {
        return name.equals("timestamptz")
                ? GenericType.TIMESTAMPTZ
                : declaredType.generic() == GenericType.TIME ? GenericType.TIME : GenericType.DATETIME;
    }

    /**
     * A vendor-specific type code that is not in {@code VENDOR_TYPES} is read as {@code declaredType}. Any other type
     * is read as text.
     */
    private GenericType mapOtherType(ColumnType declaredType) {
        boolean isVendorType = jdbcType < Types.LONGNVARCHAR || (jdbcType >= 100 && jdbcType < Types.OTHER);
        return VENDOR_TYPES.getOrDefault(jdbcType, isVendorType ? declaredType.generic() : GenericType.NCLOB);
    }

    /** Returns the table file type that stores the same values according to JDBC metadata, or null if there is none. */
    public @Nullable ColumnType toColumnType() {
        String precisionSuffix = "(" + Math.clamp(scale, 0, 6) + ")";
        String lengthSuffix = length > 0 && length <= MAX_DECLARED_LENGTH ? "(" + length + ")" : "(max)";
        String typeName = switch (jdbcType) {
            case Types.CHAR, Types.NCHAR -> (jdbcType == Types.CHAR ? "char" : "nchar") + lengthSuffix;
            case Types.VARCHAR, Types.NVARCHAR -> (jdbcType == Types.VARCHAR ? "varchar" : "nvarchar") + lengthSuffix;
            case Types.LONGVARCHAR, Types.CLOB -> "clob";
            case Types.LONGNVARCHAR, Types.NCLOB -> "nclob";
            case Types.BINARY, Types.VARBINARY -> (jdbcType == Types.BINARY ? "binary" : "varbinary") + lengthSuffix;
            case Types.LONGVARBINARY, Types.BLOB -> "blob";
            case Types.NUMERIC, Types.DECIMAL ->
                length > 0 && scale >= 0 ? "numeric(" + length + "," + scale + ")" : "numeric";
            case Types.TIME -> "time" + precisionSuffix;
            case Types.TIMESTAMP -> "timestamp" + precisionSuffix;
            case Types.TIMESTAMP_WITH_TIMEZONE -> "timestamptz" + precisionSuffix;
            case Types.FLOAT, Types.DOUBLE -> "double";
            default ->
                !VENDOR_TYPES.containsKey(jdbcType)
                        ? name
                        : VENDOR_TYPES.get(jdbcType).hasTimeOfDay()
                                ? "timestamptz" + precisionSuffix
                                : VENDOR_TYPES.get(jdbcType) == GenericType.FLOAT ? "real" : "double";
        };
        return CatalogQueries.findTypeByName(name.matches("(?i)uuid|uniqueidentifier") ? name : typeName)
                .map(CatalogQueries.MappedType::type)
                .orElse(null);
    }
}
