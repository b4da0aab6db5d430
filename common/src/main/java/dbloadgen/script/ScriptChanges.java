package dbloadgen.script;

import dbloadgen.metrics.MetricsRecorder;
import dbloadgen.model.ChangeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The changes of one execution of a script, which can have several transactions. The engine may read them from another thread. */
final class ScriptChanges {
    /** {@code table} is null for a statement whose changes cannot be counted. */
    private record Entry(@Nullable String table, ChangeKind kind, long rowCount) {}

    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Integer> sizeBySavepoint = new HashMap<>(0);
    private int committedSize;
    private int reportedSize;

    synchronized void addChanges(String table, ChangeKind kind, long rowCount) {
        entries.add(new Entry(table, kind, rowCount));
    }

    synchronized void addUncountedStatement() {
        entries.add(new Entry(null, ChangeKind.UPDATE, 1));
    }

    synchronized void setSavepoint(String name) {
        sizeBySavepoint.put(name, entries.size());
    }

    synchronized void rollBackTo(String savepoint) {
        entries.subList(
                        Math.clamp(
                                sizeBySavepoint.getOrDefault(savepoint, entries.size()), committedSize, entries.size()),
                        entries.size())
                .clear();
    }

    synchronized void rollBack() {
        entries.subList(committedSize, entries.size()).clear();
    }

    synchronized void markCommitted() {
        committedSize = entries.size();
    }

    synchronized boolean hasUncommittedChanges() {
        return entries.size() > committedSize;
    }

    /** A statement whose changes cannot be counted counts as one. */
    synchronized long countCommittedChanges() {
        long changeCount = 0;
        for (int i = 0; i < committedSize; i++) {
            changeCount += entries.get(i).rowCount();
        }
        return changeCount;
    }

    /** Records the committed changes that have not been recorded yet. */
    synchronized void recordCommittedChanges(MetricsRecorder metrics) {
        for (; reportedSize < committedSize; reportedSize++) {
            Entry entry = entries.get(reportedSize);
            if (entry.table() != null) {
                metrics.recordChangedRows(entry.table(), entry.kind(), entry.rowCount());
            }
        }
    }
}
