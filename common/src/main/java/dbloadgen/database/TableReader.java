package dbloadgen.database;

import static java.util.stream.Collectors.joining;

import dbloadgen.model.Column;
import dbloadgen.model.GenericType;
import dbloadgen.model.RawValue;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the keys and rows of one table. Lookups and ordered scans use the index on its key. */
public final class TableReader {
    /** The maximum number of keys to look up in one query. */
    public static final int KEYS_PER_QUERY = 250;

    private static final Object[] NO_VALUES = {};

    private static final int FETCH_ROWS = 10_000;

    private final ReadSession session;
    private final ReadOnlyDialect dialect;
    private final Table table;
    private final List<Column> keyColumns;

    public TableReader(ReadSession session, Table table) {
        this.session = session;
        this.dialect = session.getDialect();
        this.table = table;
        this.keyColumns = table.keyColumns();
    }

    /** Returns the number of rows, but at most {@code limit}. */
    public long countRows(long limit) throws SQLException {
        String query = "SELECT COUNT(*) FROM (SELECT "
                + (table.keyless() ? "1 AS one" : dialect.joinQuotedColumns(keyColumns)) + buildFromClause()
                + (table.keyless() ? " ORDER BY 1" + dialect.buildLimitClause(limit) : buildOrderByClause(limit))
                + ") counted";
        return Long.parseLong(session.queryValue(query).orElseThrow());
    }

    /** Returns the maximum finite value of {@code column} if {@code isMax} and otherwise the minimum, or null if there is none. A timestamp is in microseconds since the epoch. */
    public @Nullable BigDecimal queryMinOrMax(Column column, boolean isMax) throws SQLException {
        String quotedName = dialect.quoteName(column.name());
        String aggregate = (isMax ? "MAX(" : "MIN(") + quotedName + ")";
        if (column.type().getFamily() == GenericType.Family.DATETIME) {
            @Nullable Object[] result = new Object[1];
            readRows(List.of(dialect.createProjection(aggregate, column.type())), "", 1, row -> result[0] = row[0]);
            return result[0] instanceof LocalDateTime timestamp
                    ? BigDecimal.valueOf(ChronoUnit.MICROS.between(LocalDate.EPOCH.atStartOfDay(), timestamp))
                    : null;
        }
        String query = "SELECT " + aggregate + buildFromClause();
        String text = session.queryValue(query).orElse("");
        if (text.matches("NaN|-?Infinity")) {
            text = session.queryValue(query + " WHERE " + quotedName + " BETWEEN -1e100 AND 1e100")
                    .orElse("");
        }
        return text.matches("-?[\\d.]+([eE][-+]?\\d+)?") ? new BigDecimal(text) : null;
    }

    /**
     * Streams up to {@code limit} keys in the database's sort order, starting after {@code afterKey} unless that is
     * null.
     *
     * @return whether a key was skipped because it contains a {@link RawValue}, which cannot be bound to a statement
     */
    public boolean scanKeys(Object @Nullable [] afterKey, long limit, Consumer<Object[]> keyConsumer)
            throws SQLException {
        // The key columns need not be the database's primary key, so they can contain NULL.
        AtomicBoolean skippedRawKey = new AtomicBoolean();
        Consumer<@Nullable Object[]> rowConsumer = row -> {
            for (Object value : row) {
                if (value == null || value instanceof RawValue) {
                    skippedRawKey.compareAndSet(false, value != null);
                    return;
                }
            }
            keyConsumer.accept(row);
        };
        if (table.lacksLookupKey()) {
            return false;
        } else if (afterKey == null) {
            executeSelect(
                    createProjections(keyColumns),
                    buildOrderByClause(limit),
                    List.of(),
                    NO_VALUES,
                    FETCH_ROWS,
                    rowConsumer);
        } else if (dialect.supportsRowComparison()) {
            String whereClause = " WHERE (" + dialect.joinQuotedColumns(keyColumns) + ") > ("
                    + ReadOnlyDialect.buildPlaceholders(keyColumns.size()) + ")";
            executeSelect(
                    createProjections(keyColumns),
                    whereClause + buildOrderByClause(limit),
                    keyColumns,
                    afterKey,
                    FETCH_ROWS,
                    rowConsumer);
        } else {
            StringJoiner whereClause = new StringJoiner(") OR (", " WHERE (", ")");
            List<Column> parameterColumns = new ArrayList<>();
            List<Object> values = new ArrayList<>();
            for (int i = 0; i < keyColumns.size(); i++) {
                whereClause.add(dialect.buildEqualityList(keyColumns.subList(0, i), " AND ") + (i == 0 ? "" : " AND ")
                        + dialect.quoteName(keyColumns.get(i).name()) + " > "
                        + dialect.getPlaceholder(keyColumns.get(i)));
                parameterColumns.addAll(keyColumns.subList(0, i + 1));
                values.addAll(Arrays.asList(afterKey).subList(0, i + 1));
            }
            executeSelect(
                    createProjections(keyColumns),
                    whereClause + buildOrderByClause(limit),
                    parameterColumns,
                    values.toArray(),
                    FETCH_ROWS,
                    rowConsumer);
        }
        return skippedRawKey.get();
    }

