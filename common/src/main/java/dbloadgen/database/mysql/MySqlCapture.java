package dbloadgen.database.mysql;

import dbloadgen.database.CdcRequirements;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** What change data capture needs of MySQL and MariaDB. */
interface MySqlCapture extends CdcRequirements {
    @Override
    default List<RequiredSetting> getRequiredCdcSettings() {
        return List.of(
                new RequiredSetting("log_bin", "SELECT IF(@@log_bin, 'ON', 'OFF')", "ON", "ON"),
                new RequiredSetting("binlog_format", "SELECT @@global.binlog_format", "ROW", "ROW"),
                new RequiredSetting("binlog_row_image", "SELECT @@global.binlog_row_image", "FULL", "FULL"),
                new RequiredSetting("server_id", "SELECT @@server_id", "[1-9].*", "1 or more"));
    }

    @Override
    default ChronoUnit getDebeziumTimeUnit(ColumnType type) {
        return type.generic() == GenericType.TIME ? ChronoUnit.MICROS : CdcRequirements.super.getDebeziumTimeUnit(type);
    }
}
