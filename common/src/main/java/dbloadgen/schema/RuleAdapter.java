package dbloadgen.schema;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dbloadgen.database.CatalogReader;
import dbloadgen.database.CatalogTable;
import dbloadgen.database.RuleQueries;
import dbloadgen.database.Session;
import dbloadgen.database.TableReader;
import dbloadgen.database.TriggerCatalog;
import dbloadgen.initializer.InitializerRegistry;
import dbloadgen.initializer.RuleFitter;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ChangeMix;
import dbloadgen.model.Column;
import dbloadgen.model.HardChangeSettings;
import dbloadgen.model.InitialRows;
import dbloadgen.model.LoadOrder;
import dbloadgen.model.Table;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Adapts the tables that a preload or a run generates rows for to the checks, partitions, special indexes and triggers in the catalog. */
public final class RuleAdapter {
    /** An explicit initializer is replaced if fewer of its values are valid. */
    private static final double MIN_PASS_FRACTION = 0.5;

    private static final int MAX_UNIQUE_TEXT_LENGTH = 32;

    private final Session session;
    private final CatalogReader catalog;
    private final Workload workload;
    private final List<Table> ownedTables;
    private final Consumer<String> noteConsumer;
    private final List<TriggerCatalog.SideEffect> sideEffects;
    private @Nullable CatalogRules catalogRules;

    RuleAdapter(Session session, Workload workload, List<Table> ownedTables, Consumer<String> noteConsumer)
            throws SQLException {
        this.session = session;
        this.catalog = new CatalogReader(session, workload.schema());
        this.ownedTables = ownedTables;
        this.noteConsumer = noteConsumer;
        List<WorkloadTable> tables = new ArrayList<>();
        for (WorkloadTable workloadTable : workload.tables()) {
            tables.add(removeMissingKey(workloadTable));
        }
        this.workload = workload.withTables(tables);
        this.sideEffects = new TriggerCatalog(session, workload.schema()).listSideEffects();
    }

    /** An imported table with nothing to find rows by has a generated key in its file, but not in the original. */
    private WorkloadTable removeMissingKey(WorkloadTable workloadTable) throws SQLException {
        Table table = workloadTable.table();
        if (!table.keyless()
                || !table.hasGeneratedKey()
                || workloadTable.initialRows() instanceof InitialRows.Inline
                || workloadTable.initialRows() instanceof InitialRows.FromFile
                || new TableReader(session, table).readColumnTypes().containsKey(Column.GENERATED_KEY.name())) {
            return workloadTable;
        }
        noteConsumer.accept(
                "Table " + table.name() + " has no column by which a row can be found, so it gets only inserts.");
        return new WorkloadTable(
                table.withoutGeneratedKey(),
                workloadTable.initialRows(),
                List.of(),
                !workloadTable.receivesChanges(),
                new ChangeMix(100, 0, 0),
                workloadTable.loadProfile(),
                HardChangeSettings.NONE);
    }

    /** Returns the workload to preload. */
    public Workload adaptForPreload() throws SQLException {
        List<WorkloadTable> tables = new ArrayList<>();
        Predicate<WorkloadTable> isLoaded =
                workloadTable -> workloadTable.initialRows().rowCount() > 0;
        for (WorkloadTable workloadTable : workload.tables()) {
            Table table = workloadTable.table();
            boolean generatesRows =
                    isLoaded.test(workloadTable) && workloadTable.initialRows() instanceof InitialRows.Generated;
            boolean hasChildren = workload.getTableDefinitions().stream()
                    .flatMap(child -> child.getForeignKeys().stream())
                    .anyMatch(key -> key.referencesTable(table));
            if (generatesRows && !hasChildren && reportFillingTrigger(table, isLoaded, "rows")) {
                tables.add(workloadTable.withInitialRows(new InitialRows.Generated(0, Map.of())));
            } else if (generatesRows && !ownedTables.contains(table)) {
                List<CatalogTable.CatalogColumn> catalogColumns = catalog.readColumns(table.name());
                tables.add(adaptTable(
                        workloadTable.withTable(
                                AdaptedWorkload.removeGeneratedColumns(table, catalogColumns, table::isConstrained)),
                        false));
            } else {
                boolean completesFile = workloadTable.initialRows() instanceof InitialRows.FromFile fromFile
                        && !fromFile.file().scanFile().missingColumns().isEmpty();
                tables.add(generatesRows || completesFile ? adaptTable(workloadTable, false) : workloadTable);
            }
        }
        return adaptHypertables(workload.withTables(tables));
    }

