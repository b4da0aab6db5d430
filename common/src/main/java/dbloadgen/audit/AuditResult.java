package dbloadgen.audit;

import dbloadgen.model.Labelled;
import java.util.List;
import java.util.Map;

/**
 * The result of comparing a stream of change events with a journal.
 *
 * @param expectedCount the number of changes in the journal; an in-doubt change counts only if it has a fault
 * @param eventCount the number of events that belong to the journal's tables and time range, without a snapshot's reads
 * @param countsByKind the number of faults of each kind that occurred
 * @param causes the faults by kind, table, column and likely cause
 * @param findings the first fault of each cause, and further ones up to 20 of each kind
 * @param seconds the duration of the audit
 */
public record AuditResult(
        long expectedCount,
        long eventCount,
        Map<Kind, Long> countsByKind,
        List<Cause> causes,
        List<Finding> findings,
        double seconds) {
    /** The kind of a fault. Lost, reordered and altered apply to changes; duplicated and unexpected apply to events. */
    public enum Kind implements Labelled {
        LOST("lost"),
        DUPLICATED("duplicated"),
        REORDERED("reordered"),
        ALTERED("altered"),
        UNEXPECTED("unexpected");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        @Override
        public String getLabel() {
            return label;
        }
    }

    /**
     * The faults that have one cause. A change with several wrong columns counts for each.
     *
     * @param column the column with a wrong value; empty for other faults
     * @param hint the likely cause and its fix; empty if none is known
     */
    public record Cause(Kind kind, String table, String column, long count, String hint) {}

    /**
     * One fault, with the history of its row.
     *
     * @param key the row's primary key, as {@code column=value} pairs
     * @param history the row's changes around the fault, each paired with its event
     * @param reproScript SQL that repeats those changes in the schema {@code dbloadgen_repro}
     */
    public record Finding(Kind kind, String table, String key, List<HistoryEntry> history, String reproScript) {}

    /**
     * A change and its matching event, formatted for display.
     *
     * @param journalChange empty for an event that matches no change
     * @param streamEvent the event, or a remark in parentheses if the change has none
     * @param faultLabel the label of the {@link Kind} if this entry is the faulty one, and otherwise empty
     */
    public record HistoryEntry(String journalChange, String streamEvent, String faultLabel) {}

    /** Makes unmodifiable copies of the collections. */
    public AuditResult {
        countsByKind = Map.copyOf(countsByKind);
        causes = List.copyOf(causes);
        findings = List.copyOf(findings);
    }

    /**
     * Returns the number of changes that are neither lost, altered nor reordered. Duplicated and unexpected events do
     * not reduce it.
     */
    public long countIntact() {
        return Math.max(
                0, expectedCount - countFaults(Kind.LOST) - countFaults(Kind.ALTERED) - countFaults(Kind.REORDERED));
    }

    /** Returns whether there is a fault other than a duplicate, which delivery at least once allows. */
    public boolean hasFaults() {
        return countsByKind.keySet().stream().anyMatch(kind -> kind != Kind.DUPLICATED);
    }

    /** Returns the number of faults of {@code kind}, including those not in {@link #findings}; 0 if there are none. */
    public long countFaults(Kind kind) {
        return countsByKind.getOrDefault(kind, 0L);
    }
}
