package dbloadgen.initializer;

import dbloadgen.model.ColumnType;
import dbloadgen.model.RandomStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

/** Generates evenly spaced values by row number: integers, or timestamps in microseconds since the epoch. After the last, it wraps around to {@code start}. */
record SequenceGenerator(long start, long step, long distinctValues, ColumnType type) implements ValueGenerator {
    @Override
    public Object nth(long index, RandomStream random) {
        long value = start + index * step;
        return switch (type.getFamily()) {
            case INTEGER -> (Object) value;
            case DATETIME -> LocalDate.EPOCH.atStartOfDay().plus(value, ChronoUnit.MICROS);
            default -> BigDecimal.valueOf(value).setScale(type.scale());
        };
    }

    @Override
    public Object draw(RandomStream random, long row) {
        return nth(row % distinctValues, random);
    }

    /** Returns the index of the first value greater than {@code value}, or {@link #distinctValues} if there is none. */
    long findIndexAfter(BigDecimal value) {
        BigDecimal index = value.subtract(BigDecimal.valueOf(start))
                .divide(BigDecimal.valueOf(step), 0, RoundingMode.FLOOR)
                .add(BigDecimal.ONE);
        return index.max(BigDecimal.ZERO)
                .min(BigDecimal.valueOf(distinctValues))
                .longValue();
    }
}
