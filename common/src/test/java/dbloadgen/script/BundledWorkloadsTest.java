package dbloadgen.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dbloadgen.DbLoadgen;
import dbloadgen.database.SessionFactory;
import dbloadgen.engine.StopSignal;
import dbloadgen.initializer.TableRowGenerator;
import dbloadgen.initializer.WorkloadRowGenerators;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.Workload;
import dbloadgen.report.CheckResult;
import dbloadgen.testing.ExtendedCases;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(180)
class BundledWorkloadsTest {
    @TempDir
    Path directory;

    private static double queryNumber(WorkloadFixture fixture, String query) throws SQLException {
        return Double.parseDouble(fixture.queryColumn(query).getFirst());
    }

    @Test
    void partitionsTpcbBranchesByNodeWithRemoteAccounts() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)
                .useBundledWorkload("tpcb")
                .setOption("scale", 12)) {
            fixture.runCommand(DbLoadgen::reset);
            fixture.setOption("node", 2)
                    .setOption("nodes", 4)
                    .setOption("transactions", 4_000)
                    .runCommand(DbLoadgen::run);
            assertThat(fixture.queryColumn("SELECT DISTINCT bid FROM {pgbench_history}"))
                    .containsOnly("2", "6", "10");
            String joinClause =
                    " FROM {pgbench_history} h JOIN {pgbench_accounts} a USING (aid) JOIN {pgbench_tellers} t USING (tid)";
            assertThat(queryNumber(fixture, "SELECT avg((a.bid % 4 != 2)::int)" + joinClause))
                    .isCloseTo(0.15, within(0.02));
            assertThat(queryNumber(fixture, "SELECT count(DISTINCT a.bid)" + joinClause))
                    .isEqualTo(12);
            assertThat(fixture.queryColumn("SELECT 1" + joinClause + " WHERE t.bid != h.bid"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"H2, true", "POSTGRES, false", "MYSQL, true"})
    @ExtendedCases({"MARIADB | false", "ORACLE_STAND_IN | true", "SQLSERVER_STAND_IN | true"})
    void passesBalanceChecksAndDetectsLostUpdate(TestServer server, boolean historyKey) throws Exception {
        try (WorkloadFixture fixture =
                new WorkloadFixture(server).useBundledWorkload("tpcb").setOption("transactions", 200)) {
            fixture.setOption("variables.history_key", historyKey)
                    .setOption("variables.remote_teller", 10)
                    .setOption("variables.fillfactor", 90);
            fixture.runCommand(DbLoadgen::endToEnd);
            assertThat(fixture.runCommand(DbLoadgen::run).run().changes().inserts())
                    .isEqualTo(200);
            assertThat(fixture.runCommand(DbLoadgen::check).checks()).hasSize(3).allMatch(CheckResult::hasPassed);
            fixture.executeSql("UPDATE {pgbench_tellers} SET <tbalance> = <tbalance> + 1 WHERE <tid> = 4");
            assertThat(fixture.runCommand(DbLoadgen::check).checks())
                    .extracting(CheckResult::hasPassed)
                    .containsExactly(true, false, true);
        }
    }

    @Test
    void preloadsBlogRowsWithDocumentedDistributions() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)
                .useBundledWorkload("blog")
                .setOption("scale", 0.2)) {
            fixture.runCommand(DbLoadgen::init);
            String indexCountQuery = "SELECT count(*) FROM pg_indexes WHERE tablename = 'blog' AND schemaname = '"
                    + fixture.getSchemaName() + "'";
            assertThat(queryNumber(fixture, indexCountQuery)).isOne();
            fixture.runCommand(DbLoadgen::preload);
            assertThat(queryNumber(fixture, indexCountQuery)).isEqualTo(2);
            Map.of(
                            "count(*)", 20_000.0,
                            "avg((userid <= 200)::int)", 0.95,
                            "avg(length(title))", 20.0,
                            "min(length(title)) + max(length(title))", 40.0,
                            "min(length(abstract)) + max(length(abstract))", 510.0,
                            "avg(length(content))", 2_000.0,
                            "avg((allowview = -100)::int)", 0.91)
                    .forEach((aggregateSql, expected) -> assertThat(Assertions.assertDoesNotThrow(
                                    () -> queryNumber(fixture, "SELECT " + aggregateSql + " FROM {blog}")))
                            .as(aggregateSql)
                            .isCloseTo(expected, withinPercentage(1.5)));
            assertThat(queryNumber(fixture, "SELECT max(length(content)) FROM {blog}"))
                    .isBetween(8_000.0, 20_000.0);
            assertThat(queryNumber(fixture, "SELECT avg((allowview = 100)::int) FROM {blog}"))
                    .isCloseTo(0.01, within(0.003));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRES", "MYSQL", "ORACLE_STAND_IN", "SQLSERVER_STAND_IN"})
    void runsAllSevenBlogScripts(TestServer server) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .useBundledWorkload("blog")
                .setOption("scale", 0.01)
                .setOption("transactions", 1_000)) {
            RunStats stats = fixture.runCommand(DbLoadgen::endToEnd).run();
            assertThat(stats.operations())
                    .hasSize(7)
                    .allSatisfy(
                            (_, scriptStats) -> assertThat(scriptStats.count()).isPositive());
            assertThat(queryNumber(fixture, "SELECT SUM(<accesscount>) FROM {blog}"))
                    .isEqualTo(stats.operations().get("update-access").count());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRES", "MYSQL"})
    void returnsMinAndMaxPerMinuteForTimeSeries(TestServer server) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                        .useBundledWorkload("timeseries")
                        .setOption("scale", 0.01);
                SessionFactory sessionFactory = fixture.createSessionFactory()) {
            assertThat(fixture.runCommand(DbLoadgen::endToEnd).run().transactionCount())
                    .isEqualTo(200);
            Workload workload = fixture.setOption("variables.hostname", "'host_000003'")
                    .setOption("variables.start_time", "'2017-01-01 00:01:30'")
                    .setOption("variables.end_time", "'2017-01-01 00:03:00'")
                    .loadWorkload();
            List<List<Double>> actualRows = new ArrayList<>();
            SingleScriptRunner.runScriptOnce(
                    sessionFactory,
                    workload,
                    workload.scriptConfig().scripts().getFirst(),
                    new QueryRowConsumer() {
                        @Override
                        public void acceptColumns(List<String> columnNames) {}

                        @Override
                        public void acceptRow(Object[] values) {
                            actualRows.add(List.of((Double) values[1], (Double) values[2]));
                        }
                    },
                    new StopSignal());
            TableRowGenerator rowGenerator = new WorkloadRowGenerators(workload)
                    .getGenerator(workload.tables().getFirst());
            // Each of the 20 hosts has one row every 10 seconds, and their rows are interleaved.
            List<List<Double>> expected = Stream.of(new int[] {9, 12}, new int[] {12, 18}, new int[] {18, 19})
                    .map(sampleRange -> IntStream.range(sampleRange[0], sampleRange[1])
                            .mapToDouble(i -> (Double) rowGenerator.generateRow(20L * i + 3)[2])
                            .summaryStatistics())
                    .map(usage -> List.of(usage.getMin(), usage.getMax()))
                    .toList();
            assertThat(actualRows).isEqualTo(expected);
        }
    }
}