    /** Streams {@code columns} of the existing rows that have one of {@code keys}. */
    public void findRows(List<Object[]> keys, List<Column> columns, Consumer<@Nullable Object[]> rowConsumer)
            throws SQLException {
        findRows(keys, columns, "", rowConsumer);
    }

    /** Also applies {@code extraConditions}, each of which starts with AND. */
    public void findRows(
            List<Object[]> keys, List<Column> columns, String extraConditions, Consumer<@Nullable Object[]> rowConsumer)
            throws SQLException {
        for (RowQuery query : buildLookups(keys, createProjections(columns), extraConditions, rowConsumer)) {
            query.executeStreaming(session, FETCH_ROWS);
        }
    }

    /**
     * Returns the queries for the rows that have one of {@code keys}. Composite keys are looked up with a UNION ALL branch
     * each, because a disjunction makes some databases scan the whole index.
     */
    public List<RowQuery> buildLookups(
            List<Object[]> keys,
            List<Projection> projections,
            String extraConditions,
            Consumer<@Nullable Object[]> rowConsumer)
            throws SQLException {
        List<RowQuery> queries = new ArrayList<>();
        int chunkSize = keyColumns.size() == 1 ? KEYS_PER_QUERY : Math.max(1, KEYS_PER_QUERY / 2 / keyColumns.size());
        for (int startIndex = 0; startIndex < keys.size(); startIndex += chunkSize) {
            List<Object[]> chunk = keys.subList(startIndex, Math.min(keys.size(), startIndex + chunkSize));
            String whereClause = keyColumns.size() == 1
                    ? dialect.joinQuotedColumns(keyColumns) + " IN ("
                            + String.join(
                                    ",",
                                    Collections.nCopies(chunk.size(), dialect.getPlaceholder(keyColumns.getFirst())))
                            + ")" + extraConditions
                    : String.join(
                            " UNION ALL " + buildSelect(projections) + " WHERE ",
                            Collections.nCopies(
                                    chunk.size(), dialect.buildEqualityList(keyColumns, " AND ") + extraConditions));
            List<Column> parameterColumns =
                    chunk.stream().flatMap(_ -> keyColumns.stream()).toList();
            queries.add(new RowQuery(
                    buildSelect(projections) + " WHERE " + whereClause,
                    parameterColumns,
                    chunk.stream().flatMap(Stream::of).toArray(),
                    projections,
                    rowConsumer));
        }
        return queries;
    }

    /**
     * Streams every row in unspecified order. {@code maxRowBytes}, the approximate maximum row size, determines the
     * fetch size.
     */
    public void readAllRows(int maxRowBytes, Consumer<@Nullable Object[]> rowConsumer) throws SQLException {
        readRows(createProjections(table.columns()), "", maxRowBytes, rowConsumer);
    }

    /** Streams {@code projections} of the rows. {@code clauses} is the SQL after the table name. */
    public void readRows(
            List<Projection> projections, String clauses, int maxRowBytes, Consumer<@Nullable Object[]> rowConsumer)
            throws SQLException {
        int fetchRows = Math.clamp(4 * WriteBatch.MAX_ROUND_TRIP_BYTES / Math.max(1, maxRowBytes), 1, FETCH_ROWS);
        executeSelect(projections, clauses, List.of(), NO_VALUES, fetchRows, rowConsumer);
    }

