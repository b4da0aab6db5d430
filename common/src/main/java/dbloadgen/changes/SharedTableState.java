package dbloadgen.changes;

import dbloadgen.database.Database;
import dbloadgen.database.Session;
import dbloadgen.database.TableReader;
import dbloadgen.engine.Transaction;
import dbloadgen.model.BadInputException;
import dbloadgen.model.HardChange;
import dbloadgen.model.Seed;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import dbloadgen.model.WorkloadTable;
import dbloadgen.schema.AddedColumnStage;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The state of one table that all workers share. It is modified only while one worker holds the {@link HardChangeLock}
 * exclusively.
 */
final class SharedTableState {
    private final WorkloadTable workloadTable;
    private final Seed seed;
    private final int keyWidth;
    private final ForeignKeyGraph foreignKeyGraph;
    private final Map<AddedColumnStage, ChangeRowGenerator> generatorsByStage = new EnumMap<>(AddedColumnStage.class);
    private final long firstChangeNumber;
    private AddedColumnStage currentStage;
    private ChangeRowGenerator rowGenerator;
    private int truncateCount;

    SharedTableState(
            Session session, WorkloadTable workloadTable, Seed seed, int keyWidth, ForeignKeyGraph foreignKeyGraph)
            throws SQLException {
        if (workloadTable.hardChanges().isEnabled(HardChange.SCHEMA_CHANGE)
                && session.isInheritanceParent(workloadTable.table())) {
            throw new BadInputException("Other tables inherit from " + workloadTable.table()
                    + ", and schemaChange would alter them too. Set schemaChange to 0 for it.");
        }
        this.foreignKeyGraph = foreignKeyGraph;
        this.workloadTable = workloadTable;
        this.seed = seed;
        this.keyWidth = keyWidth;
        this.currentStage = queryStage(session, workloadTable.table());
        this.rowGenerator = getRowGeneratorForStage(currentStage);
        this.firstChangeNumber = rowGenerator.queryFirstChangeNumber(new TableReader(session, workloadTable.table()));
    }

    private static AddedColumnStage queryStage(Session session, Table table) throws SQLException {
        return AddedColumnStage.detectStage(table, new TableReader(session, table).readColumnTypes());
    }

    /** Generators are cached because sessions keep one prepared statement per template instance. */
    private ChangeRowGenerator getRowGeneratorForStage(AddedColumnStage stage) {
        return generatorsByStage.computeIfAbsent(
                stage, _ -> new ChangeRowGenerator(workloadTable, stage, seed, keyWidth, foreignKeyGraph));
    }

    WorkloadTable getWorkloadTable() {
        return workloadTable;
    }

    ChangeRowGenerator getRowGenerator() {
        return rowGenerator;
    }

    /** Returns a hash of the values that the update columns have in the row with {@code key}. */
    long queryRowHash(Session session, Object[] key) throws SQLException {
        long[] hash = {0};
        new TableReader(session, workloadTable.table())
                .findRows(
                        List.<Object[]>of(key),
                        workloadTable.updateColumns(),
                        row -> Arrays.stream(row)
                                .filter(Objects::nonNull)
                                .forEach(value ->
                                        hash[0] = StableHash.combineHash(hash[0], ValueText.formatValue(value))));
        return hash[0];
    }

    long getFirstChangeNumber() {
        return firstChangeNumber;
    }

    int getTruncateCount() {
        return truncateCount;
    }

    Transaction createExclusiveTransaction(HardChange pattern, Session workerSession) throws SQLException {
        Database database = workerSession.getDatabase();
        Table table = workloadTable.table();
        AddedColumnStage initialStage = currentStage;
        return pattern == HardChange.TRUNCATE
                ? new Transaction.TableStatement(
                        table,
                        true,
                        workerSession.excludeChildTables(database.buildTruncateSql(table), table),
                        _ -> true)
                : new Transaction.TableStatement(
                        table,
                        false,
                        initialStage.buildTransitionDdl(database, table),
                        session -> queryStage(session, table) == initialStage);
    }

    void onHardChangeCommitted(HardChange pattern) {
        if (pattern == HardChange.TRUNCATE) {
            truncateCount++;
        } else if (pattern == HardChange.SCHEMA_CHANGE) {
            currentStage = currentStage.getNextStage();
            rowGenerator = getRowGeneratorForStage(currentStage);
        }
    }
}
