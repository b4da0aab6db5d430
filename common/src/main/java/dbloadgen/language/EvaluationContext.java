package dbloadgen.language;

import dbloadgen.model.BadInputException;
import dbloadgen.model.RandomStream;
import dbloadgen.model.ValueText;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The variable values, random stream and ID generator with which expressions are evaluated.
 *
 * @param values indexed by the slots that {@link VariableTable} assigned
 */
@SuppressWarnings("ArrayRecordComponent")
public record EvaluationContext(@Nullable Object[] values, RandomStream random, LongSupplier uniqueIds) {
    static final Object UNDEFINED = new Object();

    public EvaluationContext(@Nullable Object[] values, RandomStream random) {
        this(values, random, () -> {
            throw new BadInputException("unique_id() works only in a script");
        });
    }

    @Nullable
    Object getVariable(int slot, String name) {
        if (!isDefined(slot)) {
            throw new BadInputException("the variable " + ValueText.quoteForMessage(name) + " has no value");
        }
        return SqlText.unwrapValue(values[slot]);
    }

    public boolean isDefined(int slot) {
        return !UNDEFINED.equals(values[slot]);
    }
}
