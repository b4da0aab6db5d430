package dbloadgen.audit.stream;

import static java.util.stream.Collectors.joining;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ValueText;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The message format of one producer of change events. Implementations are found by {@link ServiceLoader}. */
public interface EventFormat {
    /** Decodes the messages of one stream, in order. */
    interface Decoder {
        /** Passes the message's row changes to the assembler. Returns false if the message is not in this format. */
        boolean decodeMessage(StreamMessage message, MessageParser.ParsedMessage value);

        /** Returns whether the way in which values are encoded is known and not assumed. */
        default boolean knowsEncodings() {
            return true;
        }

        /** Returns the numbers that the assembler gave to the deletes whose tombstone is missing. Any thread may call it. */
        default Set<Long> listDeletesWithoutTombstone() {
            return Set.of();
        }
    }

    /** Returns the value of {@code --events-format} that selects it. */
    String getName();

    /** Creates the decoder of one stream. {@code config} is null without {@code --connector-config}. */
    Decoder createDecoder(MessageParser parser, EventAssembler assembler, @Nullable ConnectorConfig config);

    /** Returns the format called {@code name}, or throws a {@link BadInputException}. */
    static EventFormat findFormat(String name) {
        List<EventFormat> formats = ServiceLoader.load(EventFormat.class).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
        return formats.stream()
                .filter(format -> format.getName().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "--events-format " + ValueText.quoteForMessage(name) + " is unknown. Use one of: "
                                + formats.stream().map(EventFormat::getName).collect(joining(", ")) + "."));
    }
}
