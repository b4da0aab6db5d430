package dbloadgen.database;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ColumnAttributes;
import dbloadgen.model.ColumnType;
import dbloadgen.model.ColumnTypeParser;
import dbloadgen.model.GenericType;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The part of a dialect that reads catalog information which JDBC metadata does not provide.
 *
 * <p>Unless stated otherwise, every parameter of these queries is the schema name. A method returns null if the
 * database has no such query.
 */
public interface CatalogQueries extends RuleQueries {
    /**
     * A native column type, mapped to its table file representation.
     *
     * @param initializer non-null if the generic type is only a substitute, and the native type would reject most of
     *     its values
     */
    record MappedType(
            ColumnType type,
            ColumnAttributes attributes,
            @Nullable String initializer) {
        /** Maps a native type that {@code type} represents exactly. */
        public static MappedType fromType(ColumnType type) {
            return new MappedType(type, ColumnAttributes.NONE, null);
        }

        /** Maps a vendor-specific {@code nativeType} whose values are written as values of {@code genericTypeName}. */
        public static MappedType createSubstitute(
                String nativeType, String genericTypeName, @Nullable String initializer) {
            return new MappedType(
                    ColumnTypeParser.parseType(genericTypeName),
                    new ColumnAttributes(false, List.of(), nativeType, false),
                    initializer);
        }

        /** Maps an enumeration to text that is restricted to {@code values}. */
        public static MappedType createEnum(List<String> values) {
            int maxLength = values.stream().mapToInt(String::length).max().orElse(1);
            return new MappedType(
                    new ColumnType(GenericType.VARCHAR, Math.max(1, maxLength), 0),
                    new ColumnAttributes(false, values, null, false),
                    null);
        }
    }

    /**
     * Returns a query with one row per column: table name, column name, full type and, for a generated column, its
     * expression. An optional fifth value gives the reason why the expression is not portable to another database.
     */
    default @Nullable String getColumnsQuery() {
        return null;
    }

    /**
     * Returns a query with one row per object that a table file cannot represent: its kind and its name. The kind
     * "partition" marks a table to skip.
     */
    default @Nullable String getUnsupportedObjectsQuery() {
        return null;
    }

    /**
     * Returns a query with one row per column, in any schema, whose default uses a sequence: sequence, schema, table
     * and column.
     */
    default @Nullable String getSequenceColumnsQuery() {
        return null;
    }

    /**
     * Returns a query that takes a schema and a table name. It has one row per column that is invisible or has a
     * character set other than UTF-8: column name, that character set or NULL, and 1 if {@code SELECT *} omits the
     * column.
     */
    default @Nullable String getSpecialColumnsQuery() {
        return null;
    }

    /**
     * Returns a query that takes a schema and a table name. It has one row per key column of each index, in order:
     * index name, column name or NULL for an expression, and three flags (1 or 0) for unique, partial and descending.
     */
    default @Nullable String getIndexColumnsQuery() {
        return null;
    }

    /**
     * Returns a query that takes a schema and a table name. It lists the schema and name of each partition or ancestor
     * of that table that a foreign key references.
     */
    default @Nullable String getReferencedPartitionsQuery() {
        return null;
    }

    /** Returns a query with one row per column that has an ascending sequence or counter: table name, column name and the next value. */
    default @Nullable String getNextValuesQuery() {
        return null;
    }

    /** Returns a query without parameters, with the name and the code of each of the users' routines that may write. Unknown code is given as {@code EXECUTE}. A view is listed as {@code view NAME}. */
    default @Nullable String getRoutinesQuery() {
        return null;
    }

    /** Returns a query with one row per partition that is a table of its own: the partitioned table's name, and the partition's {@code SCHEMA.NAME}. */
    default @Nullable String getPartitionsQuery() {
        return null;
    }

    /** Returns a query without parameters for the server's clock, in milliseconds since the epoch. */
    default @Nullable String getClockMillisQuery() {
        return null;
    }

    /** Returns queries without parameters for the end of the change log, of which the first that works counts. Each gives a number, or a file name and a position. */
    default List<String> getLogOffsetQueries() {
        return List.of();
    }

    /** Returns a query with one row per table that does not support rollback: table name and storage engine. */
    default @Nullable String getNonTransactionalTablesQuery() {
        return null;
    }

    /**
     * Returns statements after which a query fails, instead of silently omitting rows that a row-level security policy
     * hides.
     */
    default List<String> getRejectRowFiltersSql() {
        return List.of();
    }

    /**
     * Returns a query that takes a schema and a table name, and describes any policy that hides the table's data from
     * the current user.
     */
    default @Nullable String getRowFiltersQuery() {
        return null;
    }

    /**
     * Returns the tables of {@code schemaName} whose statements also affect child tables unless they specify ONLY. Leaves the
     * transaction open.
     */
    default Set<String> listInheritanceParents(ReadSession session, String schemaName) throws SQLException {
        return Set.of();
    }

    /** Returns whether only the server can write a column of {@code type}. */
    default boolean isSetByServer(JdbcColumnType type) {
        return false;
    }

    /** Returns whether a primary key on {@code columnNames} is one that the server adds to a table that is created without any. */
    default boolean isAutomaticKey(Set<String> columnNames) {
        return false;
    }

    /** Converts {@code sql} from the catalog's escaped representation to statement syntax. */
    default String unescapeCatalogSql(String sql) {
        return sql;
    }

    /** Returns whether text and binary columns can be indexed regardless of their declared length. */
    default boolean canIndexAnyLength() {
        return false;
    }

    /** Maps a native column type to a generic type, or returns empty if no generic type can represent it. */
    default Optional<MappedType> mapColumnType(JdbcColumnType jdbcColumnType) {
        String name = jdbcColumnType.name();
        if (name.regionMatches(true, 0, "enum(", 0, "enum(".length())) {
            return Optional.of(MappedType.createEnum(extractStringLiterals(name)));
        }
        return Optional.ofNullable(jdbcColumnType.toColumnType()).map(MappedType::fromType);
    }

    /** Returns the unescaped contents of the single-quoted literals in {@code sql}. */
    static List<String> extractStringLiterals(String sql) {
        return Pattern.compile("'((?:[^']|'')*+)'")
                .matcher(sql)
                .results()
                .map(match -> match.group(1).replace("''", "'"))
                .toList();
    }

    /** Parses {@code typeName} as a table file type, or returns empty if it is not one. */
    static Optional<MappedType> findTypeByName(String typeName) {
        try {
            return Optional.of(MappedType.fromType(ColumnTypeParser.parseType(typeName)));
        } catch (BadInputException _) {
            return Optional.empty();
        }
    }
}
