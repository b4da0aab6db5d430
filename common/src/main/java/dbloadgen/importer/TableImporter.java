package dbloadgen.importer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.database.CatalogQueries;
import dbloadgen.database.CatalogTable;
import dbloadgen.database.Database;
import dbloadgen.database.JdbcColumnType;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnAttributes;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Imports one catalog table: its columns, its key, and the constraints and indexes that involve no other table. */
final class TableImporter {
    /** The maximum total length of an index's columns that every supported database accepts. */
    private static final int MAX_INDEX_CHARS = 760;

    static final String SPECIAL_INDEX_WARNING = "index with a condition or an expression";
    private static final int MAX_SHORTENED_LENGTH = 255;
    private static final int MAX_LOOKUP_KEY_COLUMNS = 3;

    private final CatalogTable catalogTable;
    private final Database database;
    private final ImportWarnings warnings;
    private final ImportedTable importedTable;
    private final Map<String, CatalogTable.CatalogColumn> catalogColumns = new LinkedHashMap<>();

    TableImporter(CatalogTable catalogTable, Database database, ImportWarnings warnings, ImportedTable importedTable) {
        this.catalogTable = catalogTable;
        this.database = database;
        this.warnings = warnings;
        this.importedTable = importedTable;
        catalogTable.columns().forEach(catalogColumn -> catalogColumns.put(catalogColumn.name(), catalogColumn));
    }

    ImportedTable importTable() {
        catalogTable.columns().forEach(this::addColumn);
        catalogTable.columns().stream()
                .filter(CatalogTable.CatalogColumn::generated)
                .forEach(this::addGeneratedExpression);
        catalogTable.indexes().stream()
                .filter(index -> index.simple() && index.descending())
                .forEach(index -> warnings.addWarning(
                        "descending order of an index, now ascending", importedTable, index.name()));
        importedTable.keyColumnNames = catalogTable.primaryKey();
        shortenForIndex(catalogTable.primaryKey());
        catalogTable
                .foreignKeys()
                .forEach(catalogKey -> shortenForIndex(catalogKey.foreignKey().columns()));
        catalogTable.indexes().stream()
                .filter(index -> !index.columns().equals(catalogTable.primaryKey()))
                .forEach(this::addIndex);
        if (importedTable.keyColumnNames.isEmpty()) {
            selectLookupKey();
        }
        keepOneIdentity();
        return importedTable;
    }

    private void addColumn(CatalogTable.CatalogColumn catalogColumn) {
        CatalogQueries.MappedType mappedType =
                database.mapColumnType(catalogColumn.type()).orElse(null);
        if (mappedType == null || (mappedType.attributes().nativeType() != null && mappedType.initializer() != null)) {
            warnings.addWarning(
                    mappedType == null
                            ? "column type, now text"
                            : "column type, kept on " + database.getName() + " alone",
                    importedTable,
                    catalogColumn.name() + " ("
                            + StringUtils.abbreviate(catalogColumn.type().name(), 40) + ")");
            importedTable.nonUpdatableColumns.add(catalogColumn.name());
        }
        if (mappedType == null) {
            importedTable.untypedColumns.add(catalogColumn.name());
        }
        boolean nullable =
                catalogColumn.nullable() && !catalogTable.primaryKey().contains(catalogColumn.name());
        // An unknown type would reject most generated text, but every type accepts NULL.
        importedTable.columns.put(
                catalogColumn.name(),
                mappedType == null
                        ? new Column(
                                catalogColumn.name(),
                                ColumnType.fromGeneric(GenericType.CLOB),
                                nullable,
                                null,
                                nullable && !catalogColumn.type().name().endsWith("citext") ? 100 : 0,
                                0)
                        : new Column(
                                catalogColumn.name(),
                                mappedType.type(),
                                nullable,
                                mappedType.initializer(),
                                0,
                                0,
                                mappedType
                                        .attributes()
                                        .withIdentity(catalogColumn.identity()
                                                && mappedType.type().isExactNumber())));
    }

