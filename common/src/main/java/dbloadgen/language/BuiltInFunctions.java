package dbloadgen.language;

import static dbloadgen.language.OperandConverter.toDouble;
import static dbloadgen.language.OperandConverter.toLong;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.BadInputException;
import dbloadgen.model.NameSuggester;
import dbloadgen.model.RandomStream;
import dbloadgen.model.ValueText;
import java.util.Arrays;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The built-in functions of the expression language. A NULL argument gives NULL. */
final class BuiltInFunctions {
    private interface FunctionBody {
        Object apply(Object[] arguments, EvaluationContext context);
    }

    private interface Distribution {
        long sampleOffset(RandomStream random, long rangeSize, double parameter);
    }

    /** If the last argument of a {@code seeded} function is omitted, the variable {@code default_seed} is used. */
    private record Definition(int minArguments, int maxArguments, boolean seeded, FunctionBody body) {}

    private static final int MAX_VARARGS = 100;
    private static final int MAX_FORMAT_WIDTH = 9_999;
    private static final Map<String, Definition> DEFINITIONS = Map.ofEntries(
            defineFixedArity(
                    "abs",
                    1,
                    (args, _) -> OperandConverter.toNumber(args[0]) instanceof Long integerValue
                            ? BinaryOperators.createOperator("*").apply(integerValue, (long) Long.signum(integerValue))
                            : Math.abs(toDouble(args[0]))),
            defineFixedArity("debug", 1, (args, _) -> {
                LoggerFactory.getLogger(BuiltInFunctions.class).debug("debug({})", args[0]);
                return args[0];
            }),
            defineFixedArity("double", 1, (args, _) -> toDouble(args[0])),
            defineFixedArity("int", 1, (args, _) -> toLong(args[0])),
            defineFixedArity(
                    "mod", 2, (args, _) -> BinaryOperators.createOperator("%").apply(args[0], args[1])),
            defineFixedArity("pi", 0, (_, _) -> Math.PI),
            defineFixedArity("pow", 2, (args, _) -> Math.pow(toDouble(args[0]), toDouble(args[1]))),
            defineFixedArity("power", 2, (args, _) -> Math.pow(toDouble(args[0]), toDouble(args[1]))),
            defineDoubleFunction("exp", Math::exp),
            defineDoubleFunction("ln", Math::log),
            defineDoubleFunction("sqrt", Math::sqrt),
            defineMinOrMax("greatest", 1),
            defineMinOrMax("least", -1),
            defineSeeded("hash", 2, (args, _) -> PgbenchRandom.hashMurmur2(toLong(args[0]), toLong(args[1]))),
            defineSeeded("hash_murmur2", 2, (args, _) -> PgbenchRandom.hashMurmur2(toLong(args[0]), toLong(args[1]))),
            defineSeeded("hash_fnv1a", 2, (args, _) -> PgbenchRandom.hashFnv1a(toLong(args[0]), toLong(args[1]))),
            defineSeeded(
                    "permute",
                    3,
                    (args, _) -> PgbenchRandom.permuteIndex(toLong(args[0]), toLong(args[1]), toLong(args[2]))),
            defineFixedArity(
                    "random",
                    2,
                    (args, context) -> toLong(args[0])
                            + context.random().below(PgbenchRandom.computeRangeSize(toLong(args[0]), toLong(args[1])))),
            defineDistribution("random_exponential", PgbenchRandom::sampleExponential),
            defineDistribution("random_gaussian", PgbenchRandom::sampleGaussian),
            defineDistribution("random_zipfian", PgbenchRandom::sampleZipfian),
            defineFixedArity("now_ms", 0, (_, _) -> System.currentTimeMillis()),
            defineFixedArity("unique_id", 0, (_, context) -> context.uniqueIds().getAsLong()),
            Map.entry("list", new Definition(0, MAX_VARARGS, false, (args, _) -> ListOperations.joinValues(args))),
            defineFixedArity("size", 1, (args, _) ->
                    (long) ListOperations.toList(args[0]).size()),
            defineFixedArity("sort", 1, (args, _) -> ListOperations.sortNumbers(args[0])),
            Map.entry(
                    "concat",
                    new Definition(
                            1,
                            MAX_VARARGS,
                            false,
                            (args, _) -> Stream.of(args)
                                    .map(PgbenchFormat::formatValue)
                                    .collect(Collectors.joining()))),
            Map.entry("format", new Definition(1, MAX_VARARGS, false, (args, _) -> formatString(args))));

