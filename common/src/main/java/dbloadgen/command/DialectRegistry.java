package dbloadgen.command;

import static java.util.Objects.requireNonNull;

import dbloadgen.changes.ChangeJobFactory;
import dbloadgen.config.ConfigLoader;
import dbloadgen.config.DialectTraits;
import dbloadgen.database.Database;
import dbloadgen.database.ReadOnlyDialect;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ConnectionSettings;
import dbloadgen.model.Workload;
import dbloadgen.script.ScriptJobFactory;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the dialect for a connection. */
final class DialectRegistry {
    private DialectRegistry() {}

    static List<String> listDialectNames() {
        return ReadOnlyDialect.loadReadable().stream()
                .flatMap(dialect -> dialect.names().stream())
                .toList();
    }

    static Database findWritableDialect(ConnectionSettings settings) {
        ReadOnlyDialect dialect = findReadableDialect(settings);
        if (dialect instanceof Database database) {
            return database;
        }
        throw new BadInputException("The dialect " + dialect.getName()
                + " can only read. Use this connection as --target-connection or with verify --schema, or check the URL "
                + settings.getRedactedUrl() + ".");
    }

    static ReadOnlyDialect findReadableDialect(ConnectionSettings settings) {
        String databaseType = settings.databaseType();
        return ReadOnlyDialect.loadReadable().stream()
                .filter(dialect -> databaseType == null
                        ? dialect.accepts(settings.url())
                        : dialect.names().contains(databaseType.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(
                        () -> new BadInputException(
                                "The URL " + settings.getRedactedUrl() + " matches no installed dialect."
                                        + " Use a URL such as jdbc:postgresql://localhost:5432/name, or set --database-type and --jdbc-driver."));
    }

    /**
     * Loads the workload and validates it for the dialect of {@code settings}. If {@code settings} is null, it throws
     * the configuration errors that {@code loader} has collected.
     */
    static Workload loadWorkload(
            ConfigLoader loader, @Nullable ConnectionSettings settings, @Nullable ConnectionSettings target) {
        Database database = settings == null ? null : findWritableDialect(settings);
        Workload workload = loader.loadWorkload(
                database == null
                        ? DialectTraits.ANY
                        : new DialectTraits(
                                database.getName(),
                                database.hasBackslashEscapes(),
                                database::validateTable,
                                database::quoteName,
                                database.storesNulCharacter(),
                                database.hasPartitionTables(),
                                ReadOnlyDialect.loadReadable().stream()
                                        .filter(Database.class::isInstance)
                                        .map(ReadOnlyDialect::getName)
                                        .toList()),
                settings == null || target == null ? "" : findTargetSchema(settings, target));
        ChangeJobFactory.validateHardChanges(requireNonNull(database), workload);
        ScriptJobFactory.validateParameterFile(database, workload);
        return workload;
    }

    /**
     * Returns the schema in the target's URL, or an empty string if the source's URL has the same one: that is only the
     * login database, as in "/mysql".
     */
    static String findTargetSchema(ConnectionSettings source, ConnectionSettings target) {
        String schema = findReadableDialect(target).parseSchema(target.url());
        return schema.equals(findReadableDialect(source).parseSchema(source.url())) ? "" : schema;
    }
}
