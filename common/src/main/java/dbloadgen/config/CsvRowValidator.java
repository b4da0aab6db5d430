package dbloadgen.config;

import static java.util.Objects.requireNonNull;

import dbloadgen.model.BadInputException;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Validates all rows of a data file, and reports the first error in the order of the file. While a block of rows is read, the columns
 * of the previous block are validated in parallel.
 */
final class CsvRowValidator {
    /** The values of one column in a block. They end before the cell that caused {@code error}. */
    private record ColumnValues(
            List<@Nullable Object> values, @Nullable BadInputException error) {}

    private static final int BLOCK_CHARS = 1 << 18;

    /** Duplicates of the keys of this many initial rows are detected here. The database detects any others. */
    private static final int MAX_TRACKED_KEY_COUNT = 1_000_000;

    private final Table table;
    private final CsvFileReader csvReader;
    private final List<CsvCellParser> cellParsers;

    /** The index in {@link #cellParsers} of each key column; empty unless the file has the whole key. */
    private final int[] keyIndexes;

    private final LongOpenHashSet keyHashes = new LongOpenHashSet();
    private long rowCount;
    private int maxRowBytes;

    CsvRowValidator(Table table, CsvFileReader csvReader, Map<Integer, CsvCellParser> parsersByColumn) {
        this.table = table;
        this.csvReader = csvReader;
        this.cellParsers = List.copyOf(parsersByColumn.values());
        int[] indexes = IntStream.of(table.getColumnPositions(table.getKeyColumnNames()))
                .map(List.copyOf(parsersByColumn.keySet())::indexOf)
                .toArray();
        this.keyIndexes = table.keyless() || IntStream.of(indexes).anyMatch(index -> index < 0) ? new int[0] : indexes;
    }

    long getRowCount() {
        return rowCount;
    }

    int getMaxRowBytes() {
        return maxRowBytes;
    }

    void validateRows() {
        ForkJoinTask<?> previousBlock = forkValidation(List.of());
        List<CsvFileReader.Row> block = new ArrayList<>();
        try {
            long blockChars = 0;
            for (CsvFileReader.Row row = csvReader.readRow(); row != null; row = csvReader.readRow()) {
                block.add(row);
                blockChars += row.charCount();
                if (blockChars >= BLOCK_CHARS) {
                    previousBlock.join();
                    previousBlock = forkValidation(block);
                    block = new ArrayList<>();
                    blockChars = 0;
                }
            }
        } finally {
            // An error in these rows precedes one that the reader has thrown, and so replaces it.
            previousBlock.join();
            validateBlock(block);
        }
        List<String> deferredErrors = cellParsers.stream()
                .flatMap(cellParser -> cellParser.findDeferredError().stream())
                .toList();
        if (!deferredErrors.isEmpty()) {
            throw new BadInputException(deferredErrors);
        }
    }

    private ForkJoinTask<?> forkValidation(List<CsvFileReader.Row> block) {
        return ForkJoinTask.adapt(() -> validateBlock(block)).fork();
    }

    private void validateBlock(List<CsvFileReader.Row> block) {
        List<ColumnValues> columns = cellParsers.parallelStream()
                .map(cellParser -> validateColumn(cellParser, block))
                .toList();
        for (int rowIndex = 0; rowIndex < block.size(); rowIndex++, rowCount++) {
            int rowBytes = 0;
            for (ColumnValues column : columns) {
                if (rowIndex == column.values().size()) {
                    throw requireNonNull(column.error());
                }
                rowBytes += Long.BYTES + estimateBytes(column.values().get(rowIndex));
            }
            maxRowBytes = Math.max(maxRowBytes, rowBytes);
            if (keyIndexes.length > 0 && isDuplicateKey(columns, rowIndex)) {
                throw new BadInputException(
                        csvReader.formatLocation(block.get(rowIndex).lineNumber())
                                + ": this row repeats the key " + table.getKeyColumnNames()
                                + " of an earlier row. Change or remove one of the two rows.");
            }
        }
    }

    private ColumnValues validateColumn(CsvCellParser cellParser, List<CsvFileReader.Row> block) {
        List<@Nullable Object> values = new ArrayList<>(block.size());
        try {
            for (CsvFileReader.Row row : block) {
                values.add(cellParser.validateCell(csvReader, row));
            }
            return new ColumnValues(values, null);
        } catch (BadInputException e) {
            return new ColumnValues(values, e);
        }
    }

    private static int estimateBytes(@Nullable Object value) {
        return value instanceof String text
                ? 2 * text.length()
                : value instanceof byte[] bytes ? bytes.length : Long.BYTES;
    }

    private boolean isDuplicateKey(List<ColumnValues> columns, int rowIndex) {
        @Nullable Object[] key = new Object[keyIndexes.length];
        for (int i = 0; i < key.length; i++) {
            key[i] = columns.get(keyIndexes[i]).values().get(rowIndex);
        }
        long keyHash = StableHash.hashKey(key);
        return rowCount < MAX_TRACKED_KEY_COUNT ? !keyHashes.add(keyHash) : keyHashes.contains(keyHash);
    }
}
