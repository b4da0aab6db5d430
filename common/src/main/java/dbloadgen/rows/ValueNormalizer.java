package dbloadgen.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.RawValue;
import dbloadgen.model.ValueText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Converts each representation in which databases store a value of a generic type to one canonical form. Values that
 * differ remain different.
 */
public final class ValueNormalizer {
    private static final int MAX_LONG_DIGITS = 18;

    /** Text with leading zeros, a plus sign or leading blanks holds more than a number. Trailing blanks are padding. */
    private static final Pattern NUMBER_PATTERN =
            Pattern.compile("-?(0|[1-9]\\d*|(?=\\.\\d))(\\.\\d*)?([eE][+-]?\\d{1,6})? *");

    private ValueNormalizer() {}

    /**
     * Returns the canonical form of {@code value}. A value that is invalid for {@code type} is not converted, so it
     * equals no valid value.
     */
    public static Object normalizeValue(Object value, ColumnType type) {
        if (value instanceof RawValue && type.getFamily() == GenericType.Family.TEXT) {
            return value;
        }
        return switch (type.getFamily()) {
            case TEXT -> normalizeText(value, type);
            case BINARY -> value instanceof byte[] bytes ? ValueText.padBytes(bytes, type) : parseOrRetain(value, type);
            case BOOLEAN -> value instanceof Boolean ? value : parseOrRetain(normalizeExactNumber(value), type);
            case INTEGER, DECIMAL -> normalizeExactNumber(value);
            case FLOAT ->
                value instanceof Float number ? (Object) (number + 0f) : normalizeApproximateNumber(value, type);
            case DOUBLE ->
                value instanceof Double number ? (Object) (number + 0d) : normalizeApproximateNumber(value, type);
            case DATE, TIME, DATETIME -> normalizeTemporal(value, type);
        };
    }

    private static Object normalizeText(Object value, ColumnType type) {
        if (type.generic() == GenericType.UUID && value instanceof byte[] bytes && bytes.length == 2 * Long.BYTES) {
            ByteBuffer uuidBuffer = ByteBuffer.wrap(bytes);
            return new UUID(uuidBuffer.getLong(), uuidBuffer.getLong()).toString();
        }
        String text = value instanceof String string ? string : ValueText.formatValue(value);
        if (type.generic() == GenericType.JSON || type.generic() == GenericType.UUID) {
            return parseOrRetain(text, type) instanceof String canonicalText ? escapeSurrogates(canonicalText) : text;
        }
        return escapeSurrogates(type.generic().isPadded() ? ValueText.stripPadding(text) : text);
    }

    /** A UTF-16 column can contain an unpaired surrogate, which UTF-8 would encode as "?". */
    private static Object escapeSurrogates(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return UTF_8.newEncoder().canEncode(text)
                        ? text
                        : new RawValue(text.chars()
                                .mapToObj(codeUnit ->
                                        HexFormat.of().withUpperCase().toHexDigits((char) codeUnit))
                                .collect(Collectors.joining("", "_utf16 x'", "'")));
            }
        }
        return text;
    }

    private static Object normalizeExactNumber(Object value) {
        if (value instanceof Long) {
            return value;
        }
        BigDecimal decimal = toDecimal(value);
        if (decimal == null) {
            return toRawValue(value);
        }
        BigDecimal number = decimal.stripTrailingZeros();
        boolean isInteger = number.scale() <= 0 && number.scale() >= -MAX_LONG_DIGITS;
        return isInteger && number.toBigInteger().bitLength() < Long.SIZE ? (Object) number.longValue() : number;
    }

    /** Returns null if {@code value} is not a finite number. */
    private static @Nullable BigDecimal toDecimal(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        }
        String text = ValueText.formatValue(value);
        return NUMBER_PATTERN.matcher(text).matches() ? new BigDecimal(text.strip()) : null;
    }

    /** Rounds {@code value} to a floating-point {@code type} only if it is a spelling of the result: 0.1 is one, but 16777217 is none of the FLOAT 16777216. */
    private static Object normalizeApproximateNumber(Object value, ColumnType type) {
        boolean isSingle = type.getFamily() == GenericType.Family.FLOAT;
        if (value instanceof Float
                || (value instanceof Double number && (number.isNaN() || number == (double) number.floatValue()))) {
            return isSingle
                    ? (Object) (((Number) value).floatValue() + 0f)
                    : (Object) (((Number) value).doubleValue() + 0d);
        }
        BigDecimal decimal = toDecimal(value);
        if (decimal == null) {
            return ValueText.formatValue(value).matches("(?i)[+-]?(nan|inf(inity)?) *")
                    ? parseOrRetain(value, type)
                    : toRawValue(value);
        }
        Number rounded = isSingle ? (Number) (decimal.floatValue() + 0f) : (Number) (decimal.doubleValue() + 0d);
        boolean isSpelling = Double.isFinite(rounded.doubleValue())
                && (decimal.compareTo(new BigDecimal(rounded.toString())) == 0
                        || decimal.compareTo(BigDecimal.valueOf(rounded.doubleValue())) == 0
                        || decimal.compareTo(new BigDecimal(rounded.doubleValue())
                                        .round(new MathContext(
                                                decimal.stripTrailingZeros().precision())))
                                == 0);
        return isSpelling ? rounded : new RawValue(ValueText.formatValue(value));
    }

    private static Object normalizeTemporal(Object value, ColumnType type) {
        if (value instanceof String) {
            return parseOrRetain(value, type);
        } else if (type.generic() == GenericType.DATE
                && value instanceof LocalDateTime timestamp
                && timestamp.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            return timestamp.toLocalDate();
        }
        return type.getFamily() == GenericType.Family.DATETIME && value instanceof LocalDate date
                ? date.atStartOfDay()
                : value;
    }

    private static Object parseOrRetain(Object value, ColumnType type) {
        try {
            return ValueText.parseValue(ValueText.formatValue(value), type);
        } catch (BadInputException _) {
            return type.getFamily() == GenericType.Family.TEXT ? value : toRawValue(value);
        }
    }

    /** Wraps a string, so that "NaN" or "0000-00-00" in a text column equals that value in a numeric or date column. */
    private static Object toRawValue(Object value) {
        return value instanceof String text ? new RawValue(text.equals("NULL") ? "'NULL'" : text) : value;
    }
}
