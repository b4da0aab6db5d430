package dbloadgen.database.postgres;

import dbloadgen.database.CdcRequirements;
import dbloadgen.database.ServerInfo;
import dbloadgen.database.Session;
import dbloadgen.model.DdlClauses;
import dbloadgen.model.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What logical replication and change data capture need of PostgreSQL's tables. */
interface PostgresReplication extends CdcRequirements {
    /** Spock is derived from pglogical, and has the same catalog under its own schema. */
    private static List<String> listSetExtensions(Session session) throws SQLException {
        return session
                .queryRows("SELECT extname FROM pg_extension WHERE extname IN ('pglogical', 'spock') ORDER BY 1")
                .stream()
                .map(List::getFirst)
                .toList();
    }

    @Override
    default Optional<TableReplication> findReplication(Session session, Table table) throws SQLException {
        List<List<String>> memberships = new ArrayList<>();
        for (String extension : listSetExtensions(session)) {
            if (session.queryValue("SELECT 1 WHERE has_schema_privilege(?::text, 'USAGE')", extension)
                    .isPresent()) {
                memberships.addAll(session.queryRows(
                        """
        SELECT format('SELECT %1$s.%2$s(%%L, %%L)', set_name, set_reloid), replicate_truncate::int
        FROM %1$s.replication_set JOIN %1$s.replication_set_table USING (set_id) WHERE set_reloid = to_regclass(?::text)""".formatted(
                                extension,
                                extension.equals("spock") ? "repset_remove_table" : "replication_set_remove_table"),
                        quoteName(table)));
            }
        }
        Optional<TableReplication> publication = CdcRequirements.super.findReplication(session, table);
        return memberships.isEmpty()
                ? publication
                : Optional.of(new TableReplication(
                        memberships.stream().allMatch(row -> row.getLast().equals("1"))
                                && publication
                                        .map(TableReplication::replicatesTruncate)
                                        .orElse(true),
                        memberships.stream().map(List::getFirst).toList()));
    }

    @Override
    default Optional<String> findCdcConflict(Session session) throws SQLException {
        return listSetExtensions(session).stream()
                .findFirst()
                .map(extension ->
                        "the extension " + extension + " does not replicate a table with REPLICA IDENTITY FULL");
    }

    @Override
    default List<ServerInfo.Setting> queryReplicationState(Session session) throws SQLException {
        List<ServerInfo.Setting> settings = new ArrayList<>();
        session.queryRows(
                        "SELECT extname, extversion FROM pg_extension WHERE extname IN ('pglogical', 'spock', 'timescaledb') ORDER BY 1")
                .forEach(row -> settings.add(
                        new ServerInfo.Setting("extension " + row.getFirst(), row.getLast(), true, "any version")));
        List<List<String>> subscriptions = new ArrayList<>(session.queryRows("""
        SELECT subname, CASE WHEN NOT subenabled THEN 'disabled'
          WHEN EXISTS (SELECT FROM pg_stat_subscription w WHERE w.subid = s.oid AND pid IS NOT NULL) THEN 'replicating' ELSE 'down' END
        FROM pg_subscription s JOIN pg_database d ON d.oid = subdbid WHERE datname = current_database() ORDER BY 1"""));
        for (String extension : listSetExtensions(session)) {
            try {
                // The status function fails in a database that is not a node.
                if (!session.queryRows("SELECT 1 FROM " + extension + ".local_node")
                        .isEmpty()) {
                    subscriptions.addAll(session.queryRows("SELECT subscription_name, status FROM "
                            + (extension.equals("spock")
                                    ? "spock.sub_show_status()"
                                    : "pglogical.show_subscription_status()")
                            + " ORDER BY 1"));
                }
            } catch (SQLException _) {
                session.rollback();
                settings.add(new ServerInfo.Setting(
                        "subscriptions of " + extension, null, false, "a user who can read them"));
            }
        }
        subscriptions.forEach(row -> settings.add(new ServerInfo.Setting(
                "subscription " + row.getFirst(), row.getLast(), row.getLast().equals("replicating"), "replicating")));
        return settings;
    }

    @Override
    default List<RequiredSetting> getRequiredCdcSettings() {
        return List.of(
                new RequiredSetting("wal_level", "SHOW wal_level", "logical", "logical"),
                new RequiredSetting("max_replication_slots", "SHOW max_replication_slots", "[1-9].*", "1 or more"),
                new RequiredSetting("max_wal_senders", "SHOW max_wal_senders", "[1-9].*", "1 or more"));
    }

    /** A partition does not inherit the replica identity. */
    @Override
    default List<String> buildEnableCdcSql(Table table) {
        return Stream.concat(
                        Stream.of(table.name()),
                        table.constraints().clauses().partitions().stream().map(DdlClauses.Partition::name))
                .map(name -> "ALTER TABLE " + quoteQualifiedName(table.schema(), name) + " REPLICA IDENTITY FULL")
                .toList();
    }

    /** From version 18, a published table rejects updates if its replica identity includes an unpublished generated column. */
    @Override
    default List<String> buildEnableCdcSql(Session session, Table table, Consumer<String> noteConsumer)
            throws SQLException {
        boolean hasUnpublishedColumn = !table.keyless()
                && !table.constraints().generatedColumns().isEmpty()
                && session.queryValue("""
                SELECT 1 FROM pg_publication p JOIN pg_publication_tables USING (pubname) WHERE schemaname = ? AND tablename = ?
                HAVING current_setting('server_version_num')::int >= 180000 AND bool_and(to_jsonb(p) ->> 'pubgencols' = 's') IS NOT TRUE""", table.schema(), table.name()).isPresent();
        if (!hasUnpublishedColumn) {
            return buildEnableCdcSql(table);
        }
        noteConsumer.accept("Table " + table
                + " has a generated column, so its replica identity is its primary key and its events have no old values."
                + " For REPLICA IDENTITY FULL, publish it with publish_generated_columns = stored and run init again.");
        return List.of("ALTER TABLE " + quoteName(table) + " REPLICA IDENTITY DEFAULT");
    }

    @Override
    default String getReplicatedTableQuery() {
        return """
                WITH own AS (SELECT to_regclass(format('%I.%I', ?::text, ?::text)) AS oid),
                t AS (SELECT c.oid, nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                  WHERE c.oid IN (SELECT oid FROM own UNION SELECT relid FROM own, pg_partition_tree(own.oid)))
                SELECT CASE WHEN pubtruncate THEN 'TRUNCATE' ELSE 'DELETE' END FROM pg_publication
                JOIN pg_publication_tables USING (pubname) JOIN t ON schemaname = nspname AND tablename = relname
                UNION SELECT 'TRUNCATE' FROM pg_subscription_rel JOIN t ON srrelid = t.oid ORDER BY 1""";
    }
}
