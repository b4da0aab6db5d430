package dbloadgen.schema;

import dbloadgen.database.CatalogReader;
import dbloadgen.database.JdbcColumnType;
import dbloadgen.database.Session;
import dbloadgen.database.TableReader;
import dbloadgen.model.Column;
import dbloadgen.model.Table;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Describes the first difference between a table in the database and its table file. */
final class TableMismatchDetector {
    private TableMismatchDetector() {}

    static Optional<String> findMismatch(Session session, Table table, Optional<OwnershipMarker> marker)
            throws SQLException {
        return findCatalogMismatch(
                        session,
                        marker.isEmpty() && table.keyless() && table.hasGeneratedKey()
                                ? table.withoutGeneratedKey()
                                : table)
                .or(() -> marker.filter(storedMarker -> !storedMarker
                                .definitionHash()
                                .equals(OwnershipMarker.forTable(table, false).definitionHash()))
                        .map(_ -> "the file has changed since init"));
    }

    private static Optional<String> findCatalogMismatch(Session session, Table table) throws SQLException {
        Map<String, JdbcColumnType> actualTypes = new TableReader(session, table).readColumnTypes();
        for (Column column : table.columns()) {
            JdbcColumnType actualType = actualTypes.get(column.name());
            if (actualType == null) {
                return Optional.of("it has no column \"" + column.name() + "\"");
            } else if (column.attributes().nativeType() == null
                    && column.attributes().allowedValues().isEmpty()
                    && !actualType.canStore(column.type())) {
                return Optional.of("column \"" + column.name() + "\" is too small for " + column.type());
            }
        }
        Set<String> actualKeyNames =
                Set.copyOf(new CatalogReader(session, table.schema()).readPrimaryKey(table.name()));
        return (table.keyless()
                        ? actualKeyNames.isEmpty() || session.getDatabase().isAutomaticKey(actualKeyNames)
                        : actualKeyNames.equals(Set.copyOf(table.getKeyColumnNames())))
                ? Optional.empty()
                : Optional.of("its primary key differs from keyColumns");
    }
}
