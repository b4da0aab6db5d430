package dbloadgen.config;

import static java.util.stream.Collectors.toSet;

import dbloadgen.initializer.InitializerRegistry;
import dbloadgen.initializer.ValueGenerator;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnAttributes;
import dbloadgen.model.ColumnType;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Seed;
import dbloadgen.model.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Parses one item of {@code columns} in a table file. */
final class ColumnConfigParser {
    static final List<String> KEYS = List.of(
            "name",
            "type",
            "nullable",
            "initializer",
            "nullPct",
            "values",
            "identity",
            "generated",
            "default",
            "nativeType");

    /** The workload settings that a table file depends on. An empty {@code locale} means English. */
    record WorkloadContext(String schema, Seed seed, String locale, DialectTraits dialectTraits) {}

    private final YamlMappingReader mapping;
    private final WorkloadContext context;
    private final ConfigErrors errors;

    ColumnConfigParser(YamlMappingReader mapping, WorkloadContext context, ConfigErrors errors) {
        this.mapping = mapping;
        this.context = context;
        this.errors = errors;
    }

    /** Returns a usable column even if errors were reported, so that parsing can continue. */
    Column parseColumn(String columnName, ColumnType type, boolean isKeyColumn, boolean keyless, double edgePct) {
        boolean declaredNullable = mapping.getBoolean("nullable", true);
        ColumnAttributes attributes = new ColumnAttributes(
                parseIdentity(columnName, type),
                parseAllowedValues(columnName, type),
                mapping.getTextForDatabase("nativeType", context.dialectTraits().name()),
                isKeyColumn && keyless && declaredNullable && mapping.getNode("nullable") != null);
        boolean nullable = declaredNullable && !isKeyColumn && !attributes.identity();
        if (isKeyColumn && type.generic().isLob()) {
            mapping.reportError(
                    "type",
                    "column \"" + columnName + "\" is in keyColumns, but has the LOB type " + type
                            + ". Use VARCHAR or VARBYTES.");
        }
        boolean allowsEdgeValues =
                !isKeyColumn && attributes.equals(ColumnAttributes.NONE) && mapping.getNode("nativeType") == null;
        return applyInitializer(new Column(
                columnName,
                type,
                nullable,
                null,
                parseNullPct(columnName, nullable),
                allowsEdgeValues ? edgePct : 0,
                attributes));
    }

    private double parseNullPct(String columnName, boolean nullable) {
        double nullPct = mapping.getPercent("nullPct", 0);
        if (nullPct > 0 && !nullable) {
            mapping.reportError(
                    "nullPct",
                    "nullPct is " + ValueText.formatDecimal(nullPct) + ", but column \"" + columnName
                            + "\" cannot be NULL. Remove nullPct.");
        }
        return nullPct;
    }

    private Column applyInitializer(Column baseColumn) {
        ColumnAttributes attributes = baseColumn.attributes();
        String initializer = mapping.getText("initializer", attributes.identity() ? "Sequence" : "");
        Optional<String> fakerInitializer = InitializerRegistry.localizeFakerInitializer(initializer, context.locale());
        boolean isAsciiOnly = fakerInitializer.isEmpty()
                && baseColumn.edgePct() == 0
                && InlineRowList.isAscii(initializer + attributes.allowedValues());
        Column column = baseColumn
                .withType(isAsciiOnly ? baseColumn.type() : baseColumn.type().toNational())
                .withInitializer(initializer.isEmpty() ? null : fakerInitializer.orElse(initializer));
        return errors.callOrReport(mapping.getLocation("initializer"), () -> validateInitializer(column)) == null
                ? column.withInitializer(null)
                : column;
    }

    private Column validateInitializer(Column column) {
        ValueGenerator generator =
                InitializerRegistry.createGenerator(column, context.seed().referenceDate());
        Set<String> allowedValues = column.attributes().allowedValues().stream()
                .map(value -> ValueText.formatValue(ValueText.parseValue(value, column.type())))
                .collect(toSet());
        for (long index = 0;
                !allowedValues.isEmpty() && index < Math.min(generator.distinctValues(), allowedValues.size() + 1L);
                index++) {
            String value = ValueText.formatValue(generator.nth(index, new RandomStream(0, index)));
            if (!allowedValues.contains(value)) {
                throw new BadInputException("the initializer of column \"" + column.name() + "\" can generate "
                        + ValueText.quoteForMessage(value)
                        + ", which is not among its values. Add it to values, or change the initializer.");
            }
        }
        return column;
    }

    private boolean parseIdentity(String columnName, ColumnType type) {
        boolean identity = mapping.getBoolean("identity", false);
        if (identity && (!type.isExactNumber() || type.scale() > 0)) {
            mapping.reportError(
                    "identity",
                    "identity column \"" + columnName + "\" is " + type + ". Use an integer type, or remove identity.");
            return false;
        }
        return identity;
    }

    private List<String> parseAllowedValues(String columnName, ColumnType type) {
        List<String> values = new ArrayList<>();
        for (YamlNode.Scalar value : mapping.getNames("values")) {
            try {
                ValueText.parseValue(value.value(), type);
                values.add(value.value());
            } catch (BadInputException e) {
                errors.addError(
                        value.location(),
                        "column \"" + columnName + "\" is " + type + ", but " + e.getMessage()
                                + ". Change the value or the type.");
            }
        }
        return values.stream().distinct().toList();
    }
}
