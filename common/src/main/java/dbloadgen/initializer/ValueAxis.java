package dbloadgen.initializer;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.Condition;
import dbloadgen.model.GenericType;
import dbloadgen.model.Operand;
import dbloadgen.model.RandomStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.function.LongToIntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Maps integers to a column's values in ascending order, or for text and bytes to values of that length. The values that satisfy a
 * comparison are then found by bisection, whatever arithmetic it has.
 *
 * @param bounds the positions that the column can store, as a closed-open range
 * @param windowSize the number of positions to use of a range that a condition bounds on one side only
 */
record ValueAxis(String columnName, Range<Long> bounds, long windowSize, LongFunction<Object> valueFunction) {
    static final int MAX_SCALE = 4;
    private static final long MAX_POSITION = 1L << 50;
    private static final int MAX_LENGTH = 4_000;
    private static final int MAX_SCAN_LENGTH = 1_000;
    private static final int NUMBER_WINDOW = 1_000;
    private static final int LENGTH_WINDOW = 16;
    private static final int DAYS_WINDOW = 5 * 365;
    private static final long SECONDS_PER_DAY = TimeUnit.DAYS.toSeconds(1);
    private static final long FIRST_DAY = LocalDate.of(1000, 1, 1).toEpochDay();
    private static final long END_DAY = LocalDate.of(9999, 1, 1).toEpochDay();

