package dbloadgen.database.postgres;

import static java.util.stream.Collectors.joining;

import dbloadgen.database.Database;
import dbloadgen.database.DmlTemplate;
import dbloadgen.model.ChangeKind;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Builds the SQL for one {@link DmlTemplate}. There are only three statements for any row count, so the server can
 * cache their plans.
 */
final class PostgresStatements {
    private final Database database;
    private final DmlTemplate template;
    private final WireType[] wireTypes;

    /**
     * For each field, a cast to the column's actual type if that differs from the declared type, and otherwise an empty
     * string.
     */
    private final String[] casts;

    PostgresStatements(Database database, DmlTemplate template, Map<String, String> actualTypes) {
        this.database = database;
        this.template = template;
        this.wireTypes = template.getFields().stream()
                .map(column -> WireType.fromColumnType(column.type()))
                .toArray(WireType[]::new);
        this.casts = new String[wireTypes.length];
        for (int i = 0; i < wireTypes.length; i++) {
            String actualType =
                    actualTypes.getOrDefault(template.getFields().get(i).name(), wireTypes[i].getSqlName());
            // VARCHAR and TEXT have the same binary format, so no cast is needed and COPY remains usable.
            wireTypes[i] = wireTypes[i] == WireType.VARCHAR && actualType.equals(WireType.TEXT.getSqlName())
                    ? WireType.TEXT
                    : wireTypes[i];
            casts[i] = actualType.equals(wireTypes[i].getSqlName()) ? "" : "::" + actualType;
        }
    }

    /** TimescaleDB decompresses every row for a join, but only the matching batches for a comparison with a parameter. */
    boolean needsSingleRows() {
        return template.getKind() != ChangeKind.INSERT
                && template.getTable().getRules().isCompressed();
    }

    WireType[] getWireTypes() {
        return wireTypes;
    }

    /** Binary COPY performs no conversions, so every column must have its declared type. */
    boolean canCopy() {
        return Stream.of(casts).allMatch(String::isEmpty);
    }

    String buildCopySql() {
        return "COPY " + database.quoteName(template.getTable()) + " ("
                + database.joinQuotedColumns(template.getFields()) + ") FROM STDIN (FORMAT binary)";
    }

    /** Returns a statement with one scalar parameter per field. */
    String buildSingleRowSql() {
        IntFunction<String> formatValue = fieldIndex -> "$" + (fieldIndex + 1) + casts[fieldIndex];
        return switch (template.getKind()) {
            case INSERT -> buildInsertPrefix() + " VALUES (" + joinFields(0, wireTypes.length, formatValue, ", ") + ")";
            case UPDATE -> buildUpdatePrefix(formatValue) + buildWhereClause(formatValue);
            case DELETE -> buildDeletePrefix() + buildWhereClause(formatValue);
        };
    }

    /** Returns a statement with one array parameter per field. */
    String buildMultiRowSql() {
        // In the select list, the unnest calls advance in lockstep without materializing their results.
        String unnestSubquery = "(SELECT "
                + joinFields(
                        0, wireTypes.length, fieldIndex -> "unnest($" + (fieldIndex + 1) + ") f" + fieldIndex, ", ")
                + ") v";
        IntFunction<String> formatValue = fieldIndex -> "v.f" + fieldIndex + casts[fieldIndex];
        return switch (template.getKind()) {
            case INSERT ->
                buildInsertPrefix() + " SELECT " + joinFields(0, wireTypes.length, formatValue, ", ") + " FROM "
                        + unnestSubquery;
            case UPDATE -> buildUpdatePrefix(formatValue) + " FROM " + unnestSubquery + buildWhereClause(formatValue);
            case DELETE ->
                wireTypes.length == 1 && canCopy()
                        ? buildDeletePrefix() + buildWhereClause(_ -> "ANY($1)")
                        : buildDeletePrefix() + " USING " + unnestSubquery + buildWhereClause(formatValue);
        };
    }

    private String buildInsertPrefix() {
        return "INSERT INTO " + database.quoteName(template.getTable()) + " ("
                + database.joinQuotedColumns(template.getFields()) + ") OVERRIDING SYSTEM VALUE";
    }

    private String buildUpdatePrefix(IntFunction<String> formatValue) {
        return "UPDATE " + database.quoteName(template.getTable()) + " t SET "
                + joinFields(
                        0,
                        template.getAssignedColumns().size(),
                        fieldIndex -> quoteFieldName(fieldIndex) + " = " + formatValue.apply(fieldIndex),
                        ", ");
    }

    private String buildDeletePrefix() {
        return "DELETE FROM " + database.quoteName(template.getTable()) + " t";
    }

    private String buildWhereClause(IntFunction<String> formatValue) {
        String keyCondition = joinFields(
                template.getAssignedColumns().size(),
                wireTypes.length,
                fieldIndex -> "t." + quoteFieldName(fieldIndex) + " = " + formatValue.apply(fieldIndex),
                " AND ");
        if (template.getTable().keyless() && needsSingleRows()) {
            // A compressed row has no ctid, so a row that has a duplicate is left alone.
            return " WHERE " + keyCondition + " AND (SELECT count(*) FROM " + database.quoteName(template.getTable())
                    + " t WHERE " + keyCondition + ") = 1";
        }
        return " WHERE "
                + (template.getTable().keyless()
                        ? database.buildSingleRowCondition(template.getTable(), keyCondition)
                        : keyCondition);
    }

    private String quoteFieldName(int fieldIndex) {
        return database.quoteName(template.getFields().get(fieldIndex).name());
    }

    private static String joinFields(int startIndex, int endIndex, IntFunction<String> formatField, String separator) {
        return IntStream.range(startIndex, endIndex).mapToObj(formatField).collect(joining(separator));
    }
}
