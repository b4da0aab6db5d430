package dbloadgen.script;

import dbloadgen.database.Database;
import dbloadgen.database.Failure;
import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.engine.StopSignal;
import dbloadgen.language.CompiledScript;
import dbloadgen.language.EvaluationContext;
import dbloadgen.model.BadInputException;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Script;
import dbloadgen.model.ScriptExecution;
import dbloadgen.model.WorkFailedException;
import dbloadgen.model.Workload;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs hooks and checks, outside a job. */
public final class SingleScriptRunner {
    private static final ScriptExecution DEFAULT_EXECUTION =
            new ScriptExecution(ScriptExecution.Protocol.AUTO, false, false, 1, Map.of());

    private final Workload workload;
    private final PreparedScript preparedScript;

    public SingleScriptRunner(Script script, Database database, Workload workload) throws SQLException {
        this.workload = workload;
        this.preparedScript =
                new PreparedScript(script, database, workload, DEFAULT_EXECUTION, _ -> new ChangeCounting.None());
    }

    /**
     * Runs {@code script} once on a dedicated connection.
     *
     * @param rowConsumer non-null for a check, which fails if row-level security would hide rows from it
     */
    public static void runScriptOnce(
            SessionFactory sessionFactory,
            Workload workload,
            Script script,
            @Nullable QueryRowConsumer rowConsumer,
            StopSignal stopSignal)
            throws SQLException {
        ScriptTransaction transaction =
                new SingleScriptRunner(script, sessionFactory.getDatabase(), workload).createTransaction(rowConsumer);
        try (Session session = sessionFactory.openDedicated(true)) {
            session.applySettings(
                    rowConsumer == null ? List.of() : session.getDatabase().getRejectRowFiltersSql());
            ScriptJobFactory.configureSession(session, workload.schema(), workload);
            transaction.execute(session, stopSignal);
        } catch (SQLException e) {
            if (rowConsumer != null && sessionFactory.getDatabase().classifyFailure(e) == Failure.ACCESS_DENIED) {
                throw new BadInputException(transaction.getErrorLocation() + "The check cannot read all of its data: "
                        + sessionFactory.describeError(e) + ". Connect as a user who can.");
            }
            throw new WorkFailedException(transaction.getErrorLocation() + sessionFactory.explainError(e));
        }
    }

    /** Configures a new {@code session} for {@link #runInSnapshot} on the tables in {@code schema}. */
    public void prepareSession(Session session, String schema) throws SQLException {
        session.applySettings(session.getDatabase().getRejectRowFiltersSql());
        ScriptJobFactory.configureSession(session, schema, workload);
    }

    /** Runs the script in one read-only snapshot. */
    public void runInSnapshot(Session session, QueryRowConsumer rowConsumer, StopSignal stopSignal)
            throws SQLException {
        createTransaction(rowConsumer).executeInSnapshot(session, stopSignal);
    }

    private ScriptTransaction createTransaction(@Nullable QueryRowConsumer rowConsumer) {
        CompiledScript compiledScript = preparedScript.getCompiledScript();
        return new ScriptTransaction(
                preparedScript,
                new EvaluationContext(
                        compiledScript
                                .variableTable()
                                .createValueArray(compiledScript.script().variables()),
                        new RandomStream(workload.seed().value(), 0),
                        new UniqueIdGenerator(workload.scriptConfig().nodeNumber())),
                "",
                rowConsumer);
    }
}
