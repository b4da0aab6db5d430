package dbloadgen.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dbloadgen.config.ScriptCompiler;
import dbloadgen.database.Database;
import dbloadgen.language.SqlText;
import dbloadgen.language.VariableTable;
import dbloadgen.model.Script;
import dbloadgen.model.ScriptConfig;
import dbloadgen.model.SqlCheck;
import dbloadgen.model.StableHash;
import dbloadgen.model.Workload;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Records the variables that only the {@code afterInit} scripts read, since defining another value later has no effect on the tables. */
public final class SetupVariables {
    private final CommentEntry entry;
    private final Workload workload;
    private final Database database;

    SetupVariables(CommentEntry entry, Workload workload, Database database) {
        this.entry = entry;
        this.workload = workload;
        this.database = database;
    }

    public void recordValues() throws SQLException {
        entry.writeValue(collectValues().entrySet().stream()
                .map(value -> value.getKey() + "=" + value.getValue())
                .collect(joining(" ")));
    }

    /** Returns an error message if a variable that {@code isDefined} accepts has another value than when the tables were created. */
    public Optional<String> findContradiction(Predicate<String> isDefined) {
        return entry.readValue().stream()
                .flatMap(values -> Stream.of(values.split(" ")))
                .map(value -> value.split("=", 2))
                .filter(recorded -> isDefined.test(recorded[0]))
                .filter(recorded ->
                        !collectValues().getOrDefault(recorded[0], recorded[1]).equals(recorded[1]))
                .findFirst()
                .map(recorded -> "The variable " + recorded[0] + " is read only by init, which created the tables with "
                        + recorded[0] + "=" + recorded[1]
                        + ". Remove its definition, or run cleanup and init with the new value.");
    }

    private Map<String, String> collectValues() {
        ScriptConfig config = workload.scriptConfig();
        Map<String, String> values = new TreeMap<>();
        config.afterInit()
                .forEach(script -> listVariables(script)
                        .forEach(name -> values.put(
                                name,
                                formatValue(requireNonNull(script.variables().get(name))))));
        if (!values.isEmpty()) {
            Stream.of(
                            config.scripts().stream(),
                            config.afterPreload().stream(),
                            config.checks().stream().map(SqlCheck::script))
                    .flatMap(scripts -> scripts)
                    .forEach(script -> values.keySet().removeAll(listVariables(script)));
        }
        return values;
    }

    private Set<String> listVariables(Script script) {
        VariableTable variableTable = ScriptCompiler.compileScript(
                        script, workload.seed(), database.hasBackslashEscapes())
                .variableTable();
        return script.variables().keySet().stream()
                .filter(name -> variableTable.findSlot(name) >= 0)
                .collect(Collectors.toSet());
    }

    /** Other text is hashed, because it may be long or secret, and anyone can read a comment. */
    private static String formatValue(Object value) {
        Object unwrapped = SqlText.unwrapValue(value);
        return unwrapped instanceof Number || unwrapped instanceof Boolean
                ? unwrapped.toString()
                : "(text-" + HexFormat.of().toHexDigits((int) StableHash.combineHash(0, String.valueOf(unwrapped)))
                        + ")";
    }
}
