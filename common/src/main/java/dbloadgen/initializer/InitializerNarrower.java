package dbloadgen.initializer;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.Condition;
import dbloadgen.model.GenericType;
import dbloadgen.model.RandomStream;
import dbloadgen.model.RowRules;
import dbloadgen.model.Seed;
import dbloadgen.model.SqlValues;
import dbloadgen.model.Table;
import dbloadgen.model.TableConstraints;
import dbloadgen.model.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds an initializer whose values all satisfy a condition on one column. */
final class InitializerNarrower {
    private static final int SAMPLE_SIZE = 200;
    private static final int TEXT_SAMPLE_SIZE = 16;
    private static final int MAX_LISTED_VALUES = 300;

    /** A sequence is taken to satisfy a condition if this many of its values do. */
    private static final long MIN_SEQUENCE_LENGTH = 10_000_000;

    private final Column column;
    private final Condition condition;
    private final Seed seed;

    /** Whether the column needs many distinct values. */
    private final boolean isUnique;

    InitializerNarrower(Column column, Condition condition, boolean isUnique, Seed seed) {
        this.column = column;
        this.condition = condition;
        this.isUnique = isUnique;
        this.seed = seed;
    }

    /** Returns the fraction of sample values of {@code initializer} that satisfy the condition. The lowest and highest are among them. */
    double measurePassFraction(@Nullable String initializer) {
        try {
            ValueGenerator generator =
                    InitializerRegistry.createGenerator(column.withInitializer(initializer), seed.referenceDate());
            long lastIndex = Math.min(
                    generator.distinctValues() - 1,
                    generator instanceof SequenceGenerator ? MIN_SEQUENCE_LENGTH : Long.MAX_VALUE);
            return IntStream.range(0, SAMPLE_SIZE)
                            .filter(index -> {
                                RandomStream random = new RandomStream(0, index);
                                return holdsForValue(
                                        generator.isEven() && index < 2 && lastIndex > 0
                                                ? generator.nth(index * lastIndex, random)
                                                : generator.drawNullable(random, index));
                            })
                            .count()
                    / (double) SAMPLE_SIZE;
        } catch (BadInputException _) {
            return 0;
        }
    }

    private boolean holdsForValue(@Nullable Object value) {
        return condition.holdsFor(Collections.singletonMap(column.name(), value));
    }

    Optional<String> findInitializer() {
        List<Object> constants = column.attributes().allowedValues().isEmpty()
                ? streamConstants(condition).toList()
                : column.attributes().allowedValues().stream()
                        .map(value -> ValueText.parseValue(value, column.type()))
                        .toList();
        Stream<Supplier<Optional<String>>> strategies = !ColumnRepairer.acceptsAnyValue(column)
                ? Stream.of(() -> buildList(constants))
                : column.type().getFamily() == GenericType.Family.TEXT
                        ? Stream.of(() -> buildList(constants), this::buildPattern)
                        : Stream.of(this::buildRange, () -> buildList(constants));
        return strategies
                .flatMap(strategy -> strategy.get().stream())
                .filter(initializer -> measurePassFraction(initializer) == 1)
                .findFirst();
    }

    /** Returns the values that the column is compared with for equality, if each alternative of {@code part} has one. */
    private Stream<Object> streamConstants(Condition part) {
        return switch (part) {
            case Condition.All all -> all.operands().stream().flatMap(this::streamConstants);
            case Condition.Any any ->
                any.operands().stream()
                                .allMatch(operand -> operand.observesNull()
                                        || streamConstants(operand).findAny().isPresent())
                        ? any.operands().stream().flatMap(this::streamConstants)
                        : Stream.empty();
            case Condition.Comparison comparison
            when comparison.operator().equals(Condition.Operator.EQUAL)
                    && !comparison.left().observesNull()
                    && !comparison.left().isPeriodic()
                    && comparison.right().columns().isEmpty() ->
                Stream.ofNullable(comparison.right().evaluateOperand(Map.of()))
                        // A number that a function of text is compared with is a length or a position, not a value.
                        .filter(value -> !(value instanceof Number)
                                || comparison.left().columnName() != null
                                || column.type().getFamily() != GenericType.Family.TEXT)
                        .flatMap(value -> Stream.ofNullable(SqlValues.toColumnValue(value, column.type())));
            default -> Stream.empty();
        };
    }

    private Optional<String> buildList(List<Object> values) {
        List<String> literals = values.stream()
                .filter(this::holdsForValue)
                .map(ValueText::formatValue)
                .filter(text -> !text.contains(",") && text.equals(text.strip()) && !text.isEmpty())
                .distinct()
                .toList();
        return literals.isEmpty() ? Optional.empty() : Optional.of("LiteralArray," + String.join(",", literals));
    }

