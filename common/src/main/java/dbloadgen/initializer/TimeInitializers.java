package dbloadgen.initializer;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.ValueText;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The initializers for dates and times. They use the full fractional-second precision of the column. */
final class TimeInitializers {
    private static final int DEFAULT_RANGE_YEARS = 10;
    private static final int MAX_YEAR = 9_999;
    private static final long NANOS_PER_DAY = TimeUnit.DAYS.toNanos(1);

    static final List<Initializer> INITIALIZERS = List.of(
            new BuiltInInitializer(
                    "RandomDate", "A date in the last ten years.", List.of(""), TimeInitializers::createDate),
            new BuiltInInitializer("RandomTime", "A time of day.", List.of(""), TimeInitializers::createTime),
            new BuiltInInitializer(
                    "DateTime", "A moment in the last ten years.", List.of(""), TimeInitializers::createTimestamp),
            new BuiltInInitializer(
                    "DateRange",
                    "A date or moment from one day up to but not including another: 2024-01-31, today, -30d, +6m or -18y.",
                    List.of("from,to"),
                    call -> call.type().getFamily() == GenericType.Family.DATETIME
                            ? createTimestamp(call)
                            : createDate(call)),
            new BuiltInInitializer(
                    "TimeSequence",
                    "Increasing timestamps, one step apart, from the reference date or from start.",
                    List.of("", "step", "step,start"),
                    TimeInitializers::createSequence));

    private TimeInitializers() {}

    private static ValueGenerator createDate(InitializerCall call) {
        ValueGenerator dates = createEpochRange(call, 1).map(epochDay -> LocalDate.ofEpochDay((Long) epochDay));
        return switch (call.type().getFamily()) {
            case DATE -> dates;
            case DATETIME -> dates.map(date -> ((LocalDate) date).atStartOfDay());
            default -> convertToText(dates, "YYYY-MM-DD", call);
        };
    }

    private static ValueGenerator createTime(InitializerCall call) {
        long resolutionNanos = getResolutionNanos(call);
        ValueGenerator times = IntegerRangeGenerator.fromBounds(0, NANOS_PER_DAY / resolutionNanos - 1)
                .map(ticks -> LocalTime.ofNanoOfDay((Long) ticks * resolutionNanos));
        return call.type().generic() == GenericType.TIME ? times : convertToText(times, "HH:mm:ss", call);
    }

    private static ValueGenerator createTimestamp(InitializerCall call) {
        long resolutionNanos = getResolutionNanos(call);
        long ticksPerDay = NANOS_PER_DAY / resolutionNanos;
        ValueGenerator timestamps = createEpochRange(call, ticksPerDay)
                .map(ticks -> LocalDate.ofEpochDay(Math.floorDiv((Long) ticks, ticksPerDay))
                        .atTime(LocalTime.ofNanoOfDay(Math.floorMod((Long) ticks, ticksPerDay) * resolutionNanos)));
        return switch (call.type().getFamily()) {
            case DATETIME -> timestamps;
            case DATE -> createDate(call);
            case TIME -> createTime(call);
            default -> convertToText(timestamps, "YYYY-MM-DD HH:mm:ss", call);
        };
    }

    private static ValueGenerator createSequence(InitializerCall call) {
        if (call.type().getFamily() != GenericType.Family.DATETIME) {
            throw call.createTypeMismatch("timestamps");
        }
        long resolutionMicros = Math.max(1, TimeUnit.NANOSECONDS.toMicros(getResolutionNanos(call)));
        long stepMicros = call.arguments().isEmpty()
                ? Math.max(resolutionMicros, TimeUnit.MILLISECONDS.toMicros(1))
                : parseStepMicros(call);
        if (stepMicros % resolutionMicros != 0) {
            throw call.refuse(
                    "has a step that is finer than the column's precision",
                    "Use a longer step, or a type such as DATETIME(6)");
        }
        LocalDate startDate = call.arguments().size() < 2 ? call.referenceDate() : parseDateArgument(call, 1);
        if (startDate.getYear() < 1 || startDate.getYear() >= MAX_YEAR) {
            throw call.refuse("starts outside the years 1 to 9998", "Use another start");
        }
        long startMicros = TimeUnit.DAYS.toMicros(startDate.toEpochDay());
        long endMicros = TimeUnit.DAYS.toMicros(LocalDate.of(MAX_YEAR, 1, 1).toEpochDay());
        return new SequenceGenerator(
                startMicros, stepMicros, Math.ceilDiv(endMicros - startMicros, stepMicros), call.type());
    }

    private static long parseStepMicros(InitializerCall call) {
        Matcher matcher = Pattern.compile("([1-9]\\d{0,5}) ?(us|ms|s|m|h|d)")
                .matcher(call.arguments().getFirst().toLowerCase(Locale.ROOT));
        if (!matcher.matches()) {
            throw call.refuse(
                    "has an invalid step", "Use a positive integer with the unit us, ms, s, m, h or d, such as 10s");
        }
        TimeUnit unit = switch (matcher.group(2)) {
            case "us" -> TimeUnit.MICROSECONDS;
            case "ms" -> TimeUnit.MILLISECONDS;
            case "s" -> TimeUnit.SECONDS;
            case "m" -> TimeUnit.MINUTES;
            case "h" -> TimeUnit.HOURS;
            default -> TimeUnit.DAYS;
        };
        return unit.toMicros(Long.parseLong(matcher.group(1)));
    }

    private static long getResolutionNanos(InitializerCall call) {
        return call.type().generic().hasTimeOfDay() ? call.type().getResolutionNanos() : TimeUnit.SECONDS.toNanos(1);
    }

    private static IntegerRangeGenerator createEpochRange(InitializerCall call, long unitsPerDay) {
        boolean hasArguments = !call.arguments().isEmpty();
        LocalDate startDate =
                hasArguments ? parseDateArgument(call, 0) : call.referenceDate().minusYears(DEFAULT_RANGE_YEARS);
        LocalDate endDate = hasArguments ? parseDateArgument(call, 1) : call.referenceDate();
        if (!startDate.isBefore(endDate) || startDate.getYear() < 1 || endDate.getYear() > MAX_YEAR) {
            throw call.refuse(
                    "has an empty range, or one outside the years 1 to 9999",
                    "Use a from date (" + startDate + ") before the to date (" + endDate
                            + "), both within those years");
        }
        return IntegerRangeGenerator.fromBounds(
                startDate.toEpochDay() * unitsPerDay, endDate.toEpochDay() * unitsPerDay - 1);
    }

    private static LocalDate parseDateArgument(InitializerCall call, int index) {
        String text = call.arguments().get(index);
        if (text.equalsIgnoreCase("today")) {
            return call.referenceDate();
        } else if (text.matches("(?i)[-+]\\d{1,5}[dwmy]")) {
            return call.referenceDate().plus(Period.parse("P" + text));
        }
        try {
            return (LocalDate) ValueText.parseValue(text, ColumnType.fromGeneric(GenericType.DATE));
        } catch (BadInputException e) {
            throw call.refuse(
                    "has an invalid date: " + e.getMessage(), "Use a value such as 2024-01-31, today or -30d");
        }
    }

    private static ValueGenerator convertToText(ValueGenerator generator, String format, InitializerCall call) {
        if (call.type().getFamily() != GenericType.Family.TEXT) {
            throw call.createTypeMismatch(format + " values");
        }
        return TextInitializers.fitToColumn(generator.map(ValueText::formatValue), format.length(), call);
    }
}
