package dbloadgen.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.DbLoadgen;
import dbloadgen.command.ImportSchemaCommand;
import dbloadgen.metrics.RunStats;
import dbloadgen.testing.ServerChangeLog;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Imports a schema created with plain DDL, and runs the result on another database and in place. */
class ImportTest {
    @TempDir
    Path directory;

    private static void createSourceSchema(WorkloadFixture source, TestServer server) throws SQLException {
        boolean isMySqlFamily = server == TestServer.MYSQL || server == TestServer.MARIADB;
        String identityType = isMySqlFamily ? "INT NOT NULL AUTO_INCREMENT" : "INT GENERATED ALWAYS AS IDENTITY";
        String schema = server.getDatabase().quoteName(source.getSchemaName());
        source.executeSql("CREATE SCHEMA " + schema);
        if (server == TestServer.POSTGRES) {
            source.executeSql("CREATE TYPE {mood} AS ENUM ('sad', 'it''s ok, really')");
        }
        source.executeSql(
                "CREATE TABLE {author} (<id> " + identityType
                        + " PRIMARY KEY, <email> VARCHAR(60) NOT NULL UNIQUE, <mood> "
                        + (server == TestServer.POSTGRES ? "{mood}" : "ENUM('sad', 'it''s ok, really')")
                        + ", <since> INT DEFAULT 1999 NOT NULL, "
                        + server.getDatabase().quoteName("odd: ${a b}, #1") + " VARCHAR(9) CHECK ("
                        + server.getDatabase().quoteName("odd: ${a b}, #1") + " <> 'it''s'))",
                "CREATE TABLE {book} (<id> " + identityType
                        + " PRIMARY KEY, <author> INT NOT NULL, <pages> INT NOT NULL, <price> DECIMAL(6,2) NOT NULL,"
                        + " <worth> DECIMAL(12,2) GENERATED ALWAYS AS (<pages> * <price>)"
                        + (server == TestServer.H2 ? "" : " STORED")
                        + ", CONSTRAINT <thick> CHECK (<pages> BETWEEN 2000 AND 3000),"
                        + " FOREIGN KEY (<author>) REFERENCES {author} (<id>) ON DELETE CASCADE)",
                "CREATE INDEX <by_pages> ON {book} (<pages>)",
                "CREATE TABLE {visit} (<at> TIMESTAMP NULL, <page> VARCHAR(40), <took> INT, <size> INT)",
                "CREATE VIEW {thin} AS SELECT <id> FROM {book}",
                "INSERT INTO {author} (<email>) VALUES ('secret@example.com')");
    }

    private static void dropSourceSchema(WorkloadFixture source, TestServer server) throws SQLException {
        source.executeSql("DROP SCHEMA " + server.getDatabase().quoteName(source.getSchemaName())
                + (server == TestServer.POSTGRES || server == TestServer.H2 ? " CASCADE" : ""));
    }

