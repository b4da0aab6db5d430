package dbloadgen.schema;

import static java.util.Objects.requireNonNull;

import dbloadgen.database.CdcRequirements;
import dbloadgen.database.Database;
import dbloadgen.database.Session;
import dbloadgen.database.TableReader;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Table;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Creates, validates and drops a workload's tables. Each method validates all tables before it modifies any. */
public final class WorkloadSchema {
    /** The number of the workload's tables that existed, and how many of those were replicated. */
    public record DropResult(int tableCount, int replicatedCount) {}

    private final Session session;
    private final Database database;
    private final String schemaName;
    private final List<Table> tables;
    private final Table heartbeatTable;
    private final Workload workload;
    private final boolean force;

    /** Has an entry for each table that exists. */
    private final Map<Table, String> tableComments = new LinkedHashMap<>();

    private final Optional<String> schemaComment;

    /** Reads the current state from the catalog. Create a new instance after any DDL. */
    public WorkloadSchema(Session session, Workload workload, boolean force) throws SQLException {
        this.session = session;
        this.database = session.getDatabase();
        this.schemaName = workload.schema();
        this.tables = workload.getTableDefinitions();
        this.heartbeatTable = HeartbeatTable.createDefinition(schemaName);
        this.workload = workload;
        this.force = force;
        for (Table table : listTablesWithHeartbeat()) {
            session.queryValue(database.tableCommentQuery(), schemaName, table.name())
                    .ifPresent(comment -> tableComments.put(table, comment));
        }
        this.schemaComment = session.queryValue(database.schemaCommentQuery(), schemaName);
    }

    private List<Table> listTablesWithHeartbeat() {
        return schemaName.isEmpty()
                ? tables
                : Stream.concat(tables.stream(), Stream.of(heartbeatTable)).toList();
    }

    /** Returns the statements that {@link #createMissingTables} executes in an empty database. */
    public static List<String> buildDdl(Database database, Workload workload) {
        List<String> statements =
                new ArrayList<>(database.buildCreateSchemaSql(workload.schema(), OwnershipMarker.SCHEMA_COMMENT));
        Stream.concat(
                        workload.tables().stream().map(WorkloadTable::table),
                        Stream.of(HeartbeatTable.createDefinition(workload.schema())))
                .forEach(table -> {
                    statements.addAll(database.buildCreateTableSql(
                            table, OwnershipMarker.forTable(table, true).toComment()));
                    table.indexes().forEach(index -> statements.add(database.buildCreateIndexSql(table, index)));
                    statements.addAll(workload.cdcReady() ? database.buildEnableCdcSql(table) : List.of());
                });
        ForeignKeyDdl.findForeignKeysToAdd(workload.getTableDefinitions(), workload.getTableDefinitions())
                .forEach(foreignKey ->
                        statements.add(database.buildAddForeignKeySql(foreignKey.getKey(), foreignKey.getValue())));
        return statements;
    }

    /** Creates the missing tables and returns their number. After an error, it drops the objects that it has created. */
    public int createMissingTables(Consumer<String> noteConsumer) throws SQLException {
        requireOwnership("use");
        requireMatchingDefinitions();
        List<Table> missingTables = listTablesWithHeartbeat().stream()
                .filter(table -> !tableComments.containsKey(table))
                .toList();
        new TableCreator(session, workload, schemaComment.isEmpty() || ownsSchema())
                .createTables(schemaComment.isEmpty(), missingTables, listTablesWithHeartbeat(), noteConsumer);
        return (int) missingTables.stream().filter(tables::contains).count();
    }

    /** Returns those of the existing tables that dropping would remove from replication. */
    public Map<Table, CdcRequirements.TableReplication> findReplicatedTables() throws SQLException {
        Map<Table, CdcRequirements.TableReplication> replicatedTables = new HashMap<>();
        for (Table table : tableComments.keySet()) {
            database.findReplication(session, table).ifPresent(replication -> replicatedTables.put(table, replication));
        }
        return replicatedTables;
    }

    /** Drops the tables, and the schema if DbLoadgen created it and it is then empty.
     *
     * @param keepReplicated whether to empty replicated tables instead, since dropping would remove them from
     *     replication
     */
    public DropResult dropTables(boolean keepReplicated) throws SQLException {
        requireOwnership("drop");
        Map<Table, CdcRequirements.TableReplication> replicatedTables = findReplicatedTables();
        List<Table> tablesToEmpty = ForeignKeyDdl.sortChildrenFirst(tableComments.keySet().stream()
                .filter(table -> keepReplicated && replicatedTables.containsKey(table))
                .toList());
        for (Table table : tablesToEmpty) {
            if (TableMismatchDetector.findMismatch(session, table, findMarker(table))
                    .isPresent()) {
                throw new BadInputException(
                        "Table " + table + " no longer matches its file, and creating it again would"
                                + " remove it from replication. Run cleanup and init on both the source and the target, and add it to the pipeline again.");
            }
        }
        List<String> statements = new ArrayList<>();
        replicatedTables.values().stream()
                .filter(_ -> !keepReplicated)
                .forEach(replication -> statements.addAll(replication.removalSql()));
        statements.addAll(ForeignKeyDdl.buildDropStatements(
                session,
                tableComments.keySet().stream()
                        .filter(table -> !tablesToEmpty.contains(table))
                        .toList(),
                tablesToEmpty));
        int firstEmptyingIndex = statements.size();
        Predicate<Table> isTruncated =
                table -> requireNonNull(replicatedTables.get(table)).replicatesTruncate();
        statements.addAll(database.buildTruncateSql(
                tablesToEmpty.stream().filter(isTruncated).toList()));
        tablesToEmpty.stream()
                .filter(isTruncated.negate())
                .forEach(table -> statements.add("DELETE FROM " + database.quoteName(table)));
        for (Table table : tablesToEmpty) {
            for (int i = firstEmptyingIndex; i < statements.size(); i++) {
                statements.set(i, session.excludeChildTables(statements.get(i), table));
            }
        }
        session.executeAndCommit(statements);
        if (tablesToEmpty.contains(heartbeatTable)) {
            getPreloadMarker().clearMarker();
        }
        String contentQuery = database.schemaContentQuery();
        String[] queryParameters = contentQuery
                .chars()
                .filter(character -> character == '?')
                .mapToObj(_ -> schemaName)
                .toArray(String[]::new);
        if (ownsSchema() && session.queryValue(contentQuery, queryParameters).isEmpty()) {
            session.executeAndCommit(List.of(database.buildDropSchemaSql(schemaName)));
        }
        return new DropResult(
                (int) tables.stream().filter(tableComments::containsKey).count(),
                (int) tables.stream().filter(replicatedTables::containsKey).count());
    }

