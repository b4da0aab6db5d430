package dbloadgen.config;

import dbloadgen.model.BadInputException;
import dbloadgen.model.Table;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The properties of a database dialect that parsing a workload depends on.
 *
 * @param name the database name, as in the file names of script variants
 * @param installedNames the {@code name} of each installed dialect; if empty, any name is accepted
 * @param tableValidator returns the reasons why a table cannot be created in the database
 */
public record DialectTraits(
        String name,
        boolean backslashEscapes,
        Function<Table, List<String>> tableValidator,
        UnaryOperator<String> identifierQuoter,
        boolean storesNulCharacter,
        boolean hasPartitionTables,
        List<String> installedNames) {
    /** The traits for a workload that is only inspected, not executed. */
    public static final DialectTraits ANY =
            new DialectTraits("any", false, _ -> List.of(), name -> name, true, false, List.of());

    /** Returns {@code value}, or throws a {@link BadInputException} if it is text that the database cannot store. */
    @Nullable
    Object requireStorable(@Nullable Object value) {
        if (!storesNulCharacter && value instanceof String text && text.indexOf('\0') >= 0) {
            throw new BadInputException("its value has a NUL character, which " + name + " cannot store");
        }
        return value;
    }
}
