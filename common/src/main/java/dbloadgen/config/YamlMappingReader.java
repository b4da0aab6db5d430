package dbloadgen.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.BadInputException;
import dbloadgen.model.Labelled;
import dbloadgen.model.NameSuggester;
import dbloadgen.model.ValueText;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Provides typed access to one YAML mapping. For an invalid value, it reports an error and returns the default. */
final class YamlMappingReader {
    private static final Set<String> TRUE_LITERALS = Set.of("true", "yes", "on", "1");
    private static final Set<String> FALSE_LITERALS = Set.of("false", "no", "off", "0");

    private final SourceLocation location;
    private final Map<String, YamlNode.Entry> entries;
    private final ConfigErrors errors;
    private final boolean isMapping;

    /**
     * Reports an error for every key that is not in {@code validKeys}. {@code description} names the mapping in
     * messages.
     */
    YamlMappingReader(YamlNode node, String description, List<String> validKeys, ConfigErrors errors) {
        this.location = node.location();
        this.errors = errors;
        this.isMapping = node instanceof YamlNode.Mapping;
        this.entries = node instanceof YamlNode.Mapping mapping ? mapping.entries() : Map.of();
        if (!isMapping) {
            errors.addError(
                    location,
                    "expected " + description + " here. Use a mapping (key: value lines) with the keys "
                            + String.join(", ", validKeys) + ".");
        }
        entries.forEach((key, entry) -> {
            if (!validKeys.contains(key)) {
                errors.addError(
                        entry.location(),
                        "unknown key " + ValueText.quoteForMessage(key) + " in " + description + ". "
                                + NameSuggester.formatSuggestion(key, validKeys));
            }
        });
    }

    /** Returns the location of {@code key}, or that of the mapping if the key is absent. */
    SourceLocation getLocation(String key) {
        YamlNode.Entry entry = entries.get(key);
        return entry == null ? location : entry.location();
    }

    void reportError(String key, String message) {
        errors.addError(getLocation(key), message);
    }

    @Nullable
    YamlNode getNode(String key) {
        YamlNode.Entry entry = entries.get(key);
        return entry == null || entry.value() instanceof YamlNode.Empty ? null : entry.value();
    }

    /** Returns whether {@code key} has a non-empty value, and reports an error if not. */
    boolean requireKey(String key) {
        YamlNode node = getNode(key);
        boolean hasValue = node != null
                && !(node instanceof YamlNode.Scalar scalar && scalar.value().isBlank())
                && !(node instanceof YamlNode.Sequence sequence
                        && sequence.items().isEmpty());
        if (!hasValue && isMapping) {
            reportError(key, "\"" + key + "\" is missing or empty. Set it to a value.");
        }
        return hasValue;
    }

    @Nullable
    String getText(String key) {
        YamlNode node = getNode(key);
        if (node instanceof YamlNode.Scalar scalar) {
            return scalar.value();
        } else if (node != null) {
            reportError(key, key + " takes one value, not a list or mapping. Quote the value if it is text.");
        }
        return null;
    }

    String getText(String key, String defaultValue) {
        String text = getText(key);
        return text == null || text.isBlank() ? defaultValue : text;
    }

    @Nullable
    String getRequiredText(String key) {
        return requireKey(key) ? getText(key) : null;
    }

    /**
     * Returns the parsed value of {@code key}, or null if it is absent or invalid.
     *
     * @param parser throws a {@link BadInputException} whose message states the fix; the key and its value are
     *     prepended
     */
    <T> @Nullable T parseOptional(String key, Function<String, T> parser) {
        String text = getText(key);
        try {
            return text == null ? null : parser.apply(text.strip());
        } catch (BadInputException e) {
            reportError(key, key + " is " + ValueText.quoteForMessage(requireNonNull(text)) + ". " + e.getMessage());
            return null;
        }
    }

    <T> T parseOrDefault(String key, T defaultValue, Function<String, T> parser) {
        return requireNonNullElse(parseOptional(key, parser), defaultValue);
    }

    long getInteger(String key, long min, long max, long defaultValue) {
        return parseOrDefault(key, defaultValue, text -> parseInteger(text, min, max));
    }

    static long parseInteger(String text, long min, long max) {
        if (text.matches("[-+]?(\\d{1,19}|\\d{1,3}([_,]\\d{3}){1,6})")) {
            BigInteger number = new BigInteger(text.replaceAll("[_,]", ""));
            if (number.bitLength() < Long.SIZE && number.longValue() >= min && number.longValue() <= max) {
                return number.longValue();
            }
        }
        throw new BadInputException("Use an integer from " + min + " to " + max + ".");
    }

    static double parseNumber(String text, double min, double max) {
        if (text.matches("(\\d{1,19}|[1-9]\\d{0,2}([_,]\\d{3}){1,6})(\\.\\d{1,19})?|\\.\\d{1,19}")) {
            double number = Double.parseDouble(text.replaceAll("[_,]", ""));
            if (number >= min && number <= max) {
                return number;
            }
        }
        throw new BadInputException(
                "Use a number from " + ValueText.formatDecimal(min) + " to " + ValueText.formatDecimal(max) + ".");
    }

