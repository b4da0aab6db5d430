package dbloadgen.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.DbLoadgen;
import dbloadgen.command.CommandFailedException;
import dbloadgen.config.Options;
import dbloadgen.metrics.ChangeCounts;
import dbloadgen.metrics.RunStats;
import dbloadgen.model.BadInputException;
import dbloadgen.testing.ReplicatedPair;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that a run on user-created tables changes only the rows that it counts. */
class InPlaceTest {
    @TempDir
    Path directory;

    private static long queryNumber(WorkloadFixture fixture, String query) throws SQLException {
        return Long.parseLong(fixture.queryColumn(query).getFirst());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?preferQueryMode=simple"})
    void changesOnlyAddressedRowOfKeylessPartitionedTable(String urlOptions) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)
                .createUserTables("CREATE TABLE {t} (k int NOT NULL, v bigint) PARTITION BY HASH (k)")) {
            for (int partition = 0; partition < 4; partition++) {
                fixture.executeSql("CREATE TABLE {p%1$s} PARTITION OF {t} FOR VALUES WITH (MODULUS 4, REMAINDER %1$s)"
                        .formatted(partition));
            }
            fixture.executeSql("INSERT INTO {t} SELECT g, 0 FROM generate_series(1, 100) g");
            fixture.importTables(directory);
            fixture.setUrl(TestServer.POSTGRES.getCredentials().url() + urlOptions)
                    .setOption("transactions", 1)
                    .setOption("workerBatchSize", 1);
            fixture.setOperationMix(0, 100, 0).runCommand(DbLoadgen::run);
            assertThat(queryNumber(fixture, "SELECT count(*) FROM {t} WHERE v <> 0"))
                    .isOne();
            fixture.setOperationMix(0, 0, 100).runCommand(DbLoadgen::run);
            assertThat(fixture.countRows("t")).isEqualTo(99);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            MYSQL    | VARCHAR(9) | ('1', 0), ('01', 0) | DO 0
            POSTGRES | int        | (1, 0), (2, 0)      | CREATE TABLE {other} AS TABLE {t}; CREATE RULE r AS ON DELETE TO {t} DO INSTEAD DELETE FROM {other}
            """)
    void rollsBackAndFailsWhenStatementMatchesExtraRows(
            TestServer server, String keyType, String rowValuesSql, String setupSql) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .createUserTables(
                        "CREATE TABLE {t} (k " + keyType + " PRIMARY KEY, v INT)",
                        "INSERT INTO {t} VALUES " + rowValuesSql,
                        setupSql)) {
            fixture.defineTable(
                    directory,
                    "updateColumns: v",
                    "columns: [{name: k, type: INT4}, {name: v, type: INT4}]\nkeyColumns: k");
            fixture.enableForce()
                    .setOperationMix(0, 0, 100)
                    .setOption("workerBatchSize", 1)
                    .setOption("workerThreads", 1);
            assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::run))
                    .hasMessageContainingAll("addressed 1 row(s) but changed 2", "rolled back")
                    .isInstanceOfSatisfying(
                            CommandFailedException.class,
                            failure -> assertThat(
                                            failure.getPartialResult().run().unknownCount())
                                    .isZero());
            assertThat(fixture.countRows(server.isPostgres() ? "other" : "t")).isEqualTo(2);
        }
    }

    private static WorkloadFixture createInheritanceFixture() throws SQLException {
        return new WorkloadFixture(TestServer.POSTGRES)
                .createUserTables(
                        "CREATE TABLE {ev} (id serial PRIMARY KEY, v bigint)",
                        "CREATE TABLE {ev_old} (PRIMARY KEY (id)) INHERITS ({ev})",
                        "CREATE TABLE {ev_log} (code uuid PRIMARY KEY DEFAULT gen_random_uuid()) INHERITS ({ev})",
                        "INSERT INTO {ev} (v) SELECT 0 FROM generate_series(1, 200)",
                        "INSERT INTO {ev_old} (v) SELECT 0 FROM generate_series(1, 200)");
    }

    @Test
    void neverWritesExcludedChildTable() throws Exception {
        try (WorkloadFixture fixture = createInheritanceFixture()) {
            fixture.executeSql("INSERT INTO {ev_old} SELECT * FROM ONLY {ev}");
            List<String> childRows = fixture.queryColumn("SELECT o::text FROM {ev_old} o ORDER BY id");
            fixture.importTables(directory, "ev");
            ChangeCounts counts = fixture.setOption("transactions", 10)
                    .runCommand(DbLoadgen::run)
                    .run()
                    .changes();
            assertThat(queryNumber(fixture, "SELECT count(*) FROM ONLY {ev}"))
                    .isEqualTo(200 + counts.inserts() - counts.deletes());
            assertThat(queryNumber(fixture, "SELECT count(*) FROM ONLY {ev} WHERE id BETWEEN 201 AND 400"))
                    .isZero();
            assertThat(fixture.setOption("hardChanges.truncate", 50)
                            .runCommand(DbLoadgen::run)
                            .run()
                            .hardChanges()
                            .get("ev"))
                    .containsKey("truncate");
            assertThat(fixture.queryColumn("SELECT o::text FROM {ev_old} o ORDER BY id"))
                    .isEqualTo(childRows);
        }
    }

    @Test
    void neverMovesRestartedSequenceBackwards() throws Exception {
        try (WorkloadFixture fixture = createInheritanceFixture()) {
            fixture.importTables(directory);
            queryNumber(fixture, "SELECT setval(pg_get_serial_sequence('{ev}', 'id'), 900000, false)");
            fixture.setOption("transactions", 10).runCommand(DbLoadgen::run);
            assertThat(queryNumber(fixture, "SELECT nextval(pg_get_serial_sequence('{ev}', 'id'))"))
                    .isEqualTo(900_000);
        }
    }

    @Test
    void generatesDistinctValuesForSharedSequence() throws Exception {
        try (WorkloadFixture fixture = createInheritanceFixture()) {
            fixture.importTables(directory);
            RunStats stats = fixture.setOperationMix(100, 0, 0)
                    .setOption("transactions", 10)
                    .runCommand(DbLoadgen::run)
                    .run();
            fixture.executeSql("INSERT INTO {ev} (v) VALUES (0)");
            assertThat(stats.changesByTable().values()).allMatch(counts -> counts.inserts() > 0);
            assertThat(queryNumber(fixture, "SELECT count(DISTINCT id) FROM {ev}"))
                    .isEqualTo(1_401);
        }
    }

    @Test
    void rejectsCascadeToRowsHiddenByPolicy() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)
                .createUserTables(
                        "CREATE TABLE {t} (k int PRIMARY KEY, v int); CREATE TABLE {child} (k int REFERENCES {t} ON DELETE CASCADE)",
                        "INSERT INTO {t} VALUES (1, 0); INSERT INTO {child} VALUES (1); ALTER TABLE {child} ENABLE ROW LEVEL SECURITY")) {
            fixture.executeSql(
                    "CREATE USER $s PASSWORD 'dbloadgen'; GRANT ALL ON SCHEMA $s TO $s; GRANT ALL ON {t}, {child} TO $s"
                            .replace("$s", fixture.getSchemaName()));
            fixture.importTables(directory, "t");
            Options.Builder options =
                    fixture.setOperationMix(0, 0, 100).createOptions().user(fixture.getSchemaName());
            assertThatThrownBy(() -> ReplicatedPair.runCommand(options, DbLoadgen::run))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("row-level security");
            assertThat(fixture.countRows("child")).isOne();
            fixture.executeSql("DROP OWNED BY $s; DROP USER $s".replace("$s", fixture.getSchemaName()));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB", "H2"})
    void quotesIdentifiersWithQuotesAndBackslashes(TestServer server) throws Exception {
        String quotedColumn = server.getDatabase().quoteName("a\"b\"");
        String backslashColumn = server.getDatabase().quoteName("c\\");
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .createUserTables(
                        "CREATE TABLE {t} (<k> INT PRIMARY KEY, " + quotedColumn + " INT UNIQUE, " + backslashColumn
                                + " BIGINT)",
                        "CREATE INDEX <falling> ON {t} (" + backslashColumn + " DESC)")) {
            assertThat(fixture.importTables(directory).warnings())
                    .containsOnlyKeys("descending order of an index, now ascending");
            assertThat(fixture.loadWorkload()
                            .getTableDefinitions()
                            .getFirst()
                            .constraints()
                            .uniqueConstraints())
                    .containsExactly(List.of("a\"b\""));
            ChangeCounts counts = fixture.setOption("tables.t.updateColumns", "c\\")
                    .setOption("transactions", 5)
                    .runCommand(DbLoadgen::run)
                    .run()
                    .changes();
            assertThat(counts.updates()).isPositive();
            assertThat(fixture.countRows("t")).isEqualTo(counts.inserts() - counts.deletes());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRES | CREATE INDEX i ON {t} USING hash (v)
            POSTGRES | CREATE UNIQUE INDEX i ON {t} (v) INCLUDE (k)
            POSTGRES | CREATE INDEX i ON {t} (v NULLS FIRST)
            POSTGRES | CREATE INDEX i ON {t} (v varchar_pattern_ops)
            MYSQL    | CREATE INDEX i ON {t} (v(3))
            MYSQL    | CREATE FULLTEXT INDEX i ON {t} (v)
            """)
    void reportsOmittedIndexOptions(TestServer server, String createIndexSql) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .createUserTables("CREATE TABLE {t} (k INT PRIMARY KEY, v VARCHAR(9))", createIndexSql)) {
            assertThat(fixture.importTables(directory).warnings().values()).containsExactly(List.of("t.i"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"p", "*"})
    void avoidsCascadeThroughForeignKeyToPartition(String importedTables) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)
                .createUserTables(
                        "CREATE TABLE {p} (id int PRIMARY KEY, v bigint) PARTITION BY RANGE (id); CREATE TABLE {p0} PARTITION OF {p} DEFAULT",
                        "CREATE TABLE {c} (k serial PRIMARY KEY, id int NOT NULL REFERENCES {p0} ON DELETE CASCADE, v bigint)",
                        "INSERT INTO {p} SELECT g, 0 FROM generate_series(1, 200) g; INSERT INTO {c} (id) SELECT id FROM {p} WHERE id > 100")) {
            fixture.importTables(directory, importedTables);
            RunStats stats = fixture.setOption("transactions", 20)
                    .runCommand(DbLoadgen::run)
                    .run();
            ChangeCounts childCounts = stats.changesByTable().getOrDefault("c", ChangeCounts.ZERO);
            assertThat(stats.changesByTable().get("p").deletes()).isPositive();
            assertThat(stats.countErrors()).isZero();
            assertThat(fixture.countRows("c")).isEqualTo(100 + childCounts.inserts() - childCounts.deletes());
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, MyISAM", "MARIADB, MyISAM", "MARIADB, Aria"})
    void rejectsNonTransactionalTable(TestServer server, String storageEngine) throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .createUserTables("CREATE TABLE {t} (k INT PRIMARY KEY, v INT) ENGINE = " + storageEngine)) {
            assertThat(fixture.importTables(directory).warnings()).containsOnlyKeys("storage engine " + storageEngine);
            assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::run))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining(storageEngine);
            assertThat(fixture.countRows("t")).isZero();
        }
    }
}
