package dbloadgen.preload;

import dbloadgen.database.DmlTemplate;
import dbloadgen.database.WriteBatch;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.GenericType;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Generates the rows of a TPC-H table with the TPC-H library, in independent parts that any thread can generate. */
final class TpchRowGenerator<E extends TpchEntity> {
    /** An upper bound on the row size of every TPC-H table. */
    static final int MAX_ROW_BYTES = 300;

    private final TpchTable<E> tpchTable;
    private final List<Function<E, Object>> columnReaders;
    private final double scale;

    private TpchRowGenerator(TpchTable<E> tpchTable, Table table, double scale) {
        this.tpchTable = tpchTable;
        this.scale = scale;
        this.columnReaders =
                table.columns().stream().map(this::createColumnReader).toList();
    }

    static TpchRowGenerator<?> forTable(Table table, double scale) {
        return TpchTable.getTables().stream()
                .filter(tpchTable -> tpchTable.getTableName().equals(table.name()))
                .<TpchRowGenerator<?>>map(tpchTable -> new TpchRowGenerator<>(tpchTable, table, scale))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "TPC-H has no table " + ValueText.quoteForMessage(table.name()) + ". Remove its generator."));
    }

    private Function<E, Object> createColumnReader(Column column) {
        TpchColumn<E> tpchColumn = tpchTable.getColumns().stream()
                .filter(candidate -> candidate.getColumnName().equals(column.name()))
                .findFirst()
                .orElseThrow(() -> createMismatchError(column));
        Map.Entry<GenericType.Family, Function<E, Object>> typedReader = switch (tpchColumn
                .getType()
                .getBase()) {
            case IDENTIFIER -> Map.entry(GenericType.Family.INTEGER, tpchColumn::getIdentifier);
            case INTEGER -> Map.entry(GenericType.Family.INTEGER, entity -> (long) tpchColumn.getInteger(entity));
            case DATE -> Map.entry(GenericType.Family.DATE, entity -> LocalDate.ofEpochDay(tpchColumn.getDate(entity)));
            case DOUBLE ->
                Map.entry(
                        GenericType.Family.DECIMAL,
                        entity -> BigDecimal.valueOf(Math.round(tpchColumn.getDouble(entity) * 100), 2));
            case VARCHAR -> Map.entry(GenericType.Family.TEXT, tpchColumn::getString);
        };
        if (typedReader.getKey() != column.type().getFamily()) {
            throw createMismatchError(column);
        }
        return typedReader.getValue();
    }

    private BadInputException createMismatchError(Column column) {
        return new BadInputException("TPC-H's table " + tpchTable.getTableName() + " has no column "
                + ValueText.quoteForMessage(column.name()) + " with a type compatible with " + column.type()
                + ". Declare the standard's columns and key.");
    }

    /** Returns the exact row count, by generating all rows. */
    long countRows() {
        return StreamSupport.stream(tpchTable.createGenerator(scale, 1, 1).spliterator(), false)
                .count();
    }

    /**
     * Returns the rows of part {@code partIndex} (zero-based) of {@code partCount}. A fixed-size table has all rows in part 0.
     */
    WriteBatch generatePart(DmlTemplate template, int partIndex, int partCount) {
        List<E> entities = new ArrayList<>();
        tpchTable.createGenerator(scale, partIndex + 1, partCount).forEach(entities::add);
        return WriteBatch.createLazy(template, entities.size(), rowIndex -> convertToRow(entities.get(rowIndex)));
    }

    private @Nullable Object[] convertToRow(E entity) {
        @Nullable Object[] row = new Object[columnReaders.size()];
        Arrays.setAll(row, i -> columnReaders.get(i).apply(entity));
        return row;
    }
}
