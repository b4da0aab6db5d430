package dbloadgen.database;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ForeignKey;
import dbloadgen.model.NameSuggester;
import dbloadgen.model.ValueText;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads the table definitions of a schema. It reads no table rows. */
public final class CatalogReader {
    private interface RowReader {
        void readRow(ResultSet row) throws SQLException;
    }

    private final ReadSession session;
    private final ReadOnlyDialect dialect;
    private final DatabaseMetaData metadata;
    private final String schemaName;

    /** JDBC treats {@code schemaName} as either a catalog or a schema. The other of these two fields is null. */
    private final @Nullable String jdbcCatalog;

    private final @Nullable String jdbcSchema;
    private @Nullable Map<List<String>, List<String>> columnDetails;

    public CatalogReader(ReadSession session, String schemaName) throws SQLException {
        this.session = session;
        this.dialect = session.getDialect();
        this.metadata = session.connection.getMetaData();
        this.schemaName = schemaName;
        this.jdbcSchema = metadata.supportsSchemasInTableDefinitions() ? schemaName : null;
        this.jdbcCatalog = jdbcSchema == null ? schemaName : null;
    }

    /** Returns the schema in which {@code session} resolves unqualified names, if there is one. */
    public static Optional<String> findCurrentSchema(ReadSession session) throws SQLException {
        Connection connection = session.connection;
        return Optional.ofNullable(
                        connection.getMetaData().supportsSchemasInTableDefinitions()
                                ? connection.getSchema()
                                : connection.getCatalog())
                .filter(schemaName -> !schemaName.isEmpty());
    }

