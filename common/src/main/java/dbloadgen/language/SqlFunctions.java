package dbloadgen.language;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.Operand;
import dbloadgen.model.SqlValues;
import dbloadgen.model.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The SQL functions and casts that check constraints commonly use, under their names in all dialects. */
final class SqlFunctions {
    private static final Pattern INTERVAL_PATTERN = Pattern.compile(
            "(?i)\\G ?(?:([-+]?\\d{1,9}) (year|mon|week|day|hour|min|sec)\\w*|([-+]?)(\\d{1,9}):(\\d\\d):(\\d\\d))");
    private static final ColumnType TIMESTAMP_TYPE = new ColumnType(GenericType.TIMESTAMPTZ, 9, 0);
    private static final ColumnType TIME_TYPE = new ColumnType(GenericType.TIME, 9, 0);

    /** The value of MySQL's TO_DAYS for 1970-01-01. */
    private static final long EPOCH_DAY_NUMBER = 719_528;

    private SqlFunctions() {}

    /** Throws an {@link UnsupportedOperationException} if there is no function {@code name} with that many arguments. */
    static Operand createCall(String name, List<Operand> arguments) {
        return switch (name) {
            case "coalesce", "ifnull", "nvl" ->
                Operand.fromFunction(
                        arguments,
                        values -> values.stream()
                                .filter(Objects::nonNull)
                                .findFirst()
                                .orElse(null));
            case "num_nonnulls" ->
                Operand.fromFunction(arguments, values -> values.size() - Collections.frequency(values, null));
            case "num_nulls" -> Operand.fromFunction(arguments, values -> Collections.frequency(values, null));
            case "least" ->
                Operand.fromStrictFunction(arguments, values -> Collections.min(values, SqlValues::compareValues));
            case "greatest" ->
                Operand.fromStrictFunction(arguments, values -> Collections.max(values, SqlValues::compareValues));
            case "mod" -> Operand.fromRemainder(arguments);
            default ->
                arguments.size() == 1
                        ? createUnaryCall(arguments.getFirst(), findUnaryFunction(name))
                        : Operand.fromStrictFunction(arguments, findFunction(name + "/" + arguments.size()));
        };
    }

    static Operand createUnaryCall(Operand argument, UnaryOperator<Object> function) {
        return Operand.fromStrictFunction(List.of(argument), values -> function.apply(values.getFirst()));
    }

    private static UnaryOperator<Object> findUnaryFunction(String name) {
        return switch (name) {
            case "length", "char_length", "character_length", "len" ->
                value -> value instanceof String text ? text.codePointCount(0, text.length()) : ((byte[]) value).length;
            case "octet_length", "datalength" ->
                value -> (value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value).length;
            case "lower", "lcase" -> value -> ((String) value).toLowerCase(Locale.ROOT);
            case "upper", "ucase" -> value -> ((String) value).toUpperCase(Locale.ROOT);
            case "trim", "btrim" -> value -> StringUtils.strip((String) value, " ");
            case "ltrim" -> value -> StringUtils.stripStart((String) value, " ");
            case "rtrim" -> value -> StringUtils.stripEnd((String) value, " ");
            case "abs" -> value -> ((BigDecimal) value).abs();
            case "round" -> value -> ((BigDecimal) value).setScale(0, RoundingMode.HALF_UP);
            case "floor" -> value -> ((BigDecimal) value).setScale(0, RoundingMode.FLOOR);
            case "year" -> value -> ((LocalDateTime) value).getYear();
            case "month" -> value -> ((LocalDateTime) value).getMonthValue();
            case "day", "dayofmonth" -> value -> ((LocalDateTime) value).getDayOfMonth();
            case "hour" -> value -> ((LocalDateTime) value).getHour();
            case "date" -> value -> ((LocalDateTime) value).toLocalDate();
            case "to_days" -> value -> ((LocalDateTime) value).toLocalDate().toEpochDay() + EPOCH_DAY_NUMBER;
            case "unix_timestamp" -> value -> ((LocalDateTime) value).toEpochSecond(ZoneOffset.UTC);
            case "cardinality" -> SqlFunctions::countArrayElements;
            case "json_typeof", "jsonb_typeof" -> SqlFunctions::getJsonType;
            case "json_type" -> value -> getJsonType(value).toUpperCase(Locale.ROOT);
            case "json_valid", "isjson" -> value -> !getJsonType(value).isEmpty();
            default -> throw new UnsupportedOperationException(name);
        };
    }

