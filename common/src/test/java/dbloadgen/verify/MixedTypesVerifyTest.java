package dbloadgen.verify;

import static dbloadgen.verify.SchemaVerifyTest.createOptions;
import static dbloadgen.verify.SchemaVerifyTest.summarizeCounts;
import static dbloadgen.verify.SchemaVerifyTest.verifySchema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.DbLoadgen;
import dbloadgen.config.Options;
import dbloadgen.config.VerifyOptions;
import dbloadgen.model.BadInputException;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares tables whose sides have different column types or different databases. */
@Timeout(120)
class MixedTypesVerifyTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "sqlite"})
    void comparesAndRepairsDatabaseThatHasOnlyDriver(String driverName) throws Exception {
        String url = "jdbc:" + driverName + ":" + directory.resolve("copy.db");
        try (WorkloadFixture source = new WorkloadFixture(TestServer.POSTGRES)
                .useBundledWorkload("alltypes")
                .setOption("tables.every_key.preload", 0)
                .setOption("tables.every_value.preload", 15)
                .setOption("tables.every_key.weight", 0)
                .setOption("hardChanges.edgeValues", 50)
                .setOption("transactions", 10)) {
            source.runCommand(DbLoadgen::reset);
            source.runCommand(DbLoadgen::run);
            String columns = String.join(
                    ", ",
                    source.queryColumn(
                            "SELECT column_name || ' ' || CASE udt_name WHEN 'bytea' THEN 'BLOB' WHEN 'jsonb' THEN 'TEXT' WHEN 'json' THEN 'TEXT' WHEN 'bpchar' THEN 'TEXT' WHEN 'numeric' THEN "
                                    + (driverName.equals("sqlite")
                                            ? "'TEXT'"
                                            : "'DECIMAL(38, ' || numeric_scale || ')'")
                                    + " ELSE "
                                    + (driverName.equals("sqlite") ? "replace(udt_name, 'uuid', 'TEXT')" : "udt_name")
                                    + " END FROM information_schema.columns WHERE table_name = 'every_value' AND table_schema = '"
                                    + source.getSchemaName() + "'"));
            executeOnFile(url, "CREATE TABLE every_value (" + columns + ")");
            Path script = directory.resolve("repair.sql");
            Options.Builder options = TestServer.POSTGRES
                    .createOptions()
                    .setOption(VerifyOptions.SCHEMA, source.getSchemaName())
                    .set("verify.tables", "every_value")
                    .targetConnection(url)
                    .set("target.schema", "main")
                    .setOption(VerifyOptions.REPAIR, script);
            long rowCount = source.countRows("every_value");
            assertThat(summarizeCounts(verifySchema(options)))
                    .containsEntry("every_value", List.of(rowCount, rowCount, 0L, 0L));

            executeOnFile(url, Files.readString(script));

            assertThat(verifySchema(options).resultsByTable().get("every_value").sampleDifferences())
                    .isEmpty();
            executeOnFile(url, "UPDATE every_value SET c_int4 = 12345 WHERE id_ = (SELECT MIN(id_) FROM every_value)");
            Options.Builder reversed = Options.builder()
                    .url(url)
                    .setOption(VerifyOptions.SCHEMA, "main")
                    .targetConnection(TestServer.POSTGRES.createUrl("dbloadgen"))
                    .set("target.schema", source.getSchemaName())
                    .set("verify.ignoreColumns", "c_numeric");
            assertThat(summarizeCounts(verifySchema(options)))
                    .containsEntry("every_value", List.of(rowCount, 0L, 0L, 1L));
            assertThat(summarizeCounts(verifySchema(reversed)))
                    .containsEntry("every_value", List.of(rowCount, 1L, 1L, 0L));
        }
    }

    @Test
    void distinguishesValuesThatOnlyConversionMakesEqual() throws Exception {
        String[][] cases = {
            // The source's type and value, the target's type, an equal value and a different one.
            {"int", "7", "text", "'7'", "'007'"},
            {"int", "7", "char(5)", "'7'", "' 7'"},
            {"numeric", "0.5", "text", "'.50'", "'+0.5'"},
            {"real", "16777216", "float8", "16777216", "16777217"},
            {"real", "0.1", "float8", "0.1", "0.100000001490117"},
            {"real", "0.1", "float8", "0.1::real", "0.100000002"},
            {"real", "0.1", "numeric(12,10)", "0.1000000015", "0.1000000016"},
            {"real", "'Infinity'", "float8", "'Infinity'", "1e300"},
            {"real", "0", "float8", "'-0'", "1e-300"},
            {"real", "16777216", "text", "'1.6777216e+07'", "'16777217'"},
            {"float8", "9007199254740992", "bigint", "9007199254740992", "9007199254740993"},
            {"float8", "'NaN'", "text", "'NaN'", "'0'"}
        };
        try (WorkloadFixture source = new WorkloadFixture(TestServer.POSTGRES).createUserTables();
                WorkloadFixture target = new WorkloadFixture(TestServer.POSTGRES).createUserTables()) {
            for (int i = 0; i < cases.length; i++) {
                String template = "CREATE TABLE {t" + i + "} (k int PRIMARY KEY, v %s); INSERT INTO {t" + i
                        + "} VALUES (1, %s), (2, %s)";
                source.executeSql(template.formatted(cases[i][0], cases[i][1], cases[i][1]));
                target.executeSql(template.formatted(cases[i][2], cases[i][3], cases[i][4]));
            }

            assertThat(verifySchema(createOptions(TestServer.POSTGRES, source, target))
                            .resultsByTable())
                    .hasSize(cases.length)
                    .allSatisfy((table, result) -> assertThat(result.sampleDifferences())
                            .as(table)
                            .extracting(RowDifference::key)
                            .containsExactly("k=2"));
        }
    }

    @Test
    void distinguishesStorageClassesOfSqliteAndRejectsFileAsItsOwnTarget() throws Exception {
        String template =
                "CREATE TABLE t (k INT PRIMARY KEY, v, b BLOB); INSERT INTO t VALUES (1, 1, x'00'), (2, %s, NULL), (3, NULL, %s)";
        executeOnFile("jdbc:sqlite:" + directory.resolve("a.db"), template.formatted("1", "x'00'"));
        executeOnFile("jdbc:sqlite:" + directory.resolve("b.db"), template.formatted("'1'", "'00'"));
        Options.Builder options = Options.builder()
                .url("jdbc:sqlite:" + directory.resolve("a.db"))
                .setOption(VerifyOptions.SCHEMA, "main");

        assertThat(summarizeCounts(verifySchema(options.targetConnection("jdbc:sqlite:" + directory.resolve("b.db")))))
                .containsEntry("t", List.of(3L, 0L, 0L, 2L));
        assertThatThrownBy(() -> verifySchema(options.targetConnection("jdbc:sqlite:" + directory.resolve("./a.db"))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("the source itself");
    }

    @Test
    void refusesBitStringsBetweenDatabasesAndNamesMappedColumnThatIsMissing() throws Exception {
        String table = "CREATE TABLE {t} (<k> INT PRIMARY KEY, <flags> BIT(4), <n> INT)";
        try (WorkloadFixture source = new WorkloadFixture(TestServer.POSTGRES).createUserTables(table);
                WorkloadFixture target = new WorkloadFixture(TestServer.MYSQL).createUserTables(table)) {
            Options.Builder options = createOptions(TestServer.POSTGRES, source, target);

            assertThatThrownBy(() -> verifySchema(options))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("\"flags\"");
            assertThat(verifySchema(options.set("verify.ignoreColumns", "flags").set("target.map", "t.n=renamed"))
                            .resultsByTable()
                            .get("t")
                            .structureDifference())
                    .contains("renamed");
        }
    }

    @Test
    void findsNoNarrowerTypeInDuckDbTimestamps() throws Exception {
        String url = "jdbc:duckdb:" + directory.resolve("copy.db");
        executeOnFile(url, "CREATE TABLE t (k INT PRIMARY KEY, a TIMESTAMPTZ, b TIMESTAMP)");
        try (WorkloadFixture source = new WorkloadFixture(TestServer.POSTGRES)
                .createUserTables("CREATE TABLE {t} (k INT PRIMARY KEY, a TIMESTAMPTZ, b TIMESTAMP)")) {
            assertThat(verifySchema(TestServer.POSTGRES
                                    .createOptions()
                                    .setOption(VerifyOptions.SCHEMA, source.getSchemaName())
                                    .targetConnection(url)
                                    .set("target.schema", "main"))
                            .structureFindings())
                    .isEmpty();
        }
    }

    private static void executeOnFile(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }
}
