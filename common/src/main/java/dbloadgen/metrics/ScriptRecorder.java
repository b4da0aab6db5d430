package dbloadgen.metrics;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records the {@link ScriptStats} of one run. Any thread may record, and a single thread reads. */
public final class ScriptRecorder {
    /** What is known before the run. See {@link ScriptStats}. */
    public record Plan(
            List<String> statementLabels,
            Map<String, String> rateLabels,
            @Nullable String uncountedReason) {}

    private static final int SIGNIFICANT_DIGITS = 2;

    private final Plan plan;
    private final Map<String, LatencyRecorder> recordersByStatement = new LinkedHashMap<>();
    private final Map<String, Long> rollbacksByScript = new ConcurrentHashMap<>();

    ScriptRecorder(Plan plan) {
        this.plan = plan;
        plan.statementLabels()
                .forEach(label -> recordersByStatement.put(label, new LatencyRecorder(SIGNIFICANT_DIGITS)));
    }

    public void recordStatement(String label, long nanos) {
        requireNonNull(recordersByStatement.get(label)).recordLatency(nanos, 1);
    }

    public void recordRollback(String script) {
        rollbacksByScript.merge(script, 1L, Long::sum);
    }

    boolean countsChanges() {
        return plan.uncountedReason() == null;
    }

    Stream<LatencyRecorder> streamRecorders() {
        return recordersByStatement.values().stream();
    }

    ScriptStats createStats() {
        Map<String, LatencyStats> latencyByStatement = new LinkedHashMap<>();
        recordersByStatement.forEach((label, recorder) -> latencyByStatement.put(label, recorder.getStats()));
        return new ScriptStats(latencyByStatement, rollbacksByScript, plan.rateLabels(), plan.uncountedReason());
    }
}
