package dbloadgen.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.ConnectionSettings;
import dbloadgen.model.NameSuggester;
import dbloadgen.model.ValueText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the named connections of the connection file and the properties file, and resolves the one that the options
 * select.
 */
final class ConnectionRegistry {
    private static final List<String> KEYS = List.of("connections");
    private static final List<String> CONNECTION_KEYS = Stream.concat(
                    Stream.of("name"), Stream.of(ConnectionField.values()).map(ConnectionField::getYamlKey))
            .toList();
    private static final String DEFAULT_NAME = "h2mem";
    private static final Map<String, String> BUILT_IN_URLS =
            Map.of(DEFAULT_NAME, "jdbc:h2:mem:testdb", "h2file", "jdbc:h2:file:./dbloadgen-data/test");
    private static final Pattern VARIABLE_PATTERN = Pattern.compile("\\$(\\$?)\\{([A-Za-z_]\\w*)(?::-([^}]*))?}");

    private final Map<String, Map<ConnectionField, YamlNode.Scalar>> fieldsByName = new LinkedHashMap<>();
    private final PropertiesFile propertiesFile;
    private final ConfigErrors errors;

    ConnectionRegistry(@Nullable Path file, PropertiesFile propertiesFile, ConfigErrors errors) {
        this.propertiesFile = propertiesFile;
        this.errors = errors;
        YamlNode root = file == null ? null : YamlParser.parseFile(file, errors);
        if (root != null) {
            new YamlMappingReader(root, "a connection list", KEYS, errors)
                    .getItems("connections")
                    .forEach(this::parseConnection);
        }
        new TreeMap<>(BUILT_IN_URLS)
                .forEach((name, url) -> fieldsByName.putIfAbsent(
                        name,
                        mergeFields(
                                Map.of(),
                                Map.of(
                                        ConnectionField.URL,
                                        url,
                                        ConnectionField.USER,
                                        "sa",
                                        ConnectionField.TYPE,
                                        "h2"),
                                name)));
        propertiesFile.getConnections().forEach((name, fields) -> {
            if (!name.equals(PropertiesFile.UNNAMED_CONNECTION)) {
                fieldsByName.put(
                        name, mergeFields(fieldsByName.getOrDefault(name, Map.of()), fields, "the properties file"));
            }
        });
    }

    /** Returns every named connection, without expanding environment variables. */
    List<ConnectionSettings> listConnections() {
        List<ConnectionSettings> connections = new ArrayList<>();
        fieldsByName.forEach(
                (name, fields) -> connections.add(createSettings(name, fields, (_, scalar) -> scalar.value())));
        return connections;
    }

    /** Returns the connection that {@code options} selects, or null after reporting an error. */
    @Nullable
    ConnectionSettings resolveSource(
            Options options, UnaryOperator<@Nullable String> environment, Collection<String> databaseTypes) {
        String nameInProperties = propertiesFile.getValue(ConnectionOptions.CONNECTION_NAME.propertyKey());
        String name = propertiesFile.getValue(ConnectionOptions.CONNECTION_NAME, options);
        Map<ConnectionField, String> optionFields = ConnectionField.readFields(options);
        // The unnamed fields of the properties file must not override a connection that an option selects by name.
        Map<ConnectionField, String> unnamedFields = Objects.equals(name, nameInProperties)
                ? propertiesFile.getConnections().getOrDefault(PropertiesFile.UNNAMED_CONNECTION, Map.of())
                : Map.of();
        String databaseType =
                optionFields.getOrDefault(ConnectionField.TYPE, unnamedFields.getOrDefault(ConnectionField.TYPE, ""));
        if (name == null
                && databaseType.matches("(?i)postgres(ql)?")
                && !unnamedFields.containsKey(ConnectionField.URL)) {
            optionFields.putIfAbsent(ConnectionField.URL, ClientConventions.POSTGRES_URL);
        }
        boolean selectedByUrl = name == null
                && (unnamedFields.containsKey(ConnectionField.URL) || optionFields.containsKey(ConnectionField.URL));
        String connectionName = selectedByUrl ? "url" : requireNonNullElse(name, DEFAULT_NAME);
        return resolveConnection(
                connectionName,
                selectedByUrl ? Map.of() : fieldsByName.get(connectionName),
                new SourceLocation("--connection-name", 0),
                List.of(unnamedFields, optionFields),
                environment,
                databaseTypes);
    }

    /** Returns the target connection {@code name}. The options of the source connection do not apply to it. */
    @Nullable
    ConnectionSettings resolveTarget(
            String name, UnaryOperator<@Nullable String> environment, Collection<String> databaseTypes) {
        return resolveConnection(
                name,
                fieldsByName.get(name),
                new SourceLocation("--target-connection", 0),
                List.of(Map.of(), Map.of()),
                environment,
                databaseTypes);
    }

