package dbloadgen.database;

import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.HardChange;
import dbloadgen.model.Table;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The part of a dialect that describes the requirements of log-based change data capture (CDC). */
public interface CdcRequirements extends SqlQuoting {
    /**
     * A server setting, the query that reads it, and a regular expression and a description of its acceptable values.
     */
    record RequiredSetting(String name, String query, String valuePattern, String expectedDescription) {}

    /** Returns the server settings that CDC depends on. */
    default List<RequiredSetting> getRequiredCdcSettings() {
        return List.of();
    }

    /** Returns statements that enable CDC with full row images for {@code table}. They must be idempotent. */
    default List<String> buildEnableCdcSql(Table table) {
        return List.of();
    }

    /**
     * Returns such statements for an existing table. If full row images are impossible, {@code noteConsumer} receives
     * the reason.
     */
    default List<String> buildEnableCdcSql(Session session, Table table, Consumer<String> noteConsumer)
            throws SQLException {
        return buildEnableCdcSql(table);
    }

    /**
     * Returns a query that takes a schema and a table name, and has a row if dropping the table would remove it from
     * replication. The value is TRUNCATE if that statement is replicated, and otherwise DELETE.
     */
    default @Nullable String getReplicatedTableQuery() {
        return null;
    }

    /**
     * How a table takes part in replication.
     *
     * @param replicatesTruncate whether TRUNCATE reaches all replicas
     * @param removalSql the statements that must precede DROP TABLE
     */
    record TableReplication(boolean replicatesTruncate, List<String> removalSql) {}

    /** Returns empty unless dropping {@code table} would remove it from replication. */
    default Optional<TableReplication> findReplication(Session session, Table table) throws SQLException {
        String query = getReplicatedTableQuery();
        return query == null
                ? Optional.empty()
                : session.queryValue(query, table.schema(), table.name())
                        .map(statement -> new TableReplication(statement.equals("TRUNCATE"), List.of()));
    }

    /** Returns the reason why the statements of {@link #buildEnableCdcSql} would stop this server's replication, or empty if they would not. */
    default Optional<String> findCdcConflict(Session session) throws SQLException {
        return Optional.empty();
    }

    /** Returns the server's replication extensions and subscriptions. Leaves the transaction open. */
    default List<ServerInfo.Setting> queryReplicationState(Session session) throws SQLException {
        return List.of();
    }

    /** Returns the limits of this database's change capture that no server setting shows. */
    default List<String> listCdcLimits() {
        return List.of();
    }

    /** Returns a note for each limit of this database's change capture that affects {@code table}, whose columns have the {@code nativeTypes}. */
    default List<String> findCdcWarnings(Table table, Function<Column, String> nativeTypes) {
        return List.of();
    }

    /** Returns the reason why this database cannot apply {@code pattern} to {@code table}, or empty if it can. */
    default Optional<String> findUnsupportedReason(HardChange pattern, Table table, boolean cdcReady) {
        return Optional.empty();
    }

    /**
     * Returns the unit in which Debezium encodes a date or time column of {@code type} by default, as this dialect
     * creates it.
     */
    default ChronoUnit getDebeziumTimeUnit(ColumnType type) {
        return type.generic() == GenericType.DATE
                ? ChronoUnit.DAYS
                : type.length() > 6 ? ChronoUnit.NANOS : type.length() > 3 ? ChronoUnit.MICROS : ChronoUnit.MILLIS;
    }
}
