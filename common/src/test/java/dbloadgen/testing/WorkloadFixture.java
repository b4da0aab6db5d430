package dbloadgen.testing;

import dbloadgen.DbLoadgen;
import dbloadgen.command.ImportSchemaCommand;
import dbloadgen.command.ProgressListener;
import dbloadgen.config.ConfigLoader;
import dbloadgen.config.ConnectionOptions;
import dbloadgen.config.DialectTraits;
import dbloadgen.config.Options;
import dbloadgen.database.Database;
import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.database.TableReader;
import dbloadgen.importer.ImportRequest;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.ConnectionSettings;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import dbloadgen.model.Workload;
import dbloadgen.report.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A workload in a unique schema on one test server, with a separate connection for inspecting the tables. */
public final class WorkloadFixture implements AutoCloseable {
    private final TestServer server;
    private final String schemaName = "s" + UUID.randomUUID().toString().substring(0, 8);
    private final Map<String, String> settings =
            new LinkedHashMap<>(Map.of("schema", schemaName, "seed", "7", "referenceDate", "2026-01-01"));
    private Connection connection;
    private Path datasetDirectory;
    private String workloadName = "w";
    private boolean force;
    private boolean hasUserSchema;
    private String url;

    public WorkloadFixture(TestServer server) throws SQLException {
        this.server = server;
        if (server == TestServer.MONETDB) {
            // The embedded engine deadlocks when two threads write concurrently, even to different tables.
            settings.put("workerThreads", "1");
        }
        this.connection = server.getCredentials().openConnection();
    }

    public WorkloadFixture useBundledWorkload(String name) {
        workloadName = name;
        return setOption("workerBatchSleep", "0");
    }

    public WorkloadFixture setDatasetDirectory(Path directory) {
        datasetDirectory = directory;
        return this;
    }

    /**
     * Defines a workload with one table named {@code t}. {@code entryYaml} has the other keys of its entry in {@code
     * tables}.
     */
    public WorkloadFixture defineTable(Path directory, String entryYaml, String tableYaml) throws IOException {
        return defineTables(directory, "  [{name: t, " + entryYaml + "}]", Map.of("t", tableYaml));
    }

    /**
     * Defines a workload whose {@code tables} list is {@code tableListYaml}. {@code tableFiles} maps table names to
     * their YAML.
     */
    public WorkloadFixture defineTables(Path directory, String tableListYaml, Map<String, String> tableFiles)
            throws IOException {
        datasetDirectory = directory;
        Files.writeString(datasetDirectory.resolve("w.yml"), "allTablesAllThreads: true\ntables:\n" + tableListYaml);
        for (Map.Entry<String, String> file : tableFiles.entrySet()) {
            Files.writeString(
                    Files.createDirectories(datasetDirectory.resolve("w")).resolve(file.getKey() + ".yml"),
                    file.getValue());
        }
        return this;
    }

    /** Creates the schema and executes {@code statements}, to simulate tables that DbLoadgen did not create. */
    public WorkloadFixture createUserTables(String... statements) throws SQLException {
        executeSql("CREATE SCHEMA " + server.getDatabase().quoteName(schemaName));
        hasUserSchema = true;
        executeSql(statements);
        return this;
    }

    /**
     * Imports {@code tableNames}, or all tables if none is given, and uses the result as the workload for in-place
     * runs.
     */
    public ImportRequest.ImportResult importTables(Path directory, String... tableNames) {
        try (DbLoadgen loadgen = new DbLoadgen(server.createOptions().url(url).build())) {
            ImportRequest.ImportResult importResult = loadgen.execute(new ImportSchemaCommand(
                            new ImportRequest(schemaName, directory, List.of(tableNames), List.of(), true)))
                    .importResult();
            setDatasetDirectory(directory).enableForce().workloadName = importResult.workload();
            return importResult;
        }
    }

    /** Creates a table that DbLoadgen does not own in a schema that it does, imports the table, and preloads it in place. */
    public ImportRequest.ImportResult preloadUserTable(Path directory, String createTableSql) throws SQLException {
        executeSql(server.getDatabase()
                .buildCreateSchemaSql(schemaName, "Created by DbLoadgen")
                .toArray(String[]::new));
        executeSql(createTableSql);
        ImportRequest.ImportResult importResult = importTables(directory);
        setOption("scale", 0.2).setOption("transactions", 5).runCommand(DbLoadgen::preload);
        return importResult;
    }

    /** Returns this fixture's options, with the schema of {@code target} as the replica. */
    public Options.Builder createTargetOptions(WorkloadFixture target) {
        return createOptions()
                .targetConnection(
                        target.server.createUrl(target.server.getCredentials().user()))
                .set("target.schema", target.schemaName);
    }

    public WorkloadFixture setOption(String key, Object value) {
        settings.put(key, value.toString());
        return this;
    }

    public WorkloadFixture setOperationMix(int insertPercent, int updatePercent, int deletePercent) {
        return setOption(
                "operationPct",
                "{insert: %d, update: %d, delete: %d}".formatted(insertPercent, updatePercent, deletePercent));
    }

    public WorkloadFixture enableForce() {
        force = true;
        return this;
    }

    public WorkloadFixture setUrl(String newUrl) {
        url = newUrl;
        return this;
    }

    public Options.Builder createOptions() {
        Options.Builder options = server.createOptions()
                .url(url)
                .datasetDir(datasetDirectory)
                .workloadConfig(workloadName)
                .force(force);
        settings.forEach(options::set);
        return options;
    }

