package dbloadgen.database;

import dbloadgen.model.Column;
import dbloadgen.model.Table;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** SQL Server's check constraints and types, the errors with which it rejects a row, and what its change capture needs of a table. */
interface SqlServerRules extends CatalogQueries, RejectionClassifier, CdcRequirements {
    /** The code of a conflict with a foreign key, and of one with a check constraint. */
    int CONSTRAINT_CONFLICT = 547;

    /** The lowest code of RAISERROR and THROW. */
    int FIRST_USER_ERROR = 50_000;

    @Override
    default String getCheckConstraintsQuery() {
        return "SELECT o.name, c.name, c.definition, c.definition FROM sys.check_constraints c JOIN sys.objects o ON o.object_id = c.parent_object_id"
                + " JOIN sys.schemas s ON s.schema_id = o.schema_id WHERE s.name = ? AND c.is_disabled = 0 ORDER BY 1, 2";
    }

    /** The catalog calls rowversion by its old name. */
    @Override
    default boolean isSetByServer(JdbcColumnType type) {
        return type.name().matches("timestamp|rowversion");
    }

    /** The name of an integer type may be an alias, or end in "identity". */
    @Override
    default Optional<MappedType> mapColumnType(JdbcColumnType type) {
        return switch (type.jdbcType()) {
            case Types.TINYINT -> CatalogQueries.findTypeByName("UINT1");
            case Types.SMALLINT -> CatalogQueries.findTypeByName("INT2");
            case Types.INTEGER -> CatalogQueries.findTypeByName("INT4");
            case Types.BIGINT -> CatalogQueries.findTypeByName("INT8");
            case Types.BIT -> CatalogQueries.findTypeByName("BOOLEAN");
            default -> CatalogQueries.super.mapColumnType(type);
        };
    }

    @Override
    default @Nullable Cause findRejectionCause(SQLException error) {
        return switch (error.getErrorCode()) {
            case CONSTRAINT_CONFLICT -> Cause.CONSTRAINT;
            case 220, 515, 2628, 8115, 8152 -> Cause.VALUE;
            default -> error.getErrorCode() >= FIRST_USER_ERROR ? Cause.TRIGGER : null;
        };
    }

    @Override
    default List<RequiredSetting> getRequiredCdcSettings() {
        return List.of(
                new RequiredSetting(
                        "is_cdc_enabled", "SELECT is_cdc_enabled FROM sys.databases WHERE name = DB_NAME()", "1", "1"),
                new RequiredSetting(
                        "SQL Server Agent",
                        "SELECT status_desc FROM sys.dm_server_services WHERE servicename LIKE 'SQL Server Agent%'",
                        "Running",
                        "Running"),
                new RequiredSetting(
                        "max text repl size",
                        "SELECT CAST(value_in_use AS INT) FROM sys.configurations WHERE name = 'max text repl size (B)'",
                        "-1|2147483647",
                        "-1, for LOBs over 64 KB"));
    }

    @Override
    default List<String> findCdcWarnings(Table table, Function<Column, String> nativeTypes) {
        return table.columns().stream()
                .filter(column -> nativeTypes.apply(column).contains("(MAX)"))
                .limit(1)
                .map(
                        column -> "Table " + table.name() + " has LOB columns, such as " + column.name()
                                + ". If it is captured, the server rejects values over 64 KB unless max text repl size is raised, or -1.")
                .toList();
    }

    @Override
    default List<String> buildEnableCdcSql(Table table) {
        return List.of("IF NOT EXISTS (SELECT 1 FROM sys.tables WHERE is_tracked_by_cdc = 1 AND object_id = OBJECT_ID(N"
                + quoteString(quoteName(table)) + ")) EXEC sys.sp_cdc_enable_table @source_schema = N"
                + quoteString(table.schema()) + ", @source_name = N" + quoteString(table.name())
                + ", @role_name = NULL");
    }

    @Override
    default String getReplicatedTableQuery() {
        return "SELECT 'DELETE' FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id WHERE s.name = ? AND t.name = ? AND (t.is_tracked_by_cdc = 1 OR t.is_replicated = 1)";
    }
}
