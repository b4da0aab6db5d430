package dbloadgen.verify;

import dbloadgen.database.JdbcColumnType;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ColumnDefinition;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.GenericType.Family;
import dbloadgen.model.TableDefinition;
import dbloadgen.model.ValueText;
import dbloadgen.rows.RowCodec;
import dbloadgen.rows.StoredTable;
import dbloadgen.rows.ValueNormalizer;
import java.sql.Types;
import java.util.List;
import java.util.stream.Stream;

/**
 * A column that both sides have.
 *
 * @param comparisonType the type in whose canonical form the values of both sides are compared
 * @param sameStoredType whether both sides have the same dialect and the same stored type
 * @param comparesStoredValues whether both sides also store any type of value in it, as SQLite does, so that none is converted */
record ColumnPair(
        StoredTable.ColumnRead columnRead,
        ColumnType comparisonType,
        boolean sameStoredType,
        boolean comparesStoredValues) {
    private static final int NANO_DIGITS = 9;

    static ColumnPair matchColumn(
            ColumnDefinition column, StoredTable source, StoredTable target, boolean sameDialect) {
        JdbcColumnType sourceType = source.getStoredType(column);
        JdbcColumnType targetType = target.getStoredType(column);
        StoredTable.ColumnRead columnRead =
                new StoredTable.ColumnRead(column, sourceType.charset().equals(targetType.charset()));
        boolean sameStoredType = sameDialect && sourceType.equals(targetType);
        return new ColumnPair(
                columnRead,
                chooseComparisonType(
                        column.type().toColumnType(),
                        column.type() instanceof ColumnType,
                        sameStoredType,
                        source.getValueType(columnRead),
                        List.of(sourceType, targetType)),
                sameStoredType,
                sameStoredType && !source.enforcesTypes() && !target.enforcesTypes());
    }

    Object normalizeValue(Object storedValue) {
        return comparesStoredValues ? storedValue : ValueNormalizer.normalizeValue(storedValue, comparisonType);
    }

    /** Returns whether the normalized {@code value}, as a literal, is sure to match the rows that have it on both sides. */
    boolean canLookUp(Object value, StoredTable source, StoredTable target) {
        List<JdbcColumnType> types = Stream.of(source, target)
                .map(side -> side.getStoredType(columnRead.column()))
                .toList();
        return switch (value) {
            case Long _ -> types.stream().noneMatch(JdbcColumnType::isText);
            case String _ ->
                types.stream()
                        .allMatch(type -> type.name().equalsIgnoreCase("uuid")
                                || (type.isText()
                                        && (sameStoredType
                                                || comparisonType.generic() == GenericType.NCLOB
                                                || comparisonType.generic() == GenericType.UUID
                                                || types.stream().noneMatch(JdbcColumnType::isPadded))));
            case RowCodec.DisplayValue(String text) ->
                sameStoredType && comparisonType.getFamily() != Family.TEXT && text.matches("[-\\d :.]+");
            default -> sameStoredType;
        };
    }

    /** Different databases write arrays, intervals and bit strings in different ways, which would look like a difference in every row. */
    void requireComparable(TableDefinition table, StoredTable source, StoredTable target, boolean sameDialect) {
        ColumnDefinition column = columnRead.column();
        if (!sameDialect
                && Stream.of(source, target)
                        .map(side -> side.getStoredType(column))
                        .allMatch(type -> type.jdbcType() == Types.ARRAY
                                || type.jdbcType() == Types.STRUCT
                                || type.name().matches("(?i)interval.*|.*\\[\\d*]|varbit")
                                || (type.name().equalsIgnoreCase("bit") && type.length() > 1))) {
            throw new BadInputException("Column " + ValueText.quoteForMessage(column.name()) + " of " + table
                    + " has the type " + source.getStoredType(column).name()
                    + ", which cannot be compared between these two databases. Leave it out with --ignore-columns.");
        }
    }

    /** The declared type is used only to reconcile different stored types. Otherwise it could make different values
     * equal.
     */
    private static ColumnType chooseComparisonType(
            ColumnType declaredType,
            boolean isDeclared,
            boolean sameStoredType,
            ColumnType sourceType,
            List<JdbcColumnType> storedTypes) {
        if (List.of(GenericType.JSON, GenericType.UUID, GenericType.BOOLEAN).contains(declaredType.generic())) {
            return declaredType;
        }
        for (JdbcColumnType type : storedTypes) {
            if (type.name().matches("(?i)jsonb?")) {
                return ColumnType.fromGeneric(GenericType.JSON);
            } else if (type.name().matches("(?i)uuid|uniqueidentifier")) {
                return ColumnType.fromGeneric(GenericType.UUID);
            } else if (type.isBoolean()) {
                return ColumnType.fromGeneric(GenericType.BOOLEAN);
            }
        }
        boolean wouldRound = (declaredType.getFamily() == Family.FLOAT || declaredType.getFamily() == Family.DOUBLE)
                && sourceType.getFamily() != Family.TEXT;
        ColumnType chosenType = !isDeclared || sameStoredType || wouldRound ? sourceType : declaredType;
        if (chosenType.getFamily() == Family.TEXT) {
            // If either side pads the text, it is compared without trailing spaces.
            return storedTypes.stream().anyMatch(JdbcColumnType::isPadded)
                    ? new ColumnType(GenericType.NCHAR, chosenType.length(), 0)
                    : chosenType;
        }
        return chosenType.generic().hasTimeOfDay() ? new ColumnType(chosenType.generic(), NANO_DIGITS, 0) : chosenType;
    }
}
