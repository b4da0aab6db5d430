package dbloadgen.config;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.DdlClauses;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the keys of a table file that hold SQL: {@code checks}, {@code partitionBy}, {@code partitions}, and a column's {@code default} and {@code generated}. */
record DdlClauseParser(DialectTraits dialect, ConfigErrors errors) {
    private static final List<String> CHECK_KEYS = List.of("name", "condition");
    private static final List<String> PARTITION_KEYS = List.of("name", "parent", "bounds");

    /** Matches a string literal or a collation, or captures an identifier in double quotes. */
    private static final Pattern QUOTED_TOKEN_PATTERN =
            Pattern.compile("(?i)'[^']*'|COLLATE\\s*\"[^\"]+\"|\"([^\"]+)\"");

    /** Returns the SQL under {@code key} for the current database, or null if there is none. Unless it is database-specific, identifiers in double quotes get the dialect's quoting. */
    @Nullable
    String parseSql(YamlMappingReader mapping, String key) {
        String sql = mapping.getTextForDatabase(key, dialect.name());
        return sql == null || mapping.getNode(key) instanceof YamlNode.Mapping
                ? sql
                : QUOTED_TOKEN_PATTERN
                        .matcher(sql)
                        .replaceAll(token -> Matcher.quoteReplacement(
                                token.group(1) == null
                                        ? token.group()
                                        : dialect.identifierQuoter().apply(token.group(1))));
    }

    /** Like {@link #parseSql}, and reports a misspelled database name, which would otherwise omit the clause. */
    @Nullable
    String parseOptionalClause(YamlMappingReader mapping, String key) {
        if (mapping.getNode(key) instanceof YamlNode.Mapping
                && !dialect.installedNames().isEmpty()) {
            return mapping.getMapping(key, dialect.installedNames()).getText(dialect.name());
        }
        return parseSql(mapping, key);
    }

    private @Nullable String parseColumnExpression(YamlMappingReader mapping, String key, Predicate<String> isColumn) {
        if (mapping.getNode(key) instanceof YamlNode.Scalar) {
            String sql = requireNonNullElse(mapping.getText(key), "");
            QUOTED_TOKEN_PATTERN
                    .matcher(sql)
                    .results()
                    .filter(token -> token.group(1) != null && !isColumn.test(token.group(1)))
                    // The name of a schema or a function is followed by a dot or a parenthesis, and that of a type
                    // follows a cast.
                    .filter(token -> !sql.substring(token.end()).matches("(?s)\\s*[.(].*")
                            && !sql.substring(0, token.start()).matches("(?is).*(::|\\.|\\bAS)\\s*"))
                    .findFirst()
                    .ifPresent(
                            token -> mapping.reportError(
                                    key,
                                    key + " names the column " + token.group()
                                            + ", which the table does not have. Correct the name, or write text in single quotes."));
        }
        return parseOptionalClause(mapping, key);
    }

    DdlClauses parseClauses(YamlMappingReader table, Predicate<String> isColumn, Map<String, String> defaultsByColumn) {
        List<DdlClauses.Check> checks = new ArrayList<>();
        for (YamlNode item : table.getItems("checks")) {
            YamlMappingReader check =
                    new YamlMappingReader(YamlNode.expandShorthand(item, "condition"), "a check", CHECK_KEYS, errors);
            String condition =
                    check.requireKey("condition") ? parseColumnExpression(check, "condition", isColumn) : null;
            if (condition != null) {
                checks.add(new DdlClauses.Check(check.getText("name"), condition));
            }
        }
        List<DdlClauses.Partition> partitions = new ArrayList<>();
        for (YamlNode item : table.getItems("partitions")) {
            YamlMappingReader partition = new YamlMappingReader(item, "a partition", PARTITION_KEYS, errors);
            partitions.add(new DdlClauses.Partition(
                    requireNonNullElse(partition.getRequiredText("name"), ""),
                    partition.getText("parent"),
                    requireNonNullElse(partition.getRequiredText("bounds"), "")));
        }
        String partitionBy = parseColumnExpression(table, "partitionBy", isColumn);
        boolean needsPartitions = partitionBy != null && dialect.hasPartitionTables();
        if (!partitions.isEmpty() && table.getNode("partitionBy") == null) {
            table.reportError(
                    "partitions",
                    "the table has partitions, but no partitionBy. Add partitionBy, such as RANGE (created).");
        } else if (needsPartitions && partitions.isEmpty()) {
            table.reportError(
                    "partitionBy",
                    "the table has partitionBy, but no partitions, so it can hold no rows on " + dialect.name()
                            + ". List them under partitions.");
        }
        return new DdlClauses(
                checks, Map.copyOf(defaultsByColumn), partitionBy, needsPartitions ? partitions : List.of());
    }
}
