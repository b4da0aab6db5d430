package dbloadgen.language;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dbloadgen.config.ScriptCompiler;
import dbloadgen.model.BadInputException;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Script;
import dbloadgen.model.Seed;
import dbloadgen.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares expression results with those of the pgbench executable. */
class ExpressionsTest {
    private static final List<String> FIXED_EXPRESSIONS = """
            1 + 2 * 3 - -4 / 3 % 2
            -7 / 2
            -7 % 3
            7 / 2.0
            1 | 2 # 7 & 5 << 1
            ~1 + 2 & 12
            -9223372036854775808 >> 62
            int(2.5) + int(3.5) + int(-1.5)
            5.9 % 4
            not 1 = 2 and true or null
            null and false
            true or 1 / 0 = 1
            1 < 2 is true
            null is null and 0 is not false
            (1 + null) isnull
            case when 0 then 1 when 0.5 then 2 else 3 end
            case when null then 1 end
            least(4, 3.5, 9) + greatest(1, 2)
            abs(-3) + abs(-1.5) + mod(7, 4)
            pow(2, 10) + power(2.0, -1) + sqrt(2) + exp(1) + ln(10) + pi() + double(1)
            hash(1) # hash_murmur2(-5, 7) # hash_fnv1a(123456789, -3) # hash_fnv1a(9)
            permute(3, 10) + permute(-1, 4611686018427387905, 8) + permute(5, 1)
            random(5, 5) + random_zipfian(7, 7, 1.5) + random_gaussian(1, 1, 2) + random_exponential(2, 2, 1)
            1e3 <> 1000 or .5 != 0.50
            """.lines().toList();

    @TempDir
    Path directory;

    private static Object evaluateExpression(String expression) {
        return FormulaExpander.evaluateExpression(expression, Map.of("default_seed", 99L));
    }

    private static String generateExpression(Random random, int depth) {
        if (depth == 0) {
            return Integer.toString(random.nextInt(2_000) - 1_000);
        }
        String[] templates = {
            "%s + %s",
            "%s - %s",
            "(%s) %% 97 * (%s)",
            "(%s) / 7 + %s",
            "%s | %s",
            "%s # %s",
            "%s & %s",
            "(%s) >> 2 | %s",
            "hash(%s, %s) %% 999",
            "hash_fnv1a(%s, %s) %% 999",
            "permute(%s, 2 + abs(%s), 5)",
            "least(%s, %s)",
            "case when %s > 3 then %s else 0 end"
        };
        return templates[random.nextInt(templates.length)].formatted(
                generateExpression(random, depth - 1), generateExpression(random, depth - 1));
    }

    @Test
    void matchesPgbenchResults() throws Exception {
        TestServer.Credentials credentials = TestServer.POSTGRES.getCredentials();
        Random random = new Random(1);
        List<String> expressions = Stream.concat(
                        FIXED_EXPRESSIONS.stream(),
                        Stream.generate(() -> generateExpression(random, 3)).limit(400))
                .toList();
        Path script = Files.write(
                directory.resolve("s.sql"),
                expressions.stream().map(text -> "\\set x debug(" + text + ")").toList());
        ProcessBuilder pgbench = new ProcessBuilder(
                        "pgbench",
                        "-n",
                        "-t1",
                        "-Ddefault_seed=99",
                        "-f" + script,
                        "-U" + credentials.user(),
                        credentials.url().substring("jdbc:".length()))
                .redirectErrorStream(true);
        pgbench.environment().put("PGPASSWORD", credentials.password());
        String output = new String(pgbench.start().getInputStream().readAllBytes(), UTF_8);
        List<String> pgbenchResults = Pattern.compile("debug\\(.*\\): (.*)")
                .matcher(output)
                .results()
                .map(line -> line.group(1))
                .toList();
        assertThat(pgbenchResults).as(output).hasSameSizeAs(expressions);
        for (int i = 0; i < expressions.size(); i++) {
            Object actualValue = evaluateExpression(expressions.get(i));
            String typePrefix = actualValue == null
                    ? "null"
                    : actualValue instanceof Long ? "int " : actualValue instanceof Double ? "double " : "boolean ";
            assertThat(typePrefix + FormulaExpander.formatValue(actualValue))
                    .as(expressions.get(i))
                    .isEqualTo(pgbenchResults.get(i));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            random_exponential(1, 10, 3); 1; 0.2728
            random_gaussian(1, 10, 2.5); 5; 0.1939
            random_zipfian(1, 10, 1.5); 1; 0.5012
            random(1, 10); 10; 0.1
            """)
    void matchesTheoreticalProbabilities(String text, long value, double probability) {
        Expression expression = ExpressionParser.parseExpression(text, new VariableTable());
        EvaluationContext context = new EvaluationContext(new Object[0], new RandomStream(1, 1));
        List<Object> samples = Stream.generate(() -> expression.evaluate(context))
                .limit(100_000)
                .toList();
        assertThat(new HashSet<>(samples)).hasSize(10);
        assertThat(Collections.frequency(samples, value) / 1e5).isCloseTo(probability, within(0.005));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1 / 0",
                "9223372036854775807 + 1",
                "abs(-9223372036854775808)",
                "true + 1",
                "1 and true",
                "random(2, 1)",
                "1 +",
                "f(1)",
                ":x",
                "(1",
                "1 2"
            })
    void rejectsExpressionsThatPgbenchRejects(String text) {
        assertThatThrownBy(() -> evaluateExpression(text)).isInstanceOf(BadInputException.class);
    }

    @Property(tries = 500, seed = "1")
    void parsesAnyTextOrReportsLineNumber(@ForAll long seed) {
        String[] fragments =
                "\\set x |\\if |\\else|\\endif|\\gset|\\sleep |\n|;|'|\"|$$|/*|*/|--|(|)|:x|::|SELECT |1|\\;|\\|[| "
                        .split("\\|");
        String text = new Random(seed)
                .ints(12, 0, fragments.length)
                .mapToObj(i -> fragments[i])
                .collect(joining());
        try {
            assertThat(ScriptCompiler.compileScript(
                                    new Script("s", "s.sql", 1, text, 1, Map.of()), new Seed(1, LocalDate.EPOCH), false)
                            .instructions())
                    .isNotEmpty();
        } catch (BadInputException e) {
            assertThat(e.getMessage()).matches("s\\.sql:\\d+: [^\n]+");
        }
    }
}
