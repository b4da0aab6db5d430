package dbloadgen.command;

import static java.util.Objects.requireNonNull;

import dbloadgen.config.ConnectionOptions;
import dbloadgen.config.DurationParser;
import dbloadgen.config.OutputOptions;
import dbloadgen.config.VerifyOptions;
import dbloadgen.config.WorkloadOptions;
import dbloadgen.report.CheckResult;
import dbloadgen.report.NumberFormatter;
import dbloadgen.report.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs {@code verify} or {@code check} on several connections: it waits until all have the first one's rows, and gives one verdict. */
final class ClusterCheck {
    private final CommandContext context;
    private final List<String> nodes;

    private ClusterCheck(CommandContext context, List<String> nodes) {
        this.context = context;
        this.nodes = nodes;
    }

    /** Returns empty unless {@code --connection-name} or {@code --target-connection} lists several connections. */
    static Optional<ClusterCheck> createIfSelected(CommandContext context) {
        List<String> sources = splitNames(context.getOptions().getText(ConnectionOptions.CONNECTION_NAME));
        List<String> targets = splitNames(context.getOptions().getText(WorkloadOptions.TARGET_CONNECTION));
        if (sources.size() < 2 && targets.size() < 2) {
            return Optional.empty();
        }
        List<String> nodes = Stream.concat(sources.stream(), targets.stream()).toList();
        Step.rejectIf(
                sources.isEmpty(),
                "--target-connection lists several connections, so the first node needs a name too. Set --connection-name.");
        Step.rejectIf(
                Set.copyOf(nodes).size() < nodes.size()
                        || nodes.contains("")
                        || nodes.stream().anyMatch(ClusterCheck::isUrl),
                "The connections of a cluster must be distinct names from the connection list. Separate them with commas.");
        Stream.of(OutputOptions.DIFFERENCES, VerifyOptions.REPAIR)
                .forEach(option -> Step.rejectIf(
                        nodes.size() > 2 && context.getOptions().getText(option) != null,
                        option.name() + " describes one pair of connections. Verify the node that differs by itself."));
        return Optional.of(new ClusterCheck(context, nodes));
    }

    private static boolean isUrl(String connection) {
        return connection.matches("(?s)jdbc:.*|\\w+://.*");
    }

    /** A URL may have commas between its hosts. */
    private static List<String> splitNames(@Nullable String list) {
        return list == null
                ? List.of()
                : isUrl(list)
                        ? List.of(list)
                        : Stream.of(list.split(",", -1)).map(String::strip).toList();
    }

    /** Returns the context in which {@code peer} is the first node's target. */
    private CommandContext createPairContext(String peer) {
        return context.withOptions(context.getOptions().toBuilder()
                .connectionName(nodes.getFirst())
                .targetConnection(peer)
                .build()
                .withDefaultOverride(
                        requireNonNull(WorkloadOptions.WAIT.workloadKey()),
                        DurationParser.formatDuration(LagMonitor.DEFAULT_CATCH_UP_TIMEOUT)));
    }

    /** Validates the workload and every connection without connecting. */
    CommandContext.ResolvedNames resolveNames() {
        return nodes.stream()
                .skip(1)
                .map(peer -> createPairContext(peer).resolveNames())
                .toList()
                .getFirst();
    }

    Result checkCluster(boolean runsSqlChecks) {
        resolveNames();
        Map<String, Result> resultsByPeer = new LinkedHashMap<>();
        List<String> peers = nodes.subList(1, nodes.size());
        // The first node may receive a change from a later peer that an earlier one lacks, so those are compared again.
        for (String peer : Stream.concat(peers.stream(), peers.subList(0, peers.size() - 1).stream())
                .toList()) {
            if (!resultsByPeer.containsKey(peer)
                    || resultsByPeer.values().stream().allMatch(Result::hasPassedChecks)) {
                resultsByPeer.put(peer, VerifyCommand.verifyPair(createPairContext(peer)));
            }
        }
        List<CheckResult> checks = new ArrayList<>();
        resultsByPeer.forEach(
                (peer, result) -> addChecks(checks, result, " of " + peer + " against " + nodes.getFirst()));
        for (String node : runsSqlChecks ? nodes : List.<String>of()) {
            addChecks(
                    checks,
                    StepRunner.runSteps(
                            context.withOptions(context.getOptions().toBuilder()
                                    .connectionName(node)
                                    .targetConnection(null)
                                    .build()),
                            SqlChecksStep.OPTIONAL),
                    " on " + node);
        }
        checks.add(summarizeChecks(checks));
        Result merged =
                resultsByPeer.values().stream().reduce(Result::mergeConcurrent).orElseThrow();
        Result first = requireNonNull(resultsByPeer.get(peers.getFirst()));
        return new Result(
                first.workload(),
                merged.database(),
                first.seed(),
                merged.startedAt(),
                first.settings(),
                context.getStopSignal().isRaised() ? Result.Status.STOPPED : merged.status(),
                merged.failure(),
                resultsByPeer.values().stream()
                        .flatMap(result -> result.notes().stream())
                        .distinct()
                        .toList(),
                checks,
                null,
                null,
                null,
                merged.verify(),
                null,
                null,
                null,
                null);
    }

    private static void addChecks(List<CheckResult> checks, Result result, String nameSuffix) {
        result.checks()
                .forEach(check ->
                        checks.add(new CheckResult(check.name() + nameSuffix, check.outcome(), check.finding())));
    }

    private CheckResult summarizeChecks(List<CheckResult> checks) {
        long failedCount = checks.stream()
                .filter(check -> check.outcome() == CheckResult.Outcome.FAILED)
                .count();
        if (failedCount == 0 && !checks.stream().allMatch(CheckResult::hasPassed)) {
            return CheckResult.createNotRun("cluster", "not every check ran.");
        }
        return new CheckResult(
                "cluster",
                failedCount == 0,
                failedCount == 0
                        ? "all " + nodes.size() + " nodes have converged, and every check passed."
                        : failedCount + " of " + NumberFormatter.formatCount(checks.size(), "check")
                                + " failed among the nodes " + String.join(", ", nodes)
                                + ". Run test-connection to see the subscriptions of a node.");
    }
}
