package dbloadgen.schema;

import dbloadgen.database.CatalogReader;
import dbloadgen.database.Database;
import dbloadgen.database.RejectionClassifier;
import dbloadgen.database.Session;
import dbloadgen.initializer.RuleFitter;
import dbloadgen.language.ConditionParser;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.Condition;
import dbloadgen.model.GenericType;
import dbloadgen.model.Seed;
import dbloadgen.model.Table;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The check constraints, partition bounds and special unique indexes of a schema, parsed for each table on request. */
public final class CatalogRules {
    /** A check constraint. {@code copySql} is its condition for a copy of the table, and empty if it needs other objects. */
    public record Check(String name, String sql, String copySql, Condition condition) {}

    /**
     * A unique index that is partial or on expressions, or an exclusion constraint.
     *
     * @param uniqueColumns columns whose uniqueness satisfies it, or an empty list
     * @param condition what rows must meet besides; null if nothing satisfies it
     * @param predicateColumns the columns that determine whether a row is in the index
     */
    public record SpecialIndex(
            String name,
            List<String> uniqueColumns,
            @Nullable Condition condition,
            List<String> predicateColumns) {}

    /** Random text of this length is not expected to collide when its letter case is ignored. */
    private static final int CASE_INSENSITIVE_LENGTH = 9;

    private static final int MIN_UNIQUE_TEXT_LENGTH = 5;

    private final Database database;
    private final Seed seed;
    private final Map<String, List<List<String>>> checksByTable;
    private final Map<String, List<List<String>>> boundsByTable;
    private final Map<String, List<List<String>>> indexColumnsByTable;

    public CatalogRules(Session session, String schema, Seed seed) throws SQLException {
        CatalogReader catalog = new CatalogReader(session, schema);
        this.database = session.getDatabase();
        this.seed = seed;
        this.checksByTable = catalog.groupRowsByTable(database.getCheckConstraintsQuery());
        this.boundsByTable = catalog.groupRowsByTable(database.getPartitionBoundsQuery());
        this.indexColumnsByTable = catalog.groupRowsByTable(database.getSpecialIndexesQuery());
    }

    private ConditionParser createParser(Table table) {
        return new ConditionParser(table.columns(), database.hasBackslashEscapes(), seed.referenceDate());
    }

    public List<Check> parseChecks(Table table) {
        return checksByTable.getOrDefault(table.name(), List.of()).stream()
                .map(row -> {
                    String sql = database.unescapeCatalogSql(row.get(2));
                    return new Check(
                            row.get(1),
                            sql,
                            database.unescapeCatalogSql(row.get(3)),
                            createParser(table).parseCheck(sql));
                })
                .toList();
    }

    /** Returns a fitter that has the table's check constraints and partition bounds. */
    public RuleFitter createFitter(Table table) {
        RuleFitter fitter = new RuleFitter(seed);
        parseChecks(table).forEach(check -> fitter.addCondition(check.name(), check.condition()));
        List<Condition> partitions = boundsByTable.getOrDefault(table.name(), List.of()).stream()
                .map(row -> createParser(table).parseCheck(database.unescapeCatalogSql(row.get(1))))
                .toList();
        fitter.addCondition(
                RejectionClassifier.PARTITION_BOUNDS,
                partitions.isEmpty() ? Condition.All.ALWAYS : Condition.combineAny(partitions));
        return fitter;
    }

    public List<SpecialIndex> parseSpecialIndexes(Table table) {
        return indexColumnsByTable.getOrDefault(table.name(), List.of()).stream()
                .collect(Collectors.groupingBy(row -> row.get(1), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(rows -> parseIndex(table, rows))
                .toList();
    }

    /** An index on columns with many values is satisfied by making them unique in all rows. Otherwise rows are kept out of a partial index. */
    private SpecialIndex parseIndex(Table table, List<List<String>> rows) {
        ConditionParser parser = createParser(table);
        String name = rows.getFirst().get(1);
        String predicate = rows.getFirst().get(3);
        List<Column> columns = rows.stream()
                .flatMap(row -> parser.findIndexedColumn(database.unescapeCatalogSql(row.get(2))).stream())
                .distinct()
                .filter(column -> column.type().generic() != GenericType.JSON)
                .toList();
        List<String> names = columns.stream().map(Column::name).toList();
        Condition exclusion = predicate.isEmpty() ? null : parser.parseCheck("(" + predicate + ") IS NOT TRUE");
        List<String> predicateColumns = exclusion == null ? List.of() : exclusion.columns();
        boolean onlyOmitsNulls = predicate.contains("IS NOT NULL") && names.containsAll(predicateColumns);
        if (columns.stream().noneMatch(column -> hasManyValues(table, column))
                && exclusion != null
                && !onlyOmitsNulls
                && !(exclusion instanceof Condition.Unsupported)
                && !predicateColumns.isEmpty()) {
            return new SpecialIndex(name, List.of(), exclusion, predicateColumns);
        } else if (columns.size() < rows.size() && columns.stream().noneMatch(column -> hasManyValues(table, column))) {
            return new SpecialIndex(name, List.of(), null, predicateColumns);
        }
        boolean ignoresCase =
                rows.stream().anyMatch(row -> row.get(2).matches("(?is).*(lower|upper|lcase|ucase)\\(.*"));
        return new SpecialIndex(
                name,
                names,
                Condition.combineAll(columns.stream()
                        .filter(column -> ignoresCase
                                && column.type().getFamily() == GenericType.Family.TEXT
                                && column.type().length() < CASE_INSENSITIVE_LENGTH
                                && !table.isDeterminedByParent(column.name()))
                        .map(column ->
                                parser.parseCheck("%1$s = upper(%1$s)".formatted(database.quoteName(column.name()))))
                        .toList()),
                predicateColumns);
    }

    private static boolean hasManyValues(Table table, Column column) {
        ColumnType type = column.type();
        return !table.isDeterminedByParent(column.name())
                && column.attributes().allowedValues().isEmpty()
                && switch (type.getFamily()) {
                    case TEXT, BINARY -> type.length() >= MIN_UNIQUE_TEXT_LENGTH;
                    case INTEGER, DECIMAL ->
                        type.getMaxValue().compareTo(BigDecimal.valueOf(Short.MAX_VALUE * 2L + 1)) > 0;
                    case DATETIME, DOUBLE -> true;
                    case BOOLEAN, DATE, TIME, FLOAT -> false;
                };
    }
}
