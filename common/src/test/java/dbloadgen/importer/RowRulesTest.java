package dbloadgen.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.DbLoadgen;
import dbloadgen.command.CommandFailedException;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.Column;
import dbloadgen.report.Result;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks, partitions, special indexes and triggers of users' tables. The database judges each generated row. */
@Timeout(120)
class RowRulesTest {
    @TempDir
    Path directory;

    private static void createTables(WorkloadFixture fixture, String... statements) throws Exception {
        fixture.createUserTables(fixture.getServer()
                        .getDatabase()
                        .buildUseSchemaSql(fixture.getSchemaName())
                        .getFirst())
                .executeSql(statements);
    }

    private static void assertNothingRejected(Result result) {
        assertThat(Stream.of(result.preload(), result.run()).filter(Objects::nonNull))
                .isNotEmpty()
                .allSatisfy(stats -> {
                    assertThat(stats.rejectedRows()).isEmpty();
                    assertThat(stats.errorsByKind()).doesNotContainKeys("duplicate_key", "foreign_key");
                });
        assertThat(result.notes()).noneMatch(note -> note.contains("may violate"));
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, postgres", "MYSQL, mysql", "MARIADB, mysql"})
    void satisfiesChecksAndPartitionsInPlaceAndInTheCopy(TestServer server, String dialect) throws Exception {
        try (WorkloadFixture original = new WorkloadFixture(server);
                WorkloadFixture copy = new WorkloadFixture(server)) {
            createTables(
                    original,
                    Files.readString(Path.of("src/test/resources/rules", dialect + ".sql"))
                            .split(";\\n"));
            String workload = original.importTables(directory).workload();
            for (WorkloadFixture fixture :
                    List.of(original, copy.useBundledWorkload(workload).setDatasetDirectory(directory))) {
                fixture.setOption("scale", 0.2)
                        .setOption("transactions", 30)
                        .setOption("referenceDate", LocalDate.now(ZoneOffset.UTC));
                assertNothingRejected(fixture.runCommand(fixture == copy ? DbLoadgen::reset : DbLoadgen::preload));
                assertThat(fixture.countRows("booking")).isEqualTo(600);
                Result result = fixture.runCommand(DbLoadgen::run);
                assertNothingRejected(result);
                assertThat(result.run().changesByTable().get("booking").updates())
                        .isPositive();
                assertThat(fixture.queryColumn("SELECT DISTINCT status FROM {booking}"))
                        .hasSize(3);
            }
            assertThatThrownBy(() -> copy.executeSql("UPDATE {booking} SET total = total + 1"))
                    .hasMessageContaining("computed");
            assertThatThrownBy(() -> copy.executeSql("UPDATE {event} SET at = '2020-01-01'"))
                    .hasMessageContaining("partition");
            copy.executeSql("UPDATE {account} SET tier = DEFAULT");
            assertThat(copy.queryColumn("SELECT DISTINCT tier FROM {account}")).containsExactly("3");
            assertThat(copy.queryColumn("SELECT COUNT(DISTINCT " + (server == TestServer.POSTGRES ? "moods[1]" : "path")
                            + ") FROM {account}"))
                    .containsExactly("3");
            assertThat(copy.loadWorkload().tables().getFirst().updateColumns())
                    .extracting(Column::name)
                    .doesNotContain("changed");
        }
    }

    /** Each table has three random checks that its first row shows to be satisfiable together. */
    @Test
    void satisfiesRandomChecks() throws Exception {
        List<String> terms = List.of(
                "a > 10",
                "a < 50",
                "a BETWEEN 15 AND 25",
                "a IN (3, 20, 900)",
                "a <> b",
                "a < b",
                "a + b <= 100",
                "b >= a * 2",
                "abs(b) < 90",
                "NOT (b > 70)",
                "a % 2 = 0",
                "s LIKE 'ab%'",
                "s NOT LIKE '%z%'",
                "length(s) = 4",
                "s = lower(s)",
                "s ~ '^[a-d]+$'",
                "s IS NOT NULL",
                "e IS NULL",
                "(e IS NULL) <> (s IS NULL)",
                "d > '2001-01-01'",
                "d < '2001-03-01'",
                "e > d",
                "e - d <= 3",
                "coalesce(e, d) < '2002-01-01'");
        Random random = new Random(21);
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)) {
            createTables(fixture);
            for (int i = 0; i < 40; i++) {
                Supplier<String> pickTerm = () -> "(" + terms.get(random.nextInt(terms.size())) + ")";
                String checks = Stream.generate(() -> ", CHECK (" + pickTerm.get()
                                + (random.nextBoolean() ? " AND " : " OR ") + pickTerm.get() + ")")
                        .limit(3)
                        .collect(Collectors.joining());
                fixture.executeSql(
                        "CREATE TABLE t" + i
                                + " (id int PRIMARY KEY, a int NOT NULL, b int NOT NULL, s varchar(20), d date NOT NULL, e date"
                                + checks + ")",
                        "INSERT INTO t" + i + " VALUES (1, 20, 40, 'abcd', '2001-02-01', NULL)",
                        "DELETE FROM t" + i);
            }
            fixture.importTables(directory);
            assertNothingRejected(fixture.setOption("scale", 0.1).runCommand(DbLoadgen::preload));
            assertNothingRejected(fixture.setOption("transactions", 40).runCommand(DbLoadgen::run));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRES", "MYSQL", "MARIADB"})
    void skipsAndCountsRowsThatAnUnsupportedCheckRejects(TestServer server) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .enableForce()
                .defineTable(directory, "preload: 300, updateColumns: v", """
                columns: [{name: k, type: INT4, initializer: Sequence}, {name: v, type: INT4, initializer: 'SignedInteger,0,100000'}]
                keyColumns: k""")) {
            fixture.createUserTables(
                    "CREATE TABLE {t} (<k> int PRIMARY KEY, <v> int, CONSTRAINT <wave> CHECK (SIN(<v>) > -0.8))");
            Result loaded = fixture.runCommand(DbLoadgen::preload);
            assertThat(loaded.notes()).singleElement().asString().contains("may violate wave");
            assertThat(loaded.preload().rejectedRows().get("t").get("wave"))
                    .isEqualTo(300 - fixture.countRows("t"))
                    .isBetween(30L, 100L);
            RunStats run = fixture.setOption("transactions", 20)
                    .setOption("workerThreads", 2)
                    .runCommand(DbLoadgen::run)
                    .run();
            assertThat(run.transactionCount()).isEqualTo(20);
            assertThat(run.unmatchedCount()).isZero();
            assertThat(run.rejectedRows().get("t").get("wave")).isBetween(150L, 450L);
            assertThat(fixture.countRows("t"))
                    .isEqualTo(loaded.preload().changes().inserts()
                            + run.changes().inserts()
                            - run.changes().deletes());
            fixture.executeSql("DELETE FROM {t}", "ALTER TABLE {t} ADD CONSTRAINT <never> CHECK (SIN(<v>) > 2)");
            assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::run))
                    .isInstanceOf(CommandFailedException.class)
                    .hasMessageContaining("Table t accepted only 0 of");
        }
    }

    @Test
    void continuesWhenATriggerRejectsEveryDelete() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)) {
            createTables(
                    fixture,
                    "CREATE TABLE t (k int PRIMARY KEY, v int, stamp int)",
                    "CREATE FUNCTION guard() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TG_OP = 'DELETE' THEN RAISE 'no' USING ERRCODE = '42501'; END IF; NEW.stamp := 1; RETURN NEW; END $$",
                    "CREATE TRIGGER g BEFORE UPDATE OR DELETE ON t FOR EACH ROW EXECUTE FUNCTION guard()");
            fixture.importTables(directory);
            assertThat(fixture.loadWorkload().tables().getFirst().updateColumns())
                    .extracting(Column::name)
                    .containsExactly("v");
            RunStats run = fixture.setOption("transactions", 10)
                    .runCommand(DbLoadgen::run)
                    .run();
            assertThat(run.rejectedRows().get("t")).containsOnlyKeys("trigger function guard");
            assertThat(fixture.countRows("t"))
                    .isEqualTo(run.changes().inserts())
                    .isPositive();
        }
    }

    @Test
    void leavesATableToItsTriggerAndLoadsANotNullCycle() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.MYSQL)) {
            createTables(
                    fixture,
                    "CREATE TABLE store (id int PRIMARY KEY, manager int NOT NULL, v int)",
                    "CREATE TABLE staff (id int PRIMARY KEY, store int NOT NULL, FOREIGN KEY (store) REFERENCES store (id))",
                    "ALTER TABLE store ADD FOREIGN KEY (manager) REFERENCES staff (id)",
                    "CREATE TABLE mirror (id int PRIMARY KEY, v int)",
                    "CREATE TRIGGER copy_store AFTER INSERT ON store FOR EACH ROW INSERT INTO mirror VALUES (NEW.id, NEW.v)");
            fixture.importTables(directory);
            Result result = fixture.setOption("scale", 0.1).runCommand(DbLoadgen::preload);
            assertThat(result.notes())
                    .contains("The counts omit the rows of table mirror that may be changed by copy_store on store.");
            assertThat(fixture.countRows("mirror")).isEqualTo(300);
            assertThat(fixture.queryColumn("SELECT COUNT(*) FROM store JOIN staff ON staff.id = manager"))
                    .containsExactly("300");
        }
    }

    @Test
    void namesTheCascadeOfAScript() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES).setDatasetDirectory(directory)) {
            createTables(
                    fixture,
                    "CREATE TABLE p (id int PRIMARY KEY)",
                    "CREATE TABLE c (id int CONSTRAINT owner REFERENCES p ON DELETE CASCADE)",
                    "INSERT INTO p VALUES (1)");
            Files.writeString(
                    directory.resolve("w.yml"), "transactions: 1\nscripts: [{name: s, sql: 'DELETE FROM p'}]");
            assertThat(fixture.runCommand(DbLoadgen::run).notes())
                    .contains(
                            "The counts omit the rows of table c that may be changed by the referential action of owner on p.");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void insertsIntoAKeylessTableOfJson(TestServer server) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server).createUserTables("CREATE TABLE {t} (doc json)")) {
            fixture.importTables(directory);
            fixture.runCommand(DbLoadgen::preload);
            fixture.setOption("transactions", 3).runCommand(DbLoadgen::run);
            assertThat(fixture.countRows("t")).isEqualTo(1_300);
        }
    }

    @Test
    void createsTheChecksOfATableFileAndUpdatesRelatedColumns() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.H2)
                .setOption("transactions", 10)
                .defineTable(directory, "preload: 200, updateColumns: ends", """
                columns: [{name: starts, type: DATE}, {name: ends, type: DATE}]
                checks: ['"ends" > "starts"']""")) {
            Result result = fixture.runCommand(DbLoadgen::endToEnd);
            assertNothingRejected(result);
            assertThat(result.notes())
                    .containsExactly(
                            "Updates of table t also set starts, because a constraint relates that to updateColumns.");
            assertThatThrownBy(() -> fixture.executeSql("UPDATE {t} SET <ends> = <starts>"))
                    .hasMessageContaining("Check constraint");
        }
    }

    @Test
    void variesValuesUnderPeriodicChecksAndFillsTheLatestPartition() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)) {
            createTables(
                    fixture,
                    "CREATE TABLE t (k int CHECK (k % 2 = 0), day date, a int NOT NULL CHECK (a % 5 = 0), b int NOT NULL CHECK (mod(b, 100) = 7 AND b > 5000),"
                            + " c numeric(8,2) NOT NULL CHECK (c = round(c, 0)), d text NOT NULL CHECK (length(d) = 1), PRIMARY KEY (k, day)) PARTITION BY RANGE (day)",
                    "CREATE TABLE old PARTITION OF t FOR VALUES FROM ('2001-01-01') TO ('2009-01-01')",
                    "CREATE TABLE latest PARTITION OF t FOR VALUES FROM ('2020-01-01') TO ('2020-02-01')");
            fixture.importTables(directory);
            assertNothingRejected(fixture.runCommand(DbLoadgen::preload));
            assertThat(fixture.countRows("latest")).isEqualTo(1_000);
            for (String column : List.of("a", "b", "c", "d")) {
                assertThat(fixture.queryColumn("SELECT DISTINCT " + column + " FROM {t}"))
                        .as(column)
                        .hasSizeGreaterThan(5);
            }
        }
    }

    @Test
    void namesACheckThatOnlyNullSatisfies() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)) {
            createTables(fixture, "CREATE TABLE t (k int PRIMARY KEY, v int CONSTRAINT never CHECK (v > 5 AND v < 3))");
            fixture.importTables(directory);
            assertThat(fixture.runCommand(DbLoadgen::preload).notes())
                    .anyMatch(note -> note.contains("may violate never"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            checks: ['"w" > 0']                         ~ names the column "w"
            checks: [{condition: {postgre: v > 0}}]     ~ postgre
            partitionBy: {mysq: HASH (v)}               ~ mysq
            """)
    void rejectsMisspelledNamesInClauses(String clause, String expectedMessage) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.H2)) {
            assertThatThrownBy(() -> fixture.defineTable(
                                    directory,
                                    "preload: 1, updateColumns: v",
                                    "columns: [{name: v, type: INT4}]\n" + clause)
                            .runCommand(DbLoadgen::init))
                    .hasMessageContainingAll(".yml:", expectedMessage);
            fixture.defineTable(directory, "preload: 1, updateColumns: v", "columns: [{name: v, type: INT4}]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"at", "v"})
    void continuesATimeSequenceAboveTheLatestRow(String keyColumn) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)
                .setOption("transactions", 4)
                .setOperationMix(100, 0, 0)
                .defineTable(
                        directory,
                        "preload: 60, updates: false",
                        "columns: [{name: at, type: TIMESTAMPTZ, initializer: 'TimeSequence,1m'}, {name: v, type: INT8}]\nkeyColumns: "
                                + keyColumn)) {
            fixture.runCommand(DbLoadgen::endToEnd);
            fixture.runCommand(DbLoadgen::run);
            assertThat(
                            fixture.queryColumn(
                                    "SELECT min(at) AT TIME ZONE 'UTC' || ' ' || count(DISTINCT at) || ' ' || count(*) FILTER (WHERE at < '2026-01-01 01:00Z') FROM {t}"))
                    .containsExactly("2026-01-01 00:00:00 860 60");
        }
    }
}
