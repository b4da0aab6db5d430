package dbloadgen.audit.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dbloadgen.audit.Approximation;
import dbloadgen.audit.AuditColumn;
import dbloadgen.audit.ChangeEvent;
import dbloadgen.audit.NativeValues;
import dbloadgen.database.Database;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.rows.RowCodec;
import dbloadgen.rows.ValueNormalizer;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Decodes Debezium's values by their schema, or else by the connector's settings, or else in the default encodings. */
final class DebeziumValueDecoder {
    /** A double holds every decimal with so many digits. */
    private static final int DOUBLE_DIGITS = 15;

    private static final int MILLISECOND_DIGITS = 3;
    private static final int NANOSECOND_DIGITS = 9;

    /** Base64 of so many characters is all but never valid lowercase hexadecimal too. */
    private static final int UNAMBIGUOUS_HEX_LENGTH = 16;

    private static final Pattern HEX_TEXT = Pattern.compile("(?:[0-9a-f]{2})++");

    private final Database database;
    private final boolean hasConfig;
    private final String decimalMode;
    private final String timeMode;
    private final String binaryMode;
    private final Set<String> placeholders;

    /** Without a schema or settings, whether each column's numbers have been seen in digits or in base64. */
    private final IdentityHashMap<AuditColumn, Boolean> plainTextByColumn = new IdentityHashMap<>();

    DebeziumValueDecoder(Database database, @Nullable ConnectorConfig config) {
        this.database = database;
        hasConfig = config != null;
        decimalMode = config == null ? "" : config.getMode("decimal.handling.mode", "precise", "double", "string");
        timeMode = config == null
                ? ""
                : config.getMode(
                        "time.precision.mode",
                        "adaptive",
                        "adaptive_time_microseconds",
                        "connect",
                        "isostring",
                        "microseconds",
                        "nanoseconds");
        binaryMode = config == null
                ? ""
                : config.getMode("binary.handling.mode", "bytes", "base64", "base64-url-safe", "hex");
        String placeholder = config == null ? "" : config.getSetting("unavailable.value.placeholder", "");
        byte[] bytes = placeholder.matches("hex:(\\p{XDigit}{2})+")
                ? HexFormat.of().parseHex(placeholder.substring("hex:".length()))
                : (placeholder.isEmpty() ? "__debezium_unavailable_value" : placeholder).getBytes(UTF_8);
        placeholders = Set.copyOf(List.of(
                new String(bytes, UTF_8),
                Base64.getEncoder().encodeToString(bytes),
                Base64.getUrlEncoder().encodeToString(bytes),
                HexFormat.of().formatHex(bytes),
                IntStream.range(0, bytes.length)
                        .mapToObj(i -> Integer.toString(bytes[i]))
                        .collect(joining(",", "[", "]")),
                "[\"" + new String(bytes, UTF_8) + "\"]"));
    }

    /** An undecodable value is returned as its JSON text, which matches no value in the journal. */
    Object decodeValue(JsonNode node, AuditColumn column, MessageSchema.@Nullable Field field) {
        if (node.isString()
                ? placeholders.contains(node.stringValue())
                : node.isArray() && placeholders.contains(node.toString())) {
            return ChangeEvent.UNCHANGED;
        }
        try {
            if (!column.nativeType().isEmpty() && NativeValues.isBitString(column.nativeType())) {
                return decodeBits(node, column);
            } else if (NativeValues.needsParsing(column)) {
                return decodeNativeValue(node, column);
            }
            return switch (column.type().getFamily()) {
                case TEXT ->
                    node.isString()
                            ? normalizeValue(node.stringValue(), column)
                            : node.isContainer() || node.isNumber() ? ChangeEvent.NOT_JUDGED : toUndecodable(node);
                case BINARY -> decodeBinary(node.stringValue(), column, field);
                case DATE, TIME, DATETIME ->
                    node.isString()
                            ? parseTemporal(node.stringValue(), column.type())
                            : decodeTemporal(node.longValue(), column, field);
                case INTEGER, DECIMAL, BOOLEAN -> decodeExactNumber(node, column, field);
                case FLOAT, DOUBLE ->
                    normalizeValue(node.isString() ? node.stringValue() : node.decimalValue(), column);
            };
        } catch (JacksonException | IllegalArgumentException | DateTimeException | ArithmeticException _) {
            return toUndecodable(node);
        }
    }

