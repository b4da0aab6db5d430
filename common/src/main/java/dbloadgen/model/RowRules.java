package dbloadgen.model;

import java.util.List;

/**
 * What the catalog requires of a table's rows, besides keys and types.
 *
 * @param conditions the conditions that generated rows are made to satisfy
 * @param unsupportedNames the constraints and indexes that generated rows may violate
 * @param mayRejectValues whether the table has expressions or triggers of the user's, so that an invalid value is not an internal error
 * @param isCompressed whether the table is a compressed hypertable, whose rows must be updated and deleted one at a time
 */
public record RowRules(
        List<Condition> conditions, List<String> unsupportedNames, boolean mayRejectValues, boolean isCompressed) {
    public static final RowRules NONE = new RowRules(List.of(), List.of(), false, false);

    public RowRules withCompression(boolean compressed) {
        return new RowRules(conditions, unsupportedNames, mayRejectValues, compressed);
    }
}
