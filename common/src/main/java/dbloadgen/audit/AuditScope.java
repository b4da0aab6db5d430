package dbloadgen.audit;

import dbloadgen.database.Database;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ValueText;
import dbloadgen.model.VerifySettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tables of an audit's journals, and what the pipeline and the user leave out of them. */
public final class AuditScope {
    private final JournalHeader header;
    private final Database database;
    private final PipelineRules rules;
    private final List<AuditTable> tables = new ArrayList<>();
    private final Map<String, AuditTable> tablesByQualifiedName = new HashMap<>();

    /**
     * @param ignoredColumns each is COLUMN or TABLE.COLUMN
     * @throws BadInputException if the journals disagree on a table, or an ignored column is unknown or part of a key
     */
    public AuditScope(List<JournalHeader> headers, PipelineRules rules, List<String> ignoredColumns) {
        this.header = headers.getFirst();
        this.database = header.findDialect();
        this.rules = rules;
        Map<String, JournalTable> journalTables = new LinkedHashMap<>();
        headers.stream()
                .flatMap(each -> each.tables().stream())
                .forEach(table -> journalTables.merge(table.definition().toString(), table, AuditScope::mergeTables));
        for (JournalTable journalTable : journalTables.values()) {
            AuditTable table = AuditTable.applyRules(
                    tables.size(),
                    journalTable,
                    rules,
                    (tableName, column) -> ignoredColumns.stream()
                            .anyMatch(name -> VerifySettings.namesColumn(name, tableName, column)));
            tables.add(table);
            table.eventNames().forEach(name -> tablesByQualifiedName.putIfAbsent(name, table));
            tablesByQualifiedName.put(table.definition().toString(), table);
        }
        ignoredColumns.forEach(this::validateIgnoredColumn);
    }

    private static JournalTable mergeTables(JournalTable first, JournalTable second) {
        if (!first.definition().equals(second.definition())) {
            throw new BadInputException("The journals have different columns or keys for table " + first.definition()
                    + ". Audit them separately.");
        }
        return first.hasSharedKeys() ? first : second;
    }

    private void validateIgnoredColumn(String name) {
        List<AuditColumn> columns = tables.stream()
                .flatMap(table -> table.columns().stream()
                        .filter(column -> VerifySettings.namesColumn(name, table.getName(), column.name())))
                .toList();
        if (columns.isEmpty() || columns.stream().anyMatch(column -> column.role() == AuditColumn.Role.KEY)) {
            throw new BadInputException("--ignore-columns has " + ValueText.quoteForMessage(name) + ", which is "
                    + (columns.isEmpty()
                            ? "not a column of the journal's tables."
                            : "part of a key, and so cannot be ignored."));
        }
    }

    /** Returns the header of the first journal. */
    public JournalHeader getHeader() {
        return header;
    }

    public Database getDatabase() {
        return database;
    }

    PipelineRules getRules() {
        return rules;
    }

    public List<AuditTable> getTables() {
        return tables;
    }

    /** Returns the table, or the table of the partition, that is called {@code SCHEMA.NAME}; or null. */
    public @Nullable AuditTable findTable(String qualifiedName) {
        return tablesByQualifiedName.get(qualifiedName);
    }

    /** Returns one sentence for each kind of thing that is left out. */
    List<String> listExclusions() {
        Map<String, List<String>> namesByReason = new LinkedHashMap<>();
        namesByReason.put(
                "Not judged, because the connector does not capture them: the tables ",
                tables.stream()
                        .filter(table -> !table.captured())
                        .map(AuditTable::getName)
                        .toList());
        namesByReason.put(
                "Not judged, because the connector skips them: the operations ",
                rules.getSkippedKinds().stream()
                        .sorted()
                        .map(ChangeEvent.Kind::getLabel)
                        .toList());
        namesByReason.put(
                "Not judged, because they are ignored, excluded, masked or of an unsupported type: the columns ",
                listColumns(column -> column.role() == AuditColumn.Role.IGNORED));
        namesByReason.put(
                "Judged only in the final state, because the server sets them: the columns ",
                listColumns(column -> column.role() == AuditColumn.Role.SET_BY_SERVER));
        namesByReason.put(
                "Judged only in part, because the connector truncates them: the columns ",
                listColumns(column -> column.truncationLength() > 0));
        return namesByReason.entrySet().stream()
                .filter(entry -> !entry.getValue().isEmpty())
                .map(entry -> entry.getKey() + String.join(", ", entry.getValue()) + ".")
                .toList();
    }

    private List<String> listColumns(Predicate<AuditColumn> filter) {
        return tables.stream()
                .filter(AuditTable::captured)
                .flatMap(table -> table.columns().stream()
                        .filter(column -> !column.optional() && filter.test(column))
                        .map(column -> table.getName() + "." + column.name()))
                .toList();
    }
}
