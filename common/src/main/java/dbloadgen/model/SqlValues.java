package dbloadgen.model;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The values of a {@link Condition}, and SQL's operators on them. A number or a boolean is a {@link BigDecimal}, and a date or a time is a
 * {@link LocalDateTime}. An operator throws a {@link ClassCastException} for operands of types that it does not support.
 */
public final class SqlValues {
    /** An SQL interval. */
    public record Interval(long months, long seconds) {}

    private static final long SECONDS_PER_DAY = TimeUnit.DAYS.toSeconds(1);
    private static final long DAYS_PER_MONTH = 30;

    private SqlValues() {}

    /** Converts a column's value to its representation in a condition. */
    public static Object normalizeValue(Object value) {
        return switch (value) {
            case Long number -> BigDecimal.valueOf(number);
            case Integer number -> BigDecimal.valueOf(number);
            case Float number -> BigDecimal.valueOf(number.doubleValue());
            case Double number -> BigDecimal.valueOf(number);
            case Boolean flag -> flag ? BigDecimal.ONE : BigDecimal.ZERO;
            case LocalDate date -> date.atStartOfDay();
            case LocalTime time -> LocalDate.EPOCH.atTime(time);
            default -> value;
        };
    }

    /** Converts a normalized {@code value} to {@code type}. Returns null if the type cannot store it exactly. */
    public static @Nullable Object toColumnValue(Object value, ColumnType type) {
        try {
            return ValueText.parseValue(
                    ValueText.formatValue(
                            value instanceof LocalDateTime timestamp && type.generic() == GenericType.TIME
                                    ? timestamp.toLocalTime()
                                    : value),
                    type);
        } catch (BadInputException _) {
            return null;
        }
    }

    /** Returns -1, 0 or 1. A number that is compared with an interval counts days, as the difference of two dates does. */
    public static int compareValues(Object left, Object right) {
        return Integer.signum(
                switch (left) {
                    case String text -> text.compareTo((String) right);
                    case LocalDateTime timestamp -> timestamp.compareTo((LocalDateTime) right);
                    case byte[] bytes -> Arrays.compareUnsigned(bytes, (byte[]) right);
                    case BigDecimal number when right instanceof BigDecimal other -> number.compareTo(other);
                    default -> Long.compare(toSeconds(toInterval(left)), toSeconds(toInterval(right)));
                });
    }

    public static Object addValues(Object left, Object right) {
        if (left instanceof LocalDateTime timestamp) {
            return timestamp
                    .plusMonths(toInterval(right).months())
                    .plusSeconds(toInterval(right).seconds());
        }
        return ((BigDecimal) left).add((BigDecimal) right);
    }

    public static Object subtractValues(Object left, Object right) {
        return switch (right) {
            case LocalDateTime start -> new Interval(0, ChronoUnit.SECONDS.between(start, (LocalDateTime) left));
            case Interval(long months, long seconds) -> addValues(left, new Interval(-months, -seconds));
            default -> addValues(left, ((BigDecimal) right).negate());
        };
    }

    private static Interval toInterval(Object value) {
        return value instanceof Interval interval
                ? interval
                : new Interval(0, ((BigDecimal) value).longValue() * SECONDS_PER_DAY);
    }

    private static long toSeconds(Interval interval) {
        return interval.months() * DAYS_PER_MONTH * SECONDS_PER_DAY + interval.seconds();
    }
}