    private void addGeneratedExpression(CatalogTable.CatalogColumn catalogColumn) {
        String sql = database.unescapeCatalogSql(catalogColumn.expression());
        boolean isKeyColumn = catalogTable.primaryKey().contains(catalogColumn.name())
                || catalogTable.foreignKeys().stream()
                        .anyMatch(
                                catalogKey -> catalogKey.foreignKey().columns().contains(catalogColumn.name()));
        if (sql.isEmpty()
                || isKeyColumn
                || importedTable.getColumn(catalogColumn.name()).nullPct() > 0) {
            warnings.addWarning("generated column, now an ordinary one", importedTable, catalogColumn.name());
            importedTable.nonUpdatableColumns.add(catalogColumn.name());
            return;
        }
        Optional<String> portableSql = toPortableExpression(sql);
        importedTable.generatedExpressions.put(
                catalogColumn.name(),
                new ImportedTable.GeneratedExpression(portableSql.orElse(sql), portableSql.isPresent()));
        if (portableSql.isEmpty()) {
            warnings.addWarning(
                    "generated column, generated on " + database.getName() + " alone",
                    importedTable,
                    catalogColumn.name());
        }
    }

    /**
     * Returns {@code sql} with double-quoted identifiers, if it only adds, subtracts and multiplies numbers and
     * ordinary numeric columns.
     */
    private Optional<String> toPortableExpression(String sql) {
        StringBuilder portableSql = new StringBuilder();
        Matcher matcher = Pattern.compile(
                        "\\G(?:([-+*() ]|\\d+(?:\\.\\d+)?)|::(?:numeric|double precision|bigint|integer)|[\"`]([^\"`]+)[\"`]|(\\w+))")
                .matcher(sql);
        int end = 0;
        while (matcher.find()) {
            String name = matcher.group(2) != null ? matcher.group(2) : matcher.group(3);
            CatalogTable.CatalogColumn catalogColumn = name == null ? null : catalogColumns.get(name);
            if (name != null
                    && (catalogColumn == null
                            || catalogColumn.generated()
                            || catalogColumn.identity()
                            || !importedTable.getColumn(name).type().isExactNumber())) {
                return Optional.empty();
            }
            portableSql.append(name != null ? '"' + name + '"' : requireNonNullElse(matcher.group(1), ""));
            end = matcher.end();
        }
        return end == sql.length() ? Optional.of(portableSql.toString()) : Optional.empty();
    }

    private void addIndex(CatalogTable.CatalogIndex index) {
        List<String> columns = index.columns();
        if (!index.simple()) {
            warnings.addWarning(SPECIAL_INDEX_WARNING, importedTable, index.name());
        } else if (index.unique()
                && columns.stream()
                        .noneMatch(
                                column -> importedTable.generatedExpressions.containsKey(column) || isJson(column))) {
            addUniqueConstraint(columns);
        } else if (!index.unique() && columns.stream().allMatch(column -> canIndex(column, columns))) {
            shortenForIndex(columns);
            importedTable.indexes.put(index.name(), columns);
        } else {
            warnings.addWarning(
                    index.unique() ? "unique constraint" : "index on a large or special column",
                    importedTable,
                    index.name());
        }
    }

    void addUniqueConstraint(List<String> columns) {
        shortenForIndex(columns);
        if (importedTable.streamUniqueColumnSets().noneMatch(columns::equals)) {
            importedTable.uniqueConstraints.add(columns);
        }
    }

    private boolean isJson(String column) {
        return importedTable.getColumn(column).type().generic() == GenericType.JSON;
    }

    private boolean canIndex(String column, List<String> indexColumns) {
        boolean hasSpecialType = importedTable.nonUpdatableColumns.contains(column)
                && !importedTable.getColumn(column).type().isExactNumber();
        return !hasSpecialType
                && !isJson(column)
                && (importedTable.getColumn(column).type().length() <= computeMaxIndexedLength(indexColumns)
                        || database.canIndexAnyLength());
    }

    /** Returns the maximum length of each text or binary column in an index on {@code columns}. */
    private int computeMaxIndexedLength(List<String> columns) {
        List<ColumnType> sizedTypes = columns.stream()
                .map(column -> importedTable.getColumn(column).type())
                .filter(type -> type.generic().hasLength() || type.generic().isLob())
                .toList();
        return sizedTypes.stream().mapToLong(ColumnType::length).sum() <= MAX_INDEX_CHARS
                ? MAX_INDEX_CHARS
                : Math.min(MAX_SHORTENED_LENGTH, MAX_INDEX_CHARS / sizedTypes.size());
    }