    double getPercent(String key, double defaultValue) {
        return parseOrDefault(key, defaultValue, text -> {
            double percent = text.matches("\\d{1,3}(\\.\\d+)? ?%?") ? Double.parseDouble(text.replace("%", "")) : -1;
            if (percent < 0 || percent > 100) {
                throw new BadInputException("Use a percentage from 0 to 100.");
            }
            return percent;
        });
    }

    boolean getBoolean(String key, boolean defaultValue) {
        return parseOrDefault(key, defaultValue, text -> {
            String literal = text.toLowerCase(Locale.ROOT);
            if (!TRUE_LITERALS.contains(literal) && !FALSE_LITERALS.contains(literal)) {
                throw new BadInputException("Use true or false.");
            }
            return TRUE_LITERALS.contains(literal);
        });
    }

    <E extends Enum<E>> E getEnum(String key, E defaultValue) {
        Map<String, E> constantsByLabel = new LinkedHashMap<>();
        for (E constant : defaultValue.getDeclaringClass().getEnumConstants()) {
            constantsByLabel.put(
                    constant instanceof Labelled labelled
                            ? labelled.getLabel()
                            : constant.name().toLowerCase(Locale.ROOT),
                    constant);
        }
        return parseOrDefault(key, defaultValue, text -> {
            E selectedConstant = constantsByLabel.get(text.toLowerCase(Locale.ROOT));
            if (selectedConstant == null) {
                throw new BadInputException(NameSuggester.formatSuggestion(text, constantsByLabel.keySet()));
            }
            return selectedConstant;
        });
    }

    /** Returns the entries of the mapping under {@code key}, whose keys are user-defined and not validated. */
    Map<String, YamlNode.Entry> getEntries(String key) {
        YamlNode node = getNode(key);
        if (node != null && !(node instanceof YamlNode.Mapping)) {
            reportError(key, key + " takes a mapping. Use name: value lines.");
        }
        return node instanceof YamlNode.Mapping mapping ? mapping.entries() : Map.of();
    }

    /** Returns the valid values of the mapping under {@code key}, whose keys are user-defined. */
    Map<String, String> parseTextEntries(String key, Function<String, String> parser) {
        List<String> names = List.copyOf(getEntries(key).keySet());
        Map<String, String> values = new LinkedHashMap<>();
        for (String name : names) {
            YamlMappingReader entries = getMapping(key, names);
            Optional.ofNullable(entries.requireKey(name) ? entries.parseOptional(name, parser) : null)
                    .ifPresent(value -> values.put(name, value));
        }
        return values;
    }

    /** Returns a reader for the mapping under {@code key}, which is empty if the key is absent. */
    YamlMappingReader getMapping(String key, List<String> validKeys) {
        return new YamlMappingReader(
                requireNonNullElse(getNode(key), new YamlNode.Mapping(getLocation(key), Map.of())),
                key,
                validKeys,
                errors);
    }

    /** Returns the non-empty items of the list under {@code key}. */
    List<YamlNode> getItems(String key) {
        YamlNode node = getNode(key);
        if (node instanceof YamlNode.Sequence sequence) {
            return sequence.items().stream()
                    .filter(item -> !(item instanceof YamlNode.Empty))
                    .toList();
        } else if (node != null) {
            reportError(key, key + " takes a list. Start each item on its own line with a dash.");
        }
        return List.of();
    }

    /** Returns the names under {@code key}, which is a list or a comma-separated string. */
    List<YamlNode.Scalar> getNames(String key) {
        if (getNode(key) instanceof YamlNode.Scalar scalar) {
            return Stream.of(scalar.value().split(","))
                    .filter(name -> !name.isBlank())
                    .map(name -> new YamlNode.Scalar(scalar.location(), name.strip()))
                    .toList();
        }
        List<YamlNode.Scalar> names = new ArrayList<>();
        for (YamlNode item : getItems(key)) {
            if (item instanceof YamlNode.Scalar name) {
                names.add(name);
            } else {
                errors.addError(
                        item.location(),
                        key
                                + " takes a list of names, but this item is a list or mapping. Use one name for each item.");
            }
        }
        return List.copyOf(names);
    }

    /**
     * Returns the mapping and the key that hold the value of {@code key} for one database: the nested mapping and
     * {@code databaseName} if the value is a mapping, otherwise this mapping and {@code key}.
     */
    Map.Entry<YamlMappingReader, String> locateValueForDatabase(String key, String databaseName) {
        return getNode(key) instanceof YamlNode.Mapping
                ? Map.entry(getMapping(key, List.copyOf(getEntries(key).keySet())), databaseName)
                : Map.entry(this, key);
    }

    /** Returns the text under {@code key}, or if that is a mapping by database, its text for {@code databaseName}. */
    @Nullable
    String getTextForDatabase(String key, String databaseName) {
        Map.Entry<YamlMappingReader, String> mappingAndKey = locateValueForDatabase(key, databaseName);
        return mappingAndKey.getKey().getText(mappingAndKey.getValue());
    }
}
