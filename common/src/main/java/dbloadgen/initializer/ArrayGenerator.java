package dbloadgen.initializer;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.RandomStream;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Generates one-dimensional arrays in the text form that PostgreSQL prints. */
final class ArrayGenerator implements ValueGenerator {
    static final Initializer INITIALIZER = new BuiltInInitializer(
            "Array",
            "A PostgreSQL array literal with min to max elements from another initializer.",
            List.of("min,max,initializer..."),
            ArrayGenerator::new);

    private static final int MAX_ELEMENTS = 10_000;
    private static final int ELEMENT_LENGTH = 64;
    private static final Pattern UNQUOTED_PATTERN = Pattern.compile("(?i)(?!null$)[^\\s{},\"\\\\]++");

    private final int minCount;
    private final int maxCount;
    private final ValueGenerator elementGenerator;

    private ArrayGenerator(InitializerCall call) {
        if (call.type().getFamily() != GenericType.Family.TEXT) {
            throw call.createTypeMismatch("array literals");
        } else if (call.arguments().size() < 3) {
            throw call.refuse("has no initializer for its elements", "Use Array,min,max,initializer");
        }
        minCount = call.integer(0, "min", 0, MAX_ELEMENTS);
        maxCount = call.integer(1, "max", minCount, MAX_ELEMENTS);
        elementGenerator = InitializerRegistry.createGenerator(
                new Column("element", new ColumnType(GenericType.NVARCHAR, ELEMENT_LENGTH, 0))
                        .withInitializer(call.rest().split(",", 3)[2].strip()),
                call.referenceDate());
        if (width() > call.type().length()) {
            throw call.refuse("can generate " + width() + " characters", "Lower max, or increase the column length");
        }
    }

    static boolean fillsColumn(Column column) {
        return requireNonNullElse(column.initializer(), "").startsWith(INITIALIZER.name() + ",");
    }

    @Override
    public long distinctValues() {
        return 1;
    }

    @Override
    public Object nth(long index, RandomStream random) {
        return draw(random, index);
    }

    @Override
    public Object draw(RandomStream random, long row) {
        StringJoiner literal = new StringJoiner(",", "{", "}");
        for (long remaining = minCount + random.below(maxCount - minCount + 1); remaining > 0; remaining--) {
            String element = (String) elementGenerator.draw(random, row);
            literal.add(
                    UNQUOTED_PATTERN.matcher(element).matches()
                            ? element
                            : '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
        }
        return literal.toString();
    }

    @Override
    public boolean isEven() {
        return false;
    }

    /** Each element may need two quotes and a comma. */
    @Override
    public int width() {
        return 2 + maxCount * (Math.min(elementGenerator.width(), ELEMENT_LENGTH) + 3);
    }
}
