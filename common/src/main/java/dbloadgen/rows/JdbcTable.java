package dbloadgen.rows;

import static java.util.Objects.requireNonNull;

import dbloadgen.database.CatalogTable;
import dbloadgen.database.Failure;
import dbloadgen.database.JdbcColumnType;
import dbloadgen.database.Projection;
import dbloadgen.database.ReadSession;
import dbloadgen.database.RowQuery;
import dbloadgen.database.TableReader;
import dbloadgen.language.SqlCondition;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnDefinition;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.Table;
import dbloadgen.model.TableDefinition;
import dbloadgen.model.ValueText;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table of a {@link JdbcRowSource}.
 *
 * @param table under its actual name
 * @param definition under the source's name
 * @param condition the user's condition on the rows to read, or null
 */
record JdbcTable(
        JdbcRowSource source,
        Table table,
        TableDefinition definition,
        Map<String, JdbcColumnType> columnTypes,
        @Nullable SqlCondition condition,
        int maxRowBytes)
        implements StoredTable {
    private static final int MAX_TEXT_KEY_LENGTH = 255;
    private static final Set<String> NOT_DELETED_VALUES = Set.of("", "0", "f", "false", "n", "no");

    @Override
    public String getName() {
        return table.name();
    }

    @Override
    public boolean enforcesTypes() {
        return source.enforcesTypes();
    }

    @Override
    public String getQualifiedName() {
        return table.toString();
    }

    @Override
    public Map<String, JdbcColumnType> getColumnTypes() {
        return columnTypes;
    }

    @Override
    public @Nullable String getSoftDeleteColumn() {
        return source.getMapping().softDeleteColumn();
    }

    @Override
    public Optional<String> findColumnName(String name) {
        String mappedName = source.getMapping().getTargetColumnName(definition.name(), name);
        return columnTypes.containsKey(mappedName)
                ? Optional.of(mappedName)
                : columnTypes.keySet().stream()
                        .filter(mappedName::equalsIgnoreCase)
                        .findFirst();
    }

    boolean isRenamed(String columnName) {
        return !source.getMapping()
                .getTargetColumnName(definition.name(), columnName)
                .equals(columnName);
    }

    @Override
    public boolean hasChildTables() throws SQLException {
        ReadSession session = source.getSession();
        boolean isParent = session.isInheritanceParent(table);
        session.rollback();
        return isParent;
    }

    @Override
    public ColumnType getValueType(ColumnRead columnRead) {
        return createProjection(columnRead).type();
    }

    TableSql createSql() {
        return new TableSql(this, false);
    }

    @Override
    public TableSql createDmlSql() throws SQLException {
        return new TableSql(this, hasChildTables());
    }

    @Override
    public StoredTable withCondition(SqlCondition newCondition) throws SQLException {
        JdbcTable filtered = new JdbcTable(source, table, definition, columnTypes, newCondition, maxRowBytes);
        filtered.findQueryError("1").ifPresent(error -> {
            throw new BadInputException(
                    "The " + source.getRole() + " rejects the condition on table " + table + ": " + error + ".");
        });
        return filtered;
    }

    /** Has the server check a query for {@code expression}, without reading a row. */
    private Optional<String> findQueryError(String expression) throws SQLException {
        ReadSession session = source.getSession();
        String whereClause = createSql().buildWhereClause(RowFilter.ALL);
        try {
            session.queryRows(
                    "SELECT " + expression + " FROM " + source.getDialect().quoteName(table) + whereClause
                            + (whereClause.isEmpty() ? " WHERE" : " AND") + " 1 = 0");
            return Optional.empty();
        } catch (SQLException e) {
            if (source.getDialect().classifyFailure(e) == Failure.CONNECTION) {
                throw e;
            }
            return Optional.of(source.describeError(e));
        } finally {
            source.endSnapshot();
        }
    }

    @Override
    public StoredTable withMaxRowBytes(int newMaxRowBytes) {
        return new JdbcTable(source, table, definition, columnTypes, condition, newMaxRowBytes);
    }

    @Override
    public StoredTable withSource(RowSource rowSource) {
        return new JdbcTable((JdbcRowSource) rowSource, table, definition, columnTypes, condition, maxRowBytes);
    }

    @Override
    public void readRows(List<ColumnRead> columnReads, RowFilter filter, Consumer<@Nullable Object[]> rowConsumer)
            throws SQLException {
        new TableReader(joinSnapshot(), table)
                .readRows(
                        createProjections(columnReads),
                        createSql().buildWhereClause(filter),
                        maxRowBytes,
                        skipDeletedRows(columnReads.size(), rowConsumer));
    }

    @Override
    public Optional<Size> estimateSize() throws SQLException {
        String query = source.getDialect().getTableSizeQuery();
        try {
            return query == null
                    ? Optional.empty()
                    : source.getSession().queryRows(query, table.schema(), table.name()).stream()
                            .filter(row -> !row.contains(""))
                            .map(row -> new Size(Long.parseLong(row.getFirst()), Long.parseLong(row.getLast())))
                            .findFirst();
        } catch (SQLException _) {
            // A server that only speaks the dialect's protocol may lack these statistics.
            return Optional.empty();
        } finally {
            source.endSnapshot();
        }
    }

    @Override
    public Optional<RowFilter.Range> queryBounds(ColumnDefinition column) throws SQLException {
        TableReader reader = new TableReader(source.getSession(), table);
        BigDecimal min = reader.queryMinOrMax(toActualColumn(column), false);
        BigDecimal max = min == null ? null : reader.queryMinOrMax(toActualColumn(column), true);
        try {
            return min == null || max == null
                    ? Optional.empty()
                    : Optional.of(new RowFilter.Range(min.longValueExact(), max.longValueExact()));
        } catch (ArithmeticException _) {
            return Optional.empty();
        }
    }

    @Override
    public boolean canSplitStorage() {
        return source.getDialect().buildStorageCondition(0, null) != null;
    }

    @Override
    public boolean canHash(List<ColumnDefinition> columns) throws SQLException {
        String rowHash = getSoftDeleteColumn() == null ? createSql().buildHash(columns, 0) : null;
        return rowHash != null && findQueryError(rowHash).isEmpty();
    }

    @Override
    public ServerHasher getHasher(List<ColumnDefinition> columns, long seed) {
        return new JdbcHasher(this, columns, requireNonNull(createSql().buildHash(columns, seed)));
    }

    @Override
    public CatalogTable readCatalog() throws SQLException {
        return source.getCatalog(table.schema()).readAvailableParts(table.name());
    }

    @Override
    public Optional<Map<String, String>> readNextValues() throws SQLException {
        return source.getDialect().getNextValuesQuery() == null
                ? Optional.empty()
                : Optional.of(source.getCatalog(table.schema()).getNextValues(table.name()));
    }

    /** Returns the queries for {@code columnReads} of the rows that have one of {@code keys}, which have the declared types. */
    List<RowQuery> buildLookups(
            ReadSession session,
            List<Object[]> keys,
            List<ColumnRead> columnReads,
            Consumer<@Nullable Object[]> rowConsumer)
            throws SQLException {
        List<Column> keyColumns = new ArrayList<>();
        List<Object[]> boundKeys = keys.stream().map(Object[]::clone).toList();
        for (Column declaredColumn : table.keyColumns()) {
            String name = findColumnName(declaredColumn.name()).orElseThrow();
            // A pipeline may store a number, a date or a UUID as text.
            boolean bindsAsText = requireNonNull(columnTypes.get(name)).isText()
                    && (declaredColumn.type().getFamily() != GenericType.Family.TEXT
                            || declaredColumn.type().generic() == GenericType.UUID);
            int index = keyColumns.size();
            boundKeys.forEach(key -> key[index] = bindsAsText ? ValueText.formatValue(key[index]) : key[index]);
            keyColumns.add(new Column(
                    name,
                    bindsAsText
                            ? new ColumnType(GenericType.NVARCHAR, MAX_TEXT_KEY_LENGTH, 0)
                            : declaredColumn.type()));
        }
        return createKeyReader(session, keyColumns)
                .buildLookups(
                        boundKeys,
                        createProjections(columnReads),
                        "",
                        skipDeletedRows(columnReads.size(), rowConsumer));
    }

    boolean hasRows(ReadSession session) throws SQLException {
        return createKeyReader(
                                session,
                                table.keyColumns().stream()
                                        .map(column -> new Column(
                                                findColumnName(column.name()).orElse(column.name()), column.type()))
                                        .toList())
                        .countRows(1)
                > 0;
    }

    private TableReader createKeyReader(ReadSession session, List<Column> keyColumns) {
        return new TableReader(
                session, new Table(table.schema(), table.name(), keyColumns, keyColumns, false, false, List.of()));
    }

    /** Appends the projection of the soft delete column, if the table has one. */
    private List<Projection> createProjections(List<ColumnRead> columnReads) {
        Stream<ColumnRead> flagRead = Optional.ofNullable(getSoftDeleteColumn())
                .flatMap(this::findColumnName)
                .map(name -> new ColumnRead(
                        new ColumnDefinition(name, ColumnType.fromGeneric(GenericType.NCLOB), false), false))
                .stream();
        return Stream.concat(columnReads.stream(), flagRead)
                .map(this::createProjection)
                .toList();
    }

    private Consumer<@Nullable Object[]> skipDeletedRows(int flagIndex, Consumer<@Nullable Object[]> rowConsumer) {
        return row -> {
            if (row.length == flagIndex || !marksDeleted(row[flagIndex])) {
                rowConsumer.accept(row);
            }
        };
    }

    ReadSession joinSnapshot() throws SQLException {
        ReadSession session = source.getSession();
        session.beginSnapshot();
        return session;
    }

    private Column toActualColumn(ColumnDefinition column) {
        return new Column(
                findColumnName(column.name()).orElseThrow(), column.type().toColumnType());
    }

    private Projection createProjection(ColumnRead columnRead) {
        return source.getDialect()
                .createLosslessProjection(
                        toActualColumn(columnRead.column()),
                        getStoredType(columnRead.column()),
                        columnRead.sameCharset());
    }

    private boolean marksDeleted(@Nullable Object flag) {
        if (flag == null) {
            return false;
        }
        String text = ValueText.formatValue(flag).strip();
        String deletedValue = source.getMapping().deletedValue();
        return deletedValue == null
                ? !NOT_DELETED_VALUES.contains(text.toLowerCase(Locale.ROOT))
                : text.equalsIgnoreCase(deletedValue);
    }
}
