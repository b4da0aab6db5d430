package dbloadgen.initializer;

import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.InputLimits;
import dbloadgen.model.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;

/** The numeric initializers. Every {@code max} argument is exclusive. */
final class NumberInitializers {
    private static final List<String> RANGE_FORMS = List.of("", "min,max");
    private static final BigDecimal LONG_MAX = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final BigDecimal UNSIGNED_LONG_MAX =
            ColumnType.fromGeneric(GenericType.UINT8).getMaxValue();

    static final List<Initializer> INITIALIZERS = List.of(
            new BuiltInInitializer(
                    "SignedInteger",
                    "A random 32-bit integer, or one from min up to but not including max.",
                    RANGE_FORMS,
                    call -> createInteger(call, Integer.MIN_VALUE, BigDecimal.valueOf(Integer.MAX_VALUE))),
            new BuiltInInitializer(
                    "UnsignedInteger",
                    "The same, never below zero.",
                    RANGE_FORMS,
                    call -> createInteger(call, 0, BigDecimal.valueOf(Integer.MAX_VALUE))),
            new BuiltInInitializer(
                    "SignedLong",
                    "A random 64-bit integer, or one from min up to but not including max.",
                    RANGE_FORMS,
                    call -> createInteger(call, Long.MIN_VALUE, LONG_MAX)),
            new BuiltInInitializer(
                    "UnsignedLong",
                    "The same, never below zero.",
                    RANGE_FORMS,
                    call -> createInteger(call, 0, UNSIGNED_LONG_MAX)),
            new BuiltInInitializer(
                    "RandomDecimal",
                    "A random decimal from min (0) up to but not including max. Precision and scale default to 8 and 2.",
                    List.of("", "precision,scale", "precision,scale,min,max"),
                    NumberInitializers::createDecimal),
            new BuiltInInitializer(
                    "Sequence",
                    "Consecutive integers, from 1 or from start.",
                    List.of("", "start"),
                    NumberInitializers::createSequence));

    private NumberInitializers() {}

    private static ValueGenerator createInteger(InitializerCall call, long defaultMin, BigDecimal defaultMax) {
        if (call.arguments().isEmpty()) {
            return createClampedRange(BigDecimal.valueOf(defaultMin), defaultMax, 0, call);
        } else if (defaultMin == 0 && call.number(0).signum() < 0) {
            throw call.refuse("has a negative minimum", "Use SignedInteger or SignedLong");
        }
        return createExplicitRange(call.number(0), call.number(1), 0, call);
    }

    private static ValueGenerator createDecimal(InitializerCall call) {
        if (call.arguments().isEmpty()) {
            int scale = call.type().isExactNumber() ? Math.min(2, call.type().scale()) : 2;
            return createClampedRange(BigDecimal.ZERO, new BigDecimal("999999.99"), scale, call);
        }
        int precision = call.integer(0, "precision", 1, InputLimits.MAX_PRECISION);
        int scale = call.integer(1, "scale", 0, precision);
        BigDecimal bound = BigDecimal.TEN.pow(precision - scale);
        if (call.arguments().size() == 2) {
            return createExplicitRange(BigDecimal.ZERO, bound, scale, call);
        } else if (call.number(3).compareTo(bound) > 0 || call.number(2).compareTo(bound.negate()) <= 0) {
            throw call.refuse(
                    "has a range that exceeds its precision of " + precision,
                    "Increase the precision or narrow the range");
        }
        return createExplicitRange(call.number(2), call.number(3), scale, call);
    }

    private static ValueGenerator createSequence(InitializerCall call) {
        ColumnType type = call.type();
        if (!type.isExactNumber()) {
            throw call.createTypeMismatch("integers");
        }
        BigDecimal start = call.arguments().isEmpty() ? BigDecimal.ONE : call.number(0);
        BigDecimal min = type.getMinValue().max(LONG_MAX.negate());
        BigDecimal max = type.getMaxValue().min(LONG_MAX);
        if (start.scale() > 0 || start.compareTo(min) < 0 || start.compareTo(max) > 0) {
            throw call.refuse("starts at " + start, "Use an integer from " + min + " to " + max);
        }
        BigDecimal valueCount =
                max.subtract(start).add(BigDecimal.ONE).min(BigDecimal.valueOf(ValueGenerator.MAX_DISTINCT_VALUES));
        return new SequenceGenerator(start.longValue(), 1, valueCount.longValue(), type);
    }

