package dbloadgen.audit.stream;

import dbloadgen.audit.AuditTable;
import dbloadgen.audit.ChangeEvent;
import dbloadgen.audit.LogMark;
import dbloadgen.model.StableHash;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The output of PostgreSQL's wal2json plug-in: one object per transaction (version 1), or one per change (version 2). */
public final class Wal2JsonFormat implements EventFormat {
    private static final TextValueDecoder VALUES =
            new TextValueDecoder(text -> HexFormat.of().parseHex(text.replace("\\x", "")));
    private static final Map<String, ChangeEvent.Kind> KINDS_BY_INITIAL = Map.of(
            "I",
            ChangeEvent.Kind.INSERT,
            "U",
            ChangeEvent.Kind.UPDATE,
            "D",
            ChangeEvent.Kind.DELETE,
            "T",
            ChangeEvent.Kind.TRUNCATE);

    @Override
    public String getName() {
        return "wal2json";
    }

    @Override
    public Decoder createDecoder(MessageParser parser, EventAssembler assembler, @Nullable ConnectorConfig config) {
        return (message, value) -> {
            JsonNode root = value.payload();
            root.path("change").forEach(change -> addChange(root, change, assembler, message));
            if (root.has("action")) {
                addChange(root, root, assembler, message);
            }
            return root.has("change") || root.has("action");
        };
    }

    private static void addChange(JsonNode root, JsonNode change, EventAssembler assembler, StreamMessage message) {
        String action = change.path(change.has("action") ? "action" : "kind").asString("");
        ChangeEvent.Kind kind = action.isEmpty()
                ? null
                : KINDS_BY_INITIAL.get(action.substring(0, 1).toUpperCase(Locale.ROOT));
        AuditTable table = kind == null
                ? null
                : assembler.findTable(
                        change.path("schema").asString(""), change.path("table").asString(""));
        if (kind == null || table == null) {
            return;
        }
        ObjectNode after = toImage(change.path("columns"), change.path("columnnames"), change.path("columnvalues"));
        ObjectNode before =
                toImage(change.path("identity"), change.at("/oldkeys/keynames"), change.at("/oldkeys/keyvalues"));
        if (kind == ChangeEvent.Kind.UPDATE) {
            // An unchanged TOAST value is left out.
            table.columns().stream()
                    .filter(column -> !column.optional() && !after.has(column.name()))
                    .forEach(column -> after.putPOJO(column.name(), ChangeEvent.UNCHANGED));
        }
        String timestamp = root.path("timestamp").asString("");
        String lsn = change.path("lsn").asString("");
        LogMark mark = new LogMark(
                timestamp.isEmpty()
                        ? 0
                        : OffsetDateTime.parse(timestamp.replace(' ', 'T'))
                                .toInstant()
                                .toEpochMilli(),
                0);
        assembler.addChange(
                new EventAssembler.RowChange(
                        table,
                        kind,
                        before.isEmpty() ? MissingNode.getInstance() : before,
                        after,
                        mark,
                        lsn.isEmpty() ? 0 : StableHash.combineHash(0, lsn),
                        VALUES),
                message);
    }

    /** Version 2 has {@code columns}, and version 1 has {@code names} and {@code values}. */
    private static ObjectNode toImage(JsonNode columns, JsonNode names, JsonNode values) {
        ObjectNode image = JsonNodeFactory.instance.objectNode();
        columns.forEach(column -> image.set(column.path("name").asString(""), column.get("value")));
        for (int i = 0; i < names.size(); i++) {
            image.set(names.path(i).asString(""), values.get(i));
        }
        return image;
    }
}