    private static Object toUndecodable(JsonNode node) {
        return new RowCodec.DisplayValue(node.toString());
    }

    private static Object normalizeValue(Object value, AuditColumn column) {
        return ValueNormalizer.normalizeValue(value, column.type());
    }

    /** A key must be exact, which it is if the column has no more digits than the encoding keeps. */
    private static Object approximateValue(
            Approximation approximation, Object value, AuditColumn column, int keptDigits) {
        return column.role() != AuditColumn.Role.KEY
                ? approximation.wrapValue(value)
                : column.type().length() <= keptDigits ? value : ChangeEvent.NOT_JUDGED;
    }

    private Object decodeExactNumber(JsonNode node, AuditColumn column, MessageSchema.@Nullable Field field) {
        if (node.isBoolean()) {
            return normalizeValue(node.booleanValue(), column);
        } else if (node.isObject()) {
            return normalizeValue(
                    decodeUnscaled(
                            node.path("value").stringValue(""),
                            node.path("scale").intValue()),
                    column);
        } else if (node.isString()) {
            String text = node.stringValue();
            Boolean isPlainText = detectPlainText(text, column, field);
            return isPlainText == null
                    ? ChangeEvent.NOT_JUDGED
                    : normalizeValue(
                            isPlainText
                                    ? new BigDecimal(text)
                                    : decodeUnscaled(
                                            text, field == null ? column.type().scale() : field.scale()),
                            column);
        }
        Object value = normalizeValue(
                node.isIntegralNumber() && node.canConvertToLong() ? (Object) node.longValue() : node.decimalValue(),
                column);
        boolean isDouble = node.isFloatingPointNumber()
                && column.type().getFamily() == GenericType.Family.DECIMAL
                && (field != null
                        ? field.type().matches("double|float64")
                        : !hasConfig || decimalMode.equals("double"));
        return isDouble
                ? approximateValue(
                        Approximation.DOUBLE,
                        value,
                        column,
                        column.type().generic().isInteger() ? -1 : DOUBLE_DIGITS)
                : value;
    }

    /** Returns whether a number is in decimal digits, and not in base64; or null if it could be either. */
    private @Nullable Boolean detectPlainText(String text, AuditColumn column, MessageSchema.@Nullable Field field) {
        if (field != null) {
            return field.type().equals("string");
        } else if (hasConfig) {
            return decimalMode.equals("string")
                    && (column.type().generic() != GenericType.UINT8 || text.matches("\\d+"));
        } else if (text.length() % 4 == 0 && StringUtils.isNumeric(text)) {
            return plainTextByColumn.getOrDefault(
                    column, column.type().getFamily() == GenericType.Family.DECIMAL ? null : true);
        }
        boolean isPlainText = text.length() % 4 != 0 || text.contains(".") || text.startsWith("-");
        plainTextByColumn.put(column, isPlainText);
        return isPlainText;
    }

    private static BigDecimal decodeUnscaled(String base64, int scale) {
        if (Math.abs(scale) > Short.MAX_VALUE) {
            throw new ArithmeticException();
        }
        return new BigDecimal(new BigInteger(Base64.getDecoder().decode(base64)), scale);
    }

    private Object decodeBinary(String text, AuditColumn column, MessageSchema.@Nullable Field field) {
        boolean mayBeHex = !hasConfig
                && (field == null || field.type().equals("string"))
                && HEX_TEXT.matcher(text).matches();
        boolean isHex = binaryMode.equals("hex")
                || (mayBeHex && (text.length() % 4 != 0 || text.length() >= UNAMBIGUOUS_HEX_LENGTH));
        if (mayBeHex && !isHex && field != null) {
            return ChangeEvent.NOT_JUDGED;
        }
        return normalizeValue(
                isHex
                        ? HexFormat.of().parseHex(text)
                        : Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/')),
                column);
    }

