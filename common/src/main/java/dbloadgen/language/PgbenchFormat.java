package dbloadgen.language;

import dbloadgen.model.ValueText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes values as pgbench pastes them into a statement. */
public final class PgbenchFormat {
    private static final int DOUBLE_DIGITS = 15;
    private static final int MIN_PLAIN_EXPONENT = -4;

    private PgbenchFormat() {}

    /** The elements of a list are separated by commas. */
    public static String formatValue(@Nullable Object value) {
        return switch (value) {
            case null -> "NULL";
            case SqlText sqlText -> sqlText.text();
            case Double number
            when Double.isFinite(number) ->
                formatGeneral(new BigDecimal(number, new MathContext(DOUBLE_DIGITS, RoundingMode.HALF_EVEN)));
            case List<?> elements ->
                elements.stream().map(PgbenchFormat::formatValue).collect(Collectors.joining(","));
            default -> ValueText.formatValue(value);
        };
    }

    /** Returns the shortest text that identifies {@code number}. */
    static String formatShortest(double number) {
        return Double.isFinite(number) ? formatGeneral(BigDecimal.valueOf(number)) : Double.toString(number);
    }

    /** Chooses between plain and scientific notation like {@code %.15g} in C. */
    private static String formatGeneral(BigDecimal number) {
        BigDecimal stripped = number.stripTrailingZeros();
        int exponent = stripped.precision() - stripped.scale() - 1;
        return exponent >= MIN_PLAIN_EXPONENT && exponent < DOUBLE_DIGITS
                ? stripped.toPlainString()
                : stripped.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                        + String.format(Locale.ROOT, "e%+03d", exponent);
    }
}
