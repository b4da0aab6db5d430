package dbloadgen.audit;

import dbloadgen.database.CatalogReader;
import dbloadgen.database.ReadSession;
import dbloadgen.database.TriggerCatalog;
import dbloadgen.model.Column;
import dbloadgen.model.Table;
import dbloadgen.model.TableDefinition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A table in the header of a journal.
 *
 * @param hasSharedKeys whether several workers update the same row, so that the journal's order may differ from the commit order
 * @param nativeTypes by column name, the database's type where the generic type only approximates it
 * @param serverSetColumns the columns that a trigger or {@code ON UPDATE} sets
 * @param changedByServer whether a trigger or a referential action can change its rows, which the journal cannot record
 * @param partitions the qualified names of its partitions, which events may carry instead of its own
 */
public record JournalTable(
        TableDefinition definition,
        boolean hasSharedKeys,
        Map<String, String> nativeTypes,
        List<String> serverSetColumns,
        boolean changedByServer,
        List<String> partitions) {
    /** Describes {@code tables}, which are in {@code schema}, with what the catalog tells of them. */
    public static List<JournalTable> readCatalog(
            ReadSession session, String schema, List<Table> tables, Predicate<Table> hasSharedKeys)
            throws SQLException {
        CatalogReader catalog = new CatalogReader(session, schema);
        TriggerCatalog triggers = new TriggerCatalog(session, schema);
        Map<String, List<List<String>>> partitionsByTable =
                catalog.groupRowsByTable(session.getDialect().getPartitionsQuery());
        Map<String, List<List<String>>> storedColumnsByTable =
                catalog.groupRowsByTable(session.getDialect().getColumnsQuery());
        List<JournalTable> journalTables = new ArrayList<>();
        for (Table table : tables) {
            journalTables.add(new JournalTable(
                    TableDefinition.fromTable(table, 0),
                    hasSharedKeys.test(table),
                    listNativeTypes(table, storedColumnsByTable.getOrDefault(table.name(), List.of())),
                    triggers.findAssignedColumns(
                            table.name(),
                            table.columns().stream().map(Column::name).toList()),
                    triggers.listSideEffects().stream()
                            .anyMatch(effect ->
                                    effect.writesTable(table.name()) || effect.writesTable(TriggerCatalog.ANY_TABLE)),
                    partitionsByTable.getOrDefault(table.name(), List.of()).stream()
                            .map(List::getLast)
                            .toList()));
        }
        return journalTables;
    }

    /** Returns its own qualified name and those of its partitions. */
    List<String> listEventNames() {
        return Stream.concat(Stream.of(definition.toString()), partitions.stream())
                .toList();
    }

    /** A time type with no fractional digits is included, because its generic type also stands for one with the default precision. */
    private static Map<String, String> listNativeTypes(Table table, List<List<String>> storedColumns) {
        Map<String, String> typesByColumn = new HashMap<>();
        storedColumns.stream()
                .filter(row -> row.get(2).matches("time(stamp)?\\(0\\) without.*"))
                .forEach(row -> typesByColumn.put(row.get(1), row.get(2)));
        table.columns()
                .forEach(column -> Optional.ofNullable(column.attributes().nativeType())
                        .ifPresent(type -> typesByColumn.put(column.name(), type)));
        return typesByColumn;
    }
}
