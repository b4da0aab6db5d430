package dbloadgen.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.ColumnTypeParser;
import dbloadgen.model.DdlClauses;
import dbloadgen.model.HardChange;
import dbloadgen.model.HardChangeSettings;
import dbloadgen.model.Index;
import dbloadgen.model.InitialRows;
import dbloadgen.model.InputLimits;
import dbloadgen.model.NameSuggester;
import dbloadgen.model.RowRules;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import dbloadgen.model.TableConstraints;
import dbloadgen.model.ValueText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Parses one table file. Parsing continues after an error, so that all errors are reported together. */
final class TableFileParser {
    private static final List<String> KEYS = List.of(
            "name",
            "columns",
            "keyColumns",
            "primaryKey",
            "indexes",
            "unique",
            "foreignKeys",
            "checks",
            "partitionBy",
            "partitions",
            "data",
            "dataFile");
    private static final List<String> INDEX_KEYS = List.of("name", "columns");

    /** The identifier limit of Oracle 12.1, which is the lowest among the supported databases. */
    private static final int MAX_OBJECT_NAME_BYTES = 30;

    private final YamlMappingReader mapping;
    private final ConfigErrors errors;
    private final String tableName;
    private final ColumnConfigParser.WorkloadContext context;
    private final HardChangeSettings hardChanges;

    /** Keyed by lowercase name, because most databases ignore case in column names. Invalid columns are omitted. */
    private final Map<String, Column> columnsByName = new LinkedHashMap<>();

    private final Map<String, String> declaredNames = new LinkedHashMap<>();
    private final Map<String, String> generatedExpressions = new HashMap<>();
    private final Map<String, String> defaultsByColumn = new HashMap<>();
    private final DdlClauses clauses;
    private final boolean hasGeneratedKey;
    private final boolean keyless;
    private final ConstraintConfigParser constraintParser;
    private boolean columnsAreValid = true;

    TableFileParser(
            YamlNode root,
            String entryName,
            ColumnConfigParser.WorkloadContext context,
            HardChangeSettings hardChanges,
            ConfigErrors errors) {
        this.hardChanges = hardChanges;
        this.mapping = new YamlMappingReader(root, "a table", KEYS, errors);
        this.errors = errors;
        this.context = context;
        this.tableName = mapping.getText("name", entryName);
        Set<String> keyNames = mapping.getNames("keyColumns").stream()
                .map(keyName -> normalizeName(keyName.value()))
                .collect(Collectors.toSet());
        this.hasGeneratedKey = keyNames.isEmpty();
        this.keyless = hardChanges.isEnabled(HardChange.KEYLESS) || !mapping.getBoolean("primaryKey", true);
        List<YamlNode> columnNodes = mapping.requireKey("columns") ? mapping.getItems("columns") : List.of();
        if (columnNodes.size() > InputLimits.MAX_COLUMNS) {
            mapping.reportError(
                    "columns",
                    "columns has " + columnNodes.size() + " items, more than the limit of " + InputLimits.MAX_COLUMNS
                            + ". Split the table.");
        }
        columnsAreValid = !columnNodes.isEmpty();
        columnNodes.forEach(item ->
                parseColumn(new YamlMappingReader(item, "a column", ColumnConfigParser.KEYS, errors), keyNames));
        this.clauses = new DdlClauseParser(context.dialectTraits(), errors)
                .parseClauses(
                        mapping,
                        name -> !columnsAreValid || columnsByName.containsKey(normalizeName(name)),
                        defaultsByColumn);
        this.constraintParser = new ConstraintConfigParser(mapping, this, errors);
        columnsByName.replaceAll((_, column) -> !constraintParser.constrainsColumn(column)
                ? column
                : new Column(
                        column.name(),
                        column.type(),
                        column.nullable(),
                        column.initializer(),
                        column.nullPct(),
                        0,
                        column.attributes()));
        if (columnsByName.values().stream()
                        .filter(column -> column.attributes().identity())
                        .count()
                > (hasGeneratedKey ? 0 : 1)) {
            mapping.reportError(
                    "columns",
                    "table \"" + tableName
                            + "\" has more than one identity column; without keyColumns, the generated key id_ is one. Remove identity from a column, or set keyColumns.");
        }
    }

