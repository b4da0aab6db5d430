package dbloadgen.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.language.SqlText;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ConnectionSettings;
import dbloadgen.model.NodePartition;
import dbloadgen.model.ScriptConfig;
import dbloadgen.model.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests small files that would expand without bound, values that must stay literal, and the handling of passwords. */
class InputLimitsTest {
    private static final String TABLE_YAML = "columns: [{name: v, type: INT4}]\n";

    @TempDir
    Path directory;

    private Workload readWorkload(String workloadYaml, String tableYaml, Options.Builder options) throws IOException {
        Files.writeString(
                directory.resolve("w.yml"), "tables: [{name: t, preload: 3, updateColumns: v}]\n" + workloadYaml);
        Files.writeString(Files.createDirectories(directory.resolve("w")).resolve("t.yml"), tableYaml);
        try (ConfigLoader configLoader = new ConfigLoader(
                options.datasetDir(directory).workloadConfig("w").build())) {
            return configLoader.loadWorkload(DialectTraits.ANY);
        }
    }

    private static String repeatLines(int lineCount, IntFunction<String> lineFormatter) {
        return IntStream.rangeClosed(1, lineCount).mapToObj(lineFormatter).collect(Collectors.joining("\n"));
    }

    static Stream<String> listExpandingWorkloads() {
        return Stream.of(
                "phases:\n  - &p0 {duration: 1s}\n"
                        + repeatLines(40, i -> "  - &p%1$s {phases: [*p%2$s, *p%2$s]}".formatted(i, i - 1)),
                "phases:\n  - &p0 {duration: 1s}\n"
                        + repeatLines(7, i -> "  - &p" + i + " {phases: [" + ("*p" + (i - 1) + ",").repeat(20) + "]}"),
                "variables:\n  v0: aaaaaaaaaa\n"
                        + repeatLines(12, i -> "  v" + i + ": " + ("${v" + (i - 1) + "}").repeat(10)),
                "variables:\n  v0: aaaaaaaaaa\n"
                        + repeatLines(
                                12, i -> "  v" + i + ": ${format('" + "%1$s".repeat(10) + "', v" + (i - 1) + ")}"),
                "variables:\n  v0: " + "a".repeat(900_000) + "\n" + repeatLines(400, i -> "  v" + i + ": x${v0}"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("listExpandingWorkloads")
    void rejectsExpandingWorkloadWithItsLine(String workloadYaml) {
        assertThatThrownBy(() -> readWorkload(workloadYaml, TABLE_YAML, Options.builder()))
                .isInstanceOf(BadInputException.class)
                .hasMessageFindingMatch("w\\.yml:\\d+: .*limit");
    }

    @ParameterizedTest
    @ValueSource(strings = {"t${1+1}", "${HOME}", "$${x}", "${a${b}", "[x", "{a: b}"})
    void keepsTagAndDefinedValueLiteral(String text) throws IOException {
        ScriptConfig scriptConfig = readWorkload(
                        "repeat: 1\nscripts: [{name: s, sql: 'SELECT :a'}]",
                        TABLE_YAML,
                        Options.builder().set("tag", text).define("a", text))
                .scriptConfig();
        assertThat(scriptConfig.roundSettings().tag()).isEqualTo(text);
        assertThat(scriptConfig.scripts().getFirst().variables()).containsEntry("a", new SqlText(text, text));
    }

    @Test
    void ignoresVariableNamedNodesForRate() throws IOException {
        Workload workload = readWorkload(
                "rate: 300", TABLE_YAML, Options.builder().define("nodes", "3").define("node", "2"));
        assertThat(workload.nodePartition())
                .returns(1, NodePartition::nodeCount)
                .returns(1, NodePartition::nodeNumber);
        assertThat(workload.runSettings().schedule().phases().getFirst().startRate())
                .isEqualTo(300);
    }

    @Test
    void rejectsRowCountWithDataFile() {
        assertThatThrownBy(() -> readWorkload("", TABLE_YAML + "dataFile: rows.csv", Options.builder()))
                .hasMessageContainingAll("w.yml:1", "preload is 3", "dataFile");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://h/d?user=u&password=ab&cd&ssl=true | jdbc:postgresql://h/d?user=u&password=***&ssl=true
            jdbc:postgresql://h/d?password=ab;cd&ef              | jdbc:postgresql://h/d?password=***
            jdbc:postgresql://h/d?password=&ab                   | jdbc:postgresql://h/d?password=***
            jdbc:sqlserver://h;password=ab&c=d;ef;encrypt=true   | jdbc:sqlserver://h;password=***;encrypt=true
            jdbc:mysql://u:a?b;c@h/d                             | jdbc:mysql://u:***@h/d
            jdbc:mysql://h:3306/d?user=a@b                       | jdbc:mysql://h:3306/d?user=a@b
            """)
    void redactsWholePasswordInUrl(String url, String expected) {
        assertThat(ConnectionSettings.fromUrl(url).getRedactedUrl()).isEqualTo(expected);
    }

    @Test
    void usesPasswordVariablesOnlyAsDefaults() {
        UnaryOperator<String> environment =
                Map.of("DBLOADGEN_PASSWORD", "source", "DBLOADGEN_TARGET_PASSWORD", "target")::get;
        Options.Builder options =
                Options.builder().url("jdbc:postgresql://a/d").targetConnection("jdbc:postgresql://b/d");
        try (ConfigLoader loaderWithoutPassword = new ConfigLoader(options.build());
                ConfigLoader loaderWithPassword =
                        new ConfigLoader(options.password("own").build());
                ConfigLoader embeddedLoader = new ConfigLoader(Options.builder().build())) {
            assertThat(loaderWithoutPassword
                            .loadConnection(environment, List.of())
                            .password())
                    .isEqualTo("source");
            assertThat(loaderWithoutPassword
                            .loadTargetConnection(environment, List.of())
                            .password())
                    .isEqualTo("target");
            assertThat(loaderWithPassword.loadConnection(environment, List.of()).password())
                    .isEqualTo("own");
            assertThat(embeddedLoader.loadConnection(environment, List.of("h2")).password())
                    .isNotEqualTo("source");
        }
    }
}
