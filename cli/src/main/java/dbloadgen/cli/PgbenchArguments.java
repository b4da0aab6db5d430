package dbloadgen.cli;

import dbloadgen.command.CommandSpec;
import dbloadgen.config.ConnectionOptions;
import dbloadgen.config.Options;
import dbloadgen.config.WorkloadOptions;
import dbloadgen.model.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import net.sourceforge.argparse4j.impl.Arguments;
import net.sourceforge.argparse4j.inf.ArgumentParser;
import net.sourceforge.argparse4j.inf.Namespace;

/** The short options that pgbench users type, and pgbench's defaults for them. */
final class PgbenchArguments {
    /** The long option for each short one that means the same. */
    static final Map<String, String> SHORT_NAMES = Map.of(
            "--workers",
            "-c",
            "--transactions-per-worker",
            "-t",
            "--rate",
            "-R",
            "--define",
            "-D",
            "--protocol",
            "-M",
            "--scale",
            "-s",
            "--connect-per-script",
            "-C",
            "--report-statements",
            "-r");

    private static final String SECONDS = "-T";
    private static final String FILE = "-f";
    private static final String DEFAULT_TRANSACTIONS = "10";

    private static final String PROGRESS = "-P";

    /** What to use instead of the other options of pgbench, by a regular expression for them. */
    private static final Map<String, String> HINTS = Map.of(
            "-[hpUd]", "Connect with --url, or with PGHOST, PGPORT, PGUSER and PGDATABASE.",
            "-[bSN]", "Use --workload-config tpcb, or save the script with pgbench --show-script and name it with -f.",
            "-i", "Use reset --workload-config tpcb.",
            "-L", "Use --timeout or --max-p99.");

    private PgbenchArguments() {}

    /** Returns the error message for the short option {@code name}, which DbLoadgen does not have. */
    static String describeUnknownOption(String name) {
        return "There is no option " + name + ". "
                + HINTS.entrySet().stream()
                        .filter(hint -> name.matches(hint.getKey()))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse("See --help.");
    }

    /** Declares those that have no long option of the same meaning. {@code -j} and {@code -n} have no effect. */
    static void declareArguments(ArgumentParser parser) {
        parser.addArgument(SECONDS).dest(SECONDS).type(Long.class);
        parser.addArgument(FILE).dest(FILE).action(Arguments.append());
        parser.addArgument(PROGRESS).dest(PROGRESS).type(Long.class);
        parser.addArgument("-j").type(Integer.class);
        parser.addArgument("-n").action(Arguments.storeTrue());
    }

    /** Returns {@code options} with what {@code -T}, {@code -P} and {@code -f} stand for. */
    static Options applyArguments(Namespace arguments, Options options, CommandSpec<?> spec) {
        List<String> files = Objects.requireNonNullElse(arguments.getList(FILE), List.of());
        Long seconds = arguments.getLong(SECONDS);
        if ((seconds != null || !files.isEmpty()) && !spec.listOptions().contains(WorkloadOptions.SCRIPT)) {
            throw new BadInputException(
                    "-T and -f are not options of " + spec.name() + ". See " + spec.name() + " --help.");
        }
        Options.Builder builder = options.toBuilder().set("duration", seconds == null ? null : seconds + "s");
        Optional.ofNullable(arguments.getLong(PROGRESS)).ifPresent(interval -> builder.set("interval", interval + "s"));
        files.forEach(builder::script);
        boolean hasConnection = Stream.of(
                        ConnectionOptions.URL,
                        ConnectionOptions.CONNECTION_NAME,
                        ConnectionOptions.DATABASE_TYPE,
                        ConnectionOptions.PROPERTIES_FILE)
                .anyMatch(option -> options.getText(option) != null);
        if (!files.isEmpty()
                && !hasConnection
                && Stream.of("PGHOST", "PGDATABASE", "PGSERVICE").anyMatch(name -> System.getenv(name) != null)) {
            builder.databaseType("postgres");
        }
        Options result = builder.build();
        if (files.isEmpty() || options.getText(ConnectionOptions.WORKLOAD_CONFIG) != null) {
            return result;
        }
        boolean hasLimit = Stream.of("duration", "transactions", "parameters.file", "repeat")
                .anyMatch(result.getOverrides()::containsKey);
        return (hasLimit ? result : result.withDefaultOverride("transactionsPerWorker", DEFAULT_TRANSACTIONS))
                .withDefaultOverride("workerThreads", "1");
    }
}
