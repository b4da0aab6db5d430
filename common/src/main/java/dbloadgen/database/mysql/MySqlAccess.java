package dbloadgen.database.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dbloadgen.database.ServerAccess;
import java.net.URLDecoder;
import java.util.List;

/** URL parsing, connection setup and server identification for MySQL and MariaDB. */
interface MySqlAccess extends ServerAccess {
    /** The driver's own failover would hide a connection loss, and would open the second host read-only. */
    @Override
    default List<String> splitHosts(String url) {
        return ServerAccess.splitHostList(url);
    }

    @Override
    default String parseSchema(String url) {
        return URLDecoder.decode(ServerAccess.findInUrl(url, "//[^/?]*/([^?]*)").replace("+", "%2B"), UTF_8);
    }

    /** TIMESTAMP values are sent and received in the session time zone. */
    @Override
    default List<String> getConnectionInitSql() {
        return List.of("SET time_zone = '+00:00'");
    }

    /**
     * Privileged users can write despite read_only, but must not write to a replica. In MariaDB 12, read_only is an
     * enumeration.
     */
    @Override
    default String getReadOnlyQuery() {
        return "SELECT 1 FROM DUAL WHERE CONCAT(@@global.read_only) NOT IN ('0', 'OFF') OR @@global.innodb_read_only";
    }

    @Override
    default LockQueries getLockQueries() {
        return new LockQueries("SELECT GET_LOCK(?, 0)", "SELECT RELEASE_LOCK(?)", null);
    }

    /** The high bits of UUID_SHORT are the server's id and its start time. */
    @Override
    default String getServerEpochQuery() {
        return "SELECT CONCAT_WS('/', @@hostname, @@port, UUID_SHORT() >> 24)";
    }

    @Override
    default boolean supportsMultipleStatements() {
        return true;
    }
}
