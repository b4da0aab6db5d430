package dbloadgen.config;

import static dbloadgen.config.Option.createFlag;
import static dbloadgen.config.Option.createValued;

import dbloadgen.config.Option.Kind;
import java.util.Optional;

/** The options of every command that takes a workload. Most of them override one key of the workload file. */
public final class WorkloadOptions {
    /** The field of a REST request that holds workload keys. */
    public static final String REST_OVERRIDES = "overrides";

    public static final Option TARGET_CONNECTION = createValued(
                    "--target-connection", Kind.CONNECTION, "NAME", "the replica, as a connection name or a URL")
            .withRestField("targetConnection");
    public static final Option SET = createValued(
                    "--set", Kind.ASSIGNMENT, "KEY=VALUE", "override a workload key, as in workerThreads=8")
            .withRepetition()
            .withWorkloadKey("")
            .withRestField(REST_OVERRIDES);
    public static final Option DEFINE = createValued("--define", Kind.ASSIGNMENT, "NAME=VALUE", "set a script variable")
            .withRepetition()
            .withWorkloadKey("variables.");
    public static final Option SCRIPT = createValued(
                    "--script",
                    Kind.SCRIPT,
                    "FILE[@WEIGHT]",
                    "run this pgbench script file, or this script of the workload")
            .withRepetition();
    public static final Option FORCE = createFlag(
                    "--force", "allow dropping and writing tables that DbLoadgen did not create")
            .withRestField("force");

    public static final Option WAIT = createRestOverride(
            "--wait",
            "target.wait",
            "TIME",
            "how long the replica or Kafka may take to catch up (default: 60s, but 0 for verify)");

    public static final OptionGroup GROUP = new OptionGroup(
            "Workload options",
            SET,
            createRestOverride("--duration", "duration", "TIME", "how long to run, as in 500ms, 30s, 5m, 2h or 1d"),
            createRestOverride("--transactions", "transactions", "N", "stop after N committed transactions"),
            createRestOverride(
                    "--transactions-per-worker",
                    "transactionsPerWorker",
                    "N",
                    "stop when each worker has run N scripts"),
            createRestOverride(
                    "--rate", "rate", "N", "total changes per second, or a ramp as in 100..5000 (default: no limit)"),
            createRestOverride(
                    "--workers", "workerThreads", "N", "the number of workers; with a parameter file, the maximum"),
            createRestOverride("--seed", "seed", "N", "the seed of all random values (default: a random one)"),
            createRestOverride("--scale", "scale", "X", "the size of a scalable workload (default: 1)"),
            createRestOverride(
                    "--interval", "interval", "TIME", "how often statistics are sampled and shown (default: 1s)"),
            createRestOverride("--node", "node", "I", "the number of this process, from 1 to --nodes"),
            createRestOverride("--nodes", "nodes", "N", "the number of processes that share the work"),
            createRestOverride("--start-at", "startAt", "TIME", "when all nodes start, as in 2030-01-31T12:00:00Z"),
            SCRIPT,
            DEFINE,
            createValued(
                            "--parameters",
                            Kind.INPUT_FILE,
                            "FILE",
                            "a CSV file with one row for each script execution; - is standard input")
                    .withWorkloadKey("parameters.file"),
            createValued("--route-by", Kind.TEXT, "COLUMN", "send rows with equal values in this column to one worker")
                    .withWorkloadKey("parameters.routeBy"),
            createRestOverride("--timeout", "timeout", "TIME", "cancel a script that takes longer"),
            createRestOverride(
                    "--protocol",
                    "protocol",
                    "MODE",
                    "send scripts as pgbench does in the mode simple, extended or prepared"),
            createRestFlag(
                    "--report-statements",
                    "reportStatements",
                    "report the latency of each statement, and send each in its own round trip"),
            createRestFlag(
                    "--connect-per-script", "connectPerScript", "open a new connection for each execution of a script"),
            createRestOverride(
                    "--repeat", "repeat", "N", "run each script N times; for monitor, the executions of the baseline"),
            createRestOverride(
                    "--order", "order", "ORDER", "the order of repeated scripts: horizontal, vertical or shuffled"),
            createRestOverride("--tag", "tag", "TEXT", "a label for this experiment"),
            TARGET_CONNECTION,
            createRestOverride(
                    "--target-schema",
                    "target.schema",
                    "NAME",
                    "the schema of the tables on the replica (default: the one in its URL, or else the workload's)"),
            WAIT,
            createRestFlag(
                    "--check-target",
                    "checkTarget",
                    "run the workload's periodic checks on the replica during the run"),
            createRestOverride(
                    "--max-lag",
                    "thresholds.maxLag",
                    "TIME",
                    "the maximum replication lag (default for find-rate: 1s)"),
            createRestOverride(
                    "--max-p99",
                    "thresholds.maxP99",
                    "TIME",
                    "the maximum p99 latency (default for find-rate without a replica: 100ms)"),
            createRestOverride(
                    "--max-data-loss",
                    "thresholds.maxDataLoss",
                    "TIME",
                    "the time span of commits that a crash or a failover may lose (default: none)"),
            FORCE);

    private WorkloadOptions() {}

    /** Returns the option that overrides exactly the workload key {@code key}, if there is one. */
    public static Optional<Option> findByWorkloadKey(String key) {
        return GROUP.options().stream()
                .filter(option -> option.kind() != Kind.ASSIGNMENT && key.equals(option.workloadKey()))
                .findFirst();
    }

    private static Option createRestFlag(String name, String workloadKey, String description) {
        return createFlag(name, description)
                .withWorkloadKey(workloadKey)
                .withRestField(REST_OVERRIDES + "." + workloadKey);
    }

    private static Option createRestOverride(String name, String workloadKey, String valueName, String description) {
        return createValued(name, Kind.TEXT, valueName, description)
                .withWorkloadKey(workloadKey)
                .withRestField(REST_OVERRIDES + "." + workloadKey);
    }
}
