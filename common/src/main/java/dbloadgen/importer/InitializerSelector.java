package dbloadgen.importer;

import dbloadgen.initializer.InitializerRegistry;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.ForeignKey;
import dbloadgen.model.GenericType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Selects an initializer for each column of a table from its type and name. */
final class InitializerSelector {
    /**
     * Applies to a column whose name, in lowercase and without separators, ends with a match of {@code suffixPattern}.
     */
    private record Rule(Pattern suffixPattern, String initializer) {
        Rule(String suffixPattern, String initializer) {
            this(Pattern.compile("(?:" + suffixPattern + ")\\d?$"), initializer);
        }
    }

    /** A column called "name" or "title" is matched with its table's name as a prefix. */
    private static final List<Rule> TEXT_RULES = List.of(
            new Rule("email(address)?", "Email"),
            new Rule("(first|given|middle|fore)name", "FirstName"),
            new Rule("(last|family|sur)name", "LastName"),
            new Rule("phone(number)?|fax(number)?|mobile", "Phone"),
            new Rule("ip(address)?", "Pattern,10.1##.1##.1##"),
            new Rule("address(line)?|street", "StreetAddress"),
            new Rule("(city|town)(name)?|cities.*name", "City"),
            new Rule("(state|province|stateprovince|region|district)(name)?", "State"),
            new Rule("(zip|postal|post)(postal)?code|zip", "PostalCode"),
            new Rule("country(region)?(name)?|countries.*name", "Country"),
            new Rule("(company|supplier|vendor|shipper|store|organi[sz]ation|ship)s?(name)?", "Company"),
            new Rule("(job|contact|employees?|titles)title", "JobTitle"),
            new Rule("(product|item|article)s?(name|title)", "Product"),
            new Rule("username|login|nickname|slug", "RandomString,LOWER,8"),
            new Rule(
                    "(full|contact|customer|employee|author|artist|actor|person|owner|student|member|patient|teacher)s?name|usersname|composer|author",
                    "FullName"),
            new Rule("url|website|homepage|webpage", "Pattern,https://example.com/@@@@@@@@"),
            new Rule("uuid|guid", "UUID"),
            new Rule("status", "Weighted,active:80,pending:15,closed:5"),
            new Rule("description|notes?|comments?|summary|body|text|message|content", "Prose,20,300"),
            new Rule("name|title|subject|label", "Prose,8,30"));

    private static final List<Rule> DATE_RULES = List.of(
            new Rule("birth(date|day)?|dateofbirth|^dob", "DateRange,-80y,-18y"),
            new Rule("(update|modif|change|login|seen).*", "DateRange,-30d,today"),
            new Rule("(expir|due|required).*", "DateRange,today,+1y"));

    /** The value of each rule is a range in the format "min,max". */
    private static final List<Rule> NUMBER_RULES = List.of(
            new Rule("year", "1970,2030"),
            new Rule("month", "1,12"),
            new Rule("^age", "18,90"),
            new Rule("qty|quantity|count|units.*|duration|hours|days|level", "1,20"),
            new Rule("rating|stars|priority", "1,5"),
            new Rule("discount|pct|percent", "0,0.5"),
            new Rule("salary|income", "30000,150000"),
            new Rule("price|cost|amount|amt|total|fee|freight|rate|balance", "1,500"),
            new Rule("lat(itude)?", "-90,90"),
            new Rule("lng|lon(gitude)?", "-180,180"),
            new Rule("active|flag|enabled|discontinued|deleted", "0,1"));

    private static final int DEFAULT_RANGE_SIZE = 100;
    private static final int CODE_LENGTH = 12;
    private static final int MIN_REALISTIC_LENGTH = 5;
    private static final int DEFAULT_NULL_PCT = 10;

    private final ImportedTable importedTable;

    InitializerSelector(ImportedTable importedTable) {
        this.importedTable = importedTable;
    }

