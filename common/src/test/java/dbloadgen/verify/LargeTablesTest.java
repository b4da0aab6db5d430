package dbloadgen.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dbloadgen.DbLoadgen;
import dbloadgen.config.Options;
import dbloadgen.config.VerifyOptions;
import dbloadgen.report.Result;
import dbloadgen.testing.ReplicatedPair;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Covers the paths that depend on a table's size, and a source that is being written. */
@Timeout(120)
class LargeTablesTest {
    private static WorkloadFixture createTable(String keyType, String keyExpression, int rowCount) throws SQLException {
        return new WorkloadFixture(TestServer.POSTGRES)
                .createUserTables(
                        "CREATE TABLE {t} (k " + keyType + ", n int, v bigint, w bigint)",
                        "INSERT INTO {t} SELECT " + keyExpression + ", n, n, -n FROM generate_series(1, " + rowCount
                                + ") n",
                        "ALTER TABLE {t} ADD PRIMARY KEY (k)",
                        "ANALYZE {t}");
    }

    private static List<Long> countDifferences(WorkloadFixture source, WorkloadFixture target) {
        return SchemaVerifyTest.summarizeCounts(SchemaVerifyTest.verifySchema(
                        SchemaVerifyTest.createOptions(TestServer.POSTGRES, source, target)))
                .get("t");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "int | n - 500000 | 1100000",
                "bigint | CASE n WHEN 1 THEN -9223372036854775808 WHEN 2 THEN 9223372036854775807 ELSE n END | 60000",
                "uuid | md5(n::text)::uuid | 60000"
            })
    void countsScatteredSwappedAndUniversalDifferencesExactly(String keyType, String keyExpression, int rowCount)
            throws Exception {
        try (WorkloadFixture source = createTable(keyType, keyExpression, rowCount);
                WorkloadFixture target = createTable(keyType, keyExpression, rowCount)) {
            target.executeSql(
                    "UPDATE {t} SET v = CASE n WHEN 1 THEN 2 WHEN 2 THEN 1 WHEN 10 THEN 11 WHEN 11 THEN 10 WHEN 20 THEN w WHEN 30 THEN v # 4294967297 END, w = CASE n WHEN 20 THEN v ELSE w END WHERE n IN (1, 2, 10, 11, 20, 30, 40)",
                    "DELETE FROM {t} WHERE n IN (50, " + rowCount / 2 + ")");
            source.executeSql("DELETE FROM {t} WHERE n = " + rowCount);
            assertThat(countDifferences(source, target)).containsExactly(rowCount - 1L, 2L, 1L, 7L);

            target.executeSql("ALTER TABLE {t} DROP w, ADD w bigint DEFAULT 1");
            assertThat(countDifferences(source, target)).containsExactly(rowCount - 1L, 2L, 1L, rowCount - 3L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT 1", "ALTER TABLE {t} DROP CONSTRAINT t_pkey"})
    void tellsWrongRowFromDelayedAndChangingRows(String sourceSetupSql) throws Exception {
        try (WorkloadFixture source = createTable("int", "n", 100);
                WorkloadFixture target = createTable("int", "n", 100)) {
            source.executeSql(sourceSetupSql, "UPDATE {t} SET v = 0 WHERE k IN (1, 2, 3)");
            AtomicBoolean finished = new AtomicBoolean();
            FutureTask<Void> writer = new FutureTask<>(() -> {
                for (int tick = 0; !finished.get(); tick++) {
                    source.executeSql("UPDATE {t} SET v = v - 1 WHERE k = 3");
                    target.executeSql("UPDATE {t} SET v = 0 WHERE k = 2 AND " + (tick == 40));
                    Thread.sleep(20);
                }
                return null;
            });
            Thread.ofVirtual().start(writer);
            Options.Builder options = SchemaVerifyTest.createOptions(TestServer.POSTGRES, source, target);

            VerifyResult.TableResult live = SchemaVerifyTest.verifySchema(
                            options.set("verify.live", "true").set("target.wait", "3s"))
                    .resultsByTable()
                    .get("t");
            Result notLive = ReplicatedPair.runCommand(
                    options.set("verify.live", "false").set("target.wait", "0s"), DbLoadgen::verify);

            VerifyResult onlyStalledRows = SchemaVerifyTest.verifySchema(options.set("verify.live", "true")
                    .set("target.wait", "300ms")
                    .setOption(VerifyOptions.WHERE, "t:k = 3"));

            finished.set(true);
            writer.get();
            assertThat(onlyStalledRows.isEqual()).isFalse();
            boolean hasKey = sourceSetupSql.equals("SELECT 1");
            assertThat(live.sampleDifferences())
                    .filteredOn(difference -> difference.kind() != RowDifference.Kind.EXTRA)
                    .singleElement()
                    .extracting(RowDifference::key)
                    .asString()
                    .startsWith("k=1");
            assertThat(live.inFlightCount()).isEqualTo(hasKey ? 1 : 0);
            assertThat(notLive.notes()).singleElement().asString().contains("--live");
        }
    }
}
