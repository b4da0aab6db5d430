package dbloadgen.database;

import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the triggers, rules and referential actions of a schema do, as far as their code shows it. */
public final class TriggerCatalog {
    /** The name of the written table when code builds its SQL at run time. */
    public static final String ANY_TABLE = "";

    private static final String NAME_REGEX = "(?:\"[^\"]++\"|`[^`]++`|[\\p{L}\\d_$]++)";
    private static final String TABLE_REGEX = "\\s+(?:ONLY\\s+)?(?:" + NAME_REGEX + "\\.)?(" + NAME_REGEX + ")";
    private static final Pattern WRITE_PATTERN =
            Pattern.compile("(?i)\\b(?:(?:INSERT|REPLACE|MERGE)\\s+(?:IGNORE\\s+)?INTO" + TABLE_REGEX
                    + "|DELETE\\s+FROM" + TABLE_REGEX + "|(?<!FOR |DO |KEY )UPDATE" + TABLE_REGEX
                    + "(?:\\s+AS)?(?:\\s+\\w+)??\\s*(?:,|\\b(?:SET|JOIN|INNER|LEFT)\\b)|EXECUTE\\b)");

    /**
     * A write that a change of {@code table} causes.
     *
     * @param name the trigger, rule or foreign key
     * @param writtenTable as the code spells it, or {@link #ANY_TABLE}
     */
    public record SideEffect(String table, String name, String writtenTable, boolean inserts, boolean isForeignKey) {
        public boolean writesTable(String tableName) {
            return writtenTable.equalsIgnoreCase(tableName);
        }
    }

    private final CatalogReader catalog;
    private final ReadOnlyDialect dialect;
    private @Nullable Map<String, List<List<String>>> rowTriggersByTable;
    private @Nullable List<SideEffect> sideEffects;

    public TriggerCatalog(ReadSession session, String schema) throws SQLException {
        this.catalog = new CatalogReader(session, schema);
        this.dialect = session.getDialect();
    }

    public List<SideEffect> listSideEffects() throws SQLException {
        if (sideEffects == null) {
            sideEffects = catalog.runCatalogQuery(dialect.getSideEffectsQuery()).stream()
                    .flatMap(row -> WRITE_PATTERN
                            .matcher(row.get(2))
                            .results()
                            .map(write -> new SideEffect(
                                    row.getFirst(),
                                    row.get(1),
                                    IntStream.rangeClosed(1, write.groupCount())
                                            .mapToObj(write::group)
                                            .filter(Objects::nonNull)
                                            .findFirst()
                                            .orElse(ANY_TABLE)
                                            .replaceAll("^[\"`]|[\"`]$", ""),
                                    write.group(1) != null,
                                    row.get(3).equals("1"))))
                    .distinct()
                    .toList();
        }
        return sideEffects;
    }

    /** Returns those of {@code columnNames} that a trigger or {@code ON UPDATE} sets. A comparison with {@code =} counts as an assignment too. */
    public List<String> findAssignedColumns(String table, Collection<String> columnNames) throws SQLException {
        if (rowTriggersByTable == null) {
            rowTriggersByTable = catalog.groupRowsByTable(dialect.getRowTriggersQuery());
        }
        List<List<String>> triggers = rowTriggersByTable.getOrDefault(table, List.of());
        return columnNames.stream()
                .filter(column -> triggers.stream().anyMatch(trigger -> assignsColumn(trigger.getLast(), column)))
                .toList();
    }

    private static boolean assignsColumn(String triggerCode, String column) {
        String reference = "\\bNEW\\s*\\.\\s*[\"`]?" + Pattern.quote(column) + "(?!\\w)[\"`]?";
        return Pattern.compile("(?i)" + reference + "\\s*:?=|(?<!INSERT )\\bINTO\\b[^;]*" + reference)
                .matcher(triggerCode)
                .find();
    }
}
