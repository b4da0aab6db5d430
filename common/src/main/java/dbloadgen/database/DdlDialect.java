package dbloadgen.database;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.DdlClauses;
import dbloadgen.model.ForeignKey;
import dbloadgen.model.Index;
import dbloadgen.model.Table;
import dbloadgen.model.TableConstraints;
import dbloadgen.model.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a dialect that builds DDL statements, and the queries that find schemas and tables. No method executes
 * SQL.
 */
public interface DdlDialect extends JdbcValueMapping {
    /** Returns the native type that can store every value of {@code column}. */
    String type(Column column, Table table);

    /**
     * Returns a query that takes a schema and a table name. It returns the comment in one row if the table or view
     * exists, and otherwise no row.
     */
    String tableCommentQuery();

    /**
     * Returns a query that takes a schema name. It returns the comment in one row if the schema exists, and otherwise
     * no row.
     */
    String schemaCommentQuery();

    /** Returns a query with one row per object in a schema. Every parameter is the schema name. */
    String schemaContentQuery();

    /** Returns statements that create {@code schema}, with {@code comment} if the database supports schema comments. */
    default List<String> buildCreateSchemaSql(String schema, String comment) {
        return List.of(
                "CREATE SCHEMA " + quoteName(schema),
                "COMMENT ON SCHEMA " + quoteName(schema) + " IS " + quoteString(comment));
    }

    /**
     * Returns the statement that drops {@code schema}. Where the database supports it, the statement must fail if the
     * schema is not empty.
     */
    default String buildDropSchemaSql(String schema) {
        return "DROP SCHEMA " + quoteName(schema) + " RESTRICT";
    }

    /** Returns statements that create {@code table} and set its {@code comment}. The first is the CREATE TABLE. */
    default List<String> buildCreateTableSql(Table table, String comment) {
        StringJoiner body = new StringJoiner(",\n  ", "CREATE TABLE " + quoteName(table) + " (\n  ", "\n)");
        List<String> columnDefinitions = new ArrayList<>();
        table.columns().forEach(column -> columnDefinitions.add(buildColumnDefinition(column, table)));
        for (TableConstraints.GeneratedColumn generatedColumn :
                table.constraints().generatedColumns()) {
            Column column = generatedColumn.column();
            columnDefinitions.add(
                    generatedColumn.position(),
                    quoteName(column.name()) + " "
                            + buildGeneratedClause(getDeclaredType(column, table), generatedColumn.expression()));
        }
        columnDefinitions.forEach(body::add);
        if (!table.keyless()) {
            body.add("PRIMARY KEY (" + joinQuotedColumns(table.keyColumns()) + ")");
        }
        table.constraints()
                .uniqueConstraints()
                .forEach(uniqueColumns -> body.add("UNIQUE (" + joinQuotedNames(uniqueColumns) + ")"));
        DdlClauses clauses = table.constraints().clauses();
        clauses.checks()
                .forEach(check -> body.add((check.name() == null ? "" : "CONSTRAINT " + quoteName(check.name()) + " ")
                        + "CHECK (" + check.condition() + ")"));
        for (Column column : table.columns()) {
            if (!column.attributes().allowedValues().isEmpty() && !usesNativeEnum(column, table)) {
                body.add("CHECK (" + quoteName(column.name()) + " IN (" + formatAllowedValues(column) + "))");
            }
        }
        List<String> statements = new ArrayList<>(addTableComment(body.toString(), table, comment));
        statements.set(
                0,
                statements.getFirst()
                        + (clauses.partitionBy() == null ? "" : " PARTITION BY " + clauses.partitionBy()));
        statements.addAll(
                1,
                clauses.partitions().stream()
                        .map(partition -> "CREATE TABLE " + quoteQualifiedName(table.schema(), partition.name())
                                + " PARTITION OF "
                                + quoteQualifiedName(
                                        table.schema(), requireNonNullElse(partition.parent(), table.name()))
                                + " " + partition.bounds())
                        .toList());
        return statements;
    }

