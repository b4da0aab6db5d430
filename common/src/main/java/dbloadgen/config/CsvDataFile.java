package dbloadgen.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dbloadgen.io.InputFiles;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.GenericType;
import dbloadgen.model.NameSuggester;
import dbloadgen.model.RowFile;
import dbloadgen.model.ScriptConfig;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code dataFile} of a table file: a CSV file whose header row names the columns. */
final class CsvDataFile implements RowFile {
    private static final List<String> KEYS = List.of("file", "ignore", "dateOrder", "decimalMark");

    private enum DateOrder {
        ANY,
        MDY,
        DMY
    }

    private enum DecimalMark {
        ANY,
        POINT,
        COMMA
    }

    private final Table table;
    private final DialectTraits dialect;
    private final String displayName;
    private final ScriptConfig.InputStreamSupplier streamSupplier;
    private final Set<String> ignoredHeadings;
    private final DateOrder dateOrder;
    private final DecimalMark decimalMark;
    private final Map<Integer, CsvCellParser> cellParsers = new LinkedHashMap<>();
    private @Nullable ScanSummary scanSummary;

    CsvDataFile(
            YamlMappingReader tableMapping, Path directory, Table table, DialectTraits dialect, ConfigErrors errors) {
        this.dialect = dialect;
        YamlMappingReader mapping = new YamlMappingReader(
                YamlNode.expandShorthand(requireNonNull(tableMapping.getNode("dataFile")), "file"),
                "a dataFile",
                KEYS,
                errors);
        String fileName = requireNonNullElse(mapping.getRequiredText("file"), "");
        Path path = DatasetLocator.resolveChild(directory, fileName)
                .filter(Files::isRegularFile)
                .orElse(null);
        if (path == null) {
            mapping.reportError(
                    "file",
                    "dataFile is " + ValueText.quoteForMessage(fileName)
                            + ", but there is no such file. Use a path relative to the directory "
                            + DatasetLocator.getDisplayName(directory) + ".");
        } else {
            errors.recordInput(path);
        }
        ScriptConfig.InputStreamSupplier rawStreamSupplier =
                path == null ? InputStream::nullInputStream : DatasetLocator.createStreamSupplier(path);
        this.table = table;
        this.displayName = path == null ? fileName : DatasetLocator.getDisplayName(path);
        this.streamSupplier = () -> InputFiles.decompressBytes(fileName, rawStreamSupplier.openStream());
        this.ignoredHeadings = mapping.getNames("ignore").stream()
                .map(heading -> normalizeName(heading.value()))
                .collect(toSet());
        this.dateOrder = mapping.getEnum("dateOrder", DateOrder.ANY);
        this.decimalMark = mapping.getEnum("decimalMark", DecimalMark.ANY);
    }

    @Override
    public String getName() {
        return displayName;
    }

    /** Prefers a case-insensitive match, and otherwise also ignores whitespace, underscores, dots and hyphens. */
    private Optional<Column> findColumn(String heading) {
        return table.columns().stream()
                .filter(column -> column.name().equalsIgnoreCase(heading.strip()))
                .findFirst()
                .or(() -> table.columns().stream()
                        .filter(column -> !heading.isBlank()
                                && normalizeName(column.name()).equals(normalizeName(heading)))
                        .findFirst());
    }

    private static String normalizeName(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[\\s_.-]+", "");
    }

    private CsvFileReader openReader() {
        return new CsvFileReader(
                displayName,
                streamSupplier,
                cells -> cells.stream()
                        .flatMap(cell -> findColumn(cell).stream())
                        .distinct()
                        .count(),
                table.columns().size());
    }

    @Override
    public synchronized ScanSummary scanFile() {
        if (scanSummary == null) {
            try (CsvFileReader csvReader = openReader()) {
                List<String> unmatchedHeadings = matchHeader(csvReader);
                CsvRowValidator validator = new CsvRowValidator(table, csvReader, cellParsers);
                validator.validateRows();
                scanSummary = new ScanSummary(
                        validator.getRowCount(), validator.getMaxRowBytes(), listMissingColumns(), unmatchedHeadings);
            }
        }
        return scanSummary;
    }

