package dbloadgen.engine;

import java.util.BitSet;
import java.util.List;

/** A row of a transaction that the database has rejected because of the constraint or trigger {@code ruleName}. */
public record RejectedRow(int writeIndex, int rowIndex, String ruleName) {
    /** Returns the indexes of the rejected rows of one write. */
    public static BitSet selectRowIndexes(List<RejectedRow> rows, int writeIndex) {
        BitSet rowIndexes = new BitSet();
        rows.stream().filter(row -> row.writeIndex == writeIndex).forEach(row -> rowIndexes.set(row.rowIndex));
        return rowIndexes;
    }
}
