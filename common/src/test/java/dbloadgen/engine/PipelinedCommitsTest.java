package dbloadgen.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dbloadgen.DbLoadgen;
import dbloadgen.command.CommandFailedException;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.metrics.RunStats;
import dbloadgen.testing.FaultInjectingProxy;
import dbloadgen.testing.ServerChangeLog;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On PostgreSQL, transactions share round trips without a change to their contents, order, counts or latencies. */
@Timeout(90)
class PipelinedCommitsTest {
    private static final int TRANSACTION_COUNT = 1_200;

    @TempDir
    Path directory;

    private WorkloadFixture fixture;
    private FaultInjectingProxy proxy;

    @BeforeEach
    void createFixture() throws Exception {
        fixture = new WorkloadFixture(TestServer.POSTGRES)
                .defineTable(directory, "preload: 20000, updateColumns: v", """
                        columns: [{name: k, type: INT4, initializer: Sequence}, {name: v, type: INT8}]
                        keyColumns: k
                        """)
                .setOption("workerThreads", 1)
                .setOption("workerBatchSize", 4)
                .setOption("transactions", TRANSACTION_COUNT);
        proxy = new FaultInjectingProxy(TestServer.POSTGRES);
        fixture.runCommand(DbLoadgen::reset);
    }

    @AfterEach
    void closeFixture() throws Exception {
        proxy.close();
        fixture.close();
    }

    private RunStats runThroughProxy() {
        return fixture.setUrl(proxy.getUrl()).runCommand(DbLoadgen::run).run();
    }

    private List<String> readRows() throws SQLException {
        return fixture.queryColumn("SELECT k || ' ' || v FROM {t} ORDER BY k");
    }

    private List<String> readRowsOfUnpipelinedRun() throws SQLException {
        fixture.setUrl(null).setOption("pipelineDepth", 1).runCommand(DbLoadgen::reset);
        fixture.runCommand(DbLoadgen::run);
        return readRows();
    }

    /** Executes {@code statement} in each inserted row's trigger. Its sequence counts the attempts, since it is not rolled back. */
    private void createInsertTrigger(String statement) throws SQLException {
        fixture.executeSql(
                "CREATE SEQUENCE {attempts} OWNED BY {t}.k",
                "CREATE FUNCTION {on_insert}() RETURNS trigger LANGUAGE plpgsql AS $$ DECLARE attempt bigint := nextval('{attempts}'); BEGIN "
                        + statement + " RETURN NEW; END $$",
                "CREATE TRIGGER on_insert BEFORE INSERT ON {t} FOR EACH ROW EXECUTE FUNCTION {on_insert}()");
    }

    private void dropInsertTrigger() throws SQLException {
        fixture.executeSql("DROP FUNCTION {on_insert} CASCADE");
    }

    private void assertCountsMatchLog(RunStats stats, ServerChangeLog changeLog) throws Exception {
        assertThat(stats.unknownCount()).isZero();
        assertThat(stats.transactionCount()).isEqualTo(TRANSACTION_COUNT).isEqualTo(changeLog.countTransactions());
        assertThat(stats.changes()).isEqualTo(changeLog.countChangesByTable().get("t"));
    }

    @Test
    void sharesRoundTripsUnlessPipelineDepthIsOne() throws Exception {
        runThroughProxy();
        int pipelinedCount = proxy.getReplyCount();
        fixture.setOption("pipelineDepth", 1);
        runThroughProxy();
        assertThat(pipelinedCount).isLessThan(TRANSACTION_COUNT * 3 / 4);
        assertThat(proxy.getReplyCount() - pipelinedCount).isGreaterThan(TRANSACTION_COUNT);
    }

    @Test
    void recordsEachTransactionsOwnLatency() throws Exception {
        createInsertTrigger("PERFORM pg_sleep(CASE attempt WHEN 600 THEN 1 ELSE 0 END);");
        proxy.delayReplies(Duration.ofMillis(10));
        LatencyStats latency = runThroughProxy().latency();
        dropInsertTrigger();
        assertThat(latency.p50()).as("includes the round trip").isGreaterThanOrEqualTo(10);
        assertThat(latency.max()).isGreaterThanOrEqualTo(1_000);
        assertThat(latency.p999())
                .as("excludes the slow transaction in the same round trip")
                .isLessThan(1_000);
    }

    /** The larger depth exceeds the number of statements after which the driver reads replies on its own. */
    @ParameterizedTest
    @ValueSource(ints = {32, 1_000})
    void retriesInOrderAfterErrorInMiddleOfRoundTrip(int pipelineDepth) throws Exception {
        createInsertTrigger("IF attempt % 197 = 0 THEN RAISE serialization_failure; END IF;");
        try (ServerChangeLog changeLog = new ServerChangeLog(TestServer.POSTGRES, fixture)) {
            fixture.setOption("pipelineDepth", pipelineDepth);
            RunStats stats = runThroughProxy();
            assertThat(stats.retryCount()).isEqualTo(6);
            assertCountsMatchLog(stats, changeLog);
        }
        dropInsertTrigger();
        assertThat(readRows()).isEqualTo(readRowsOfUnpipelinedRun());
    }

    @Test
    void countsCommitsBeforeFatalErrorAndExecutesNoneAfterIt() throws Exception {
        createInsertTrigger("IF attempt = 500 THEN PERFORM current_setting('missing'); END IF;");
        try (ServerChangeLog changeLog = new ServerChangeLog(TestServer.POSTGRES, fixture)) {
            RunStats stats = catchThrowableOfType(CommandFailedException.class, this::runThroughProxy)
                    .getPartialResult()
                    .run();
            assertThat(stats.changes())
                    .isEqualTo(changeLog.countChangesByTable().get("t"));
            assertThat(stats.changes().inserts()).isBetween(496L, 499L);
            assertThat(stats.unknownCount()).isZero();
        }
        dropInsertTrigger();
    }

    @Test
    void resolvesEachInDoubtCommitWhenSessionEndsInMiddleOfRoundTrip() throws Exception {
        createInsertTrigger("IF attempt % 197 = 0 THEN PERFORM pg_terminate_backend(pg_backend_pid()); END IF;");
        try (ServerChangeLog changeLog = new ServerChangeLog(TestServer.POSTGRES, fixture)) {
            RunStats stats = WorkloadFixture.runWithMidRunAction(
                            fixture.setUrl(proxy.getUrl()).createOptions(),
                            DbLoadgen::run,
                            _ -> proxy.injectFault(FaultInjectingProxy.Fault.REPLY_LOST))
                    .run();
            assertThat(stats.outages()).hasSizeGreaterThanOrEqualTo(1);
            assertCountsMatchLog(stats, changeLog);
        }
        dropInsertTrigger();
        assertThat(readRows()).isEqualTo(readRowsOfUnpipelinedRun());
    }

    @Test
    void recordsWaitAndUnknownCommitsWhenNoReplyArrives() {
        fixture.setUrl(proxy.getUrl()).setOption("transactions", 1_000_000).setOption("duration", "2s");
        RunStats stats = catchThrowableOfType(
                        CommandFailedException.class,
                        () -> fixture.runWithMidRunAction(DbLoadgen::run, _ -> proxy.dropTraffic()))
                .getPartialResult()
                .run();
        assertThat(stats.latency().max()).isGreaterThan(3_000);
        assertThat(stats.unknownCount()).isBetween(1L, 32L);
    }
}
