package dbloadgen.report.json;

import static dbloadgen.report.json.DtoMapping.mapList;
import static dbloadgen.report.json.DtoMapping.mapNullable;
import static dbloadgen.report.json.DtoMapping.mapValues;
import static dbloadgen.report.json.DtoMapping.requireField;

import com.fasterxml.jackson.annotation.JsonInclude;
import dbloadgen.metrics.ChangeCounts;
import dbloadgen.metrics.LagStats;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.metrics.LostCommits;
import dbloadgen.metrics.Outage;
import dbloadgen.metrics.RateStats;
import dbloadgen.metrics.RunStats;
import dbloadgen.metrics.ScriptStats;
import dbloadgen.model.Labelled;
import dbloadgen.report.NumberFormatter;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The section {@code run}. Live statistics omit the histograms and the intervals.
 *
 * @param heartbeatArrived whether any sampled change or heartbeat arrived
 * @param lagSource absent in saved results that predate the lag of each table
 * @param inserts null, like the other counts of changes, if they are unavailable
 * @param catchUpSeconds absent without a target, and JSON's null if the target did not catch up
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@SuppressWarnings("NullableOptional")
record RunDto(
        double seconds,
        @Nullable Boolean scripted,
        int workers,
        long transactions,
        @Nullable String startedAt,
        @JsonInclude @Nullable Long inserts,
        @JsonInclude @Nullable Long updates,
        @JsonInclude @Nullable Long deletes,
        long retries,
        long failed,
        long unknown,
        @Nullable Long unmatched,
        @Nullable LostCommitsDto lostCommits,
        @JsonInclude @Nullable Double changesPerSecond,
        double transactionsPerSecond,
        WarmupDto warmup,
        LatencyDto latencyMs,
        @Nullable String latencyHistogram,
        LatencyDto serviceMs,
        @Nullable String serviceHistogram,
        Map<String, Long> errors,
        Map<String, TableDto> tables,
        Map<String, Map<String, Long>> hardChanges,
        @Nullable Map<String, Map<String, Long>> rejected,
        Map<String, OperationDto> operations,
        @Nullable ScriptStatsDto scripts,
        @Nullable PaceDto pace,
        List<OutageDto> outages,
        @Nullable List<IntervalDto> intervals,
        @Nullable LatencyDto lagMs,
        @Nullable String lagHistogram,
        @Nullable Boolean heartbeatArrived,
        @Nullable Optional<Double> catchUpSeconds,
        @Nullable Double lagGrowth,
        @Nullable String lagSource,
        @Nullable String lagBottleneck,
        @Nullable Boolean lagComplete,
        @Nullable Double lagResolutionMs,
        @Nullable LatencyDto heartbeatLagMs,
        @Nullable String heartbeatLagHistogram) {
    record WarmupDto(double seconds, long transactions, long changes) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record TableDto(
            long inserts,
            long updates,
            long deletes,
            @Nullable LatencyDto lagMs,
            @Nullable String lagHistogram) {
        static Map<String, TableDto> mapTables(RunStats run, @Nullable LagStats lag) {
            Map<String, LatencyStats> lagByTable = lag == null ? Map.of() : lag.latencyByTable();
            Map<String, TableDto> tables = new LinkedHashMap<>();
            Stream.concat(run.changesByTable().keySet().stream(), lagByTable.keySet().stream())
                    .forEach(name -> {
                        ChangeCounts counts = run.changesByTable().getOrDefault(name, ChangeCounts.ZERO);
                        LatencyStats tableLag = lagByTable.get(name);
                        tables.put(
                                name,
                                new TableDto(
                                        counts.inserts(),
                                        counts.updates(),
                                        counts.deletes(),
                                        mapNullable(tableLag, LatencyDto::fromStats),
                                        mapNullable(tableLag, LatencyStats::encodedHistogram)));
                    });
            return tables;
        }
    }

    /** The latency is absent for a change kind that shared its transactions with other changes. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record OperationDto(
            long count,
            long errors,
            @Nullable Double perMinute,
            @Nullable LatencyDto latencyMs,
            @Nullable String latencyHistogram) {
        static OperationDto fromStats(RunStats.OperationStats stats, RunStats run, boolean withHistogram) {
            boolean hasLatency =
                    run.scripted() || stats.count() == 0 || !stats.latency().isEmpty();
            return new OperationDto(
                    stats.count(),
                    stats.errorCount(),
                    run.scripted() && withHistogram
                            ? (Double) NumberFormatter.roundForFile(run.computeRatePerMinute(stats))
                            : null,
                    hasLatency ? LatencyDto.fromStats(stats.latency()) : null,
                    hasLatency && withHistogram ? stats.latency().encodedHistogram() : null);
        }

        RunStats.OperationStats toStats() {
            return new RunStats.OperationStats(
                    count,
                    errors,
                    latencyHistogram == null ? LatencyStats.EMPTY : LatencyStats.parseHistogram(latencyHistogram));
        }
    }

    record PaceDto(
            long scheduled,
            long missed,
            double behindSeconds,
            @Nullable String limit) {
        static PaceDto fromStats(RateStats stats) {
            return new PaceDto(
                    stats.scheduledChanges(),
                    stats.missedChanges(),
                    stats.behindSeconds(),
                    mapNullable(stats.bottleneck(), Labelled::getLabel));
        }

        RateStats toStats() {
            return new RateStats(
                    scheduled,
                    missed,
                    behindSeconds,
                    mapNullable(limit, label -> Labelled.parseLabel(RateStats.Bottleneck.class, label)));
        }
    }

    record OutageDto(
            double start,
            double seconds,
            @Nullable Double recoverySeconds,
            int connections,
            String cause,
            @Nullable String side,
            @Nullable LostCommitsDto lostCommits) {
        static OutageDto fromOutage(Outage outage) {
            return new OutageDto(
                    outage.startSeconds(),
                    outage.seconds(),
                    outage.recoverySeconds(),
                    outage.lostConnections(),
                    outage.cause(),
                    outage.side().getLabel(),
                    LostCommitsDto.fromLoss(outage.lostCommits()));
        }

        Outage toOutage() {
            return new Outage(
                    start,
                    seconds,
                    recoverySeconds,
                    connections,
                    cause,
                    side == null ? Outage.Side.SOURCE : Labelled.parseLabel(Outage.Side.class, side),
                    lostCommits == null ? LostCommits.NONE : lostCommits.toLoss());
        }
    }

    /** @param complete false for live statistics */
    static RunDto fromStats(RunStats run, @Nullable LagStats lag, boolean complete) {
        ChangeCounts changes = run.hasChangeCounts() ? run.changes() : null;
        LatencyStats heartbeatLag = lag == null ? null : lag.heartbeatLatency();
        return new RunDto(
                run.seconds(),
                run.scripted(),
                run.workerCount(),
                run.transactionCount(),
                mapNullable(run.startedAt(), Instant::toString),
                mapNullable(changes, ChangeCounts::inserts),
                mapNullable(changes, ChangeCounts::updates),
                mapNullable(changes, ChangeCounts::deletes),
                run.retryCount(),
                run.failedCount(),
                run.unknownCount(),
                run.unmatchedCount(),
                LostCommitsDto.fromLoss(run.getLostCommits()),
                mapNullable(changes, _ -> NumberFormatter.roundForFile(run.getChangeRate())),
                NumberFormatter.roundForFile(run.getTransactionRate()),
                new WarmupDto(
                        run.warmup().seconds(),
                        run.warmup().transactionCount(),
                        run.warmup().changeCount()),
                LatencyDto.fromStats(run.latency()),
                complete ? run.latency().encodedHistogram() : null,
                LatencyDto.fromStats(run.serviceTime()),
                complete ? run.serviceTime().encodedHistogram() : null,
                run.errorsByKind(),
                TableDto.mapTables(run, lag),
                run.hardChanges(),
                run.rejectedRows(),
                mapValues(run.operations(), stats -> OperationDto.fromStats(stats, run, complete)),
                ScriptStatsDto.fromStats(run.scriptStats()),
                mapNullable(run.rateStats(), PaceDto::fromStats),
                mapList(run.outages(), OutageDto::fromOutage),
                complete
                        ? mapList(
                                run.intervals(),
                                interval -> IntervalDto.fromStats(interval, true, run.hasChangeCounts()))
                        : null,
                mapNullable(lag, stats -> LatencyDto.fromStats(stats.getLatency())),
                mapNullable(lag, stats -> stats.getLatency().encodedHistogram()),
                mapNullable(lag, LagStats::probeArrived),
                mapNullable(lag, stats -> Optional.ofNullable(stats.catchUpSeconds())),
                mapNullable(lag, LagStats::growthRate),
                mapNullable(
                        lag,
                        stats -> heartbeatLag != null && stats.findBottleneck().isEmpty() ? "heartbeat" : "rows"),
                lag == null ? null : lag.findBottleneck().orElse(null),
                mapNullable(lag, LagStats::complete),
                mapNullable(lag, LagStats::resolutionMillis),
                mapNullable(heartbeatLag, LatencyDto::fromStats),
                mapNullable(heartbeatLag, LatencyStats::encodedHistogram));
    }

    RunStats toStats() {
        boolean isScripted = Boolean.TRUE.equals(scripted);
        return new RunStats(
                seconds,
                isScripted,
                workers,
                transactions,
                retries,
                failed,
                unknown,
                Objects.requireNonNullElse(unmatched, 0L),
                mapValues(tables, table -> new ChangeCounts(table.inserts(), table.updates(), table.deletes())),
                hardChanges,
                Objects.requireNonNullElse(rejected, Map.of()),
                errors,
                new RunStats.Warmup(warmup.seconds(), warmup.transactions(), warmup.changes()),
                LatencyStats.parseHistogram(requireField(latencyHistogram, "latencyHistogram")),
                LatencyStats.parseHistogram(requireField(serviceHistogram, "serviceHistogram")),
                mapValues(operations, OperationDto::toStats),
                mapList(requireField(intervals, "intervals"), interval -> interval.toStats(isScripted)),
                mapNullable(pace, PaceDto::toStats),
                mapList(outages, OutageDto::toOutage),
                mapNullable(startedAt, Instant::parse),
                scripts == null ? ScriptStats.NONE : scripts.toStats());
    }

    @Nullable
    LagStats toLagStats() {
        Map<String, LatencyStats> lagByTable = new LinkedHashMap<>();
        tables.forEach((name, table) -> Optional.ofNullable(table.lagHistogram())
                .ifPresent(histogram -> lagByTable.put(name, LatencyStats.parseHistogram(histogram))));
        return lagMs == null
                ? null
                : new LagStats(
                        lagByTable,
                        mapNullable(
                                lagSource == null ? requireField(lagHistogram, "lagHistogram") : heartbeatLagHistogram,
                                LatencyStats::parseHistogram),
                        !Boolean.FALSE.equals(lagComplete),
                        requireField(heartbeatArrived, "heartbeatArrived"),
                        catchUpSeconds == null ? null : catchUpSeconds.orElse(null),
                        requireField(lagGrowth, "lagGrowth"),
                        Objects.requireNonNullElse(lagResolutionMs, 0.0));
    }
}
