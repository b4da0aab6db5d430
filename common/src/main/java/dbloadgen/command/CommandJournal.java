package dbloadgen.command;

import static java.util.Objects.requireNonNull;

import dbloadgen.audit.JournalHeader;
import dbloadgen.audit.JournalTable;
import dbloadgen.audit.JournalWriter;
import dbloadgen.audit.LogMark;
import dbloadgen.config.Options;
import dbloadgen.config.OutputOptions;
import dbloadgen.config.StreamOptions;
import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.engine.CommitListener;
import dbloadgen.model.BadInputException;
import dbloadgen.model.WorkFailedException;
import dbloadgen.model.Workload;
import dbloadgen.report.AtomicOutputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * The journal of one command, and with {@code --kafka} its audit. It is opened on first use, so that a rejected command
 * leaves an older journal where it is.
 */
final class CommandJournal implements AutoCloseable {
    private final @Nullable Path userFile;
    private final boolean usesKafka;
    private @Nullable OpenJournal journal;

    private record OpenJournal(
            Path file,
            JournalWriter writer,
            SessionFactory source,
            @Nullable KafkaAudit audit) {}

    private boolean isFinished;

    CommandJournal(Options options, Workload workload) {
        this.userFile = options.getPath(OutputOptions.JOURNAL);
        this.usesKafka = StreamSettings.usesKafka(options);
        StreamSettings.requireKafkaFor(
                options,
                StreamOptions.TOPICS,
                StreamOptions.CONNECTOR_CONFIG,
                StreamOptions.KAFKA_CONFIG,
                StreamOptions.SCHEMA_REGISTRY,
                StreamOptions.EVENTS_FORMAT);
        Step.rejectIf(
                isEnabled() && workload.scriptConfig().hasRunScripts(),
                (usesKafka ? "--kafka" : "--journal")
                        + " cannot record which rows a script changes. Omit it for this workload.");
        Optional.ofNullable(userFile).ifPresent(AtomicOutputFile::requireWritable);
    }

    boolean isEnabled() {
        return userFile != null || usesKafka;
    }

    /** Checks the stream's options, and that Kafka responds, before anything is changed. */
    void validateStream(StepContext context) throws SQLException {
        if (usesKafka) {
            new KafkaAudit(context, createHeader(context)).close();
        }
    }

    CommitListener openListener(StepContext context) {
        if (isEnabled() && journal == null) {
            try {
                JournalHeader header = createHeader(context);
                Path file = userFile == null ? Files.createTempFile("dbloadgen", ".jsonl") : userFile;
                renameOlderJournal(context.result());
                KafkaAudit audit = usesKafka ? new KafkaAudit(context, header) : null;
                journal = new OpenJournal(
                        file,
                        new JournalWriter(file, header, audit == null ? null : audit::getElapsedMicros),
                        context.source(),
                        audit);
            } catch (SQLException e) {
                throw new WorkFailedException(context.source().explainError(e));
            } catch (IOException e) {
                throw new WorkFailedException("The journal could not be created: " + e.getMessage() + ".");
            }
        }
        return journal == null ? CommitListener.NO_OP : journal.writer();
    }

    private static JournalHeader createHeader(StepContext context) throws SQLException {
        Workload workload = context.workload();
        Set<String> sharedKeyTables = workload.tables().stream()
                .filter(table -> table.loadProfile().sharedKeyCount() > 0)
                .map(table -> table.table().name())
                .collect(Collectors.toSet());
        try (Session session = context.source().openSession()) {
            return new JournalHeader(
                    workload.name(),
                    session.getDatabase().getName(),
                    workload.seed(),
                    Instant.now().truncatedTo(ChronoUnit.MILLIS),
                    LogMark.queryCurrent(session),
                    JournalTable.readCatalog(
                            session,
                            workload.schema(),
                            workload.getTableDefinitions(),
                            table -> sharedKeyTables.contains(table.name())));
        }
    }

    /** Renames {@code run.jsonl} to the first free one of {@code run.1.jsonl}, {@code run.2.jsonl} and so on. */
    private void renameOlderJournal(ResultBuilder result) throws IOException {
        if (userFile != null && Files.isRegularFile(userFile, LinkOption.NOFOLLOW_LINKS) && Files.size(userFile) > 0) {
            Path newPath = IntStream.iterate(1, number -> number + 1)
                    .mapToObj(number -> userFile.resolveSibling(userFile.getFileName()
                            .toString()
                            .replaceFirst("(\\.jsonl?)?(\\.gz)?$", "." + number + "$0")))
                    .filter(path -> !Files.exists(path, LinkOption.NOFOLLOW_LINKS))
                    .findFirst()
                    .orElseThrow();
            Files.move(userFile, newPath);
            result.notes.add("The earlier journal " + userFile + " was renamed to " + newPath
                    + ". audit takes several journals.");
        } else if (userFile != null
                && Files.isRegularFile(userFile)
                && Files.size(userFile) > 0
                && !userFile.startsWith("/dev")) {
            throw new BadInputException("--journal " + userFile
                    + " is a link to a file that has content. Remove that, or name another file.");
        }
    }

    /** Opens the journal, and returns its audit; or null without {@code --kafka}. */
    @Nullable
    KafkaAudit openAudit(StepContext context) {
        openListener(context);
        return journal == null ? null : journal.audit();
    }

    /** Writes the journal's end, and returns its file. */
    Path finishJournal() {
        OpenJournal open = requireNonNull(journal);
        if (!isFinished) {
            isFinished = true;
            open.writer().finishJournal(queryEndMark(open.source()));
        }
        return open.file();
    }

    /** Without the mark, {@code audit} infers the end from the events that match. */
    private static LogMark queryEndMark(SessionFactory source) {
        try (Session session = source.openUnpooled(true)) {
            return LogMark.queryCurrent(session);
        } catch (SQLException | WorkFailedException _) {
            return LogMark.UNKNOWN;
        }
    }

    @Override
    public void close() {
        if (journal != null) {
            Optional.ofNullable(journal.audit()).ifPresent(KafkaAudit::close);
            try {
                finishJournal();
            } finally {
                FileUtils.deleteQuietly(userFile == null ? journal.file().toFile() : null);
            }
        }
    }
}
