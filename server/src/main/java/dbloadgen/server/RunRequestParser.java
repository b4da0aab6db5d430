package dbloadgen.server;

import dbloadgen.command.Command;
import dbloadgen.command.CommandCatalog;
import dbloadgen.command.CommandSpec;
import dbloadgen.command.EndToEndCommand;
import dbloadgen.command.SweepCommand;
import dbloadgen.command.VerifyCommand;
import dbloadgen.config.ConnectionOptions;
import dbloadgen.config.Option;
import dbloadgen.config.Options;
import dbloadgen.config.VerifyOptions;
import dbloadgen.config.WorkloadEntry;
import dbloadgen.config.WorkloadOptions;
import dbloadgen.experiment.SweepResult;
import dbloadgen.language.FormulaExpander;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ConnectionSettings;
import dbloadgen.model.NameSuggester;
import dbloadgen.model.ValueText;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/**
 * Turns the JSON body of a request into a command and its options. It is default-deny: a command or an option is
 * accepted only if its declaration says so, and a connection or a workload only if the server has one of that name.
 */
final class RunRequestParser {
    static final String COMMAND_FIELD = "command";

    /** Whether {@code verify} writes a repair script. {@link RunExecutor} chooses its file. */
    static final String REPAIR_FIELD = "repair";

    private final ServerCatalog catalog;

    RunRequestParser(ServerCatalog catalog) {
        this.catalog = catalog;
    }

    static List<CommandSpec<? extends Command<?>>> listSpecs() {
        return CommandCatalog.listSpecs().stream()
                .filter(spec -> spec.restAccess() == CommandSpec.RestAccess.ALLOWED)
                .toList();
    }

    /** Returns the options of {@code spec} that have a field of their own, by that field. */
    static Map<String, Option> getOptionsByField(CommandSpec<?> spec) {
        Map<String, Option> options = new LinkedHashMap<>();
        spec.listOptions().stream()
                .filter(option -> option.restField() != null && option.workloadKey() == null)
                .forEach(option -> options.put(option.restField(), option));
        return options;
    }

    RunRequest parseRequest(Map<String, Object> body) {
        Map<String, String> fields = new LinkedHashMap<>();
        flattenObject("", body, fields);
        CommandSpec<? extends Command<?>> spec = findSpec(fields.remove(COMMAND_FIELD));
        Map<String, Option> optionsByField = getOptionsByField(spec);
        Options.Builder builder = catalog.getBaseOptions().toBuilder().force(false);
        fields.forEach((field, value) -> {
            Option option = optionsByField.get(field);
            if (option != null) {
                validateName(option, value);
                builder.setOption(option, value);
            } else if (field.equals(REPAIR_FIELD) && spec.listOptions().contains(VerifyOptions.REPAIR)) {
                requireListed("value of repair", value, List.of("true", "false"));
                if (Boolean.parseBoolean(value)) {
                    builder.setOption(VerifyOptions.REPAIR, Path.of("repair.sql"));
                }
            } else if (isOverride(field)) {
                String key = field.substring(WorkloadOptions.REST_OVERRIDES.length() + 1);
                OverrideAllowlist.requireAllowed(key, value);
                builder.set(key, value);
            } else {
                List<String> knownFields = Stream.concat(
                                Stream.of(COMMAND_FIELD, WorkloadOptions.REST_OVERRIDES),
                                optionsByField.keySet().stream())
                        .toList();
                throw new BadInputException(
                        field.equals(WorkloadOptions.REST_OVERRIDES)
                                ? "The field overrides must be an object."
                                : "There is no field " + ValueText.quoteForMessage(field) + " for " + spec.name() + ". "
                                        + NameSuggester.formatSuggestion(field, knownFields));
            }
        });
        Options options = builder.build();
        if (options.isEnabled(WorkloadOptions.FORCE)
                && !catalog.getBaseOptions().isEnabled(WorkloadOptions.FORCE)) {
            throw new ResponseStatusException(
                    HttpStatus.FORBIDDEN,
                    "This server changes only tables that DbLoadgen created. Start it with --force to allow more.");
        }
        Command<?> command = spec.parser().apply(options);
        if (command instanceof SweepCommand(SweepResult.Plan plan)) {
            plan.values().forEach(value -> OverrideAllowlist.requireAllowed(plan.key(), value));
        } else if (command instanceof VerifyCommand
                && CommandCatalog.resolveOptions(options, spec.listOptions()).getText(WorkloadOptions.TARGET_CONNECTION)
                        == null) {
            throw new BadInputException("verify needs a replica. Name it as targetConnection.");
        }
        return new RunRequest(command, options, fields.get(ConnectionOptions.WORKLOAD_CONFIG.restField()));
    }

    private static boolean isOverride(String field) {
        return field.startsWith(WorkloadOptions.REST_OVERRIDES + ".");
    }

    /** Joins nested field names with dots. Null is an absent field, except that it clears an overridden key. */
    private static void flattenObject(String prefix, Map<?, ?> object, Map<String, String> fields) {
        object.forEach((name, value) -> {
            switch (value) {
                case Map<?, ?> nestedObject -> flattenObject(prefix + name + ".", nestedObject, fields);
                case Double number -> fields.put(prefix + name, FormulaExpander.formatValue(number));
                case null -> fields.computeIfAbsent(prefix + name, field -> isOverride(field) ? "" : null);
                default -> fields.put(prefix + name, value.toString());
            }
        });
    }

    private static CommandSpec<? extends Command<?>> findSpec(@Nullable String requestedName) {
        String name = Objects.requireNonNullElse(requestedName, EndToEndCommand.SPEC.name());
        List<String> names = listSpecs().stream().map(CommandSpec::name).toList();
        requireListed("command", name, names);
        return listSpecs().get(names.indexOf(name));
    }

    private void validateName(Option option, String value) {
        if (option.kind() == Option.Kind.CONNECTION) {
            for (String name : value.split(",", -1)) {
                requireListed(
                        "connection",
                        name,
                        catalog.listConnections().stream()
                                .map(ConnectionSettings::name)
                                .toList());
            }
        } else if (option.kind() == Option.Kind.WORKLOAD) {
            requireListed(
                    "workload",
                    value,
                    catalog.listWorkloads().stream().map(WorkloadEntry::name).toList());
        }
    }

    private static void requireListed(String kind, String name, List<String> validNames) {
        if (!validNames.contains(name)) {
            // The name may be a URL that contains a password.
            throw new BadInputException("There is no "
                    + (name.matches("[\\w .-]*") ? kind + " " + ValueText.quoteForMessage(name) : "such " + kind) + ". "
                    + NameSuggester.formatSuggestion(name, validNames));
        }
    }
}
