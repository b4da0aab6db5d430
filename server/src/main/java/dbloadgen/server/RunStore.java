package dbloadgen.server;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ValueText;
import dbloadgen.model.WorkFailedException;
import dbloadgen.report.AtomicOutputFile;
import dbloadgen.report.Result;
import dbloadgen.report.json.JsonReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Stores runs in a directory. Each run has a record file from its start, and a result file once it has a result. */
final class RunStore implements AutoCloseable {
    private static final String RUN_FILE_SUFFIX = ".run";

    private final Path directory;
    private final FileChannel lockChannel;

    /** Run ids start with a timestamp, so they sort chronologically. */
    private final NavigableMap<String, RunRecord> runsById = new ConcurrentSkipListMap<>();

    RunStore(Path directory) {
        this.directory = directory;
        try {
            Files.createDirectories(directory);
            lockChannel =
                    FileChannel.open(directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lockChannel.tryLock() == null) {
                throw new BadInputException("--runs-dir " + directory
                        + " is locked by another server process. Stop that server, or choose another --runs-dir.");
            }
            try (Stream<Path> files = Files.list(directory)) {
                files.filter(file -> file.toString().endsWith(RUN_FILE_SUFFIX))
                        .toList()
                        .forEach(this::loadRunFile);
            }
        } catch (IOException _) {
            throw new BadInputException(
                    "Runs cannot be stored in --runs-dir " + directory + ". Use a writable directory.");
        }
    }

    private void loadRunFile(Path file) {
        try {
            RunRecord run = JsonMapper.shared().readValue(file, RunRecord.class);
            if (!file.endsWith(run.id() + RUN_FILE_SUFFIX)) {
                throw new BadInputException(file + " does not match its run id " + run.id());
            }
            runsById.put(run.id(), run);
            if (RunRecord.RUNNING.equals(run.status())) {
                saveRun(
                        Files.exists(getResultFile(run))
                                ? run.withResult(JsonReport.readResult(getResultFile(run)))
                                : run.withFinalStatus(
                                        "interrupted",
                                        null,
                                        "The server exited before this run ended. The committed transactions remain in the database."));
            }
        } catch (JacksonException | BadInputException _) {
            LoggerFactory.getLogger(RunStore.class).warn("The run file {} cannot be read, so it is skipped.", file);
        }
    }

    /** Makes {@code run} visible to clients even if its file cannot be written. */
    void saveRun(RunRecord run) {
        try {
            new AtomicOutputFile(directory.resolve(run.id() + RUN_FILE_SUFFIX))
                    .writeText(JsonMapper.shared().writeValueAsString(run) + "\n");
        } catch (BadInputException | WorkFailedException e) {
            LoggerFactory.getLogger(RunStore.class)
                    .warn("Run {} could not be saved, and will be lost at a restart. {}", run.id(), e.getMessage());
        }
        runsById.put(run.id(), run);
    }

    void saveResult(RunRecord run, Result result) {
        new AtomicOutputFile(getResultFile(run)).writeText(JsonReport.formatResult(result));
        saveRun(run.withResult(result));
    }

    List<RunRecord> listNewestRuns(int limit) {
        return runsById.descendingMap().values().stream()
                .limit(Math.max(0, limit))
                .toList();
    }

    RunRecord getRun(String id) {
        RunRecord run = runsById.get(id);
        if (run == null) {
            throw new ResponseStatusException(
                    HttpStatus.NOT_FOUND, "There is no run " + ValueText.quoteForMessage(id) + ".");
        }
        return run;
    }

    Path requireResultFile(String id) {
        RunRecord run = getRun(id);
        if (!run.hasResult() || !Files.exists(getResultFile(run))) {
            throw new ResponseStatusException(
                    RunRecord.RUNNING.equals(run.status()) ? HttpStatus.CONFLICT : HttpStatus.NOT_FOUND,
                    "Run " + id + " has no result: its status is " + run.status() + ".");
        }
        return getResultFile(run);
    }

    Path getRepairFile(String id) {
        return directory.resolve(id + ".sql");
    }

    Path requireRepairFile(String id) {
        requireResultFile(id);
        if (!Files.exists(getRepairFile(id))) {
            throw new ResponseStatusException(
                    HttpStatus.NOT_FOUND, "Run " + id + " has no repair script. Start verify with \"repair\": true.");
        }
        return getRepairFile(id);
    }

    private Path getResultFile(RunRecord run) {
        return directory.resolve(run.id() + ".json");
    }

    @Override
    public void close() {
        try {
            lockChannel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
