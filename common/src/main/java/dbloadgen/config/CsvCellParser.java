package dbloadgen.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.GenericType;
import dbloadgen.model.ValueText;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Parses the cells of one column of a data file. The validation pass eliminates a notation if a cell does not match its
 * syntax, but not if a number only exceeds the column type: with a scale of 2, 1.234 is an error, not 1234.
 */
final class CsvCellParser {
    private final Column column;
    private final int cellIndex;
    private final DialectTraits dialect;
    private final List<ValueNotation> candidateNotations;

    /** Whether the first notation is used, instead of reporting an ambiguity, if both match every cell. */
    private final boolean defaultsToFirstNotation;

    /** The error for the first cell that is invalid in each notation. */
    private final Map<ValueNotation, String> firstErrorByNotation = new EnumMap<>(ValueNotation.class);

    private @Nullable String ambiguityError;

    CsvCellParser(
            Column column,
            int cellIndex,
            List<ValueNotation> candidateNotations,
            boolean defaultsToFirstNotation,
            DialectTraits dialect) {
        this.dialect = dialect;
        this.column = column;
        this.cellIndex = cellIndex;
        this.candidateNotations = new ArrayList<>(
                ValueNotation.affectsType(column.type()) ? candidateNotations : candidateNotations.subList(0, 1));
        this.defaultsToFirstNotation = defaultsToFirstNotation;
    }

    /** Quoted NULL markers in a text column are text. In a NOT NULL text column, an empty cell is the empty string. */
    private boolean isNull(CsvFileReader.Row row) {
        String cell = row.cells().get(cellIndex);
        GenericType type = column.type().generic();
        if (!type.hasLength() && !(type.isLob() && type != GenericType.JSON)) {
            return cell.isBlank() || cell.equals("\\N") || cell.strip().equalsIgnoreCase("NULL");
        }
        return !row.quotedCells().get(cellIndex)
                && (cell.equals("\\N") || (column.nullable() && (cell.isEmpty() || cell.equals("NULL"))));
    }

    /** Returns the value of this column in {@code row}. The notation is final only after the validation pass. */
    @Nullable
    Object parseCell(CsvFileReader.Row row) {
        return isNull(row)
                ? null
                : candidateNotations.getFirst().parseValue(row.cells().get(cellIndex), column.type());
    }

    /**
     * Returns the value of this column in {@code row} during the validation pass, and narrows the candidate notations.
     */
    @Nullable
    Object validateCell(CsvFileReader csvReader, CsvFileReader.Row row) {
        if (isNull(row) && !column.nullable()) {
            throw new BadInputException(formatCellLocation(csvReader, row)
                    + " cannot be NULL, but this row has no value for it. Add a value.");
        }
        String cell = row.cells().get(cellIndex);
        // Unsigned integers, and dates that start with the year, have the same value in both notations.
        if (candidateNotations.size() > 1
                && !StringUtils.isNumeric(cell)
                && cell.indexOf('-') != "YYYY".length()
                && !isNull(row)) {
            List<ValueNotation> matchingNotations = candidateNotations.stream()
                    .filter(notation -> notation.matchesSyntax(cell, column.type()))
                    .toList();
            if (matchingNotations.size() > 1) {
                return parseAmbiguousCell(csvReader, row);
            } else if (!matchingNotations.isEmpty()) {
                candidateNotations.retainAll(matchingNotations);
            }
        }
        try {
            return dialect.requireStorable(parseCell(row));
        } catch (BadInputException e) {
            boolean hasOtherOrder = column.type().getFamily().name().startsWith("DATE")
                    && Stream.of(ValueNotation.values())
                            .anyMatch(notation -> notation.matchesSyntax(cell, column.type()));
            throw new BadInputException(formatCellError(csvReader, row, e)
                    + (hasOtherOrder
                            ? " An earlier row or dataFile.dateOrder has the other order of day and month. Use one order in the whole column."
                            : " Change the value or the type."));
        }
    }

    private Object parseAmbiguousCell(CsvFileReader csvReader, CsvFileReader.Row row) {
        String cell = row.cells().get(cellIndex);
        List<Object> values = new ArrayList<>();
        for (ValueNotation notation : candidateNotations) {
            try {
                values.add(notation.parseValue(cell, column.type()));
            } catch (BadInputException e) {
                firstErrorByNotation.putIfAbsent(
                        notation,
                        formatCellError(csvReader, row, e)
                                + " Change the value or the type, or set dataFile.decimalMark.");
            }
        }
        if (values.isEmpty()) {
            throw new BadInputException(requireNonNull(firstErrorByNotation.get(candidateNotations.getFirst())));
        } else if (ambiguityError == null
                && (values.size() == 1 || !values.getFirst().equals(values.get(1)))) {
            ambiguityError = formatCellLocation(csvReader, row) + " has " + ValueText.quoteForMessage(cell)
                    + ", which may be "
                    + (values.getFirst() instanceof Number
                            ? "written with a thousands separator or a decimal mark; no other row resolves the ambiguity. Set dataFile.decimalMark to point or comma."
                            : values.stream().map(ValueText::formatValue).collect(joining(" or "))
                                    + "; no other row resolves the ambiguity. Set dataFile.dateOrder to dmy or mdy.");
        }
        return values.getFirst();
    }

    /** Returns the error, if any, that can be reported only after the whole file has been scanned. */
    Optional<String> findDeferredError() {
        return Optional.ofNullable(
                candidateNotations.size() > 1 && !defaultsToFirstNotation
                        ? ambiguityError
                        : firstErrorByNotation.get(candidateNotations.getFirst()));
    }

    private String formatCellError(CsvFileReader csvReader, CsvFileReader.Row row, BadInputException cause) {
        return formatCellLocation(csvReader, row) + " is " + column.type() + ", but " + cause.getMessage() + ".";
    }

    private String formatCellLocation(CsvFileReader csvReader, CsvFileReader.Row row) {
        return csvReader.formatLocation(row.lineNumber()) + ": column " + (cellIndex + 1) + ", \"" + column.name()
                + "\",";
    }
}
