package dbloadgen.database;

import static org.assertj.core.api.Assertions.assertThat;

import dbloadgen.DbLoadgen;
import dbloadgen.command.ValidateCommand;
import dbloadgen.config.Options;
import dbloadgen.importer.ImportRequest;
import dbloadgen.model.GenericType;
import dbloadgen.model.Table;
import dbloadgen.report.CheckResult;
import dbloadgen.report.Result;
import dbloadgen.report.WorkloadPreview;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** SQL Server and Oracle, on their emulations and, where Docker runs, on real servers. */
@Timeout(900)
class VendorDialectsTest {
    @TempDir
    Path directory;

    static Stream<Arguments> listContainerWorkloads() {
        return Stream.of(TestServer.SQLSERVER_IN_DOCKER, TestServer.ORACLE_IN_DOCKER)
                .flatMap(server -> Stream.of(
                                "test", "alltypes", "cdc-torture", "shop", "tpcb", "blog", "timeseries", "tpch")
                        .map(workload -> Arguments.of(server, workload)));
    }

    @ParameterizedTest
    @MethodSource("listContainerWorkloads")
    @CsvSource({"ORACLE_STAND_IN, shop", "SQLSERVER_STAND_IN, shop"})
    void runsBundledWorkload(TestServer server, String workload) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server).useBundledWorkload(workload)) {
            if (workload.matches("shop|blog|timeseries|tpch")) {
                fixture.setOption("scale", 0.01);
            }
            if (!workload.equals("tpch")) {
                fixture.setOption("transactions", 20);
            }
            Result result = fixture.runCommand(DbLoadgen::endToEnd);
            assertThat(result.run().transactionCount()).isGreaterThanOrEqualTo(20);
            assertThat(result.checks()).allMatch(CheckResult::hasPassed);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "ORACLE_STAND_IN, 18, SERVER_FULL",
        "ORACLE_STAND_IN, 20, SERVER_FULL",
        "ORACLE_STAND_IN, 12516, SERVER_FULL",
        "SQLSERVER_STAND_IN, 596, CONNECTION",
        "SQLSERVER_STAND_IN, 6005, CONNECTION",
        "SQLSERVER_STAND_IN, 4060, CONNECTION",
        "SQLSERVER_STAND_IN, 40197, CONNECTION",
        "SQLSERVER_STAND_IN, 40613, CONNECTION",
        "SQLSERVER_STAND_IN, 547, FOREIGN_KEY"
    })
    void classifiesErrorCode(TestServer server, int code, Failure expected) {
        assertThat(server.getDatabase().classifyFailure(new SQLException("constraint \"FK_CHECKS\"", "S0001", code)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLSERVER_STAND_IN", "SQLSERVER_IN_DOCKER"})
    void importsSqlServerTypesAndRunsInPlace(TestServer server) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)) {
            fixture.preloadUserTable(
                    directory,
                    "CREATE TABLE {t} (<id> INT IDENTITY PRIMARY KEY, <small> TINYINT NOT NULL, <version> ROWVERSION, <amount> INT NOT NULL, CONSTRAINT <wave> CHECK (SIN(<amount>) > 0), CHECK (<small> > 200))");
            Table table = fixture.loadWorkload().tables().getFirst().table();
            assertThat(table.getColumn("id").type().generic()).isEqualTo(GenericType.INT4);
            assertThat(table.getColumn("small").type().generic()).isEqualTo(GenericType.UINT1);
            assertThat(fixture.runCommand(DbLoadgen::run).run().rejectedRows().get("t"))
                    .containsOnlyKeys("wave");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ORACLE_STAND_IN", "ORACLE_IN_DOCKER"})
    void importsOracleTypesAndForeignKeys(TestServer server) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)) {
            ImportRequest.ImportResult imported = fixture.preloadUserTable(
                    directory,
                    "CREATE TABLE {t} (<id> NUMBER(9) PRIMARY KEY, <parent> NUMBER(9) REFERENCES {t} (<id>), <f> BINARY_FLOAT, <d> BINARY_DOUBLE, <seen> TIMESTAMP(3) WITH LOCAL TIME ZONE)");
            assertThat(fixture.loadWorkload().tables().getFirst().table().columns())
                    .extracting(column -> column.type().toString())
                    .endsWith("FLOAT", "DOUBLE", "TIMESTAMPTZ(3)");
            assertThat(imported.warnings()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ORACLE_STAND_IN", "ORACLE_IN_DOCKER"})
    void storesExtremeDoublesAndReadsDatesOnOracle(TestServer server) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server).defineTable(directory, "preload: data", """
                columns: [{name: k, type: INT4}, {name: d, type: DOUBLE}, {name: born, type: DATE}]
                keyColumns: k
                data: ["1, 1.7e308, '1995-03-15'", "2, 1e-300, '1995-03-16'"]""")) {
            Files.writeString(directory.resolve("w/dates.txt"), "1995-03-15\n1995-03-16\n");
            fixture.setOption("checks", "[{name: dates, sql: 'SELECT born FROM t ORDER BY k', expect: dates.txt}]")
                    .runCommand(DbLoadgen::reset);
            assertThat(fixture.readRows(
                            fixture.loadWorkload().tables().getFirst().table()))
                    .extracting(row -> row.get(1))
                    .containsExactlyInAnyOrder("1.7E308", "1.0E-300");
            assertThat(fixture.runCommand(DbLoadgen::check).checks())
                    .singleElement()
                    .matches(CheckResult::hasPassed);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLSERVER_STAND_IN", "SQLSERVER_IN_DOCKER"})
    void keepsSettingsAndUnicodeOfSqlServerScripts(TestServer server) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .defineTable(
                        directory,
                        "preload: 0",
                        "columns: [{name: k, type: INT4}, {name: v, type: NVARCHAR(9)}]\nkeyColumns: k")) {
            Files.writeString(
                    directory.resolve("w/s.sql"),
                    "SET LOCK_TIMEOUT 4321;\nINSERT INTO t VALUES (@@LOCK_TIMEOUT, '東京');\nINSERT INTO t VALUES (1, :city);");
            fixture.setOption("scripts", "[s]")
                    .setOption("variables.city", "'Αθήνα'")
                    .setOption("workerThreads", 1)
                    .setOption("transactions", 1)
                    .runCommand(DbLoadgen::endToEnd);
            assertThat(fixture.queryColumn("SELECT CONCAT(<k>, <v>) FROM {t} ORDER BY <k>"))
                    .containsExactly("1Αθήνα", "4321東京");
        }
    }

    private static WorkloadPreview validateWorkload(Options.Builder options) {
        try (DbLoadgen loadgen = new DbLoadgen(options.build())) {
            return loadgen.execute(new ValidateCommand());
        }
    }

    @Test
    void warnsOfCaptureLimitsAndAcceptsKeylessTimestampOnOracle() throws Exception {
        assertThat(validateWorkload(Options.builder().databaseType("oracle").workloadConfig("timeseries"))
                        .cdcWarnings())
                .isEmpty();
        assertThat(validateWorkload(Options.builder().databaseType("sqlserver").workloadConfig("alltypes"))
                        .toText())
                .contains("max text repl size");
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.ORACLE_STAND_IN)
                .defineTable(directory, "preload: 1", "columns: [{name: " + "n".repeat(31) + ", type: CLOB}]")) {
            assertThat(validateWorkload(fixture.createOptions()).cdcWarnings())
                    .satisfiesExactly(
                            warning -> assertThat(warning).contains("LogMiner skips table t"),
                            warning -> assertThat(warning).contains("lob.enabled"));
        }
    }
}