    private String buildColumnDefinition(Column column, Table table) {
        String defaultSql = table.constraints().clauses().defaultsByColumn().get(column.name());
        boolean isIdentity = table.findIdentityColumn().equals(Optional.of(column)) && supportsIdentity(column, table);
        return quoteName(column.name()) + " " + getDeclaredType(column, table)
                + (isIdentity
                        ? " " + getIdentityClause()
                        : defaultSql == null
                                ? ""
                                : " DEFAULT " + formatDefault(defaultSql, getDeclaredType(column, table)))
                + (column.nullable() || column.attributes().nullableInDatabase() ? "" : " NOT NULL");
    }

    private String getDeclaredType(Column column, Table table) {
        return usesNativeEnum(column, table)
                ? "ENUM(" + formatAllowedValues(column) + ")"
                : requireNonNullElse(column.attributes().nativeType(), type(column, table));
    }

    private String formatAllowedValues(Column column) {
        return column.attributes().allowedValues().stream()
                .map(value -> formatCheckLiteral(ValueText.parseValue(value, column.type()), column.type()))
                .collect(joining(", "));
    }

    /** Returns the text after DEFAULT for a column of the native {@code type}. */
    default String formatDefault(String expression, String type) {
        return expression;
    }

    /** Returns statements that stop the server from adding a primary key to a table that has none. They may fail for lack of a privilege. */
    default List<String> getDisableAutomaticKeySql() {
        return List.of();
    }

    /** Returns whether a text column can store the character U+0000. */
    default boolean storesNulCharacter() {
        return true;
    }

    /** Returns whether each partition is created as a table of its own. */
    default boolean hasPartitionTables() {
        return false;
    }

    /** Returns the literal for {@code value} in the check constraint of an enumeration. */
    default String formatCheckLiteral(Object value, ColumnType type) {
        return formatLiteral(value, type);
    }

    /** Returns whether DDL statements can be rolled back. */
    default boolean hasTransactionalDdl() {
        return false;
    }

    /**
     * Returns whether the allowed values of {@code column} are declared as an ENUM type rather than a CHECK constraint.
     */
    default boolean usesNativeEnum(Column column, Table table) {
        return false;
    }

    /** Returns whether {@code column} can be an identity column. */
    default boolean supportsIdentity(Column column, Table table) {
        return true;
    }

    /** Returns the part of a generated column's definition that follows its name. */
    default String buildGeneratedClause(String type, String expression) {
        return type + " GENERATED ALWAYS AS (" + expression + ")";
    }

    /** Returns the statement that adds {@code key} under its name. Both tables exist already. */
    default String buildAddForeignKeySql(Table table, ForeignKey key) {
        return "ALTER TABLE " + quoteName(table) + " ADD CONSTRAINT " + quoteName(key.name()) + " FOREIGN KEY ("
                + joinQuotedNames(key.columns()) + ") REFERENCES "
                + quoteQualifiedName(key.parentSchema(), key.parentTable()) + " ("
                + joinQuotedNames(key.parentColumns()) + ")";
    }

    /** Returns the statement that drops the constraint with the name of {@code key}. */
    default String buildDropForeignKeySql(Table table, ForeignKey key) {
        return "ALTER TABLE " + quoteName(table) + " DROP CONSTRAINT " + quoteName(key.name());
    }

    /** Returns statements that empty {@code tables}, which may reference each other and are listed children first. */
    default List<String> buildTruncateSql(List<Table> tables) {
        return tables.stream().map(this::buildTruncateSql).toList();
    }

    /** Returns the statement that creates {@code index}, which is not unique. */
    default String buildCreateIndexSql(Table table, Index index) {
        return "CREATE INDEX " + quoteIndexName(table, index) + " ON " + quoteName(table) + " ("
                + joinQuotedColumns(index.columns()) + ")";
    }

    /** Returns statements that execute {@code createTableSql} and set the table's {@code comment}. */
    default List<String> addTableComment(String createTableSql, Table table, String comment) {
        return List.of(createTableSql, buildReplaceCommentSql(table, comment));
    }

