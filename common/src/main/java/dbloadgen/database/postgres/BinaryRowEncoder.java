package dbloadgen.database.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Encodes values in PostgreSQL's binary format: as scalars, as arrays and as COPY rows. */
final class BinaryRowEncoder {
    private static final long POSTGRES_EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
    private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);
    private static final byte[] COPY_SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(ISO_8859_1);

    static final int COPY_HEADER_BYTES = COPY_SIGNATURE.length + 2 * Integer.BYTES;

    /** Enough capacity for any header, or for any fixed-size value with its length prefix. */
    private static final int HEADROOM_BYTES = 32;

    private static final int NUMERIC_GROUP_DIGITS = 4;
    private static final short NUMERIC_NEGATIVE = 0x4000;

    private ByteBuffer buffer = ByteBuffer.allocate(1 << 14);

    byte[] encodeScalar(Object value, WireType type) {
        buffer.clear();
        writeValue(value, type);
        return Arrays.copyOfRange(buffer.array(), Integer.BYTES, buffer.position());
    }

    /** Encodes the value at {@code fieldIndex} of all {@code rows} as a one-dimensional array. */
    byte[] encodeArray(@Nullable Object[][] rows, int fieldIndex, WireType type) {
        // The header: dimension count, has-nulls flag (which the server recomputes), element OID, length and lower
        // bound.
        buffer.clear()
                .putInt(1)
                .putInt(0)
                .putInt(type.getOid())
                .putInt(rows.length)
                .putInt(1);
        for (@Nullable Object[] row : rows) {
            writeValue(row[fieldIndex], type);
        }
        return Arrays.copyOf(buffer.array(), buffer.position());
    }

    void writeCopyHeader() {
        buffer.clear().put(COPY_SIGNATURE).putInt(0).putInt(0);
    }

    void writeCopyRow(@Nullable Object[] row, WireType[] types) {
        ensureCapacity(0).putShort((short) row.length);
        for (int i = 0; i < row.length; i++) {
            writeValue(row[i], types[i]);
        }
    }

    void writeCopyTrailer() {
        ensureCapacity(0).putShort((short) -1);
    }

    /** Returns the buffer, whose encoded bytes end at its position. The caller must clear it after sending them. */
    ByteBuffer getBuffer() {
        return buffer;
    }

    private void writeValue(@Nullable Object value, WireType type) {
        ByteBuffer out = ensureCapacity(0);
        if (value == null) {
            out.putInt(-1);
            return;
        }
        switch (type) {
            case BPCHAR, VARCHAR, TEXT -> writeBytes(((String) value).getBytes(UTF_8));
            case BYTEA -> writeBytes((byte[]) value);
            case NUMERIC -> writeNumeric((BigDecimal) value);
            case BOOLEAN -> out.putInt(1).put((byte) ((Boolean) value ? 1 : 0));
            case DATE -> out.putInt(4).putInt((int) toPostgresDays((LocalDate) value));
            case TIME -> out.putInt(8).putLong(toMicrosOfDay((LocalTime) value));
            // The first byte is the JSONB format version.
            case JSONB -> writeBytes(("\1" + value).getBytes(UTF_8));
            case UUID -> writeBytes(HexFormat.of().parseHex(((String) value).replace("-", "")));
            case TIMESTAMP, TIMESTAMPTZ -> {
                LocalDateTime timestamp = (LocalDateTime) value;
                out.putInt(8)
                        .putLong(toPostgresDays(timestamp.toLocalDate()) * MICROS_PER_DAY
                                + toMicrosOfDay(timestamp.toLocalTime()));
            }
            case INT2 -> out.putInt(2).putShort(((Long) value).shortValue());
            case INT4 -> out.putInt(4).putInt(((Long) value).intValue());
            case INT8 -> out.putInt(8).putLong((Long) value);
            case FLOAT4 -> out.putInt(4).putFloat((Float) value);
            case FLOAT8 -> out.putInt(8).putDouble((Double) value);
        }
    }

    /** Writes groups of four decimal digits, aligned at the decimal point. The driver's encoder divides BigIntegers, which is much slower. */
    private void writeNumeric(BigDecimal number) {
        String text = number.abs().toPlainString();
        int scale = Math.max(0, number.scale());
        int integerLength = text.length() - (scale == 0 ? 0 : scale + 1);
        int integerGroupCount = Math.ceilDiv(integerLength, NUMERIC_GROUP_DIGITS);
        int groupCount = integerGroupCount + Math.ceilDiv(scale, NUMERIC_GROUP_DIGITS);
        ByteBuffer out = ensureCapacity(groupCount * Short.BYTES)
                .putInt((4 + groupCount) * Short.BYTES)
                .putShort((short) groupCount)
                .putShort((short) (integerGroupCount - 1))
                .putShort(number.signum() < 0 ? NUMERIC_NEGATIVE : 0)
                .putShort((short) scale);
        int digitIndex = integerLength - integerGroupCount * NUMERIC_GROUP_DIGITS;
        for (int i = 0; i < groupCount; i++) {
            int group = 0;
            for (int endIndex = digitIndex + NUMERIC_GROUP_DIGITS; digitIndex < endIndex; digitIndex++) {
                int textIndex = digitIndex < integerLength ? digitIndex : digitIndex + 1;
                group = 10 * group + (textIndex < 0 || textIndex >= text.length() ? 0 : text.charAt(textIndex) - '0');
            }
            out.putShort((short) group);
        }
    }

    private void writeBytes(byte[] bytes) {
        ensureCapacity(bytes.length).putInt(bytes.length).put(bytes);
    }

    private ByteBuffer ensureCapacity(int byteCount) {
        if (buffer.remaining() < byteCount + HEADROOM_BYTES) {
            buffer = ByteBuffer.allocate(2 * buffer.capacity() + byteCount).put(buffer.flip());
        }
        return buffer;
    }

    private static long toPostgresDays(LocalDate date) {
        return date.toEpochDay() - POSTGRES_EPOCH_DAY;
    }

    private static long toMicrosOfDay(LocalTime time) {
        return time.toNanoOfDay() / 1000;
    }
}
