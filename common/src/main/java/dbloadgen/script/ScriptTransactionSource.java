package dbloadgen.script;

import dbloadgen.database.Session;
import dbloadgen.engine.ScheduledSlot;
import dbloadgen.engine.StopSignal;
import dbloadgen.engine.Transaction;
import dbloadgen.engine.TransactionSource;
import dbloadgen.language.EvaluationContext;
import dbloadgen.language.VariableTable;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Script;
import dbloadgen.model.Workload;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Supplies one worker's script executions. As in pgbench, variables keep their values from one execution to the next.
 */
final class ScriptTransactionSource implements TransactionSource {
    private final List<PreparedScript> preparedScripts;
    private final ScriptSelector scriptSelector;
    private final Workload workload;
    private final long clientId;
    private final RandomStream random;
    private final LongSupplier idGenerator;
    private final @Nullable EvaluationContext[] contextsByScript;
    private ScriptSelector.@Nullable ScriptInvocation currentInvocation;

    private long executionCount;
    private long successNanos;
    private StopSignal endSignal = new StopSignal();

    ScriptTransactionSource(
            List<PreparedScript> preparedScripts,
            ScriptSelector scriptSelector,
            Workload workload,
            int clientId,
            LongSupplier idGenerator) {
        this.preparedScripts = preparedScripts;
        this.scriptSelector = scriptSelector;
        this.workload = workload;
        this.clientId = clientId;
        this.random = new RandomStream(
                workload.seed().value() + workload.scriptConfig().nodeNumber(), clientId);
        this.idGenerator = idGenerator;
        this.contextsByScript = new EvaluationContext[preparedScripts.size()];
    }

    @Override
    public void prepareSession(Session session) throws SQLException {
        ScriptJobFactory.configureSession(session, workload.schema(), workload);
        session.getScriptChannel()
                .setProtocol(workload.scriptConfig().execution().protocol());
    }

    @Override
    public @Nullable Transaction nextTransaction(Session session, ScheduledSlot slot, StopSignal endSignal) {
        ScriptSelector.ScriptInvocation invocation =
                executionCount++ < workload.scriptConfig().execution().executionsPerWorker()
                        ? scriptSelector.nextInvocation(endSignal)
                        : null;
        this.endSignal = endSignal;
        currentInvocation = invocation;
        successNanos = -1;
        if (invocation == null) {
            return null;
        }
        PreparedScript preparedScript = preparedScripts.get(invocation.scriptIndex());
        VariableTable variableTable = preparedScript.getCompiledScript().variableTable();
        EvaluationContext context = contextsByScript[invocation.scriptIndex()];
        if (context == null) {
            Map<String, Object> initialValues =
                    new HashMap<>(preparedScript.getCompiledScript().script().variables());
            initialValues.put(Script.CLIENT_ID, clientId);
            context = new EvaluationContext(variableTable.createValueArray(initialValues), random, idGenerator);
            contextsByScript[invocation.scriptIndex()] = context;
        }
        for (Map.Entry<String, Object> variable : invocation.variables().entrySet()) {
            int variableSlot = variableTable.findSlot(variable.getKey());
            if (variableSlot >= 0) {
                context.values()[variableSlot] = variable.getValue();
            }
        }

        return new ScriptTransaction(
                preparedScript, context, invocation.variableSource(), scriptSelector.getRowConsumer(invocation));
    }

    @Override
    public List<HardChangeCount> onSuccess(long[] rowCounts, long serviceNanos) {
        successNanos = serviceNanos;
        return List.of();
    }

    @Override
    public void onSlotEnd(long serviceNanos) {
        if (currentInvocation != null && (successNanos >= 0 || !endSignal.isRaised())) {
            scriptSelector.onInvocationEnd(
                    currentInvocation, successNanos >= 0 ? successNanos : serviceNanos, successNanos >= 0);
        }
    }

    @Override
    public boolean abandonTransaction() {
        return true;
    }
}