    /** Returns the statement after which {@link #tableCommentQuery} returns {@code comment}. */
    default String buildReplaceCommentSql(Table table, String comment) {
        return "COMMENT ON TABLE " + quoteName(table) + " IS " + quoteString(comment);
    }

    /** Returns the name of {@code index} as CREATE INDEX needs it, with the schema if it is required. */
    default String quoteIndexName(Table table, Index index) {
        return quoteName(index.name());
    }

    /** Returns the clause after the type that declares an identity column. */
    default String getIdentityClause() {
        return "GENERATED BY DEFAULT AS IDENTITY";
    }

    /**
     * Returns statements that advance the identity counter of {@code table} to {@code nextValue}, past the explicitly
     * inserted values.
     */
    default List<String> buildRestartIdentitySql(Table table, long nextValue) {
        return List.of("ALTER TABLE " + quoteName(table) + " ALTER COLUMN "
                + quoteName(table.findIdentityColumn().orElseThrow().name()) + " RESTART WITH " + nextValue);
    }

    /**
     * Returns whether {@link #buildRestartIdentitySql} never decreases a counter and changes nothing else, so that it
     * is safe on a user's table.
     */
    default boolean isIdentityRestartSafe() {
        return false;
    }

    /** Returns statements that create {@code table} in place of an existing one, and its schema if that is missing. */
    default List<String> buildRecreateTableSql(Table table, String comment) {
        return Stream.of(
                        buildEnsureSchemaSql(table.schema(), comment),
                        List.of("DROP TABLE IF EXISTS " + quoteName(table)),
                        buildCreateTableSql(table, comment))
                .flatMap(List::stream)
                .toList();
    }

    /** Returns statements that create {@code schema} unless it exists. */
    default List<String> buildEnsureSchemaSql(String schema, String comment) {
        return buildCreateSchemaSql(schema, comment).stream()
                .map(sql -> sql.replaceFirst("^CREATE \\w+ ", "$0IF NOT EXISTS "))
                .toList();
    }

    /** Returns the statement that drops {@code table}. It must not cascade. */
    default String buildDropTableSql(Table table) {
        return "DROP TABLE " + quoteName(table);
    }

    /** Returns the statement that removes all rows of {@code table}. */
    default String buildTruncateSql(Table table) {
        return "TRUNCATE TABLE " + quoteName(table);
    }

    /** Returns the statement that appends {@code column} as a nullable column. */
    default String buildAddColumnSql(Table table, Column column) {
        return "ALTER TABLE " + quoteName(table) + " ADD " + quoteName(column.name()) + " " + type(column, table);
    }

    /** Returns the statement that widens an existing column to the type of {@code column}. */
    default String buildAlterColumnTypeSql(Table table, Column column) {
        return "ALTER TABLE " + quoteName(table) + " ALTER COLUMN " + quoteName(column.name()) + " SET DATA TYPE "
                + type(column, table);
    }

    /** Implements {@link #buildAlterColumnTypeSql} for the databases that spell it with MODIFY. */
    default String buildModifyColumnSql(Table table, Column column) {
        return "ALTER TABLE " + quoteName(table) + " MODIFY " + quoteName(column.name()) + " " + type(column, table);
    }

    /** Returns the statement that renames a column and keeps its values. */
    default String buildRenameColumnSql(Table table, String oldName, String newName) {
        return "ALTER TABLE " + quoteName(table) + " RENAME COLUMN " + quoteName(oldName) + " TO " + quoteName(newName);
    }

    /** Returns the statement that drops the column {@code name}, which no index uses. */
    default String buildDropColumnSql(Table table, String name) {
        return "ALTER TABLE " + quoteName(table) + " DROP COLUMN " + quoteName(name);
    }

    /**
     * Returns a query that takes a schema and a table name, and returns the name of the primary key if it can be
     * dropped and rebuilt after a preload. Returns null if that does not speed up a preload.
     */
    default @Nullable String getDetachableKeyQuery() {
        return null;
    }
}
