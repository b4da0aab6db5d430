package dbloadgen.script;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.database.ParameterizedSql;
import dbloadgen.database.ScriptChannel;
import dbloadgen.language.EvaluationContext;
import dbloadgen.language.Instruction;
import dbloadgen.language.Instruction.StatementKind;
import dbloadgen.language.SqlText;
import dbloadgen.language.VariableTable;
import dbloadgen.metrics.ChangeCounts;
import dbloadgen.model.ChangeKind;
import dbloadgen.model.InputLimits;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements of a script that await one round trip. It passes their results to the variables, the change counts and the row consumer. */
final class StatementBatch implements ParameterizedSql.ResultHandler {
    private enum Role {
        SCRIPT,
        SETUP,
        STATISTICS_BEFORE,
        STATISTICS_AFTER
    }

    /** {@code statement} is the script's own, which one of the other roles may precede or follow. */
    private record Entry(Role role, ScriptStatement statement, String table) {}

    private final List<ParameterizedSql.BoundStatement> boundStatements = new ArrayList<>();
    private final List<Entry> entries = new ArrayList<>();
    private final VariableTable variableTable;
    private final EvaluationContext context;
    private final ScriptChanges changes;
    private final @Nullable QueryRowConsumer rowConsumer;
    private final Map<String, ChangeCounts> statisticsChange = new HashMap<>(0);

    private List<String> columnNames = List.of();
    private List<List<@Nullable Object>> capturedColumns = List.of();
    private @Nullable String captureError;
    private boolean discardsRows;

    /** The line of the first statement that has not completed, or else of the last one. */
    private int currentLine;

    StatementBatch(
            VariableTable variableTable,
            EvaluationContext context,
            ScriptChanges changes,
            @Nullable QueryRowConsumer rowConsumer) {
        this.variableTable = variableTable;
        this.context = context;
        this.changes = changes;
        this.rowConsumer = rowConsumer;
    }

    int getSize() {
        return entries.size();
    }

    int getCurrentLine() {
        return currentLine;
    }

    void setCurrentLine(int line) {
        currentLine = line;
    }

    void clearStatements() {
        boundStatements.clear();
        entries.clear();
        statisticsChange.clear();
        discardsRows = false;
    }

    void addStatement(ScriptStatement statement) {
        ScriptStatement.Execution execution = statement.bindVariables(context);
        ParameterizedSql.BoundStatement statisticsQuery =
                statement.counting instanceof ChangeCounting.ByStatistics counting ? counting.query() : null;
        addEntry(new Entry(Role.STATISTICS_BEFORE, statement, ""), statisticsQuery);
        addEntry(new Entry(Role.SCRIPT, statement, execution.table()), execution.boundStatement());
        addEntry(new Entry(Role.STATISTICS_AFTER, statement, ""), statisticsQuery);
    }

    /** Adds a statement that the script does not have, on behalf of {@code statement}. */
    void addSetup(ParameterizedSql.BoundStatement setup, ScriptStatement statement) {
        addEntry(new Entry(Role.SETUP, statement, ""), setup);
    }

    private void addEntry(Entry entry, ParameterizedSql.@Nullable BoundStatement boundStatement) {
        if (boundStatement != null) {
            entries.add(entry);
            boundStatements.add(boundStatement);
        }
    }

    /** Returns whether the rows of {@code statement} may be too many to buffer, and are not needed. */
    boolean shouldStream(ScriptStatement statement) {
        return statement.mayReturnManyRows()
                && rowConsumer == null
                && statement.instruction.capture() == null
                && !(statement.counting instanceof ChangeCounting.ByStatistics);
    }

    /** Adds a statement whose rows are discarded as they arrive. It must be the only one. */
    void addStreamedStatement(ScriptStatement statement) {
        addStatement(statement);
        discardsRows = true;
    }

    /** Executes the statements, and returns the error of a capture or null. */
    @Nullable
    String executeStatements(ScriptChannel channel, ParameterizedSql.PipelineEnd pipelineEnd) throws SQLException {
        currentLine = entries.isEmpty()
                ? currentLine
                : entries.getFirst().statement().instruction.line();
        captureError = null;
        channel.executeStatements(boundStatements, pipelineEnd, this);
        clearStatements();
        return captureError;
    }

    @Override
    public boolean discardsRows() {
        return discardsRows;
    }

    @Override
    public boolean changesRows() {
        boolean changesRows = changes.hasUncommittedChanges();
        for (int i = 0; i < entries.size() && !changesRows; i++) {
            // Code that commits by itself must not be wrapped in a transaction.
            ChangeCounting counting = entries.get(i).statement().counting;
            changesRows = counting.mayChangeRows() && !(counting instanceof ChangeCounting.Unavailable);
        }
        return changesRows;
    }

    @Override
    public boolean needsRows(int statementIndex) {
        Entry entry = entries.get(statementIndex);
        return entry.role() == Role.SCRIPT
                ? rowConsumer != null
                        || entry.statement().instruction.capture() != null
                        || entry.statement().counting instanceof ChangeCounting.ByReturning
                : entry.role() != Role.SETUP;
    }

