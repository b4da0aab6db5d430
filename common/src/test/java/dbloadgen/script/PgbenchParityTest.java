package dbloadgen.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.DbLoadgen;
import dbloadgen.config.Options;
import dbloadgen.report.Result;
import dbloadgen.testing.ReplicatedPair;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs generated scripts through pgbench and through DbLoadgen, and compares the rows that they insert. */
@Timeout(60)
class PgbenchParityTest {
    private static final List<String> INTEGERS = List.of(
            "3",
            "-7",
            "2.0",
            "5432109876",
            "hash(5, 1)",
            "permute(4, 100, 7)",
            "17 % 5",
            "int(2.5)",
            ":defined",
            "1 << 4");
    private static final List<String> NUMBERS = List.of(
            "1.5",
            "pi()",
            "1 / 3.0",
            "1e20",
            "-1e-7",
            "sqrt(2)",
            "123456789012345678.0",
            "pow(2, 10)",
            "greatest(1, 2.25)",
            "exp(-11)");

    /** Each is an expression of the number {@code :v}. */
    private static final List<String> NUMBER_USES = List.of(
            ":v",
            "7 / :v",
            "'user_:v'",
            "':v'",
            "':v'::numeric",
            "pg_typeof(:v)",
            "'{\"k\": :v}'::jsonb",
            "$$a :v b$$",
            "E'\\t:v'",
            "ARRAY[:v, 1]",
            "(:v)::text || ':v:v'",
            "CASE WHEN ':v' = ':v' THEN :v END",
            "'3x' LIKE ':v%'",
            "(SELECT min(x) + :v FROM t_1 GROUP BY x + :v ORDER BY x + :v LIMIT 1)",
            "concat(':v', :v)",
            ":v IS NULL");

    private static final List<String> OTHER_STATEMENTS = List.of(
            "\\set c 2\nINSERT INTO r SELECT #, string_agg(x::text, '') FROM (SELECT x, y FROM t_1 ORDER BY :c) s;",
            "\\set c 2\nINSERT INTO r SELECT #, count(*) FROM (SELECT DISTINCT ON (:c) x, y % 2 FROM t_1) s;",
            "\\set n 1\nINSERT INTO r SELECT #, count(*) FROM t_:n WHERE x > :n;",
            "\\set p 2\nINSERT INTO r VALUES (#, 1.2345::numeric(5, :p));",
            "\\set a 3\nINSERT INTO r VALUES (#, interval ':a days');",
            "\\set a 3\nBEGIN;\nSET LOCAL app.tenant = ':a';\nINSERT INTO r VALUES (#, current_setting('app.tenant'));\nCOMMIT;",
            "\\set a 3\nDO $$ BEGIN INSERT INTO r VALUES (#, :a || ':a'); END $$;",
            "\\set n 2\nINSERT INTO r VALUES (#, (ARRAY[4, 5, 6])[:n] || ' ' || to_char(time '01:02:03', 'HH24:MI:SS') || ':undefined::n');",
            "\\set b 1 < 2\n\\set z null\nINSERT INTO r VALUES (#, concat(:b, ':b', :z IS NULL, ':z'));",
            "SELECT 'y' AS name \\gset\nINSERT INTO r SELECT #, max(:name) || ':name' FROM t_1;",
            "SELECT now() - now() + timestamptz '2020-01-02 03:04:05+00' AS ts \\gset\nINSERT INTO r VALUES (#, extract(epoch FROM ':ts'::timestamptz));",
            "SELECT true AS flag, NULL AS nothing, 1.50 AS amount, 0.1::float8 + 0.2::float8 AS sum, 4.0::float8 AS whole \\gset\nINSERT INTO r VALUES (#, ':flag :nothing :amount :sum ' || 7 / :whole || ' ' || :amount);",
            "INSERT INTO r SELECT #, ':padded ' || 7 / :decimal || count(*) FROM :table WHERE :condition;");

    private static final Map<String, String> DEFINITIONS = Map.of(
            "defined", "12", "padded", "007", "decimal", "2.0", "table", "t_1", "condition", "x > 1 AND 'a' = 'a'");

    @TempDir
    Path directory;

    private static String generateScript(Random random) {
        List<String> statements = new ArrayList<>(OTHER_STATEMENTS);
        for (int i = 0; i < 200; i++) {
            statements.add("\\set v " + pickElement(random.nextBoolean() ? INTEGERS : NUMBERS, random)
                    + "\nINSERT INTO r VALUES (#, (" + pickElement(NUMBER_USES, random) + ")::text);");
        }
        return IntStream.range(0, statements.size())
                .mapToObj(i -> statements.get(i).replace("#", Integer.toString(i)) + "\n")
                .collect(Collectors.joining());
    }

    private static String pickElement(List<String> elements, Random random) {
        return elements.get(random.nextInt(elements.size()));
    }

