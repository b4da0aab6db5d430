package dbloadgen.importer;

import static java.util.Objects.requireNonNull;

import dbloadgen.model.Column;
import dbloadgen.model.DdlClauses;
import dbloadgen.model.ForeignKey;
import dbloadgen.model.Table;
import dbloadgen.model.TableConstraints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A mutable table definition that is being adapted to the table file format. Columns are referenced by name, because
 * their definitions are replaced during the import.
 */
final class ImportedTable {
    /** The expression of a generated column. If not {@code portable}, it is valid only in the source's dialect. */
    record GeneratedExpression(String sql, boolean portable) {}

    final String name;
    final Map<String, Column> columns = new LinkedHashMap<>();
    final Map<String, GeneratedExpression> generatedExpressions = new HashMap<>();
    final List<List<String>> uniqueConstraints = new ArrayList<>();
    final Map<String, List<String>> indexes = new LinkedHashMap<>();
    final List<ForeignKey> foreignKeys = new ArrayList<>();

    /**
     * The columns that should not be updated, such as those with a substitute type and those that a trigger sets. */
    final Set<String> nonUpdatableColumns = new HashSet<>();

    /** For each column that can be updated, itself and the columns that checks relate to it. */
    final Map<String, List<String>> updateGroups = new HashMap<>();

    /** The columns whose type has been replaced by text. */
    final Set<String> untypedColumns = new HashSet<>();

    /** The conditions of the checks that have become part of a column's type. */
    final Set<String> convertedChecks = new HashSet<>();

    List<String> unsupportedRules = List.of();
    DdlClauses clauses = DdlClauses.NONE;

    /** The statements that make the copy a hypertable. */
    List<String> setupSql = List.of();

    /** Empty if the table gets {@link Column#GENERATED_KEY}. */
    List<String> keyColumnNames = List.of();

    boolean keyless;

    ImportedTable(String name) {
        this.name = name;
    }

    Column getColumn(String columnName) {
        return requireNonNull(columns.get(columnName));
    }

    void updateColumn(String columnName, UnaryOperator<Column> mapper) {
        columns.put(columnName, mapper.apply(getColumn(columnName)));
    }

    boolean isDeterminedByParent(String columnName) {
        return !foreignKeys.isEmpty() && toTable("").isDeterminedByParent(columnName);
    }

    /** Returns the key columns, even if the table has no primary key constraint, and the unique constraints. */
    Stream<List<String>> streamUniqueColumnSets() {
        return Stream.concat(Stream.of(keyColumnNames), uniqueConstraints.stream());
    }

    /** Returns the parts of the definition that row generation depends on, so without indexes and generated columns. */
    Table toTable(String schema) {
        List<Column> writtenColumns =
                new ArrayList<>(keyColumnNames.isEmpty() ? List.of(Column.GENERATED_KEY) : List.of());
        columns.values().stream()
                .filter(column -> !generatedExpressions.containsKey(column.name()))
                .forEach(writtenColumns::add);
        List<Column> keyColumns = keyColumnNames.isEmpty()
                ? writtenColumns.subList(0, 1)
                : keyColumnNames.stream().map(this::getColumn).toList();
        return new Table(
                schema,
                name,
                writtenColumns,
                keyColumns,
                keyColumnNames.isEmpty(),
                keyless,
                List.of(),
                new TableConstraints(uniqueConstraints, foreignKeys, List.of()));
    }
}
