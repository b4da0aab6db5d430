package dbloadgen.config;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.io.InputFiles;
import dbloadgen.model.BadInputException;
import dbloadgen.model.InputLimits;
import dbloadgen.model.ScriptConfig;
import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BoundedReader;
import org.jspecify.annotations.Nullable;

/**
 * Streams the rows of a CSV file as spreadsheets and databases export it. The separator is detected from the header
 * row.
 */
public final class CsvFileReader implements AutoCloseable {
    /**
     * A row that starts on line {@code lineNumber}. {@code quotedCells} has the indexes of the cells that were quoted.
     */
    public record Row(long lineNumber, List<String> cells, BitSet quotedCells, long charCount) {}

    private static final int MAX_HEADER_LINE = 20;
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

    /** The size of the read buffer. */
    private static final int BUFFER_CHARS = 1 << 16;

    /** Matches the label that spreadsheets write in the first cell of a total row, in several languages. */
    private static final Pattern TOTAL_LABEL_PATTERN = Pattern.compile(
            "(?iu)\\s*((grand |sub)?tota(l|ls|le|al)( général| general)?|sum|summe|gesamt(summe|ergebnis)?|ergebnis)\\s*:?\\s*");

    private static final int MAX_TOTAL_LABEL_LENGTH = 20;

    private final String displayName;
    private final BufferedReader textReader;
    private final Iterator<Row> rowIterator;

    /** Whether unquoted cells are stripped of whitespace, because the header has a space after each separator. */
    private final boolean stripsCells;

    private List<String> header = List.of();
    private char separator = ',';
    private long headerLine;
    private long lastLine;
    private boolean hasRows;
    private boolean hasTotalLabel;
    private @Nullable Row lookaheadRow;

    /**
     * Opens the file and finds its header.
     *
     * @param headerScorer scores the cells of a line as a header; the first line with the highest positive score is
     *     selected
     * @param maxScore the highest possible score, at which the search stops
     */
    public CsvFileReader(
            String displayName,
            ScriptConfig.InputStreamSupplier streamSupplier,
            ToLongFunction<List<String>> headerScorer,
            long maxScore) {
        this.displayName = displayName;
        try {
            textReader = new BufferedReader(InputFiles.decodeText(streamSupplier.openStream()), BUFFER_CHARS);
            findHeader(headerScorer, maxScore);
        } catch (NoSuchFileException _) {
            throw new BadInputException(displayName + ": there is no such file. Check the path.");
        } catch (IOException e) {
            throw createReadException(e);
        }
        stripsCells = header.size() > 1 && header.stream().skip(1).allMatch(heading -> heading.startsWith(" "));
        lastLine = headerLine;
        rowIterator = configureCsvReader(separator)
                .build(new RowCallbackHandler(), textReader)
                .iterator();
    }

    private static CsvReader.CsvReaderBuilder configureCsvReader(char separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .trimWhitespacesAroundQuotes(true)
                .maxBufferSize(2 * InputLimits.MAX_VALUE_LENGTH + BUFFER_CHARS);
    }

    /** Stops reading at a line with {@code maxScore}, because a further read from a pipe may block. */
    private void findHeader(ToLongFunction<List<String>> headerScorer, long maxScore) throws IOException {
        long bestScore = 0;
        textReader.mark(InputLimits.MAX_LINE_CHARS + 1);
        BufferedReader prefixReader = new BufferedReader(new BoundedReader(textReader, InputLimits.MAX_LINE_CHARS), 1);
        long charCount = 0;
        for (int lineNumber = 1; lineNumber <= MAX_HEADER_LINE && bestScore < maxScore; lineNumber++) {
            String line = requireNonNullElse(prefixReader.readLine(), "");
            charCount += line.length() + "\r\n".length();
            // A line that reaches the limit may be truncated.
            for (char candidateSeparator :
                    line.isBlank() || charCount >= InputLimits.MAX_LINE_CHARS ? List.<Character>of() : SEPARATORS) {
                List<String> cells = splitHeaderLine(line, candidateSeparator);
                long score = cells.isEmpty() ? 0 : headerScorer.applyAsLong(cells);
                if (score > bestScore) {
                    bestScore = score;
                    header = cells;
                    separator = candidateSeparator;
                    headerLine = lineNumber;
                }
            }
        }
        textReader.reset();
        for (int lineNumber = 0; lineNumber < headerLine; lineNumber++) {
            textReader.readLine();
        }
        textReader.mark(0);
    }

