package dbloadgen.initializer;

import dbloadgen.model.Column;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Seed;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An injective mapping from ordinals to the values of a set of key columns. A key with a Sequence column is ordered by
 * that column; any other key is enumerated in a seeded random order.
 */
public final class KeySpace {
    private final ValueGenerator[] generators;

    /**
     * The mixed radix of the ordinal: the number of values that it selects among in each column. A column with radix 1
     * is sampled randomly.
     */
    private final long[] radices;

    private final boolean isComputed;
    private final long size;
    private final long seed;
    private final int sequenceColumnIndex;
    private final Permutation permutation;

    public KeySpace(Table table, List<Column> columns, Seed seed) {
        this.generators = columns.stream()
                .map(column -> InitializerRegistry.createGenerator(column, seed.referenceDate()))
                .toArray(ValueGenerator[]::new);
        long tableSeed = StableHash.hashKey(new Object[] {seed.value(), table.name()});
        this.seed = columns.isEmpty() || table.keyColumns().contains(columns.getFirst())
                ? tableSeed
                : StableHash.combineHash(tableSeed, columns.getFirst().name());
        this.radices = new long[generators.length];
        List<Integer> indexesByCardinality = IntStream.range(0, generators.length)
                .boxed()
                .sorted(Comparator.comparingLong(i -> -generators[i].distinctValues()))
                .toList();
        this.sequenceColumnIndex = indexesByCardinality.stream()
                .filter(i -> generators[i] instanceof SequenceGenerator)
                .min(Comparator.comparing(i -> !columns.get(i).type().isExactNumber()))
                .orElse(-1);
        long product = 1;
        for (int i : indexesByCardinality) {
            boolean isEnumerated = sequenceColumnIndex < 0 || sequenceColumnIndex == i;
            radices[i] = isEnumerated
                    ? Math.min(generators[i].distinctValues(), ValueGenerator.MAX_DISTINCT_VALUES / product)
                    : 1;
            product *= radices[i];
        }
        // The author of a primary key that consists of expressions makes it unique.
        isComputed = !columns.isEmpty()
                && columns.equals(table.keyColumns())
                && Stream.of(generators).allMatch(ExpressionGenerator.class::isInstance);
        this.size = isComputed ? ValueGenerator.MAX_DISTINCT_VALUES : product;
        this.permutation = new Permutation(size, this.seed);
    }

    /** Returns the number of distinct keys, capped at 2^62. */
    public long getSize() {
        return size;
    }

    /** Returns whether each key is computed from its row number, so that only a preload can generate keys. */
    public boolean isComputed() {
        return isComputed;
    }

    /** Returns the key for {@code ordinal}, which must be less than {@link #getSize}. */
    public Object[] generateKey(long ordinal) {
        RandomStream random = new RandomStream(seed, ordinal);
        long remainder = sequenceColumnIndex < 0 && !isComputed ? permutation.permuteIndex(ordinal) : ordinal;
        Object[] key = new Object[generators.length];
        for (int i = 0; i < key.length; i++) {
            ValueGenerator generator = generators[i];
            if (radices[i] == 1) {
                key[i] = generator.draw(random, ordinal);
            } else if (radices[i] == size && size == generator.distinctValues()) {
                key[i] = generator.nth(remainder, random);
            } else {
                // If a column has more values than its radix, the selected values are spread evenly over its range.
                long stride = generator.distinctValues() / radices[i];
                key[i] = generator.nth(remainder % radices[i] * stride + random.below(stride), random);
                remainder /= radices[i];
            }
        }
        return key;
    }

    /** Returns the index of the Sequence column that orders the keys, if there is one. */
    public OptionalInt getSequenceColumnIndex() {
        return sequenceColumnIndex < 0 ? OptionalInt.empty() : OptionalInt.of(sequenceColumnIndex);
    }

    /**
     * Returns the first ordinal whose Sequence value exceeds {@code sequenceValue}, or {@link #getSize} if there is
     * none.
     */
    public long findOrdinalAfter(BigDecimal sequenceValue) {
        return ((SequenceGenerator) generators[sequenceColumnIndex]).findIndexAfter(sequenceValue);
    }

    /** Returns the approximate maximum size of a key. */
    public int estimateKeyBytes() {
        return Stream.of(generators).mapToInt(ValueGenerator::width).sum();
    }
}
