package dbloadgen.database;

import static java.util.stream.Collectors.joining;

import dbloadgen.model.Column;
import dbloadgen.model.GenericType;
import dbloadgen.model.Index;
import dbloadgen.model.InputLimits;
import dbloadgen.model.Table;
import dbloadgen.model.ValueText;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dialect of a database that DbLoadgen creates tables in and writes to. This class implements standard SQL over plain JDBC, and a subclass overrides what its database
 * does differently or faster.
 *
 * <p>Subclasses must be stateless, and are discovered by {@link ServiceLoader}.
 */
public abstract class Database extends ReadOnlyDialect implements DdlDialect, CdcRequirements, RejectionClassifier {
    /**
     * The queries by which one session identifies and terminates another.
     *
     * @param sessionIdQuery returns an identifier of the current session that is unique even across server restarts
     * @param killStatementQuery takes such an identifier and returns the statement that terminates the session, or no
     *     row if it has ended
     */
    public record SessionQueries(String sessionIdQuery, String killStatementQuery) {}

    /** Returns a new instance of every registered dialect. */
    public static List<Database> loadAll() {
        List<Database> dialects = new ArrayList<>();
        ServiceLoader.load(Database.class, Database.class.getClassLoader()).forEach(dialects::add);
        return dialects;
    }

    /** Returns the maximum length of an identifier, in the units of {@link #measureIdentifier}. */
    protected abstract int longestName();

    /** Returns null if one session cannot terminate another. */
    protected @Nullable SessionQueries getSessionQueries() {
        return null;
    }

    /** Returns null unless {@code error} rejects a row because of its values. */
    public final @Nullable Rejection findRejection(SQLException error) {
        Failure failure = classifyFailure(error);
        for (Throwable throwable : error) {
            if (throwable instanceof SQLException cause
                    && !(cause instanceof BatchUpdateException && cause.getNextException() != null)) {
                Cause rejectionCause = switch (failure) {
                    case DUPLICATE_KEY, FOREIGN_KEY ->
                        findRejectionCause(cause) == Cause.TRIGGER ? Cause.TRIGGER : Cause.KEY;
                    case ACCESS_DENIED, OTHER -> findRejectionCause(cause);
                    default -> null;
                };
                if (rejectionCause != null) {
                    return new Rejection(rejectionCause, findRuleName(cause, rejectionCause));
                }
            }
        }
        return null;
    }

    /** Returns the statements that turn this session's foreign key checks on or off, or an empty list if an ordinary user cannot. */
    public List<String> buildForeignKeyChecksSql(boolean enabled) {
        return List.of();
    }

    /** Returns statements that make deferred constraints fail at their statement, for the rest of the transaction. */
    public List<String> getImmediateConstraintsSql() {
        return List.of();
    }

    /** Returns whether a backslash in a string literal escapes the next character. */
    public boolean hasBackslashEscapes() {
        return false;
    }

    /** Returns whether two open transactions can write to the same table. */
    public boolean supportsConcurrentWriters() {
        return true;
    }

    /** Returns the statement that sets {@code name} to {@code value} for the session. {@code name} is not quoted. */
    public String buildSessionSettingSql(String name, Object value) {
        return "SET " + name + " = " + formatLiteral(value, ParameterizedSql.inferType(value));
    }

    /** Returns whether unquoted identifiers are converted to uppercase. */
    public boolean foldsToUpperCase() {
        return false;
    }

    /**
     * Returns statements that make {@code schema} the default for unqualified table names, or an empty list if that is
     * not supported.
     */
    public List<String> buildUseSchemaSql(String schema) {
        return List.of("SET SCHEMA " + quoteName(schema));
    }

    /** Returns the statements that make an embedded database produce rows only as they are fetched, or that undo that. */
    public List<String> buildLazyResultsSql(boolean enabled) {
        return List.of();
    }

    /** Rewrites a fragment of a script's SQL into this database's syntax. */
    public String translateScriptSql(String sql) {
        return sql;
    }

    /** Replaces a trailing LIMIT clause with {@link #buildLimitClause}, for databases that do not support LIMIT. */
    protected final String rewriteLimitClause(String sql) {
        return Pattern.compile("(?i)\\s+LIMIT\\s+(\\d{1,18})$")
                .matcher(sql)
                .replaceAll(limit -> buildLimitClause(Long.parseLong(limit.group(1))));
    }

    /** Returns whether an update that leaves a row's values unchanged is counted and logged. */
    public boolean logsUnchangedRows() {
        return true;
    }

    /** Returns whether multi-row writes should use JDBC batches rather than one execution per row. */
    protected boolean benefitsFromBatching() {
        return true;
    }

    /** Wraps {@code connection} in a session. A dialect overrides this to provide a faster write path. */
    protected Session createSession(Connection connection) throws SQLException {
        return new Session(this, connection);
    }

    /** Returns one error message for each reason why {@code table} cannot be created in this database. */
    public List<String> validateTable(Table table) {
        List<String> errors = new ArrayList<>();
        Stream.of(
                        Stream.of(table.schema(), table.name()),
                        table.columns().stream().map(Column::name),
                        table.indexes().stream().map(Index::name))
                .flatMap(names -> names)
                .filter(name -> measureIdentifier(name) > longestName())
                .forEach(name ->
                        errors.add("the name %s is longer than %s, the maximum identifier length on %s. Shorten it."
                                .formatted(ValueText.quoteForMessage(name), longestName(), getName())));
        table.columns().stream()
                .filter(column -> column.type().generic() == GenericType.NUMERIC
                        && column.type().length() > getMaxPrecision())
                .forEach(column ->
                        errors.add("column \"%s\" has precision %s, but the maximum on %s is %s. Reduce its precision."
                                .formatted(column.name(), column.type().length(), getName(), getMaxPrecision())));
        return errors;
    }

    /** Returns the length of the identifier {@code name} as the database measures it, in characters or bytes. */
    protected int measureIdentifier(String name) {
        return name.length();
    }

    /** Returns the maximum precision of a NUMERIC column. */
    protected int getMaxPrecision() {
        return InputLimits.MAX_PRECISION;
    }

    /** Returns the parameterized statement that writes one row of {@code template}. */
    public String buildSingleRowDml(DmlTemplate template) {
        Table table = template.getTable();
        String keyCondition = buildEqualityList(table.keyColumns(), " AND ");
        String whereClause =
                " WHERE " + (table.keyless() ? buildSingleRowCondition(table, keyCondition) : keyCondition);
        return switch (template.getKind()) {
            case INSERT ->
                "INSERT INTO " + quoteName(table) + " (" + joinQuotedColumns(table.columns()) + ") VALUES ("
                        + table.columns().stream().map(this::getPlaceholder).collect(joining(",")) + ")";
            case UPDATE ->
                "UPDATE " + quoteName(table) + " SET " + buildEqualityList(template.getAssignedColumns(), ", ")
                        + whereClause;
            case DELETE -> "DELETE FROM " + quoteName(table) + whereClause;
        };
    }

    /** Returns the SQL after WHERE that matches only one of the rows that satisfy {@code condition}. */
    public String buildSingleRowCondition(Table table, String condition) {
        return condition + " FETCH FIRST ROW ONLY";
    }

    @Override
    protected final ReadSession createReadSession(Connection connection) throws SQLException {
        return createSession(connection);
    }

    @Override
    public boolean hasTable(ReadSession session, String schema, String name) throws SQLException {
        return session.queryValue(tableCommentQuery(), schema, name).isPresent();
    }
}
