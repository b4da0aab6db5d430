package dbloadgen.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dbloadgen.model.Column;
import dbloadgen.model.ColumnAttributes;
import dbloadgen.model.ForeignKey;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import org.jspecify.annotations.Nullable;

/** Formats the table files and the workload file of an import. */
final class WorkloadYamlWriter {
    private static final int MAX_INDEX_NAME_BYTES = 63;
    private static final int COMMENT_WIDTH = 110;
    static final String SETUP_SCRIPT = "after-init";

    private final String dialectName;

    /** PostgreSQL requires distinct names among all tables and indexes of a schema. */
    private final Map<String, Long> occurrencesByName;

    WorkloadYamlWriter(String dialectName, Collection<ImportedTable> tables) {
        this.dialectName = dialectName;
        this.occurrencesByName = tables.stream()
                .flatMap(table ->
                        Stream.concat(Stream.of(table.name, table.name + "_pkey"), table.indexes.keySet().stream()))
                .collect(Collectors.groupingBy(name -> name.toLowerCase(Locale.ROOT), Collectors.counting()));
    }

    String formatTableFile(ImportedTable table) {
        Map<String, @Nullable Object> file = new LinkedHashMap<>();
        file.put("name", table.name);
        file.put(
                "columns",
                table.columns.values().stream()
                        .map(column -> toColumnEntry(column, table))
                        .toList());
        file.put("keyColumns", table.keyColumnNames);
        file.put("primaryKey", table.keyless ? false : null);
        file.put("unique", List.copyOf(table.uniqueConstraints));
        file.put(
                "foreignKeys",
                table.foreignKeys.stream()
                        .map(WorkloadYamlWriter::toForeignKeyEntry)
                        .toList());
        file.put(
                "indexes",
                table.indexes.entrySet().stream()
                        .map(index -> toIndexEntry(index.getKey(), index.getValue()))
                        .toList());
        file.put(
                "checks",
                table.clauses.checks().stream()
                        .map(check -> createEntry(check.name(), "condition", Map.of(dialectName, check.condition())))
                        .toList());
        file.put("partitionBy", selectForDialect(table.clauses.partitionBy()));
        file.put(
                "partitions",
                table.clauses.partitions().stream()
                        .map(partition -> {
                            Map<String, @Nullable Object> entry =
                                    createEntry(partition.name(), "parent", partition.parent());
                            entry.put("bounds", partition.bounds());
                            return entry;
                        })
                        .toList());
        return YamlNodes.serializeDocument(file);
    }

    private static Map<String, @Nullable Object> createEntry(
            @Nullable String name, String key, @Nullable Object value) {
        Map<String, @Nullable Object> entry = new LinkedHashMap<>();
        entry.put("name", name);
        entry.put(key, value);
        return entry;
    }

    private @Nullable Map<String, String> selectForDialect(@Nullable String sql) {
        return sql == null ? null : Map.of(dialectName, sql);
    }

    /** Returns the script that makes hypertables of the copies where TimescaleDB is installed, or an empty string. */
    String formatSetupScript(Collection<ImportedTable> tables) {
        String statements = tables.stream()
                .flatMap(table -> table.setupSql.stream())
                .map(sql -> "  " + sql + ";\n")
                .collect(Collectors.joining());
        return statements.isEmpty()
                ? ""
                : "SELECT count(*) AS timescale FROM pg_extension WHERE extname = 'timescaledb' \\gset\n\\if :timescale > 0\n"
                        + statements + "\\endif\n";
    }

    private Map<String, @Nullable Object> toColumnEntry(Column column, ImportedTable table) {
        ColumnAttributes attributes = column.attributes();
        ImportedTable.GeneratedExpression expression = table.generatedExpressions.get(column.name());
        Map<String, @Nullable Object> entry = new LinkedHashMap<>();
        entry.put("name", column.name());
        entry.put("type", column.type().toString());
        entry.put("nativeType", selectForDialect(attributes.nativeType()));
        if (attributes.nullableInDatabase() || (!column.nullable() && !table.keyColumnNames.contains(column.name()))) {
            entry.put("nullable", attributes.nullableInDatabase());
        }
        entry.put("identity", attributes.identity() ? true : null);
        entry.put("values", attributes.allowedValues());
        if (expression != null) {
            entry.put("generated", expression.portable() ? expression.sql() : Map.of(dialectName, expression.sql()));
        }
        entry.put("default", selectForDialect(table.clauses.defaultsByColumn().get(column.name())));
        entry.put("initializer", column.initializer());
        entry.put("nullPct", column.nullPct() > 0 ? column.nullPct() : null);
        return entry;
    }

    private static Map<String, Object> toForeignKeyEntry(ForeignKey key) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("columns", key.columns());
        entry.put("references", key.parentTable());
        entry.put("referencedColumns", key.parentColumns());
        return entry;
    }

    /** An index keeps its name only if every database accepts it, and DbLoadgen would not generate it for another. */
    private Object toIndexEntry(String name, List<String> columns) {
        if (occurrencesByName.getOrDefault(name.toLowerCase(Locale.ROOT), 0L) != 1
                || name.getBytes(UTF_8).length > MAX_INDEX_NAME_BYTES
                || name.matches(".*_(ix|fk)\\d+")) {
            return columns;
        }
        return createEntry(name, "columns", columns);
    }

    /** @param settingsByFile the settings of each table, by the name of its file */
    static String formatWorkloadFile(
            String schema,
            boolean hasSetupScript,
            Map<String, TableSizer.TableSettings> settingsByFile,
            Map<String, List<String>> omissions) {
        Map<String, Object> mix = new LinkedHashMap<>();
        mix.put("insert", 30);
        mix.put("update", 50);
        mix.put("delete", 20);
        Map<String, @Nullable Object> file = new LinkedHashMap<>();
        file.put("schema", schema);
        file.put("afterInit", hasSetupScript ? SETUP_SCRIPT : null);
        file.put("duration", "30s");
        file.put("workerThreads", 4);
        file.put("allTablesAllThreads", true);
        file.put("operationPct", mix);
        file.put(
                "tables",
                settingsByFile.entrySet().stream()
                        .map(table -> toTableEntry(table.getKey(), table.getValue()))
                        .toList());
        StringBuilder text = new StringBuilder("""
                # The tables are created in a schema of their own. To change the original ones instead, give run
                # the options --force and --set schema=NAME.
                """)
                .append(YamlNodes.serializeDocument(file))
                .append(omissions.isEmpty() ? "" : "\n# Not carried over:\n");
        omissions.forEach((kind, names) -> text.append(WordUtils.wrap(
                        "# - " + (kind + ": " + String.join(", ", names)).replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?"),
                        COMMENT_WIDTH,
                        "\n#     ",
                        false))
                .append('\n'));
        return text.toString();
    }

    private static Map<String, @Nullable Object> toTableEntry(String fileName, TableSizer.TableSettings settings) {
        String rowCount = settings.rowCount() + (settings.scalable() ? " * scale" : " * least(scale, 1)");
        Map<String, @Nullable Object> entry = new LinkedHashMap<>();
        entry.put("name", fileName);
        entry.put(
                "preload",
                new YamlNodes.Formula("${"
                        + (settings.rowCount() % 1_000 == 0 ? rowCount : "greatest(1, int(" + rowCount + "))") + "}"));
        entry.put("updates", settings.updateColumns().isEmpty() ? false : null);
        entry.put("updateColumns", settings.updateColumns());
        return entry;
    }
}
