package dbloadgen.config;

import dbloadgen.model.BadInputException;
import dbloadgen.model.SqlCheck;
import java.time.Duration;
import java.util.List;

/** Parses the workload key {@code checks}. */
final class SqlCheckParser {
    private static final List<String> KEYS =
            List.of("name", "file", "sql", "variables", "when", "expect", "afterPreload", "every", "on");
    private static final Duration MIN_INTERVAL = Duration.ofMillis(10);

    private enum Side {
        SOURCE,
        TARGET
    }

    private SqlCheckParser() {}

    static List<SqlCheck> parseChecks(ScriptLoader loader) {
        boolean checksTarget = loader.workloadMapping().getBoolean("checkTarget", false);
        List<SqlCheck> checks = loader.streamEnabledEntries("checks", KEYS)
                .flatMap(mapping -> loader.parseScript(mapping).stream().map(script -> {
                    Duration interval = mapping.parseOptional("every", SqlCheckParser::parseInterval);
                    Side side = mapping.getEnum("on", Side.SOURCE);
                    if (side == Side.TARGET && mapping.getNode("every") == null) {
                        mapping.reportError(
                                "on",
                                "a check on the target runs during a run, so it needs an interval. Add one, such as every: 1s.");
                    }
                    return new SqlCheck(
                            script,
                            loader.readExpectedLines(mapping),
                            mapping.getBoolean("afterPreload", false),
                            interval,
                            side == Side.SOURCE,
                            side == Side.TARGET || (checksTarget && interval != null));
                }))
                .toList();
        if (checksTarget && checks.stream().noneMatch(SqlCheck::runsOnTarget)) {
            loader.workloadMapping()
                    .reportError(
                            "checkTarget",
                            "the workload has no check with the key every, so none can run on the target. Add one, such as every: 1s.");
        }
        return checks;
    }

    private static Duration parseInterval(String text) {
        Duration interval = DurationParser.parseWithUnit(text);
        if (interval.compareTo(MIN_INTERVAL) < 0) {
            throw new BadInputException(
                    "Use a duration of at least " + DurationParser.formatDuration(MIN_INTERVAL) + ".");
        }
        return interval;
    }
}
