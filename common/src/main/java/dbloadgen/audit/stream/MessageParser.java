package dbloadgen.audit.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dbloadgen.model.BadInputException;
import dbloadgen.model.InputLimits;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;

/** Parses the key or the value of a message: JSON with or without a schema, or Avro. Each distinct schema is parsed once. */
public final class MessageParser {
    /** @param payload a missing or null node if there is none */
    record ParsedMessage(JsonNode payload, @Nullable MessageSchema schema) {}

    private static final ObjectReader TREE_READER = JsonMapper.builder(JsonFactory.builder()
                    .recyclerPool(JsonRecyclerPools.threadLocalPool())
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxTokenCount(InputLimits.getMaxJsonTokens())
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build()
            .readerFor(JsonNode.class);

    private static final byte[] SCHEMA_PREFIX = "{\"schema\":{".getBytes(UTF_8);
    private static final String PAYLOAD_PREFIX = "},\"payload\":";
    private static final int MAX_CACHED_SCHEMAS = 4_096;

    private static final int VALUE_SLOT = 0;
    private static final int KEY_SLOT = 1;

    /** A schema, and the bytes of a message up to its payload. */
    @SuppressWarnings("ArrayRecordComponent")
    private record SchemaPrefix(byte[] bytes, MessageSchema schema) {}

    private final KafkaModule.@Nullable AvroDecoder avroDecoder;
    private final Map<String, SchemaPrefix> prefixesByText = new HashMap<>();
    private final IdentityHashMap<JsonNode, MessageSchema> avroSchemas = new IdentityHashMap<>();

    /** The latest schemas of a value and of a key. Comparing with them is faster than searching a message and hashing it. */
    private final @Nullable SchemaPrefix[] latestPrefixes = new SchemaPrefix[2];

    /** @param avroDecoder null without a schema registry */
    MessageParser(KafkaModule.@Nullable AvroDecoder avroDecoder) {
        this.avroDecoder = avroDecoder;
    }

    ParsedMessage parseValue(StreamMessage message) {
        try {
            return parseBytes(message.value(), message, VALUE_SLOT);
        } catch (StreamConstraintsException _) {
            throw message.createError("this event is too large. " + InputLimits.describeDocumentLimit());
        } catch (JacksonException _) {
            throw message.createError(
                    "the JSON is invalid or truncated. The events must be only JSON values, or Avro with --schema-registry.");
        }
    }

    /** A key that is not JSON, as from a string converter, counts as absent. */
    ParsedMessage parseKey(StreamMessage message) {
        try {
            return parseBytes(message.key(), message, KEY_SLOT);
        } catch (JacksonException _) {
            return new ParsedMessage(MissingNode.getInstance(), null);
        }
    }

    private ParsedMessage parseBytes(byte @Nullable [] bytes, StreamMessage message, int slot) {
        if (bytes == null || bytes.length == 0) {
            return new ParsedMessage(NullNode.getInstance(), null);
        } else if (bytes[0] == 0) {
            return parseAvro(bytes, message);
        } else if (bytes[bytes.length - 1] == '}' && Arrays.mismatch(bytes, SCHEMA_PREFIX) == SCHEMA_PREFIX.length) {
            SchemaPrefix prefix = findSchemaPrefix(bytes, slot);
            if (prefix != null) {
                int payloadStart = prefix.bytes().length;
                return new ParsedMessage(
                        TREE_READER.readTree(bytes, payloadStart, bytes.length - 1 - payloadStart), prefix.schema());
            }
        }
        JsonNode root = TREE_READER.readTree(bytes);
        return root.size() == 2 && root.has("schema") && root.has("payload")
                ? new ParsedMessage(
                        root.get("payload"),
                        root.get("schema").isObject() ? MessageSchema.parseSchema(root.get("schema")) : null)
                : new ParsedMessage(
                        root.size() == 1 && root.path("payload").has("op") ? root.get("payload") : root, null);
    }

    private @Nullable SchemaPrefix findSchemaPrefix(byte[] bytes, int slot) {
        SchemaPrefix prefix = latestPrefixes[slot];
        if (prefix != null && Arrays.mismatch(bytes, prefix.bytes()) == prefix.bytes().length) {
            return prefix;
        }
        String text = new String(bytes, ISO_8859_1);
        int schemaEnd = text.indexOf(PAYLOAD_PREFIX);
        if (schemaEnd < 0) {
            return null;
        } else if (prefixesByText.size() >= MAX_CACHED_SCHEMAS) {
            prefixesByText.clear();
        }
        int schemaStart = SCHEMA_PREFIX.length - 1;
        prefix = prefixesByText.computeIfAbsent(
                text.substring(0, schemaEnd),
                _ -> new SchemaPrefix(
                        Arrays.copyOf(bytes, schemaEnd + PAYLOAD_PREFIX.length()),
                        MessageSchema.parseSchema(
                                TREE_READER.readTree(bytes, schemaStart, schemaEnd + 1 - schemaStart))));
        latestPrefixes[slot] = prefix;
        return prefix;
    }

    private ParsedMessage parseAvro(byte[] bytes, StreamMessage message) {
        if (avroDecoder == null) {
            throw message.createError("the message is not JSON. If it is Avro, give --schema-registry.");
        }
        try {
            KafkaModule.JsonMessage decoded = avroDecoder.decodeMessage(bytes);
            return new ParsedMessage(
                    decoded.payload(), avroSchemas.computeIfAbsent(decoded.schema(), MessageSchema::parseSchema));
        } catch (BadInputException e) {
            throw message.createError(requireNonNull(e.getMessage()));
        }
    }
}