    private BuiltInFunctions() {}

    static Expression createCallExpression(
            String name, List<Expression> explicitArguments, Supplier<Expression> defaultSeed) {
        Definition definition = DEFINITIONS.get(name);
        if (definition == null) {
            throw new BadInputException("there is no function " + ValueText.quoteForMessage(name) + ". "
                    + NameSuggester.formatSuggestion(name, new TreeSet<>(DEFINITIONS.keySet()))
                            .replaceFirst("\\.$", ""));
        } else if (explicitArguments.size() < definition.minArguments()
                || explicitArguments.size() > definition.maxArguments()) {
            throw new BadInputException(name + " cannot take " + explicitArguments.size() + " argument(s); it takes "
                    + definition.minArguments()
                    + (definition.maxArguments() > definition.minArguments()
                            ? " to " + definition.maxArguments()
                            : ""));
        }
        boolean needsSeed = definition.seeded() && explicitArguments.size() < definition.maxArguments();
        Expression[] arguments = Stream.concat(
                        explicitArguments.stream(), needsSeed ? Stream.of(defaultSeed.get()) : Stream.empty())
                .toArray(Expression[]::new);
        return context -> {
            Object[] values = new Object[arguments.length];
            boolean allNonNull = true;
            long textLength = 0;
            for (int i = 0; i < values.length; i++) {
                Object value = arguments[i].evaluate(context);
                textLength += value instanceof String text ? text.length() : 0;
                FormulaExpander.requireLengthWithinLimit(textLength);
                allNonNull &= value != null;
                values[i] = requireNonNullElse(value, 0L);
            }
            return allNonNull ? definition.body().apply(values, context) : null;
        };
    }

    private static Map.Entry<String, Definition> defineFixedArity(String name, int argumentCount, FunctionBody body) {
        return Map.entry(name, new Definition(argumentCount, argumentCount, false, body));
    }

    private static Map.Entry<String, Definition> defineSeeded(String name, int argumentCount, FunctionBody body) {
        return Map.entry(name, new Definition(argumentCount - 1, argumentCount, true, body));
    }

    private static Map.Entry<String, Definition> defineDoubleFunction(String name, DoubleUnaryOperator function) {
        return defineFixedArity(name, 1, (args, _) -> function.applyAsDouble(toDouble(args[0])));
    }

    private static Map.Entry<String, Definition> defineDistribution(String name, Distribution distribution) {
        return defineFixedArity(
                name,
                3,
                (args, context) -> toLong(args[0])
                        + distribution.sampleOffset(
                                context.random(),
                                PgbenchRandom.computeRangeSize(toLong(args[0]), toLong(args[1])),
                                toDouble(args[2])));
    }

    private static Map.Entry<String, Definition> defineMinOrMax(String name, int sign) {
        return Map.entry(name, new Definition(1, MAX_VARARGS, false, (args, _) -> {
            if (Stream.of(args).allMatch(value -> OperandConverter.toNumber(value) instanceof Long)) {
                return Stream.of(args)
                        .mapToLong(OperandConverter::toLong)
                        .reduce(sign > 0 ? Math::max : Math::min)
                        .orElseThrow();
            }
            return Stream.of(args)
                    .mapToDouble(OperandConverter::toDouble)
                    .reduce(sign > 0 ? Math::max : Math::min)
                    .orElseThrow();
        }));
    }

    private static String formatString(Object[] arguments) {
        String formatText = arguments[0].toString();
        try {
            if (formatText.matches("(?s).*%[^a-z%]*\\d{5}.*")) {
                throw new BadInputException("format takes no width above " + MAX_FORMAT_WIDTH);
            }
            int maxTextLength = Stream.of(arguments)
                    .skip(1)
                    .mapToInt(argument -> argument instanceof String text ? text.length() : 0)
                    .max()
                    .orElse(0);
            FormulaExpander.requireLengthWithinLimit(
                    formatText.chars().filter(character -> character == '%').count()
                            * Math.max(maxTextLength, MAX_FORMAT_WIDTH));
            return String.format(Locale.ROOT, formatText, Arrays.copyOfRange(arguments, 1, arguments.length));
        } catch (IllegalFormatException _) {
            throw new BadInputException("the format " + ValueText.quoteForMessage(formatText)
                    + " is invalid or does not match its arguments");
        }
    }
}