    /** Creates the heartbeat table if it is missing, as in a schema whose tables DbLoadgen did not create. */
    public void ensureHeartbeatTable() throws SQLException {
        if (!tableComments.containsKey(heartbeatTable)) {
            new TableCreator(session, workload, ownsSchema())
                    .createTables(false, List.of(heartbeatTable), List.of(heartbeatTable), _ -> {});
        }
    }

    public PreloadMarker getPreloadMarker() {
        return new PreloadMarker(createEntry("preloading"));
    }

    public SetupVariables getSetupVariables() {
        return new SetupVariables(createEntry("initialized"), workload, database);
    }

    private CommentEntry createEntry(String kind) {
        return new CommentEntry(session, heartbeatTable, tableComments.getOrDefault(heartbeatTable, ""), kind, tables);
    }

    /** Returns the workload's tables that DbLoadgen created. */
    public List<Table> listOwnedTables() {
        return tables.stream().filter(table -> findMarker(table).isPresent()).toList();
    }

    /**
     * Throws a {@link BadInputException} if a table is missing, is not owned by DbLoadgen, or differs from its file.
     *
     * @param inMemory whether the database loses its data between commands, which changes the advice in the message
     */
    public void requireWritable(boolean inMemory) throws SQLException {
        requireTablesExist(inMemory);
        requireOwnership("write to");
        requireMatchingDefinitions();
    }

    /** Like {@link #requireWritable}, but checks only that the tables exist. */
    public void requireTablesExist(boolean inMemory) {
        List<Table> missingTables = tables.stream()
                .filter(table -> !tableComments.containsKey(table))
                .toList();
        if (!missingTables.isEmpty()) {
            throw new BadInputException("There is no table " + summarizeTableNames(missingTables)
                    + (inMemory
                            ? ": in-memory H2 loses its data when a command ends, so use end-to-end, or --connection-name h2file."
                            : ": run init first, or reset to create and fill the tables."));
        }
    }

    public void requireTablesEmpty(List<Table> tablesToLoad) throws SQLException {
        List<Table> nonEmptyTables = new ArrayList<>();
        for (Table table : tablesToLoad) {
            if (new TableReader(session, table).countRows(1) > 0) {
                nonEmptyTables.add(table);
            }
        }
        if (!nonEmptyTables.isEmpty()) {
            boolean allOwned =
                    nonEmptyTables.stream().allMatch(table -> findMarker(table).isPresent());
            throw new BadInputException("There are already rows in " + summarizeTableNames(nonEmptyTables)
                    + ": continue with run, or " + (allOwned ? "use reset to start again." : "delete them yourself."));
        }
    }

    /** Returns the adapter of {@code workload} to the actual constraints of its tables. */
    public RuleAdapter createAdapter(Workload workload, Consumer<String> noteConsumer) throws SQLException {
        return new RuleAdapter(session, workload, listOwnedTables(), noteConsumer);
    }

    private Optional<OwnershipMarker> findMarker(Table table) {
        return OwnershipMarker.parseComment(tableComments.getOrDefault(table, ""));
    }

    private boolean ownsSchema() {
        return schemaComment.flatMap(OwnershipMarker::parseComment).isPresent()
                || listTablesWithHeartbeat().stream()
                        .anyMatch(table -> findMarker(table)
                                .filter(OwnershipMarker::ownsSchema)
                                .isPresent());
    }

    private void requireOwnership(String action) {
        List<Table> unownedTables = tableComments.keySet().stream()
                .filter(table -> findMarker(table).isEmpty())
                .toList();
        if (!unownedTables.isEmpty() && !force) {
            throw new BadInputException("DbLoadgen did not create " + summarizeTableNames(unownedTables)
                    + ", so it will not " + action + (unownedTables.size() == 1 ? " it" : " them")
                    + ": choose another schema, or allow it with --force.");
        }
    }

    private void requireMatchingDefinitions() throws SQLException {
        List<String> errors = new ArrayList<>();
        for (Table table : tableComments.keySet()) {
            TableMismatchDetector.findMismatch(session, table, findMarker(table))
                    .ifPresent(difference ->
                            errors.add("Table " + table + " does not match its file (" + difference + "): "
                                    + (findMarker(table).isPresent()
                                            ? "run reset to create it again."
                                            : "edit the table file to match it.")));
        }
        if (!errors.isEmpty()) {
            throw new BadInputException(errors);
        }
    }

    private static String summarizeTableNames(List<Table> tables) {
        return tables.getFirst() + (tables.size() == 1 ? "" : " (and " + (tables.size() - 1) + " more)");
    }

    /** See {@link IdentityCounters#restartIdentities}. */
    public void restartIdentities() throws SQLException {
        IdentityCounters.restartIdentities(session, tables, listOwnedTables());
    }
}