    /** The database may store more fractional digits than the workload declares. */
    private static Object parseTemporal(String text, ColumnType type) {
        return ValueNormalizer.normalizeValue(
                text.replaceFirst("Z$", ""),
                type.generic().hasTimeOfDay() ? new ColumnType(type.generic(), NANOSECOND_DIGITS, 0) : type);
    }

    private Object decodeTemporal(long count, AuditColumn column, MessageSchema.@Nullable Field field) {
        ColumnType type = column.type();
        LocalDateTime timestamp =
                LocalDate.EPOCH.atStartOfDay().plus(count, selectTimeUnit(column, field == null ? "" : field.name()));
        Object value = normalizeValue(
                type.generic() == GenericType.TIME && timestamp.toLocalDate().equals(LocalDate.EPOCH)
                        ? timestamp.toLocalTime()
                        : timestamp,
                column);
        boolean isConnectType =
                field == null ? timeMode.equals("connect") : field.name().startsWith("org.apache.kafka");
        return isConnectType && type.generic().hasTimeOfDay()
                ? approximateValue(Approximation.MILLISECONDS, value, column, MILLISECOND_DIGITS)
                : value;
    }

    private ChronoUnit selectTimeUnit(AuditColumn column, String semanticType) {
        ColumnType type = column.type();
        if (!semanticType.isEmpty()) {
            return semanticType.endsWith(".Date")
                    ? ChronoUnit.DAYS
                    : semanticType.contains(".Micro")
                            ? ChronoUnit.MICROS
                            : semanticType.contains(".Nano") ? ChronoUnit.NANOS : ChronoUnit.MILLIS;
        }
        ChronoUnit defaultUnit =
                column.nativeType().contains("(0) without") ? ChronoUnit.MILLIS : database.getDebeziumTimeUnit(type);
        return defaultUnit == ChronoUnit.DAYS
                ? defaultUnit
                : switch (timeMode) {
                    case "connect" -> ChronoUnit.MILLIS;
                    case "microseconds" -> ChronoUnit.MICROS;
                    case "nanoseconds" -> ChronoUnit.NANOS;
                    case "adaptive_time_microseconds" ->
                        type.generic() == GenericType.TIME ? ChronoUnit.MICROS : defaultUnit;
                    default -> defaultUnit;
                };
    }

    /** The bytes are in little-endian order. */
    private static Object decodeBits(JsonNode node, AuditColumn column) {
        byte[] bytes = node.isBoolean()
                ? new byte[] {(byte) (node.booleanValue() ? 1 : 0)}
                : Base64.getDecoder().decode(node.stringValue());
        ByteArrays.reverse(bytes);
        BigInteger bits = new BigInteger(1, bytes);
        return NativeValues.needsParsing(column)
                ? NativeValues.canonicalizeBits(bits)
                : normalizeValue(new BigDecimal(bits), column);
    }

    private Object decodeNativeValue(JsonNode node, AuditColumn column) {
        if (node.isArray()) {
            AuditColumn element = new AuditColumn(
                    0,
                    column.name(),
                    requireNonNull(NativeValues.findElementType(column.nativeType())),
                    "",
                    AuditColumn.Role.COMPARED,
                    false,
                    0);
            List<@Nullable Object> elements = new ArrayList<>();
            node.forEach(value -> elements.add(value.isNull() ? null : decodeValue(value, element, null)));
            return NativeValues.canonicalizeElements(elements);
        }
        return node.isString()
                ? requireNonNullElse(
                        NativeValues.canonicalizeText(node.stringValue(), column.nativeType()), toUndecodable(node))
                : (Object) node.longValue();
    }
}
