package dbloadgen.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dbloadgen.initializer.ForeignKeyValidator;
import dbloadgen.initializer.RowGenerationPlan;
import dbloadgen.initializer.WorkloadRowGenerators;
import dbloadgen.model.Column;
import dbloadgen.model.ForeignKey;
import dbloadgen.model.InitialRows;
import dbloadgen.model.InputLimits;
import dbloadgen.model.LoadOrder;
import dbloadgen.model.NameSuggester;
import dbloadgen.model.Seed;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import dbloadgen.model.WorkloadTable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the foreign keys between a workload's tables, and validates that the tables can be preloaded and changed
 * together.
 */
final class ForeignKeyResolver {
    private final List<TableListParser.UnlinkedTable> unlinkedTables;
    private final Seed seed;
    private final ConfigErrors errors;
    private final Map<String, WorkloadTable> linkedTables = new LinkedHashMap<>();
    private final Set<String> appliedFanOutTables = new HashSet<>();

    ForeignKeyResolver(List<TableListParser.UnlinkedTable> unlinkedTables, Seed seed, ConfigErrors errors) {
        this.unlinkedTables = unlinkedTables;
        this.seed = seed;
        this.errors = errors;
        int initialErrorCount = errors.getErrorCount();
        for (TableListParser.UnlinkedTable unlinkedTable : unlinkedTables) {
            Table table = unlinkedTable.workloadTable().table();
            List<ForeignKey> foreignKeys = unlinkedTable.tableParser().getForeignKeys().stream()
                    .flatMap(foreignKey -> resolveForeignKey(table, foreignKey).stream())
                    .toList();
            linkedTables.put(
                    table.name(),
                    unlinkedTable
                            .workloadTable()
                            .withTable(table.withConstraints(table.constraints()
                                            .withKeys(table.constraints().uniqueConstraints(), foreignKeys))
                                    .clearForeignKeyInitializers()));
        }
        if (errors.getErrorCount() == initialErrorCount) {
            unlinkedTables.forEach(this::applyFanOut);
            validateChanges();
            validatePreload();
        }
    }

    List<WorkloadTable> getTables() {
        return List.copyOf(linkedTables.values());
    }

    private WorkloadTable getLinkedTable(TableListParser.UnlinkedTable unlinkedTable) {
        return requireNonNull(
                linkedTables.get(unlinkedTable.workloadTable().table().name()));
    }

    /** Finds a table by its name in the database, or else by its name in the workload file. */
    private Optional<TableListParser.UnlinkedTable> findTable(String name) {
        return unlinkedTables.stream()
                .filter(unlinkedTable ->
                        unlinkedTable.workloadTable().table().name().equalsIgnoreCase(name))
                .findFirst()
                .or(() -> unlinkedTables.stream()
                        .filter(unlinkedTable -> unlinkedTable.entryName().equals(name))
                        .findFirst());
    }

    private Optional<ForeignKey> resolveForeignKey(
            Table table, ConstraintConfigParser.UnresolvedForeignKey foreignKey) {
        SourceLocation location = foreignKey.parentName().location();
        TableListParser.UnlinkedTable unlinkedParent =
                findTable(foreignKey.parentName().value()).orElse(null);
        if (unlinkedParent == null) {
            errors.addError(
                    location,
                    "references is "
                            + ValueText.quoteForMessage(foreignKey.parentName().value())
                            + ", but the workload has no table of that name. "
                            + NameSuggester.formatSuggestion(
                                    foreignKey.parentName().value(),
                                    unlinkedTables.stream()
                                            .map(TableListParser.UnlinkedTable::entryName)
                                            .toList()));
            return Optional.empty();
        }
        Table parentTable = unlinkedParent.workloadTable().table();
        List<Column> parentColumns = foreignKey.parentColumns().isEmpty()
                ? parentTable.keyColumns()
                : unlinkedParent.tableParser().resolveWritableColumns(foreignKey.parentColumns());
        List<String> parentColumnNames =
                parentColumns.stream().map(Column::name).toList();
        String errorMessage = validateReference(table.getColumns(foreignKey.columns()), parentTable, parentColumns);
        if (errorMessage != null) {
            errors.addError(location, errorMessage);
            return Optional.empty();
        }
        // MySQL requires the columns in the order of the parent's index.
        List<String> orderedParentColumns = streamUniqueKeys(parentTable)
                .filter(uniqueColumns -> Set.copyOf(uniqueColumns).equals(Set.copyOf(parentColumnNames)))
                .findFirst()
                .orElseThrow();
        return Optional.of(new ForeignKey(
                foreignKey.name(),
                orderedParentColumns.stream()
                        .map(name -> foreignKey.columns().get(parentColumnNames.indexOf(name)))
                        .toList(),
                parentTable.schema(),
                parentTable.name(),
                orderedParentColumns));
    }

    private static Stream<List<String>> streamUniqueKeys(Table table) {
        return Stream.concat(
                table.keyless() ? Stream.empty() : Stream.of(table.getKeyColumnNames()),
                table.constraints().uniqueConstraints().stream());
    }

