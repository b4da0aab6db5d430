package dbloadgen.initializer;

import dbloadgen.model.GenericType;
import dbloadgen.model.RandomStream;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Generates the non-null values of one column, as instances of the Java class of its {@link GenericType.Family}.
 *
 * <p>A generator is shared between threads, and must take all randomness from the {@link RandomStream} argument.
 */
public interface ValueGenerator {
    /** The maximum that {@link #distinctValues} may return. */
    long MAX_DISTINCT_VALUES = 1L << 62;

    /** Returns the number of indexes that {@link #nth} accepts, from 1 to {@link #MAX_DISTINCT_VALUES}. */
    long distinctValues();

    /**
     * Returns the value for {@code index}, which is from 0 to {@code distinctValues() - 1}. Different indexes must
     * yield different values for any state of {@code random}, because unique keys are built from them.
     */
    Object nth(long index, RandomStream random);

    /**
     * Returns a random value for the 0-based {@code row}. Values may repeat. The default calls {@link #nth} with a
     * uniformly distributed index.
     */
    default Object draw(RandomStream random, long row) {
        return nth(random.below(distinctValues()), random);
    }

    /** Like {@link #draw}, for a column that may be NULL. */
    default @Nullable Object drawNullable(RandomStream random, long row) {
        return draw(random, row);
    }

    /** Returns whether {@link #draw} is uniformly distributed over the distinct values. */
    default boolean isEven() {
        return true;
    }

    /** Returns the approximate maximum size of a value in bytes, which is used to size statements and key pools. */
    default int width() {
        return 16;
    }

    /** Returns a generator that applies {@code conversion} to each value. The conversion must be injective. */
    default ValueGenerator map(UnaryOperator<Object> conversion) {
        ValueGenerator source = this;
        return new ValueGenerator() {
            @Override
            public long distinctValues() {
                return source.distinctValues();
            }

            @Override
            public Object nth(long index, RandomStream random) {
                return conversion.apply(source.nth(index, random));
            }

            @Override
            public Object draw(RandomStream random, long row) {
                return conversion.apply(source.draw(random, row));
            }

            @Override
            public boolean isEven() {
                return source.isEven();
            }

            @Override
            public int width() {
                return source.width();
            }
        };
    }
}
