package dbloadgen.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Tests that the JSON schemas for editors match the parser. */
class JsonSchemasTest {
    /** Maps each mapping of each schema to the parser's list of keys. An empty mapping name is the root of the file. */
    private static final Map<String, String> KEY_LISTS = Map.ofEntries(
            Map.entry("workload/", "WorkloadFileParser.KEYS"),
            Map.entry("workload/entry", "TableListParser.KEYS"),
            Map.entry("workload/mix", "ChangeConfigParser.MIX_KEYS"),
            Map.entry("workload/phase", "ScheduleConfigParser.PHASE_KEYS"),
            Map.entry("workload/hardChanges", "HardChangeConfigParser.KEYS"),
            Map.entry("workload/script", "ScriptConfigParser.SCRIPT_KEYS"),
            Map.entry("workload/check", "SqlCheckParser.KEYS"),
            Map.entry("workload/parameters", "ParameterConfigParser.PARAMETER_KEYS"),
            Map.entry("workload/thresholds", "CheckConfigParser.THRESHOLD_KEYS"),
            Map.entry("workload/target", "CheckConfigParser.TARGET_KEYS"),
            Map.entry("workload/verify", "CheckConfigParser.VERIFY_KEYS"),
            Map.entry("table/", "TableFileParser.KEYS"),
            Map.entry("table/column", "ColumnConfigParser.KEYS"),
            Map.entry("table/check", "DdlClauseParser.CHECK_KEYS"),
            Map.entry("table/partition", "DdlClauseParser.PARTITION_KEYS"),
            Map.entry("table/index", "TableFileParser.INDEX_KEYS"),
            Map.entry("table/unique", "ConstraintConfigParser.UNIQUE_KEYS"),
            Map.entry("table/foreignKey", "ConstraintConfigParser.FOREIGN_KEYS"),
            Map.entry("table/dataFile", "CsvDataFile.KEYS"),
            Map.entry("connections/", "ConnectionRegistry.KEYS"),
            Map.entry("connections/connection", "ConnectionRegistry.CONNECTION_KEYS"));

    private static JsonNode readSchema(String fileKind) {
        return JsonMapper.shared().readTree(Path.of("../schemas/" + fileKind + ".schema.json"));
    }

    @Test
    void declaresSameKeysAsParser() throws Exception {
        Map<String, Set<?>> parserKeys = new TreeMap<>();
        for (JavaClass javaClass : new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dbloadgen.config")) {
            for (Field field : javaClass.reflect().getDeclaredFields()) {
                if (field.getName().endsWith("KEYS") && field.getType() == List.class && field.trySetAccessible()) {
                    parserKeys.put(
                            javaClass.getSimpleName() + "." + field.getName(), Set.copyOf((List<?>) field.get(null)));
                }
            }
        }
        Map<String, Set<?>> schemaKeys = new TreeMap<>();
        for (String fileKind : List.of("workload", "table", "connections")) {
            Map<String, JsonNode> mappings = new HashMap<>(Map.of("", readSchema(fileKind)));
            readSchema(fileKind).get("definitions").forEachEntry(mappings::put);
            mappings.forEach((name, mapping) -> schemaKeys.put(
                    KEY_LISTS.get(fileKind + "/" + name),
                    Set.copyOf(mapping.get("properties").propertyNames())));
        }
        assertThat(schemaKeys).isEqualTo(parserKeys);
    }

    @Test
    void acceptsBundledFilesAndRejectsUnknownKey() throws Exception {
        Path bundledDirectory = Path.of("../datasets");
        try (Stream<Path> files = Files.walk(bundledDirectory)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".yml")).toList()) {
                String fileKind = !file.getParent().equals(bundledDirectory)
                        ? "table"
                        : file.endsWith("connections.yml") ? "connections" : "workload";
                assertThat(validateYaml(fileKind, Files.readString(file)))
                        .as(file.toString())
                        .isEmpty();
            }
        }
        assertThat(validateYaml("table", "columns: [{name: a, type: int, nulable: true}]"))
                .hasSize(1);
    }

    private static List<?> validateYaml(String fileKind, String yaml) {
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                .getSchema(readSchema(fileKind))
                .validate(yaml, InputFormat.YAML);
    }
}
