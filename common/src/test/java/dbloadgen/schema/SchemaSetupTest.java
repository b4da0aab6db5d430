package dbloadgen.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.DbLoadgen;
import dbloadgen.command.CommandFailedException;
import dbloadgen.config.Options;
import dbloadgen.database.DmlTemplate;
import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.database.WriteBatch;
import dbloadgen.metrics.ChangeCounts;
import dbloadgen.model.BadInputException;
import dbloadgen.report.Result;
import dbloadgen.testing.ReplicatedPair;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests creating and loading tables from concurrent processes, and with non-default server settings. */
class SchemaSetupTest {
    private static final String TABLE_YAML = "columns: [{name: v, type: INT8}]";

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB"})
    void allowsConcurrentInits(TestServer server) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server).useBundledWorkload("shop");
                ExecutorService executor = Executors.newFixedThreadPool(4)) {
            for (Future<Result> initResult : executor.invokeAll(
                    Collections.<Callable<Result>>nCopies(4, () -> fixture.runCommand(DbLoadgen::init)))) {
                assertThat(initResult.get().status()).isEqualTo(Result.Status.DONE);
            }
            assertThat(fixture.queryColumn("SELECT 1 FROM information_schema.tables WHERE table_schema = '"
                            + fixture.getSchemaName() + "'"))
                    .hasSize(9);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL", "H2"})
    void rejectsRunAfterIncompletePreload(TestServer server) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .defineTable(
                        directory,
                        "preload: 9000, updateColumns: v",
                        "columns: [{name: v, type: INT8, initializer: Sequence}]")
                .setOption("transactions", 1)
                .setOption("preloadBatchSize", 100)) {
            fixture.runCommand(DbLoadgen::init);
            fixture.executeSql("ALTER TABLE {t} ADD CONSTRAINT <low> CHECK (LN(<v> + 1) < 4)");
            assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::preload)).isInstanceOf(CommandFailedException.class);
            assertThat(fixture.countRows("t")).isBetween(1L, 8_999L);
            fixture.executeSql("ALTER TABLE {t} DROP CONSTRAINT <low>");
            assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::run))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("has not finished");
            assertThat(ReplicatedPair.runCommand(
                                    fixture.createOptions().force(true).set("operationPct", "{update: 100}"),
                                    DbLoadgen::run)
                            .notes())
                    .singleElement()
                    .asString()
                    .contains("has not finished");
            assertThat(fixture.runCommand(DbLoadgen::endToEnd).notes()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"seed, 8", "referenceDate, 2026-01-02", "nodes, 3"})
    void rejectsNodeWithDifferentSettingsBeforeWriting(String key, String value) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)
                .defineTable(directory, "preload: 400", TABLE_YAML)
                .setOption("preloadBatchSize", 100)) {
            fixture.runCommand(DbLoadgen::init);
            Options.Builder secondNodeOptions =
                    fixture.createOptions().set("nodes", "2").set("node", "2");
            CompletableFuture<Result> firstNodeResult = CompletableFuture.supplyAsync(
                    () -> ReplicatedPair.runCommand(fixture.createOptions().set("nodes", "2"), DbLoadgen::preload));
            while (fixture.countRows("t") < 200 && !firstNodeResult.isDone()) {
                Thread.sleep(20);
            }
            assertThatThrownBy(() -> ReplicatedPair.runCommand(
                            secondNodeOptions.build().toBuilder().set(key, value), DbLoadgen::preload))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("Another node began");
            assertThat(fixture.countRows("t")).isEqualTo(200);
            ReplicatedPair.runCommand(secondNodeOptions, DbLoadgen::preload);
            assertThat(firstNodeResult.get().status()).isEqualTo(Result.Status.DONE);
            assertThat(fixture.countRows("t")).isEqualTo(400);
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, '', d", "POSTGRES, WITH (publish_generated_columns = stored), f", "POSTGRES_DISTRO, '', f"})
    void updatesPublishedTableWithGeneratedColumn(TestServer server, String publicationOptions, String replicaIdentity)
            throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .useBundledWorkload("shop")
                .setOption("scale", 0.01)
                .setOption("cdcReady", true)
                .setOption("transactions", 20)) {
            TestServer.assumeOrFailInCi(
                    server != TestServer.POSTGRES
                            || fixture.queryColumn("SHOW server_version_num")
                                            .getFirst()
                                            .compareTo("18")
                                    > 0,
                    "this needs PostgreSQL 18 in POSTGRES_HOME");
            fixture.runCommand(DbLoadgen::init);
            fixture.executeSql("CREATE PUBLICATION %1$s FOR TABLES IN SCHEMA %1$s %2$s"
                    .formatted(fixture.getSchemaName(), publicationOptions));
            assertThat(fixture.runCommand(DbLoadgen::endToEnd)
                            .run()
                            .changesByTable()
                            .get("order_lines")
                            .updates())
                    .isPositive();
            assertThat(fixture.queryColumn("SELECT relreplident FROM pg_class WHERE oid = '{order_lines}'::regclass"))
                    .containsExactly(replicaIdentity);
            fixture.executeSql("ALTER TABLE {order_lines} REPLICA IDENTITY NOTHING");
            assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::run))
                    .hasMessageContaining("set REPLICA IDENTITY using ALTER TABLE");
            fixture.executeSql("DROP PUBLICATION " + fixture.getSchemaName());
        }
    }

    @Test
    void writesWideRowsBeyondMySqlPreparedStatementLimit() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.MYSQL)
                .defineTable(
                        directory,
                        "preload: 20, updateColumns: v",
                        "columns: [{name: v, type: BLOB, initializer: 'RandomBytes,20000'}]")) {
            fixture.executeSql("SET GLOBAL max_prepared_stmt_count = 3");
            try {
                ChangeCounts counts = fixture.setOption("transactions", 30)
                        .setOption("workerBatchSize", "1..20")
                        .runCommand(DbLoadgen::endToEnd)
                        .run()
                        .changes();
                assertThat(fixture.countRows("t")).isEqualTo(20 + counts.inserts() - counts.deletes());
            } finally {
                fixture.executeSql("SET GLOBAL max_prepared_stmt_count = DEFAULT");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, SHOW lock_timeout, 0", "MYSQL, SELECT @@lock_wait_timeout = @@global.lock_wait_timeout, 1"})
    void leaksNoTransactionOrLockTimeoutThroughPool(TestServer server, String query, String expected) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server).defineTable(directory, "preload: 0", TABLE_YAML);
                SessionFactory sessionFactory = fixture.createSessionFactory()) {
            fixture.runCommand(DbLoadgen::init);
            DmlTemplate insertTemplate = DmlTemplate.createInsert(
                    fixture.loadWorkload().getTableDefinitions().getFirst(), 16, new double[0]);
            try (Session session = sessionFactory.openSession()) {
                session.sendWithoutCommit(
                        List.of(WriteBatch.createLazy(insertTemplate, 1, _ -> new Object[] {1L, 1L})));
            }
            try (Session pooledSession = sessionFactory.openSession();
                    Session workerSession = sessionFactory.openDedicated(true)) {
                pooledSession.queryValue("SELECT 1");
                assertThat(workerSession.queryValue(query)).contains(expected);
            }
            assertThat(fixture.countRows("t")).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL", "H2"})
    void bindsParameterTimestampAsUtc(TestServer server) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .defineTable(
                        directory,
                        "preload: data",
                        "columns: [{name: stamp, type: TIMESTAMPTZ}]\ndata: ['2020-06-01 12:00:00Z']")) {
            fixture.runCommand(DbLoadgen::reset);
            assertThat(TimeZone.getDefault().getRawOffset())
                    .as("the build runs the tests outside UTC")
                    .isNotZero();
            Path script = Files.writeString(directory.resolve("s.sql"), "DELETE FROM t WHERE stamp = :deadline;");
            Path parameterFile = Files.writeString(directory.resolve("p.csv"), "deadline\n2020-06-01 12:00:00\n");
            ReplicatedPair.runCommand(
                    fixture.createOptions().script(script.toString()).set("parameters.file", parameterFile.toString()),
                    DbLoadgen::run);
            assertThat(fixture.countRows("t")).isZero();
        }
    }

    @Test
    void createsAndChangesKeylessTablesWhereMySqlAddsInvisibleKeys() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.MYSQL)
                .setOption("transactions", 2)
                .defineTable(
                        directory,
                        "preload: 50, updateColumns: v",
                        "columns: [{name: k, type: INT4}, {name: v, type: INT8}]\nkeyColumns: k\nprimaryKey: false")) {
            fixture.setUrl(TestServer.MYSQL.getCredentials().url()
                            + "?sessionVariables=sql_generate_invisible_primary_key=ON")
                    .runCommand(DbLoadgen::reset);
            String keyQuery =
                    "SELECT column_name FROM information_schema.statistics WHERE table_name = 't' AND table_schema = '"
                            + fixture.getSchemaName() + "'";
            assertThat(fixture.queryColumn(keyQuery)).isEmpty();
            fixture.executeSql(
                    "DROP TABLE {t}",
                    "SET sql_generate_invisible_primary_key = ON",
                    "CREATE TABLE {t} (k int, v bigint)");
            assertThat(fixture.queryColumn(keyQuery)).containsExactly("my_row_id");
            assertThat(fixture.enableForce()
                            .runCommand(DbLoadgen::run)
                            .run()
                            .changes()
                            .getTotal())
                    .isEqualTo(200);
        }
    }
}
