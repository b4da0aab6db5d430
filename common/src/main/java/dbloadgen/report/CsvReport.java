package dbloadgen.report;

import dbloadgen.metrics.IntervalStats;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.metrics.RunStats;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats a run's intervals or a sweep's points as CSV. */
public final class CsvReport {
    private static final Map<String, Function<IntervalStats, @Nullable Object>> COLUMNS = defineColumns();

    private CsvReport() {}

    private static Map<String, Function<IntervalStats, @Nullable Object>> defineColumns() {
        Map<String, Function<IntervalStats, @Nullable Object>> columns = new LinkedHashMap<>();
        columns.put("start", IntervalStats::startSeconds);
        columns.put("seconds", IntervalStats::seconds);
        columns.put("phase", IntervalStats::phaseName);
        columns.put("workers", IntervalStats::workerCount);
        columns.put("transactions", IntervalStats::transactionCount);
        columns.put("inserts", interval -> interval.changes().inserts());
        columns.put("updates", interval -> interval.changes().updates());
        columns.put("deletes", interval -> interval.changes().deletes());
        columns.put("changesPerSecond", IntervalStats::getChangeRate);
        columns.put("transactionsPerSecond", IntervalStats::getTransactionRate);
        columns.put("targetRate", IntervalStats::targetRate);
        columns.put("behindSeconds", IntervalStats::behindSeconds);
        columns.put("errors", IntervalStats::errorCount);
        columns.put("p50Ms", interval -> getLatencyMetric(interval, LatencyStats::p50));
        columns.put("p95Ms", interval -> getLatencyMetric(interval, LatencyStats::p95));
        columns.put("p99Ms", interval -> getLatencyMetric(interval, LatencyStats::p99));
        columns.put("maxMs", interval -> getLatencyMetric(interval, LatencyStats::max));
        columns.put("lagMs", IntervalStats::lagMs);
        return Collections.unmodifiableMap(columns);
    }

    /** Returns {@code metric} of the interval's latency, or null if no transaction ended in {@code interval}. */
    static @Nullable Double getLatencyMetric(IntervalStats interval, ToDoubleFunction<LatencyStats> metric) {
        return interval.latency().isEmpty() ? null : metric.applyAsDouble(interval.latency());
    }

    public static String formatResult(Result result) {
        if (result.sweep() != null) {
            return ExperimentReport.formatSweepCsv(result.sweep());
        }
        StringBuilder text = new StringBuilder(formatRecord(COLUMNS.keySet().stream()));
        RunStats run = result.run();
        Set<String> unavailableColumns = run == null || run.hasChangeCounts()
                ? Set.of()
                : Set.of("inserts", "updates", "deletes", "changesPerSecond");
        for (IntervalStats interval : run == null ? List.<IntervalStats>of() : run.intervals()) {
            text.append(formatRecord(COLUMNS.entrySet().stream()
                    .map(column -> unavailableColumns.contains(column.getKey())
                            ? null
                            : column.getValue().apply(interval))));
        }
        return text.toString();
    }

    static String formatRecord(Stream<?> cells) {
        StringWriter text = new StringWriter();
        // An empty string is quoted to distinguish it from NULL.
        CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .bufferSize(0)
                .build(text)
                .writeRecord(cells.map(value -> Objects.toString(formatCell(value), null))
                        .toArray(String[]::new));
        return text.toString();
    }

    private static @Nullable Object formatCell(@Nullable Object value) {
        if (value instanceof Double number) {
            return BigDecimal.valueOf(NumberFormatter.roundForFile(number))
                    .stripTrailingZeros()
                    .toPlainString();
        }
        // The apostrophe prevents a spreadsheet from evaluating the text as a formula.
        return value instanceof String text && text.matches("(?s)\\s*[-=+@].*") && !text.matches("-[\\d.]+")
                ? "'" + text
                : value;
    }
}
