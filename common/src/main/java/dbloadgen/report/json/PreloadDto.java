package dbloadgen.report.json;

import static dbloadgen.report.json.DtoMapping.mapValues;

import dbloadgen.metrics.ChangeCounts;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.metrics.RunStats;
import dbloadgen.metrics.ScriptStats;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The section {@code preload}. */
record PreloadDto(
        long rows,
        double seconds,
        Map<String, TableDto> tables,
        @Nullable Map<String, Map<String, Long>> rejected) {
    record TableDto(long rows, @Nullable Long updates) {}

    static PreloadDto fromStats(RunStats stats) {
        return new PreloadDto(
                stats.changes().inserts(),
                stats.seconds(),
                mapValues(stats.changesByTable(), counts -> new TableDto(counts.inserts(), counts.updates())),
                stats.rejectedRows());
    }

    RunStats toStats() {
        return new RunStats(
                seconds,
                false,
                0,
                0,
                0,
                0,
                0,
                0,
                mapValues(
                        tables,
                        table -> new ChangeCounts(table.rows(), Objects.requireNonNullElse(table.updates(), 0L), 0)),
                Map.of(),
                Objects.requireNonNullElse(rejected, Map.of()),
                Map.of(),
                RunStats.Warmup.NONE,
                LatencyStats.EMPTY,
                LatencyStats.EMPTY,
                Map.of(),
                List.of(),
                null,
                List.of(),
                null,
                ScriptStats.NONE);
    }
}
