package dbloadgen.audit;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.database.Database;
import dbloadgen.io.StrictJson;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ColumnDefinition;
import dbloadgen.model.ColumnTypeParser;
import dbloadgen.model.Seed;
import dbloadgen.model.TableDefinition;
import dbloadgen.model.ValueText;
import dbloadgen.schema.AddedColumnStage;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The first line of a journal. It has all that is required to read the other lines without the workload's files.
 *
 * @param dialectName the name of the source's dialect
 * @param startMark the source's clock and log offset before the first change
 */
public record JournalHeader(
        String workload,
        String dialectName,
        Seed seed,
        Instant startedAt,
        LogMark startMark,
        List<JournalTable> tables) {
    private static final int FORMAT_VERSION = 1;

    /** The JSON form of the header. Each component is a released field. */
    private record HeaderDto(
            int journalVersion,
            String workload,
            String database,
            long seed,
            String referenceDate,
            String startedAt,
            @Nullable LogMark source,
            Map<String, TableDto> tables) {}

    private record TableDto(
            String schema,
            boolean keyless,
            boolean sharedKeys,
            List<String> key,
            Map<String, String> columns,
            @Nullable Map<String, String> nativeTypes,
            @Nullable List<String> setByServer,
            @Nullable Boolean changedByServer,
            @Nullable List<String> partitions) {
        JournalTable toTable(String name) {
            return new JournalTable(
                    toDefinition(name),
                    sharedKeys,
                    requireNonNullElse(nativeTypes, Map.of()),
                    requireNonNullElse(setByServer, List.of()),
                    Boolean.TRUE.equals(changedByServer),
                    requireNonNullElse(partitions, List.of()));
        }

        private TableDefinition toDefinition(String name) {
            Function<String, ColumnDefinition> toColumn = column -> new ColumnDefinition(
                    column,
                    ColumnTypeParser.parseType(Optional.ofNullable(columns.get(column))
                            .orElseThrow(() -> new BadInputException("a key column is not declared"))),
                    false);
            return new TableDefinition(
                            schema,
                            name,
                            columns.keySet().stream().map(toColumn).toList(),
                            key.stream().map(toColumn).toList(),
                            keyless,
                            0)
                    .withOptionalColumns(AddedColumnStage.listPossibleColumns());
        }
    }

    /** Returns the source's dialect, or throws a {@link BadInputException} if it is not installed. */
    public Database findDialect() {
        return Database.loadAll().stream()
                .filter(candidate -> candidate.getName().equals(dialectName))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "The journal was written for the dialect " + ValueText.quoteForMessage(dialectName)
                                + ", which is not installed. Put its jar in the drivers directory."));
    }

    /** Returns the header as it is read back, with the columns that schema changes can create. */
    public JournalHeader withOptionalColumns() {
        return parseJson(toJson());
    }

    String toJson() {
        Map<String, TableDto> tableDtos = new LinkedHashMap<>();
        for (JournalTable journalTable : tables) {
            TableDefinition table = journalTable.definition();
            Map<String, String> typesByColumn = new LinkedHashMap<>();
            table.columns()
                    .forEach(column -> typesByColumn.put(
                            column.name(), column.type().toColumnType().toString()));
            tableDtos.put(
                    table.name(),
                    new TableDto(
                            table.schema(),
                            table.keyless(),
                            journalTable.hasSharedKeys(),
                            table.keyColumns().stream()
                                    .map(ColumnDefinition::name)
                                    .toList(),
                            typesByColumn,
                            new TreeMap<>(journalTable.nativeTypes()),
                            journalTable.serverSetColumns(),
                            journalTable.changedByServer(),
                            journalTable.partitions()));
        }
        return StrictJson.MAPPER.writeValueAsString(new HeaderDto(
                FORMAT_VERSION,
                workload,
                dialectName,
                seed.value(),
                seed.referenceDate().toString(),
                startedAt.toString(),
                startMark,
                tableDtos));
    }

    /** Parses a header, and adds the columns that schema changes can create to each table as optional columns. */
    static JournalHeader parseJson(String line) {
        JsonNode root = StrictJson.MAPPER.readTree(line);
        if (root.required("journalVersion").intValue() > FORMAT_VERSION) {
            throw new BadInputException("a later release of DbLoadgen wrote it");
        }
        HeaderDto header = StrictJson.MAPPER.treeToValue(root, HeaderDto.class);
        return new JournalHeader(
                header.workload(),
                header.database(),
                new Seed(header.seed(), LocalDate.parse(header.referenceDate())),
                Instant.parse(header.startedAt()),
                requireNonNullElse(header.source(), LogMark.UNKNOWN),
                header.tables().entrySet().stream()
                        .map(table -> table.getValue().toTable(table.getKey()))
                        .toList());
    }
}
