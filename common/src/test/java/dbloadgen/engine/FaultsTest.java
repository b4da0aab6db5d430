package dbloadgen.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dbloadgen.DbLoadgen;
import dbloadgen.command.CommandFailedException;
import dbloadgen.command.ProgressListener;
import dbloadgen.metrics.LostCommits;
import dbloadgen.metrics.Outage;
import dbloadgen.metrics.RateStats;
import dbloadgen.metrics.RunStats;
import dbloadgen.report.Result;
import dbloadgen.testing.ExtendedCases;
import dbloadgen.testing.FaultInjectingProxy;
import dbloadgen.testing.ServerChangeLog;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** After each injected fault, the reported counts must match the server's change log. */
@Timeout(90)
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MYSQL"})
class FaultsTest {
    private static final String TABLE_YAML = """
            columns: [{name: k, type: INT4, initializer: Sequence}, {name: v, type: INT8}, {name: flag, type: BOOLEAN}]
            keyColumns: k
            """;

    @Parameter
    TestServer server;

    @TempDir
    Path directory;

    private WorkloadFixture fixture;
    private ServerChangeLog changeLog;

    private WorkloadFixture createPreloadedFixture(int rowCount, String updateColumns) throws Exception {
        fixture = new WorkloadFixture(server)
                .defineTable(directory, "preload: " + rowCount + ", updateColumns: " + updateColumns, TABLE_YAML);
        fixture.setOption("workerThreads", 4).setOption("workerBatchSize", 8).runCommand(DbLoadgen::reset);
        changeLog = new ServerChangeLog(server, fixture);
        return fixture;
    }

    @AfterEach
    void restartServerAndCleanUp() throws Exception {
        try (WorkloadFixture closedFixture = fixture;
                ServerChangeLog closedChangeLog = changeLog) {
            server.runServerScript("start");
        }
    }

    private RunStats assertCountsMatchLog(Result result) throws Exception {
        assertThat(result.run().unknownCount()).isZero();
        assertThat(result.run().getLostCommits()).isEqualTo(LostCommits.NONE);
        assertThat(result.run().changes())
                .isEqualTo(changeLog.countChangesByTable().get("t"));
        return result.run();
    }

    private static CommandFailedException catchCommandFailure(Supplier<Result> command) {
        return catchThrowableOfType(CommandFailedException.class, command::get);
    }

    @ParameterizedTest
    @ValueSource(strings = "crash")
    @ExtendedCases("shutdown")
    void reconnectsAllWorkersAfterRestart(String stopCommand) throws Exception {
        createPreloadedFixture(500, "v").setOption("transactions", 3_000).setOption("workerBatchSleep", 1);
        RunStats stats = assertCountsMatchLog(fixture.runWithMidRunAction(DbLoadgen::run, _ -> {
            server.runServerScript(stopCommand);
            server.runServerScript("start");
        }));
        assertThat(stats.changes().getTotal()).isEqualTo(24_000);
        assertThat(stats.outages()).singleElement().satisfies(outage -> {
            assertThat(outage.lostConnections()).isEqualTo(4);
            assertThat(outage.seconds()).isPositive();
            assertThat(outage.recoverySeconds()).isNotNull();
            assertThat(stats.latency().max()).isGreaterThan(outage.seconds() * 990);
        });
    }

    @Test
    void failsWithStatsAfterReconnectTimeout() throws Exception {
        createPreloadedFixture(500, "v").setOption("reconnectTimeout", "500ms");
        CommandFailedException failure = catchCommandFailure(
                () -> fixture.runWithMidRunAction(DbLoadgen::run, _ -> server.runServerScript("crash")));
        server.runServerScript("start");
        RunStats stats = failure.getPartialResult().run();
        assertThat(failure).hasMessageContaining("reconnectTimeout of 500ms");
        assertThat(stats.outages()).singleElement().returns(null, Outage::recoverySeconds);
        long reportedChanges = stats.changes().getTotal();
        assertThat(changeLog.countChangesByTable().get("t").getTotal())
                .isBetween(reportedChanges, reportedChanges + 8 * stats.unknownCount());
    }

    private void killNewestConnection() throws Exception {
        String killStatementQuery = server == TestServer.POSTGRES
                ? "SELECT 'SELECT pg_terminate_backend(' || pid || ')' FROM pg_stat_activity WHERE application_name = 'dbloadgen' ORDER BY backend_start DESC"
                : "SELECT CONCAT('KILL ', id) FROM information_schema.processlist ORDER BY id DESC";
        fixture.executeSql(fixture.queryColumn(killStatementQuery).getFirst());
    }

