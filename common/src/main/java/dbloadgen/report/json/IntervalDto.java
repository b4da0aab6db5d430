package dbloadgen.report.json;

import static dbloadgen.report.json.DtoMapping.requireField;

import com.fasterxml.jackson.annotation.JsonInclude;
import dbloadgen.metrics.ChangeCounts;
import dbloadgen.metrics.IntervalStats;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.report.NumberFormatter;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An item of {@code run.intervals}. A live interval has {@code scripted} and no histogram. */
record IntervalDto(
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean scripted,
        double start,
        double seconds,
        String phase,
        int workers,
        long transactions,
        @Nullable Long inserts,
        @Nullable Long updates,
        @Nullable Long deletes,
        @Nullable Double changesPerSecond,
        double transactionsPerSecond,
        @Nullable Double targetRate,
        double behindSeconds,
        long errors,
        @Nullable Double lagMs,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
        Map<String, Double> lagMsByTable,

        LatencyDto latencyMs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String latencyHistogram) {
    /** @param complete false for a live interval */
    static IntervalDto fromStats(IntervalStats stats, boolean complete, boolean hasChangeCounts) {
        ChangeCounts changes = hasChangeCounts ? stats.changes() : null;
        return new IntervalDto(
                complete ? null : stats.scripted(),
                stats.startSeconds(),
                stats.seconds(),
                stats.phaseName(),
                stats.workerCount(),
                stats.transactionCount(),
                DtoMapping.mapNullable(changes, ChangeCounts::inserts),
                DtoMapping.mapNullable(changes, ChangeCounts::updates),
                DtoMapping.mapNullable(changes, ChangeCounts::deletes),
                DtoMapping.mapNullable(changes, _ -> NumberFormatter.roundForFile(stats.getChangeRate())),
                NumberFormatter.roundForFile(stats.getTransactionRate()),
                stats.targetRate(),
                stats.behindSeconds(),
                stats.errorCount(),
                stats.lagMs(),
                stats.lagMsByTable(),
                LatencyDto.fromStats(stats.latency()),
                complete ? stats.latency().encodedHistogram() : null);
    }

    IntervalStats toStats(boolean isScripted) {
        return new IntervalStats(
                start,
                seconds,
                phase,
                workers,
                isScripted,
                transactions,
                inserts == null || updates == null || deletes == null
                        ? ChangeCounts.ZERO
                        : new ChangeCounts(inserts, updates, deletes),
                errors,
                targetRate,
                behindSeconds,
                LatencyStats.parseHistogram(requireField(latencyHistogram, "latencyHistogram")),
                lagMs,
                Objects.requireNonNullElse(lagMsByTable, Map.of()));
    }
}
