package dbloadgen.script;

import static java.util.Objects.requireNonNull;

import dbloadgen.config.ScriptCompiler;
import dbloadgen.database.Database;
import dbloadgen.language.CompiledScript;
import dbloadgen.language.Instruction;
import dbloadgen.model.Script;
import dbloadgen.model.ScriptExecution;
import dbloadgen.model.Workload;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A compiled script with its statements translated for one database. All workers share one instance. */
final class PreparedScript {
    /** Chooses how the changes of a statement are counted. */
    interface CountingPlanner {
        ChangeCounting planCounting(Instruction.Sql sql) throws SQLException;
    }

    private final CompiledScript compiledScript;
    private final ScriptExecution execution;
    private final @Nullable ScriptStatement[] statements;
    private final String[] labels;

    PreparedScript(
            Script script, Database database, Workload workload, ScriptExecution execution, CountingPlanner planner)
            throws SQLException {
        this.compiledScript = compileScript(script, database, workload);
        this.execution = execution;
        this.statements = new ScriptStatement[compiledScript.instructions().size()];
        this.labels = new String[statements.length];
        UnaryOperator<String> quoter = IdentifierQuoter.createQuoter(database, workload);
        for (int i = 0; i < statements.length; i++) {
            labels[i] = "";
            if (compiledScript.instructions().get(i) instanceof Instruction.Sql sql) {
                statements[i] = new ScriptStatement(
                        sql, planner.planCounting(sql), database, workload, execution.protocol(), quoter);
                labels[i] = script.name() + ":" + sql.line() + " " + sql.summary();
            }
        }
    }

    static CompiledScript compileScript(Script script, Database database, Workload workload) {
        return ScriptCompiler.compileScript(script, workload.seed(), database.hasBackslashEscapes());
    }

    CompiledScript getCompiledScript() {
        return compiledScript;
    }

    ScriptExecution getExecution() {
        return execution;
    }

    ScriptStatement getStatement(int instructionIndex) {
        return requireNonNull(statements[instructionIndex]);
    }

    Stream<ScriptStatement> streamStatements() {
        return Stream.of(statements).filter(Objects::nonNull);
    }

    /** Returns the name of a statement in the report. */
    String getLabel(int instructionIndex) {
        return labels[instructionIndex];
    }

    Stream<String> streamLabels() {
        return Stream.of(labels).filter(label -> !label.isEmpty());
    }

    /** Returns the location and the reason for each statement whose changes cannot be counted. */
    Stream<String> describeUncountedStatements() {
        return streamStatements()
                .flatMap(statement -> statement.counting instanceof ChangeCounting.Unavailable(String reason)
                        ? Stream.of(
                                "the statement at " + compiledScript.script().sourceFile() + ":"
                                        + statement.instruction.line() + " cannot be counted, because " + reason)
                        : Stream.empty());
    }
}
