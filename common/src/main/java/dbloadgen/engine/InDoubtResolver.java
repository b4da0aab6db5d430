package dbloadgen.engine;

import dbloadgen.database.DmlTemplate;
import dbloadgen.database.Session;
import dbloadgen.database.TableReader;
import dbloadgen.database.WriteBatch;
import dbloadgen.model.Column;
import dbloadgen.model.StableHash;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Determines from the table contents whether an in-doubt transaction committed. The transaction is atomic and no other
 * worker modifies its rows, so one row that it inserted, deleted or updated to a high-entropy value is sufficient
 * evidence.
 */
final class InDoubtResolver {
    /**
     * The transaction's net effect on one key. {@code write} and {@code rowIndex} identify the last change to the key.
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record NetEffect(
            Object[] key,
            boolean existedBefore,
            boolean existsAfter,
            WriteBatch write,
            int rowIndex,
            boolean writtenOnce) {}

    private record RowId(String table, long keyHash) {}

    private static final int MAX_ROWS_READ = 200;

    private final Map<RowId, NetEffect> effects = new LinkedHashMap<>();

    /** Rows of a table without a primary key can be duplicates, so they are no evidence. */
    private boolean hasKeylessTable;

    private final List<WriteBatch> writes;

    private InDoubtResolver(List<WriteBatch> writes) {
        this.writes = writes;
        for (WriteBatch write : writes) {
            DmlTemplate template = write.template();
            hasKeylessTable |= template.getTable().keyless();
            for (int i = 0; i < write.rows().size() && !template.getTable().keyless(); i++) {
                @Nullable Object[] row = write.rows().get(i);
                Object[] keyBefore = template.extractOldKey(row);
                Object[] keyAfter = template.extractNewKey(row);
                boolean keyUnchanged = keyBefore != null && keyAfter != null && Arrays.deepEquals(keyBefore, keyAfter);
                if (keyBefore != null && !keyUnchanged) {
                    recordEffect(new NetEffect(keyBefore, true, false, write, i, true));
                }
                if (keyAfter != null) {
                    recordEffect(new NetEffect(keyAfter, keyUnchanged, true, write, i, true));
                }
            }
        }
    }

    private void recordEffect(NetEffect effect) {
        effects.merge(
                new RowId(effect.write().template().getTable().name(), StableHash.hashKey(effect.key())),
                effect,
                (first, last) -> new NetEffect(
                        last.key(), first.existedBefore(), last.existsAfter(), last.write(), last.rowIndex(), false));
    }

    /**
     * Returns the status of each of the {@code transactions} of one round trip. The server executes each only after the one before it
     * has committed, so a binary search finds the first that has not.
     *
     * @param oldSessionEnded whether the lost session is known to have ended on the server; otherwise it may still commit
     */
    static List<CommitStatus> resolveStatuses(
            Session session,
            List<List<WriteBatch>> transactions,
            Session.InDoubtCommit inDoubtCommit,
            boolean oldSessionEnded)
            throws SQLException {
        CommitStatus[] statuses = new CommitStatus[transactions.size()];
        int low = 0;
        int high = statuses.length;
        while (low < high) {
            int middle = (low + high) / 2;
            CommitStatus status = new InDoubtResolver(transactions.get(middle))
                    .resolveStatus(session, inDoubtCommit, oldSessionEnded);
            if (status == CommitStatus.COMMITTED) {
                Arrays.fill(statuses, low, middle + 1, status);
                low = middle + 1;
            } else {
                Arrays.fill(statuses, middle, high, status);
                high = middle;
            }
        }
        return List.of(statuses);
    }

    private CommitStatus resolveStatus(Session session, Session.InDoubtCommit inDoubtCommit, boolean oldSessionEnded)
            throws SQLException {
        CommitStatus status = resolveFromRows(session, inDoubtCommit);
        if (status == CommitStatus.UNKNOWN && inDoubtCommit.transactionId() != null) {
            status = session.queryCommitStatus(inDoubtCommit.transactionId(), writes)
                    .map(committed -> committed ? CommitStatus.COMMITTED : CommitStatus.ROLLED_BACK)
                    .orElse(CommitStatus.UNKNOWN);
        }
        return status == CommitStatus.ROLLED_BACK && !oldSessionEnded ? CommitStatus.UNKNOWN : status;
    }

    private CommitStatus resolveFromRows(Session session, Session.InDoubtCommit inDoubtCommit) throws SQLException {
        // Prefer an inserted row to a deleted one, which another client could have deleted.
        Optional<NetEffect> insertOrDelete = effects.values().stream()
                .filter(effect -> effect.existedBefore() != effect.existsAfter())
                .min(Comparator.comparing(NetEffect::existedBefore));
        if (insertOrDelete.isPresent()) {
            NetEffect effect = insertOrDelete.get();
            boolean rowExists = readRow(
                            session,
                            effect,
                            effect.write().template().getTable().keyColumns())
                    != null;
            return rowExists == effect.existsAfter() ? CommitStatus.COMMITTED : CommitStatus.ROLLED_BACK;
        }
        List<NetEffect> updates = effects.values().stream()
                .filter(effect ->
                        effect.existsAfter() && !effect.write().template().isContended())
                .sorted(Comparator.comparingDouble(
                        effect -> -effect.write().template().getEntropyBits()))
                .limit(MAX_ROWS_READ)
                .toList();
        double entropyBits = 0;
        for (NetEffect effect : updates) {
            List<Column> assignedColumns = effect.write().template().getAssignedColumns();
            @Nullable Object[] storedValues = readRow(session, effect, assignedColumns);
            if (storedValues != null
                    && !Arrays.deepEquals(
                            storedValues,
                            Arrays.copyOf(effect.write().rows().get(effect.rowIndex()), storedValues.length))) {
                return CommitStatus.ROLLED_BACK;
            }
            entropyBits += storedValues == null ? 0 : effect.write().template().getEntropyBits();
        }
        long[] rowCounts = inDoubtCommit.rowCounts();
        boolean valuesProveCommit = rowCounts != null
                && !session.getDatabase().logsUnchangedRows()
                && (LongStream.of(rowCounts).sum() == 0
                        || (!hasKeylessTable
                                && updates.stream()
                                                .filter(NetEffect::writtenOnce)
                                                .count()
                                        == effects.size()));
        return entropyBits >= DmlTemplate.MIN_EVIDENCE_BITS || valuesProveCommit
                ? CommitStatus.COMMITTED
                : CommitStatus.UNKNOWN;
    }

    private static @Nullable Object @Nullable [] readRow(Session session, NetEffect effect, List<Column> columns)
            throws SQLException {
        List<@Nullable Object[]> rows = new ArrayList<>();
        new TableReader(session, effect.write().template().getTable())
                .findRows(List.<Object[]>of(effect.key()), columns, rows::add);
        return rows.isEmpty() ? null : rows.getFirst();
    }
}
