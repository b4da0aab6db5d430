package dbloadgen.database.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.DbLoadgen;
import dbloadgen.command.TestConnectionCommand;
import dbloadgen.config.Options;
import dbloadgen.importer.ImportRequest;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.BadInputException;
import dbloadgen.report.CheckResult;
import dbloadgen.report.Result;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** TimescaleDB, Spock and pglogical. */
@Timeout(180)
class ExtensionsTest {
    @TempDir
    Path directory;

    @Test
    void copiesAHypertableAndChangesItsCompressedRows() throws Exception {
        try (WorkloadFixture original = new WorkloadFixture(TestServer.TIMESCALEDB);
                WorkloadFixture copy = new WorkloadFixture(TestServer.TIMESCALEDB)) {
            original.createUserTables("CREATE EXTENSION IF NOT EXISTS timescaledb");
            for (String table : List.of("{keyed}", "{keyless}")) {
                original.executeSql(
                        "CREATE TABLE " + table + " (time timestamptz NOT NULL, device int NOT NULL, a float8, b float8"
                                + (table.contains("less") ? ")" : ", PRIMARY KEY (device, time))"),
                        "SELECT create_hypertable('" + table + "', by_range('time', INTERVAL '1 day'))",
                        "ALTER TABLE " + table
                                + " SET (timescaledb.compress, timescaledb.compress_segmentby = 'device')",
                        "INSERT INTO " + table
                                + " SELECT t, d, 1, 2 FROM generate_series('2025-01-01'::timestamptz, '2025-01-04', '1 min') t, generate_series(1, 25) d",
                        "SELECT compress_chunk(c) FROM show_chunks('" + table + "') c");
            }
            original.executeSql("SELECT add_retention_policy('{keyed}', INTERVAL '90 years')");
            ImportRequest.ImportResult imported = original.importTables(directory);
            assertThat(imported.warnings().get("TimescaleDB policy")).containsExactly("keyed.policy_retention");
            long rowCount = original.countRows("keyed") + original.countRows("keyless");
            RunStats run = original.setOption("transactions", 3)
                    .runCommand(DbLoadgen::run)
                    .run();
            assertThat(run.changes().getTotal()).isEqualTo(300);
            assertThat(original.countRows("keyed") + original.countRows("keyless"))
                    .isEqualTo(
                            rowCount + run.changes().inserts() - run.changes().deletes());

            copy.useBundledWorkload(imported.workload())
                    .setDatasetDirectory(directory)
                    .setOption("transactions", 20)
                    .runCommand(DbLoadgen::endToEnd);
            assertThat(copy.queryColumn(
                            "SELECT num_chunks || ' ' || compression_enabled FROM timescaledb_information.hypertables WHERE hypertable_schema = '"
                                    + copy.getSchemaName() + "'"))
                    .containsExactly("1 true", "1 true");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PGLOGICAL", "SPOCK"})
    void keepsTablesInTheirSetAndJudgesTheCluster(TestServer server) throws Exception {
        try (Mesh mesh = new Mesh(server, directory)) {
            mesh.nodes.forEach(node -> mesh.runCommand(node, DbLoadgen::init, Map.of()));
            mesh.connectNodes();
            String first = mesh.nodes.getFirst();
            String allNodes = String.join(",", mesh.nodes);
            mesh.runCommand(first, DbLoadgen::reset, Map.of());
            assertThat(mesh.runCommand(allNodes, DbLoadgen::verify, Map.of()).getExitCode())
                    .isZero();
            mesh.runCommand(mesh.nodes.getLast(), DbLoadgen::run, Map.of());
            assertThat(mesh.runCommand(allNodes, DbLoadgen::check, Map.of()).checks())
                    .hasSize(6)
                    .allMatch(CheckResult::hasPassed);
            assertThatThrownBy(() -> mesh.runCommand(first, DbLoadgen::run, Map.of("variables.fill", "50")))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("fill=90");

            // The second node misses only the third one's changes.
            mesh.executeSql(
                    mesh.nodes.get(1),
                    mesh.isSpock()
                            ? "SELECT spock.sub_disable('s12', true)"
                            : "SELECT pglogical.alter_subscription_disable('s12', true)");
            mesh.runCommand(mesh.nodes.getLast(), DbLoadgen::run, Map.of());
            Result result = mesh.runCommand(allNodes, DbLoadgen::check, Map.of("target.wait", "2s"));
            assertThat(result.checks())
                    .filteredOn(check -> !check.hasPassed())
                    .extracting(CheckResult::name)
                    .containsExactly("verify of " + mesh.nodes.get(1) + " against " + first, "cluster");
            assertThat(mesh.runCommand(
                                    mesh.nodes.get(1),
                                    loadgen -> loadgen.execute(new TestConnectionCommand()),
                                    Map.of())
                            .toText())
                    .containsPattern("extension (spock|pglogical) +\\d")
                    .containsPattern("subscription s12 +disabled +needs replicating");
            assertThat(mesh.runCommand(first, DbLoadgen::cleanup, Map.of()).notes())
                    .singleElement()
                    .asString()
                    .contains("took part in replication");
        }
    }

    /** Three databases of one server, each of which subscribes to the other two. */
    private static final class Mesh implements AutoCloseable {
        final List<String> nodes = Stream.generate(
                        () -> "n" + UUID.randomUUID().toString().substring(0, 8))
                .limit(3)
                .toList();
        private final TestServer server;
        private final Path directory;
        private final String extension;

        Mesh(TestServer server, Path directory) throws Exception {
            this.server = server;
            this.directory = directory;
            this.extension = server.name().toLowerCase(Locale.ROOT);
            StringBuilder connections = new StringBuilder("connections:\n");
            for (String node : nodes) {
                executeSql("postgres", "CREATE DATABASE " + node);
                executeSql(
                        node,
                        "CREATE EXTENSION " + extension,
                        "SELECT " + (isSpock() ? "spock.node_create" : "pglogical.create_node") + "('" + node + "', "
                                + buildDsn(node) + ")");
                connections.append("- {name: %s, url: '%s', username: dbloadgen, password: dbloadgen}\n"
                        .formatted(node, buildUrl(node)));
            }
            Files.writeString(directory.resolve("connections.yml"), connections);
            Files.writeString(directory.resolve("w.yml"), """
                    cdcReady: true
                    buildKeys: after
                    transactions: 5
                    variables: {fill: 90}
                    afterInit: setup
                    tables: [{name: t, preload: 100, updateColumns: v}]
                    checks: [{name: positive, sql: 'SELECT k FROM t WHERE k < 0'}]""");
            Files.writeString(
                    Files.createDirectory(directory.resolve("w")).resolve("t.yml"),
                    "columns: [{name: k, type: INT4, initializer: Sequence}, {name: v, type: INT8}]\nkeyColumns: k");
            Files.writeString(directory.resolve("w/setup.sql"), "ALTER TABLE t SET (fillfactor = :fill);");
        }

        boolean isSpock() {
            return server == TestServer.SPOCK;
        }

        private String buildUrl(String database) {
            return server.getCredentials().url().replaceFirst("postgres$", database);
        }

        private String buildDsn(String database) {
            return "'" + buildUrl(database).replace("jdbc:postgresql://", "postgresql://dbloadgen:dbloadgen@") + "'";
        }

        void executeSql(String database, String... statements) throws SQLException {
            try (Connection connection =
                            new TestServer.Credentials(buildUrl(database), "dbloadgen", "dbloadgen").openConnection();
                    Statement statement = connection.createStatement()) {
                statement.setQueryTimeout(60);
                for (String sql : statements) {
                    statement.execute(sql);
                }
            }
        }

        void connectNodes() throws SQLException {
            for (String node : nodes) {
                executeSql(
                        node,
                        "SELECT "
                                + (isSpock()
                                        ? "spock.repset_add_all_tables"
                                        : "pglogical.replication_set_add_all_tables")
                                + "('default', ARRAY['w'])");
            }
            for (int subscriber = 0; subscriber < nodes.size(); subscriber++) {
                for (int provider = 0; provider < nodes.size(); provider++) {
                    if (provider != subscriber) {
                        String name = "'s" + subscriber + provider + "'";
                        executeSql(
                                nodes.get(subscriber),
                                "SELECT " + (isSpock() ? "spock.sub_create" : "pglogical.create_subscription") + "("
                                        + name + ", " + buildDsn(nodes.get(provider))
                                        + ", synchronize_data := false, forward_origins := '{}')",
                                "SELECT "
                                        + (isSpock()
                                                ? "spock.sub_wait_for_sync"
                                                : "pglogical.wait_for_subscription_sync_complete")
                                        + "(" + name + ")");
                    }
                }
            }
        }

        <R> R runCommand(String connectionName, Function<DbLoadgen, R> command, Map<String, String> overrides) {
            Options.Builder options = Options.builder()
                    .datasetDir(directory)
                    .workloadConfig("w")
                    .connectionName(connectionName)
                    .set("schema", "w");
            overrides.forEach(options::set);
            try (DbLoadgen loadgen = new DbLoadgen(options.build())) {
                return command.apply(loadgen);
            }
        }

        @Override
        public void close() throws SQLException {
            for (String node : nodes) {
                executeSql(
                        node,
                        "SELECT " + (isSpock() ? "spock.sub_drop" : "pglogical.drop_subscription") + "(sub_name) FROM "
                                + extension + ".subscription");
            }
        }
    }
}