    /** Returns the types of the table's actual columns by name, including invisible columns. */
    public Map<String, JdbcColumnType> readColumnTypes() throws SQLException {
        String specialColumnsQuery = dialect.getSpecialColumnsQuery();
        Map<String, String> charsets = new HashMap<>();
        StringBuilder selectList = new StringBuilder();
        for (List<String> column : specialColumnsQuery == null
                ? List.<List<String>>of()
                : session.queryRows(specialColumnsQuery, table.schema(), table.name())) {
            charsets.put(column.getFirst(), column.get(1));
            selectList.append(column.get(2).equals("1") ? ", " + dialect.quoteName(column.getFirst()) : "");
        }
        Map<String, JdbcColumnType> columnTypes = new LinkedHashMap<>();
        try (Statement statement = session.connection.createStatement();
                ResultSet emptyResult = statement.executeQuery(
                        "SELECT " + (selectList.isEmpty() ? "*" : dialect.quoteName(table) + ".*" + selectList)
                                + " FROM " + dialect.quoteName(table) + " WHERE 1 = 0")) {
            ResultSetMetaData metadata = emptyResult.getMetaData();
            for (int i = 1; i <= metadata.getColumnCount(); i++) {
                columnTypes.put(
                        metadata.getColumnName(i),
                        new JdbcColumnType(
                                metadata.getColumnType(i),
                                metadata.getColumnTypeName(i),
                                metadata.getPrecision(i),
                                metadata.getScale(i),
                                charsets.getOrDefault(metadata.getColumnName(i), "")));
            }
        }
        session.endQuery();
        return columnTypes;
    }

    /** Returns the elements of {@code keys} that no row has. */
    public List<Object[]> findMissingKeys(List<Object[]> keys) throws SQLException {
        if (table.lacksLookupKey()) {
            return keys;
        }
        LongOpenHashSet existingKeyHashes = new LongOpenHashSet();
        findRows(keys, keyColumns, row -> existingKeyHashes.add(StableHash.hashKey(row)));
        return keys.stream()
                .filter(candidate -> !existingKeyHashes.contains(StableHash.hashKey(candidate)))
                .toList();
    }

    /**
     * Streams the elements of {@code keys} whose rows exist and are not referenced through any of {@code
     * referencingKeys}.
     */
    public void findUnreferencedKeys(
            List<Object[]> keys, List<CatalogTable.CatalogForeignKey> referencingKeys, Consumer<Object[]> keyConsumer)
            throws SQLException {
        String notExistsConditions = referencingKeys.stream()
                .map(child -> child.foreignKey().parentColumns().stream()
                        .map(column -> "child_."
                                + dialect.quoteName(child.foreignKey().getChildColumn(column)) + " = "
                                + dialect.quoteName(table) + "." + dialect.quoteName(column))
                        .collect(joining(
                                " AND ",
                                " AND NOT EXISTS (SELECT 1 FROM "
                                        + dialect.quoteQualifiedName(child.schema(), child.table()) + " child_ WHERE ",
                                ")")))
                .collect(joining());
        findRows(keys, keyColumns, notExistsConditions, keyConsumer);
    }

    private String buildOrderByClause(long limit) {
        return " ORDER BY " + dialect.joinQuotedColumns(keyColumns) + dialect.buildLimitClause(limit);
    }

    private String buildFromClause() throws SQLException {
        return session.excludeChildTables(" FROM " + dialect.quoteName(table), table);
    }

    private List<Projection> createProjections(List<Column> columns) {
        return columns.stream().map(dialect::createProjection).toList();
    }

    private String buildSelect(List<Projection> projections) throws SQLException {
        return "SELECT " + projections.stream().map(Projection::expression).collect(joining(", ")) + buildFromClause();
    }

    /**
     * Executes a query. {@code clauses} is the SQL after the table name, with a parameter for each of
     * {@code values}.
     */
    private void executeSelect(
            List<Projection> projections,
            String clauses,
            List<Column> parameterColumns,
            @Nullable Object[] values,
            int fetchRows,
            Consumer<@Nullable Object[]> rowConsumer)
            throws SQLException {
        new RowQuery(buildSelect(projections) + clauses, parameterColumns, values, projections, rowConsumer)
                .executeStreaming(session, fetchRows);
    }
}
