package dbloadgen.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The definition of a database table.
 *
 * @param columns the columns that are written, which excludes generated columns
 * @param hasGeneratedKey whether the key is {@link Column#GENERATED_KEY}, which is then the first column
 * @param keyless whether the table has no primary key constraint, so that rows can have equal keys
 */
public record Table(
        String schema,
        String name,
        List<Column> columns,
        List<Column> keyColumns,
        boolean hasGeneratedKey,
        boolean keyless,
        List<Index> indexes,
        TableConstraints constraints) {
    public Table {
        columns = List.copyOf(columns);
        keyColumns = List.copyOf(keyColumns);
        indexes = List.copyOf(indexes);
    }

    public Table(
            String schema,
            String name,
            List<Column> columns,
            List<Column> keyColumns,
            boolean hasGeneratedKey,
            boolean keyless,
            List<Index> indexes) {
        this(schema, name, columns, keyColumns, hasGeneratedKey, keyless, indexes, TableConstraints.NONE);
    }

    /** Returns the identity (auto-increment) column, if there is one. */
    public Optional<Column> findIdentityColumn() {
        return columns.stream()
                .filter(column -> column.attributes().identity() && !(hasGeneratedKey && keyless))
                .findFirst();
    }

    public boolean hasIdentity() {
        return findIdentityColumn().isPresent();
    }

    public List<String> getKeyColumnNames() {
        return keyColumns.stream().map(Column::name).toList();
    }

    public List<ForeignKey> getForeignKeys() {
        return constraints.foreignKeys();
    }

    /** Returns whether rows cannot be looked up: the table has no primary key, and lacks the generated key that its file relies on. */
    public boolean lacksLookupKey() {
        return hasGeneratedKey && !keyColumns.getFirst().name().equals(Column.GENERATED_KEY.name());
    }

    /** Returns a copy without the generated key, in which the next column stands in as the key of inserted rows. */
    public Table withoutGeneratedKey() {
        List<Column> remainingColumns = new ArrayList<>(columns.subList(1, columns.size()));
        remainingColumns.set(0, remainingColumns.getFirst().withNullPct(0));
        return new Table(
                schema, name, remainingColumns, remainingColumns.subList(0, 1), true, true, indexes, constraints);
    }

    public RowRules getRules() {
        return constraints.rules();
    }

    public Column getColumn(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst()
                .orElseThrow();
    }

    public List<Column> getColumns(List<String> names) {
        return names.stream().map(this::getColumn).toList();
    }

    public int[] getColumnPositions(List<String> names) {
        return names.stream().map(this::getColumn).mapToInt(columns::indexOf).toArray();
    }

    /**
     * Returns whether the column's values are copied from a parent row. An optional foreign key does not determine a
     * primary key column.
     */
    public boolean isDeterminedByParent(String columnName) {
        return getForeignKeys().stream()
                .anyMatch(foreignKey -> foreignKey.columns().contains(columnName)
                        && !(getKeyColumnNames().contains(columnName)
                                && !getOptionalColumns(foreignKey).isEmpty()));
    }

    /** Returns a copy without initializers on the columns whose values are copied from a parent row. */
    public Table clearForeignKeyInitializers() {
        return mapColumns(column -> isDeterminedByParent(column.name()) ? column.withInitializer(null) : column);
    }

    /**
     * Returns the nullable columns of {@code foreignKey} that are in no other foreign key. NULL in them removes only
     * this reference.
     */
    public List<String> getOptionalColumns(ForeignKey foreignKey) {
        return foreignKey.columns().stream()
                .filter(columnName -> getColumn(columnName).nullable()
                        && getForeignKeys().stream()
                                .allMatch(otherKey -> otherKey.equals(foreignKey)
                                        || !otherKey.columns().contains(columnName)))
                .toList();
    }

    /**
     * Returns whether {@code column} is in the key, a unique constraint or a foreign key, so that the database compares
     * its values.
     */
    public boolean isConstrained(Column column) {
        return keyColumns.contains(column) || constraints.constrainsColumn(column.name());
    }

    /** Returns the column lists of the key, the indexes, the unique constraints and the foreign keys. */
    public List<List<Column>> getIndexedColumnLists() {
        return Stream.of(
                        Stream.of(keyColumns),
                        indexes.stream().map(Index::columns),
                        constraints.uniqueConstraints().stream().map(this::getColumns),
                        getForeignKeys().stream().map(foreignKey -> getColumns(foreignKey.columns())))
                .flatMap(columnLists -> columnLists)
                .toList();
    }

    public Table withConstraints(TableConstraints newConstraints) {
        return new Table(schema, name, columns, keyColumns, hasGeneratedKey, keyless, indexes, newConstraints);
    }

    /** Returns a copy with {@code mapper} applied to every column, including those in the key and the indexes. */
    public Table mapColumns(UnaryOperator<Column> mapper) {
        List<Index> mappedIndexes = indexes.stream()
                .map(index -> new Index(
                        index.name(), index.columns().stream().map(mapper).toList()))
                .toList();
        return new Table(
                schema,
                name,
                columns.stream().map(mapper).toList(),
                keyColumns.stream().map(mapper).toList(),
                hasGeneratedKey,
                keyless,
                mappedIndexes,
                constraints);
    }

    /** Returns a table that consists of {@code columns} and has them as its key, for reading them in key order. */
    public static Table fromKeyColumns(String schema, String name, List<Column> columns) {
        return new Table(schema, name, columns, columns, false, false, List.of());
    }

    public Table withName(String newSchema, String newName) {
        return new Table(newSchema, newName, columns, keyColumns, hasGeneratedKey, keyless, indexes, constraints);
    }

    public Table withColumns(List<Column> newColumns) {
        return new Table(schema, name, newColumns, keyColumns, hasGeneratedKey, keyless, indexes, constraints);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
