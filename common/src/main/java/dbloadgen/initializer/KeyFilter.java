package dbloadgen.initializer;

import dbloadgen.model.Column;
import dbloadgen.model.Condition;
import dbloadgen.model.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tests the conditions of a table's row rules that have only key, unique and foreign key columns. A row that fails needs other keys. */
public final class KeyFilter {
    private final List<Condition> conditions;
    private final Map<String, Integer> indexByColumn = new HashMap<>();

    /** @param rowColumns the column of each value in a row; a condition is ignored unless {@code isFiltered} accepts all of its columns */
    public KeyFilter(Table table, List<Column> rowColumns, Predicate<String> isFiltered) {
        List<String> rowNames = rowColumns.stream().map(Column::name).toList();
        this.conditions = table.getRules().conditions().stream()
                .filter(condition -> !RowRepairer.canRepair(table, condition)
                        && rowNames.containsAll(condition.columns())
                        && condition.columns().stream().allMatch(isFiltered))
                .toList();
        conditions.forEach(
                condition -> condition.columns().forEach(name -> indexByColumn.put(name, rowNames.indexOf(name))));
    }

    boolean dependsOnColumn(String name) {
        return indexByColumn.containsKey(name);
    }

    /** A condition with a null in one of its columns is ignored, since that column may not have been filled yet. */
    public boolean acceptsRow(@Nullable Object[] row) {
        if (conditions.isEmpty()) {
            return true;
        }
        Map<String, @Nullable Object> values = new HashMap<>();
        indexByColumn.forEach((name, index) -> values.put(name, row[index]));
        return conditions.stream()
                .allMatch(condition -> condition.holdsFor(values)
                        || condition.columns().stream().anyMatch(name -> values.get(name) == null));
    }
}
