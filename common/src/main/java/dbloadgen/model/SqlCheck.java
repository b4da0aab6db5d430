package dbloadgen.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query with a known result.
 *
 * @param expectedRows the rows in order, each with its values separated by {@code |}; usually empty
 * @param runsAfterPreload whether the check runs at the end of a preload
 * @param interval how often it runs during a run; null if it does not
 * @param runsOnTarget whether those samples are taken on the target too, or unless {@code runsOnSource} only there */
public record SqlCheck(
        Script script,
        List<String> expectedRows,
        boolean runsAfterPreload,
        @Nullable Duration interval,
        boolean runsOnSource,
        boolean runsOnTarget) {
    public SqlCheck {
        expectedRows = List.copyOf(expectedRows);
    }
}
