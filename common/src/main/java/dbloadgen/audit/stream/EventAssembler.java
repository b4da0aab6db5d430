package dbloadgen.audit.stream;

import dbloadgen.audit.Approximation;
import dbloadgen.audit.AuditColumn;
import dbloadgen.audit.AuditScope;
import dbloadgen.audit.AuditTable;
import dbloadgen.audit.ChangeEvent;
import dbloadgen.audit.EventSource;
import dbloadgen.audit.LogMark;
import dbloadgen.model.GenericType;
import dbloadgen.model.RawValue;
import dbloadgen.model.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Builds change events from row images in JSON, and numbers them. All formats share it. */
public final class EventAssembler {
    /** Decodes a value that is not null. */
    interface ValueDecoder {
        /** Returns it normalized, or {@link ChangeEvent#UNCHANGED} or {@link ChangeEvent#NOT_JUDGED}. */
        Object decodeValue(JsonNode node, AuditColumn column);
    }

    /**
     * One row change, with its columns by name. An image that it lacks is not an object.
     *
     * @param originId a hash of its position in the database's log, or 0
     * @param messageKey supplies key columns that the images lack
     */
    record RowChange(
            AuditTable table,
            ChangeEvent.Kind kind,
            JsonNode before,
            JsonNode after,
            LogMark logMark,
            long originId,
            ValueDecoder decoder,
            JsonNode messageKey,
            boolean hasWrongKey) {
        RowChange(
                AuditTable table,
                ChangeEvent.Kind kind,
                JsonNode before,
                JsonNode after,
                LogMark logMark,
                long originId,
                ValueDecoder decoder) {
            this(table, kind, before, after, logMark, originId, decoder, MissingNode.getInstance(), false);
        }
    }

    private static final BigDecimal UINT64_MODULUS = new BigDecimal(BigInteger.ONE.shiftLeft(Long.SIZE));

    private final AuditScope scope;
    private final EventSource.EventConsumer consumer;
    private final LongSupplier microsClock;
    private final Set<String> unjudgedColumns = new ConcurrentSkipListSet<>();
    private final AtomicLong otherTableCount = new AtomicLong();
    private final Map<String, String> adjustedNames = new HashMap<>();
    private final Map<String, Map<String, Optional<AuditTable>>> tablesBySchema = new HashMap<>();
    private final Map<MessageSource.Partition, LogMark> firstMarks = new ConcurrentHashMap<>();
    private long sequence;
    private int defect;

    EventAssembler(AuditScope scope, EventSource.EventConsumer consumer, LongSupplier microsClock) {
        this.scope = scope;
        this.consumer = consumer;
        this.microsClock = microsClock;
    }

    AuditScope getScope() {
        return scope;
    }

    /** Returns null, and counts the event as skipped, if the journals have no such table. */
    @Nullable
    AuditTable findTable(String schema, String name) {
        Optional<AuditTable> table = tablesBySchema
                .computeIfAbsent(schema, _ -> new HashMap<>())
                .computeIfAbsent(
                        name,
                        _ -> Optional.ofNullable(scope.findTable(schema + "." + name))
                                .filter(AuditTable::captured));
        if (table.isEmpty()) {
            countOtherTable();
        }
        return table.orElse(null);
    }

    /** Returns the mark of the first event of {@code partition} that is not a snapshot's. */
    LogMark getFirstMark(MessageSource.Partition partition) {
        return firstMarks.getOrDefault(partition, LogMark.UNKNOWN);
    }

    void countOtherTable() {
        otherTableCount.incrementAndGet();
    }

