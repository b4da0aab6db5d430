package dbloadgen.config;

import dbloadgen.model.InputLimits;
import dbloadgen.model.NameSuggester;
import dbloadgen.model.RoundSettings;
import dbloadgen.model.Script;
import dbloadgen.model.ScriptConfig;
import dbloadgen.model.ScriptExecution;
import dbloadgen.model.Seed;
import dbloadgen.model.SqlCheck;
import dbloadgen.model.ValueText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the workload keys that define SQL scripts, checks and hooks, and resolves the values of {@code --script}. */
final class ScriptConfigParser {
    private static final List<String> SCRIPT_KEYS =
            List.of("name", "file", "sql", "weight", "variables", "when", "perMinuteLabel");
    private static final Pattern WEIGHT_SUFFIX_PATTERN = Pattern.compile("(?s)(.+?)(?:@(\\d{1,9}(?:\\.\\d+)?))?");

    private enum OnError {
        STOP,
        CONTINUE
    }

    private final YamlMappingReader workloadMapping;
    private final @Nullable Path datasetDirectory;
    private final ScriptLoader loader;
    private final WorkloadVariables variables;
    private final ConfigErrors errors;

    ScriptConfigParser(
            YamlMappingReader workloadMapping,
            @Nullable Path datasetDirectory,
            DialectTraits dialectTraits,
            WorkloadVariables variables,
            Seed seed,
            ConfigErrors errors) {
        this.workloadMapping = workloadMapping;
        this.datasetDirectory = datasetDirectory;
        this.loader = new ScriptLoader(workloadMapping, datasetDirectory, dialectTraits, variables, seed, errors);
        this.variables = variables;
        this.errors = errors;
    }

    /**
     * Parses all script settings.
     *
     * @param scriptOptions each is a file or the name of a workload script, with an optional weight; if not empty, they
     *     replace the workload's scripts
     */
    ScriptConfig parseScriptConfig(List<String> scriptOptions) {
        List<YamlMappingReader> scriptMappings =
                loader.streamEnabledEntries("scripts", SCRIPT_KEYS).toList();
        List<Script> workloadScripts = scriptMappings.stream()
                .flatMap(scriptMapping -> loader.parseScript(scriptMapping).stream())
                .toList();
        List<Script> scripts = scriptOptions.isEmpty()
                ? workloadScripts
                : scriptOptions.stream()
                        .flatMap(scriptOption -> resolveScriptOption(scriptOption, workloadScripts))
                        .toList();
        ScriptConfig.ParameterFileConfig parameterFile =
                ParameterConfigParser.parseParameterFile(workloadMapping, datasetDirectory, errors);
        if (!scripts.isEmpty() && scripts.stream().allMatch(script -> script.weight() == 0)) {
            workloadMapping.reportError(
                    "scripts", "every script has a weight of 0. Set at least one weight greater than 0.");
        } else if (parameterFile != null && (scripts.isEmpty() || workloadMapping.getNode("phases") != null)) {
            workloadMapping.reportError(
                    "parameters",
                    "parameters.file is " + ValueText.quoteForMessage(parameterFile.name())
                            + ", but a parameter file needs a script and cannot be combined with phases. "
                            + (scripts.isEmpty() ? "Add a script with scripts or --script." : "Remove phases."));
        }
        Set<String> scriptNames = new HashSet<>();
        for (Script script : scripts) {
            loader.validateScript(script, parameterFile != null);
            if (!scriptNames.add(script.name())) {
                workloadMapping.reportError(
                        "scripts",
                        "two scripts are named " + ValueText.quoteForMessage(script.name()) + ". Rename one of them.");
            }
        }
        ScriptConfig scriptConfig = new ScriptConfig(
                scripts,
                SqlCheckParser.parseChecks(loader),
                loader.parseHooks("afterInit"),
                loader.parseHooks("afterPreload"),
                parseSessionSettings(!scripts.isEmpty()),
                parseRoundSettings(!scripts.isEmpty() && parameterFile == null),
                parameterFile,
                workloadMapping.parseOptional("timeout", DurationParser::parseWithUnit),
                workloadMapping.getEnum("onError", parameterFile == null ? OnError.STOP : OnError.CONTINUE)
                        == OnError.CONTINUE,
                variables.getNodeNumber(),
                parseExecution(scriptMappings, !scripts.isEmpty()));
        Stream.of(
                        scriptConfig.checks().stream().map(SqlCheck::script).toList(),
                        scriptConfig.afterInit(),
                        scriptConfig.afterPreload())
                .flatMap(List::stream)
                .forEach(script -> loader.validateScript(script, false));
        return scriptConfig;
    }

