package dbloadgen.audit.stream;

import dbloadgen.audit.ChangeEvent;
import dbloadgen.audit.PipelineRules;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ValueText;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of a Debezium connector, as Kafka Connect or Debezium Server takes them. No message shows a value that could be a secret. */
public final class ConnectorConfig implements PipelineRules {
    private static final Pattern MASK_KEY = Pattern.compile("column\\.mask\\.(with\\.\\d+\\.chars|hash\\..*)");
    private static final Pattern TRUNCATE_KEY = Pattern.compile("column\\.truncate\\.to\\.(\\d{1,9})\\.chars");
    private static final Pattern FLATTENING_TRANSFORM = Pattern.compile(".*\\.ExtractNewRecordState");
    private static final Pattern ROUTING_TRANSFORM =
            Pattern.compile(".*\\.(RegexRouter|ByLogicalTableRouter|ToLogicalTopicRouter)");
    private static final Pattern KEY_TRANSFORM = Pattern.compile(".*(\\$Key|\\.ValueToKey)");
    private static final Pattern HARMLESS_TRANSFORM = Pattern.compile(
            ".*\\.(PartitionRouting|InsertField\\$Value|InsertHeader|DropHeaders|HeaderToValue|ExtractChangedRecordState|SetSchemaMetadata\\$Value|ActivateTracingSpan)");

    private final Path file;
    private final Map<String, String> settings = new HashMap<>();
    private final @Nullable String flatteningPrefix;
    private final Set<ChangeEvent.Kind> skippedKinds = EnumSet.noneOf(ChangeEvent.Kind.class);

    /**
     * Reads {@code file}, which has JSON or properties.
     *
     * @throws BadInputException if it is invalid, or has a setting whose effect on the events cannot be followed
     */
    public ConnectorConfig(Path file) {
        this.file = file;
        SettingsFile.readSettings(file)
                .forEach((key, value) -> settings.put(key.replaceFirst("^debezium\\.(source\\.)?", ""), value.strip()));
        if (!settings.containsKey("connector.class")) {
            throw new BadInputException(
                    file + ": there is no connector.class. Give the settings of one Debezium connector.");
        } else if (!getSetting("converters", "").isEmpty()) {
            throw createUnsupportedError("converters");
        }
        for (String name : listValues("transforms")) {
            String type = getSetting("transforms." + name + ".type", "");
            if (Stream.of(FLATTENING_TRANSFORM, ROUTING_TRANSFORM, KEY_TRANSFORM, HARMLESS_TRANSFORM)
                    .noneMatch(pattern -> pattern.matcher(type).matches())) {
                throw createUnsupportedError("transforms." + name);
            }
        }
        flatteningPrefix =
                listTransformPrefixes(FLATTENING_TRANSFORM).stream().findFirst().orElse(null);
        listValues("skipped.operations").stream()
                .map(DebeziumDecoder.KINDS_BY_OPERATION::get)
                .filter(Objects::nonNull)
                .forEach(skippedKinds::add);
        if (flatteningPrefix != null) {
            skippedKinds.addAll(
                    getDeleteMode().equals("drop")
                            ? Set.of(ChangeEvent.Kind.DELETE, ChangeEvent.Kind.TRUNCATE)
                            : Set.of());
        }
    }

    private BadInputException createUnsupportedError(String key) {
        return new BadInputException(file + ": audit cannot follow " + key
                + ". Remove it from a copy of the file, and name the columns that it changes in --ignore-columns.");
    }

    String getSetting(String key, String defaultValue) {
        return settings.getOrDefault(key, defaultValue);
    }

    /** Returns the lowercase value of {@code key}, which must be one of {@code modes}. The first is the default. */
    String getMode(String key, String... modes) {
        String mode = getSetting(key, modes[0]).toLowerCase(Locale.ROOT);
        if (!List.of(modes).contains(mode)) {
            throw new BadInputException(file + ": " + key + " is " + ValueText.quoteForMessage(mode) + ". Use one of: "
                    + String.join(", ", modes) + ".");
        }
        return mode;
    }

    private List<String> listValues(String key) {
        return Stream.of(getSetting(key, "").split("(?<!\\\\),"))
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .toList();
    }

    private List<String> listTransformPrefixes(Pattern type) {
        return listValues("transforms").stream()
                .map(name -> "transforms." + name + ".")
                .filter(prefix -> type.matcher(getSetting(prefix + "type", "")).matches())
                .toList();
    }

    private Pattern compilePattern(String key, String regex, int flags) {
        try {
            return Pattern.compile(regex, flags);
        } catch (PatternSyntaxException e) {
            throw new BadInputException(
                    file + ": " + key + " is not a regular expression: " + e.getDescription() + ".");
        }
    }

