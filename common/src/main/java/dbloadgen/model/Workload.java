package dbloadgen.model;

import java.time.Duration;
import java.util.List;

/** A validated workload, with all defaults and overrides applied. */
public record Workload(
        String name,
        String schema,
        List<WorkloadTable> tables,
        Seed seed,
        PreloadSettings preloadSettings,
        RunSettings runSettings,
        boolean cdcReady,
        TargetMapping targetMapping,
        VerifySettings verifySettings,
        ScriptConfig scriptConfig,
        NodePartition nodePartition) {
    public Workload {
        tables = List.copyOf(tables);
    }

    public Workload withSchedule(Schedule schedule) {
        RunSettings newRunSettings = new RunSettings(
                schedule,
                runSettings.changeSleep,
                runSettings.allTablesAllThreads,
                runSettings.statementMode,
                runSettings.pipelineDepth,
                runSettings.thresholds);
        return new Workload(
                name,
                schema,
                tables,
                seed,
                preloadSettings,
                newRunSettings,
                cdcReady,
                targetMapping,
                verifySettings,
                scriptConfig,
                nodePartition);
    }

    public Workload withTables(List<WorkloadTable> newTables) {
        return new Workload(
                name,
                schema,
                newTables,
                seed,
                preloadSettings,
                runSettings,
                cdcReady,
                targetMapping,
                verifySettings,
                scriptConfig,
                nodePartition);
    }

    public Workload withNodePartition(NodePartition newPartition) {
        return new Workload(
                name,
                schema,
                tables,
                seed,
                preloadSettings,
                runSettings,
                cdcReady,
                targetMapping,
                verifySettings,
                scriptConfig,
                newPartition);
    }

    /** Returns the table definitions without their workload settings. */
    public List<Table> getTableDefinitions() {
        return tables.stream().map(WorkloadTable::table).toList();
    }

    /** The settings for loading the initial rows. */
    public record PreloadSettings(int threadCount, int batchSize, boolean defersIndexes, boolean defersKeys) {}

    /**
     * The settings for generating changes.
     *
     * @param changeSleep the sleep after each change is generated, in a phase with no rate limit
     * @param pipelineDepth the maximum number of transactions that a worker sends in one round trip
     */
    public record RunSettings(
            Schedule schedule,
            Duration changeSleep,
            boolean allTablesAllThreads,
            StatementMode statementMode,
            int pipelineDepth,
            Thresholds thresholds) {}
}
