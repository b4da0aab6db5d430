package dbloadgen.importer;

import static java.util.Objects.requireNonNull;

import dbloadgen.database.CatalogReader;
import dbloadgen.database.CatalogTable;
import dbloadgen.database.Database;
import dbloadgen.database.Session;
import dbloadgen.engine.StopSignal;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.NamePatterns;
import dbloadgen.model.WorkFailedException;
import dbloadgen.schema.HeartbeatTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads a schema's catalog, and writes its table files and a workload file. */
public final class SchemaImporter {
    private static final String TARGET_SCHEMA_SUFFIX = "_load";
    private static final int MAX_SCHEMA_PREFIX_LENGTH = 56;

    private final ImportRequest request;
    private final Database database;
    private final String schema;
    private final CatalogReader catalogReader;
    private final ImportWarnings warnings = new ImportWarnings();
    private final RuleImporter ruleImporter;
    private final Set<String> partitionedTables = new HashSet<>();

    public SchemaImporter(Session session, ImportRequest request) throws SQLException {
        this.request = request;
        this.database = session.getDatabase();
        this.schema = findSchema(session, request.schema());
        this.catalogReader = new CatalogReader(session, schema);
        this.ruleImporter = new RuleImporter(session, schema, warnings);
    }

    private static String findSchema(Session session, @Nullable String requestedSchema) throws SQLException {
        String name = requestedSchema != null
                ? requestedSchema
                : CatalogReader.findCurrentSchema(session)
                        .orElseThrow(() -> new BadInputException(
                                "The connection has no current schema. Specify the schema to import with --schema."));
        return CatalogReader.resolveSchema(session, name);
    }

    public ImportRequest.ImportResult importSchema(StopSignal stopSignal) throws SQLException {
        List<CatalogTable> catalogTables = new ArrayList<>();
        for (String table : selectTables()) {
            if (stopSignal.isRaised()) {
                throw new WorkFailedException("The import was stopped. No files were written.");
            }
            catalogTables.add(catalogReader.readTable(table));
        }
        Map<String, ImportedTable> importedTables = importTables(catalogTables);
        TableSizer tableSizer = new TableSizer(importedTables, schema);
        WorkloadYamlWriter yamlWriter = new WorkloadYamlWriter(database.getName(), importedTables.values());
        String workloadName = toUniqueFileName(schema, Set.of("connections"));
        Map<Path, String> files = new LinkedHashMap<>();
        Map<String, TableSizer.TableSettings> tableSettings = new LinkedHashMap<>();
        Set<String> usedNames = new HashSet<>();
        for (ImportedTable importedTable : importedTables.values()) {
            String fileName = toUniqueFileName(importedTable.name, usedNames);
            usedNames.add(fileName.toLowerCase(Locale.ROOT));
            files.put(
                    request.outputDir().resolve(workloadName).resolve(fileName + ".yml"),
                    yamlWriter.formatTableFile(importedTable));
            tableSettings.put(fileName, tableSizer.getTableSettings(importedTable.name));
        }
        String targetSchema = StringUtils.left(workloadName, MAX_SCHEMA_PREFIX_LENGTH) + TARGET_SCHEMA_SUFFIX;
        targetSchema = targetSchema.equalsIgnoreCase(schema) ? targetSchema + 2 : targetSchema;
        String setupScript = yamlWriter.formatSetupScript(importedTables.values());
        if (!setupScript.isEmpty()) {
            files.put(
                    request.outputDir()
                            .resolve(workloadName)
                            .resolve(WorkloadYamlWriter.SETUP_SCRIPT + "." + database.getName() + ".sql"),
                    setupScript);
        }
        files.put(
                request.outputDir().resolve(workloadName + ".yml"),
                WorkloadYamlWriter.formatWorkloadFile(
                        targetSchema, !setupScript.isEmpty(), tableSettings, warnings.toMap()));
        writeFiles(files);
        return new ImportRequest.ImportResult(workloadName, targetSchema, importedTables.size(), warnings.toMap());
    }

