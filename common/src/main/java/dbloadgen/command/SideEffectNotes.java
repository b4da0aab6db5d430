package dbloadgen.command;

import dbloadgen.database.CatalogReader;
import dbloadgen.database.Session;
import dbloadgen.database.TriggerCatalog;
import dbloadgen.metrics.ChangeCounts;
import dbloadgen.metrics.RunStats;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Names the triggers, rules and referential actions whose changes the counts of a preload or a run omit. */
final class SideEffectNotes {
    private static final int MAX_LISTED_NAMES = 5;

    private final Set<String> notes;
    private final List<TriggerCatalog.SideEffect> sideEffects;

    /** Reads the catalog now, since the server may be unavailable after the job. */
    SideEffectNotes(StepContext context) throws SQLException {
        this.notes = context.result().notes;
        try (Session session = context.source().openSession()) {
            String schema = context.workload().schema();
            this.sideEffects = new TriggerCatalog(
                            session,
                            schema.isEmpty()
                                    ? CatalogReader.findCurrentSchema(session).orElse("")
                                    : schema)
                    .listSideEffects();
        }
    }

    void addNotes(RunStats stats) {
        sideEffects.stream()
                .filter(effect -> mayHaveRun(effect, stats))
                .collect(Collectors.groupingBy(
                        TriggerCatalog.SideEffect::writtenTable, TreeMap::new, Collectors.toList()))
                .forEach((table, effects) -> {
                    List<String> names = effects.stream()
                            .map(effect -> (effect.isForeignKey() ? "the referential action of " : "") + effect.name()
                                    + " on " + effect.table())
                            .distinct()
                            .toList();
                    notes.add("The counts omit the rows "
                            + (table.equals(TriggerCatalog.ANY_TABLE)
                                    ? "that may be changed by dynamic SQL in "
                                    : "of table " + table + " that may be changed by ")
                            + String.join(", ", names.subList(0, Math.min(names.size(), MAX_LISTED_NAMES)))
                            + (names.size() > MAX_LISTED_NAMES
                                    ? " and " + (names.size() - MAX_LISTED_NAMES) + " more."
                                    : "."));
                });
    }

    /** Generated changes never remove a row that has children, so only a child that a trigger has inserted can get a cascade. */
    private boolean mayHaveRun(TriggerCatalog.SideEffect effect, RunStats stats) {
        ChangeCounts counts = stats.changesByTable().getOrDefault(effect.table(), ChangeCounts.ZERO);
        if (!effect.isForeignKey()) {
            return counts.getTotal() > 0;
        }
        return counts.deletes() > 0
                && (stats.scripted()
                        || sideEffects.stream()
                                .anyMatch(other -> other.inserts() && other.writesTable(effect.writtenTable())));
    }
}
