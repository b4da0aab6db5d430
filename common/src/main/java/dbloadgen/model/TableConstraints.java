package dbloadgen.model;

import java.util.List;

/** The constraints and generated columns of a table. {@code rules} come from the catalog, and the rest from the table file. */
public record TableConstraints(
        List<List<String>> uniqueConstraints,
        List<ForeignKey> foreignKeys,
        List<GeneratedColumn> generatedColumns,
        DdlClauses clauses,
        RowRules rules) {
    public static final TableConstraints NONE = new TableConstraints(List.of(), List.of(), List.of());

    /**
     * A generated column, which is never written.
     *
     * @param position the 0-based index among all columns of the table
     */
    public record GeneratedColumn(Column column, String expression, int position) {}

    public TableConstraints {
        uniqueConstraints = List.copyOf(uniqueConstraints);
        foreignKeys = List.copyOf(foreignKeys);
        generatedColumns = List.copyOf(generatedColumns);
    }

    public TableConstraints(
            List<List<String>> uniqueConstraints,
            List<ForeignKey> foreignKeys,
            List<GeneratedColumn> generatedColumns) {
        this(uniqueConstraints, foreignKeys, generatedColumns, DdlClauses.NONE, RowRules.NONE);
    }

    public TableConstraints withKeys(List<List<String>> newUniqueConstraints, List<ForeignKey> newForeignKeys) {
        return new TableConstraints(newUniqueConstraints, newForeignKeys, generatedColumns, clauses, rules);
    }

    public TableConstraints withRules(RowRules newRules) {
        return new TableConstraints(uniqueConstraints, foreignKeys, generatedColumns, clauses, newRules);
    }

    /** Returns whether {@code columnName} is in a unique constraint or a foreign key. */
    public boolean constrainsColumn(String columnName) {
        return foreignKeys.stream().anyMatch(key -> key.columns().contains(columnName))
                || uniqueConstraints.stream().anyMatch(uniqueColumns -> uniqueColumns.contains(columnName));
    }
}
