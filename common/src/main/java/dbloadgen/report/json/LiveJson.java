package dbloadgen.report.json;

import dbloadgen.metrics.IntervalStats;
import dbloadgen.metrics.RunStats;

/** The statistics of a running command, as objects for Jackson to serialize. They have the fields of a result file. */
public final class LiveJson {
    private LiveJson() {}

    public static Object toPreloadDto(RunStats current) {
        return PreloadDto.fromStats(current);
    }

    public static Object toRunDto(RunStats current) {
        return RunDto.fromStats(current, null, false);
    }

    public static Object toIntervalDto(IntervalStats interval) {
        return IntervalDto.fromStats(interval, false, true);
    }
}
