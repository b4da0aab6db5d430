package dbloadgen.audit.stream;

import dbloadgen.audit.AuditScope;
import dbloadgen.audit.EventSource;
import dbloadgen.audit.LogMark;
import dbloadgen.engine.StopSignal;
import java.time.DateTimeException;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Reads the events of one format from one message source. */
public final class StreamReader implements EventSource {
    private final MessageSource messages;
    private final EventFormat format;
    private final @Nullable ConnectorConfig config;
    private final MessageParser parser;
    private final LongSupplier microsClock;
    private volatile @Nullable EventAssembler assembler;
    private volatile EventFormat.Decoder decoder = (_, _) -> false;
    private volatile @Nullable StreamMessage firstForeignMessage;
    private volatile boolean hasKnownMessage;
    private long arrivalMicros;

    /**
     * @param messages closed when the reading ends
     * @param microsClock gives the arrival times
     */
    public StreamReader(
            MessageSource messages,
            EventFormat format,
            @Nullable ConnectorConfig config,
            KafkaModule.@Nullable AvroDecoder avroDecoder,
            LongSupplier microsClock) {
        this.messages = messages;
        this.format = format;
        this.config = config;
        this.parser = new MessageParser(avroDecoder);
        this.microsClock = microsClock;
    }

    @Override
    public void readEvents(AuditScope scope, EventConsumer consumer, StopSignal closeSignal) {
        try (messages) {
            assembler = new EventAssembler(scope, consumer, () -> arrivalMicros);
            decoder = format.createDecoder(parser, assembler, config);
            for (List<StreamMessage> batch = List.of();
                    batch != null && !closeSignal.isRaised();
                    batch = messages.pollMessages()) {
                arrivalMicros = microsClock.getAsLong();
                batch.forEach(this::decodeMessage);
            }
        }
        requireKnownFormat();
    }

    private void decodeMessage(StreamMessage message) {
        try {
            if (decoder.decodeMessage(message, parser.parseValue(message))) {
                if (!hasKnownMessage) {
                    hasKnownMessage = true;
                }
            } else if (firstForeignMessage == null && message.value() != null) {
                firstForeignMessage = message;
            }
        } catch (JacksonException | DateTimeException _) {
            throw message.createError(
                    "a field of this " + format.getName() + " event has an unexpected type or format.");
        }
    }

    private void requireKnownFormat() {
        StreamMessage message = firstForeignMessage;
        if (message != null && !hasKnownMessage) {
            throw message.createError(
                    "no message is a change event in the format " + format.getName()
                            + ". Name the format with --events-format, or give --connector-config if the connector flattens its events.");
        }
    }

    @Override
    public boolean isLive() {
        return messages.isLive();
    }

    @Override
    public boolean hasReadBacklog() {
        return messages.hasReadBacklog();
    }

    @Override
    public void requireReadable() {
        messages.requireReadable();
        requireKnownFormat();
    }

    @Override
    public boolean knowsEncodings() {
        return decoder.knowsEncodings();
    }

    @Override
    public Set<Long> listDeletesWithoutTombstone() {
        return decoder.listDeletesWithoutTombstone();
    }

    @Override
    public List<TrimmedPartition> listTrimmedPartitions() {
        EventAssembler started = assembler;
        return messages.listTrimmedPartitions().stream()
                .map(partition -> new TrimmedPartition(
                        partition.topic(), started == null ? LogMark.UNKNOWN : started.getFirstMark(partition)))
                .toList();
    }

    @Override
    public List<String> listNotes() {
        EventAssembler started = assembler;
        return started == null ? List.of() : started.listNotes();
    }
}
