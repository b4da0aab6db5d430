package dbloadgen.database.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dbloadgen.database.ServerAccess;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** URL parsing, connection setup and server identification for PostgreSQL. */
interface PostgresAccess extends ServerAccess {
    /** The reset time of the statistics changes when the server recovers from a backend crash without restarting. */
    @Override
    default String getServerEpochQuery() {
        return "SELECT concat_ws('/', extract(epoch FROM pg_postmaster_start_time()), extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time()))";
    }

    /** If {@code url} has its own host selection parameters, the driver selects the host. */
    @Override
    default List<String> splitHosts(String url) {
        return url.matches("(?s).*[?&](targetServerType|loadBalanceHosts)=.*")
                ? List.of(url)
                : ServerAccess.splitHostList(url);
    }

    @Override
    default String parseSchema(String url) {
        String firstSchema = URLDecoder.decode(ServerAccess.findInUrl(url, "[?&]currentSchema=([^&]*)"), UTF_8)
                .split(",", -1)[0]
                .strip();
        return firstSchema.startsWith("\"") ? firstSchema.replace("\"", "") : firstSchema.toLowerCase(Locale.ROOT);
    }

    /** The driver sets the session time zone to the client's. */
    @Override
    default List<String> getConnectionInitSql() {
        return List.of("SET TIME ZONE 'UTC'");
    }

    @Override
    default String getReadOnlyQuery() {
        return "SELECT 1 WHERE current_setting('transaction_read_only')::boolean";
    }

    @Override
    default String getInstanceIdQuery() {
        return "SELECT extract(epoch FROM pg_postmaster_start_time()) || ' ' || current_database()";
    }

    @Override
    default LockQueries getLockQueries() {
        return new LockQueries(
                "SELECT pg_try_advisory_lock(hashtextextended(?, 0))::int",
                "SELECT pg_advisory_unlock(hashtextextended(?, 0))",
                "SELECT pg_try_advisory_xact_lock(hashtextextended(?, 0))::int");
    }

    /** A pooler gives its clients process IDs of its own. It may switch the server connection after any transaction, so no statement may stay prepared. */
    @Override
    default void configureConnection(Connection connection) throws SQLException {
        if (connection.isWrapperFor(PGConnection.class)) {
            PGConnection driverConnection = connection.unwrap(PGConnection.class);
            try (Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
                if (row.next() && row.getLong(1) != driverConnection.getBackendPID()) {
                    driverConnection.setPrepareThreshold(0);
                }
            }
        }
    }

    /** Includes the server's DETAIL and HINT fields, which often state the cause. */
    @Override
    default String describeError(SQLException error) {
        ServerErrorMessage serverMessage =
                error instanceof PSQLException psqlException ? psqlException.getServerErrorMessage() : null;
        return serverMessage == null
                ? ServerAccess.super.describeError(error)
                : Stream.of(serverMessage.getMessage(), serverMessage.getDetail(), serverMessage.getHint())
                        .filter(Objects::nonNull)
                        .map(text -> text.strip().replaceAll("\\s*\\R\\s*", " ").replaceFirst("\\.$", ""))
                        .collect(Collectors.joining(". "));
    }

    @Override
    default boolean supportsMultipleStatements() {
        return true;
    }
}
