package dbloadgen.lag;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dbloadgen.DbLoadgen;
import dbloadgen.config.Options;
import dbloadgen.metrics.LatencyStats;
import dbloadgen.report.CheckResult;
import dbloadgen.report.Result;
import dbloadgen.testing.ExtendedCases;
import dbloadgen.testing.FaultInjectingProxy;
import dbloadgen.testing.ReplicatedPair;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.UsesReplicatedPair;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replicates each table through a subscription of its own, as pipelines with a topic or a task for each table do. */
@Timeout(120)
@UsesReplicatedPair
class TableLagTest {
    private static final String TABLE_YAML =
            "columns: [{name: k, type: INT8, initializer: Sequence}, {name: v, type: INT8}, {name: flag, type: BOOLEAN}]\nkeyColumns: k\n";

    @TempDir
    Path directory;

    private ReplicatedPair pair;
    private final List<FaultInjectingProxy> proxies = new ArrayList<>();

    @BeforeEach
    void startServers() throws Exception {
        pair = new ReplicatedPair(TestServer.POSTGRES);
    }

    @AfterEach
    void stopServers() throws Exception {
        for (FaultInjectingProxy proxy : proxies) {
            proxy.close();
        }
        pair.close();
    }

    /** Creates tables with equal rows on both servers. {@code entries} has the other keys of each table's entry. */
    private Options.Builder createTables(Map<String, String> entries) throws Exception {
        StringBuilder workload =
                new StringBuilder("schema: app\nseed: 1\nallTablesAllThreads: true\nworkerThreads: 2\ntables:\n");
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            workload.append("  - {name: %s, %s}\n".formatted(entry.getKey(), entry.getValue()));
            Files.writeString(
                    Files.createDirectories(directory.resolve("w")).resolve(entry.getKey() + ".yml"), TABLE_YAML);
        }
        Files.writeString(directory.resolve("w.yml"), workload);
        Options.Builder options = pair.createOptions("w").datasetDir(directory);
        for (String side : List.of("replica", "source")) {
            ReplicatedPair.runCommand(options.connectionName(side), DbLoadgen::reset);
        }
        return options;
    }

    private void subscribe(String table, int delayMillis) throws Exception {
        FaultInjectingProxy proxy = new FaultInjectingProxy(TestServer.POSTGRES, pair.getSourcePort());
        proxies.add(proxy);
        pair.executeOnSource("CREATE PUBLICATION " + table + " FOR TABLE app." + table);
        pair.executeOnReplica("CREATE SUBSCRIPTION " + table + " CONNECTION 'host=127.0.0.1 port=" + proxy.getPort()
                + " dbname=postgres user=dbloadgen password=dbloadgen' PUBLICATION " + table
                + " WITH (copy_data = false)");
        while (pair.querySource("SELECT 1 FROM pg_stat_replication WHERE state = 'streaming' AND application_name = '"
                        + table + "'")
                .isEmpty()) {
            Thread.sleep(50);
        }
        proxy.delayReplies(Duration.ofMillis(delayMillis));
    }

    private void slowDownReplica(String table) throws Exception {
        pair.executeOnReplica(
                "CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.01); RETURN NULL; END'",
                "CREATE TRIGGER pause AFTER INSERT OR UPDATE OR DELETE ON app." + table
                        + " FOR EACH ROW EXECUTE FUNCTION pause()",
                "ALTER TABLE app." + table + " ENABLE REPLICA TRIGGER pause");
    }

    private void assertTableIsEqual(String table) throws Exception {
        String query = "SELECT md5(string_agg(t::text, ',' ORDER BY k)) FROM app." + table + " t";
        assertThat(pair.queryReplica(query)).isEqualTo(pair.querySource(query));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keepsInvariantOnTargetOnlyIfOneSubscriptionHasAllTables(boolean hasOneSubscription) throws Exception {
        Options.Builder options = createTables(Map.of("debits", "preload: 0", "credits", "preload: 0"));
        Files.writeString(directory.resolve("w.yml"), """
            scripts:
              - name: transfer
                sql: |
                  \\set k random(1, 2000000000)
                  BEGIN;
                  INSERT INTO debits (k) VALUES (:k);
                  INSERT INTO credits (k) VALUES (:k);
                  COMMIT;
            checks:
              - name: balanced
                every: 100ms
                sql: |
                  SELECT count(*) AS n FROM debits \\gset
                  SELECT 1 FROM pg_sleep(0.02) sleep WHERE sleep::text = 'x';
                  SELECT count(*) FROM credits HAVING count(*) <> :n;
            """, StandardOpenOption.APPEND);
        subscribe("debits", 0);
        if (hasOneSubscription) {
            pair.executeOnSource("ALTER PUBLICATION debits ADD TABLE app.credits");
            pair.executeOnReplica("ALTER SUBSCRIPTION debits REFRESH PUBLICATION WITH (copy_data = false)");
        } else {
            subscribe("credits", 200);
        }

        Result result = ReplicatedPair.runCommand(
                options.set("checkTarget", "true").set("rate", "200").set("duration", "1s"), DbLoadgen::run);

        assertThat(result.checks())
                .extracting(CheckResult::name, CheckResult::hasPassed)
                .containsExactly(
                        tuple("balanced on the source", true), tuple("balanced on the target", hasOneSubscription));
        assertThat(result.getExitCode()).isEqualTo(hasOneSubscription ? 0 : 3);
    }

    @Test
    void measuresEachTablesDelayWithoutHeartbeat() throws Exception {
        Options.Builder options = createTables(Map.of(
                "fast",
                "preload: 1000, updateColumns: v",
                "hot",
                "preload: 4, updateColumns: v, operationPct: {insert: 0, update: 100, delete: 0}",
                "slow",
                "preload: 1000, updateColumns: v"));
        subscribe("fast", 0);
        subscribe("hot", 500);
        subscribe("slow", 2_000);
        options.set("workerBatchSize", "5")
                .set("rate", "600")
                .set("duration", "3s")
                .set("thresholds.maxLag", "1s");
        // The second run has the same seed, and must not mistake the first run's values for its own.
        for (int runNumber = 1; runNumber <= 2; runNumber++) {
            Result result = ReplicatedPair.runCommand(options, DbLoadgen::run);
            Map<String, LatencyStats> lagByTable = result.lag().latencyByTable();
            assertThat(lagByTable.get("fast").p50()).isLessThan(100);
            assertThat(lagByTable.get("hot").min()).isGreaterThan(150);
            assertThat(lagByTable.get("hot").p50()).isBetween(490.0, 600.0);
            assertThat(lagByTable.get("slow").p50()).isBetween(1_990.0, 2_150.0);
            assertThat(result.lag().findBottleneck()).contains("slow");
            assertThat(result.lag().heartbeatLatency()).isNull();
            assertThat(result.checks())
                    .extracting(CheckResult::name, CheckResult::hasPassed)
                    .containsExactly(tuple("maxLag", false));
            assertTableIsEqual("slow");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "v | operationPct | {insert: 25, update: 50, delete: 25} | false",
                "v | scripts | [{name: add, sql: 'UPDATE orders SET v = v / 2 WHERE k = (SELECT floor(random() * 2000)::int)'}] | true"
            })
    @ExtendedCases({
        "v | operationPct | {insert: 0, update: 0, delete: 100} | false",
        "flag | operationPct | {insert: 0, update: 100, delete: 0} | true"
    })
    void waitsForSlowTableAlthoughHeartbeatIsFast(String updateColumn, String key, String value, boolean usesHeartbeat)
            throws Exception {
        Options.Builder options = createTables(Map.of("orders", "preload: 2000, updateColumns: " + updateColumn));
        subscribe("orders", 0);
        subscribe("dbloadgen_heartbeat", 0);
        slowDownReplica("orders");

        if (!key.equals("scripts")) {
            options.set("workerBatchSize", "1");
        }

        Result result = ReplicatedPair.runCommand(
                options.set(key, value)
                        .set("rate", "300")
                        .set("transactions", "360")
                        .set("thresholds.maxLag", "1s"),
                DbLoadgen::run);

        assertTableIsEqual("orders");
        assertThat(result.lag().heartbeatLatency() != null).isEqualTo(usesHeartbeat);
        assertThat(result.lag().getLatency().max()).isGreaterThan(1_500);
        assertThat(result.checks())
                .extracting(CheckResult::name, CheckResult::hasPassed)
                .containsExactly(tuple("maxLag", false));
    }

    @Test
    void catchesUpWhenTriggerOnSourceRewritesSampledValues() throws Exception {
        Options.Builder options = createTables(Map.of("orders", "preload: 500, updateColumns: v"));
        subscribe("orders", 0);
        pair.executeOnSource(
                "CREATE FUNCTION rewrite() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.v = NEW.v / 2; RETURN NEW; END'",
                "CREATE TRIGGER rewrite BEFORE UPDATE ON app.orders FOR EACH ROW EXECUTE FUNCTION rewrite()");

        Result result = ReplicatedPair.runCommand(
                options.set("workerBatchSize", "1")
                        .set("rate", "300")
                        .set("duration", "2s")
                        .set("target.wait", "10s")
                        .set("thresholds.maxLag", "450ms"),
                DbLoadgen::run);

        assertThat(result.checks())
                .extracting(CheckResult::name, CheckResult::hasPassed)
                .containsExactly(tuple("maxLag", true));
    }

    @ParameterizedTest
    @ValueSource(strings = "v, flag")
    @ExtendedCases("flag")
    void measuresStallOfTableWhoseUpdatesShowOnlyInFlag(String updateColumns) throws Exception {
        Options.Builder options = createTables(Map.of(
                "orders",
                "preload: 5000, updateColumns: '" + updateColumns
                        + "', operationPct: {insert: 0, update: 100, delete: 0}"));
        subscribe("orders", 0);
        subscribe("dbloadgen_heartbeat", 0);
        pair.executeOnSource(
                "CREATE FUNCTION rewrite() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.v = NEW.v / 2; RETURN NEW; END'",
                "CREATE TRIGGER rewrite BEFORE UPDATE ON app.orders FOR EACH ROW EXECUTE FUNCTION rewrite()");

        Result result = WorkloadFixture.runWithMidRunAction(
                options.set("workerBatchSize", "1").set("rate", "100").set("duration", "4s"), DbLoadgen::run, _ -> {
                    pair.executeOnReplica("ALTER SUBSCRIPTION orders DISABLE");
                    Thread.sleep(3_000);
                    pair.executeOnReplica("ALTER SUBSCRIPTION orders ENABLE");
                });

        assertThat(result.lag().latencyByTable().get("orders").max()).isGreaterThan(1_800);
    }

    @Test
    void awaitsOnlyWhatVerifyCompares() throws Exception {
        String entry = "preload: 500, updateColumns: v";
        Options.Builder options = createTables(Map.of("masked", entry, "filtered", entry, "omitted", entry))
                .set("workerBatchSize", "3")
                .set("rate", "300")
                .set("duration", "1s")
                .set("target.wait", "10s")
                .set("verify.ignoreColumns", "masked.v")
                .set("verify.excludeTables", "omitted")
                .set("verify.where.filtered", "k < 250");
        subscribe("masked", 0);
        subscribe("filtered", 0);
        pair.executeOnSource("ALTER PUBLICATION filtered SET TABLE app.filtered WHERE (k < 250)");
        pair.executeOnReplica(
                "CREATE FUNCTION mask() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.v = 0; RETURN NEW; END'",
                "CREATE TRIGGER mask BEFORE INSERT OR UPDATE ON app.masked FOR EACH ROW EXECUTE FUNCTION mask()",
                "ALTER TABLE app.masked ENABLE REPLICA TRIGGER mask");

        Result result = ReplicatedPair.runCommand(options, DbLoadgen::run);
        assertThat(result.checks()).isEmpty();
        assertThat(result.lag().latencyByTable()).containsKey("masked").doesNotContainKey("omitted");

        assertThat(ReplicatedPair.runCommand(
                                options.set("verify.ignoreColumns", "masked.flag")
                                        .set("target.wait", "500ms"),
                                DbLoadgen::run)
                        .checks())
                .extracting(CheckResult::name, CheckResult::hasPassed)
                .containsExactly(tuple("catch-up", false));
    }

    @Test
    void failsCatchUpWhenDeletedRowsAreAbsentFromEmptyTarget() throws Exception {
        Options.Builder options = createTables(
                Map.of("orders", "preload: 500, updateColumns: v, operationPct: {insert: 0, update: 0, delete: 100}"));
        pair.executeOnReplica("TRUNCATE app.orders");

        Result result = ReplicatedPair.runCommand(
                options.set("rate", "100").set("duration", "1s").set("target.wait", "1s"), DbLoadgen::run);

        assertThat(result.checks())
                .extracting(CheckResult::name, CheckResult::hasPassed)
                .containsExactly(tuple("catch-up", false));
    }
}
