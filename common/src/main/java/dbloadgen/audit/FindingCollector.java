package dbloadgen.audit;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Counts an audit's faults by cause, and retains the first ones of each cause in file order. A change counts as at most one
 * fault, although a primary key update is matched as a delete and an insert.
 */
final class FindingCollector {
    private record CauseKey(AuditResult.Kind kind, String table, String column, Fault.Reason reason) {}

    /** @param sequence that of the change, or else of the event */
    private record Candidate(long sequence, Fault fault, RowHistory row) {}

    private static final class CauseFaults {
        private final TreeSet<Candidate> earliest = new TreeSet<>(Comparator.comparingLong(Candidate::sequence)
                .thenComparing(candidate -> candidate.row().table.formatKey(candidate.row().key)));
        private long count;
    }

    private static final int FINDINGS_PER_KIND = 20;

    /** The number of causes that have examples. */
    private static final int MAX_EXAMPLE_CAUSES = 100;

    /** The fault kinds that apply to changes, in descending severity. The other kinds apply to events. */
    private static final List<AuditResult.Kind> CHANGE_FAULT_KINDS =
            List.of(AuditResult.Kind.LOST, AuditResult.Kind.ALTERED, AuditResult.Kind.REORDERED);

    private final Map<AuditResult.Kind, BitSet> faultyChanges = new EnumMap<>(AuditResult.Kind.class);
    private final Map<AuditResult.Kind, Long> eventFaultCounts = new EnumMap<>(AuditResult.Kind.class);
    private final BitSet faultyOptionalChanges = new BitSet();
    private final Map<CauseKey, CauseFaults> faultsByCause = new HashMap<>();
    private boolean awaitsEvents;

    void addFault(Fault fault, RowHistory row) {
        ChangeEvent subject =
                fault.changeIndex() >= 0 ? row.changes.get(fault.changeIndex()) : row.events.get(fault.eventIndex());
        CauseFaults cause = faultsByCause.computeIfAbsent(
                new CauseKey(
                        fault.kind(),
                        row.table.getName(),
                        fault.column() == null ? "" : fault.column().name(),
                        fault.reason()),
                _ -> new CauseFaults());
        if (fault.changeIndex() >= 0) {
            int sequence = Math.toIntExact(subject.sequence());
            BitSet sequences = faultyChanges.computeIfAbsent(fault.kind(), _ -> new BitSet());
            cause.count += !sequences.get(sequence) || fault.column() != null || cause.count == 0 ? 1 : 0;
            sequences.set(sequence);
            faultyOptionalChanges.set(sequence, subject.delivery() != ChangeEvent.Delivery.REQUIRED);
        } else {
            cause.count++;
            eventFaultCounts.merge(fault.kind(), 1L, Long::sum);
        }
        awaitsEvents |= fault.mayResolve();
        // Twice the limit is retained, because both halves of a primary key update may be candidates.
        if (cause.earliest.size() < 2 * FINDINGS_PER_KIND
                || subject.sequence() <= cause.earliest.last().sequence()) {
            cause.earliest.add(new Candidate(subject.sequence(), fault, row));
            if (cause.earliest.size() > 2 * FINDINGS_PER_KIND) {
                cause.earliest.pollLast();
            }
        }
    }

    /** Returns whether there is a fault other than a duplicate. */
    boolean hasFaults() {
        return faultsByCause.keySet().stream().anyMatch(cause -> cause.kind() != AuditResult.Kind.DUPLICATED);
    }

    int countLostChanges() {
        return faultyChanges.getOrDefault(AuditResult.Kind.LOST, new BitSet()).cardinality();
    }

    /** Returns whether there is a fault that later events can remove. */
    boolean awaitsEvents() {
        return awaitsEvents;
    }

    /** @param requiredCount the number of changes that must have an event; other changes are added to it if they are faulty */
    AuditResult toAuditResult(AuditScope scope, long requiredCount, long eventCount, double seconds) {
        Map<AuditResult.Kind, Long> countsByKind = new EnumMap<>(eventFaultCounts);
        BitSet countedChanges = new BitSet();
        for (AuditResult.Kind kind : CHANGE_FAULT_KINDS) {
            BitSet sequences =
                    (BitSet) faultyChanges.getOrDefault(kind, new BitSet()).clone();
            sequences.andNot(countedChanges);
            countedChanges.or(sequences);
            if (!sequences.isEmpty()) {
                countsByKind.put(kind, (long) sequences.cardinality());
            }
        }
        List<Map.Entry<CauseKey, CauseFaults>> causes = faultsByCause.entrySet().stream()
                .sorted(Comparator.<Map.Entry<CauseKey, CauseFaults>, AuditResult.Kind>comparing(
                                entry -> entry.getKey().kind())
                        .thenComparingLong(entry -> -entry.getValue().count)
                        .thenComparing(entry -> entry.getKey().toString()))
                .toList();
        return new AuditResult(
                requiredCount + faultyOptionalChanges.cardinality(),
                eventCount,
                countsByKind,
                causes.stream()
                        .map(entry -> new AuditResult.Cause(
                                entry.getKey().kind(),
                                entry.getKey().table(),
                                entry.getKey().column(),
                                entry.getValue().count,
                                entry.getKey().reason().hint))
                        .toList(),
                selectExamples(causes.stream()
                                .limit(MAX_EXAMPLE_CAUSES)
                                .map(Map.Entry::getValue)
                                .toList())
                        .stream()
                        .map(candidate ->
                                new FindingFormatter(scope, candidate.row(), candidate.fault()).formatFinding())
                        .toList(),
                seconds);
    }

    /** Takes the first example of every cause, and then more from each in turn, up to the limit for their kind. */
    private static List<Candidate> selectExamples(List<CauseFaults> causes) {
        Map<AuditResult.Kind, List<Candidate>> examplesByKind = new EnumMap<>(AuditResult.Kind.class);
        List<Iterator<Candidate>> iterators =
                causes.stream().map(cause -> cause.earliest.iterator()).toList();
        for (int round = 0; round < 2 * FINDINGS_PER_KIND; round++) {
            for (Iterator<Candidate> iterator : iterators) {
                if (iterator.hasNext()) {
                    Candidate candidate = iterator.next();
                    List<Candidate> examples =
                            examplesByKind.computeIfAbsent(candidate.fault().kind(), _ -> new ArrayList<>());
                    if (round == 0
                            || (examples.size() < FINDINGS_PER_KIND
                                    && examples.stream()
                                            .noneMatch(example -> example.sequence() == candidate.sequence()))) {
                        examples.add(candidate);
                    }
                }
            }
        }
        return examplesByKind.values().stream()
                .flatMap(examples -> examples.stream().sorted(Comparator.comparingLong(Candidate::sequence)))
                .toList();
    }
}
