package dbloadgen.report.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.metrics.ScriptStats;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The field {@code run.scripts}. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
record ScriptStatsDto(
        @Nullable Map<String, StatementDto> statements,
        @Nullable Map<String, Long> rollbacks,
        @Nullable Map<String, String> rateLabels,
        @Nullable String changesUnavailable) {
    record StatementDto(long count, LatencyDto latencyMs, String latencyHistogram) {}

    /** Returns null if there is nothing to report. */
    static @Nullable ScriptStatsDto fromStats(ScriptStats stats) {
        return stats.equals(ScriptStats.NONE)
                ? null
                : new ScriptStatsDto(
                        DtoMapping.mapValues(
                                stats.latencyByStatement(),
                                latency -> new StatementDto(
                                        latency.toHistogramMicros().getTotalCount(),
                                        LatencyDto.fromStats(latency),
                                        latency.encodedHistogram())),
                        new TreeMap<>(stats.rollbacksByScript()),
                        new TreeMap<>(stats.rateLabels()),
                        stats.uncountedReason());
    }

    ScriptStats toStats() {
        return new ScriptStats(
                DtoMapping.mapValues(
                        requireNonNullElse(statements, Map.<String, StatementDto>of()),
                        statement -> LatencyStats.parseHistogram(statement.latencyHistogram())),
                requireNonNullElse(rollbacks, Map.of()),
                requireNonNullElse(rateLabels, Map.of()),
                changesUnavailable);
    }
}