    private Optional<String> buildRange() {
        ValueAxis axis = ValueAxis.createForColumn(column, null);
        RangeSet<Long> ranges = axis.findRanges(condition, new HashMap<>());
        ToLongFunction<Range<Long>> getSize = range -> range.upperEndpoint() - range.lowerEndpoint();
        if (ranges.isEmpty()) {
            return Optional.empty();
        } else if (ranges.asRanges().size() > 1
                && ranges.asRanges().stream().mapToLong(getSize).sum() <= MAX_LISTED_VALUES) {
            return buildList(ranges.asRanges().stream()
                    .flatMap(range -> LongStream.range(range.lowerEndpoint(), range.upperEndpoint())
                            .mapToObj(axis.valueFunction()))
                    .toList());
        }
        // Of the ranges on both sides of an excluded value, the higher one is preferred. Times take the latest range.
        Range<Long> preferred = axis.valueFunction().apply(0) instanceof TemporalAccessor
                ? ranges.asDescendingSetOfRanges().iterator().next()
                : Collections.max(
                        ranges.asDescendingSetOfRanges(),
                        Comparator.comparingLong(range -> Math.min(axis.windowSize(), getSize.applyAsLong(range))));
        Range<Long> range = isUnique && column.type().isExactNumber() ? preferred : axis.limitToWindow(preferred);
        int scale = ValueAxis.getScale(column.type());
        BigDecimal low = BigDecimal.valueOf(range.lowerEndpoint(), scale);
        BigDecimal high = BigDecimal.valueOf(range.upperEndpoint(), scale);
        String limits = low.stripTrailingZeros().toPlainString() + ","
                + high.stripTrailingZeros().toPlainString();
        return Optional.ofNullable(
                switch (column.type().getFamily()) {
                    case DATE, DATETIME ->
                        "DateRange," + toDate(axis, range.lowerEndpoint() - 1).plusDays(1) + ","
                                + toDate(axis, range.upperEndpoint());
                    case BINARY -> "RandomBytes," + (range.upperEndpoint() - 1);
                    case TIME, TEXT -> null;
                    case BOOLEAN -> "Literal," + axis.valueFunction().apply(range.lowerEndpoint());
                    case INTEGER, DECIMAL, FLOAT, DOUBLE ->
                        requireNonNullElse(column.initializer(), "").startsWith("Sequence")
                                        && high.subtract(low).longValue() > MIN_SEQUENCE_LENGTH
                                ? "Sequence," + low.setScale(0, RoundingMode.CEILING)
                                : scale == 0
                                        ? "SignedLong," + limits
                                        : "RandomDecimal,"
                                                + (Math.max(scale, Math.max(low.precision(), high.precision())) + 1)
                                                + "," + scale + "," + limits;
                });
    }

    private static LocalDate toDate(ValueAxis axis, long position) {
        return LocalDate.from((TemporalAccessor) axis.valueFunction().apply(position));
    }

    /** Starts from the longest of several valid values, and replaces each character by a placeholder if the condition allows that. */
    private Optional<String> buildPattern() {
        Column textColumn = new Column(
                column.name(), column.type(), false, column.type().generic().isLob() ? "RandomString,32" : null, 0, 0);
        Table table = Table.fromKeyColumns("", "", List.of())
                .withColumns(List.of(textColumn))
                .withConstraints(TableConstraints.NONE.withRules(
                        new RowRules(condition.listConjuncts(), List.of(), false, false)));
        RowRepairer repairer =
                new RowRepairer(table, table.columns(), table.columns(), new Seed(0, seed.referenceDate()));
        SeededColumnGenerator generator =
                new SeededColumnGenerator(table, textColumn, new Seed(0, seed.referenceDate()));
        return IntStream.range(0, TEXT_SAMPLE_SIZE)
                .boxed()
                .flatMap(index -> {
                    @Nullable Object[] row = {generator.generateValue(index, 0)};
                    return repairer.repairRow(row, index, 0).isEmpty()
                            ? Stream.ofNullable((String) row[0])
                            : Stream.empty();
                })
                .filter(text -> text.length() <= MAX_LISTED_VALUES && !text.contains("\\"))
                .max(Comparator.comparingInt(String::length))
                .map(this::generalizeText);
    }

    private String generalizeText(String text) {
        List<String> tokens = new ArrayList<>(text.codePoints()
                .mapToObj(Character::toString)
                .map(character -> character.replaceAll("[#@^%*]", "\\\\$0"))
                .toList());
        for (int i = 0; i < tokens.size(); i++) {
            String literal = tokens.get(i);
            // Punctuation is replaced only if it is not needed, as in a sample of a negated character class.
            tokens.set(i, literal.matches("\\d") ? "#" : literal.matches("[A-Z]") ? "^" : "@");
            if (measurePassFraction("Pattern," + String.join("", tokens)) < 1) {
                tokens.set(i, literal);
            }
        }
        return "Pattern," + String.join("", tokens);
    }
}
