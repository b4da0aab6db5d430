package dbloadgen.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.DbLoadgen;
import dbloadgen.config.Options;
import dbloadgen.metrics.RunStats;
import dbloadgen.report.CheckResult;
import dbloadgen.report.Result;
import dbloadgen.report.json.JsonReport;
import dbloadgen.testing.ReplicatedPair;
import dbloadgen.testing.ServerChangeLog;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.json.JsonMapper;

/** Compares the changes that a run of scripts reports with the server's log. */
@Timeout(60)
class ScriptCountsTest {
    @TempDir
    Path directory;

    private static WorkloadFixture createTables(TestServer server, String... moreStatements) throws SQLException {
        WorkloadFixture fixture = new WorkloadFixture(server)
                .createUserTables(
                        "CREATE TABLE {t} (k INT PRIMARY KEY, v INT)",
                        "CREATE TABLE {u} (k INT, v INT)",
                        "INSERT INTO {t} VALUES (1, 0), (2, 0), (3, 0)");
        fixture.executeSql(moreStatements);
        return fixture;
    }

    private Result runScript(WorkloadFixture fixture, String script) throws IOException {
        return ReplicatedPair.runCommand(
                fixture.getServer()
                        .createOptions()
                        .script(Files.writeString(directory.resolve("s.sql"), script)
                                .toString())
                        .set("schema", fixture.getSchemaName())
                        .set("workerThreads", "3")
                        .set("transactionsPerWorker", "20"),
                DbLoadgen::run);
    }

    private void assertCountsEqualLog(WorkloadFixture fixture, String script) throws Exception {
        try (ServerChangeLog changeLog = new ServerChangeLog(fixture.getServer(), fixture)) {
            assertThat(runScript(fixture, script).run().changesByTable())
                    .hasSize(2)
                    .isEqualTo(changeLog.countChangesByTable());
        }
    }