    public Workload loadWorkload() {
        try (ConfigLoader configLoader = new ConfigLoader(createOptions().build())) {
            return configLoader.loadWorkload(new DialectTraits(
                    server.getDatabase().getName(),
                    false,
                    _ -> List.of(),
                    server.getDatabase()::quoteName,
                    server.getDatabase().storesNulCharacter(),
                    server.getDatabase().hasPartitionTables(),
                    List.of()));
        }
    }

    public Result runCommand(Function<DbLoadgen, Result> command) {
        try (DbLoadgen loadgen = new DbLoadgen(createOptions().build())) {
            return command.apply(loadgen);
        }
    }

    /** Runs {@code command}, and executes {@code action} once after the run has committed a transaction. */
    public Result runWithMidRunAction(Function<DbLoadgen, Result> command, MidRunAction action) {
        return runWithMidRunAction(createOptions(), command, action);
    }

    public static Result runWithMidRunAction(
            Options.Builder options, Function<DbLoadgen, Result> command, MidRunAction action) {
        AtomicReference<DbLoadgen> runningLoadgen = new AtomicReference<>();
        ProgressListener listener = new ProgressListener() {
            private boolean actionExecuted;

            @Override
            public void onRunProgress(RunStats currentStats, double fraction) {
                if (!actionExecuted && currentStats.transactionCount() > 0) {
                    actionExecuted = true;
                    try {
                        action.execute(runningLoadgen.get());
                    } catch (Exception e) {
                        throw new AssertionError(e);
                    }
                }
            }
        };
        try (DbLoadgen loadgen = new DbLoadgen(options.build(), listener)) {
            runningLoadgen.set(loadgen);
            return command.apply(loadgen);
        }
    }

    /** An action that a test executes while a run is in progress. */
    public interface MidRunAction {
        void execute(DbLoadgen loadgen) throws Exception;
    }

    public SessionFactory createSessionFactory() {
        Options options = createOptions().build();
        TestServer.Credentials credentials = server.getCredentials();
        return new SessionFactory(
                server.getDatabase(),
                new ConnectionSettings(
                        "test",
                        null,
                        options.getText(ConnectionOptions.JDBC_DRIVER),
                        credentials.url(),
                        credentials.user(),
                        credentials.password()));
    }

    /** Reconnects first if the connection is no longer valid, as after a server restart. */
    private Statement createStatement() throws SQLException {
        if (!connection.isValid(5)) {
            connection = server.getCredentials().openConnection();
        }
        return connection.createStatement();
    }

    public TestServer getServer() {
        return server;
    }

    /** Executes the statements of {@code file} as they are, on a connection of their own. */
    public void executeScript(Path file) throws IOException, SQLException {
        TestServer.Credentials credentials = server.getCredentials();
        String url =
                credentials.url() + (server.getDatabase().getName().equals("mysql") ? "?allowMultiQueries=true" : "");
        try (Connection scriptConnection =
                        DriverManager.getConnection(url, credentials.user(), credentials.password());
                Statement statement = scriptConnection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(Files.readString(file));
        }
    }

    public String getSchemaName() {
        return schemaName;
    }

    /**
     * Expands <code>{name}</code> in {@code sqlTemplate} to a qualified table of this schema, and {@code <name>} to a
     * quoted column.
     */
    public String expandSql(String sqlTemplate) {
        Database database = server.getDatabase();
        return Pattern.compile("\\{([A-Za-z]\\w*)}|(?<!')<(\\w+)>")
                .matcher(sqlTemplate)
                .replaceAll(placeholder -> placeholder.group(1) != null
                        ? database.quoteName(schemaName) + "." + database.quoteName(placeholder.group(1))
                        : database.quoteName(placeholder.group(2)));
    }

    public void executeSql(String... statements) throws SQLException {
        try (Statement statement = createStatement()) {
            statement.setEscapeProcessing(false);
            for (String sqlTemplate : statements) {
                statement.execute(expandSql(sqlTemplate));
            }
        }
    }

    public List<String> queryColumn(String query) throws SQLException {
        try (Statement statement = createStatement()) {
            return readFirstColumn(statement, expandSql(query));
        }
    }

    /** Executes {@code sql}, and returns the first column of its result if it has one. */
    static List<String> readFirstColumn(Statement statement, String sql) throws SQLException {
        List<String> values = new ArrayList<>();
        if (statement.execute(sql)) {
            ResultSet resultSet = statement.getResultSet();
            while (resultSet.next()) {
                values.add(resultSet.getString(1));
            }
        }
        return values;
    }

    public long countRows(String tableName) throws SQLException {
        return Long.parseLong(
                queryColumn("SELECT COUNT(*) FROM {" + tableName + "}").getFirst());
    }

    /** Reads all rows of {@code table} through the dialect, each as a list of strings. */
    public List<List<String>> readRows(Table table) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (SessionFactory sessionFactory = createSessionFactory();
                Session session = sessionFactory.openSession()) {
            new TableReader(session, table).readAllRows(1, row -> rows.add(formatRow(row)));
        }
        return rows;
    }

    public static List<String> formatRow(Object[] row) {
        return Stream.of(row)
                .map(value -> value == null ? null : ValueText.formatValue(value))
                .toList();
    }

    @Override
    public void close() throws SQLException {
        try {
            if (hasUserSchema) {
                executeSql("DROP SCHEMA " + server.getDatabase().quoteName(schemaName)
                        + (server.getDatabase().getName().equals("mysql") ? "" : " CASCADE"));
            } else {
                setUrl(null).enableForce().runCommand(DbLoadgen::cleanup);
            }
        } finally {
            connection.close();
        }
    }
}
