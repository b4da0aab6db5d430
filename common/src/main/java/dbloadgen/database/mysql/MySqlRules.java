package dbloadgen.database.mysql;

import dbloadgen.database.ReadSession;
import dbloadgen.database.RejectionClassifier;
import dbloadgen.model.DdlClauses;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The queries for checks, partitions, defaults and triggers on MySQL and MariaDB, and the errors with which they reject a row. */
interface MySqlRules extends MySqlCatalog, RejectionClassifier {
    Pattern PARTITION_CLAUSE_PATTERN = Pattern.compile("(?s)\\n(?:/\\*!\\d+)? PARTITION BY (.*?)(?: \\*/)?$");

    /** In MariaDB, check constraint names are unique only per table, so its check_constraints has a table_name column. The natural join uses it if present. */
    @Override
    default String getCheckConstraintsQuery() {
        return """
                SELECT t.table_name, constraint_name, check_clause, check_clause FROM
                  (SELECT constraint_name, table_name FROM information_schema.table_constraints
                   WHERE constraint_schema = ? AND constraint_type = 'CHECK' /*!80016 AND enforced = 'YES' */) t
                NATURAL JOIN (SELECT * FROM information_schema.check_constraints WHERE constraint_schema = ?) c ORDER BY 1, 2""";
    }

    /** Only the last partition of a range has a bound that matters, and NULL goes to the first. */
    @Override
    default String getPartitionBoundsQuery() {
        return """
                SELECT DISTINCT table_name, CASE WHEN partition_description IS NULL OR partition_description REGEXP '^(MAXVALUE|DEFAULT)' THEN 'true'
                  WHEN partition_method LIKE 'RANGE%' THEN CONCAT('(', partition_expression, ') < (', partition_description, ')')
                  ELSE CONCAT('(', partition_expression, ') IS NOT NULL AND (', partition_expression, ') IN (', REPLACE(partition_description, 'NULL,', ''), ')') END
                FROM information_schema.partitions p WHERE table_schema = ? AND (partition_method LIKE 'LIST%' OR partition_method LIKE 'RANGE%'
                  AND (table_name, partition_ordinal_position) IN
                    (SELECT table_name, MAX(partition_ordinal_position) FROM information_schema.partitions WHERE table_schema = ? GROUP BY table_name))""";
    }

    @Override
    default String getSpecialIndexesQuery() {
        return """
                WITH k AS (SELECT s.table_name, index_name, seq_in_index, s.column_name, COALESCE(/*!80013 expression, */ NULLIF(generation_expression, '')) AS formula
                  FROM information_schema.statistics s LEFT JOIN (SELECT * FROM information_schema.columns WHERE table_schema = ?) c
                    ON c.table_name = s.table_name AND c.column_name = s.column_name WHERE s.table_schema = ? AND non_unique = 0)
                SELECT table_name, index_name, COALESCE(formula, CONCAT('`', REPLACE(column_name, '`', '``'), '`')), NULL FROM k
                WHERE (table_name, index_name) IN (SELECT table_name, index_name FROM k WHERE formula IS NOT NULL) ORDER BY 1, 2, seq_in_index""";
    }

    /** MariaDB lists a default as SQL. MySQL lists a literal without its quotes, and an expression without its parentheses. */
    @Override
    default String getDefaultsQuery() {
        return """
                SELECT table_name, column_name, CASE WHEN UPPER(column_default) LIKE 'CURRENT_TIMESTAMP%' AND data_type IN ('datetime', 'timestamp') THEN column_default
                  WHEN VERSION() LIKE '%MariaDB%' OR extra LIKE 'DEFAULT_GENERATED%' THEN CONCAT('(', column_default, ')') ELSE QUOTE(column_default) END
                FROM information_schema.columns WHERE table_schema = ? AND data_type NOT IN ('bit', 'binary', 'varbinary')
                  AND column_default NOT REGEXP '^NULL$|0000-00|^nextval'""";
    }

    @Override
    default DdlClauses readPartitioning(ReadSession session, String schemaName, String tableName) throws SQLException {
        Matcher matcher = PARTITION_CLAUSE_PATTERN.matcher(
                session.queryRows("SHOW CREATE TABLE " + session.getDialect().quoteQualifiedName(schemaName, tableName))
                        .getFirst()
                        .getLast());
        return matcher.find()
                ? new DdlClauses(
                        List.of(),
                        Map.of(),
                        matcher.group(1).replace(" ENGINE = InnoDB", "").replaceAll("\\n *", " "),
                        List.of())
                : DdlClauses.NONE;
    }

    @Override
    default String getRowTriggersQuery() {
        return """
                SELECT event_object_table, action_statement FROM information_schema.triggers WHERE event_object_schema = ? AND action_timing = 'BEFORE'
                UNION ALL SELECT table_name, CONCAT('NEW.', column_name, ' =') FROM information_schema.columns
                WHERE table_schema = ? AND LOWER(extra) LIKE '%on update%'""";
    }

    /** A trigger that calls anything is taken to run every routine that it names, and those that any other routine names. */
    @Override
    default String getSideEffectsQuery() {
        return """
                SELECT event_object_table, trigger_name, CONCAT_WS(' ', action_statement, r.routine_definition), 0 FROM information_schema.triggers
                LEFT JOIN information_schema.routines r ON r.routine_schema = event_object_schema AND (LOCATE(LOWER(r.routine_name), LOWER(action_statement)) > 0
                  OR EXISTS (SELECT 1 FROM information_schema.routines c WHERE c.routine_schema = event_object_schema
                    AND LOCATE(LOWER(c.routine_name), LOWER(action_statement)) > 0 AND c.routine_definition LIKE '%(%'))
                WHERE event_object_schema = ?
                UNION ALL SELECT referenced_table_name, constraint_name, CONCAT('UPDATE `', table_name, '` SET'), 1 FROM information_schema.referential_constraints
                WHERE constraint_schema = ? AND CONCAT(update_rule, delete_rule) REGEXP 'CASCADE|SET' ORDER BY 1, 2""";
    }

    /** SIGNAL can raise any SQLSTATE. */
    @Override
    default @Nullable Cause findRejectionCause(SQLException error) {
        return switch (error.getErrorCode()) {
            case 1526, 3819, 4025 -> Cause.CONSTRAINT;
            case 1644 -> Cause.TRIGGER;
            case 1048 -> Cause.VALUE;
            default -> RejectionClassifier.super.findRejectionCause(error);
        };
    }
}