    private List<String> splitHeaderLine(String line, char candidateSeparator) {
        try {
            List<String> cells = new ArrayList<>(configureCsvReader(candidateSeparator)
                    .ofSingleCsvRecord(line)
                    .getFields());
            while (!cells.isEmpty() && cells.getLast().isBlank()) {
                cells.removeLast();
            }
            return List.copyOf(cells);
        } catch (CsvParseException _) {
            return List.of();
        }
    }

    /** Returns the cells of the header row, or an empty list if none was found. */
    public List<String> getHeader() {
        return header;
    }

    char getSeparator() {
        return separator;
    }

    public String formatLocation(long lineNumber) {
        return displayName + ":" + lineNumber;
    }

    public String formatHeaderLocation() {
        return formatLocation(Math.max(1, headerLine));
    }

    /** Returns the next non-blank row, which has a cell for each heading, or null at the end of the file. */
    public @Nullable Row readRow() {
        Row row = lookaheadRow != null ? lookaheadRow : readNonBlankRow();
        lookaheadRow = null;
        // A label that also occurs in an earlier row is data.
        if (row != null && !hasTotalLabel && startsWithTotalLabel(row)) {
            hasTotalLabel = true;
            lookaheadRow = readNonBlankRow();
            if (lookaheadRow == null && hasRows) {
                throw new BadInputException(
                        formatLocation(row.lineNumber())
                                + ": this last row looks like a spreadsheet's total. Delete it or, if it is data, quote its label.");
            }
        }
        hasRows = true;
        return row;
    }

    private static boolean startsWithTotalLabel(Row row) {
        int index = 0;
        while (row.cells().get(index).isBlank()) {
            index++;
        }
        String cell = row.cells().get(index);
        return cell.length() <= MAX_TOTAL_LABEL_LENGTH
                && !Character.isDigit(cell.charAt(0))
                && !row.quotedCells().get(index)
                && TOTAL_LABEL_PATTERN.matcher(cell).matches();
    }

    private @Nullable Row readNonBlankRow() {
        try {
            while (rowIterator.hasNext()) {
                Row row = rowIterator.next();
                if (!isBlank(row.cells())) {
                    return validateCellCount(row);
                }
            }
            return null;
        } catch (UncheckedIOException | CsvParseException e) {
            throw e.getCause() instanceof BadInputException badInput
                    ? badInput
                    : createReadException(requireNonNullElse(e.getCause(), e));
        }
    }

    private static boolean isBlank(List<String> cells) {
        for (String cell : cells) {
            if (!cell.isBlank()) {
                return false;
            }
        }
        return true;
    }

    private Row validateCellCount(Row row) {
        int cellCount = row.cells().size();
        if (cellCount < header.size() || !isBlank(row.cells().subList(header.size(), cellCount))) {
            throw new BadInputException(formatLocation(row.lineNumber()) + ": this row has " + cellCount
                    + " value(s), and the header has " + header.size()
                    + ". Write one value for each column, and quote values that contain the separator.");
        }
        return row;
    }

    private BadInputException createReadException(Throwable cause) {
        return new BadInputException(formatLocation(Math.max(1, lastLine)) + ": "
                + (cause instanceof CharacterCodingException
                        ? "the text at or after this line is not UTF-8. Save the file as UTF-8."
                        : "this cannot be read as CSV, or a value exceeds the limit of "
                                + (2 * InputLimits.MAX_VALUE_LENGTH) + " characters. Check its quotes."));
    }

    @Override
    public void close() {
        try {
            textReader.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class RowCallbackHandler extends AbstractBaseCsvCallbackHandler<Row> {
        private List<String> cells = new ArrayList<>();
        private BitSet quotedCells = new BitSet();
        private long rowLength;

        @Override
        protected void handleBegin(long lineNumber) {
            lastLine = headerLine + lineNumber;
            rowLength = 0;
            cells = new ArrayList<>(header.size());
            quotedCells = new BitSet();
        }

        @Override
        protected void handleField(int index, char[] buffer, int offset, int length, boolean inQuotes) {
            rowLength += length;
            if (rowLength > InputLimits.MAX_CSV_ROW_CHARS || index >= InputLimits.MAX_CSV_CELLS) {
                throw new BadInputException(formatLocation(lastLine) + ": this row exceeds the limit of "
                        + InputLimits.MAX_CSV_ROW_CHARS + " characters or " + InputLimits.MAX_CSV_CELLS
                        + " values. Check its quotes and line endings.");
            }
            String cell = new String(buffer, offset, length);
            cells.add(stripsCells && !inQuotes ? cell.strip() : cell);
            quotedCells.set(index, inQuotes);
        }

        @Override
        protected Row buildRecord() {
            return new Row(lastLine, cells, quotedCells, rowLength + cells.size());
        }
    }
}
