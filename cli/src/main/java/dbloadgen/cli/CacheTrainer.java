package dbloadgen.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dbloadgen.engine.StopSignal;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * Runs typical commands, so that the JVM can record their classes in an ahead-of-time cache. The launch script
 * starts it. It connects to nothing but in-memory databases, and writes no file.
 */
public final class CacheTrainer {
    private static final String SOURCE_URL = "jdbc:h2:mem:source;DB_CLOSE_DELAY=-1";
    private static final String TARGET_URL = "jdbc:h2:mem:target;DB_CLOSE_DELAY=-1";
    private static final List<String> COMMAND_LINES = List.of(
            "validate",
            "validate --workload-config tpcb",
            "end-to-end --transactions 300 --json -",
            "end-to-end --workload-config blog --scale 0.01 --transactions 300",
            "reset --seed 1 --url " + SOURCE_URL,
            "reset --seed 1 --url " + TARGET_URL,
            "verify --schema myschema --url " + SOURCE_URL + " --target-connection " + TARGET_URL);

    /** The packages that a connection to a server needs. */
    private static final Pattern DRIVER_CLASS_PATTERN = Pattern.compile(
            "(org/postgresql/(core|hostchooser|jdbc|shaded|ssl|util)|com/mysql/cj(/(conf|jdbc|protocol|protocol/a|result|util)(/result)?)?(?=/\\w+[.$])|dbloadgen)/.*\\.class");

    private CacheTrainer() {}

    public static void main(String[] arguments) throws IOException {
        PrintStream out = new PrintStream(OutputStream.nullOutputStream(), true, UTF_8);
        HelpFormatter.formatOverview();
        for (String commandLine : COMMAND_LINES) {
            new CommandDispatcher(out, out, new TerminalProgressView(out, false, false))
                    .dispatchCommand(new CommandLineParser(commandLine.split(" ", -1)), new StopSignal(), _ -> {});
        }
        for (String path : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            try (JarFile jar = new JarFile(path)) {
                jar.stream()
                        .map(JarEntry::getName)
                        .filter(DRIVER_CLASS_PATTERN.asMatchPredicate())
                        .forEach(CacheTrainer::loadClass);
            }
        }
    }

    private static void loadClass(String entryName) {
        try {
            Class.forName(
                    entryName.replace(".class", "").replace('/', '.'), false, CacheTrainer.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError _) {
            LoggerFactory.getLogger(CacheTrainer.class).debug("{} needs an optional library", entryName);
        }
    }
}