    SourceLocation getLocation(String key) {
        return mapping.getLocation(key);
    }

    boolean hasDataFile() {
        return mapping.getNode("dataFile") != null;
    }

    List<ConstraintConfigParser.UnresolvedForeignKey> getForeignKeys() {
        return constraintParser.getForeignKeys();
    }

    /** Returns the columns that {@code columnNames} refers to, and reports unknown and duplicate names. */
    private List<Column> resolveColumns(List<YamlNode.Scalar> columnNames) {
        Set<Column> resolvedColumns = new LinkedHashSet<>();
        for (YamlNode.Scalar columnName : columnNames) {
            Column column = columnsByName.get(normalizeName(columnName.value()));
            if (!declaredNames.isEmpty() && !declaredNames.containsKey(normalizeName(columnName.value()))) {
                errors.addError(
                        columnName.location(),
                        "table \"" + tableName + "\" has no column " + ValueText.quoteForMessage(columnName.value())
                                + ". " + NameSuggester.formatSuggestion(columnName.value(), declaredNames.values()));
            } else if (column != null && !resolvedColumns.add(column)) {
                errors.addError(
                        columnName.location(), "column \"" + column.name() + "\" is listed twice. Remove one of them.");
            }
        }
        return List.copyOf(resolvedColumns);
    }

    /** Like {@link #resolveColumns}, but reports an error for a generated column and omits it. */
    List<Column> resolveWritableColumns(List<YamlNode.Scalar> columnNames) {
        columnNames.stream()
                .filter(columnName -> generatedExpressions.containsKey(normalizeName(columnName.value())))
                .forEach(columnName -> errors.addError(
                        columnName.location(),
                        "column " + ValueText.quoteForMessage(columnName.value())
                                + " is generated, so it can be listed only in indexes. Remove it from this list."));
        return resolveColumns(columnNames).stream()
                .filter(column -> !generatedExpressions.containsKey(normalizeName(column.name())))
                .toList();
    }

    /** Returns the table without its foreign keys, or null if a column or the primary key is invalid. */
    @Nullable
    Table buildTable() {
        List<YamlNode.Scalar> keyNames = mapping.getNames("keyColumns");
        List<Column> keyColumns = hasGeneratedKey ? List.of(Column.GENERATED_KEY) : resolveWritableColumns(keyNames);
        List<Index> indexes = parseIndexes();
        if (!columnsAreValid || (!hasGeneratedKey && keyColumns.size() != keyNames.size())) {
            return null;
        }
        List<Column> writableColumns = new ArrayList<>(hasGeneratedKey ? keyColumns : List.of());
        List<TableConstraints.GeneratedColumn> generatedColumns = new ArrayList<>();
        columnsByName.forEach((normalizedName, column) -> {
            String expression = generatedExpressions.get(normalizedName);
            if (expression == null) {
                writableColumns.add(column);
            } else {
                generatedColumns.add(new TableConstraints.GeneratedColumn(
                        column, expression, writableColumns.size() + generatedColumns.size()));
            }
        });
        return new Table(
                context.schema(),
                tableName,
                writableColumns,
                keyColumns,
                hasGeneratedKey,
                keyless,
                indexes,
                new TableConstraints(
                        constraintParser.getUniqueConstraints(), List.of(), generatedColumns, clauses, RowRules.NONE));
    }

    /**
     * Returns the rows of {@code data} or {@code dataFile}. Columns in which they may have non-ASCII text have a
     * national character type in later results of {@link #buildTable}.
     */
    InitialRows parseInitialRows(Table table, Path directory) {
        if (hasDataFile()) {
            if (mapping.getNode("data") != null) {
                mapping.reportError(
                        "dataFile", "table \"" + tableName + "\" has both data and dataFile. Remove one of them.");
            }
            return new InitialRows.FromFile(
                    new CsvDataFile(mapping, directory, table, context.dialectTraits(), errors));
        }
        InlineRowList rows = new InlineRowList(table, mapping.getItems("data"), context.dialectTraits(), errors);
        for (int i = 0; i < table.columns().size(); i++) {
            Column column = table.columns().get(i);
            if (rows.hasNonAsciiText(i)) {
                columnsByName.put(
                        normalizeName(column.name()),
                        column.withType(column.type().toNational()));
            }
        }
        return new InitialRows.Inline(rows, rows.getMaxLineLength());
    }