    /** @param sample the text or bytes that values of other lengths are made from, or null */
    static ValueAxis createForColumn(Column column, @Nullable Object sample) {
        ColumnType type = column.type();
        String name = column.name();
        Range<Long> lengths = Range.closedOpen(0L, Math.min(type.length(), MAX_LENGTH) + 1L);
        return switch (type.getFamily()) {
            case TEXT ->
                new ValueAxis(
                        name,
                        lengths,
                        LENGTH_WINDOW,
                        length -> resizeText(
                                sample instanceof String text && !text.isEmpty() ? text : "a", (int) length));
            case BINARY ->
                new ValueAxis(
                        name,
                        lengths,
                        LENGTH_WINDOW,
                        length -> Arrays.copyOf(sample instanceof byte[] bytes ? bytes : new byte[0], (int) length));
            case BOOLEAN -> new ValueAxis(name, Range.closedOpen(0L, 2L), 2, position -> position == 1);
            case DATE -> new ValueAxis(name, Range.closedOpen(FIRST_DAY, END_DAY), DAYS_WINDOW, LocalDate::ofEpochDay);
            case TIME ->
                new ValueAxis(name, Range.closedOpen(0L, SECONDS_PER_DAY), SECONDS_PER_DAY, LocalTime::ofSecondOfDay);
            case DATETIME ->
                new ValueAxis(
                        name,
                        Range.closedOpen(FIRST_DAY * SECONDS_PER_DAY, END_DAY * SECONDS_PER_DAY),
                        DAYS_WINDOW * SECONDS_PER_DAY,
                        second -> LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC));
            case INTEGER, DECIMAL, FLOAT, DOUBLE -> createForNumbers(name, type);
        };
    }

    static int getScale(ColumnType type) {
        return type.isExactNumber()
                ? Math.min(type.scale(), MAX_SCALE)
                : type.generic() == GenericType.FLOAT ? 2 : MAX_SCALE;
    }

    private static ValueAxis createForNumbers(String name, ColumnType type) {
        int scale = getScale(type);
        BigDecimal limit = BigDecimal.valueOf(MAX_POSITION);
        long min = type.isExactNumber()
                ? type.getMinValue().movePointRight(scale).max(limit.negate()).longValue()
                : -MAX_POSITION;
        long max = type.isExactNumber()
                ? type.getMaxValue().movePointRight(scale).min(limit).longValue()
                : MAX_POSITION;
        return new ValueAxis(
                name,
                Range.closedOpen(min, max + 1),
                NUMBER_WINDOW * Math.powExact(10L, scale),
                position -> switch (type.getFamily()) {
                    case INTEGER -> (Object) position;
                    case FLOAT -> (Object) BigDecimal.valueOf(position, scale).floatValue();
                    case DOUBLE -> (Object) BigDecimal.valueOf(position, scale).doubleValue();
                    default -> BigDecimal.valueOf(position, scale).setScale(type.scale());
                });
    }

    /** Repeats or truncates {@code text}, which keeps its character classes. */
    private static String resizeText(String text, int length) {
        String repeated = text.repeat(length / text.codePointCount(0, text.length()) + 1);
        return repeated.substring(0, repeated.offsetByCodePoints(0, length));
    }

    /** Returns the positions at which {@code condition} is expected to hold, given the other columns of {@code row}. */
    RangeSet<Long> findRanges(Condition condition, Map<String, @Nullable Object> row) {
        RangeSet<Long> ranges = TreeRangeSet.create(List.of(bounds));
        switch (condition) {
            case Condition.All all ->
                all.operands()
                        .forEach(operand ->
                                ranges.removeAll(findRanges(operand, row).complement()));
            case Condition.Any any -> {
                ranges.clear();
                any.operands().forEach(operand -> ranges.addAll(findRanges(operand, row)));
            }
            case Condition.Comparison comparison when isPeriodic(comparison) -> {}
            case Condition.Comparison comparison
            when comparison.columns().contains(columnName) -> {
                Map<String, @Nullable Object> trialRow = new HashMap<>(row);
                long zero = Math.clamp(0, bounds.lowerEndpoint(), bounds.upperEndpoint());
                // ABS is monotonic on each side of zero.
                removeViolations(comparison, trialRow, Range.closedOpen(bounds.lowerEndpoint(), zero), ranges);
                removeViolations(comparison, trialRow, Range.closedOpen(zero, bounds.upperEndpoint()), ranges);
            }
            case Condition.PatternMatch match when match.columns().contains(columnName) -> {}
            default -> ranges.remove(condition.holdsFor(row) ? Range.closedOpen(0L, 0L) : bounds);
        }
        return ranges;
    }

    /** Returns whether {@code condition} is like {@code x % 5 = 0} or {@code x = round(x)}, to which bisection does not apply. */
    private boolean isPeriodic(Condition condition) {
        return condition instanceof Condition.Comparison(Operand left, Condition.Operator _, Operand right, boolean _)
                && condition.columns().contains(columnName)
                && (left.isPeriodic()
                        || right.isPeriodic()
                        || (left.columns().contains(columnName)
                                && right.columns().contains(columnName)
                                && valueFunction.apply(0) instanceof Number));
    }

    /** Assumes that the order of the operands changes monotonically within {@code segment}. */
    private void removeViolations(
            Condition.Comparison comparison,
            Map<String, @Nullable Object> row,
            Range<Long> segment,
            RangeSet<Long> ranges) {
        long start = segment.lowerEndpoint();
        Condition.Comparison equality =
                new Condition.Comparison(comparison.left(), Condition.Operator.EQUAL, comparison.right(), false);
        // A run of equal truth values ends where the operands become equal, or stop being so.
        Condition.Comparison order = new Condition.Comparison(
                comparison.left(), new Condition.Operator(true, false, false), comparison.right(), false);
        LongToIntFunction computeOrder =
                position -> holdsAt(order, row, position) ? -1 : equality.holdsFor(row) ? 0 : 1;
        while (start < segment.upperEndpoint()) {
            int startOrder = computeOrder.applyAsInt(start);
            long low = computeOrder.applyAsInt(segment.upperEndpoint() - 1) == startOrder
                    ? segment.upperEndpoint() - 1
                    : start;
            long high = segment.upperEndpoint();
            while (high - low > 1) {
                long middle = low + (high - low) / 2;
                if (computeOrder.applyAsInt(middle) == startOrder) {
                    low = middle;
                } else {
                    high = middle;
                }
            }
            if (!holdsAt(comparison, row, start)) {
                ranges.remove(Range.closedOpen(start, high));
            }
            start = high;
        }
    }

    private boolean holdsAt(Condition condition, Map<String, @Nullable Object> row, long position) {
        row.put(columnName, valueFunction.apply(position));
        return condition.holdsFor(row);
    }

    /** Limits {@code range} to {@link #windowSize} positions at its bounded end, or from zero on if it has none. */
    Range<Long> limitToWindow(Range<Long> range) {
        boolean isOpenBelow = range.lowerEndpoint().equals(bounds.lowerEndpoint());
        boolean isOpenAbove = range.upperEndpoint().equals(bounds.upperEndpoint());
        long start = !isOpenBelow ? range.lowerEndpoint() : isOpenAbove ? 0 : range.upperEndpoint() - windowSize;
        return isOpenBelow || isOpenAbove ? range.intersection(Range.closedOpen(start, start + windowSize)) : range;
    }

    /** Returns a random value for which {@code condition} is expected to hold, or null if there is none. */
    @Nullable
    Object drawValue(Condition condition, Map<String, @Nullable Object> row, RandomStream random) {
        List<Range<Long>> candidates = List.copyOf(findRanges(condition, row).asRanges());
        if (candidates.isEmpty()) {
            return null;
        }
        Range<Long> range = limitToWindow(candidates.get((int) random.below(candidates.size())));
        long start = range.lowerEndpoint() + random.below(range.upperEndpoint() - range.lowerEndpoint());
        Condition periodic = Condition.combineAll(
                condition.listConjuncts().stream().filter(this::isPeriodic).toList());
        Map<String, @Nullable Object> trialRow = new HashMap<>(row);
        return valueFunction.apply(LongStream.range(start, Math.min(start + MAX_SCAN_LENGTH, range.upperEndpoint()))
                .filter(position -> holdsAt(periodic, trialRow, position))
                .findFirst()
                .orElse(start));
    }
}
