package dbloadgen.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts between column values and their text representation in configuration and data files. */
public final class ValueText {

    private static final Set<String> TRUE_LITERALS = Set.of("true", "t", "yes", "y", "1");
    private static final Set<String> FALSE_LITERALS = Set.of("false", "f", "no", "n", "0");
    private static final Pattern UUID_PATTERN = Pattern.compile("[\\da-fA-F]{8}(-[\\da-fA-F]{4}){3}-[\\da-fA-F]{12}");
    private static final int MAX_QUOTED_CHARS = 40;
    private static final int LONG_DIGITS = 19;

    private ValueText() {}

    /**
     * Parses {@code text} into the value that the database would return for a column of {@code type}.
     *
     * @throws BadInputException if {@code type} cannot store the value exactly
     */
    public static Object parseValue(String text, ColumnType type) {
        try {
            return switch (type.getFamily()) {
                case TEXT ->
                    switch (type.generic()) {
                        case JSON -> CanonicalJson.canonicalize(text);
                        case UUID -> parseUuid(text.strip());
                        default -> parseString(text, type);
                    };
                case BINARY -> parseBytes(text, type);
                case BOOLEAN -> parseBoolean(text.strip());
                case DATE, TIME, DATETIME -> TemporalParser.parseTemporal(text.strip(), type);
                case INTEGER, DECIMAL -> parseExactNumber(text.strip(), type);
                case FLOAT -> requireFinite(new BigDecimal(text.strip()).floatValue(), text);
                case DOUBLE -> requireFinite(new BigDecimal(text.strip()).doubleValue(), text);
            };
        } catch (NumberFormatException _) {
            throw new BadInputException(quoteForMessage(text) + " is not a number");
        }
    }

    /** Formats {@code value} as text that {@link #parseValue} converts back to it. */
    public static String formatValue(Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().formatHex(bytes);
        } else if (value instanceof LocalTime time) {
            return time.getSecond() == 0 && time.getNano() == 0 ? time + ":00" : time.toString();
        } else if (value instanceof LocalDateTime timestamp) {
            return timestamp.toLocalDate() + " " + formatValue(timestamp.toLocalTime());
        }
        return value.toString();
    }

    /** Formats {@code number} with at most seven significant digits and no exponent. */
    public static String formatDecimal(double number) {
        return new BigDecimal(number, MathContext.DECIMAL32)
                .stripTrailingZeros()
                .toPlainString();
    }

    /**
     * Quotes user input for an error message. Long text is truncated, and control characters are replaced by {@code ?}.
     */
    public static String quoteForMessage(String text) {
        String excerpt = text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text;
        return '"' + excerpt.replaceAll("\\p{Cntrl}", "?") + '"';
    }

    /** Removes trailing spaces, which comparisons of CHAR values ignore. */
    public static String stripPadding(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    /** Pads {@code bytes} with zeros to the length of {@code type}, if that is a fixed-length type. */
    public static byte[] padBytes(byte[] bytes, ColumnType type) {
        return type.generic().isPadded() && bytes.length < type.length() ? Arrays.copyOf(bytes, type.length()) : bytes;
    }

    private static String parseString(String text, ColumnType type) {
        String value = type.generic().isPadded() ? stripPadding(text) : text;
        int length = value.codePointCount(0, value.length());
        if (length > type.length()) {
            throw new BadInputException(
                    quoteForMessage(text) + " has " + length + " characters (the maximum is " + type.length() + ")");
        }
        return value;
    }

    private static String parseUuid(String text) {
        if (!UUID_PATTERN.matcher(text).matches()) {
            throw new BadInputException(quoteForMessage(text) + " is not a UUID of 36 characters");
        }
        return text.toLowerCase(Locale.ROOT);
    }

    private static byte[] parseBytes(String text, ColumnType type) {
        byte[] bytes;
        try {
            bytes = text.startsWith("0x") || text.startsWith("\\x")
                    ? HexFormat.of().parseHex(text, 2, text.length())
                    : text.getBytes(UTF_8);
        } catch (IllegalArgumentException _) {
            throw new BadInputException(quoteForMessage(text) + " is not an even number of hexadecimal digits");
        }
        if (bytes.length > type.length()) {
            throw new BadInputException(
                    quoteForMessage(text) + " has " + bytes.length + " bytes (the maximum is " + type.length() + ")");
        }
        return padBytes(bytes, type);
    }

    private static Boolean parseBoolean(String text) {
        String lowercaseText = text.toLowerCase(Locale.ROOT);
        if (!TRUE_LITERALS.contains(lowercaseText) && !FALSE_LITERALS.contains(lowercaseText)) {
            throw new BadInputException(quoteForMessage(text) + " is neither true nor false");
        }
        return TRUE_LITERALS.contains(lowercaseText);
    }

    private static Object parseExactNumber(String text, ColumnType type) {
        if (text.length() > 2 * InputLimits.MAX_PRECISION) {
            throw new NumberFormatException();
        }
        BigDecimal number = new BigDecimal(text);
        boolean fitsPrecision = type.generic() == GenericType.NUMERIC
                && number.precision() - (long) number.scale() <= type.length() - type.scale();
        if (number.scale() == 0
                && number.precision() < LONG_DIGITS
                && type.generic().canRepresent(number.longValue())) {
            return number.longValue();
        } else if (!fitsPrecision
                && (number.compareTo(type.getMinValue()) < 0 || number.compareTo(type.getMaxValue()) > 0)) {
            throw new BadInputException(text + " is outside the range " + formatValue(type.getMinValue()) + " to "
                    + formatValue(type.getMaxValue()));
        }
        if (number.scale() > type.scale()) {
            number = number.stripTrailingZeros();
            if (number.scale() > type.scale()) {
                throw new BadInputException(text + " has more than " + type.scale() + " decimal places");
            }
        }
        return type.getFamily() == GenericType.Family.INTEGER
                ? (Object) number.longValue()
                : number.setScale(type.scale());
    }

    private static Number requireFinite(Number number, String text) {
        if (Double.isInfinite(number.doubleValue())) {
            throw new BadInputException(quoteForMessage(text) + " overflows the floating-point type");
        }
        return number;
    }

    public static boolean isEmpty(@Nullable Object value) {
        return "".equals(value) || (value instanceof byte[] bytes && bytes.length == 0);
    }

    /** Returns the elements of {@code row} at {@code positions}. */
    public static @Nullable Object[] selectValues(@Nullable Object[] row, int[] positions) {
        @Nullable Object[] values = new Object[positions.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = row[positions[i]];
        }
        return values;
    }
}
