package dbloadgen.cli;

import dbloadgen.command.CommandCatalog;
import dbloadgen.command.CommandSpec;
import dbloadgen.config.Option;
import dbloadgen.config.Options;
import dbloadgen.config.OutputOptions;
import dbloadgen.model.BadInputException;
import dbloadgen.model.NameSuggester;
import dbloadgen.model.ValueText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import net.sourceforge.argparse4j.ArgumentParsers;
import net.sourceforge.argparse4j.impl.Arguments;
import net.sourceforge.argparse4j.inf.Argument;
import net.sourceforge.argparse4j.inf.ArgumentContainer;
import net.sourceforge.argparse4j.inf.ArgumentParser;
import net.sourceforge.argparse4j.inf.ArgumentParserException;
import net.sourceforge.argparse4j.inf.Namespace;

/** Parses the arguments into a command and its options. Options may precede or follow the command. */
final class CommandLineParser {
    private static final Map<Option, String> SHORT_NAMES =
            Map.of(OutputOptions.QUIET, "-q", OutputOptions.VERBOSE, "-v");
    private static final int HELP_WIDTH = 110;

    private final Namespace parsedArguments;

    /** The options of all commands, one for each name. */
    private final Map<String, Option> optionsByName = new LinkedHashMap<>();

    /** The command's name, and the arguments after it that are not options. */
    private final List<String> positionalArguments = new ArrayList<>();

    CommandLineParser(String[] arguments) {
        ArgumentParser parser = createParser();
        parser.addArgument("-h", "--help").action(Arguments.storeTrue());
        parser.addArgument("--version").action(Arguments.storeTrue());
        CommandCatalog.listOptions().stream()
                .filter(option -> !option.isPositional())
                .forEach(option -> optionsByName.putIfAbsent(option.name(), option));
        optionsByName.values().forEach(option -> declareOption(parser, option));
        PgbenchArguments.declareArguments(parser);
        try {
            parsedArguments = parser.parseKnownArgs(arguments, positionalArguments);
        } catch (ArgumentParserException e) {
            throw new BadInputException(e.getMessage() + ". See --help.");
        }
        // Only an option's name is echoed, because any other argument may be a password.
        positionalArguments.stream()
                .filter(argument -> argument.startsWith("--"))
                .findFirst()
                .ifPresent(argument -> {
                    String name = argument.replaceFirst("(?s)=.*", "");
                    String suggestion = NameSuggester.formatSuggestion(name, optionsByName.keySet());
                    throw new BadInputException("There is no option " + name + ". "
                            + (suggestion.endsWith("?") ? suggestion : "See --help."));
                });
        // In pgbench, -h takes a host.
        boolean hasHost = isHelpRequested()
                && List.of(arguments).contains("-h")
                && positionalArguments.size() > 1
                && positionalArguments.contains("run");
        positionalArguments.stream()
                .filter(argument -> argument.matches("-[A-Za-z].*"))
                .findFirst()
                .or(() -> Optional.of("-h").filter(_ -> hasHost))
                .ifPresent(argument -> {
                    throw new BadInputException(PgbenchArguments.describeUnknownOption(argument.substring(0, 2)));
                });
    }

    static ArgumentParser createParser() {
        return ArgumentParsers.newFor("dbloadgen")
                .addHelp(false)
                .locale(Locale.ROOT)
                .terminalWidthDetection(false)
                .defaultFormatWidth(HELP_WIDTH)
                .build();
    }

    static void declareOption(ArgumentContainer container, Option option) {
        String shortName = SHORT_NAMES.getOrDefault(option, PgbenchArguments.SHORT_NAMES.get(option.name()));
        Argument argument = (shortName == null
                        ? container.addArgument(option.name())
                        : container.addArgument(shortName, option.name()))
                .dest(option.name())
                .help(option.description() + (option.repeatable() ? " (repeatable)" : ""));
        if (option.kind() == Option.Kind.FLAG) {
            argument.action(Arguments.appendConst()).setConst("true");
        } else {
            argument.action(Arguments.append()).metavar(option.valueName());
        }
    }

    boolean isHelpRequested() {
        return parsedArguments.getBoolean("help");
    }

    boolean isVersionRequested() {
        return parsedArguments.getBoolean("version");
    }

    boolean hasCommand() {
        return !positionalArguments.isEmpty();
    }

    CommandSpec<?> getCommandSpec() {
        if (!hasCommand()) {
            throw new BadInputException("Specify a command, such as end-to-end. See --help.");
        }
        String name = positionalArguments.getFirst();
        List<CommandSpec<?>> specs = ConsoleCommand.listAllSpecs();
        return specs.stream()
                .filter(spec -> spec.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new BadInputException("There is no command " + ValueText.quoteForMessage(name) + ". "
                        + NameSuggester.formatSuggestion(
                                name, specs.stream().map(CommandSpec::name).toList())));
    }

    /** Returns the command's options. Throws a {@link BadInputException} for one that belongs to another command. */
    Options parseOptions() {
        CommandSpec<?> spec = getCommandSpec();
        List<Option> acceptedOptions = ConsoleCommand.listOptions(spec);
        for (String name : optionsByName.keySet()) {
            if (parsedArguments.get(name) != null && !hasOption(spec, name)) {
                throw new BadInputException(describeForeignOption(spec, name));
            }
        }
        List<String> operands = positionalArguments.subList(1, positionalArguments.size());
        int maxOperands = acceptedOptions.stream()
                .filter(Option::isPositional)
                .mapToInt(option -> option.repeatable() ? Integer.MAX_VALUE : 1)
                .sum();
        if (operands.size() > maxOperands) {
            throw new BadInputException(
                    spec.name()
                            + " has too many arguments. Specify one command, name a workload with --workload-config, and quote a value that contains spaces.");
        }
        Options.Builder options = Options.builder();
        for (Option option : acceptedOptions) {
            (option.isPositional()
                            ? operands
                            : Objects.requireNonNullElse(
                                    parsedArguments.<String>getList(option.name()), List.<String>of()))
                    .forEach(value -> options.setOption(option, value));
        }
        return PgbenchArguments.applyArguments(parsedArguments, options.build(), spec);
    }

    private static boolean hasOption(CommandSpec<?> spec, String name) {
        return ConsoleCommand.listOptions(spec).stream()
                .anyMatch(option -> option.name().equals(name));
    }

    private static String describeForeignOption(CommandSpec<?> spec, String name) {
        String acceptingCommands = ConsoleCommand.listAllSpecs().stream()
                .filter(otherSpec -> hasOption(otherSpec, name))
                .map(CommandSpec::name)
                .collect(Collectors.joining(", "));
        return name + " is not an option of " + spec.name() + ", but of: " + acceptingCommands + ". "
                + (name.equals("--schema") && hasOption(spec, "--set")
                        ? "To change a workload's schema, use --set schema=NAME."
                        : "See " + spec.name() + " --help.");
    }
}