    private boolean matchesList(String key, String name) {
        return listValues(key).stream()
                .anyMatch(regex -> compilePattern(key, regex, Pattern.CASE_INSENSITIVE)
                        .matcher(name)
                        .matches());
    }

    private boolean isIncluded(String objectType, String name) {
        return (listValues(objectType + ".include.list").isEmpty() || matchesList(objectType + ".include.list", name))
                && !matchesList(objectType + ".exclude.list", name);
    }

    @Override
    public boolean capturesTable(String schema, String table) {
        return isIncluded(
                        getSetting("connector.class", "").matches("(?i).*(mysql|mariadb).*") ? "database" : "schema",
                        schema)
                && isIncluded("table", schema + "." + table);
    }

    @Override
    public boolean preservesColumn(String schema, String table, String column) {
        String name = schema + "." + table + "." + column;
        return isIncluded("column", name)
                && settings.keySet().stream()
                        .noneMatch(key -> MASK_KEY.matcher(key).matches() && matchesColumn(key, name));
    }

    /** The key of a hash has the salt in it, so an error must not show it. */
    private boolean matchesColumn(String key, String name) {
        return listValues(key).stream()
                .anyMatch(regex -> compilePattern("a column.mask setting", regex, Pattern.CASE_INSENSITIVE)
                        .matcher(name)
                        .matches());
    }

    @Override
    public int getTruncationLength(String schema, String table, String column) {
        return settings.keySet().stream()
                .map(TRUNCATE_KEY::matcher)
                .filter(key -> key.matches() && matchesList(key.group(), schema + "." + table + "." + column))
                .mapToInt(key -> Integer.parseInt(key.group(1)))
                .min()
                .orElse(0);
    }

    @Override
    public Set<ChangeEvent.Kind> getSkippedKinds() {
        return skippedKinds;
    }

    @Override
    public boolean skipsUnchangedRows() {
        return Boolean.parseBoolean(getSetting("skip.messages.without.change", "false"));
    }

    @Override
    public boolean takesSnapshot() {
        return !getSetting("snapshot.mode", "").matches("(?i)never|no_data|schema_only|recovery|schema_only_recovery");
    }

    boolean flattensEvents() {
        return flatteningPrefix != null;
    }

    /** Returns what {@code ExtractNewRecordState} makes of a delete: {@code drop}, {@code tombstone} or {@code rewrite}. */
    String getDeleteMode() {
        String key = flatteningPrefix + "delete.tombstone.handling.mode";
        String legacyKey = flatteningPrefix + "delete.handling.mode";
        String dropKey = flatteningPrefix + "drop.tombstones";
        if (!settings.containsKey(key) && (settings.containsKey(legacyKey) || settings.containsKey(dropKey))) {
            String mode = getMode(legacyKey, "drop", "none", "rewrite");
            return mode.equals("none")
                            || (mode.equals("drop")
                                    && getMode(dropKey, "true", "false").equals("false"))
                    ? "tombstone"
                    : mode;
        }
        return getMode(key, "tombstone", "drop", "rewrite", "rewrite-with-tombstone", "delete-to-tombstone")
                .replaceAll("-with-tombstone|delete-to-", "");
    }

    /** Returns the prefix of the fields that {@code ExtractNewRecordState} adds. */
    String getAddedFieldPrefix() {
        return getSetting(flatteningPrefix + "add.fields.prefix", "__");
    }

    boolean emitsTombstones() {
        return !flattensEvents()
                && getMode("tombstones.on.delete", "true", "false").equals("true");
    }

    /** Returns whether each message's key must be its row's primary key. */
    boolean keysByPrimaryKey() {
        return listValues("message.key.columns").isEmpty()
                && listTransformPrefixes(KEY_TRANSFORM).isEmpty();
    }

    /** Returns the topic of a table, after all routing. */
    public String resolveTopic(String qualifiedTableName) {
        String delimiter = getSetting("topic.delimiter", ".");
        String topic = (getSetting("topic.prefix", getSetting("database.server.name", ""))
                        + delimiter
                        + qualifiedTableName.replace(".", delimiter))
                .replaceAll("[^-.\\w]", "_");
        for (String prefix : listTransformPrefixes(ROUTING_TRANSFORM)) {
            String infix = settings.containsKey(prefix + "regex") ? "" : "topic.";
            Matcher matcher = compilePattern(prefix + infix + "regex", getSetting(prefix + infix + "regex", ""), 0)
                    .matcher(topic);
            try {
                topic = matcher.matches()
                        ? matcher.replaceFirst(getSetting(prefix + infix + "replacement", ""))
                        : topic;
            } catch (IndexOutOfBoundsException | IllegalArgumentException _) {
                throw new BadInputException(
                        file + ": " + prefix + infix + "replacement names a group that the regular expression lacks.");
            }
        }
        return topic;
    }
}
