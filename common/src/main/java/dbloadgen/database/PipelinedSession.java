package dbloadgen.database;

import dbloadgen.model.ChangeKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A session that sends a transaction's statements and its commit in as few round trips as their size allows. */
public abstract class PipelinedSession extends Session {
    /** The rows that one statement sends, and the index in the transaction of the write that they belong to. */
    protected record WriteSegment(WriteBatch write, int writeIndex) {}

    private static final int MAX_PIPELINE_STATEMENTS = 1_000;

    protected PipelinedSession(Database database, Connection connection) {
        super(database, connection);
    }

    public static boolean fitsRoundTrip(int statementCount, long byteCount) {
        return statementCount <= MAX_PIPELINE_STATEMENTS && byteCount <= WriteBatch.MAX_ROUND_TRIP_BYTES;
    }

    /** Returns the maximum number of rows of {@code write} in one statement. */
    protected abstract int getMaxRowsPerStatement(WriteBatch write) throws SQLException;

    /** Returns whether {@code write} has a faster path than the pipeline, such as a bulk load. */
    protected abstract boolean needsSeparateSend(WriteBatch write) throws SQLException;

    /** Sends {@code write} outside the pipeline, in the open transaction, and returns the number of changed rows. */
    protected abstract long sendSeparately(WriteBatch write) throws SQLException;

    /**
     * Sends {@code segments} in one round trip, followed by a commit if {@code commits}. Adds each segment's changed
     * rows to {@code rowCounts} at its write index.
     */
    protected abstract void sendPipeline(List<WriteSegment> segments, boolean commits, long[] rowCounts)
            throws SQLException;

    @Override
    public final long[] commitWrites(List<WriteBatch> writes) throws SQLException {
        if (isOutcomeUnverifiable(writes)) {
            return super.commitWrites(writes);
        } else if (!needsRowCountCheck(writes)) {
            return sendWrites(writes, true);
        }
        long[] rowCounts = sendWithoutCommit(writes);
        checkCancelled();
        inDoubtCommit = new InDoubtCommit(rowCounts, null);
        connection.commit();
        return rowCounts;
    }

    /** Returns whether the commit of {@code writes} may be sent before their row counts have arrived. */
    public final boolean canCommitUnchecked(List<WriteBatch> writes) {
        return !needsRowCountCheck(writes) && !isOutcomeUnverifiable(writes);
    }

    private static boolean needsRowCountCheck(List<WriteBatch> writes) {
        for (WriteBatch write : writes) {
            if (write.template().isCheckedBeforeCommit()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public final long[] sendWithoutCommit(List<WriteBatch> writes) throws SQLException {
        long[] rowCounts = sendWrites(writes, false);
        WriteBatch.requireNoExcessRows(writes, rowCounts);
        return rowCounts;
    }

    private long[] sendWrites(List<WriteBatch> writes, boolean commits) throws SQLException {
        inDoubtCommit = null;
        long[] rowCounts = new long[writes.size()];
        List<WriteSegment> segments = new ArrayList<>();
        long pendingBytes = 0;
        for (int i = 0; i < rowCounts.length; i++) {
            WriteBatch write = writes.get(i);
            if (needsSeparateSend(write)) {
                if (!segments.isEmpty()) {
                    sendPipeline(segments, false, rowCounts);
                    segments.clear();
                    pendingBytes = 0;
                }
                rowCounts[i] = sendSeparately(write);
                continue;
            }
            for (WriteBatch chunk : write.splitIntoChunks(getMaxRowsPerStatement(write))) {
                if (!segments.isEmpty() && !fitsRoundTrip(segments.size() + 1, pendingBytes + chunk.estimateBytes())) {
                    checkCancelled();
                    sendPipeline(segments, false, rowCounts);
                    segments.clear();
                    pendingBytes = 0;
                }
                segments.add(new WriteSegment(chunk, i));
                pendingBytes += chunk.estimateBytes();
            }
        }
        checkCancelled();
        inDoubtCommit = commits ? new InDoubtCommit(segments.isEmpty() ? rowCounts : null, null) : null;
        if (commits || !segments.isEmpty()) {
            sendPipeline(segments, commits, rowCounts);
        }
        return rowCounts;
    }

    /**
     * Returns whether, if the response to a single round trip were lost, the table contents could not show whether the
     * transaction committed or how many rows it changed.
     */
    private boolean isOutcomeUnverifiable(List<WriteBatch> writes) {
        double evidenceBits = 0;
        for (WriteBatch write : writes) {
            DmlTemplate template = write.template();
            if (template.mayBeNoOpUpdate() && !database.logsUnchangedRows()) {
                return true;
            } else if (!template.isContended() && !template.getTable().keyless()) {
                evidenceBits += template.getKind() == ChangeKind.UPDATE
                        ? template.getEntropyBits() * write.rows().size()
                        : DmlTemplate.MIN_EVIDENCE_BITS;
            }
        }
        return evidenceBits < DmlTemplate.MIN_EVIDENCE_BITS;
    }
}