    private ImportRequest.ImportResult importSchema(WorkloadFixture source, String... excludedTables) {
        try (DbLoadgen loadgen = new DbLoadgen(source.createOptions().build())) {
            return loadgen.execute(new ImportSchemaCommand(new ImportRequest(
                            source.getSchemaName(), directory, List.of(), List.of(excludedTables), false)))
                    .importResult();
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, MYSQL", "MYSQL, POSTGRES", "MARIADB, MARIADB", "POSTGRES, H2", "H2, POSTGRES"})
    void runsImportedFilesOnAnotherDatabase(TestServer sourceServer, TestServer targetServer) throws Exception {
        WorkloadFixture source = new WorkloadFixture(sourceServer);
        createSourceSchema(source, sourceServer);
        try {
            ImportRequest.ImportResult result = importSchema(source);
            assertThat(result.schema()).isEqualTo(source.getSchemaName() + "_load");
            assertThat(result.warnings()).containsEntry("view", List.of("thin")).doesNotContainKey("default");
            assertThat(Files.readString(
                            directory.resolve(source.getSchemaName()).resolve("author.yml")))
                    .doesNotContain("secret")
                    .contains("initializer: Email");
            assertThatThrownBy(() -> importSchema(source)).hasMessageContaining("--overwrite");
            try (WorkloadFixture target = new WorkloadFixture(targetServer)
                    .setDatasetDirectory(directory)
                    .useBundledWorkload(result.workload())
                    .setOption("transactions", 30)) {
                assertThat(target.runCommand(DbLoadgen::endToEnd).run().errorsByKind())
                        .isEmpty();
                assertThat(target.queryColumn("SELECT DISTINCT <mood> FROM {author}"))
                        .containsExactlyInAnyOrder("sad", "it's ok, really", null);
                assertThat(target.queryColumn("SELECT COUNT(*) FROM {book} WHERE <worth> = <pages> * <price>"))
                        .containsExactly("" + target.countRows("book"));
                target.executeSql(
                        "INSERT INTO {author} (<email>, <since>) VALUES ('new', 1)",
                        "INSERT INTO {visit} (<took>) VALUES (NULL)");
                for (String violatingSql : List.of(
                        "INSERT INTO {author} (<email>, <since>) VALUES ('new', 1)",
                        "UPDATE {author} SET <mood> = 'glad'",
                        "DELETE FROM {author}",
                        "UPDATE {book} SET <pages> = NULL")) {
                    assertThatThrownBy(() -> target.executeSql(violatingSql))
                            .as(violatingSql)
                            .isInstanceOf(SQLException.class);
                }
            }
        } finally {
            dropSourceSchema(source, sourceServer);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB"})
    void avoidsCascadesWhenRunInPlace(TestServer server) throws Exception {
        WorkloadFixture source = new WorkloadFixture(server);
        createSourceSchema(source, server);
        try {
            source.setDatasetDirectory(directory)
                    .useBundledWorkload(importSchema(source).workload())
                    .setOption("transactions", 40)
                    .enableForce();
            try (ServerChangeLog changeLog = new ServerChangeLog(server, source)) {
                RunStats runStats = source.runCommand(DbLoadgen::run).run();
                assertThat(runStats.errorsByKind().keySet()).isSubsetOf("conflict");
                assertThat(runStats.changesByTable()).isEqualTo(changeLog.countChangesByTable());
            }
            source.useBundledWorkload("w")
                    .defineTables(directory, "- {name: author, updateColumns: mood}", Map.of("author", """
                    columns: [{name: id, type: int, initializer: Sequence}, {name: email, type: varchar(60), initializer: "RandomString,LOWER,3"}, {name: mood, type: varchar(15)}]
                    keyColumns: id
                    """));
            try (ServerChangeLog changeLog = new ServerChangeLog(server, source)) {
                RunStats runStats = source.setOperationMix(40, 20, 40)
                        .runCommand(DbLoadgen::run)
                        .run();
                assertThat(runStats.errorsByKind().keySet()).isSubsetOf("conflict");
                assertThat(runStats.changesByTable()).isEqualTo(changeLog.countChangesByTable());
                assertThat(runStats.changes().deletes()).isGreaterThan(1_000);
            }
            source.executeSql("INSERT INTO {author} (<email>) VALUES ('after')");
            source.executeSql("ALTER TABLE {book} ALTER COLUMN <author> SET DEFAULT 1");
            source.defineTables(
                    directory,
                    "- {name: author, updateColumns: mood}\n- {name: book, updateColumns: pages}",
                    Map.of("book", "columns: [{name: id, type: int}, {name: pages, type: int}]\nkeyColumns: id"));
            assertThatThrownBy(() -> source.runCommand(DbLoadgen::run))
                    .hasMessageContaining("\"author\" has a default and refers to author");
            assertThat(source.queryColumn("SELECT <email> FROM {author} WHERE <since> = 1999 ORDER BY <id> DESC")
                            .getFirst())
                    .isEqualTo("after");
        } finally {
            dropSourceSchema(source, server);
        }
    }

    @Test
    void importsPostgresSpecificFeatures() throws Exception {
        WorkloadFixture source = new WorkloadFixture(TestServer.POSTGRES);
        source.executeSql(
                "CREATE SCHEMA " + source.getSchemaName(),
                "CREATE TABLE {a} (t text, n serial, ip inet NOT NULL, tags int[], doc json, PRIMARY KEY (t, n))",
                "CREATE TABLE {b} (t text NOT NULL, n int NOT NULL, FOREIGN KEY (t, n) REFERENCES {a})",
                "CREATE TABLE {c} (id serial, at timestamptz, v int, PRIMARY KEY (at, id)) PARTITION BY RANGE (at)",
                "CREATE TABLE {c1} PARTITION OF {c} FOR VALUES FROM ('2001-01-01') TO ('2001-02-01')",
                "CREATE TABLE {x} (id int PRIMARY KEY, y int NOT NULL)",
                "CREATE TABLE {y} (id int PRIMARY KEY REFERENCES {x})",
                "CREATE TABLE {z} (id serial PRIMARY KEY, x int NOT NULL REFERENCES {x}, y int NOT NULL REFERENCES {y}, UNIQUE (x, y))",
                "ALTER TABLE {x} ADD FOREIGN KEY (y) REFERENCES {y}");
        try {
            ImportRequest.ImportResult result = importSchema(source);
            assertThat(result.warnings())
                    .containsEntry("NOT NULL, to let a cycle be loaded", List.of("x.y"))
                    .doesNotContainKeys("partition", "partitioning");
            try (WorkloadFixture target = new WorkloadFixture(TestServer.MYSQL)
                    .setDatasetDirectory(directory)
                    .useBundledWorkload(result.workload())
                    .setOption("scale", 0.1)
                    .setOption("transactions", 20)) {
                assertThat(target.runCommand(DbLoadgen::endToEnd).run().errorsByKind())
                        .isEmpty();
            }
            source.setDatasetDirectory(directory).useBundledWorkload(result.workload());
            assertThat(source.setOption("scale", 10).loadWorkload().tables())
                    .extracting(workloadTable -> workloadTable.initialRows().rowCount())
                    .endsWith(30_000L, 22_500L, 30_000L);
            RunStats runStats = source.setOption("transactions", 20)
                    .enableForce()
                    .runCommand(DbLoadgen::run)
                    .run();
            assertThat(runStats.errorsByKind()).isEmpty();
            assertThat(source.countRows("c1")).isPositive();
        } finally {
            dropSourceSchema(source, TestServer.POSTGRES);
        }
    }

    @Test
    void reportsForeignKeyToExcludedTable() throws Exception {
        WorkloadFixture source = new WorkloadFixture(TestServer.H2);
        createSourceSchema(source, TestServer.H2);
        ImportRequest.ImportResult result = importSchema(source, "AUTH*");
        dropSourceSchema(source, TestServer.H2);
        assertThat(result.tableCount()).isEqualTo(2);
        assertThat(result.warnings().get("foreign key to a table that was not imported"))
                .singleElement()
                .asString()
                .startsWith("book.");
    }
}
