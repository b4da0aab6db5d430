package dbloadgen.database;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dbloadgen.model.Column;
import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The dialect of a database that is only read, such as the target of {@code verify}. The defaults use standard SQL over
 * plain JDBC. A database that DbLoadgen also writes extends {@link Database} instead.
 *
 * <p>Subclasses must be stateless, and are discovered by {@link ServiceLoader}.
 */
public abstract class ReadOnlyDialect implements JdbcValueMapping, CatalogQueries, ServerAccess, TableChecksums {
    protected static final int CONNECT_TIMEOUT_SECONDS = 15;

    /** Returns a new instance of every registered {@link Database}, followed by the dialects that can only read. */
    public static List<ReadOnlyDialect> loadReadable() {
        List<ReadOnlyDialect> dialects = new ArrayList<>(Database.loadAll());
        ServiceLoader.load(ReadOnlyDialect.class, ReadOnlyDialect.class.getClassLoader())
                .forEach(dialects::add);
        dialects.addAll(GenericDialect.listDialects());
        return dialects;
    }

    /** Wraps {@code connection} in a session. A dialect overrides this to provide a faster read path. */
    protected ReadSession createReadSession(Connection connection) throws SQLException {
        return new ReadSession(this, connection);
    }

    /** Returns whether a table or view has exactly this {@code schema} and {@code name}. */
    public boolean hasTable(ReadSession session, String schema, String name) throws SQLException {
        // The arguments are patterns, so the names that they match are compared again.
        try (ResultSet tables = session.connection.getMetaData().getTables(null, schema, name, null)) {
            while (tables.next()) {
                if (schema.equals(tables.getString("TABLE_SCHEM")) && name.equals(tables.getString("TABLE_NAME"))) {
                    return true;
                }
            }
            return false;
        }
    }

    /**
     * Returns the statements that start a transaction whose queries all see one snapshot and take no row locks. If the
     * list is empty, each query is only consistent with itself.
     */
    public List<String> getBeginSnapshotSql() {
        return List.of();
    }

    /** Returns the lowercase names that {@code --database-type} accepts. The first is the canonical name. */
    public abstract List<String> names();

    /** Returns whether the JDBC {@code url} belongs to this dialect. */
    public abstract boolean accepts(String url);

    /** Returns the fully qualified class name of the default JDBC driver, or an empty string for whichever accepts the URL. */
    public abstract String driverClass();

    /**
     * Classifies one exception, without regard to its causes.
     *
     * @param sqlState the SQLState, or an empty string if the exception has none
     * @return {@link Failure#OTHER} if the error is not recognized
     */
    protected abstract Failure failure(String sqlState, int vendorCode);

    /** Calls {@link #failure}. A dialect overrides this for a code whose meaning depends on the message. */
    protected Failure classifyException(SQLException error) {
        return failure(requireNonNullElse(error.getSQLState(), ""), error.getErrorCode());
    }

    /** Returns the first of {@link #names}, which journals record. */
    public final String getName() {
        return names().getFirst();
    }

    /** Returns the URL to pass to the driver. {@code driverClass} is null if the default driver is used. */
    public String driverUrl(String url, @Nullable String driverClass) {
        return url;
    }

    /** Returns the driver properties that this dialect depends on. */
    public Map<String, String> getDriverProperties(String url) {
        return Map.of();
    }

    /**
     * Returns the server's product name and version number, given the {@code name} and {@code version} that the driver
     * reports.
     */
    protected String formatProductName(String name, String version) {
        Matcher versionMatcher = Pattern.compile("\\d+(\\.\\d+)+").matcher(version);
        return versionMatcher.find() ? name + " " + versionMatcher.group() : name;
    }

    /** Returns whether the database at {@code url} loses its data when this process exits. */
    public boolean isInMemory(String url) {
        return false;
    }

    /** Returns whether the database at {@code url} runs in this process. */
    public boolean isEmbedded(String url) {
        return false;
    }

    /** Returns whether a column's type limits its values in the database at {@code url}. */
    public boolean enforcesColumnTypes(String url) {
        return true;
    }

    /** Returns whether empty strings and empty binary values are stored as NULL. */
    public boolean storesEmptyAsNull() {
        return false;
    }

    /** Returns the first recognized failure among {@code error}, its causes and its chained exceptions. */
    public final Failure classifyFailure(SQLException error) {
        for (Throwable cause : error) {
            if (cause instanceof SQLException sqlException) {
                String sqlState = requireNonNullElse(sqlException.getSQLState(), "");
                Failure failure = classifyException(sqlException);
                if (failure != Failure.OTHER) {
                    return failure;
                } else if (sqlState.startsWith("28")) {
                    return Failure.LOGIN;
                } else if (sqlState.startsWith("08")) {
                    return Failure.CONNECTION;
                }
            } else if (cause instanceof SocketException
                    || cause instanceof EOFException
                    || cause instanceof SocketTimeoutException) {
                // Drivers sometimes wrap these exceptions without an SQLState.
                return Failure.CONNECTION;
            }
        }
        return Failure.OTHER;
    }

    /** Returns statements that limit the session's lock waits to {@code timeoutSeconds}. */
    public List<String> buildLockTimeoutSql(int timeoutSeconds) {
        return List.of();
    }

    /** Returns the parameter marker for a value of {@code column}, including any cast. */
    protected String getPlaceholder(Column column) {
        return "?";
    }

    final String buildEqualityList(List<Column> columns, String separator) {
        return columns.stream()
                .map(column -> quoteName(column.name()) + " = " + getPlaceholder(column))
                .collect(joining(separator));
    }

    /** Returns {@code parameterCount} question marks, at least one, separated by commas. */
    public static String buildPlaceholders(int parameterCount) {
        return "?,".repeat(parameterCount - 1) + "?";
    }

    /** Returns the clause after ORDER BY that limits a result to {@code maxRows}. */
    protected String buildLimitClause(long maxRows) {
        return " OFFSET 0 ROWS FETCH FIRST " + maxRows + " ROWS ONLY";
    }

    /** Returns whether a row value comparison such as {@code (a, b) > (?, ?)} is supported and uses the index. */
    protected boolean supportsRowComparison() {
        return false;
    }

    /** Returns the fetch size at which the driver streams a result and buffers at most {@code maxRows}. */
    protected int getStreamingFetchSize(int maxRows) {
        return maxRows;
    }
}