    /**
     * Returns the tables in a cycle of foreign keys whose column is NOT NULL in the catalog, although their file allows NULL. They must be loaded without foreign key checks.
     *
     * @throws BadInputException if the database does not allow that
     */
    public Set<String> findNotNullCycles() throws SQLException {
        List<Table> loadedTables = workload.tables().stream()
                .filter(workloadTable -> workloadTable.initialRows().rowCount() > 0)
                .map(WorkloadTable::table)
                .toList();
        LoadOrder loadOrder = new LoadOrder(loadedTables);
        Set<String> tableNames = new HashSet<>();
        for (Table table : loadedTables) {
            List<String> deferredColumns = loadOrder.getDeferredKeys(table).stream()
                    .flatMap(key -> table.getOptionalColumns(key).stream())
                    .toList();
            for (CatalogTable.CatalogColumn column : deferredColumns.isEmpty() || ownedTables.contains(table)
                    ? List.<CatalogTable.CatalogColumn>of()
                    : catalog.readColumns(table.name())) {
                if (!column.nullable() && deferredColumns.contains(column.name())) {
                    if (session.getDatabase().buildForeignKeyChecksSql(false).isEmpty()) {
                        throw new BadInputException(
                                "Column " + column.name() + " of table " + table
                                        + " is NOT NULL and in a cycle of foreign keys, so no table of the cycle can be loaded first. Allow NULL in it, or load those tables yourself.");
                    }
                    tableNames.add(table.name());
                }
            }
        }
        return tableNames;
    }

    /** Returns the workload to run, after the other adaptations of {@link AdaptedWorkload}. */
    public AdaptedWorkload adaptForRun() throws SQLException {
        List<WorkloadTable> changedTables = workload.tables().stream()
                .map(workloadTable -> workloadTable.receivesChanges()
                                && reportFillingTrigger(
                                        workloadTable.table(), WorkloadTable::receivesChanges, "changes")
                        ? workloadTable.withoutChanges()
                        : workloadTable)
                .toList();
        AdaptedWorkload adapted = AdaptedWorkload.fromCatalog(session, workload.withTables(changedTables), ownedTables);
        List<WorkloadTable> tables = new ArrayList<>();
        for (WorkloadTable workloadTable : adapted.workload().tables()) {
            tables.add(workloadTable.receivesChanges() ? adaptTable(workloadTable, true) : workloadTable);
        }
        return new AdaptedWorkload(
                adaptHypertables(workload.withTables(tables)), adapted.incomingForeignKeys(), adapted.userTableNames());
    }

    /** Returns whether a trigger of another written table inserts into {@code table}, whose keys would collide with generated ones. Two tables that fill each other do not count. */
    private boolean reportFillingTrigger(Table table, Predicate<WorkloadTable> isWritten, String kindOfWork) {
        Optional<TriggerCatalog.SideEffect> trigger = sideEffects.stream()
                .filter(effect -> effect.inserts()
                        && effect.writesTable(table.name())
                        && sideEffects.stream()
                                .noneMatch(other -> other.inserts()
                                        && other.table().equals(table.name())
                                        && other.writesTable(effect.table()))
                        && workload.tables().stream()
                                .anyMatch(
                                        other -> other.table().name().equals(effect.table()) && isWritten.test(other)))
                .findFirst();
        trigger.ifPresent(effect -> noteConsumer.accept("Table " + table.name() + " gets no generated " + kindOfWork
                + ", because the trigger " + effect.name() + " of table " + effect.table() + " inserts into it."));
        return trigger.isPresent();
    }