    /**
     * Returns null after reporting an error.
     *
     * @param overrideLayers the fields of the properties file and then those of the options, which override {@code
     *     namedFields}
     */
    private @Nullable ConnectionSettings resolveConnection(
            String connectionName,
            @Nullable Map<ConnectionField, YamlNode.Scalar> namedFields,
            SourceLocation optionLocation,
            List<Map<ConnectionField, String>> overrideLayers,
            UnaryOperator<@Nullable String> environment,
            Collection<String> databaseTypes) {
        if (namedFields == null) {
            errors.addError(
                    optionLocation,
                    "there is no connection "
                            + ValueText.quoteForMessage(
                                    ConnectionSettings.fromUrl(connectionName).getRedactedUrl()) + ". "
                            + NameSuggester.formatSuggestion(connectionName, fieldsByName.keySet()));
            return null;
        }
        Map<ConnectionField, YamlNode.Scalar> fields = mergeFields(
                mergeFields(namedFields, overrideLayers.getFirst(), "the properties file"),
                overrideLayers.get(1),
                "the options");
        int initialErrorCount = errors.getErrorCount();
        ConnectionSettings settings = createSettings(
                connectionName,
                fields,
                (field, scalar) -> overrideLayers.get(1).containsKey(field)
                        ? scalar.value()
                        : expandVariables(scalar, environment));
        String databaseType = settings.databaseType();
        if (settings.url().isEmpty()) {
            errors.addError(
                    optionLocation, "connection \"" + connectionName + "\" has no url. Set its url to a JDBC URL.");
        } else if (databaseType != null && !databaseTypes.contains(databaseType.toLowerCase(Locale.ROOT))) {
            errors.addError(
                    requireNonNull(fields.get(ConnectionField.TYPE)).location(),
                    "unknown database type " + ValueText.quoteForMessage(databaseType) + ". "
                            + NameSuggester.formatSuggestion(databaseType, databaseTypes));
        }
        return errors.getErrorCount() == initialErrorCount ? settings : null;
    }

    private void parseConnection(YamlNode item) {
        YamlMappingReader mapping = new YamlMappingReader(item, "a connection", CONNECTION_KEYS, errors);
        String name = mapping.getRequiredText("name");
        mapping.requireKey("url");
        Map<ConnectionField, YamlNode.Scalar> fields = new EnumMap<>(ConnectionField.class);
        for (ConnectionField field : ConnectionField.values()) {
            String value = mapping.getText(field.getYamlKey());
            if (value != null) {
                fields.put(field, new YamlNode.Scalar(mapping.getLocation(field.getYamlKey()), value));
            }
        }
        if (name != null && fieldsByName.putIfAbsent(name, fields) != null) {
            mapping.reportError("name", "two connections are named \"" + name + "\". Rename one of them.");
        }
    }

    /**
     * Applies {@code overrides} to {@code baseFields}. A URL with a different JDBC scheme also discards the base's
     * database type and driver.
     */
    private static Map<ConnectionField, YamlNode.Scalar> mergeFields(
            Map<ConnectionField, YamlNode.Scalar> baseFields,
            Map<ConnectionField, String> overrides,
            String sourceName) {
        Map<ConnectionField, YamlNode.Scalar> fields = new EnumMap<>(ConnectionField.class);
        fields.putAll(baseFields);
        YamlNode.Scalar oldUrl = baseFields.get(ConnectionField.URL);
        String newUrl = overrides.get(ConnectionField.URL);
        if (oldUrl != null && newUrl != null && !getUrlScheme(oldUrl.value()).equals(getUrlScheme(newUrl))) {
            fields.remove(ConnectionField.TYPE);
            fields.remove(ConnectionField.DRIVER);
        }
        overrides.forEach(
                (field, value) -> fields.put(field, new YamlNode.Scalar(new SourceLocation(sourceName, 0), value)));
        return fields;
    }

    private static String getUrlScheme(String url) {
        return url.replaceFirst("(?s)^(jdbc:[^:]*).*", "$1");
    }

    private static ConnectionSettings createSettings(
            String name,
            Map<ConnectionField, YamlNode.Scalar> fields,
            BiFunction<ConnectionField, YamlNode.Scalar, String> valueResolver) {
        Map<ConnectionField, String> values = new EnumMap<>(ConnectionField.class);
        fields.forEach((field, scalar) -> values.put(field, valueResolver.apply(field, scalar)));
        return new ConnectionSettings(
                name,
                values.get(ConnectionField.TYPE),
                values.get(ConnectionField.DRIVER),
                values.getOrDefault(ConnectionField.URL, ""),
                values.get(ConnectionField.USER),
                values.get(ConnectionField.PASSWORD));
    }

    private String expandVariables(YamlNode.Scalar scalar, UnaryOperator<@Nullable String> environment) {
        return VARIABLE_PATTERN.matcher(scalar.value()).replaceAll(match -> {
            if (!match.group(1).isEmpty()) {
                return Matcher.quoteReplacement(match.group().substring(1));
            }
            String value = environment.apply(match.group(2));
            if (value == null && match.group(3) == null) {
                errors.addError(
                        scalar.location(),
                        "the environment variable " + match.group(2)
                                + " is not set. Set it, or specify a default as in ${NAME:-default}.");
                return "";
            }
            return Matcher.quoteReplacement(value != null ? value : match.group(3));
        });
    }
}
