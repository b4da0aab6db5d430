package dbloadgen.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import dbloadgen.metrics.LagStats;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.metrics.MetricsRecorder;
import dbloadgen.metrics.RateStats;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.ChangeKind;
import dbloadgen.model.Thresholds;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class RateSearchTest {
    /** Simulates 10-second trials against a replica that applies {@code capacity} changes per second. */
    private static RateSearchResult simulateSearch(double capacity, Duration maxLag) {
        RateSearch search = new RateSearch(1_000, new Thresholds(null, null, null, maxLag, null));
        for (OptionalDouble rate = search.chooseNextRate(); rate.isPresent(); rate = search.chooseNextRate()) {
            double lagGrowthRate = Math.max(0, rate.getAsDouble() / capacity - 1);
            Histogram lagHistogram = new Histogram(3);
            lagHistogram.recordValue((long) (1e4 + lagGrowthRate * 1e7));
            RunStats stats = new MetricsRecorder(List.of(), List.of(), null)
                    .createRunStats(10, 1, new RateStats(1, 0, 0, null), List.of(), true);
            search.evaluateTrial(
                    rate.getAsDouble(),
                    stats,
                    new LagStats(
                            Map.of("t", LatencyStats.fromHistogram(lagHistogram)),
                            null,
                            true,
                            true,
                            lagGrowthRate * 10,
                            lagGrowthRate,
                            0));
        }
        return search.getResult();
    }

    @Property(tries = 100, seed = "1")
    void failsRateWithGrowingLagBelowMaxLag(@ForAll @IntRange(min = 2, max = 1_000_000) int capacity) {
        RateSearchResult result = simulateSearch(capacity, Duration.ofDays(1));
        assertThat(result.findHighestSustained().orElseThrow().rate()).isBetween(capacity / 1.1, capacity * 1.021);
        assertThat(result.findLowestFailed().orElseThrow().bottleneck()).isEqualTo(RateSearchResult.Bottleneck.TARGET);
        assertThat(result.trials()).hasSizeLessThan(16);
    }

    @Test
    void evaluatesTrialByAchievedRate() {
        MetricsRecorder metrics = new MetricsRecorder(List.of("t"), List.of(), null);
        metrics.recordChangedRows("t", ChangeKind.INSERT, 1_100);
        RunStats stats = metrics.createRunStats(1, 1, new RateStats(1_000, 50, 0, null), List.of(), false);
        RateSearchResult.Trial trial =
                new RateSearch(1_000, new Thresholds(null, null, null, null, null)).evaluateTrial(1_000, stats, null);
        assertThat(trial)
                .returns(950.0, RateSearchResult.Trial::achievedRate)
                .returns("only 95.0% of the rate was reached", RateSearchResult.Trial::failureReason);
    }
}
