package dbloadgen.audit.stream;

import dbloadgen.audit.AuditColumn;
import dbloadgen.audit.AuditTable;
import dbloadgen.audit.ChangeEvent;
import dbloadgen.audit.LogMark;
import dbloadgen.model.StableHash;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Decodes one stream of Debezium's events. It skips transaction metadata, heartbeats and schema changes. */
final class DebeziumDecoder implements EventFormat.Decoder {
    /** The fields of {@code source} in which the connectors report a change's position in the database's log. */
    private static final List<String> LOG_POSITION_FIELDS =
            List.of("lsn", "file", "pos", "row", "scn", "rs_id", "ssn", "change_lsn", "event_serial_no");

    static final Map<String, ChangeEvent.Kind> KINDS_BY_OPERATION = Map.of(
            "c",
            ChangeEvent.Kind.INSERT,
            "u",
            ChangeEvent.Kind.UPDATE,
            "d",
            ChangeEvent.Kind.DELETE,
            "r",
            ChangeEvent.Kind.READ,
            "t",
            ChangeEvent.Kind.TRUNCATE);

    private static final int MAX_EARLY_TOMBSTONES = 1_000_000;

    private record MessageKey(String origin, ByteBuffer bytes) {}

    private final MessageParser parser;
    private final EventAssembler assembler;
    private final @Nullable ConnectorConfig config;
    private final DebeziumValueDecoder valueDecoder;
    private final TableResolver tableResolver;
    private final String addedPrefix;
    private final boolean expectsTombstones;
    private final boolean checksKeys;
    private final Map<MessageKey, Long> deletesAwaitingTombstone = new ConcurrentHashMap<>();

    /** The tombstones from before the first event, which tells whether they stand for deletes. */
    private final List<StreamMessage> earlyTombstones = new ArrayList<>();

    private @Nullable Boolean deletesByTombstone;
    private volatile boolean knowsEncodings;

    DebeziumDecoder(MessageParser parser, EventAssembler assembler, @Nullable ConnectorConfig config) {
        this.parser = parser;
        this.assembler = assembler;
        this.config = config;
        valueDecoder = new DebeziumValueDecoder(assembler.getScope().getDatabase(), config);
        tableResolver = new TableResolver(assembler, config);
        addedPrefix = config == null ? "__" : config.getAddedFieldPrefix();
        expectsTombstones = config != null && config.emitsTombstones();
        checksKeys = config == null || config.keysByPrimaryKey();
        knowsEncodings = config != null;
        deletesByTombstone = config == null
                ? null
                : (Boolean) (config.flattensEvents() && config.getDeleteMode().equals("tombstone"));
    }

    @Override
    public boolean decodeMessage(StreamMessage message, MessageParser.ParsedMessage value) {
        JsonNode payload = value.payload();
        MessageSchema schema = value.schema();
        if (payload.isNull()) {
            return decodeTombstone(message);
        } else if (payload.path("op").isString() && payload.path("source").isObject()) {
            noteFirstEvent(false, schema);
            decodeEnvelope(payload, schema, message);
            return true;
        } else if (payload.isObject()
                && (config == null ? schema != null && schema.name().endsWith(".Value") : config.flattensEvents())) {
            noteFirstEvent(!payload.has("__deleted"), schema);
            decodeFlattened(payload, schema, message);
            return true;
        }
        return false;
    }

    private void noteFirstEvent(boolean hasOnlyTombstones, @Nullable MessageSchema schema) {
        if (deletesByTombstone == null) {
            deletesByTombstone = hasOnlyTombstones;
            knowsEncodings = schema != null;
            earlyTombstones.forEach(this::decodeTombstone);
            earlyTombstones.clear();
        }
    }

    private void decodeEnvelope(JsonNode envelope, @Nullable MessageSchema schema, StreamMessage message) {
        JsonNode source = envelope.get("source");
        ChangeEvent.Kind kind = KINDS_BY_OPERATION.get(envelope.get("op").stringValue());
        AuditTable table = kind == null
                ? null
                : assembler.findTable(
                        source.path(source.hasNonNull("schema") ? "schema" : "db")
                                .asString(""),
                        source.path("table").asString(""));
        if (kind != null && table != null) {
            long sequence = addChange(
                    new Image(table, kind, envelope.path("before"), envelope.path("after"), schema),
                    source::path,
                    message);
            if (kind == ChangeEvent.Kind.DELETE && expectsTombstones && message.key() != null) {
                deletesAwaitingTombstone.put(
                        new MessageKey(message.origin(), ByteBuffer.wrap(message.key())), sequence);
            }
        }
    }