    /** Creates a cell parser for each heading that matches a column, and returns the unmatched headings. */
    private List<String> matchHeader(CsvFileReader csvReader) {
        List<String> columnNames = table.columns().stream().map(Column::name).toList();
        if (csvReader.getHeader().isEmpty()) {
            throw new BadInputException(
                    csvReader.formatHeaderLocation() + ": there is no header that names a column of \"" + table.name()
                            + "\". Add a header row with the columns " + String.join(", ", columnNames) + ".");
        }
        cellParsers.clear();
        List<String> unmatchedHeadings = new ArrayList<>();
        for (int cellIndex = 0; cellIndex < csvReader.getHeader().size(); cellIndex++) {
            String heading = csvReader.getHeader().get(cellIndex);
            Column column = ignoredHeadings.contains(normalizeName(heading))
                    ? null
                    : findColumn(heading).orElse(null);
            if (column == null) {
                unmatchedHeadings.add(heading);
            } else if (cellParsers.put(
                            table.columns().indexOf(column),
                            createCellParser(column, cellIndex, csvReader.getSeparator()))
                    != null) {
                throw new BadInputException(csvReader.formatHeaderLocation() + ": two headings match the column \""
                        + column.name() + "\". Rename or remove one of them.");
            }
        }
        unmatchedHeadings.removeIf(heading -> heading.isBlank()
                || ignoredHeadings.contains(normalizeName(heading))
                || table.constraints().generatedColumns().stream()
                        .anyMatch(generatedColumn ->
                                normalizeName(generatedColumn.column().name()).equals(normalizeName(heading))));
        List<String> missingColumns = listMissingColumns().stream()
                .filter(column -> !table.getColumn(column).attributes().identity())
                .toList();
        if (!unmatchedHeadings.isEmpty() && !missingColumns.isEmpty()) {
            throw new BadInputException(csvReader.formatHeaderLocation() + ": the heading "
                    + ValueText.quoteForMessage(unmatchedHeadings.getFirst())
                    + " matches no column, and column \"" + missingColumns.getFirst() + "\" has no heading. "
                    + NameSuggester.formatSuggestion(unmatchedHeadings.getFirst(), missingColumns)
                            .replaceFirst("^Use one of.*", "Correct the heading.")
                    + " If both are intended, add the heading to dataFile.ignore.");
        }
        return unmatchedHeadings;
    }

    private Set<String> listMissingColumns() {
        Set<String> missingColumns = new LinkedHashSet<>();
        IntStream.range(0, table.columns().size())
                .filter(i -> !cellParsers.containsKey(i))
                .forEach(i -> missingColumns.add(table.columns().get(i).name()));
        return missingColumns;
    }

    private CsvCellParser createCellParser(Column column, int cellIndex, char separator) {
        boolean isDate = column.type().getFamily() == GenericType.Family.DATE
                || column.type().getFamily() == GenericType.Family.DATETIME;
        int configuredOrdinal = isDate ? dateOrder.ordinal() : decimalMark.ordinal();
        List<ValueNotation> notations = List.of(ValueNotation.values());
        // In locales with a decimal comma, spreadsheets separate cells with semicolons.
        return new CsvCellParser(
                column,
                cellIndex,
                configuredOrdinal == 0 ? notations : notations.subList(configuredOrdinal - 1, configuredOrdinal),
                !isDate && separator != ';',
                dialect);
    }

    @Override
    public Cursor openCursor() {
        scanFile();
        CsvFileReader csvReader = openReader();
        return new Cursor() {
            @Override
            public List<@Nullable Object[]> readRows(int maxRows) {
                List<CsvFileReader.Row> rows = Stream.generate(csvReader::readRow)
                        .limit(maxRows)
                        .takeWhile(Objects::nonNull)
                        .toList();
                return new AbstractList<>() {
                    @Override
                    public @Nullable Object[] get(int index) {
                        @Nullable Object[] values = new Object[table.columns().size()];
                        cellParsers.forEach((columnIndex, cellParser) ->
                                values[columnIndex] = cellParser.parseCell(rows.get(index)));
                        return values;
                    }

                    @Override
                    public int size() {
                        return rows.size();
                    }
                };
            }

            @Override
            public void close() {
                csvReader.close();
            }
        };
    }
}
