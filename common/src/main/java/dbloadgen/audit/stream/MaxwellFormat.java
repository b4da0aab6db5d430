package dbloadgen.audit.stream;

import dbloadgen.audit.AuditTable;
import dbloadgen.audit.ChangeEvent;
import dbloadgen.audit.LogMark;
import dbloadgen.model.StableHash;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The JSON of Maxwell's daemon. Its {@code old} has only the columns that an update changed. */
public final class MaxwellFormat implements EventFormat {
    private static final TextValueDecoder VALUES = new TextValueDecoder(Base64.getDecoder()::decode);
    private static final Map<String, ChangeEvent.Kind> KINDS_BY_TYPE = Map.of(
            "insert",
            ChangeEvent.Kind.INSERT,
            "update",
            ChangeEvent.Kind.UPDATE,
            "delete",
            ChangeEvent.Kind.DELETE,
            "bootstrap-insert",
            ChangeEvent.Kind.READ);

    @Override
    public String getName() {
        return "maxwell";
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
            if (kind != null && table != null) {
                // The last row of a transaction has no xoffset.
                long originId = root.has("xid")
                        ? StableHash.combineHash(
                                root.get("xid").asLong(0), root.path("xoffset").asString(""))
                        : 0;
                assembler.addChange(
                        new EventAssembler.RowChange(
                                table,
                                kind,
                                root.path(kind == ChangeEvent.Kind.DELETE ? "data" : "old"),
                                root.path("data"),
                                new LogMark(
                                        TimeUnit.SECONDS.toMillis(
                                                root.path("ts").asLong(0)),
                                        0),
                                originId,
                                VALUES),
                        message);
            }
            return root.has("database")
                    && root.has("type")
                    && !root.path("data").isArray();
        };
    }
}
