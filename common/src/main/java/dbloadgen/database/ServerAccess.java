package dbloadgen.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a dialect that parses JDBC URLs, initializes connections and identifies servers. */
public interface ServerAccess {
    /**
     * The queries for a session-level lock, each with the lock name as its parameter. {@code tryLockQuery} returns 1 if
     * the lock was acquired. {@code transactionLockQuery} does the same for a lock that ends with its transaction. */
    record LockQueries(
            String tryLockQuery,
            String unlockQuery,
            @Nullable String transactionLockQuery) {}

    /** Adapts a new {@code connection}, which is in auto-commit mode, to what it is connected to. */
    default void configureConnection(Connection connection) throws SQLException {}

    /** Returns one URL for each host in {@code url}. */
    default List<String> splitHosts(String url) {
        return List.of(url);
    }

    /** Implements {@link #splitHosts} for a URL of the form {@code jdbc:name://host1,host2/rest}. */
    static List<String> splitHostList(String url) {
        Matcher matcher =
                Pattern.compile("(?s)(jdbc:\\w+://)([\\w.:\\[\\],-]+)([/?].*|)").matcher(url);
        return matcher.matches()
                ? Stream.of(matcher.group(2).split(","))
                        .map(host -> matcher.group(1) + host + matcher.group(3))
                        .toList()
                : List.of(url);
    }

    /** Returns the schema that {@code url} selects, or an empty string. */
    default String parseSchema(String url) {
        return "";
    }

    /** Returns group 1 of the first match of {@code regex} in {@code url}, or an empty string. */
    static String findInUrl(String url, String regex) {
        return Pattern.compile(regex)
                .matcher(url)
                .results()
                .map(match -> match.group(1))
                .findFirst()
                .orElse("");
    }

    /**
     * Returns statements to execute on every new connection. They must set the session time zone to UTC, if the
     * database has one.
     */
    default List<String> getConnectionInitSql() {
        return List.of();
    }

    /**
     * Returns a query that has a row if the server is a standby or is read-only for another reason, or null if there is
     * no such query.
     */
    default @Nullable String getReadOnlyQuery() {
        return null;
    }

    /**
     * Returns a query whose value is equal in two open sessions if and only if qualified table names resolve to the
     * same tables in both, or null if there is no such query.
     */
    default @Nullable String getInstanceIdQuery() {
        return null;
    }

    /** Returns a query whose value is different on every other server and after every restart, or null if there is none. */
    default @Nullable String getServerEpochQuery() {
        return null;
    }

    /** Returns null if the database has no advisory locks. */
    default @Nullable LockQueries getLockQueries() {
        return null;
    }

    /** Returns a single-line message for {@code error}. The caller redacts passwords. */
    default String describeError(SQLException error) {
        return Objects.requireNonNullElse(error.getMessage(), error.toString())
                .strip()
                .lines()
                .findFirst()
                .orElse("");
    }

    /** Returns whether one prepared statement can hold several queries, separated by semicolons. */
    default boolean supportsMultipleStatements() {
        return false;
    }
}
