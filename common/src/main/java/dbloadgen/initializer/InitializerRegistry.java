package dbloadgen.initializer;

import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.NameSuggester;
import dbloadgen.model.ValueText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The registry of initializers, and the default initializer of each type. */
public final class InitializerRegistry {
    private static final int DEFAULT_LOB_LENGTH = 4096;
    private static final int DEFAULT_VARYING_LENGTH = 32;
    private static final Map<String, Initializer> INITIALIZERS_BY_NAME = loadInitializers();

    private InitializerRegistry() {}

    public static List<Initializer> listInitializers() {
        return List.copyOf(INITIALIZERS_BY_NAME.values());
    }

    /** Returns each accepted call of {@code initializer} in table file syntax. */
    public static List<String> formatUsages(Initializer initializer) {
        return initializer.forms().stream()
                .map(argumentList ->
                        argumentList.isEmpty() ? initializer.name() : initializer.name() + "," + argumentList)
                .toList();
    }

    /**
     * Creates the generator for the initializer of {@code column}, or for its type's default.
     *
     * @throws BadInputException if the initializer is unknown or its values do not fit the column
     */
    public static ValueGenerator createGenerator(Column column, LocalDate referenceDate) {
        List<String> allowedValues = column.attributes().allowedValues();
        if (column.initializer() == null && !allowedValues.isEmpty()) {
            return LiteralInitializers.createChoice(
                    allowedValues, new InitializerCall(column, "its list of values", referenceDate));
        }
        String initializerText =
                column.initializer() != null ? column.initializer() : getDefaultInitializer(column.type());
        InitializerCall call = new InitializerCall(column, initializerText, referenceDate);
        Initializer initializer = INITIALIZERS_BY_NAME.get(call.getInitializerName());
        if (initializer == null) {
            throw new BadInputException("column \"" + column.name() + "\" has the unknown initializer "
                    + ValueText.quoteForMessage(call.getInitializerName()) + ". "
                    + NameSuggester.formatSuggestion(call.getInitializerName(), INITIALIZERS_BY_NAME.keySet()));
        }
        int argumentCount = call.arguments().size();
        if (initializer.forms().stream().noneMatch(argumentList -> acceptsArgumentCount(argumentList, argumentCount))) {
            throw call.refuse(
                    "has " + argumentCount + " argument(s)", "Use " + String.join(" or ", formatUsages(initializer)));
        }
        return initializer.generator(call);
    }

    /**
     * Returns {@code initializer} with {@code locale} appended unless it specifies one, or empty if it is not a
     * Datafaker initializer. An empty {@code locale} selects English.
     */
    public static Optional<String> localizeFakerInitializer(String initializer, String locale) {
        return FakerInitializers.addLocale(initializer, locale);
    }

    /** Returns the initializer for a column by which a table is partitioned automatically, so that its rows need few partitions. Null is the type's default. */
    public static @Nullable String findIncreasingInitializer(ColumnType type) {
        return switch (type.getFamily()) {
            case DATETIME -> "TimeSequence";
            case DATE -> "DateRange,-7d,today";
            case INTEGER -> "Sequence";
            default -> null;
        };
    }

    public static boolean supportsLocale(String locale) {
        return FakerInitializers.supportsLocale(locale);
    }

    private static boolean acceptsArgumentCount(String argumentList, int argumentCount) {
        if (argumentList.endsWith("...")) {
            return argumentCount > 0;
        }
        return argumentCount == (argumentList.isEmpty() ? 0 : argumentList.split(",", -1).length);
    }

    private static String getDefaultInitializer(ColumnType type) {
        GenericType generic = type.generic();
        int length = generic.isLob()
                ? DEFAULT_LOB_LENGTH
                : generic.isPadded() ? type.length() : Math.min(type.length(), DEFAULT_VARYING_LENGTH);
        if (generic.isInteger()) {
            return "SignedLong," + type.getMinValue() + "," + type.getMaxValue().add(BigDecimal.ONE);
        }
        return switch (type.getFamily()) {
            case TEXT ->
                generic == GenericType.JSON
                        ? "RandomJson"
                        : generic == GenericType.UUID ? "UUID" : "RandomString," + length;
            case BINARY -> "RandomBytes," + length;
            case BOOLEAN -> "LiteralArray,false,true";
            case DATE -> "RandomDate";
            case TIME -> "RandomTime";
            case DATETIME -> "DateTime";
            case INTEGER, DECIMAL -> "RandomDecimal," + type.length() + "," + type.scale();
            case FLOAT -> "RandomDecimal,6,2";
            case DOUBLE -> "RandomDecimal,15,6";
        };
    }

    private static Map<String, Initializer> loadInitializers() {
        Map<String, Initializer> initializers = new LinkedHashMap<>();
        for (Iterable<Initializer> group : List.of(
                TextInitializers.INITIALIZERS,
                NumberInitializers.INITIALIZERS,
                TimeInitializers.INITIALIZERS,
                LiteralInitializers.INITIALIZERS,
                DistributionInitializers.INITIALIZERS,
                FakerInitializers.INITIALIZERS,
                List.<Initializer>of(
                        ArrayGenerator.INITIALIZER,
                        new BuiltInInitializer(
                                "Skewed",
                                "Integers of which the lowest valuesPct get drawsPct of the draws, in Zipf levels.",
                                List.of("min,max,valuesPct,drawsPct,levels"),
                                SkewedIntegerGenerator::new),
                        new BuiltInInitializer(
                                "Expression",
                                "The value of a script expression, in which :row counts from 1.",
                                List.of("expression..."),
                                ExpressionGenerator::new)),
                ServiceLoader.load(Initializer.class))) {
            group.forEach(initializer -> initializers.putIfAbsent(initializer.name(), initializer));
        }
        return Collections.unmodifiableMap(initializers);
    }
}
