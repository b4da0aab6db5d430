package dbloadgen.preload;

import static java.util.Objects.requireNonNull;

import dbloadgen.database.DmlTemplate;
import dbloadgen.database.WriteBatch;
import dbloadgen.initializer.TableRowGenerator;
import dbloadgen.model.ForeignKey;
import dbloadgen.model.InitialRows;
import dbloadgen.model.RowFile;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import dbloadgen.model.WorkFailedException;
import dbloadgen.model.WorkloadTable;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates the write batches that load one table's initial rows. */
final class TablePreloader {
    /** A batch from a file is held in memory as text, so its size is limited to approximately this. */
    private static final int MAX_FILE_BATCH_BYTES = 8 << 20;

    private final WorkloadTable workloadTable;
    private final Table table;
    private final TableRowGenerator rowGenerator;
    private final int batchSize;

    /**
     * The foreign key columns that are inserted as NULL and updated later, because their parent rows do not exist yet.
     */
    private final List<String> deferredColumns;

    private final boolean serialLoad;

    TablePreloader(
            WorkloadTable workloadTable,
            TableRowGenerator rowGenerator,
            List<ForeignKey> deferredForeignKeys,
            int batchSize) {
        this.workloadTable = workloadTable;
        this.table = workloadTable.table();
        this.rowGenerator = rowGenerator;
        this.batchSize = workloadTable.initialRows() instanceof InitialRows.FromFile
                ? Math.max(1, Math.min(batchSize, MAX_FILE_BATCH_BYTES / Math.max(1, rowGenerator.estimateRowBytes())))
                : batchSize;
        // Generated rows reference only earlier rows, but user-supplied rows may reference any row.
        boolean generated = workloadTable.initialRows() instanceof InitialRows.Generated;
        Map<Boolean, List<ForeignKey>> selfReferences = table.getForeignKeys().stream()
                .filter(foreignKey -> foreignKey.referencesTable(table))
                .collect(Collectors.partitioningBy(foreignKey ->
                        generated || table.getOptionalColumns(foreignKey).isEmpty()));
        this.serialLoad = !requireNonNull(selfReferences.get(true)).isEmpty();
        this.deferredColumns = Stream.concat(
                        deferredForeignKeys.stream(), requireNonNull(selfReferences.get(false)).stream())
                .flatMap(foreignKey -> table.getOptionalColumns(foreignKey).stream())
                .distinct()
                .toList();
    }

    Table getTable() {
        return table;
    }

    /** Returns whether each batch depends on the previous one, because of a self-referencing foreign key. */
    boolean requiresSerialLoad() {
        return serialLoad;
    }

    boolean generatesRows() {
        return workloadTable.initialRows() instanceof InitialRows.Generated;
    }

    boolean hasDeferredColumns() {
        return !deferredColumns.isEmpty();
    }

    long countBatches() {
        long batchCount = (rowGenerator.getRowCount() - 1) / batchSize + 1;
        // The TPC-H library generates the line items of an order together, so a very small part could be empty.
        return workloadTable.initialRows() instanceof InitialRows.Tpch
                ? Math.min(batchCount, rowGenerator.getRowCount() / 100 + 1)
                : batchCount;
    }

    BatchSource createInsertBatches() {
        if (workloadTable.initialRows() instanceof InitialRows.Tpch tpch) {
            TpchRowGenerator<?> tpchGenerator = TpchRowGenerator.forTable(table, tpch.scale());
            DmlTemplate template = DmlTemplate.createBulkInsert(table, TpchRowGenerator.MAX_ROW_BYTES);
            return BatchSource.fromIndexedBatches(
                    countBatches(),
                    partIndex -> tpchGenerator.generatePart(template, (int) partIndex, (int) countBatches()));
        }
        int[] columnIndexes = table.getColumnPositions(deferredColumns);
        return createBatchSource(DmlTemplate.createBulkInsert(table, rowGenerator.estimateRowBytes()), row -> {
            for (int columnIndex : columnIndexes) {
                row[columnIndex] = null;
            }
            return row;
        });
    }

    /** Returns the updates that set the deferred columns. */
    BatchSource createUpdateBatches() {
        int[] columnIndexes =
                table.getColumnPositions(Stream.concat(deferredColumns.stream(), table.getKeyColumnNames().stream())
                        .toList());
        return createBatchSource(
                DmlTemplate.createUpdate(
                        table,
                        table.getColumns(deferredColumns),
                        rowGenerator.estimateRowBytes(),
                        new double[0],
                        false),
                row -> ValueText.selectValues(row, columnIndexes));
    }

    private BatchSource createBatchSource(DmlTemplate template, UnaryOperator<@Nullable Object[]> rowMapper) {
        if (!(workloadTable.initialRows() instanceof InitialRows.FromFile fileRows)) {
            return BatchSource.fromIndexedBatches(
                    countBatches(),
                    batchIndex -> WriteBatch.createLazy(
                            template,
                            (int) Math.min(batchSize, rowGenerator.getRowCount() - batchIndex * batchSize),
                            rowIndex -> rowMapper.apply(rowGenerator.generateRow(batchIndex * batchSize + rowIndex))));
        }
        return new BatchSource() {
            private RowFile.@Nullable Cursor cursor;
            private long rowsRead;

            @Override
            public boolean hasNextBatch() {
                return rowsRead < rowGenerator.getRowCount();
            }

            @Override
            public Supplier<WriteBatch> nextBatch() {
                cursor = cursor != null ? cursor : fileRows.file().openCursor();
                List<@Nullable Object[]> batchRows =
                        cursor.readRows((int) Math.min(batchSize, rowGenerator.getRowCount() - rowsRead));
                if (batchRows.isEmpty()) {
                    throw new WorkFailedException(
                            fileRows.file().getName() + " was modified during the preload: it ended after " + rowsRead
                                    + " of " + rowGenerator.getRowCount() + " rows. Load it again.");
                }
                long firstRowNumber = rowsRead;
                rowsRead += batchRows.size();
                return () -> WriteBatch.createLazy(
                        template,
                        batchRows.size(),
                        rowIndex -> rowMapper.apply(
                                rowGenerator.completeRow(batchRows.get(rowIndex), firstRowNumber + rowIndex)));
            }

            @Override
            public void close() {
                if (cursor != null) {
                    cursor.close();
                }
            }
        };
    }
}