    /** Passes on the event, and returns its sequence number. */
    long addChange(RowChange change, StreamMessage message) {
        AuditTable table = change.table();
        if (message.getTopic() != null && change.kind() != ChangeEvent.Kind.READ) {
            firstMarks.computeIfAbsent(
                    new MessageSource.Partition(message.origin(), message.partition()), _ -> change.logMark());
        }
        boolean isDelete = change.kind() == ChangeEvent.Kind.DELETE;
        defect = change.hasWrongKey() ? ChangeEvent.Metadata.WRONG_MESSAGE_KEY : 0;
        List<@Nullable Object> newKey = change.kind() == ChangeEvent.Kind.TRUNCATE
                ? List.of()
                : decodeKey(change, isDelete ? change.before() : change.after(), change.messageKey(), message);
        boolean hasBefore = change.before().isObject();
        List<@Nullable Object> oldKey = hasBefore && change.kind() == ChangeEvent.Kind.UPDATE
                ? decodeKey(
                        change,
                        change.before(),
                        change.after().isObject() && change.messageKey().isObject()
                                ? change.messageKey()
                                : change.after(),
                        message)
                : newKey;
        ChangeEvent event = new ChangeEvent(
                change.kind(),
                ++sequence,
                change.originId(),
                ChangeEvent.Delivery.REQUIRED,
                new ChangeEvent.Metadata(message.position(), change.logMark(), microsClock.getAsLong(), defect),
                decodeImage(change, isDelete ? MissingNode.getInstance() : change.after()),
                hasBefore ? decodeImage(change, change.before()) : ChangeEvent.NO_VALUES);
        consumer.acceptEvent(table, oldKey, newKey, event, message.partition());
        return sequence;
    }

    /** Returns a column's value, also under the name that Avro's naming rules give it; or null. */
    @Nullable
    JsonNode getField(JsonNode image, AuditColumn column) {
        JsonNode node = image.get(column.name());
        return node != null || image.isEmpty()
                ? node
                : image.get(adjustedNames.computeIfAbsent(
                        column.name(), name -> name.replaceAll("\\W", "_").replaceFirst("^\\d", "_$0")));
    }

    private List<@Nullable Object> decodeKey(
            RowChange change, JsonNode image, JsonNode fallback, StreamMessage message) {
        List<@Nullable Object> key = new ArrayList<>(change.table().keyColumns().size());
        for (AuditColumn column : change.table().keyColumns()) {
            JsonNode node = getField(image, column);
            node = node == null ? getField(fallback, column) : node;
            Object value = node == null
                    ? ChangeEvent.NOT_JUDGED
                    : node.isNull() ? null : change.decoder().decodeValue(node, column);
            if (ChangeEvent.NOT_JUDGED.equals(value)) {
                throw message.createError("the key column " + ValueText.quoteForMessage(column.name()) + " of table "
                        + change.table().getName()
                        + (node == null
                                ? " is not in the event"
                                : " is encoded with a loss of precision or ambiguously")
                        + ", so its row cannot be identified.");
            } else if (column.type().generic() == GenericType.UINT8 && value instanceof Long number && number < 0) {
                defect = column.index() + 1;
                value = UINT64_MODULUS.add(BigDecimal.valueOf(number)).stripTrailingZeros();
            }
            key.add(value);
        }
        return key;
    }

    private @Nullable Object[] decodeImage(RowChange change, JsonNode image) {
        @Nullable Object[] values = new Object[change.table().columns().size()];
        for (AuditColumn column : change.table().columns()) {
            JsonNode node = column.role() == AuditColumn.Role.KEY || column.role() == AuditColumn.Role.IGNORED
                    ? null
                    : getField(image, column);
            if (node != null) {
                Object value = node.isNull()
                        ? null
                        : node.isPojo()
                                ? ChangeEvent.UNCHANGED
                                : change.decoder().decodeValue(node, column);
                if (ChangeEvent.NOT_JUDGED.equals(value)) {
                    unjudgedColumns.add(change.table().getName() + "." + column.name());
                }
                values[column.index()] = AuditColumn.toEventValue(
                        column.truncationLength() == 0 ? value : markIfTruncated(value, column));
            }
        }
        return values;
    }

    private static @Nullable Object markIfTruncated(@Nullable Object value, AuditColumn column) {
        return switch (value) {
            case String text
            when text.length() == column.truncationLength()
                    || column.type().generic().isPadded() -> Approximation.PREFIX.wrapValue(text);
            case byte[] bytes
            when bytes.length >= column.truncationLength() ->
                Approximation.PREFIX.wrapValue(Arrays.copyOf(bytes, column.truncationLength()));
            case RawValue _ -> ChangeEvent.NOT_JUDGED;
            case null, default -> value;
        };
    }

    List<String> listNotes() {
        List<String> notes = new ArrayList<>();
        if (otherTableCount.get() > 0) {
            notes.add("Events for tables that are not in the journal were skipped: " + otherTableCount + ".");
        }
        if (!unjudgedColumns.isEmpty()) {
            notes.add("Not judged, because their encoding is unknown or ambiguous: some values of the columns "
                    + String.join(", ", unjudgedColumns) + ".");
        }
        return notes;
    }
}
