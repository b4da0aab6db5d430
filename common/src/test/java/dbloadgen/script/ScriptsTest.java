package dbloadgen.script;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dbloadgen.DbLoadgen;
import dbloadgen.command.CommandFailedException;
import dbloadgen.config.Options;
import dbloadgen.metrics.ChangeCounts;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.BadInputException;
import dbloadgen.testing.ReplicatedPair;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class ScriptsTest {
    private static final String TABLE_YAML =
            "columns: [{name: k, type: INT4, initializer: Sequence}, {name: n, type: INT8, initializer: 'Literal,0'},"
                    + " {name: s, type: VARCHAR(60)}]\nkeyColumns: k";

    @TempDir
    Path tempDirectory;

    private WorkloadFixture createFixture(TestServer server, String script) throws Exception {
        WorkloadFixture fixture = new WorkloadFixture(server)
                .defineTable(tempDirectory, "preload: 3", TABLE_YAML)
                .setOption("scripts", "[one]");
        Files.writeString(tempDirectory.resolve("w/one.sql"), script);
        return fixture;
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRES", "MYSQL", "MARIADB"})
    void runsPortableScriptAndCountsOnlyCommittedRows(TestServer server) throws Exception {
        try (WorkloadFixture fixture =
                createFixture(server, "\uFEFF" + """
                -- :nothing; here
                \\set text :text
                \\set step 1 + \\
                  1
                BEGIN;
                UPDATE t SET n = n + :step, s = :text WHERE k = 1; /* ; :no */
                SAVEPOINT a;
                DELETE FROM t WHERE k = 2;
                ROLLBACK TO SAVEPOINT a;
                SELECT n AS total FROM t WHERE k = 1 \\gset my_
                \\if :my_total > 4
                  UPDATE t SET n = n + 1, s = ':kept; it''s' WHERE k = 2;
                \\elif :my_total = 4
                  \\sleep 1 ms
                \\else
                  UPDATE t SET n = :my_total WHERE k = 3;
                \\endif
                END;
                BEGIN; DELETE FROM t; ROLLBACK;
                """.replace("\n", server == TestServer.H2 ? "\r" : "\r\n"))) {
            RunStats stats = fixture.setOption("variables.text", "x'); DROP TABLE t; --\\")
                    .setOption("workerThreads", 1)
                    .setOption("transactions", 5)
                    .runCommand(DbLoadgen::endToEnd)
                    .run();
            assertThat(fixture.queryColumn("SELECT <n> FROM {t} ORDER BY <k>")).containsExactly("10", "3", "2");
            assertThat(fixture.queryColumn("SELECT <s> FROM {t} WHERE <k> < 3 ORDER BY <k>"))
                    .containsExactly("x'); DROP TABLE t; --\\", ":kept; it's");
            assertThat(stats.changesByTable()).isEqualTo(Map.of("t", new ChangeCounts(0, 9, 0)));
            assertThat(stats.operations().get("one").count()).isEqualTo(5);
        }
    }

    @Test
    void preservesPostgresSyntax() throws Exception {
        try (WorkloadFixture fixture = createFixture(TestServer.POSTGRES, """
                \\set i 2
                \\set big 5000000000
                \\set when generate('RandomDate')
                SET statement_timeout = :big_enough;
                \\startpipeline
                DO $x$ BEGIN UPDATE t SET n = 7 WHERE k = 3; END $x$;
                UPDATE t SET s = (ARRAY['a', 'b', 'c'])[k:k]::text || (ARRAY['d', 'e'])[:i] || repeat(E'\\'', :i)
                  || ('{"a": 1}'::jsonb ? 'a')::text, n = :big WHERE k = 1 AND :when < now();
                \\endpipeline
                """)) {
            fixture.setOption("variables.big_enough", 9_000)
                    .setOption("transactions", 9)
                    .runCommand(DbLoadgen::endToEnd);
            assertThat(fixture.queryColumn("SELECT n || ' ' || s FROM {t} WHERE k = 1"))
                    .containsExactly("5000000000 {a}e''true");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void retriesOnlyUncommittedStatementsAfterDeadlock(TestServer server) throws Exception {
        try (WorkloadFixture fixture = createFixture(server, """
                UPDATE t SET n = n + 1 WHERE k = 3;
                BEGIN;
                UPDATE t SET n = n + 1 WHERE k = 1 + :client_id;
                \\sleep 300 ms
                UPDATE t SET n = n + 1 WHERE k = 2 - :client_id;
                COMMIT;
                """)) {
            RunStats stats = fixture.setOption("transactions", 2)
                    .runCommand(DbLoadgen::endToEnd)
                    .run();
            assertThat(stats.retryCount()).isPositive();
            assertThat(fixture.queryColumn("SELECT <n> FROM {t}")).containsExactly("2", "2", "2");
            assertThat(stats.changes().updates()).isEqualTo(6);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 1;~\\shell ls         | one.sql:2: \\shell would run a program
            ~~SELECT :nope               | one.sql:3: the variable "nope" has no value
            \\if true~SELECT 1;          | one.sql:1: this \\if has no \\endif
            SELECT 1;~SELECT 'x          | one.sql:2: the quote ' is never closed
            \\set x generate('Nope')     | one.sql:1: generate: has the unknown initializer
            SELECT 1;~SELECT nope FROM t | one.sql:2: The database refused
            SELECT k FROM t \\gset       | one.sql:1: \\gset needs one row, but the query returned 3
            ~\\set x 1 / 0               | one.sql:2: division by zero
            BEGIN; DELETE FROM t         | the script ends inside a transaction
            """)
    void reportsScriptErrorWithLineNumber(String script, String expectedMessage) throws Exception {
        try (WorkloadFixture fixture = createFixture(TestServer.POSTGRES, script.replace("~", "\n"))) {
            assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::endToEnd)).hasMessageContaining(expectedMessage);
            fixture.setOption("scripts", "");
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, SELECT pg_sleep(30)", "MYSQL, 'SELECT * FROM t WHERE SLEEP(10) = 0'"})
    void cancelsTimedOutScriptAndContinues(TestServer server, String query) throws Exception {
        try (WorkloadFixture fixture =
                createFixture(server, query).setOption("timeout", "200ms").setOption("transactions", 3)) {
            RunStats stats = catchThrowableOfType(
                            CommandFailedException.class, () -> fixture.runCommand(DbLoadgen::endToEnd))
                    .getPartialResult()
                    .run();
            assertThat(stats.errorsByKind()).isEqualTo(Map.of("timeout", 3L));
            assertThat(stats.failedCount()).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 8, 1", "40, 4, 4"})
    void routesEqualValuesToOneWorkerStartedOnDemand(int hostCount, int maxWorkers, int expectedWorkers)
            throws Exception {
        try (WorkloadFixture fixture =
                createFixture(TestServer.H2, "\\sleep 2 ms\nINSERT INTO t VALUES (:id, :client_id, :host_name)")) {
            Files.writeString(
                    tempDirectory.resolve("p.csv"),
                    IntStream.range(10, 410)
                            .mapToObj(i -> "\"h;" + i % hostCount + "\"; " + i + "\r\n;\r\n")
                            .collect(joining("", "\uFEFFExported today\r\n\r\nHost Name;ID\r\n", "")));
            RunStats stats = fixture.setOption("parameters.file", tempDirectory.resolve("p.csv"))
                    .setOption("parameters.routeBy", "host_name")
                    .setOption("workerThreads", maxWorkers)
                    .runCommand(DbLoadgen::endToEnd)
                    .run();
            assertThat(stats.workerCount()).isEqualTo(expectedWorkers);
            assertThat(stats.transactionCount()).isEqualTo(400);
            assertThat(fixture.queryColumn("SELECT COUNT(DISTINCT <n>) FROM {t} WHERE <k> > 3 GROUP BY <s>"))
                    .hasSize(hostCount)
                    .containsOnly("1");
        }
    }

    @Test
    void reportsInvalidParameterRowWithLineNumber() throws Exception {
        try (WorkloadFixture fixture = createFixture(TestServer.H2, "UPDATE t SET n = :a WHERE k = :b")) {
            Path parameterFile = Files.writeString(tempDirectory.resolve("p.csv"), "a,b\n1,1\n\n2\n");
            fixture.setOption("parameters.file", parameterFile);
            assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::endToEnd))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("p.csv:4: ");
            Files.writeString(parameterFile, "a,b\n1,1\nx,2\n3,3\n");
            assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::endToEnd)).hasMessageContaining("p.csv:3: ");
            assertThat(fixture.queryColumn("SELECT <n> FROM {t} ORDER BY <k>")).containsExactly("1", "0", "3");
        }
    }

    @Test
    void rejectsUnquotedSpreadsheetTotalRow(@TempDir Path directory) throws Exception {
        Path parameterFile = directory.resolve("p.csv");
        Options.Builder options = TestServer.H2
                .createOptions()
                .script(Files.writeString(directory.resolve("s.sql"), "SELECT :host;")
                        .toString())
                .set("parameters.file", parameterFile.toString());
        Files.writeString(parameterFile, "host,count\na,1\nb,2\nGrand Total,3\n\n");
        assertThatThrownBy(() -> ReplicatedPair.runCommand(options, DbLoadgen::run))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("p.csv:4", "total");
        for (String csvRows : List.of("a,1\nb,2\n\"Total\",3", "Total,1\nb,2\nTotal,3")) {
            Files.writeString(parameterFile, "host,count\n" + csvRows);
            assertThat(ReplicatedPair.runCommand(options, DbLoadgen::run).run().transactionCount())
                    .isEqualTo(3);
        }
    }
}
