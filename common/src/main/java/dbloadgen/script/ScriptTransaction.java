package dbloadgen.script;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.database.ParameterizedSql;
import dbloadgen.database.ParameterizedSql.PipelineEnd;
import dbloadgen.database.ScriptChannel;
import dbloadgen.database.Session;
import dbloadgen.database.WriteBatch;
import dbloadgen.engine.StopSignal;
import dbloadgen.engine.Transaction;
import dbloadgen.language.EvaluationContext;
import dbloadgen.language.Instruction;
import dbloadgen.language.Instruction.StatementKind;
import dbloadgen.language.OperandConverter;
import dbloadgen.metrics.MetricsRecorder;
import dbloadgen.model.BadInputException;
import dbloadgen.model.WorkFailedException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One execution of a script. Statements are buffered until a result is needed or the transaction ends, and are then sent in one round trip. */
final class ScriptTransaction implements Transaction {
    private record StatementTime(String label, long nanos) {}

    /** Keeps a round trip small enough that client and server do not block on each other, and that an implicit transaction is not split. */
    private static final int MAX_STATEMENTS_PER_ROUND_TRIP = 128;

    private static final ParameterizedSql.BoundStatement BEGIN = ParameterizedSql.bindConstant("BEGIN");

    private final PreparedScript preparedScript;
    private final List<Instruction> instructions;
    private final EvaluationContext context;
    private final String variableSource;
    private final ScriptChanges changes = new ScriptChanges();
    private final StatementBatch batch;
    private final List<StatementTime> statementTimes = new ArrayList<>(0);

    /** The instruction at which a retry resumes, with {@code checkpointValues}. */
    private int checkpointIndex;

    private @Nullable Object[] checkpointValues;
    private int instructionIndex;
    private boolean inTransaction;
    private boolean inPipeline;
    private boolean rolledBack;

    /** Whether the caller has begun a transaction, and will end it. */
    private boolean inCallersTransaction;

    /** Whether a transaction that the script did not begin holds the session's settings. */
    private boolean inSetupTransaction;

    ScriptTransaction(
            PreparedScript preparedScript,
            EvaluationContext context,
            String variableSource,
            @Nullable QueryRowConsumer rowConsumer) {
        this.preparedScript = preparedScript;
        this.instructions = preparedScript.getCompiledScript().instructions();
        this.context = context;
        this.variableSource = variableSource;
        this.batch =
                new StatementBatch(preparedScript.getCompiledScript().variableTable(), context, changes, rowConsumer);
        this.checkpointValues = context.values().clone();
    }

    @Override
    public List<WriteBatch> writes() {
        return List.of();
    }

    @Override
    public boolean mayCommitChanges() {
        return true;
    }

    @Override
    public boolean isReplaceable() {
        return false;
    }

    @Override
    public Set<String> getOperationNames() {
        return Set.of(getScriptName());
    }

    @Override
    public long recordCompletion(long[] writeRowCounts, long latencyNanos, MetricsRecorder metrics) {
        recordEarlierCommits(metrics);
        metrics.recordOperation(getScriptName(), 1, latencyNanos);
        statementTimes.forEach(time -> metrics.getScriptRecorder().recordStatement(time.label(), time.nanos()));
        if (rolledBack) {
            metrics.getScriptRecorder().recordRollback(getScriptName());
        }
        return 1;
    }

    private String getScriptName() {
        return preparedScript.getCompiledScript().script().name();
    }

    @Override
    public String getErrorLocation() {
        return (variableSource.isEmpty() ? "" : variableSource + ": ")
                + preparedScript.getCompiledScript().script().sourceFile() + ":" + batch.getCurrentLine() + ": ";
    }

    /** Executes all statements in one snapshot, which it rolls back. The script's own BEGIN, COMMIT and ROLLBACK are skipped. */
    void executeInSnapshot(Session session, StopSignal endSignal) throws SQLException {
        inCallersTransaction = true;
        session.beginSnapshot();
        execute(session, endSignal);
        session.rollback();
    }

    @Override
    public long[] execute(Session session, StopSignal endSignal) throws SQLException {
        System.arraycopy(checkpointValues, 0, context.values(), 0, checkpointValues.length);
        changes.rollBack();
        batch.clearStatements();
        inTransaction = inCallersTransaction;
        inPipeline = false;
        inSetupTransaction = false;
        try {
            for (instructionIndex = checkpointIndex; instructionIndex < instructions.size(); instructionIndex++) {
                batch.setCurrentLine(instructions.get(instructionIndex).line());
                executeInstruction(instructions.get(instructionIndex), session.getScriptChannel(), endSignal);
            }
            if (inTransaction && !inCallersTransaction) {
                throw new BadInputException("the script ends inside a transaction. Add COMMIT");
            }
            flushStatements(session.getScriptChannel());
        } catch (BadInputException e) {
            throw new WorkFailedException(getErrorLocation() + e.getMessage() + ".");
        }
        return new long[0];
    }

