package dbloadgen.initializer;

import dbloadgen.language.EvaluationContext;
import dbloadgen.language.Expression;
import dbloadgen.language.ExpressionParser;
import dbloadgen.language.FormulaExpander;
import dbloadgen.language.VariableTable;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.RandomStream;
import dbloadgen.model.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Generates values by evaluating an expression, in which {@code :row} is the 1-based row number. */
final class ExpressionGenerator implements ValueGenerator {
    private static final int WIDTH_SAMPLE_ROWS = 20;

    private final InitializerCall call;
    private final Expression expression;
    private final @Nullable Object[] initialVariables;
    private final int rowSlot;
    private final int width;

    ExpressionGenerator(InitializerCall call) {
        this.call = call;
        VariableTable variableTable = new VariableTable();
        try {
            expression = ExpressionParser.parseExpression(
                    call.rest(),
                    variableTable,
                    initializer -> GenerateFunction.compileCall(initializer, call.referenceDate()));
        } catch (BadInputException e) {
            throw call.refuse("is invalid: " + e.getMessage(), "Correct the expression");
        }
        long referenceEpochSecond = call.referenceDate().atStartOfDay().toEpochSecond(ZoneOffset.UTC);
        initialVariables =
                variableTable.createValueArray(Map.of("reference_time", referenceEpochSecond, "default_seed", 0L));
        rowSlot = variableTable.findSlot("row");
        width = IntStream.range(0, WIDTH_SAMPLE_ROWS)
                .map(row -> 2
                        * FormulaExpander.formatValue(drawNullable(new RandomStream(0, row), row))
                                .length())
                .max()
                .orElseThrow();
    }

    @Override
    public long distinctValues() {
        return 1;
    }

    @Override
    public Object nth(long index, RandomStream random) {
        return draw(random, index);
    }

    @Override
    public Object draw(RandomStream random, long row) {
        Object value = drawNullable(random, row);
        if (value == null) {
            throw call.refuse("is NULL for row " + (row + 1), "Correct the expression, or make the column nullable");
        }
        return value;
    }

    @Override
    public @Nullable Object drawNullable(RandomStream random, long row) {
        @Nullable Object[] values = initialVariables.clone();
        if (rowSlot >= 0) {
            values[rowSlot] = row + 1;
        }
        try {
            Object value = expression.evaluate(new EvaluationContext(values, random));
            return value == null ? null : convertToColumnType(value, call.type());
        } catch (BadInputException | DateTimeException e) {
            throw call.refuse(
                    "fails for row " + (row + 1) + ": " + e.getMessage(), "Correct the expression or the type");
        }
    }

    /** For a date or timestamp column, a number is interpreted as epoch seconds. */
    private static Object convertToColumnType(Object value, ColumnType type) {
        if (value instanceof Long number && type.generic().canRepresent(number)) {
            return number;
        } else if (value instanceof Number number && type.getFamily() == GenericType.Family.DATETIME) {
            return LocalDateTime.ofEpochSecond(number.longValue(), 0, ZoneOffset.UTC);
        } else if (value instanceof Number number && type.getFamily() == GenericType.Family.DATE) {
            return LocalDateTime.ofEpochSecond(number.longValue(), 0, ZoneOffset.UTC)
                    .toLocalDate();
        } else if (value instanceof Double number && type.isExactNumber() && Double.isFinite(number)) {
            return ValueText.parseValue(
                    BigDecimal.valueOf(number)
                            .setScale(type.scale(), RoundingMode.HALF_EVEN)
                            .toPlainString(),
                    type);
        }
        return ValueText.parseValue(FormulaExpander.formatValue(value), type);
    }

    @Override
    public int width() {
        return width;
    }
}