    private static @Nullable String validateReference(
            List<Column> childColumns, Table parentTable, List<Column> parentColumns) {
        Set<String> parentColumnNames = parentColumns.stream().map(Column::name).collect(toSet());
        if (streamUniqueKeys(parentTable)
                .noneMatch(uniqueColumns -> Set.copyOf(uniqueColumns).equals(parentColumnNames))) {
            return "the referenced columns "
                    + parentColumns.stream().map(Column::name).toList() + " are neither the primary key of \""
                    + parentTable.name() + "\" nor unique. List them in that table's keyColumns or unique.";
        } else if (childColumns.size() != parentColumns.size()) {
            return "this foreign key has " + childColumns.size() + " column(s), but references " + parentColumns.size()
                    + " of \"" + parentTable.name() + "\". List one column for each referenced column.";
        }
        for (int i = 0; i < childColumns.size(); i++) {
            if (parentColumns.get(i).nullPct() > 0) {
                return "the referenced column \"" + parentColumns.get(i).name() + "\" of \"" + parentTable.name()
                        + "\" has nullPct "
                        + ValueText.formatDecimal(parentColumns.get(i).nullPct())
                        + ", but a foreign key cannot reference NULL. Remove that column's nullPct.";
            } else if (!childColumns
                    .get(i)
                    .type()
                    .toNational()
                    .equals(parentColumns.get(i).type().toNational())) {
                return "column \"%s\" is %s, but \"%s\" of \"%s\" is %s. Use the same type for both columns."
                        .formatted(
                                childColumns.get(i).name(),
                                childColumns.get(i).type(),
                                parentColumns.get(i).name(),
                                parentTable.name(),
                                parentColumns.get(i).type());
            }
        }
        return null;
    }

    /**
     * Applies the table's {@code fanOut}, and returns its initial rows. If {@code preload} is absent, the row count is
     * the first fan-out times the row count of that parent.
     */
    private InitialRows applyFanOut(TableListParser.UnlinkedTable unlinkedTable) {
        WorkloadTable workloadTable = getLinkedTable(unlinkedTable);
        YamlMappingReader tableEntry = unlinkedTable.tableEntry();
        if (tableEntry.getNode("fanOut") != null && appliedFanOutTables.add(unlinkedTable.entryName())) {
            Map<ForeignKey, Long> fanOuts = parseFanOuts(tableEntry, workloadTable.table());
            if (!(workloadTable.initialRows() instanceof InitialRows.Generated generatedRows)) {
                tableEntry.reportError(
                        "fanOut",
                        "fanOut requires generated rows, but table \""
                                + workloadTable.table().name()
                                + "\" is preloaded from data or by the TPC-H generator. Remove fanOut, or generate the rows by setting preload to a row count.");
                return workloadTable.initialRows();
            }
            long rowCount = tableEntry.getNode("preload") != null
                    ? generatedRows.rowCount()
                    : fanOuts.entrySet().stream()
                            .findFirst()
                            .map(firstFanOut -> (long) Math.min(
                                    InputLimits.MAX_ROWS,
                                    (double) firstFanOut.getValue()
                                            * applyFanOut(findTable(firstFanOut
                                                                    .getKey()
                                                                    .parentTable())
                                                            .orElseThrow())
                                                    .rowCount()))
                            .orElse(0L);
            linkedTables.put(
                    workloadTable.table().name(),
                    workloadTable.withInitialRows(new InitialRows.Generated(rowCount, fanOuts)));
        }
        return getLinkedTable(unlinkedTable).initialRows();
    }

    /**
     * A number applies to the first foreign key. A mapping identifies each foreign key by its parent table or its first
     * column.
     */
    private static Map<ForeignKey, Long> parseFanOuts(YamlMappingReader tableEntry, Table table) {
        Map<String, ForeignKey> foreignKeysByName = new LinkedHashMap<>();
        table.getForeignKeys()
                .forEach(foreignKey -> List.of(
                                foreignKey.parentTable(), foreignKey.columns().getFirst())
                        .forEach(name -> foreignKeysByName.putIfAbsent(name, foreignKey)));
        Map<ForeignKey, Long> fanOuts = new LinkedHashMap<>();
        if (foreignKeysByName.isEmpty()) {
            tableEntry.reportError(
                    "fanOut",
                    "fanOut is set, but table \"" + table.name()
                            + "\" has no foreign key. Add one to foreignKeys, or remove fanOut.");
        } else if (tableEntry.getNode("fanOut") instanceof YamlNode.Mapping) {
            YamlMappingReader fanOutMapping = tableEntry.getMapping("fanOut", List.copyOf(foreignKeysByName.keySet()));
            tableEntry.getEntries("fanOut").keySet().stream()
                    .filter(foreignKeysByName::containsKey)
                    .forEach(name -> fanOuts.put(
                            requireNonNull(foreignKeysByName.get(name)),
                            fanOutMapping.getInteger(name, 1, InputLimits.MAX_ROWS, 1)));
        } else {
            fanOuts.put(table.getForeignKeys().getFirst(), tableEntry.getInteger("fanOut", 1, InputLimits.MAX_ROWS, 1));
        }
        return fanOuts;
    }