    private List<String> selectTables() throws SQLException {
        Map<String, String> kindsByName = catalogReader.listRelations();
        kindsByName.remove(HeartbeatTable.createDefinition(schema).name());
        NamePatterns.requireMatches(request.includedTables(), kindsByName.keySet(), schema);
        for (List<String> unsupportedObject : catalogReader.runCatalogQuery(database.getUnsupportedObjectsQuery())) {
            if (unsupportedObject.getFirst().equals("partition")) {
                kindsByName.remove(unsupportedObject.get(1));
            } else if (unsupportedObject.getFirst().equals("partitioning")) {
                partitionedTables.add(unsupportedObject.get(1));
            } else if (request.includesTable(unsupportedObject.get(1).replaceFirst("\\.[^.]*$", ""))) {
                warnings.addWarning(unsupportedObject.getFirst(), unsupportedObject.get(1));
            }
        }
        catalogReader.runCatalogQuery(database.getNonTransactionalTablesQuery()).stream()
                .filter(table -> request.includesTable(table.getFirst()))
                .forEach(table -> warnings.addWarning("storage engine " + table.get(1), table.getFirst()));
        List<String> tables = new ArrayList<>();
        Set<String> lowercaseNames = new HashSet<>();
        kindsByName.keySet().removeIf(table -> !request.includesTable(table));
        kindsByName.forEach((table, kind) -> {
            if (!kind.matches("(partitioned )?table")) {
                warnings.addWarning(kind, table);
            } else if (!lowercaseNames.add(table.toLowerCase(Locale.ROOT))) {
                warnings.addWarning("table whose name differs from another's in letter case alone", table);
            } else if (tables.add(table) && !kind.equals("table")) {
                partitionedTables.add(table);
            }
        });
        return tables;
    }

    private Map<String, ImportedTable> importTables(List<CatalogTable> catalogTables) throws SQLException {
        Map<Boolean, List<CatalogTable>> tablesByUsability = catalogTables.stream()
                .collect(Collectors.partitioningBy(table -> !table.columns().isEmpty()
                        && table.columns().stream()
                                        .map(column -> column.name().toLowerCase(Locale.ROOT))
                                        .distinct()
                                        .count()
                                == table.columns().size()));
        requireNonNull(tablesByUsability.get(false))
                .forEach(table -> warnings.addWarning(
                        table.columns().isEmpty()
                                ? "table with no columns"
                                : "table with columns whose names differ in letter case alone",
                        table.name()));
        List<CatalogTable> usableTables = requireNonNull(tablesByUsability.get(true));
        if (usableTables.isEmpty()) {
            throw new BadInputException(
                    "Schema " + schema + " has no tables to import. Check --schema, --tables and --exclude-tables.");
        }
        Map<String, ImportedTable> importedTables = new LinkedHashMap<>();
        usableTables.forEach(table -> importedTables.put(
                table.name(),
                new TableImporter(table, database, warnings, new ImportedTable(table.name())).importTable()));
        importedTables.values().forEach(ruleImporter::importTypeChecks);
        ForeignKeyImporter foreignKeyImporter = new ForeignKeyImporter(importedTables, schema, warnings);
        foreignKeyImporter.importForeignKeys(usableTables);
        for (CatalogTable table : usableTables) {
            ruleImporter.importRules(
                    requireNonNull(importedTables.get(table.name())), table, partitionedTables.contains(table.name()));
        }
        // Which constraints are satisfiable depends on the initializers, which depend on the remaining constraints, so
        // iterate to a fixed point.
        Map<String, Map<String, Column>> originalColumns = new HashMap<>();
        importedTables.forEach((name, importedTable) -> originalColumns.put(name, Map.copyOf(importedTable.columns)));
        do {
            importedTables.forEach((name, importedTable) -> {
                importedTable.columns.putAll(requireNonNull(originalColumns.get(name)));
                new InitializerSelector(importedTable).assignInitializers();
                ruleImporter.fitInitializers(importedTable);
            });
        } while (foreignKeyImporter.dropUnsatisfiableConstraints());
        importedTables
                .values()
                .forEach(table -> table.unsupportedRules.forEach(
                        name -> warnings.addWarning("check that generated rows may violate", table, name)));
        return importedTables;
    }

    /** Returns a file name that is valid on any file system and is not in {@code usedNames}, which are lowercase. */
    private static String toUniqueFileName(String name, Set<String> usedNames) {
        String sanitizedName = name.replaceAll("[^\\w-]", "_");
        String candidate = sanitizedName;
        for (int suffix = 2; usedNames.contains(candidate.toLowerCase(Locale.ROOT)); suffix++) {
            candidate = sanitizedName + "_" + suffix;
        }
        return candidate;
    }

    private void writeFiles(Map<Path, String> files) {
        List<Path> existingFiles = files.keySet().stream()
                .filter(file -> Files.exists(file, LinkOption.NOFOLLOW_LINKS))
                .toList();
        if (!existingFiles.isEmpty() && !request.overwrite()) {
            throw new BadInputException(existingFiles.getLast()
                    + (existingFiles.size() > 1
                            ? " and " + (existingFiles.size() - 1) + " more files already exist"
                            : " already exists")
                    + ". Choose another --output-dir, or specify --overwrite.");
        }
        files.forEach((file, text) -> {
            try {
                Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
                Files.writeString(file, text);
            } catch (IOException e) {
                throw new WorkFailedException("The file " + file + " could not be written (" + e
                        + "). Check --output-dir and its permissions.");
            }
        });
    }
}
