package dbloadgen.model;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The SQL scripts of a workload and their settings.
 *
 * @param scripts if not empty, a run executes these instead of generated changes
 * @param sessionSettings database settings for each session that executes a script
 * @param roundSettings non-null if the scripts run in rounds
 * @param timeout the time after which a script is cancelled
 * @param continuesOnError whether the run continues after a script fails
 * @param nodeNumber the 1-based number of this process among the nodes of a run
 */
public record ScriptConfig(
        List<Script> scripts,
        List<SqlCheck> checks,
        List<Script> afterInit,
        List<Script> afterPreload,
        Map<String, String> sessionSettings,
        @Nullable RoundSettings roundSettings,
        @Nullable ParameterFileConfig parameterFile,
        @Nullable Duration timeout,
        boolean continuesOnError,
        int nodeNumber,
        ScriptExecution execution) {
    /**
     * A CSV file in which each row supplies the parameters of one script execution.
     *
     * @param rereadable false for a pipe
     * @param routeBy a column name; rows with equal values in it are routed to the same worker
     */
    public record ParameterFileConfig(
            String name,
            InputStreamSupplier streamSupplier,
            boolean rereadable,
            @Nullable String routeBy) {}

    /** Opens a file for reading. */
    public interface InputStreamSupplier {
        InputStream openStream() throws IOException;
    }

    public ScriptConfig {
        scripts = List.copyOf(scripts);
        checks = List.copyOf(checks);
    }

    public boolean hasRunScripts() {
        return !scripts.isEmpty();
    }
}