    private WorkloadTable adaptTable(WorkloadTable workloadTable, boolean hasUpdates) throws SQLException {
        Table declared = workloadTable.table();
        boolean isPlain = ownedTables.stream().anyMatch(owned -> owned.name().equals(declared.name()))
                && !declared.constraints().clauses().restrictsRows();
        if (isPlain) {
            return workloadTable;
        }
        catalogRules =
                catalogRules != null ? catalogRules : new CatalogRules(session, workload.schema(), workload.seed());
        RuleFitter fitter = catalogRules.createFitter(declared);
        Table table = fitter.fitTable(
                addSpecialIndexes(declared, catalogRules.parseSpecialIndexes(declared), fitter), MIN_PASS_FRACTION);
        WorkloadTable adapted = workloadTable.withTable(table);
        Set<String> unsupportedNames = new TreeSet<>(table.getRules().unsupportedNames());
        if (hasUpdates) {
            adapted = addRelatedUpdateColumns(adapted);
            unsupportedNames.addAll(fitter.findUnverifiableNames(table, adapted.updateColumns()));
        }
        if (!unsupportedNames.isEmpty()) {
            noteConsumer.accept(
                    "Generated rows of table " + table.name() + " may violate " + String.join(", ", unsupportedNames)
                            + ", which DbLoadgen cannot satisfy by itself. Rows that the database rejects are skipped and counted. To avoid them, change the initializers.");
        }
        return adapted;
    }

    private WorkloadTable addRelatedUpdateColumns(WorkloadTable workloadTable) {
        List<Column> columns = RuleFitter.addRelatedColumns(workloadTable.table(), workloadTable.updateColumns());
        if (columns.size() > workloadTable.updateColumns().size()) {
            noteConsumer.accept("Updates of table " + workloadTable.table().name() + " also set "
                    + columns.stream()
                            .skip(workloadTable.updateColumns().size())
                            .map(Column::name)
                            .collect(joining(", "))
                    + ", because a constraint relates that to updateColumns.");
        }
        return workloadTable.withUpdateColumns(columns);
    }

    private static Table addSpecialIndexes(Table table, List<CatalogRules.SpecialIndex> indexes, RuleFitter fitter) {
        List<List<String>> uniqueKeys = new ArrayList<>(table.constraints().uniqueConstraints());
        for (CatalogRules.SpecialIndex index : indexes) {
            if (index.condition() == null) {
                fitter.addUnsupported(index.name());
            } else {
                fitter.addCondition(index.name(), index.condition());
                uniqueKeys.add(index.uniqueColumns());
            }
        }
        Table constrained = table.withConstraints(table.constraints()
                .withKeys(
                        uniqueKeys.stream()
                                .filter(key -> !key.isEmpty())
                                .distinct()
                                .toList(),
                        table.getForeignKeys()));
        // Prose cannot fill a unique column.
        return constrained.mapColumns(column -> constrained.isConstrained(column)
                        && requireNonNullElse(column.initializer(), "").startsWith("Prose")
                ? column.withInitializer(
                        "RandomString," + Math.min(column.type().length(), MAX_UNIQUE_TEXT_LENGTH))
                : column);
    }

    private Workload adaptHypertables(Workload adapted) throws SQLException {
        List<RuleQueries.Hypertable> hypertables = session.getDatabase().listHypertables(session, workload.schema());
        session.rollback();
        return adapted.withTables(adapted.tables().stream()
                .map(workloadTable -> hypertables.stream()
                        .filter(hypertable ->
                                hypertable.name().equals(workloadTable.table().name()))
                        .findFirst()
                        .map(hypertable -> workloadTable.withTable(adaptHypertable(workloadTable.table(), hypertable)))
                        .orElse(workloadTable))
                .toList());
    }

    /** The default timestamps, which span ten years, would make a chunk for almost every row. */
    private static Table adaptHypertable(Table table, RuleQueries.Hypertable hypertable) {
        return table.withConstraints(
                        table.constraints().withRules(table.getRules().withCompression(hypertable.compressed())))
                .mapColumns(column -> column.name().equals(hypertable.timeColumn())
                                && column.initializer() == null
                                && !table.isDeterminedByParent(column.name())
                        ? column.withInitializer(InitializerRegistry.findIncreasingInitializer(column.type()))
                        : column);
    }
}
