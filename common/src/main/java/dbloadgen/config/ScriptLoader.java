package dbloadgen.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.language.CompiledScript;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Script;
import dbloadgen.model.Seed;
import dbloadgen.model.ValueText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads and validates the scripts that a workload file lists, inline or in the dataset directory. */
record ScriptLoader(
        YamlMappingReader workloadMapping,
        @Nullable Path datasetDirectory,
        DialectTraits dialectTraits,
        WorkloadVariables variables,
        Seed seed,
        ConfigErrors errors) {
    private static final String CLASSPATH_PREFIX = "classpath:";
    private static final int MAX_SCRIPT_CHARS = 1 << 22;

    void validateScript(Script script, boolean hasParameters) {
        try {
            CompiledScript compiledScript =
                    ScriptCompiler.compileScript(script, seed, dialectTraits.backslashEscapes());
            if (!hasParameters) {
                compiledScript
                        .requiredVariables()
                        .forEach((name, lineNumber) -> errors.addError(
                                new SourceLocation(script.sourceFile(), lineNumber),
                                "the variable " + ValueText.quoteForMessage(name)
                                        + " has no value. Set it with \\set or --define."));
            }
        } catch (BadInputException e) {
            errors.addFormattedError(script.sourceFile(), e.getMessage());
        }
    }

    Stream<YamlMappingReader> streamEnabledEntries(String key, List<String> validKeys) {
        return workloadMapping.getItems(key).stream()
                .map(item ->
                        new YamlMappingReader(YamlNode.expandShorthand(item, "name"), "a script", validKeys, errors))
                .filter(scriptMapping -> scriptMapping.getBoolean("when", true));
    }

    Optional<Script> parseScript(YamlMappingReader scriptMapping) {
        String name = scriptMapping.getRequiredText("name");
        double weight =
                scriptMapping.parseOrDefault("weight", 1.0, text -> YamlMappingReader.parseNumber(text, 0, 1e9));
        if (name == null) {
            return Optional.empty();
        } else if (scriptMapping.getNode("sql") instanceof YamlNode.Scalar sql) {
            int lineNumber = sql.location().line() + (sql.value().endsWith("\n") ? 1 : 0);
            return Optional.of(new Script(
                    name, sql.location().source(), lineNumber, sql.value(), weight, collectVariables(scriptMapping)));
        }
        String fileName = scriptMapping.getText("file", name);
        if (findScriptFile(fileName).isEmpty()) {
            scriptMapping.reportError("name", describeMissingFile(fileName));
        }
        return findScriptFile(fileName)
                .flatMap(path -> loadScript(name, path, weight, collectVariables(scriptMapping)));
    }

    /** A hook is skipped without an error if it has variants only for other databases. */
    List<Script> parseHooks(String key) {
        List<Script> hooks = new ArrayList<>();
        for (YamlNode.Scalar name : workloadMapping.getNames(key)) {
            if (datasetDirectory == null
                    || DatasetLocator.listScriptVariants(datasetDirectory, name.value())
                            .isEmpty()) {
                errors.addError(name.location(), describeMissingFile(name.value()));
            }
            findScriptFile(name.value())
                    .flatMap(path -> loadScript(name.value(), path, 1, collectVariables(null)))
                    .ifPresent(hooks::add);
        }
        return hooks;
    }

    private Optional<Path> findScriptFile(String name) {
        String baseName = name.replaceFirst("\\.sql$", "");
        return Stream.of(baseName + "." + dialectTraits.name() + ".sql", baseName + ".sql")
                .flatMap(fileName -> datasetDirectory == null
                        ? Stream.empty()
                        : DatasetLocator.resolveChild(datasetDirectory, fileName).stream())
                .filter(Files::isRegularFile)
                .findFirst();
    }

    private static String describeMissingFile(String name) {
        return "there is no file " + name.replaceFirst("\\.sql$", "")
                + ".sql in the dataset directory. Create it, or correct the name.";
    }

    private @Nullable String readText(Path file) {
        return TextFile.parseFile(file, errors, reader -> {
            try {
                return IOUtils.toString(reader);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    Optional<Script> loadScript(String name, Path file, double weight, Map<String, Object> variableValues) {
        String text = readText(file);
        if (text != null && text.length() > MAX_SCRIPT_CHARS) {
            errors.addError(
                    new SourceLocation(DatasetLocator.getDisplayName(file), 1),
                    "the script has " + text.length() + " characters, which exceeds the limit of " + MAX_SCRIPT_CHARS
                            + ". Split it.");
            return Optional.empty();
        }
        return Optional.ofNullable(text)
                .map(sql -> new Script(name, DatasetLocator.getDisplayName(file), 1, sql, weight, variableValues));
    }

    Map<String, Object> collectVariables(@Nullable YamlMappingReader scriptMapping) {
        Map<String, Object> variableValues =
                new HashMap<>(Map.of("default_seed", seed.value(), "random_seed", seed.value(), Script.CLIENT_ID, 0L));
        variableValues.putAll(scriptMapping == null ? variables.getValues() : variables.mergeVariables(scriptMapping));
        return variableValues;
    }

    /**
     * Returns the lines of the {@code expect} file, from the dataset directory or the class path, without blank lines
     * and comments.
     */
    List<String> readExpectedLines(YamlMappingReader scriptMapping) {
        String name = scriptMapping.getText("expect");
        if (name == null) {
            return List.of();
        }
        try {
            String text = name.startsWith(CLASSPATH_PREFIX)
                    ? IOUtils.resourceToString("/" + name.substring(CLASSPATH_PREFIX.length()), UTF_8)
                    : DatasetLocator.resolveChild(requireNonNullElse(datasetDirectory, Path.of("")), name)
                            .map(this::readText)
                            .orElse("");
            return text.lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("--"))
                    .toList();
        } catch (IOException _) {
            scriptMapping.reportError(
                    "expect",
                    "expect is " + ValueText.quoteForMessage(name)
                            + ", but the class path has no such resource. Check the name.");
            return List.of();
        }
    }
}
