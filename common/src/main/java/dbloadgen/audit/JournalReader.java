package dbloadgen.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.io.InputFiles;
import dbloadgen.io.LineLimitReader;
import dbloadgen.model.BadInputException;
import dbloadgen.model.InputLimits;
import dbloadgen.model.TableDefinition;
import dbloadgen.rows.ValueNormalizer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** Reads one journal, including one that a crash truncated. */
public final class JournalReader implements AutoCloseable {
    private static final ObjectReader TREE_READER = new JsonMapper(JsonFactory.builder()
                    .recyclerPool(JsonRecyclerPools.threadLocalPool())
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxTokenCount(InputLimits.getMaxJsonTokens())
                            .build())
                    .build())
            .readerFor(JsonNode.class);

    private final Path path;
    private final BufferedReader reader;
    private final JournalHeader header;
    private long lineNumber;
    private @Nullable LogMark endMark;

    /** Opens {@code path} and reads its header. */
    public JournalReader(Path path) {
        this.path = path;
        this.reader = new BufferedReader(
                new LineLimitReader(InputFiles.openTextLog(path), InputLimits.MAX_JOURNAL_LINE_CHARS), 1 << 16);
        try {
            header = JournalHeader.parseJson(requireNonNullElse(readNextLine(), "{}"));
        } catch (JacksonException | BadInputException | DateTimeException | IllegalArgumentException e) {
            close();
            throw new BadInputException(path + ":1: this is not a journal that this release can read"
                    + (e instanceof BadInputException ? " (" + e.getMessage() + ")" : "")
                    + ". Name a file that --journal wrote.");
        }
    }

    private @Nullable String readNextLine() {
        try {
            lineNumber++;
            return reader.readLine();
        } catch (IOException e) {
            throw new BadInputException(
                    path + ":" + lineNumber + ": the journal cannot be read: " + e.getMessage() + ".");
        }
    }

    /** Adds all entries to {@code changes}. */
    void readEntries(AuditScope scope, JournalChanges changes) {
        Map<String, AuditTable> tablesByName = header.tables().stream()
                .map(JournalTable::definition)
                .collect(Collectors.toMap(
                        TableDefinition::name, table -> requireNonNull(scope.findTable(table.toString()))));
        for (String line = readNextLine(); line != null; line = readNextLine()) {
            try {
                if (!line.isBlank()) {
                    parseEntry(TREE_READER.readTree(line.getBytes(UTF_8)), tablesByName, changes);
                }
            } catch (JacksonException | BadInputException | IllegalArgumentException e) {
                // Only the last line of a journal without an end marker may be incomplete.
                long invalidLineNumber = lineNumber;
                if (endMark != null || e instanceof StreamConstraintsException || readNextLine() != null) {
                    throw new BadInputException(path + ":" + invalidLineNumber
                            + ": this is not a valid journal entry. Use the unmodified file that --journal wrote.");
                }
            }
        }
        changes.endJournal(header.startMark(), endMark, lineNumber);
    }

    private void parseEntry(JsonNode entry, Map<String, AuditTable> tablesByName, JournalChanges changes) {
        if (entry.has("end")) {
            endMark = new LogMark(
                    entry.at("/source/millis").asLong(0),
                    entry.at("/source/offset").asLong(0));
            return;
        } else if (entry.has("lost")) {
            changes.markLost(entry.required("tx").longValue());
            return;
        }
        AuditTable table = tablesByName.get(entry.required("table").stringValue());
        if (table == null) {
            throw new IllegalArgumentException();
        }
        ChangeEvent.Kind kind = switch (entry.required("kind").asString("")) {
            case "insert" -> ChangeEvent.Kind.INSERT;
            case "update" -> ChangeEvent.Kind.UPDATE;
            case "delete" -> ChangeEvent.Kind.DELETE;
            case "truncate" -> ChangeEvent.Kind.TRUNCATE;
            case "alter" -> null;
            default -> throw new IllegalArgumentException();
        };
        if (kind != null && table.captured()) {
            addChange(table, kind, entry, changes);
        }
    }

    private void addChange(AuditTable table, ChangeEvent.Kind kind, JsonNode entry, JournalChanges changes) {
        JsonNode assignments = entry.path("set");
        List<@Nullable Object> oldKey = new ArrayList<>();
        List<@Nullable Object> newKey = new ArrayList<>();
        for (AuditColumn column : kind == ChangeEvent.Kind.TRUNCATE ? List.<AuditColumn>of() : table.keyColumns()) {
            oldKey.add(parseValue(entry.required("key").required(column.name()), column));
            newKey.add(
                    assignments.has(column.name())
                            ? parseValue(assignments.get(column.name()), column)
                            : oldKey.getLast());
        }
        @Nullable Object[] values = new Object[table.columns().size()];
        for (AuditColumn column : table.columns()) {
            JsonNode node = assignments.get(column.name());
            if (node != null && column.role() == AuditColumn.Role.COMPARED) {
                values[column.index()] = requireNonNullElse(parseValue(node, column), ChangeEvent.NULL);
            }
        }
        changes.addChange(
                table,
                oldKey,
                newKey,
                new ChangeEvent(
                        kind,
                        lineNumber,
                        entry.required("tx").longValue(),
                        entry.has("maybe") ? ChangeEvent.Delivery.IN_DOUBT : ChangeEvent.Delivery.REQUIRED,
                        new ChangeEvent.Metadata(
                                lineNumber, LogMark.UNKNOWN, entry.path("at").asLong(0), 0),
                        values,
                        ChangeEvent.NO_VALUES));
    }

    private static @Nullable Object parseValue(JsonNode node, AuditColumn column) {
        if (node.isArray()) {
            return new ValueDigest(
                    node.required(0).intValue(),
                    HexFormat.fromHexDigitsToLong(node.required(1).stringValue("?")));
        } else if (node.isNull() || node.isNumber()) {
            return node.isNull() ? null : (Object) node.longValue();
        }
        return ValueNormalizer.normalizeValue(node.stringValue(), column.type());
    }

    public JournalHeader getHeader() {
        return header;
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