    private void parseColumn(YamlMappingReader columnMapping, Set<String> keyNames) {
        String columnName = columnMapping.getRequiredText("name");
        String typeName = columnMapping.getRequiredText("type");
        ColumnType type = typeName == null
                ? null
                : errors.callOrReport(columnMapping.getLocation("type"), () -> ColumnTypeParser.parseType(typeName));
        if (columnName == null || !declareColumn(columnName, columnMapping) || type == null) {
            columnsAreValid = false;
            return;
        }
        ColumnConfigParser columnParser = new ColumnConfigParser(columnMapping, context, errors);
        columnsByName.put(
                normalizeName(columnName),
                columnParser.parseColumn(
                        columnName,
                        hasDataFile() ? type.toNational() : type,
                        keyNames.contains(normalizeName(columnName)),
                        keyless,
                        100 * hardChanges.getFraction(HardChange.EDGE_VALUES)));
        DdlClauseParser clauseParser = new DdlClauseParser(context.dialectTraits(), errors);
        Optional.ofNullable(clauseParser.parseSql(columnMapping, "generated"))
                .ifPresent(sql -> generatedExpressions.put(normalizeName(columnName), sql));
        Optional.ofNullable(clauseParser.parseOptionalClause(columnMapping, "default"))
                .ifPresent(sql -> defaultsByColumn.put(columnName, sql));
    }

    private boolean declareColumn(String columnName, YamlMappingReader columnMapping) {
        if (hasGeneratedKey && normalizeName(columnName).equals(Column.GENERATED_KEY.name())) {
            columnMapping.reportError(
                    "name", "\"id_\" is the name of the generated key. Rename the column or list it in keyColumns.");
            return false;
        } else if (declaredNames.putIfAbsent(normalizeName(columnName), columnName) != null) {
            columnMapping.reportError(
                    "name", "column \"" + columnName + "\" is declared twice. Rename or remove one of them.");
            return false;
        }
        return true;
    }

    private List<Index> parseIndexes() {
        Map<String, Index> indexes = new LinkedHashMap<>();
        for (YamlNode item : mapping.getItems("indexes")) {
            YamlMappingReader indexMapping =
                    new YamlMappingReader(YamlNode.expandShorthand(item, "columns"), "an index", INDEX_KEYS, errors);
            indexMapping.requireKey("columns");
            List<Column> indexedColumns = resolveColumns(indexMapping.getNames("columns"));
            if (indexedColumns.stream()
                    .anyMatch(column -> column.type().generic().isLob())) {
                indexMapping.reportError(
                        "columns",
                        "a BLOB, CLOB or NCLOB cannot be indexed, but columns "
                                + indexedColumns.stream().map(Column::name).toList()
                                + " contains one. Remove it from the index.");
            }
            String indexName = indexMapping.getText("name", generateObjectName("ix", indexes.size() + 1));
            if (indexes.put(normalizeName(indexName), new Index(indexName, indexedColumns)) != null) {
                indexMapping.reportError("name", "two indexes are named \"" + indexName + "\". Rename one of them.");
            }
        }
        return List.copyOf(indexes.values());
    }

    /** Returns the name of the table's index or constraint with this {@code number}, hashed if it would be too long. */
    String generateObjectName(String kind, int number) {
        String fullName = tableName + "_" + kind + number;
        return fullName.getBytes(UTF_8).length <= MAX_OBJECT_NAME_BYTES
                ? fullName
                : String.format(Locale.ROOT, "%s%d_%016x", kind, number, StableHash.combineHash(0, tableName));
    }

    private static String normalizeName(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
