package dbloadgen.engine;

import static java.util.Objects.requireNonNull;

import dbloadgen.metrics.ChangeCounts;
import dbloadgen.metrics.MetricsRecorder;
import dbloadgen.model.ChangeKind;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts a job's rejected rows, and detects a table that accepts almost none. It is thread-safe. */
final class RejectionTracker {
    /** A rejected row, and the error with which its transaction first failed. */
    record Entry(String table, ChangeKind kind, String ruleName, String errorMessage) {}

    /** A table is judged when it has rejected this many rows. */
    private static final int MIN_REJECTED_ROWS = 50;

    private static final int MIN_ACCEPTED_PERCENT = 5;

    private final MetricsRecorder metrics;
    private final Map<String, Map<ChangeKind, Long>> countsByTable = new HashMap<>();

    RejectionTracker(MetricsRecorder metrics) {
        this.metrics = metrics;
    }

    /** Call it after the transaction's other rows have been counted. Returns a message if the job is to fail. */
    synchronized Optional<String> recordRejections(List<Entry> entries) {
        for (Entry entry : entries) {
            metrics.recordRejection(entry.table(), entry.ruleName());
            countsByTable
                    .computeIfAbsent(entry.table(), _ -> new EnumMap<>(ChangeKind.class))
                    .merge(entry.kind(), 1L, Long::sum);
        }
        return entries.stream().flatMap(entry -> findFailure(entry).stream()).findFirst();
    }

    /** Accepted deletes do not make up for rejected inserts and updates, since they would only empty the table. */
    private Optional<String> findFailure(Entry entry) {
        ChangeCounts accepted = metrics.getChangeCounts(entry.table());
        Map<ChangeKind, Long> counts = requireNonNull(countsByTable.get(entry.table()));
        boolean isDelete = entry.kind() == ChangeKind.DELETE;
        long acceptedCount = accepted.getTotal() - (isDelete ? 0 : accepted.deletes());
        long rejectedCount = counts.values().stream().mapToLong(Long::longValue).sum()
                - (isDelete ? 0 : counts.getOrDefault(ChangeKind.DELETE, 0L));
        return rejectedCount < MIN_REJECTED_ROWS
                        || 100 * acceptedCount >= MIN_ACCEPTED_PERCENT * (acceptedCount + rejectedCount)
                ? Optional.empty()
                : Optional.of("Table " + entry.table() + " accepted only " + acceptedCount + " of "
                        + (acceptedCount + rejectedCount)
                        + " rows. Change its initializers or updateColumns to satisfy " + entry.ruleName() + ". "
                        + entry.errorMessage());
    }
}