    @Test
    void replacesKilledConnectionAfterOtherWorkersHaveMadeAllTransactions() throws Exception {
        createPreloadedFixture(500, "v").setOption("transactions", 600).setOption("workerBatchSleep", 5);
        try (FaultInjectingProxy proxy = new FaultInjectingProxy(server)) {
            fixture.setUrl(proxy.getUrl());
            RunStats stats = assertCountsMatchLog(fixture.runWithMidRunAction(DbLoadgen::run, _ -> {
                proxy.setRefusingConnections(true);
                killNewestConnection();
                Thread.sleep(2_500);
                proxy.setRefusingConnections(false);
            }));
            assertThat(stats.transactionCount()).isEqualTo(600);
            assertThat(stats.outages()).singleElement().returns(1, Outage::lostConnections);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "REPLY_LOST, v, 50, 8",
        "REPLY_LOST, flag, 100, 1",
        "REPLY_LOST, k, 100, 3",
        "REQUEST_LOST, v, 50, 8",
        "REQUEST_LATE, v, 100, 4"
    })
    @ExtendedCases({"REPLY_LOST | v | 100 | 1", "REPLY_LOST | flag | 50 | 8", "REQUEST_LOST | flag | 100 | 1"})
    void resolvesInDoubtCommits(FaultInjectingProxy.Fault fault, String updateColumn, int updatePercent, int batchSize)
            throws Exception {
        createPreloadedFixture(2_000, updateColumn)
                .setOperationMix((100 - updatePercent) / 2, updatePercent, (100 - updatePercent) / 2);
        try (FaultInjectingProxy proxy = new FaultInjectingProxy(server)) {
            fixture.setUrl(proxy.getUrl())
                    .setOption("workerBatchSize", batchSize)
                    .setOption("transactions", 400)
                    .setOption("workerBatchSleep", 4);
            RunStats stats =
                    assertCountsMatchLog(fixture.runWithMidRunAction(DbLoadgen::run, _ -> proxy.injectFault(fault)));
            assertThat(stats.errorsByKind().get("connection")).isPositive();
            assertThat(stats.errorsByKind()).containsOnlyKeys("connection");
            assertThat(stats.transactionCount()).isEqualTo(400);
        }
    }

    @Test
    void endsOnScheduleWhenTrafficIsDropped() throws Exception {
        createPreloadedFixture(500, "v").setOption("duration", "1s").setOption("pipelineDepth", 1);
        try (FaultInjectingProxy proxy = new FaultInjectingProxy(server)) {
            fixture.setUrl(proxy.getUrl());
            RunStats stats = catchCommandFailure(
                            () -> fixture.runWithMidRunAction(DbLoadgen::run, _ -> proxy.dropTraffic()))
                    .getPartialResult()
                    .run();
            assertThat(stats.latency().max()).isGreaterThan(3_000);
            assertThat(stats.unknownCount()).isEqualTo(4);
            long reportedChanges = stats.changes().getTotal();
            assertThat(changeLog.countChangesByTable().get("t").getTotal())
                    .isBetween(reportedChanges, reportedChanges + 8 * stats.unknownCount());
        }
    }

    @Test
    void includesStallInLatencyOfOverdueTransactions() throws Exception {
        createPreloadedFixture(8, "v")
                .setOperationMix(0, 100, 0)
                .setOption("rate", 400)
                .setOption("workerBatchSize", 2)
                .setOption("duration", "3s");
        RunStats stats = assertCountsMatchLog(fixture.runWithMidRunAction(DbLoadgen::run, _ -> {
            try (Connection lockHolder = server.getCredentials().openConnection()) {
                lockHolder.setAutoCommit(false);
                lockHolder.createStatement().execute(fixture.expandSql("SELECT * FROM {t} FOR UPDATE"));
                Thread.sleep(1_200);
            }
        }));
        assertThat(stats.latency().max()).isGreaterThan(1_150);
        assertThat(stats.latency().p95()).isGreaterThan(900);
        assertThat(stats.serviceTime().p95()).isLessThan(stats.latency().p95() / 2);
        assertThat(stats.rateStats().bottleneck()).isEqualTo(RateStats.Bottleneck.DATABASE);
    }