    void assignInitializers() {
        importedTable.columns.replaceAll((name, column) -> {
            boolean isForeignKey = importedTable.isDeterminedByParent(name);
            boolean keepsInitializer = isForeignKey
                    || column.initializer() != null
                    || column.attributes().identity()
                    || !column.attributes().allowedValues().isEmpty()
                    || importedTable.generatedExpressions.containsKey(name);
            boolean usesDefaultNullPct = column.nullable()
                    && column.nullPct() == 0
                    && !importedTable.generatedExpressions.containsKey(name)
                    && !isInUniqueSet(name)
                    && !importedTable.nonUpdatableColumns.contains(name);
            return new Column(
                    name,
                    column.type(),
                    column.nullable(),
                    isForeignKey ? null : keepsInitializer ? column.initializer() : selectInitializer(column),
                    usesDefaultNullPct ? DEFAULT_NULL_PCT : column.nullPct(),
                    0,
                    isForeignKey ? column.attributes().withIdentity(false) : column.attributes());
        });
    }

    private boolean isInUniqueSet(String column) {
        return importedTable.streamUniqueColumnSets().anyMatch(uniqueColumns -> uniqueColumns.contains(column));
    }

    private @Nullable String selectInitializer(Column column) {
        return switch (column.type().getFamily()) {
            case TEXT -> selectTextInitializer(column);
            case BINARY -> column.type().generic().isLob() ? "RandomBytes,256" : null;
            case DATE, DATETIME -> selectDateInitializer(column);
            case INTEGER, DECIMAL, FLOAT, DOUBLE ->
                isInUniqueSet(column.name())
                                && column.type().isExactNumber()
                                && column.type().scale() == 0
                        ? selectUniqueIntInitializer(column)
                        : selectNumberInitializer(column);
            case BOOLEAN, TIME -> null;
        };
    }

