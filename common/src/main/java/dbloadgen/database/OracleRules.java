package dbloadgen.database;

import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.Table;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Oracle's check constraints, the errors with which it rejects a row, and what LogMiner needs of a table. */
interface OracleRules extends RuleQueries, RejectionClassifier, CdcRequirements {
    int MAX_LOGMINER_NAME_LENGTH = 30;

    /** NOT NULL is listed as a check too. */
    @Override
    default String getCheckConstraintsQuery() {
        return "SELECT table_name, constraint_name, search_condition_vc, search_condition_vc FROM all_constraints WHERE owner = ? AND constraint_type = 'C'"
                + " AND status = 'ENABLED' AND NOT REGEXP_LIKE(search_condition_vc, '^\"[^\"]+\" IS NOT NULL$') ORDER BY 1, 2";
    }

    @Override
    default @Nullable Cause findRejectionCause(SQLException error) {
        return switch (error.getErrorCode()) {
            case 2290, 14400 -> Cause.CONSTRAINT;
            case 1400, 1407, 1438, 12899 -> Cause.VALUE;
            // RAISE_APPLICATION_ERROR has the codes from 20000 to 20999.
            default -> error.getErrorCode() / 1000 == 20 ? Cause.TRIGGER : null;
        };
    }

    @Override
    default List<RequiredSetting> getRequiredCdcSettings() {
        return List.of(
                new RequiredSetting("log_mode", "SELECT log_mode FROM v$database", "ARCHIVELOG", "ARCHIVELOG"),
                new RequiredSetting(
                        "supplemental_log_data_min",
                        "SELECT supplemental_log_data_min FROM v$database",
                        "YES|IMPLICIT",
                        "YES"));
    }

    @Override
    default List<String> buildEnableCdcSql(Table table) {
        // ORA-32588 means that supplemental logging is already enabled.
        return List.of("BEGIN EXECUTE IMMEDIATE "
                + quoteString("ALTER TABLE " + quoteName(table) + " ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS")
                + "; EXCEPTION WHEN OTHERS THEN IF SQLCODE != -32588 THEN RAISE; END IF; END;");
    }

    @Override
    default List<String> listCdcLimits() {
        return List.of(
                "LogMiner skips a table if its name, or that of a column, is longer than " + MAX_LOGMINER_NAME_LENGTH
                        + " characters.",
                "Debezium captures CLOB, NCLOB and BLOB values only with lob.enabled=true.");
    }

    @Override
    default List<String> findCdcWarnings(Table table, Function<Column, String> nativeTypes) {
        return Stream.concat(
                        Stream.concat(
                                        Stream.of(table.name()),
                                        table.columns().stream().map(Column::name))
                                .filter(name -> name.length() > MAX_LOGMINER_NAME_LENGTH)
                                .map(name -> "LogMiner skips table " + table.name() + ", because the name " + name
                                        + " is longer than " + MAX_LOGMINER_NAME_LENGTH + " characters. Shorten it."),
                        table.columns().stream()
                                .filter(column -> nativeTypes.apply(column).endsWith("LOB"))
                                .limit(1)
                                .map(column -> "Table " + table.name() + " has LOB columns, such as " + column.name()
                                        + ". Debezium captures them only with lob.enabled=true."))
                .toList();
    }

    @Override
    default ChronoUnit getDebeziumTimeUnit(ColumnType type) {
        return type.generic() == GenericType.DATE ? ChronoUnit.MILLIS : CdcRequirements.super.getDebeziumTimeUnit(type);
    }
}
