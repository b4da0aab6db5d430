package dbloadgen.audit.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dbloadgen.io.InputFiles;
import dbloadgen.model.BadInputException;
import dbloadgen.model.InputLimits;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Splits a file into its top-level JSON values, or the elements of its top-level arrays, without parsing them. Two values
 * with a tab between them are a key and a value, as {@code kafka-console-consumer} prints them.
 */
public final class JsonFileSource implements MessageSource {
    private static final byte[] NULL_LITERAL = "null".getBytes(UTF_8);
    private static final int END = -1;

    /** After so many messages that each filled one line, the following lines are not scanned byte by byte. */
    private static final int MIN_REGULAR_LINES = 100;

    private final InputStream input;
    private final String name;
    private byte[] buffer = new byte[1 << 17];
    private int valueStart;
    private int position;
    private int limit;
    private long lineNumber = 1;
    private long valueLineNumber = 1;
    private long regularLineCount;
    private boolean isIrregular;

    /** @param name what error messages call the input */
    public JsonFileSource(InputStream input, String name) {
        this.name = name;
        this.input = InputFiles.transcodeToUtf8(input);
    }

    @Override
    public @Nullable List<StreamMessage> pollMessages() {
        List<StreamMessage> lines =
                !isIrregular && regularLineCount >= MIN_REGULAR_LINES ? splitBufferedLines() : List.of();
        if (!lines.isEmpty()) {
            return lines;
        }
        long previousLineNumber = regularLineCount == 0 ? 0 : lineNumber;
        StreamMessage message = scanMessage();
        isIrregular |= regularLineCount < MIN_REGULAR_LINES
                && (valueLineNumber == previousLineNumber || valueLineNumber != lineNumber);
        regularLineCount++;
        return message == null ? null : List.of(message);
    }

    /** Returns the complete lines in the buffer, up to the first that is not plainly one object, with or without a key. */
    private List<StreamMessage> splitBufferedLines() {
        List<StreamMessage> messages = new ArrayList<>();
        int offset = position;
        // The search of a String is vectorized.
        String text = new String(buffer, offset, limit - offset, ISO_8859_1);
        for (int start = 0, lineEnd = text.indexOf('\n');
                lineEnd >= 0;
                start = lineEnd + 1, lineEnd = text.indexOf('\n', start)) {
            int end = lineEnd;
            while (end > start && (text.charAt(end - 1) <= ' ' || text.charAt(end - 1) == ',')) {
                end--;
            }
            if (end > start) {
                int tab = text.indexOf('\t', start, end);
                int valueOffset = tab < 0 ? start : tab + 1;
                if (!isObjectOrNull(text, valueOffset, end) || (tab >= 0 && !isObjectOrNull(text, start, tab))) {
                    isIrregular = true;
                    break;
                }
                messages.add(new StreamMessage(
                        name,
                        0,
                        lineNumber,
                        tab >= 0,
                        tab < 0 ? null : copyValue(offset + start, offset + tab),
                        copyValue(offset + valueOffset, offset + end)));
            }
            lineNumber++;
            position = offset + lineEnd + 1;
            valueStart = position;
        }
        return messages;
    }

    private static boolean isObjectOrNull(String text, int start, int end) {
        return text.startsWith("{", start)
                ? text.charAt(end - 1) == '}' && text.indexOf("}{", start, end) < 0
                : end - start == NULL_LITERAL.length && text.startsWith("null", start);
    }

    /** Returns null for the literal {@code null}. */
    private byte @Nullable [] copyValue(int start, int end) {
        return Arrays.equals(buffer, start, end, NULL_LITERAL, 0, NULL_LITERAL.length)
                ? null
                : Arrays.copyOfRange(buffer, start, end);
    }

    private @Nullable StreamMessage scanMessage() {
        for (int next = peekByte();
                next == ',' || next == '[' || next == ']' || (next >= 0 && next <= ' ');
                next = peekByte()) {
            lineNumber += next == '\n' ? 1 : 0;
            valueStart = ++position;
        }
        if (peekByte() == END) {
            return null;
        }
        valueLineNumber = lineNumber;
        byte[] first = readValue();
        if (peekByte() == '\t') {
            valueStart = ++position;
            if (peekByte() > ' ') {
                return new StreamMessage(name, 0, valueLineNumber, true, first, readValue());
            }
        }
        return new StreamMessage(name, 0, valueLineNumber, false, null, first);
    }

    /** Returns null for the literal {@code null}. */
    private byte @Nullable [] readValue() {
        int depth = 0;
        for (int next = peekByte();
                next != END && (depth > 0 || position == valueStart || (next > ' ' && next != ',' && next != ']'));
                next = peekByte()) {
            position++;
            if (next == '"') {
                skipString();
            } else if (next == '{' || next == '[') {
                depth++;
            } else if (next == '\n') {
                lineNumber++;
            } else if ((next == '}' || next == ']') && --depth == 0) {
                break;
            }
        }
        byte[] value = copyValue(valueStart, position);
        valueStart = position;
        return value;
    }

    private void skipString() {
        for (int next = peekByte(); next != END; next = peekByte()) {
            position++;
            if (next == '"') {
                return;
            } else if (next == '\\' && peekByte() != END) {
                position++;
            }
        }
    }

    private int peekByte() {
        return position < limit || fillBuffer() ? buffer[position] & 0xff : END;
    }

    /** Keeps the bytes of the current value, and returns false at the end of the input. */
    private boolean fillBuffer() {
        int length = limit - valueStart;
        if (length > InputLimits.getMaxDocumentBytes()) {
            throw new BadInputException(
                    name + ":" + valueLineNumber + ": this event is too large. " + InputLimits.describeDocumentLimit());
        } else if (limit == buffer.length) {
            byte[] target = length > buffer.length / 2 ? new byte[buffer.length / 2 * 3] : buffer;
            System.arraycopy(buffer, valueStart, target, 0, length);
            buffer = target;
            valueStart = 0;
            position = length;
            limit = length;
        }
        try {
            limit += Math.max(0, input.read(buffer, limit, buffer.length - limit));
        } catch (IOException e) {
            throw new BadInputException(name + ":" + lineNumber + ": the file cannot be read: " + e.getMessage() + ".");
        }
        return position < limit;
    }

    @Override
    public boolean isLive() {
        return false;
    }

    @Override
    public boolean hasReadBacklog() {
        return false;
    }

    @Override
    public void requireReadable() {}

    @Override
    public Set<Partition> listTrimmedPartitions() {
        return Set.of();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(input);
    }
}
