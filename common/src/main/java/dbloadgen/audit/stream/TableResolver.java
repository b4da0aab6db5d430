package dbloadgen.audit.stream;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.audit.AuditColumn;
import dbloadgen.audit.AuditTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Finds the table of a flattened event, which has no {@code source}: by its added field, its topic, its schema or its columns. */
final class TableResolver {
    private final EventAssembler assembler;
    private final @Nullable ConnectorConfig config;
    private final Map<List<String>, List<AuditTable>> candidatesByNames = new HashMap<>();

    TableResolver(EventAssembler assembler, @Nullable ConnectorConfig config) {
        this.assembler = assembler;
        this.config = config;
    }

    /**
     * Returns null for a table that the journals lack.
     *
     * @param tableName from an added field, or empty
     * @param isKey whether {@code fields} are those of a message's key
     */
    @Nullable
    AuditTable resolveTable(
            String tableName, JsonNode fields, @Nullable MessageSchema schema, boolean isKey, StreamMessage message) {
        String physicalName = fields.path("__dbz__physicalTableIdentifier").asString("");
        List<String> names = List.of(
                tableName,
                requireNonNullElse(message.getTopic(), ""),
                physicalName,
                schema == null ? "" : schema.name());
        List<AuditTable> candidates = candidatesByNames.computeIfAbsent(names, _ -> listCandidates(names));
        if (candidates.size() > 1 || names.stream().allMatch(String::isEmpty)) {
            candidates = candidates.stream()
                    .filter(table -> hasColumns(table, fields, isKey))
                    .toList();
        }
        if (candidates.size() > 1) {
            throw message.createError("this flattened event could be of table "
                    + candidates.get(0).getName() + " or " + candidates.get(1).getName()
                    + ". Use --kafka, or set add.fields=table and delete.tombstone.handling.mode=rewrite.");
        } else if (candidates.isEmpty()) {
            assembler.countOtherTable();
            return null;
        }
        return candidates.getFirst();
    }

    /** A schema's name may be that of a routed topic, so it decides only where it matches a table or nothing else does. */
    private List<AuditTable> listCandidates(List<String> names) {
        List<AuditTable> candidates = assembler.getScope().getTables().stream()
                .filter(AuditTable::captured)
                .filter(table -> table.eventNames().stream()
                        .anyMatch(name -> (names.get(0).isEmpty() || name.endsWith("." + names.get(0)))
                                && (names.get(1).isEmpty()
                                        || (config == null
                                                ? endsWithName(names.get(1), name)
                                                : config.resolveTopic(name).equals(names.get(1))))
                                && (names.get(2).isEmpty() || endsWithName(names.get(2), name))))
                .toList();
        String schemaName = names.get(3).replaceFirst("\\.(Value|Key)$", "");
        List<AuditTable> named = (candidates.isEmpty() && config == null
                        ? assembler.getScope().getTables()
                        : candidates)
                .stream()
                        .filter(table -> table.eventNames().stream()
                                .anyMatch(name -> endsWithName(schemaName, name)
                                        || (config != null
                                                && endsWithName("." + schemaName, config.resolveTopic(name)))))
                        .toList();
        return !named.isEmpty()
                        || (!schemaName.isEmpty()
                                && names.get(0).isEmpty()
                                && names.get(1).isEmpty())
                ? named
                : candidates;
    }

    /** Topics and schemas replace some characters of a name with underscores. */
    private static boolean endsWithName(String text, String qualifiedName) {
        return text.replaceAll("[^.\\w]", "_").endsWith("." + qualifiedName.replaceAll("[^.\\w]", "_"));
    }

    private boolean hasColumns(AuditTable table, JsonNode fields, boolean isKey) {
        return (isKey ? table.keyColumns() : table.columns())
                .stream()
                        .allMatch(column -> column.optional()
                                || column.role() == AuditColumn.Role.IGNORED
                                || assembler.getField(fields, column) != null);
    }
}