    @Test
    void countsChangesOfEveryKindOfPostgresStatement() throws Exception {
        try (WorkloadFixture fixture = createTables(
                TestServer.POSTGRES,
                "CREATE PROCEDURE {add_rows}(n int) LANGUAGE sql AS 'INSERT INTO {u} SELECT g, 0 FROM generate_series(1, n) g'",
                "CREATE FUNCTION {bump}() RETURNS int LANGUAGE plpgsql AS 'BEGIN CALL add_rows(1); RETURN 1; END'",
                "CREATE VIEW {bumped} AS SELECT {bump}()")) {
            assertCountsEqualLog(fixture, """
                    \\set k random(1, 40)
                    INSERT INTO t VALUES (:k, 0) ON CONFLICT (k) DO UPDATE SET v = t.v + 1;
                    INSERT INTO t SELECT :k + 40, 0 ON CONFLICT (k) DO UPDATE SET v = t.v + 1;
                    WITH changed AS (UPDATE t SET v = v + 1 WHERE k = 1 RETURNING k) INSERT INTO u SELECT k, 0 FROM changed;
                    WITH one AS (SELECT 2 AS k) UPDATE t SET v = v + 1 FROM one WHERE t.k = one.k;
                    MERGE INTO t USING (SELECT 3 AS k UNION SELECT 1000 * (:client_id + 1) + :k) s ON t.k = s.k
                      WHEN MATCHED AND t.k > 3 THEN DELETE WHEN MATCHED THEN UPDATE SET v = v + 1 WHEN NOT MATCHED THEN INSERT VALUES (s.k, 0);
                    BEGIN;
                    CALL add_rows(2);
                    SAVEPOINT s;
                    CALL add_rows(5);
                    ROLLBACK TO s;
                    SELECT bump();
                    SELECT * FROM bumped;
                    \\if :k < 20
                      ROLLBACK;
                    \\else
                      COMMIT;
                    \\endif
                    """);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void countsInsertsAndUpdatesOfMySqlUpserts(TestServer server) throws Exception {
        try (WorkloadFixture fixture = createTables(server)) {
            assertCountsEqualLog(fixture, """
                    \\set k 1000 * (:client_id + 1) + random(1, 10)
                    INSERT INTO t VALUES (:k, 0) ON DUPLICATE KEY UPDATE v = LEAST(v + 1, 2);
                    BEGIN;
                    INSERT INTO t VALUES (:k, 0), (:k + 5, 0), (:k + 100, 0) ON DUPLICATE KEY UPDATE v = LEAST(v + 1, 3);
                    INSERT INTO u VALUES (1, 1);
                    DROP TABLE IF EXISTS absent;
                    ROLLBACK;
                    """);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            MYSQL    | SELECT 1 | REPLACE INTO t VALUES (1, 1)
            MYSQL    | CREATE PROCEDURE {p}() INSERT INTO u VALUES (1, 1) | CALL p()
            MYSQL    | CREATE FUNCTION {f}() RETURNS INT DETERMINISTIC BEGIN INSERT INTO u VALUES (1, 1); RETURN 1; END | SET @x = f()
            MYSQL    | SELECT 1 | UPDATE t JOIN u ON t.k = u.k SET t.v = 1, u.v = 1
            POSTGRES | CREATE PROCEDURE {p}() LANGUAGE plpgsql AS 'BEGIN INSERT INTO u VALUES (1, 1); ROLLBACK; END' | CALL p()
            """)
    void reportsCountsAsUnavailableIfServerCannotTell(TestServer server, String setup, String statement)
            throws Exception {
        try (WorkloadFixture fixture = createTables(server, setup)) {
            Result result = runScript(fixture, "INSERT INTO u VALUES (2, 2);\n" + statement);

            assertThat(result.run().transactionCount()).isEqualTo(60);
            assertThat(result.notes()).singleElement().asString().contains("unavailable", "s.sql:2");
            Path file = Files.writeString(directory.resolve("result.json"), JsonReport.formatResult(result));
            assertThat(JsonMapper.shared().readTree(file).at("/run/inserts").isNull())
                    .isTrue();
            assertThat(JsonReport.readResult(file).run().hasChangeCounts()).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL", "H2"})
    void keepsTpccConsistentWithCountsThatEqualLog(TestServer server) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .useBundledWorkload("tpcc")
                .setOption("scale", 2)
                .setOption("seed", 1)
                .setOption("variables.items", 500)
                .setOption("variables.customers", 40)
                .setOption("workerThreads", 3)
                .setOption("transactions", 300)) {
            fixture.runCommand(DbLoadgen::reset);
            assertThat(fixture.queryColumn(
                            "SELECT <c_last> FROM {customer} WHERE <c_w_id> = 1 AND <c_d_id> = 1 AND <c_id> = 22"))
                    .containsExactly("BARABLEOUGHT");
            try (ServerChangeLog changeLog = server == TestServer.H2 ? null : new ServerChangeLog(server, fixture)) {
                RunStats run = fixture.runCommand(DbLoadgen::run).run();

                long rollbackCount = run.scriptStats().rollbacksByScript().getOrDefault("new-order", 0L);
                assertThat(fixture.countRows("orders"))
                        .isEqualTo(800 + run.operations().get("new-order").count() - rollbackCount);
                if (changeLog != null) {
                    assertThat(run.changesByTable()).isEqualTo(changeLog.countChangesByTable());
                }
            }
            assertThat(fixture.runCommand(DbLoadgen::check).checks())
                    .hasSize(12)
                    .allMatch(CheckResult::hasPassed);

            fixture.executeSql(
                    "UPDATE {warehouse} SET <w_ytd> = 0",
                    "UPDATE {district} SET <d_ytd> = 1, <d_next_o_id> = 0",
                    "UPDATE {customer} SET <c_balance> = 1, <c_delivery_cnt> = 9",
                    "UPDATE {orders} SET <o_ol_cnt> = 1, <o_carrier_id> = NULL",
                    "DELETE FROM {new_order} WHERE <no_o_id> = 39");
            assertThat(fixture.runCommand(DbLoadgen::check).checks())
                    .hasSize(12)
                    .noneMatch(CheckResult::hasPassed);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        SET autocommit=0                                   | s.sql:1: a script cannot set autocommit
        SET datestyle TO 'SQL, DMY'                        | s.sql:1: the JDBC driver needs a DateStyle of ISO
        SELECT set_config('datestyle', 'German', false)    | No transaction succeeded
        \\for i from 1 to 2                                | s.sql:1: this \\for has no \\endfor
        \\set x list(1, 2)[3]                              | s.sql:1: the index 3 is outside a list of size 2
        """)
    void failsOnStatementThatItCannotHonor(String script, String expectedMessage) throws Exception {
        Options.Builder options = TestServer.POSTGRES
                .createOptions()
                .script(Files.writeString(directory.resolve("s.sql"), script).toString())
                .set("workerThreads", "1")
                .set("transactions", "2");

        assertThatThrownBy(() -> ReplicatedPair.runCommand(options, DbLoadgen::run))
                .hasMessageContaining(expectedMessage);
    }
}
