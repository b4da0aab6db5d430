package dbloadgen.importer;

import dbloadgen.database.CatalogQueries;
import dbloadgen.database.CatalogReader;
import dbloadgen.database.CatalogTable;
import dbloadgen.database.RuleQueries;
import dbloadgen.database.Session;
import dbloadgen.database.TriggerCatalog;
import dbloadgen.initializer.InitializerRegistry;
import dbloadgen.initializer.RowRepairer;
import dbloadgen.initializer.RuleFitter;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnAttributes;
import dbloadgen.model.ColumnType;
import dbloadgen.model.Condition;
import dbloadgen.model.DdlClauses;
import dbloadgen.model.GenericType;
import dbloadgen.model.Seed;
import dbloadgen.model.SqlValues;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import dbloadgen.schema.CatalogRules;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Imports the checks, defaults, partitioning and special indexes of a schema's tables, and what triggers and hypertables mean for their columns. */
final class RuleImporter {
    private static final Pattern JSON_CHECK_PATTERN = Pattern.compile("(?s)json_valid\\(`(.+)`\\)");

    /** A name that the database has chosen may collide with the one that it chooses for another constraint of the copy. So may a column's name. */
    private static final Pattern AUTOMATIC_NAME_PATTERN = Pattern.compile("(?s).*_chk_\\d+|CONSTRAINT_\\p{XDigit}+");

    private final Session session;
    private final String schema;
    private final ImportWarnings warnings;
    private final CatalogRules catalogRules;
    private final TriggerCatalog triggers;
    private final Map<String, List<List<String>>> defaultsByTable;
    private final List<RuleQueries.Hypertable> hypertables;

    RuleImporter(Session session, String schema, ImportWarnings warnings) throws SQLException {
        this.session = session;
        this.schema = schema;
        this.warnings = warnings;
        this.hypertables = session.getDatabase().listHypertables(session, schema);
        this.catalogRules = new CatalogRules(session, schema, new Seed(0, LocalDate.now(ZoneOffset.UTC)));
        this.triggers = new TriggerCatalog(session, schema);
        this.defaultsByTable = new CatalogReader(session, schema)
                .groupRowsByTable(session.getDatabase().getDefaultsQuery());
    }

    /** Turns checks into value lists and JSON types, which must precede the import of foreign keys. */
    void importTypeChecks(ImportedTable table) {
        for (CatalogRules.Check check : catalogRules.parseChecks(table.toTable(schema))) {
            Matcher jsonMatcher = JSON_CHECK_PATTERN.matcher(check.sql());
            if (jsonMatcher.matches()
                    && table.columns.containsKey(jsonMatcher.group(1))
                    && table.getColumn(jsonMatcher.group(1)).type().generic().isLob()) {
                table.updateColumn(
                        jsonMatcher.group(1), column -> column.withType(ColumnType.fromGeneric(GenericType.JSON)));
            } else if (check.condition().columns().size() != 1 || !importValueList(table, check.condition())) {
                continue;
            }
            table.convertedChecks.add(check.sql());
        }
    }

    private static boolean importValueList(ImportedTable table, Condition condition) {
        Column column = table.getColumn(condition.columns().getFirst());
        List<String> values = new ArrayList<>();
        for (Condition alternative : condition instanceof Condition.Any any ? any.operands() : List.of(condition)) {
            if (!(alternative instanceof Condition.Comparison comparison)
                    || !comparison.operator().equals(Condition.Operator.EQUAL)
                    || !comparison.right().columns().isEmpty()) {
                return false;
            }
            Object constant = column.name().equals(comparison.left().columnName())
                    ? comparison.right().evaluateOperand(Map.of())
                    : null;
            Object value = constant == null ? null : SqlValues.toColumnValue(constant, column.type());
            if (value != null) {
                values.add(ValueText.formatValue(value));
            } else if (!comparison.left().observesNull() || !comparison.holdsFor(Map.of())) {
                return false;
            }
        }
        if (values.isEmpty()
                || column.attributes().identity()
                || column.type().generic() == GenericType.JSON
                || column.type().getFamily() == GenericType.Family.BINARY) {
            return false;
        }
        ColumnType type = column.type().generic().isLob()
                ? CatalogQueries.MappedType.createEnum(values).type()
                : column.type();
        table.columns.put(
                column.name(),
                new Column(
                        column.name(),
                        type,
                        column.nullable(),
                        null,
                        0,
                        0,
                        new ColumnAttributes(
                                false,
                                values,
                                column.attributes().nativeType(),
                                column.attributes().nullableInDatabase())));
        return true;
    }

