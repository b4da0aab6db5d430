package dbloadgen.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dbloadgen.config.DurationParser;
import dbloadgen.database.Database;
import dbloadgen.initializer.TableRowGenerator;
import dbloadgen.initializer.WorkloadRowGenerators;
import dbloadgen.model.ChangeMix;
import dbloadgen.model.Column;
import dbloadgen.model.InputLimits;
import dbloadgen.model.Phase;
import dbloadgen.model.Schedule;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import dbloadgen.schema.WorkloadSchema;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The output of {@code validate}: the DDL, sample rows and load settings of a workload.
 *
 * @param ddlStatements the statements that create the schema and tables, without semicolons; empty if there are no
 *     tables
 * @param scriptDescriptions the name and weight of each script
 * @param cdcWarnings the limits of the database's change capture that affect the tables
 */
public record WorkloadPreview(
        String schema,
        List<String> ddlStatements,
        List<TableSample> tableSamples,
        List<String> scriptDescriptions,
        List<String> cdcWarnings,
        LoadSummary loadSummary)
        implements CommandOutput {
    private static final int SAMPLE_ROW_COUNT = 3;

    /**
     * A table with its first few initial rows.
     *
     * @param sampleRows the values in the order of {@code columnNames}, formatted as {@code validate} prints them
     */
    public record TableSample(
            String name,
            long preloadRowCount,
            List<String> columnNames,
            List<String> columnTypes,
            List<List<String>> sampleRows) {}

    /**
     * The main settings of the run.
     *
     * @param duration the total duration, or null if it is unlimited
     * @param rate the start rate of the first phase, or null if it is unlimited
     * @param workerCount the number of workers in the first phase
     * @param mix the change mix of the first table that receives changes and has updates enabled; null if there is
     *     none, or if the run consists of scripts
     */
    public record LoadSummary(
            @Nullable String duration,
            @Nullable Double rate,
            int workerCount,
            @Nullable ChangeMix mix) {}

    /** Returns the preview of {@code workload} with DDL in the dialect of {@code database}. It does not connect. */
    public static WorkloadPreview fromWorkload(Database database, Workload workload) {
        WorkloadRowGenerators generators = new WorkloadRowGenerators(workload);
        Schedule schedule = workload.runSettings().schedule();
        Phase firstPhase = schedule.phases().getFirst();
        return new WorkloadPreview(
                workload.schema(),
                workload.tables().isEmpty() ? List.of() : WorkloadSchema.buildDdl(database, workload),
                workload.tables().stream()
                        .map(workloadTable ->
                                createTableSample(workloadTable.table(), generators.getGenerator(workloadTable)))
                        .toList(),
                workload.scriptConfig().scripts().stream()
                        .map(script -> script.name() + ", with weight " + ValueText.formatDecimal(script.weight()))
                        .toList(),
                workload.getTableDefinitions().stream()
                        .flatMap(table -> database
                                .findCdcWarnings(
                                        table,
                                        column -> requireNonNullElse(
                                                column.attributes().nativeType(), database.type(column, table)))
                                .stream())
                        .toList(),
                new LoadSummary(
                        schedule.duration().equals(InputLimits.MAX_DURATION)
                                ? null
                                : DurationParser.formatDuration(schedule.duration()),
                        firstPhase.isRateLimited() ? (Double) firstPhase.startRate() : null,
                        firstPhase.workerCount(),
                        workload.tables().stream()
                                .filter(workloadTable -> workloadTable.receivesChanges()
                                        && workloadTable.updatesEnabled()
                                        && !workload.scriptConfig().hasRunScripts())
                                .map(WorkloadTable::mix)
                                .findFirst()
                                .orElse(null)));
    }

    private static TableSample createTableSample(Table table, TableRowGenerator generator) {
        return new TableSample(
                table.name(),
                generator.getRowCount(),
                table.columns().stream().map(Column::name).toList(),
                table.columns().stream().map(column -> column.type().toString()).toList(),
                generator.generateFirstRows(SAMPLE_ROW_COUNT).stream()
                        .map(row ->
                                Stream.of(row).map(WorkloadPreview::formatCell).toList())
                        .toList());
    }

    private static String formatCell(@Nullable Object value) {
        return value == null
                ? "NULL"
                : value instanceof String || value instanceof byte[]
                        ? ValueText.quoteForMessage(ValueText.formatValue(value))
                        : ValueText.formatValue(value);
    }

    /** Returns the DDL as an SQL script, with the sample rows and the script descriptions in comments. */
    @Override
    public String toText() {
        StringBuilder text = new StringBuilder();
        ddlStatements.forEach(statement -> text.append(statement).append(";\n"));
        for (TableSample tableSample : tableSamples) {
            TextTable textTable = new TextTable(tableSample.columnNames());
            tableSample.sampleRows().forEach(textTable::addRow);
            String heading = String.format(
                    Locale.ROOT,
                    "%s.%s: %,d rows to preload, such as%n",
                    schema,
                    tableSample.name(),
                    tableSample.preloadRowCount());
            text.append('\n')
                    .append((heading + textTable)
                            .lines()
                            .map(line -> "-- " + line + "\n")
                            .collect(joining()));
        }
        cdcWarnings.forEach(warning -> text.append("-- Change capture: ")
                .append(TextReport.replaceControlCharacters(warning))
                .append('\n'));
        scriptDescriptions.forEach(description -> text.append("-- Script ")
                .append(TextReport.replaceControlCharacters(description))
                .append('\n'));
        return text.toString();
    }

    /** Returns the confirmation that the workload is valid. */
    @Override
    public String getClosingMessage() {
        return "The workload is valid.";
    }
}
