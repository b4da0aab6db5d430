package dbloadgen.script;

import dbloadgen.database.Database;
import dbloadgen.language.ScriptParser;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Quotes the workload's table and column names in scripts, on databases that fold unquoted names to upper case or need
 * a schema prefix.
 */
final class IdentifierQuoter {
    /** A column may have one of these names, but unquoted in a script it is treated as the keyword. */
    private static final Set<String> KEYWORDS =
            Set.of(("all and as asc between by case count date day desc else end first from"
                            + " group having hour in index interval is join key left level like limit minute month next not null offset on or"
                            + " order read right row rows second select set table then time timestamp to union update user value values when"
                            + " where work year")
                    .split(" "));

    private IdentifierQuoter() {}

    /** Returns a function that rewrites SQL text. */
    static UnaryOperator<String> createQuoter(Database database, Workload workload) {
        Map<String, String> quotedByName = new HashMap<>();
        boolean needsSchemaPrefix =
                database.buildUseSchemaSql(workload.schema()).isEmpty();
        if (database.foldsToUpperCase() || needsSchemaPrefix) {
            workload.tables()
                    .forEach(workloadTable -> workloadTable
                            .table()
                            .columns()
                            .forEach(column ->
                                    addUnlessKeyword(quotedByName, column.name(), database.quoteName(column.name()))));
            workload.tables().stream()
                    .map(WorkloadTable::table)
                    .forEach(table -> addUnlessKeyword(
                            quotedByName,
                            table.name(),
                            needsSchemaPrefix ? database.quoteName(table) : database.quoteName(table.name())));
        }
        return quotedByName.isEmpty()
                ? UnaryOperator.identity()
                : sql -> ScriptParser.quoteIdentifiers(
                        sql,
                        database.hasBackslashEscapes(),
                        identifier -> quotedByName.getOrDefault(identifier.toLowerCase(Locale.ROOT), identifier));
    }

    private static void addUnlessKeyword(Map<String, String> quotedByName, String name, String quotedName) {
        String lowerCaseName = name.toLowerCase(Locale.ROOT);
        if (!KEYWORDS.contains(lowerCaseName)) {
            quotedByName.put(lowerCaseName, quotedName);
        }
    }
}