    private void decodeFlattened(JsonNode row, @Nullable MessageSchema schema, StreamMessage message) {
        // The field ts_ms without "source" is the connector's time.
        Function<String, JsonNode> sourceFields =
                name -> row.has(addedPrefix + "source_" + name) || name.equals("ts_ms")
                        ? row.path(addedPrefix + "source_" + name)
                        : row.path(addedPrefix + name);
        AuditTable table =
                tableResolver.resolveTable(sourceFields.apply("table").asString(""), row, schema, false, message);
        if (table != null) {
            ChangeEvent.Kind kind = row.path("__deleted").asString("").equals("true")
                    ? ChangeEvent.Kind.DELETE
                    : KINDS_BY_OPERATION.getOrDefault(
                            row.path(addedPrefix + "op").asString(""), ChangeEvent.Kind.UPSERT);
            addChange(
                    new Image(
                            table,
                            kind,
                            kind == ChangeEvent.Kind.DELETE ? row : MissingNode.getInstance(),
                            row,
                            schema),
                    sourceFields,
                    message);
        }
    }

    private boolean decodeTombstone(StreamMessage message) {
        byte[] keyBytes = message.key();
        if (deletesByTombstone == null) {
            if (earlyTombstones.size() < MAX_EARLY_TOMBSTONES) {
                earlyTombstones.add(message);
            }
        } else if (!deletesByTombstone) {
            deletesAwaitingTombstone.remove(
                    new MessageKey(message.origin(), ByteBuffer.wrap(keyBytes == null ? new byte[0] : keyBytes)));
        } else {
            MessageParser.ParsedMessage key = parser.parseKey(message);
            if (!key.payload().isObject()) {
                throw message.createError(
                        "this tombstone stands for a delete, but has no key with its row's columns. Use --kafka, print the keys, or set delete.tombstone.handling.mode=rewrite.");
            }
            AuditTable table = tableResolver.resolveTable("", key.payload(), key.schema(), true, message);
            if (table != null) {
                addChange(
                        new Image(
                                table, ChangeEvent.Kind.DELETE, key.payload(), MissingNode.getInstance(), key.schema()),
                        _ -> MissingNode.getInstance(),
                        message);
            }
            return true;
        }
        return false;
    }

    /** The row images of one event. */
    private record Image(
            AuditTable table,
            ChangeEvent.Kind kind,
            JsonNode before,
            JsonNode after,
            @Nullable MessageSchema schema) {}

    private long addChange(Image image, Function<String, JsonNode> sourceFields, StreamMessage message) {
        long originId = 0;
        for (String name : LOG_POSITION_FIELDS) {
            JsonNode field = sourceFields.apply(name);
            originId = field.isValueNode() && !field.isNull()
                    ? StableHash.combineHash(
                            originId, field.isInt() || field.isLong() ? (Object) field.longValue() : field.asString())
                    : originId;
        }
        JsonNode file = sourceFields.apply("file");
        LogMark mark = new LogMark(
                sourceFields.apply("ts_ms").asLong(0),
                file.isString()
                        ? LogMark.toBinlogOffset(
                                file.stringValue(), sourceFields.apply("pos").asLong(0))
                        : sourceFields.apply("lsn").asLong(0));
        JsonNode key = message.hasKey() ? parser.parseKey(message).payload() : MissingNode.getInstance();
        return assembler.addChange(
                new EventAssembler.RowChange(
                        image.table(),
                        image.kind(),
                        image.before(),
                        image.after(),
                        mark,
                        originId,
                        (node, column) -> valueDecoder.decodeValue(
                                node,
                                column,
                                image.schema() == null
                                        ? null
                                        : image.schema().fieldsByName().get(column.name())),
                        key,
                        checksKeys && hasWrongKey(image, key)),
                message);
    }

    /** Without the connector's settings, a key may have other columns, so only those that it shares with the row's key are compared. */
    private boolean hasWrongKey(Image image, JsonNode key) {
        if (image.table().definition().keyless()
                || image.kind() == ChangeEvent.Kind.TRUNCATE
                || !(key.isObject() || key.isNull())) {
            return false;
        }
        for (AuditColumn column : image.table().keyColumns()) {
            JsonNode keyValue = assembler.getField(key, column);
            JsonNode rowValue = assembler.getField(
                    image.kind() == ChangeEvent.Kind.DELETE ? image.before() : image.after(), column);
            if (keyValue == null
                    ? config != null
                    : rowValue != null
                            && !keyValue.equals(rowValue)
                            && !keyValue.toString().equals(rowValue.toString())) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean knowsEncodings() {
        return knowsEncodings;
    }

    @Override
    public Set<Long> listDeletesWithoutTombstone() {
        return Set.copyOf(deletesAwaitingTombstone.values());
    }
}