    /** Returns the actual name of the schema {@code name}, which may differ in case. Throws a {@link BadInputException} if there is none. */
    public static String resolveSchema(ReadSession session, String name) throws SQLException {
        List<String> schemaNames = listSchemas(session);
        return schemaNames.isEmpty() || schemaNames.contains(name)
                ? name
                : schemaNames.stream()
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new BadInputException("There is no schema " + ValueText.quoteForMessage(name)
                                + ". " + NameSuggester.formatSuggestion(name, schemaNames)));
    }

    private static List<String> listSchemas(ReadSession session) throws SQLException {
        DatabaseMetaData metadata = session.connection.getMetaData();
        List<String> names = new ArrayList<>();
        new CatalogReader(session, "")
                .forEachRow(
                        metadata.supportsSchemasInTableDefinitions() ? metadata.getSchemas() : metadata.getCatalogs(),
                        row -> names.add(row.getString(1)));
        return names;
    }

    /** Returns a map from the name of each table and view to its lowercase table type. */
    public Map<String, String> listRelations() throws SQLException {
        Map<String, String> kindsByName = new TreeMap<>();
        forEachRow(metadata.getTables(jdbcCatalog, escapeSearchPattern(jdbcSchema), "%", null), row -> {
            String kind = requireNonNullElse(row.getString("TABLE_TYPE"), "").toLowerCase(Locale.ROOT);
            if (kind.matches("(base |partitioned |foreign )?table|(materialized )?view")) {
                kindsByName.put(row.getString("TABLE_NAME"), kind.replace("base ", ""));
            }
        });
        return kindsByName;
    }

    public CatalogTable readTable(String tableName) throws SQLException {
        List<CatalogTable.CatalogColumn> columns = readColumns(tableName);
        List<String> key = readPrimaryKey(tableName);
        return new CatalogTable(tableName, columns, key, readIndexes(tableName, columns), readForeignKeys(tableName));
    }

    public List<CatalogTable.CatalogColumn> readColumns(String tableName) throws SQLException {
        Map<List<String>, List<String>> detailsByColumn = getColumnDetails();
        List<CatalogTable.CatalogColumn> columns = new ArrayList<>();
        forEachRow(
                metadata.getColumns(jdbcCatalog, escapeSearchPattern(jdbcSchema), escapeSearchPattern(tableName), "%"),
                row -> {
                    String columnName = row.getString("COLUMN_NAME");
                    List<String> detail =
                            detailsByColumn.getOrDefault(List.of(tableName, columnName), List.of("", "", "", ""));
                    JdbcColumnType type = new JdbcColumnType(
                            row.getInt("DATA_TYPE"),
                            detail.get(2).isEmpty() ? row.getString("TYPE_NAME") : detail.get(2),
                            row.getInt("COLUMN_SIZE"),
                            row.getInt("DECIMAL_DIGITS"),
                            "");
                    boolean nullable = row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
                    boolean hasDefault = !requireNonNullElse(row.getString("COLUMN_DEF"), "NULL")
                            .matches("(?i)NULL(::.*)?");
                    boolean identity = "YES".equals(row.getString("IS_AUTOINCREMENT"));
                    // MySQL's driver reports a column with an expression default as generated.
                    boolean generated = dialect.isSetByServer(type)
                            || (detailsByColumn.isEmpty()
                                    ? !identity && isGenerated(row)
                                    : !detail.get(3).isEmpty());
                    boolean isNonPortable = detail.size() > 4 && !detail.get(4).isEmpty();
                    columns.add(new CatalogTable.CatalogColumn(
                            columnName,
                            type,
                            nullable,
                            identity,
                            hasDefault && !identity && !generated,
                            generated,
                            isNonPortable ? "" : detail.get(3)));
                });
        return columns;
    }

    private static boolean isGenerated(ResultSet row) throws SQLException {
        int generatedColumnIndex = 24;
        return row.getMetaData().getColumnCount() >= generatedColumnIndex
                && "YES".equals(row.getString(generatedColumnIndex));
    }

    private Map<List<String>, List<String>> getColumnDetails() throws SQLException {
        if (columnDetails == null) {
            columnDetails = runCatalogQuery(dialect.getColumnsQuery()).stream()
                    .collect(toMap(row -> row.subList(0, 2), row -> row));
        }
        return columnDetails;
    }

    public List<String> readPrimaryKey(String tableName) throws SQLException {
        Map<Integer, String> columnsByPosition = new TreeMap<>();
        forEachRow(
                metadata.getPrimaryKeys(jdbcCatalog, jdbcSchema, tableName),
                row -> columnsByPosition.put(row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME")));
        return List.copyOf(columnsByPosition.values());
    }

    /**
     * Includes the primary key's index. An index on a column that is not in {@code columns} is not reported as simple.
     */
    public List<CatalogTable.CatalogIndex> readIndexes(String tableName, List<CatalogTable.CatalogColumn> columns)
            throws SQLException {
        Set<String> columnNames =
                columns.stream().map(CatalogTable.CatalogColumn::name).collect(toSet());
        Map<String, CatalogTable.CatalogIndex> indexes = new TreeMap<>();
        for (CatalogTable.CatalogIndex indexColumn : listIndexColumns(tableName)) {
            indexes.merge(
                    indexColumn.name(),
                    new CatalogTable.CatalogIndex(
                            indexColumn.name(),
                            indexColumn.columns(),
                            indexColumn.unique(),
                            indexColumn.simple() && columnNames.containsAll(indexColumn.columns()),
                            indexColumn.descending()),
                    (accumulated, addition) -> new CatalogTable.CatalogIndex(
                            accumulated.name(),
                            concatLists(accumulated.columns(), addition.columns()),
                            accumulated.unique(),
                            accumulated.simple() && addition.simple(),
                            accumulated.descending() || addition.descending()));
        }
        return List.copyOf(indexes.values());
    }

    /** Returns one single-column entry for each column of each index. */
    private List<CatalogTable.CatalogIndex> listIndexColumns(String tableName) throws SQLException {
        List<CatalogTable.CatalogIndex> indexColumns = new ArrayList<>();
        String query = dialect.getIndexColumnsQuery();
        if (query != null) {
            session.queryRows(query, schemaName, tableName)
                    .forEach(row -> indexColumns.add(new CatalogTable.CatalogIndex(
                            row.getFirst(),
                            List.of(row.get(1)),
                            row.get(2).equals("1"),
                            row.get(3).equals("0"),
                            row.get(4).equals("1"))));
            session.endQuery();
            return indexColumns;
        }
        forEachRow(metadata.getIndexInfo(jdbcCatalog, jdbcSchema, tableName, false, true), row -> {
            boolean unique = !row.getBoolean("NON_UNIQUE");
            String indexName = row.getString("INDEX_NAME");
            String columnName = requireNonNullElse(row.getString("COLUMN_NAME"), "");
            boolean descending = "D".equals(row.getString("ASC_OR_DESC"));
            boolean unfiltered =
                    requireNonNullElse(row.getString("FILTER_CONDITION"), "").isEmpty();
            if (indexName != null) {
                indexColumns.add(
                        new CatalogTable.CatalogIndex(indexName, List.of(columnName), unique, unfiltered, descending));
            }
        });
        return indexColumns;
    }

    public List<CatalogTable.CatalogForeignKey> readForeignKeys(String tableName) throws SQLException {
        return collectForeignKeys(metadata.getImportedKeys(jdbcCatalog, jdbcSchema, tableName));
    }

    /**
     * Returns the foreign keys, in any schema, that reference {@code tableName}. A key that references one of its
     * partitions is reported as referencing the table.
     */
    public List<CatalogTable.CatalogForeignKey> readReferencingKeys(String tableName) throws SQLException {
        List<CatalogTable.CatalogForeignKey> referencingKeys =
                new ArrayList<>(collectForeignKeys(metadata.getExportedKeys(jdbcCatalog, jdbcSchema, tableName)));
        String query = dialect.getReferencedPartitionsQuery();
        for (List<String> partition :
                query == null ? List.<List<String>>of() : session.queryRows(query, schemaName, tableName)) {
            for (CatalogTable.CatalogForeignKey foreignKey :
                    collectForeignKeys(metadata.getExportedKeys(jdbcCatalog, partition.getFirst(), partition.get(1)))) {
                ForeignKey key = foreignKey.foreignKey();
                referencingKeys.add(new CatalogTable.CatalogForeignKey(
                        foreignKey.schema(),
                        foreignKey.table(),
                        new ForeignKey(key.name(), key.columns(), schemaName, tableName, key.parentColumns()),
                        foreignKey.hasReferentialAction()));
            }
        }
        session.endQuery();
        return referencingKeys;
    }

    private List<CatalogTable.CatalogForeignKey> collectForeignKeys(ResultSet rows) throws SQLException {
        String schemaLabelSuffix = jdbcSchema == null ? "TABLE_CAT" : "TABLE_SCHEM";
        Map<List<String>, CatalogTable.CatalogForeignKey> foreignKeys = new LinkedHashMap<>();
        forEachRow(rows, row -> {
            ForeignKey keyColumn = new ForeignKey(
                    requireNonNullElse(row.getString("FK_NAME"), ""),
                    List.of(row.getString("FKCOLUMN_NAME")),
                    requireNonNullElse(row.getString("PK" + schemaLabelSuffix), schemaName),
                    row.getString("PKTABLE_NAME"),
                    List.of(requireNonNullElse(row.getString("PKCOLUMN_NAME"), "")));
            boolean hasReferentialAction =
                    isReferentialAction(row, "UPDATE_RULE") || isReferentialAction(row, "DELETE_RULE");
            CatalogTable.CatalogForeignKey foreignKey = new CatalogTable.CatalogForeignKey(
                    requireNonNullElse(row.getString("FK" + schemaLabelSuffix), schemaName),
                    row.getString("FKTABLE_NAME"),
                    keyColumn,
                    hasReferentialAction);
            foreignKeys.merge(
                    List.of(foreignKey.schema(), foreignKey.table(), keyColumn.name(), keyColumn.parentTable()),
                    foreignKey,
                    (accumulated, _) -> new CatalogTable.CatalogForeignKey(
                            foreignKey.schema(),
                            foreignKey.table(),
                            new ForeignKey(
                                    keyColumn.name(),
                                    concatLists(accumulated.foreignKey().columns(), keyColumn.columns()),
                                    keyColumn.parentSchema(),
                                    keyColumn.parentTable(),
                                    concatLists(accumulated.foreignKey().parentColumns(), keyColumn.parentColumns())),
                            hasReferentialAction));
        });
        return List.copyOf(foreignKeys.values());
    }

    /** Oracle's update rule is NULL, which would be read as the code of CASCADE. */
    private static boolean isReferentialAction(ResultSet row, String label) throws SQLException {
        int rule = row.getInt(label);
        return !row.wasNull()
                && rule != DatabaseMetaData.importedKeyNoAction
                && rule != DatabaseMetaData.importedKeyRestrict;
    }

    /** Executes one of the {@link CatalogQueries} and returns its rows, with NULL as an empty string. A null {@code
     * query} returns no rows.
     */
    public List<List<String>> runCatalogQuery(@Nullable String query) throws SQLException {
        if (query == null) {
            return List.of();
        }
        List<List<String>> rows = session.queryRows(
                query,
                Collections.nCopies(StringUtils.countMatches(query, '?'), schemaName)
                        .toArray(String[]::new));
        session.endQuery();
        return rows;
    }

    /** Like {@link #runCatalogQuery}, for a query whose first column is a table name. */
    public Map<String, List<List<String>>> groupRowsByTable(@Nullable String query) throws SQLException {
        return runCatalogQuery(query).stream().collect(Collectors.groupingBy(List::getFirst));
    }

    private static List<String> concatLists(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private @Nullable String escapeSearchPattern(@Nullable String identifier) throws SQLException {
        String escape = metadata.getSearchStringEscape();
        return identifier == null || escape == null || escape.isEmpty()
                ? identifier
                : identifier
                        .replace(escape, escape + escape)
                        .replace("_", escape + "_")
                        .replace("%", escape + "%");
    }

    private void forEachRow(ResultSet rows, RowReader reader) throws SQLException {
        try (rows) {
            while (rows.next()) {
                reader.readRow(rows);
            }
        }
        session.endQuery();
    }
}