    @Override
    public boolean isUpsert(int statementIndex) {
        Entry entry = entries.get(statementIndex);
        return entry.role() == Role.SCRIPT && entry.statement().counting instanceof ChangeCounting.ByUpsertReply;
    }

    @Override
    public void onColumns(int statementIndex, List<String> names) {
        Entry entry = entries.get(statementIndex);
        Instruction.Capture capture = entry.statement().instruction.capture();
        columnNames = names;
        if (entry.role() != Role.SCRIPT || entry.statement().counting instanceof ChangeCounting.ByReturning) {
            return;
        } else if (capture == null) {
            requireNonNull(rowConsumer).acceptColumns(names);
        } else if (capture.mode() == Instruction.CaptureMode.ALL_ROWS) {
            capturedColumns = Stream.<List<@Nullable Object>>generate(ArrayList::new)
                    .limit(names.size())
                    .toList();
            IntStream.range(0, names.size()).forEach(i -> assignColumn(capture, i, capturedColumns.get(i)));
        }
    }

    @Override
    public void onRow(int statementIndex, @Nullable Object[] values) {
        Entry entry = entries.get(statementIndex);
        Instruction.Capture capture = entry.statement().instruction.capture();
        if (entry.role() != Role.SCRIPT) {
            addStatistics(values, entry.role() == Role.STATISTICS_BEFORE ? -1 : 1);
        } else if (entry.statement().counting instanceof ChangeCounting.ByReturning) {
            changes.addChanges(
                    entry.table(), Boolean.TRUE.equals(values[0]) ? ChangeKind.INSERT : ChangeKind.UPDATE, 1);
        } else if (capture == null) {
            requireNonNull(rowConsumer).acceptRow(values);
        } else {
            for (int i = 0; i < values.length; i++) {
                if (capture.mode() != Instruction.CaptureMode.ALL_ROWS) {
                    assignColumn(capture, i, SqlText.fromColumn(values[i]));
                } else if (capturedColumns.get(i).size() < InputLimits.MAX_LIST_SIZE) {
                    capturedColumns.get(i).add(values[i]);
                } else {
                    captureError = "\\lset takes at most " + InputLimits.MAX_LIST_SIZE + " rows";
                }
            }
        }
    }

    private void assignColumn(Instruction.Capture capture, int columnIndex, Object value) {
        int slot = variableTable.findSlot(capture.variablePrefix() + columnNames.get(columnIndex));
        if (slot >= 0) {
            context.values()[slot] = value;
        }
    }

    private void addStatistics(@Nullable Object[] row, int sign) {
        IntToLongFunction getCount = index -> sign * (Long) requireNonNullElse(row[index], 0L);
        statisticsChange.merge(
                String.valueOf(row[0]),
                new ChangeCounts(getCount.applyAsLong(1), getCount.applyAsLong(2), getCount.applyAsLong(3)),
                ChangeCounts::plus);
    }

    @Override
    public void onUpsert(int statementIndex, long insertCount, long updateCount) {
        changes.addChanges(entries.get(statementIndex).table(), ChangeKind.INSERT, insertCount);
        changes.addChanges(entries.get(statementIndex).table(), ChangeKind.UPDATE, updateCount);
    }

    @Override
    public void onComplete(int statementIndex, long rowCount) {
        Entry entry = entries.get(statementIndex);
        if (entry.role() == Role.SCRIPT) {
            completeStatement(entry, rowCount);
        } else if (entry.role() == Role.STATISTICS_AFTER
                && entry.statement().counting instanceof ChangeCounting.ByStatistics counting) {
            statisticsChange.forEach((table, counts) -> {
                long undoneCount = counting.hasSpeculativeInserts() ? counts.deletes() : 0;
                if (counts.getTotal() > 0) {
                    changes.addChanges(table, ChangeKind.INSERT, counts.inserts() - undoneCount);
                    changes.addChanges(table, ChangeKind.UPDATE, counts.updates());
                    changes.addChanges(table, ChangeKind.DELETE, counts.deletes() - undoneCount);
                }
            });
            statisticsChange.clear();
        }

        currentLine = statementIndex + 1 < entries.size()
                ? entries.get(statementIndex + 1).statement().instruction.line()
                : currentLine;
    }

    private void completeStatement(Entry entry, long rowCount) {
        Instruction.Sql sql = entry.statement().instruction;
        entry.statement().recordResultSize(rowCount);
        if (entry.statement().counting instanceof ChangeCounting.ByRowCount(ChangeKind kind)) {
            changes.addChanges(entry.table(), kind, rowCount);
        } else if (entry.statement().counting instanceof ChangeCounting.Unavailable) {
            changes.addUncountedStatement();
        } else if (entry.statement().counting instanceof ChangeCounting.ImplicitCommit) {
            changes.markCommitted();
        } else if (sql.info().kind() == StatementKind.SAVEPOINT) {
            changes.setSavepoint(sql.info().targetName());
        } else if (sql.info().kind() == StatementKind.ROLLBACK_TO) {
            changes.rollBackTo(sql.info().targetName());
        }
        if (sql.capture() != null && sql.capture().mode() == Instruction.CaptureMode.SINGLE_ROW && rowCount != 1) {
            captureError = "\\gset needs one row, but the query returned " + rowCount;
        }
    }
}