    private void validateChanges() {
        List<Table> allTables = getTables().stream().map(WorkloadTable::table).toList();
        List<ForeignKey> foreignKeys = allTables.stream()
                .flatMap(table -> table.getForeignKeys().stream())
                .toList();
        Set<String> parentNames =
                foreignKeys.stream().map(ForeignKey::parentTable).collect(toSet());
        for (TableListParser.UnlinkedTable unlinkedTable : unlinkedTables) {
            WorkloadTable workloadTable = getLinkedTable(unlinkedTable);
            RowGenerationPlan plan = new RowGenerationPlan(workloadTable.table(), allTables, seed);
            plan.validateUpdateColumns(workloadTable.updateColumns(), foreignKeys)
                    .ifPresent(message -> unlinkedTable.tableEntry().reportError("updateColumns", message));
            workloadTable
                    .findHardChangeConflict(
                            parentNames.contains(workloadTable.table().name()))
                    .ifPresent(message -> unlinkedTable.tableEntry().reportError("hardChanges", message));
            if (workloadTable.initialRows() instanceof InitialRows.Generated || workloadTable.receivesChanges()) {
                plan.getUnsatisfiedConstraints()
                        .forEach(
                                uniqueColumns -> errors.addError(
                                        unlinkedTable.tableParser().getLocation("unique"),
                                        "other constraints already determine all of the columns "
                                                + String.join(", ", uniqueColumns)
                                                + ", so they cannot be kept unique. Use an initializer with more distinct values for one of them, or remove the unique constraint."));
            }
        }
    }

    private void validatePreload() {
        List<TableListParser.UnlinkedTable> preloadedTables = unlinkedTables.stream()
                .filter(unlinkedTable -> getLinkedTable(unlinkedTable).initialRows() instanceof InitialRows.FromFile
                        || getLinkedTable(unlinkedTable).initialRows().rowCount() > 0)
                .toList();
        List<Table> cycle = new LoadOrder(preloadedTables.stream()
                        .map(unlinkedTable -> getLinkedTable(unlinkedTable).table())
                        .toList())
                .findCycle();
        if (!cycle.isEmpty()) {
            errors.addError(
                    findTable(cycle.getFirst().name())
                            .orElseThrow()
                            .tableParser()
                            .getLocation("foreignKeys"),
                    Stream.concat(cycle.stream(), Stream.of(cycle.getFirst()))
                                    .map(Table::name)
                                    .collect(joining(" -> ", "the tables ", ""))
                            + " form a cycle of NOT NULL foreign keys, so none can be loaded first. Make one of the foreign key columns nullable.");
        }
        for (ForeignKeyValidator.Conflict conflict : cycle.isEmpty()
                ? new ForeignKeyValidator(
                                getTables().stream().map(WorkloadTable::table).toList(), seed)
                        .findConflicts()
                : List.<ForeignKeyValidator.Conflict>of()) {
            TableListParser.UnlinkedTable unlinkedTable =
                    findTable(conflict.table().name()).orElseThrow();
            if (getLinkedTable(unlinkedTable).initialRows() instanceof InitialRows.Generated generatedRows
                    && generatedRows.rowCount() > 0) {
                errors.addError(
                        unlinkedTable.tableParser().getLocation("foreignKeys"),
                        "the foreign key on " + String.join(", ", conflict.key().columns()) + " " + conflict.reason()
                                + ", so no rows can be generated for it. Remove the foreign key, or supply the rows in data or dataFile.");
            }
        }
        // Counting the rows of a data file reads the whole file, so it is left to the commands that preload.
        boolean hasDataFile = preloadedTables.stream()
                .anyMatch(unlinkedTable -> getLinkedTable(unlinkedTable).initialRows() instanceof InitialRows.FromFile);
        WorkloadRowGenerators rowGenerators = new WorkloadRowGenerators(getTables(), seed);
        for (TableListParser.UnlinkedTable unlinkedTable : preloadedTables) {
            WorkloadTable workloadTable = getLinkedTable(unlinkedTable);
            boolean hasTpchParent = workloadTable.table().getForeignKeys().stream()
                    .anyMatch(foreignKey -> requireNonNull(linkedTables.get(foreignKey.parentTable()))
                                    .initialRows()
                            instanceof InitialRows.Tpch);
            if (hasTpchParent && !(workloadTable.initialRows() instanceof InitialRows.Tpch)) {
                unlinkedTable
                        .tableEntry()
                        .reportError(
                                "preload",
                                "table \"" + workloadTable.table().name()
                                        + "\" references a table with generator: tpch, but does not use that generator itself. Remove the foreign key.");
            } else if (workloadTable.initialRows() instanceof InitialRows.Generated
                    && (!hasDataFile || workloadTable.table().getForeignKeys().isEmpty())) {
                rowGenerators
                        .getGenerator(workloadTable)
                        .findCapacityError()
                        .ifPresent(message -> unlinkedTable
                                .tableEntry()
                                .reportError(
                                        unlinkedTable.tableEntry().getNode("preload") == null ? "fanOut" : "preload",
                                        message));
            }
        }
    }
}