    private void executeInstruction(Instruction instruction, ScriptChannel channel, StopSignal endSignal)
            throws SQLException {
        switch (instruction) {
            case Instruction.Sql sql -> {
                long startNanos = preparedScript.getExecution().reportsStatements() ? System.nanoTime() : 0;
                executeSql(sql, channel);
                if (preparedScript.getExecution().reportsStatements()) {
                    statementTimes.add(new StatementTime(
                            preparedScript.getLabel(instructionIndex), System.nanoTime() - startNanos));
                }
            }
            case Instruction.Assign assign ->
                context.values()[assign.slot()] = assign.value().evaluate(context);
            case Instruction.JumpUnless jump ->
                instructionIndex = OperandConverter.isTruthy(jump.condition().evaluate(context))
                        ? instructionIndex
                        : jump.targetIndex() - 1;
            case Instruction.Sleep sleep -> {
                flushStatements(channel);
                double sleepNanos = OperandConverter.toDouble(
                                requireNonNullElse(sleep.duration().evaluate(context), 0L))
                        * sleep.unitNanos();
                endSignal.sleepUnlessRaised(Duration.ofNanos((long) Math.max(0, sleepNanos)));
            }
            case Instruction.Pipeline pipeline -> {
                inPipeline = pipeline.isStart();
                if (!inTransaction || !preparedScript.getExecution().batchesStatements()) {
                    flushStatements(channel);
                }
            }
        }
    }

    private void executeSql(Instruction.Sql sql, ScriptChannel channel) throws SQLException {
        StatementKind kind = sql.info().kind();
        boolean endsTransaction = kind == StatementKind.COMMIT || kind == StatementKind.ROLLBACK;
        if (inCallersTransaction && (endsTransaction || kind == StatementKind.BEGIN)) {
            return;
        }
        if (endsTransaction) {
            inTransaction = false;
            flushStatements(channel, kind == StatementKind.COMMIT ? PipelineEnd.COMMIT : PipelineEnd.ROLLBACK);
            rolledBack |= kind == StatementKind.ROLLBACK;
        } else {
            submitStatement(sql, channel);
        }
    }

    private void submitStatement(Instruction.Sql sql, ScriptChannel channel) throws SQLException {
        ScriptStatement statement = preparedScript.getStatement(instructionIndex);
        // A round trip of its own would split an implicit transaction.
        boolean streams = batch.shouldStream(statement)
                && !inPipeline
                && !sql.joinedToNext()
                && (inTransaction || batch.getSize() == 0);
        enqueueStatement(statement, channel, streams);
        boolean canDefer = (inTransaction && preparedScript.getExecution().batchesStatements())
                || inPipeline
                || sql.joinedToNext();
        if (streams
                || !canDefer
                || batch.getSize() >= MAX_STATEMENTS_PER_ROUND_TRIP
                || (sql.capture() != null && !sql.joinedToNext())) {
            flushStatements(channel);
        }
    }

    private void enqueueStatement(ScriptStatement statement, ScriptChannel channel, boolean streams)
            throws SQLException {
        List<ParameterizedSql.BoundStatement> setup =
                inTransaction || inSetupTransaction ? List.of() : channel.listTransactionSetup();
        boolean isBegin = statement.instruction.info().kind() == StatementKind.BEGIN;
        if (isBegin) {
            inTransaction = true;
            batch.addStatement(statement);
        } else if (!setup.isEmpty()) {
            inSetupTransaction = true;
            batch.addSetup(BEGIN, statement);
        }
        setup.forEach(setting -> batch.addSetup(setting, statement));
        if (streams) {
            flushStatements(channel, PipelineEnd.NONE);
            batch.addStreamedStatement(statement);
            if (inSetupTransaction) {
                flushStatements(channel, PipelineEnd.NONE);
            }
        } else if (!isBegin) {
            batch.addStatement(statement);
        }
    }

    /** Sends the buffered statements, and commits them unless the script's transaction is open. */
    private void flushStatements(ScriptChannel channel) throws SQLException {
        flushStatements(
                channel,
                inTransaction ? PipelineEnd.NONE : inSetupTransaction ? PipelineEnd.COMMIT : PipelineEnd.IMPLICIT);
    }

    private void flushStatements(ScriptChannel channel, PipelineEnd pipelineEnd) throws SQLException {
        if (batch.getSize() == 0 && (pipelineEnd == PipelineEnd.NONE || pipelineEnd == PipelineEnd.IMPLICIT)) {
            return;
        }
        String captureError = batch.executeStatements(channel, pipelineEnd);
        if (pipelineEnd == PipelineEnd.ROLLBACK) {
            changes.rollBack();
        }
        if (pipelineEnd != PipelineEnd.NONE) {
            inSetupTransaction = false;
            saveCheckpoint();
        }
        if (captureError != null) {
            throw new BadInputException(captureError);
        }
    }

    private void saveCheckpoint() {
        changes.markCommitted();
        // If a sleep or the start of a pipeline triggered the flush, that instruction has not been executed yet.
        checkpointIndex =
                instructionIndex < instructions.size() && instructions.get(instructionIndex) instanceof Instruction.Sql
                        ? instructionIndex + 1
                        : instructionIndex;
        if (checkpointIndex < instructions.size()) {
            checkpointValues = context.values().clone();
        }
    }

    @Override
    public void recordEarlierCommits(MetricsRecorder metrics) {
        changes.recordCommittedChanges(metrics);
    }

    @Override
    public long countChangedRows(long[] writeRowCounts) {
        return changes.countCommittedChanges();
    }

    /** The replies to all statements before the commit have arrived, since the commit had a round trip of its own. */
    @Override
    public boolean resumeAfterCommit() {
        saveCheckpoint();
        return checkpointIndex < instructions.size();
    }
}