    @ParameterizedTest
    @CsvSource("0, 1000")
    @ExtendedCases("10 | 100")
    void runsSixtyFourWorkersOnTenRowsWithoutErrors(int sharedKeyCount, int transactionCount) throws Exception {
        createPreloadedFixture(10, "v")
                .setOption("workerThreads", 64)
                .setOption("sharedKeys", sharedKeyCount)
                .setOption("transactions", transactionCount);
        RunStats stats = assertCountsMatchLog(
                fixture.setOption("workerBatchSize", sharedKeyCount > 0 ? 1 : 8).runCommand(DbLoadgen::run));
        assertThat(stats.transactionCount()).isEqualTo(transactionCount);
        assertThat(stats.countErrors()).isZero();
    }

    @Test
    void retriesConflictsOnSharedKeys() throws Exception {
        createPreloadedFixture(6, "v")
                .setOperationMix(0, 100, 0)
                .setOption("sharedKeys", 6)
                .setOption("statementMode", "single");
        fixture.setOption("workerThreads", 2).setOption("workerBatchSize", 12).setOption("duration", "2500ms");
        assertThat(assertCountsMatchLog(fixture.runCommand(DbLoadgen::run)).errorsByKind())
                .containsOnlyKeys("conflict");
    }

    @Test
    void failsBeforeWritingWhenConnectionLimitIsExceeded() throws Exception {
        createPreloadedFixture(10, "v").setOption("workerThreads", 400);
        assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::run)).hasMessageContaining("Use fewer threads");
        assertThat(changeLog.countChangesByTable()).isEmpty();
    }

    @Test
    void excludesExternallyDeletedRowsFromCounts() throws Exception {
        createPreloadedFixture(2_000, "v")
                .setOperationMix(0, 100, 0)
                .setOption("transactions", 3_000)
                .setOption("workerBatchSleep", 1);
        Result result = fixture.runWithMidRunAction(DbLoadgen::run, _ -> {
            for (int key = 0; key < 2_000; key += 20) {
                fixture.executeSql("DELETE FROM {t} WHERE <k> = " + key);
            }
        });
        assertThat(result.run().changes().updates())
                .isLessThan(24_000)
                .isEqualTo(changeLog.countChangesByTable().get("t").updates());
    }

    @Test
    void failsWhenTableIsDropped() throws Exception {
        createPreloadedFixture(500, "v");
        assertCountsMatchLog(catchCommandFailure(
                        () -> fixture.runWithMidRunAction(DbLoadgen::run, _ -> fixture.executeSql("DROP TABLE {t}")))
                .getPartialResult());
    }

    @Test
    void stopsAllPreloadThreadsWhenOneFails() throws Exception {
        createPreloadedFixture(0, "v").setOption("tables.t.preload", 5_000_000).setOption("preloadBatchSize", 1_000);
        // The error is not a rejection of the row, which would be skipped.
        fixture.executeSql(
                server == TestServer.POSTGRES
                        ? "ALTER TABLE {t} ADD CHECK (current_setting(CASE WHEN k = 5500 THEN 'missing' ELSE 'port' END) <> '')"
                        : "CREATE TRIGGER " + fixture.getSchemaName()
                                + ".fail BEFORE INSERT ON {t} FOR EACH ROW IF NEW.k = 5500 THEN CALL missing(); END IF");
        RunStats preloadStats = catchCommandFailure(() -> fixture.runCommand(DbLoadgen::preload))
                .getPartialResult()
                .preload();
        assertThat(preloadStats.changes().inserts()).isBetween(4_000L, 1_000_000L);
        assertThat(preloadStats.changesByTable()).isEqualTo(changeLog.countChangesByTable());
    }

    @Test
    void completesPreloadDespiteLostReplies() throws Exception {
        createPreloadedFixture(0, "v").setOption("tables.t.preload", 15_000).setOption("preloadBatchSize", 10);
        try (FaultInjectingProxy proxy = new FaultInjectingProxy(server);
                DbLoadgen loadgen = new DbLoadgen(
                        fixture.setUrl(proxy.getUrl()).createOptions().build(), new ProgressListener() {
                            @Override
                            public void onPreloadProgress(RunStats currentStats, double fraction) {
                                proxy.injectFault(FaultInjectingProxy.Fault.REPLY_LOST);
                            }
                        })) {
            RunStats preloadStats = loadgen.preload().preload();
            assertThat(preloadStats.outages()).isNotEmpty();
            assertThat(preloadStats.changes().inserts()).isEqualTo(15_000).isEqualTo(fixture.countRows("t"));
        }
    }
}