    /** Imports the rest, when the table has its foreign keys but no initializers yet. */
    void importRules(ImportedTable table, CatalogTable catalogTable, boolean isPartitioned) throws SQLException {
        table.nonUpdatableColumns.addAll(triggers.findAssignedColumns(table.name, table.columns.keySet()));
        for (CatalogRules.SpecialIndex index : catalogRules.parseSpecialIndexes(table.toTable(schema))) {
            table.nonUpdatableColumns.addAll(index.predicateColumns());
            if (!index.uniqueColumns().isEmpty()
                    && table.streamUniqueColumnSets().noneMatch(index.uniqueColumns()::containsAll)) {
                new TableImporter(catalogTable, session.getDatabase(), warnings, table)
                        .addUniqueConstraint(index.uniqueColumns());
                warnings.removeWarning(TableImporter.SPECIAL_INDEX_WARNING, table, index.name());
                warnings.addWarning(
                        "unique index with a condition or an expression, now a plain unique constraint",
                        table,
                        index.name());
            }
        }
        DdlClauses partitioning =
                isPartitioned ? session.getDatabase().readPartitioning(session, schema, table.name) : DdlClauses.NONE;
        if (isPartitioned && partitioning.partitionBy() == null) {
            warnings.addWarning("partitioning", table.name);
        }
        table.clauses = new DdlClauses(
                selectChecks(table),
                selectDefaults(table, catalogTable),
                partitioning.partitionBy(),
                partitioning.partitions());
        hypertables.stream()
                .filter(hypertable -> hypertable.name().equals(table.name))
                .forEach(hypertable -> importHypertable(table, hypertable));
    }

    private List<DdlClauses.Check> selectChecks(ImportedTable table) {
        List<DdlClauses.Check> checks = new ArrayList<>();
        Set<String> usedNames = new HashSet<>();
        for (CatalogRules.Check check : catalogRules.parseChecks(table.toTable(schema))) {
            if (table.convertedChecks.contains(check.sql())) {
                continue;
            }
            if (check.copySql().isEmpty()
                    || !Collections.disjoint(check.condition().columns(), table.untypedColumns)) {
                warnings.addWarning("check that needs another function or type", table, check.name());
            } else {
                checks.add(new DdlClauses.Check(
                        usedNames.add(check.name())
                                        && !table.columns.containsKey(check.name())
                                        && !AUTOMATIC_NAME_PATTERN
                                                .matcher(check.name())
                                                .matches()
                                ? check.name()
                                : null,
                        check.copySql()));
            }
        }
        return checks;
    }

    private Map<String, String> selectDefaults(ImportedTable table, CatalogTable catalogTable) {
        Map<String, String> defaultsByColumn = new HashMap<>();
        defaultsByTable
                .getOrDefault(table.name, List.of())
                .forEach(row ->
                        defaultsByColumn.put(row.get(1), session.getDatabase().unescapeCatalogSql(row.get(2))));
        defaultsByColumn.values().removeIf(String::isEmpty);
        defaultsByColumn.keySet().removeAll(table.untypedColumns);
        catalogTable.columns().stream()
                .filter(column -> column.hasDefault() && !defaultsByColumn.containsKey(column.name()))
                .forEach(column -> warnings.addWarning("default", table, column.name()));
        return defaultsByColumn;
    }

    private void importHypertable(ImportedTable table, RuleQueries.Hypertable hypertable) {
        table.setupSql = hypertable.setupSql();
        table.nonUpdatableColumns.add(hypertable.timeColumn());
        table.updateColumn(
                hypertable.timeColumn(),
                column -> column.attributes().identity()
                        ? column
                        : column.withInitializer(InitializerRegistry.findIncreasingInitializer(column.type())));
        hypertable.policies().forEach(policy -> warnings.addWarning("TimescaleDB policy", table, policy));
    }

    /** Narrows the initializers to the checks and partition bounds, and determines which columns an update must set together. */
    void fitInitializers(ImportedTable table) {
        Table declared = table.toTable(schema)
                .mapColumns(column -> column.attributes().identity() && column.initializer() == null
                        ? column.withInitializer("Sequence")
                        : column);
        RuleFitter fitter = catalogRules.createFitter(declared);
        Table fitted = fitter.fitTable(declared, 1);
        table.unsupportedRules = fitted.getRules().unsupportedNames();
        table.updateGroups.clear();
        for (Column column : fitted.columns()) {
            if (!column.equals(declared.getColumn(column.name()))) {
                table.columns.put(column.name(), column);
            }
            List<Column> group = RuleFitter.addRelatedColumns(fitted, List.of(column));
            List<String> names = group.stream().map(Column::name).toList();
            if (!RowRepairer.isFixed(fitted, column)
                    && fitter.findUnverifiableNames(fitted, group).isEmpty()
                    && Collections.disjoint(names, table.nonUpdatableColumns)
                    && Collections.disjoint(names, fitter.getUnsupportedColumns())) {
                table.updateGroups.put(column.name(), names);
            }
        }
    }
}
