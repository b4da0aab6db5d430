package dbloadgen.audit.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dbloadgen.audit.AuditTable;
import dbloadgen.audit.ChangeEvent;
import dbloadgen.audit.LogMark;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Canal's flat JSON. One message has all rows of a statement, and every value is a string. */
public final class CanalFormat implements EventFormat {
    private static final TextValueDecoder VALUES = new TextValueDecoder(text -> text.getBytes(ISO_8859_1));
    private static final Map<String, ChangeEvent.Kind> KINDS_BY_TYPE = Map.of(
            "INSERT",
            ChangeEvent.Kind.INSERT,
            "UPDATE",
            ChangeEvent.Kind.UPDATE,
            "DELETE",
            ChangeEvent.Kind.DELETE,
            "TRUNCATE",
            ChangeEvent.Kind.TRUNCATE);

    @Override
    public String getName() {
        return "canal";
    }

    @Override
    public Decoder createDecoder(MessageParser parser, EventAssembler assembler, @Nullable ConnectorConfig config) {
        return (message, value) -> {
            JsonNode root = value.payload();
            ChangeEvent.Kind kind = KINDS_BY_TYPE.get(root.path("type").asString(""));
            AuditTable table = kind == null
                    ? null
                    : assembler.findTable(
                            root.path("database").asString(""),
                            root.path("table").asString(""));
            for (int i = 0;
                    kind != null
                            && table != null
                            && i
                                    < (kind == ChangeEvent.Kind.TRUNCATE
                                            ? 1
                                            : root.path("data").size());
                    i++) {
                assembler.addChange(
                        new EventAssembler.RowChange(
                                table,
                                kind,
                                root.path(kind == ChangeEvent.Kind.DELETE ? "data" : "old")
                                        .path(i),
                                root.path("data").path(i),
                                new LogMark(root.path("es").asLong(0), 0),
                                0,
                                VALUES),
                        message);
            }
            return root.has("isDdl");
        };
    }
}