    static ValueGenerator createExplicitRange(
            BigDecimal min, BigDecimal exclusiveMax, int scale, InitializerCall call) {
        BigDecimal low = min.setScale(scale, RoundingMode.CEILING);
        BigDecimal high = exclusiveMax.setScale(scale, RoundingMode.CEILING).subtract(BigDecimal.valueOf(1, scale));
        BigDecimal[] columnBounds = getColumnBounds(scale, call);
        if (low.compareTo(high) > 0) {
            throw call.refuse("has an empty range", "Make the maximum, which is exclusive, greater than the minimum");
        } else if (high.compareTo(columnBounds[1]) > 0) {
            throw call.refuse(
                    "can exceed " + ValueText.formatValue(columnBounds[1]), "Lower the maximum or use a wider type");
        } else if (low.compareTo(columnBounds[0]) < 0) {
            throw call.refuse(
                    "can be less than " + ValueText.formatValue(columnBounds[0]),
                    "Raise the minimum or use a wider type");
        } else if (call.type().isExactNumber() && scale > call.type().scale()) {
            throw call.refuse("has " + scale + " decimal places", "Reduce its scale or increase the column's scale");
        }
        return createRange(low, high, call.type());
    }

    private static ValueGenerator createClampedRange(BigDecimal min, BigDecimal max, int scale, InitializerCall call) {
        BigDecimal[] columnBounds = getColumnBounds(scale, call);
        return createRange(
                min.max(columnBounds[0]).setScale(scale, RoundingMode.CEILING),
                max.min(columnBounds[1]).setScale(scale, RoundingMode.FLOOR),
                call.type());
    }

    /** Returns the minimum and the maximum number that the column can store. */
    private static BigDecimal[] getColumnBounds(int scale, InitializerCall call) {
        ColumnType type = call.type();
        return switch (type.getFamily()) {
            case INTEGER, DECIMAL -> new BigDecimal[] {type.getMinValue(), type.getMaxValue()};
            case BOOLEAN -> {
                if (scale > 0) {
                    throw call.createTypeMismatch("fractions");
                }
                yield new BigDecimal[] {BigDecimal.ZERO, BigDecimal.ONE};
            }
            case FLOAT -> new BigDecimal[] {computeMaxDecimal(38, scale).negate(), computeMaxDecimal(38, scale)};
            case DOUBLE -> new BigDecimal[] {computeMaxDecimal(308, scale).negate(), computeMaxDecimal(308, scale)};
            case TEXT -> {
                int digits = Math.min(type.length(), 2 * InputLimits.MAX_PRECISION) - (scale == 0 ? 0 : scale + 1);
                if (digits < 1) {
                    throw call.refuse(
                            "generates text longer than the column",
                            "Reduce its scale (" + scale + ") or increase the column length");
                }
                yield new BigDecimal[] {
                    digits == 1
                            ? BigDecimal.ZERO
                            : computeMaxDecimal(digits - 1, scale).negate(),
                    computeMaxDecimal(digits, scale)
                };
            }
            default -> throw call.createTypeMismatch("numbers");
        };
    }

    private static BigDecimal computeMaxDecimal(int integerDigits, int scale) {
        return BigDecimal.TEN.pow(integerDigits).subtract(BigDecimal.valueOf(1, scale));
    }

    private static ValueGenerator createRange(BigDecimal min, BigDecimal max, ColumnType type) {
        int scale = min.scale();
        IntegerRangeGenerator unscaledGenerator = new IntegerRangeGenerator(min.unscaledValue(), max.unscaledValue());
        return switch (type.getFamily()) {
            case INTEGER -> unscaledGenerator;
            case DECIMAL ->
                unscaledGenerator.map(value -> toDecimal(value, scale).setScale(type.scale()));
            case BOOLEAN -> unscaledGenerator.map(value -> value.equals(1L));
            case FLOAT -> createFloatingPointRange(min, max, 22).map(value -> ((Double) value).floatValue());
            case DOUBLE -> createFloatingPointRange(min, max, 50);
            default -> unscaledGenerator.map(value -> toDecimal(value, scale).toPlainString());
        };
    }

    private static BigDecimal toDecimal(Object unscaledValue, int scale) {
        return unscaledValue instanceof Long longValue
                ? BigDecimal.valueOf(longValue, scale)
                : new BigDecimal((BigInteger) unscaledValue, scale);
    }

    /** Generates doubles that are spaced widely enough to remain distinct with {@code mantissaBits} of precision. */
    private static ValueGenerator createFloatingPointRange(BigDecimal min, BigDecimal max, int mantissaBits) {
        BigInteger maxMagnitude = min.abs().max(max.abs()).unscaledValue();
        BigInteger step = BigInteger.ONE.shiftLeft(Math.max(0, maxMagnitude.bitLength() - mantissaBits));
        long stepCount = max.subtract(min).unscaledValue().divide(step).longValue();
        double unscaledMin = min.unscaledValue().doubleValue();
        double unscaledStep = step.doubleValue();
        double scaleFactor = StrictMath.pow(10, min.scale());
        return IntegerRangeGenerator.fromBounds(0, stepCount)
                .map(stepIndex -> (unscaledMin + (Long) stepIndex * unscaledStep) / scaleFactor);
    }
}
