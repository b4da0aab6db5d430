package dbloadgen.schema;

import dbloadgen.database.Session;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * One value that a workload keeps in the heartbeat table's comment, after the ownership marker. A row is not used because it would appear
 * in the change log. Each workload in a schema has its own entries. Later releases must parse this format.
 */
final class CommentEntry {
    private final Session session;
    private final Table heartbeatTable;
    private final String prefix;
    private final Pattern pattern;

    /** Empty if the schema has no heartbeat table that DbLoadgen created, in which case nothing is recorded. */
    private final String comment;

    CommentEntry(Session session, Table heartbeatTable, String comment, String kind, List<Table> tables) {
        this.session = session;
        this.heartbeatTable = heartbeatTable;
        this.comment = OwnershipMarker.parseComment(comment).isPresent() ? comment : "";
        this.prefix = "; " + kind + " "
                + HexFormat.of()
                        .toHexDigits(StableHash.hashKey(
                                tables.stream().map(Table::name).sorted().toArray())) + " with ";
        this.pattern = Pattern.compile(prefix + "([^;]*)");
    }

    Optional<String> readValue() {
        return pattern.matcher(comment).results().map(match -> match.group(1)).findFirst();
    }

    /** @param value text without a semicolon; an empty one removes the entry */
    void writeValue(String value) throws SQLException {
        String newComment = pattern.matcher(comment).replaceAll("") + (value.isEmpty() ? "" : prefix + value);
        if (comment.isEmpty() || newComment.equals(comment)) {
            return;
        }
        try {
            session.executeAndCommit(List.of(session.getDatabase().buildReplaceCommentSql(heartbeatTable, newComment)));
        } catch (SQLException e) {
            // A user with the INSERT privilege may not own the table. If the connection was lost, the rollback throws.
            session.rollback();
            LoggerFactory.getLogger(CommentEntry.class)
                    .debug("The heartbeat table's comment was not written: state {}", e.getSQLState());
        }
    }
}