    @ParameterizedTest
    @CsvSource({"auto, simple", "simple, simple", "extended, extended", "prepared, prepared"})
    void insertsSameRowsAsPgbench(String protocol, String pgbenchMode) throws Exception {
        Path script = Files.writeString(
                directory.resolve("script.sql"), pgbenchMode.equals("simple") ? generateScript(new Random(1)) : """
                \\set a 3
                \\set b 2.0
                SELECT 'it''s' AS name \\gset
                INSERT INTO r SELECT 1, concat(7 / :b, :name::text, :padded::text) WHERE '3'::text = :a;
                INSERT INTO r SELECT 2, string_agg(x::text, '') FROM (SELECT x, y FROM t_1 ORDER BY :b::int, x) s;
                """);
        String[] tables = {
            "CREATE TABLE {r} (id int, v text)",
            "CREATE TABLE {t_1} AS SELECT x, 10 - x AS y FROM generate_series(1, 4) x"
        };
        try (WorkloadFixture expected = new WorkloadFixture(TestServer.POSTGRES).createUserTables(tables);
                WorkloadFixture actual = new WorkloadFixture(TestServer.POSTGRES).createUserTables(tables)) {
            runPgbench(script, pgbenchMode, expected.getSchemaName());
            Options.Builder options = TestServer.POSTGRES
                    .createOptions()
                    .script(script.toString())
                    .set("schema", actual.getSchemaName())
                    .set("protocol", protocol)
                    .set("workerThreads", "1")
                    .set("transactionsPerWorker", "2");
            DEFINITIONS.forEach(options::define);

            Result result = ReplicatedPair.runCommand(options, DbLoadgen::run);

            String query = "SELECT id || ' ' || v FROM {r} ORDER BY id";
            assertThat(actual.queryColumn(query)).isNotEmpty().containsExactlyElementsOf(expected.queryColumn(query));
            assertThat(result.run().changesByTable().get("r").inserts()).isEqualTo(expected.countRows("r"));
        }
    }

    private static void runPgbench(Path script, String mode, String schema) throws Exception {
        Path program = Path.of(System.getenv().getOrDefault("POSTGRES_HOME", "/opt/postgresql"), "bin", "pgbench");
        TestServer.assumeOrFailInCi(Files.exists(program), program + " does not exist; set POSTGRES_HOME");
        List<String> command =
                new ArrayList<>(List.of(program.toString(), "-n", "-t", "2", "-M", mode, "-f", script.toString()));
        DEFINITIONS.forEach((name, value) -> command.addAll(List.of("-D", name + "=" + value)));
        command.add(TestServer.POSTGRES.getCredentials().url().substring("jdbc:".length()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "PGUSER", "dbloadgen", "PGPASSWORD", "dbloadgen", "PGOPTIONS", "-c search_path=" + schema));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, auto", "POSTGRES, simple", "MYSQL, auto", "MYSQL, simple", "H2, auto"})
    void keepsDataAsTextWhereverItLands(TestServer server, String protocol) throws Exception {
        String value = "a'b\\'); DROP TABLE r; --\"`";
        Files.writeString(directory.resolve("rows.csv"), "text,suffix\n\"" + value.replace("\"", "\"\"") + "\",1\n");
        Files.writeString(
                directory.resolve("script.sql"),
                """
                INSERT INTO r_:suffix VALUES (:text), (':text');
                INSERT INTO r_1 SELECT SUBSTRING('x:text', 2) FROM r_1 GROUP BY v, :text || '';
                """.replace(", :text || ''", server == TestServer.POSTGRES ? ", :text || ''" : "")
                        + (server == TestServer.POSTGRES ? """
                DO $$ BEGIN INSERT INTO r_1 VALUES (:text), (':text'), (E':text'); END $$;
                INSERT INTO r_1 VALUES ($q$:text$q$);
                """ : ""));
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .createUserTables(
                        "CREATE TABLE " + (server == TestServer.H2 ? "{R_1} (v" : "{r_1} (v") + " VARCHAR(99))")) {
            Options.Builder options = server.createOptions()
                    .script(directory.resolve("script.sql").toString())
                    .set("schema", fixture.getSchemaName())
                    .set("protocol", protocol)
                    .set("parameters.file", directory.resolve("rows.csv").toString());

            ReplicatedPair.runCommand(options, DbLoadgen::run);

            assertThat(fixture.queryColumn("SELECT v FROM " + (server == TestServer.H2 ? "{R_1}" : "{r_1}")))
                    .hasSize(server == TestServer.POSTGRES ? 7 : 3)
                    .containsOnly(value);
            Files.writeString(directory.resolve("rows.csv"), "text,suffix\na,1 VALUES (1) --\n");
            assertThatThrownBy(() -> ReplicatedPair.runCommand(options, DbLoadgen::run))
                    .hasMessageContaining("rows.csv:2")
                    .hasMessageContaining("is not a plain identifier");
        }
    }
}
