package dbloadgen.initializer;

import dbloadgen.language.Expression;
import dbloadgen.language.OperandConverter;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.ColumnTypeParser;
import dbloadgen.model.GenericType;
import java.time.LocalDate;
import java.util.concurrent.atomic.AtomicLong;

/** Implements the function {@code generate} of the expression language with the initializers. */
public final class GenerateFunction {
    private GenerateFunction() {}

    public static Expression compileCall(String initializer, LocalDate referenceDate) {
        try {
            ValueGenerator generator = InitializerRegistry.createGenerator(
                    new Column("generate", inferColumnType(initializer), false, initializer, 0, 0), referenceDate);
            AtomicLong callCount = new AtomicLong();
            boolean isLiteral = initializer.startsWith("Literal");
            return scope -> {
                Object value = generator.draw(scope.random(), callCount.getAndIncrement());
                return isLiteral ? OperandConverter.parseLiteral(value.toString()) : value;
            };
        } catch (BadInputException e) {
            throw new BadInputException(e.getMessage()
                    .replaceFirst("^column \"generate\"( is \\S+, but)?", "generate:")
                    .replaceFirst("\\.$", ""));
        }
    }

    /** Infers the type from {@code initializer}, because a {@code generate} call has no column. */
    private static ColumnType inferColumnType(String initializer) {
        String[] tokens = initializer.split("\\s*,\\s*", -1);
        return switch (tokens[0].strip()) {
            case "SignedInteger", "UnsignedInteger", "SignedLong", "UnsignedLong", "Sequence", "Skewed" ->
                ColumnType.fromGeneric(GenericType.INT8);
            case "RandomDecimal" ->
                ColumnTypeParser.parseType(
                        tokens.length < 3 ? "NUMERIC(8,2)" : "NUMERIC(" + tokens[1] + "," + tokens[2] + ")");
            case "RandomBytes" -> ColumnType.fromGeneric(GenericType.BLOB);
            case "RandomDate" -> ColumnType.fromGeneric(GenericType.DATE);
            case "RandomTime" -> ColumnType.fromGeneric(GenericType.TIME);
            case "DateTime" -> ColumnType.fromGeneric(GenericType.DATETIME);
            default -> ColumnType.fromGeneric(GenericType.NCLOB);
        };
    }
}
