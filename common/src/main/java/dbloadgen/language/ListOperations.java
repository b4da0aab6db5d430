package dbloadgen.language;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.BadInputException;
import dbloadgen.model.InputLimits;
import dbloadgen.model.ValueText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations on the lists of the expression language. A list is immutable, and its elements are not lists. */
final class ListOperations {

    private ListOperations() {}

    /** Returns a list of {@code values}, in which each list is replaced with its elements. */
    static List<?> joinValues(Object[] values) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (Object value : values) {
            if (value instanceof List<?> list) {
                elements.addAll(list);
            } else {
                elements.add(value);
            }
            if (elements.size() > InputLimits.MAX_LIST_SIZE) {
                throw new BadInputException("a list has more than " + InputLimits.MAX_LIST_SIZE + " elements");
            }
        }
        return elements;
    }

    static List<?> toList(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list;
        }
        throw new BadInputException(ValueText.quoteForMessage(PgbenchFormat.formatValue(value)) + " is not a list");
    }

    /** @param index from 1 */
    static @Nullable Object getElement(@Nullable Object value, @Nullable Object index) {
        List<?> list = toList(value);
        long number = OperandConverter.toLong(requireNonNullElse(index, "NULL"));
        if (number < 1 || number > list.size()) {
            throw new BadInputException("the index " + number + " is outside a list of size " + list.size());
        }
        return list.get((int) number - 1);
    }

    static List<Number> sortNumbers(Object value) {
        return toList(value).stream()
                .map(element -> OperandConverter.toNumber(requireNonNullElse(element, "NULL")))
                .sorted(Comparator.comparingDouble(Number::doubleValue).thenComparingLong(Number::longValue))
                .toList();
    }
}