    private Optional<String> matchRule(List<Rule> rules, Column column) {
        String normalizedName = column.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z\\d]", "");
        String name = normalizedName.matches("name|title")
                ? importedTable.name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "") + normalizedName
                : normalizedName;
        return rules.stream()
                .filter(rule -> rule.suffixPattern().matcher(name).find())
                .map(Rule::initializer)
                .findFirst();
    }

    private @Nullable String selectTextInitializer(Column column) {
        ColumnType type = column.type();
        if (type.generic() == GenericType.JSON || type.generic() == GenericType.UUID) {
            return null;
        }
        // Uppercase only, because the table's collation may be case-insensitive.
        String codeInitializer = "RandomString,UPPER," + Math.min(type.length(), CODE_LENGTH);
        boolean isUnique = isInUniqueSet(column.name());
        String initializer = type.length() < MIN_REALISTIC_LENGTH
                ? codeInitializer
                : matchRule(TEXT_RULES, column).orElse(type.generic().isLob() ? "Prose,10,100" : codeInitializer);
        if (initializer.startsWith("Prose")) {
            String[] tokens = initializer.split(",", -1);
            int maxLength = Math.min(type.length(), Integer.parseInt(tokens[2]));
            initializer = isUnique
                    ? "Product"
                    : "Prose," + Math.min(maxLength / 2, Integer.parseInt(tokens[1])) + "," + maxLength;
        } else if (isUnique && initializer.matches("Phone|PostalCode")) {
            initializer = "PaddedInteger," + Math.min(type.length(), CODE_LENGTH);
        } else if (isUnique && initializer.startsWith("Weighted")) {
            initializer = codeInitializer;
        }
        return fitsColumn(column, initializer) ? initializer : codeInitializer;
    }

    private static boolean fitsColumn(Column column, String initializer) {
        try {
            InitializerRegistry.createGenerator(column.withInitializer(initializer), LocalDate.EPOCH);
            return true;
        } catch (BadInputException _) {
            return false;
        }
    }

    private @Nullable String selectDateInitializer(Column column) {

        // MySQL's TIMESTAMP cannot store dates before 1970.
        return matchRule(DATE_RULES, column)
                .filter(range -> !isInUniqueSet(column.name())
                        && (column.type().generic() != GenericType.TIMESTAMPTZ || !range.contains("-80y")))
                .orElse(null);
    }

    /**
     * Returns whether {@code column} needs no sequence: either an identity column or a time sequence makes {@code uniqueColumns} unique,
     * or they contain complete foreign keys and it numbers each parent's children.
     */
    private boolean isLineNumber(Column column, List<String> uniqueColumns) {
        List<ForeignKey> overlappingKeys = importedTable.foreignKeys.stream()
                .filter(key -> !Collections.disjoint(key.columns(), uniqueColumns))
                .toList();
        return uniqueColumns.stream()
                        .anyMatch(name ->
                                importedTable.getColumn(name).attributes().identity()
                                        || "TimeSequence"
                                                .equals(importedTable
                                                        .getColumn(name)
                                                        .initializer()))
                || (!overlappingKeys.isEmpty()
                        && !column.name().equalsIgnoreCase("id")
                        && overlappingKeys.stream().allMatch(key -> uniqueColumns.containsAll(key.columns())));
    }

    private @Nullable String selectUniqueIntInitializer(Column column) {
        List<String> uniqueColumns = importedTable
                .streamUniqueColumnSets()
                .filter(columns -> columns.contains(column.name()))
                .min(Comparator.comparingInt(List::size))
                .orElseThrow();
        boolean isFirstIntegerColumn = uniqueColumns.stream()
                .filter(name -> importedTable.getColumn(name).type().generic().isInteger()
                        && !importedTable.isDeterminedByParent(name))
                .findFirst()
                .orElse(column.name())
                .equals(column.name());
        return isFirstIntegerColumn && !isLineNumber(column, uniqueColumns)
                ? "Sequence"
                : buildRangeInitializer(column, matchRule(NUMBER_RULES, column).orElse("1," + DEFAULT_RANGE_SIZE));
    }

    private @Nullable String selectNumberInitializer(Column column) {
        return buildRangeInitializer(column, matchRule(NUMBER_RULES, column).orElse("1,1000"));
    }

    /**
     * Returns an initializer for {@code defaultRange}, adjusted to the column's type, or null if
     * it does not fit.
     */
    private @Nullable String buildRangeInitializer(Column column, String defaultRange) {
        ColumnType type = column.type();
        int scale = type.isExactNumber() ? Math.min(2, type.scale()) : 2;
        BigDecimal step = BigDecimal.valueOf(1, scale);
        BigDecimal maxMagnitude = BigDecimal.TEN.pow(9);
        BigDecimal allowedMin = type.isExactNumber() ? type.getMinValue() : maxMagnitude.negate();
        BigDecimal allowedMax = type.isExactNumber() ? type.getMaxValue().min(maxMagnitude) : maxMagnitude;
        String[] rangeBounds = defaultRange.split(",", -1);
        BigDecimal low = new BigDecimal(rangeBounds[0]).max(allowedMin).setScale(scale, RoundingMode.CEILING);
        BigDecimal high = new BigDecimal(rangeBounds[1]).min(allowedMax).setScale(scale, RoundingMode.FLOOR);
        if (low.compareTo(high) >= 0) {
            low = BigDecimal.ZERO.setScale(scale);
            high = allowedMax
                    .min(low.add(BigDecimal.valueOf(DEFAULT_RANGE_SIZE)))
                    .setScale(scale, RoundingMode.FLOOR);
        }
        String initializer = scale == 0
                ? "SignedInteger," + formatNumber(low) + "," + formatNumber(high.add(step))
                : "RandomDecimal," + (Math.max(high.precision(), low.precision()) + scale) + "," + scale + ","
                        + formatNumber(low) + "," + formatNumber(high);
        return fitsColumn(column, initializer) ? initializer : null;
    }

    private static String formatNumber(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }
}
