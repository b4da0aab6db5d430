package dbloadgen.schema;

import dbloadgen.model.Workload;
import java.sql.SQLException;
import java.util.Optional;

/** Records an unfinished preload. */
public final class PreloadMarker {
    private final CommentEntry entry;

    PreloadMarker(CommentEntry entry) {
        this.entry = entry;
    }

    /** Formats the settings that must be equal on all nodes of a preload. */
    public static String describeSettings(Workload workload) {
        return workload.seed().toDescription() + " on "
                + workload.nodePartition().nodeCount() + " node(s)";
    }

    /** Returns the settings of a preload that is in progress or ended early. */
    public Optional<String> findIncompletePreload() {
        return entry.readValue();
    }

    public void markStarted(Workload workload) throws SQLException {
        entry.writeValue(describeSettings(workload));
    }

    public void clearMarker() throws SQLException {
        entry.writeValue("");
    }
}
