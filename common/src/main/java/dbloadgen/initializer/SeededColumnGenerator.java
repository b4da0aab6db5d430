package dbloadgen.initializer;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.Column;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Seed;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Generates the values of one column deterministically from a seed, including NULLs and edge values. */
public final class SeededColumnGenerator {
    private static final int ENTROPY_SAMPLE_SIZE = 256;

    private final ValueGenerator generator;
    private final long seed;
    private final boolean nullable;
    private final double nullFraction;
    private final double edgeFraction;
    private final List<@Nullable Object> edgeValues;

    public SeededColumnGenerator(Table table, Column column, Seed seed) {
        this.generator = InitializerRegistry.createGenerator(column, seed.referenceDate());
        this.seed = StableHash.hashKey(new Object[] {seed.value(), table.name(), column.name()});
        this.nullable = column.nullable();
        this.nullFraction = column.nullPct() / 100;
        this.edgeFraction = column.edgePct() / 100;
        this.edgeValues = edgeFraction == 0 ? List.of() : EdgeValues.listValues(column);
    }

    /**
     * Returns the value for {@code row}.
     *
     * @param salt 0 in a preload; any other number selects an independent value for the row
     */
    public @Nullable Object generateValue(long row, long salt) {
        RandomStream random = new RandomStream(seed ^ salt, row);
        if (edgeFraction > 0 && random.nextDouble() < edgeFraction) {
            return edgeValues.get((int) random.below(edgeValues.size()));
        }
        return nullFraction > 0 && random.nextDouble() < nullFraction ? null : drawValue(random, row);
    }

    private @Nullable Object drawValue(RandomStream random, long row) {
        return nullable ? generator.drawNullable(random, row) : generator.draw(random, row);
    }

    public static SeededColumnGenerator[] createForColumns(Table table, List<Column> columns, Seed seed) {
        return columns.stream()
                .map(column -> new SeededColumnGenerator(table, column, seed))
                .toArray(SeededColumnGenerator[]::new);
    }

    /**
     * Returns whether {@code nullPct} makes the value for {@code row} NULL. Valid only for a column without edge
     * values.
     */
    public boolean isNull(long row, long salt) {
        return nullFraction > 0 && new RandomStream(seed ^ salt, row).nextDouble() < nullFraction;
    }

    public boolean isEdgeValue(long row, long salt) {
        return edgeFraction > 0 && new RandomStream(seed ^ salt, row).nextDouble() < edgeFraction;
    }

    /** Returns the min-entropy of a value. Generators that have few values or are not uniform are sampled. */
    public double estimateEntropyBits() {
        double maxProbability = 1.0 / generator.distinctValues();
        if (generator.distinctValues() < ENTROPY_SAMPLE_SIZE || !generator.isEven()) {
            Map<Long, Long> counts = LongStream.range(0, ENTROPY_SAMPLE_SIZE)
                    .mapToObj(row -> StableHash.combineHash(
                            0, requireNonNullElse(drawValue(new RandomStream(seed, row), row), "")))
                    .collect(Collectors.groupingBy(value -> value, Collectors.counting()));
            maxProbability = Collections.max(counts.values()) / (double) ENTROPY_SAMPLE_SIZE;
        }
        return -Math.log(Math.max(Math.max(nullFraction, edgeFraction), maxProbability)) / Math.log(2);
    }

    /** Returns whether the values are consecutive by row number. */
    public boolean isSequence() {
        return generator instanceof SequenceGenerator;
    }

    /** Returns the first row whose sequence value exceeds {@code value}. */
    public long findRowAfter(BigDecimal value) {
        return ((SequenceGenerator) generator).findIndexAfter(value);
    }

    /** Returns {@code extraBytes} plus the approximate maximum size of one value from each of {@code generators}. */
    public static int estimateRowBytes(SeededColumnGenerator[] generators, int extraBytes) {
        return (int) Math.min(
                Integer.MAX_VALUE,
                extraBytes
                        + Stream.of(generators)
                                .mapToLong(column -> column.generator.width() + 4L)
                                .sum());
    }
}