    private ScriptExecution parseExecution(List<YamlMappingReader> scriptMappings, boolean hasScripts) {
        Stream.of("protocol", "reportStatements", "connectPerScript", "transactionsPerWorker")
                .filter(key -> !hasScripts && workloadMapping.getNode(key) != null)
                .forEach(key -> workloadMapping.reportError(
                        key, key + " applies only to scripts. Add a script, or remove it."));
        Map<String, String> rateLabels = new HashMap<>();
        scriptMappings.forEach(mapping ->
                rateLabels.computeIfAbsent(mapping.getText("name", ""), _ -> mapping.getText("perMinuteLabel")));
        return new ScriptExecution(
                workloadMapping.getEnum("protocol", ScriptExecution.Protocol.AUTO),
                workloadMapping.getBoolean("reportStatements", false),
                workloadMapping.getBoolean("connectPerScript", false),
                workloadMapping.getInteger("transactionsPerWorker", 1, Integer.MAX_VALUE, Long.MAX_VALUE),
                rateLabels);
    }

    private Map<String, String> parseSessionSettings(boolean hasScripts) {
        Map<String, String> settings = new LinkedHashMap<>();
        workloadMapping.getEntries("settings").forEach((name, settingEntry) -> {
            if (hasScripts
                    && name.matches("[A-Za-z_][\\w.]*")
                    && settingEntry.value() instanceof YamlNode.Scalar scalar) {
                settings.put(name, scalar.value());
            } else {
                errors.addError(
                        settingEntry.location(),
                        "settings has the entry " + ValueText.quoteForMessage(name)
                                + (hasScripts
                                        ? ", which is invalid. Use a name of letters, digits, underscores and dots, and a single value."
                                        : ", but settings apply only to scripts. Add a script, or remove settings."));
            }
        });
        return settings;
    }

    private @Nullable RoundSettings parseRoundSettings(boolean allowsRounds) {
        RoundSettings.Order order = workloadMapping.getEnum("order", RoundSettings.Order.HORIZONTAL);
        if (workloadMapping.getNode("repeat") == null && workloadMapping.getNode("order") == null) {
            return null;
        } else if (!allowsRounds || workloadMapping.getNode("phases") != null) {
            workloadMapping.reportError(
                    "repeat",
                    "repeat and order require scripts, and cannot be combined with parameters or phases. Remove repeat and order, or the conflicting key.");
        }
        return new RoundSettings(
                (int) workloadMapping.getInteger("repeat", 1, InputLimits.MAX_REPEATS, 1),
                order,
                workloadMapping.getText("tag", ""));
    }

    private Stream<Script> resolveScriptOption(String scriptOption, List<Script> workloadScripts) {
        Matcher matcher = WEIGHT_SUFFIX_PATTERN.matcher(scriptOption);
        String name = matcher.matches() ? matcher.group(1) : "";
        double weight = matcher.matches() && matcher.group(2) != null ? Double.parseDouble(matcher.group(2)) : 1;
        List<String> scriptNames = workloadScripts.stream().map(Script::name).toList();
        if (scriptNames.containsAll(List.of(name.split(",", -1)))) {
            return Stream.of(name.split(",", -1))
                    .map(scriptName -> workloadScripts.get(scriptNames.indexOf(scriptName)))
                    .map(script -> new Script(
                            script.name(),
                            script.sourceFile(),
                            script.firstLine(),
                            script.text(),
                            weight,
                            script.variables()));
        }
        Optional<Path> file = DatasetLocator.resolveChild(Path.of(""), name)
                .filter(path -> Files.exists(path) && !Files.isDirectory(path));
        if (file.isEmpty()) {
            errors.addError(
                    new SourceLocation("--script", 0),
                    "there is no file or script " + ValueText.quoteForMessage(name) + ". "
                            + (scriptNames.isEmpty()
                                    ? "Check the path."
                                    : NameSuggester.formatSuggestion(name, scriptNames)));
        }
        return file
                .flatMap(path -> loader.loadScript(
                        path.getFileName().toString().replaceFirst("(?i)\\.sql$", ""),
                        path,
                        weight,
                        loader.collectVariables(null)))
                .stream();
    }
}
