package dbloadgen.config;

import static java.util.Objects.requireNonNull;

import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.GenericType;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code data} rows of a table file. They are stored as text and parsed on access, which takes a tenth of the
 * memory.
 */
final class InlineRowList extends AbstractList<@Nullable Object[]> {
    private final Table table;
    private final DialectTraits dialect;
    private final List<String> lines = new ArrayList<>();
    private final BitSet nonAsciiColumns = new BitSet();

    /** Validates every row, and keeps those that parse. */
    InlineRowList(Table table, List<YamlNode> items, DialectTraits dialect, ConfigErrors errors) {
        this.dialect = dialect;
        this.table = table;
        int[] keyPositions =
                table.keyColumns().stream().mapToInt(table.columns()::indexOf).toArray();
        Long2IntOpenHashMap lineByKeyHash = new Long2IntOpenHashMap();
        for (YamlNode item : items) {
            if (!(item instanceof YamlNode.Scalar line)) {
                errors.addError(
                        item.location(),
                        "each item of data must be one string. Put double quotes around the whole row.");
            } else if (!line.value().isBlank()) {
                @Nullable
                Object[] row = errors.callOrReport(line.location(), () -> parseRow(line.value(), lines.size()));
                if (row != null) {
                    lines.add(line.value());
                    recordNonAsciiColumns(row);
                    int firstLineNumber = table.hasGeneratedKey()
                            ? 0
                            : lineByKeyHash.putIfAbsent(
                                    hashKey(row, keyPositions), line.location().line());
                    if (firstLineNumber != 0) {
                        errors.addError(
                                line.location(),
                                "this row repeats the key of line " + firstLineNumber
                                        + ". Change or remove one of the two rows.");
                    }
                }
            }
        }
    }

    /** Returns whether any row has a non-ASCII character in the column at {@code columnIndex}. */
    boolean hasNonAsciiText(int columnIndex) {
        return nonAsciiColumns.get(columnIndex);
    }

    int getMaxLineLength() {
        return lines.stream().mapToInt(String::length).max().orElse(0);
    }

    static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                return false;
            }
        }
        return true;
    }

    @Override
    public @Nullable Object[] get(int rowIndex) {
        return parseRow(lines.get(rowIndex), rowIndex);
    }

    @Override
    public int size() {
        return lines.size();
    }

    private @Nullable Object[] parseRow(String line, int rowIndex) {
        List<@Nullable String> valueTexts = InlineRowParser.splitValues(line);
        @Nullable Object[] row = new Object[table.columns().size()];
        int firstColumnIndex = table.hasGeneratedKey() ? 1 : 0;
        if (valueTexts.size() != row.length - firstColumnIndex) {
            throw new BadInputException("this row has " + valueTexts.size() + " values, but the table has "
                    + (row.length - firstColumnIndex) + " columns. Write one value for each column.");
        } else if (table.hasGeneratedKey()) {
            row[0] = rowIndex + 1L;
        }
        for (int i = firstColumnIndex; i < row.length; i++) {
            row[i] = parseValue(
                    valueTexts.get(i - firstColumnIndex), table.columns().get(i));
        }
        return row;
    }

    private @Nullable Object parseValue(@Nullable String text, Column column) {
        if (text == null || (column.type().getFamily() != GenericType.Family.TEXT && text.isBlank())) {
            if (!column.nullable()) {
                throw new BadInputException("column \"" + column.name()
                        + "\" cannot be NULL, but this row has no value for it. Add a value.");
            }
            return null;
        }
        try {
            return dialect.requireStorable(ValueText.parseValue(text, column.type()));
        } catch (BadInputException e) {
            throw new BadInputException("column \"" + column.name() + "\" is " + column.type() + ", but "
                    + e.getMessage() + ". Change the value or the type.");
        }
    }

    private void recordNonAsciiColumns(@Nullable Object[] row) {
        for (int i = 0; i < row.length; i++) {
            if (row[i] instanceof String text && !isAscii(text)) {
                nonAsciiColumns.set(i);
            }
        }
    }

    private static long hashKey(@Nullable Object[] row, int[] keyPositions) {
        long hash = 0;
        for (int position : keyPositions) {
            Object value = requireNonNull(row[position]);
            // MySQL and SQL Server ignore trailing spaces when they compare keys.
            hash = StableHash.combineHash(hash, value instanceof String text ? ValueText.stripPadding(text) : value);
        }
        return hash;
    }
}
