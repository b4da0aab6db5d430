package dbloadgen.audit;

import static java.util.stream.Collectors.joining;

import dbloadgen.model.ColumnDefinition;
import dbloadgen.model.TableDefinition;
import dbloadgen.rows.RowCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table of the journals, with the rules for its columns.
 *
 * @param index its index in the {@link AuditScope}
 * @param captured false if the connector is configured to leave it out
 * @param inCommitOrder whether the journal has each row's changes in the order of their commits
 * @param changedByServer whether a trigger or a referential action can change its rows
 * @param eventNames the qualified names that its events may carry: its own, and those of its partitions
 */
public record AuditTable(
        int index,
        TableDefinition definition,
        List<AuditColumn> columns,
        List<AuditColumn> keyColumns,
        boolean captured,
        boolean inCommitOrder,
        boolean changedByServer,
        List<String> eventNames) {
    static AuditTable applyRules(
            int index, JournalTable table, PipelineRules rules, BiPredicate<String, String> isIgnored) {
        TableDefinition definition = table.definition();
        List<AuditColumn> columns = new ArrayList<>();
        for (ColumnDefinition column : definition.columns()) {
            String nativeType = table.nativeTypes().getOrDefault(column.name(), "");
            AuditColumn.Role role = table.serverSetColumns().contains(column.name())
                    ? AuditColumn.Role.SET_BY_SERVER
                    : AuditColumn.Role.COMPARED;
            if (definition.keyColumns().contains(column)) {
                role = AuditColumn.Role.KEY;
            } else if (isIgnored.test(definition.name(), column.name())
                    || NativeValues.isOpaque(nativeType)
                    || !rules.preservesColumn(definition.schema(), definition.name(), column.name())) {
                role = AuditColumn.Role.IGNORED;
            }
            columns.add(new AuditColumn(
                    columns.size(),
                    column.name(),
                    column.type().toColumnType(),
                    nativeType,
                    role,
                    column.optional(),
                    rules.getTruncationLength(definition.schema(), definition.name(), column.name())));
        }
        boolean captured = table.listEventNames().stream()
                .map(name -> name.split("\\.", 2))
                .anyMatch(parts -> rules.capturesTable(parts[0], parts[1]));
        return new AuditTable(
                index,
                definition,
                List.copyOf(columns),
                definition.keyColumns().stream()
                        .map(column -> columns.get(definition.columns().indexOf(column)))
                        .toList(),
                captured,
                !table.hasSharedKeys(),
                table.changedByServer(),
                table.listEventNames());
    }

    boolean isPartitioned() {
        return eventNames.size() > 1;
    }

    public String getName() {
        return definition.name();
    }

    /** Returns whether an event's {@code actual} values match all that {@code expected} has. */
    boolean matchesValues(@Nullable Object[] expected, @Nullable Object[] actual) {
        for (int i = 0; i < expected.length; i++) {
            Object value = expected[i];
            if (value != null && !columns.get(i).matchesValue(value, actual[i])) {
                return false;
            }
        }
        return true;
    }

    String formatKey(List<@Nullable Object> key) {
        return IntStream.range(0, key.size())
                .mapToObj(i -> keyColumns.get(i).name() + "=" + RowCodec.formatForDisplay(key.get(i)))
                .collect(joining(", "));
    }
}