    /**
     * Shortens {@code columns} so that any database can index them. If the source database can index any length, its
     * native type is kept.
     */
    private void shortenForIndex(List<String> columns) {
        int maxLength = computeMaxIndexedLength(columns);
        for (String name : columns) {
            Column column = importedTable.getColumn(name);
            if (column.type().length() > maxLength) {
                String nativeType = database.canIndexAnyLength()
                                && database.mapColumnType(getJdbcType(name)).isPresent()
                        ? getJdbcType(name).name()
                        : null;
                GenericType generic = column.type().getFamily() == GenericType.Family.BINARY
                        ? GenericType.VARBYTES
                        : GenericType.VARCHAR;
                importedTable.columns.put(
                        name,
                        new Column(
                                name,
                                new ColumnType(generic, maxLength, 0),
                                column.nullable(),
                                column.initializer(),
                                0,
                                0,
                                new ColumnAttributes(false, List.of(), nativeType, false)));
                if (nativeType == null) {
                    warnings.addWarning("column length, cut to fit an index", importedTable, name);
                }
            }
        }
    }

    private JdbcColumnType getJdbcType(String column) {
        return requireNonNull(catalogColumns.get(column)).type();
    }

    /**
     * Selects the columns that identify rows in a table without a primary key: a NOT NULL unique constraint, or
     * otherwise a few high-cardinality columns.
     */
    private void selectLookupKey() {
        importedTable.keyless = true;
        importedTable.keyColumnNames = importedTable.uniqueConstraints.stream()
                .filter(uniqueColumns -> uniqueColumns.stream()
                        .noneMatch(column -> importedTable.getColumn(column).nullable()))
                .findFirst()
                .orElseGet(() -> importedTable.columns.values().stream()
                        .filter(column -> !importedTable.generatedExpressions.containsKey(column.name())
                                && !importedTable.nonUpdatableColumns.contains(column.name())
                                && !isJson(column.name()))
                        .filter(column -> column.type().length() <= MAX_INDEX_CHARS || database.canIndexAnyLength())
                        .sorted(Comparator.comparingInt(this::computeKeyPenalty))
                        .limit(Math.clamp(importedTable.columns.size() - 1, 1, MAX_LOOKUP_KEY_COLUMNS))
                        .map(Column::name)
                        .toList());
        shortenForIndex(importedTable.keyColumnNames);
        importedTable.keyColumnNames.forEach(name -> importedTable.updateColumn(
                name,
                column -> new Column(
                        name,
                        column.type(),
                        false,
                        column.initializer(),
                        0,
                        0,
                        new ColumnAttributes(
                                column.attributes().identity(),
                                column.attributes().allowedValues(),
                                column.attributes().nativeType(),
                                column.nullable()))));
        if (importedTable.keyColumnNames.isEmpty()) {
            warnings.addWarning("table with nothing to find rows by, which gets the column id_", importedTable.name);
        }
    }

    private int computeKeyPenalty(Column column) {
        GenericType.Family family = column.type().getFamily();
        boolean isForeignKey = catalogTable.foreignKeys().stream()
                .anyMatch(catalogKey -> catalogKey.foreignKey().columns().contains(column.name()));
        boolean isUnique =
                importedTable.uniqueConstraints.stream().anyMatch(columns -> columns.contains(column.name()));
        return (isForeignKey || isUnique ? 8 : 0)
                + (family == GenericType.Family.FLOAT
                                || family == GenericType.Family.BOOLEAN
                                || !column.attributes().allowedValues().isEmpty()
                        ? 4
                        : 0)
                + (column.type().generic().isLob() ? 2 : 0)
                + (column.nullable() ? 1 : 0);
    }

    private void keepOneIdentity() {
        importedTable.columns.values().stream()
                .filter(column -> column.attributes().identity())
                .sorted(Comparator.comparing(column -> !importedTable.keyColumnNames.contains(column.name())))
                .skip(importedTable.keyColumnNames.isEmpty() ? 0 : 1)
                .toList()
                .forEach(column -> {
                    warnings.addWarning("second identity column, now an ordinary one", importedTable, column.name());
                    importedTable.nonUpdatableColumns.add(column.name());
                    importedTable.columns.put(
                            column.name(),
                            new Column(column.name(), column.type(), column.nullable(), "Sequence", 0, 0));
                });
    }
}
