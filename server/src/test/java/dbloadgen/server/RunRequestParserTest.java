package dbloadgen.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.command.CommandCatalog;
import dbloadgen.command.CommandSpec;
import dbloadgen.command.SweepCommand;
import dbloadgen.config.Option;
import dbloadgen.config.Options;
import dbloadgen.config.WorkloadOptions;
import dbloadgen.model.BadInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No URL, path, script or shell command may become reachable through the REST API. */
class RunRequestParserTest {
    private static final Set<Option.Kind> PLAIN_KINDS = Set.of(Option.Kind.FLAG, Option.Kind.TEXT);

    private final RunRequestParser parser =
            new RunRequestParser(new ServerCatalog(Options.builder().build()));

    @Test
    void exposesOnlyPlainValuesAndNamesThatTheServerResolves() {
        assertThat(CommandCatalog.listOptions())
                .filteredOn(option -> option.restField() != null && !PLAIN_KINDS.contains(option.kind()))
                .extracting(Option::name)
                .containsOnly("--workload-config", "--connection-name", "--target-connection", "--set");
    }

    /** Tries every field that could lead to each option, so a wrongly declared kind fails too. */
    @ParameterizedTest
    @ValueSource(strings = {"jdbc:h2:mem:x", "http://localhost/x", "/tmp/x", "../x.yml", "SELECT 1;", "$(true)"})
    void rejectsAUrlPathScriptOrShellCommandInEveryField(String value) {
        for (CommandSpec<?> spec : RunRequestParser.listSpecs()) {
            for (Option option : spec.listOptions()) {
                for (String field : List.of(
                        option.name().substring(2),
                        String.valueOf(option.restField()),
                        "overrides." + option.workloadKey())) {
                    // A label, a number or a workload key may get any value that has only the characters of a label.
                    boolean acceptsLabel = option.kind() == Option.Kind.TEXT
                            || (option.kind() == Option.Kind.FLAG && option.workloadKey() != null);
                    if (acceptsLabel && option.restField() != null && value.matches("[\\w:]+")) {
                        continue;
                    }
                    Map<String, Object> body = createBody(spec);
                    body.put(field, value);
                    assertThatThrownBy(() -> parser.parseRequest(body), "%s %s", spec.name(), field)
                            .isInstanceOf(BadInputException.class);
                }
            }
        }
    }

    @Test
    void acceptsEachDeclaredCommandWithItsRequiredFields() {
        assertThat(RunRequestParser.listSpecs())
                .allSatisfy(spec -> assertThat(
                                parser.parseRequest(createBody(spec)).command().getSpec())
                        .isSameAs(spec))
                .extracting(CommandSpec::name)
                .containsExactlyInAnyOrder(
                        "end-to-end",
                        "init",
                        "preload",
                        "run",
                        "reset",
                        "cleanup",
                        "verify",
                        "find-rate",
                        "check",
                        "sweep",
                        "monitor");
    }

    @Test
    void appliesForceOnlyIfRequested() {
        RunRequestParser parserWithForce = new RunRequestParser(
                new ServerCatalog(Options.builder().force(true).build()));
        assertThat(parserWithForce.parseRequest(Map.of()).options().isEnabled(WorkloadOptions.FORCE))
                .isFalse();
        assertThat(parserWithForce.parseRequest(Map.of("force", true)).options().isEnabled(WorkloadOptions.FORCE))
                .isTrue();
    }

    private static Map<String, Object> createBody(CommandSpec<?> spec) {
        Map<String, Object> body = new HashMap<>(Map.of("command", spec.name(), "targetConnection", "h2file"));
        if (spec == SweepCommand.SPEC) {
            body.putAll(Map.of("sweep.vary", "rate", "sweep.values", "1,2"));
        }
        return body;
    }
}
