package dbloadgen.metrics;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The statistics that only a run of scripts has.
 *
 * @param latencyByStatement by the script's name, the line and the start of the SQL; empty unless statements were timed
 * @param rollbacksByScript the completed executions in which the script itself rolled back
 * @param rateLabels by script name, the text after its number of executions per minute in the report
 * @param uncountedReason why the run has no counts of changes, or null if it has
 */
public record ScriptStats(
        Map<String, LatencyStats> latencyByStatement,
        Map<String, Long> rollbacksByScript,
        Map<String, String> rateLabels,
        @Nullable String uncountedReason) {
    /** Those of a preload or a run of changes. */
    public static final ScriptStats NONE = new ScriptStats(Map.of(), Map.of(), Map.of(), null);

    /** Makes unmodifiable copies of the maps. */
    public ScriptStats {
        latencyByStatement = Collections.unmodifiableMap(new LinkedHashMap<>(latencyByStatement));
        rollbacksByScript = Map.copyOf(rollbacksByScript);
        rateLabels = Map.copyOf(rateLabels);
    }

    ScriptStats mergeWith(ScriptStats other) {
        return new ScriptStats(
                RunStats.mergeMaps(latencyByStatement, other.latencyByStatement, LatencyStats::mergeWith),
                RunStats.mergeMaps(rollbacksByScript, other.rollbacksByScript, Long::sum),
                RunStats.mergeMaps(rateLabels, other.rateLabels, (first, _) -> first),
                uncountedReason == null ? other.uncountedReason : uncountedReason);
    }
}
