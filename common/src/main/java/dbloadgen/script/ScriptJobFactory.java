package dbloadgen.script;

import dbloadgen.database.Database;
import dbloadgen.database.Session;
import dbloadgen.engine.Job;
import dbloadgen.language.CompiledScript;
import dbloadgen.language.OperandConverter;
import dbloadgen.metrics.ScriptRecorder;
import dbloadgen.model.BadInputException;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Schedule;
import dbloadgen.model.Script;
import dbloadgen.model.ScriptConfig;
import dbloadgen.model.Workload;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates the job for a workload's scripts. */
public final class ScriptJobFactory {
    private ScriptJobFactory() {}

    /**
     * Reads the whole parameter file, so that an invalid row is rejected before anything runs. A pipe cannot be read
     * twice and is skipped.
     */
    public static void validateParameterFile(Database database, Workload workload) {
        ScriptConfig.ParameterFileConfig parameterConfig =
                workload.scriptConfig().parameterFile();
        if (parameterConfig != null && parameterConfig.rereadable()) {
            try (ParameterFileReader reader = openParameterFile(
                    parameterConfig,
                    workload.scriptConfig().scripts().stream()
                            .map(script -> PreparedScript.compileScript(script, database, workload))
                            .toList())) {
                if (Stream.generate(reader::readRow).takeWhile(Objects::nonNull).count() == 0) {
                    throw new BadInputException(
                            parameterConfig.name() + ":1: there are no rows under the header. Add some.");
                }
            }
        }
    }

    /**
     * Creates the job that runs the scripts of {@code workload}.
     *
     * @param sharedSelector the selector for all workers, or null for each worker to sample scripts by weight
     */
    public static Job createJob(Session session, Workload workload, @Nullable ScriptSelector sharedSelector)
            throws SQLException {
        ScriptConfig scriptConfig = workload.scriptConfig();
        List<PreparedScript> preparedScripts = new ArrayList<>();
        ChangeCountingPlanner planner = new ChangeCountingPlanner(session);
        for (Script script : scriptConfig.scripts()) {
            preparedScripts.add(new PreparedScript(
                    script, session.getDatabase(), workload, scriptConfig.execution(), planner::planCounting));
        }
        ScriptConfig.ParameterFileConfig parameterConfig = scriptConfig.parameterFile();
        ParameterRowRouter router = parameterConfig == null
                ? null
                : new ParameterRowRouter(
                        () -> openParameterFile(
                                parameterConfig,
                                preparedScripts.stream()
                                        .map(PreparedScript::getCompiledScript)
                                        .toList()),
                        parameterConfig.routeBy() == null
                                ? null
                                : ParameterFileReader.toVariableName(parameterConfig.routeBy()));
        Schedule schedule = workload.runSettings().schedule();
        LongSupplier idGenerator = new UniqueIdGenerator(scriptConfig.nodeNumber());
        List<ScriptTransactionSource> sources = IntStream.range(0, schedule.getMaxWorkerCount())
                .mapToObj(workerId -> new ScriptTransactionSource(
                        preparedScripts,
                        sharedSelector != null ? sharedSelector : createWeightedSelector(workload, workerId, router),
                        workload,
                        workerId,
                        idGenerator))
                .toList();
        List<ScriptStatement> statements = preparedScripts.stream()
                .flatMap(PreparedScript::streamStatements)
                .toList();
        ScriptRecorder.Plan plan = new ScriptRecorder.Plan(
                scriptConfig.execution().reportsStatements()
                        ? preparedScripts.stream()
                                .flatMap(PreparedScript::streamLabels)
                                .toList()
                        : List.of(),
                scriptConfig.execution().rateLabels(),
                preparedScripts.stream()
                        .flatMap(PreparedScript::describeUncountedStatements)
                        .findFirst()
                        .orElse(null));
        return new Job(
                sources,
                statements.stream()
                        .flatMap(statement -> statement.findWrittenTable().stream())
                        .distinct()
                        .toList(),
                schedule,
                workload.seed().value(),
                new Job.ScriptSettings(
                        scriptConfig,
                        statements.stream().anyMatch(statement -> statement.counting.mayChangeRows()),
                        plan,
                        router));
    }

    private static ParameterFileReader openParameterFile(
            ScriptConfig.ParameterFileConfig parameterConfig, List<CompiledScript> scripts) {
        Set<String> requiredVariables =
                new HashSet<>(parameterConfig.routeBy() == null ? List.of() : List.of(parameterConfig.routeBy()));
        scripts.forEach(
                script -> requiredVariables.addAll(script.requiredVariables().keySet()));
        return new ParameterFileReader(parameterConfig, requiredVariables);
    }

    private static ScriptSelector createWeightedSelector(
            Workload workload, int workerId, @Nullable ParameterRowRouter router) {
        double[] cumulativeWeights = workload.scriptConfig().scripts().stream()
                .mapToDouble(Script::weight)
                .toArray();
        Arrays.parallelPrefix(cumulativeWeights, Double::sum);
        RandomStream random = new RandomStream(
                ~workload.seed().value() + workload.scriptConfig().nodeNumber(), workerId);
        IntSupplier scriptIndexSampler = () -> {
            double sample = random.nextDouble() * cumulativeWeights[cumulativeWeights.length - 1];
            int scriptIndex = 0;
            while (cumulativeWeights[scriptIndex] <= sample) {
                scriptIndex++;
            }
            return scriptIndex;
        };
        if (router == null) {
            return _ -> new ScriptSelector.ScriptInvocation(scriptIndexSampler.getAsInt(), 0, Map.of(), "");
        }
        ParameterRowRouter.WorkerQueue workerQueue = router.new WorkerQueue();
        return endSignal -> {
            ParameterFileReader.Row row = workerQueue.takeRow(endSignal);
            return row == null
                    ? null
                    : new ScriptSelector.ScriptInvocation(
                            scriptIndexSampler.getAsInt(), 0, row.values(), row.location());
        };
    }

    static void configureSession(Session session, String schema, Workload workload) throws SQLException {
        if (!schema.isEmpty()) {
            session.applySettings(session.getDatabase().buildUseSchemaSql(schema));
        }
        session.applySettings(workload.scriptConfig().sessionSettings().entrySet().stream()
                .map(setting -> session.getDatabase()
                        .buildSessionSettingSql(setting.getKey(), OperandConverter.parseLiteral(setting.getValue())))
                .toList());
    }
}