    private static Function<List<Object>, Object> findFunction(String signature) {
        return switch (signature) {
            case "round/2" ->
                values -> ((BigDecimal) values.getFirst()).setScale(getInteger(values, 1), RoundingMode.HALF_UP);
            case "left/2" -> values -> StringUtils.left((String) values.getFirst(), getInteger(values, 1));
            case "right/2" -> values -> StringUtils.right((String) values.getFirst(), getInteger(values, 1));
            case "substr/3", "substring/3" ->
                values -> StringUtils.mid((String) values.getFirst(), getInteger(values, 1) - 1, getInteger(values, 2));
            case "strpos/2", "instr/2" -> values -> ((String) values.getFirst()).indexOf((String) values.getLast()) + 1;
            case "position/2", "locate/2", "charindex/2" ->
                values -> ((String) values.getLast()).indexOf((String) values.getFirst()) + 1;
            case "array_length/2" -> values -> countArrayElements(values.getFirst());
            default -> throw new UnsupportedOperationException(signature);
        };
    }

    private static int getInteger(List<Object> values, int index) {
        return ((BigDecimal) values.get(index)).intValue();
    }

    /** Counts the elements of a one-dimensional array literal. */
    private static Object countArrayElements(Object literal) {
        return literal.equals("{}")
                ? 0
                : StringUtils.countMatches(((String) literal).replaceAll("\"(?:[^\"\\\\]|\\\\.)*+\"", ""), ',') + 1;
    }

    private static String getJsonType(Object document) {
        return switch (ValueText.parseValue((String) document, ColumnType.fromGeneric(GenericType.JSON))
                .toString()
                .charAt(0)) {
            case '{' -> "object";
            case '[' -> "array";
            case '"' -> "string";
            default -> "scalar";
        };
    }

    /** Returns the conversion to the type {@code typeName}. For text and for a user's type, such as an enumeration, text stays as it is. */
    static UnaryOperator<Object> findCast(String typeName) {
        return switch (typeName) {
            case "smallint", "integer", "int", "bigint", "signed", "unsigned" ->
                value -> toNumber(value).setScale(0, RoundingMode.HALF_UP);
            case "numeric", "decimal", "real", "double", "float" -> SqlFunctions::toNumber;
            case "date" -> value -> toTimestamp(value).toLocalDate();
            case "timestamp", "datetime" -> SqlFunctions::toTimestamp;
            case "time" ->
                value -> value instanceof String text
                        ? ValueText.parseValue(text, TIME_TYPE)
                        : toTimestamp(value).toLocalTime();
            case "interval" -> value -> parseInterval((String) value);
            case "bytea" ->
                value -> value instanceof String text
                        ? ValueText.parseValue(text, ColumnType.fromGeneric(GenericType.BLOB))
                        : value;
            case "text", "character", "char", "varchar" -> ValueText::formatValue;
            default -> value -> value;
        };
    }

    private static BigDecimal toNumber(Object value) {
        return value instanceof String text ? new BigDecimal(text) : (BigDecimal) value;
    }

    private static LocalDateTime toTimestamp(Object value) {
        return (LocalDateTime) (value instanceof String text ? ValueText.parseValue(text, TIMESTAMP_TYPE) : value);
    }

    private static SqlValues.Interval parseInterval(String text) {
        Period period = Period.ZERO;
        Duration duration = Duration.ZERO;
        Matcher matcher = INTERVAL_PATTERN.matcher(text);
        int end = 0;
        while (matcher.find()) {
            end = matcher.end();
            String unit = requireNonNullElse(matcher.group(2), "clock").toUpperCase(Locale.ROOT);
            switch (unit) {
                case "CLOCK" ->
                    duration = duration.plus(Duration.parse("%sPT%sH%sM%sS"
                            .formatted(matcher.group(3), matcher.group(4), matcher.group(5), matcher.group(6))));
                case "HOUR", "MIN", "SEC" ->
                    duration = duration.plus(Duration.parse("PT" + matcher.group(1) + unit.charAt(0)));
                default -> period = period.plus(Period.parse("P" + matcher.group(1) + unit.charAt(0)));
            }
        }
        if (end < text.length()) {
            throw new IllegalArgumentException(text);
        }
        return new SqlValues.Interval(
                period.toTotalMonths(),
                duration.plusDays(period.get(ChronoUnit.DAYS)).toSeconds());
    }
}
