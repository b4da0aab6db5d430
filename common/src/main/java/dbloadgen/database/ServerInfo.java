package dbloadgen.database;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A server's product name and version, and what log-based change data capture depends on.
 *
 * @param cdcSettings its settings, replication extensions and subscriptions
 * @param cdcLimits the limits of change capture on this kind of database
 */
public record ServerInfo(String productName, List<Setting> cdcSettings, List<String> cdcLimits) {
    /**
     * A server setting.
     *
     * @param value null if the user cannot read it
     * @param meetsRequirement whether {@code value} is valid for change data capture
     * @param expectedDescription a description of the required value
     */
    public record Setting(String name, @Nullable String value, boolean meetsRequirement, String expectedDescription) {}

    /** Reads the product and the settings through {@code session}. */
    public static ServerInfo queryServer(Session session) throws SQLException {
        List<Setting> settings = new ArrayList<>();
        for (CdcRequirements.RequiredSetting requirement : session.getDatabase().getRequiredCdcSettings()) {
            String value = null;
            try {
                value = session.queryValue(requirement.query()).orElse(null);
            } catch (SQLException _) {
                session.rollback();
            }
            settings.add(new Setting(
                    requirement.name(),
                    value,
                    value != null && value.matches(requirement.valuePattern()),
                    requirement.expectedDescription()));
        }
        settings.addAll(session.getDatabase().queryReplicationState(session));
        return new ServerInfo(
                session.getProductName(),
                List.copyOf(settings),
                session.getDatabase().listCdcLimits());
    }
}
