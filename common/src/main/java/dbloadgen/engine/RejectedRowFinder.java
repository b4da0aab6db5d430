package dbloadgen.engine;

import dbloadgen.database.RejectionClassifier;
import dbloadgen.database.Session;
import dbloadgen.database.WriteBatch;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Finds the rows of a transaction that the database rejects, by bisection under savepoints. It rolls everything back, so that the remaining rows commit like any other transaction. */
final class RejectedRowFinder {
    private final Session session;
    private final List<WriteBatch> writes;
    private final List<RejectedRow> rejectedRows = new ArrayList<>();

    private RejectedRowFinder(Session session, List<WriteBatch> writes) {
        this.session = session;
        this.writes = writes;
    }

    /** After an error other than a rejection, the caller must roll back. */
    static List<RejectedRow> findRejectedRows(Session session, List<WriteBatch> writes) throws SQLException {
        RejectedRowFinder finder = new RejectedRowFinder(session, writes);
        session.executeStatements(session.getDatabase().getImmediateConstraintsSql());
        for (int writeIndex = 0; writeIndex < writes.size(); writeIndex++) {
            finder.probeRows(writeIndex, 0, writes.get(writeIndex).rows().size());
        }
        session.rollback();
        return finder.rejectedRows;
    }

    private void probeRows(int writeIndex, int fromIndex, int toIndex) throws SQLException {
        WriteBatch write = writes.get(writeIndex);
        RejectionClassifier.Rejection rejection = session.sendUnlessRejected(
                new WriteBatch(write.template(), write.rows().subList(fromIndex, toIndex)));
        if (rejection != null && toIndex - fromIndex == 1) {
            rejectedRows.add(new RejectedRow(writeIndex, fromIndex, rejection.ruleName()));
        } else if (rejection != null) {
            int middle = (fromIndex + toIndex) >>> 1;
            probeRows(writeIndex, fromIndex, middle);
            probeRows(writeIndex, middle, toIndex);
        }
    }
}
