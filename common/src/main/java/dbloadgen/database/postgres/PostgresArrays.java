package dbloadgen.database.postgres;

import dbloadgen.database.CatalogQueries;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import java.util.List;

/** Maps an array type to text with an initializer that fills it. */
final class PostgresArrays {
    private static final int MAX_TEXT_LENGTH = 8;

    private PostgresArrays() {}

    /** An array of an enumeration becomes an array of text, as the enumeration itself becomes text. */
    static CatalogQueries.MappedType mapArrayType(String typeName, CatalogQueries.MappedType element) {
        return CatalogQueries.MappedType.createSubstitute(
                typeName.startsWith("enum(") ? "text[]" : typeName,
                "VARCHAR(255)",
                "Array,1,3," + selectElementInitializer(element));
    }

    /** Each initializer generates the text that the server prints, so that a written value equals the stored one. */
    private static String selectElementInitializer(CatalogQueries.MappedType element) {
        ColumnType type = element.type();
        List<String> labels = element.attributes().allowedValues().stream()
                .filter(label -> !label.contains(",") && label.equals(label.strip()))
                .toList();
        if (element.initializer() != null) {
            return element.initializer();
        } else if (!labels.isEmpty()) {
            return "LiteralArray," + String.join(",", labels);
        }
        return switch (type.getFamily()) {
            case TEXT ->
                type.generic() == GenericType.UUID
                        ? "UUID"
                        : type.generic() == GenericType.JSON
                                ? "SignedInteger,0,1000"
                                : "RandomString,LOWER," + Math.min(type.length(), MAX_TEXT_LENGTH);
            case BINARY -> "Pattern,\\x########";
            case BOOLEAN -> "LiteralArray,t,f";
            case DATE -> "RandomDate";
            case TIME -> "RandomTime";
            case DATETIME -> type.generic() == GenericType.TIMESTAMPTZ ? "Pattern,201#-01-1# 1#:3#:00+00" : "DateTime";
            case DECIMAL -> "RandomDecimal," + Math.min(type.length(), type.scale() + 3) + "," + type.scale();
            case INTEGER, FLOAT, DOUBLE -> "SignedInteger,0,1000";
        };
    }
}
