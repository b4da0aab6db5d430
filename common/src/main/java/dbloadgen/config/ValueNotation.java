package dbloadgen.config;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.ValueText;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.CharUtils;

/** The two notations for numbers and dates in a data file. Each column must use one of them throughout. */
enum ValueNotation {
    /** 1,234.5, and the month before the day. */
    AMERICAN("\\.", "[, \u00a0\u202f']"),
    /** 1.234,5, and the day before the month. */
    EUROPEAN(",", "[. \u00a0\u202f']");

    private static final Pattern GROUPING_PATTERN = Pattern.compile("[^-\\d]");

    private static final char MINUS_SIGN = '\u2212';

    private final Pattern numberPattern;

    ValueNotation(String decimalMarkRegex, String groupSeparatorRegex) {
        this.numberPattern = Pattern.compile("([-+]?(?:[1-9]\\d{0,2}(?:" + groupSeparatorRegex + "\\d{3})+|\\d*))(?:"
                + decimalMarkRegex + "(\\d*))?([eE][-+]?\\d{1,3})?");
    }

    /** Returns whether the notations can yield different values for a column of {@code type}. */
    static boolean affectsType(ColumnType type) {
        return switch (type.getFamily()) {
            case TEXT, BINARY, BOOLEAN, TIME -> false;
            default -> true;
        };
    }

    /**
     * Returns whether {@code text} has the syntax of this notation. A number may still be out of range for {@code
     * type}.
     */
    boolean matchesSyntax(String text, ColumnType type) {
        if (type.getFamily() != GenericType.Family.DATE && type.getFamily() != GenericType.Family.DATETIME) {
            return numberPattern.matcher(text.strip().replace(MINUS_SIGN, '-')).matches();
        }
        try {
            parseValue(text, type);
            return true;
        } catch (BadInputException _) {
            return false;
        }
    }

    /** Throws a {@link BadInputException} with the reason if {@code text} is not a value of {@code type}. */
    Object parseValue(String text, ColumnType type) {
        String normalized = switch (type.getFamily()) {
            case INTEGER, DECIMAL, FLOAT, DOUBLE -> normalizeNumber(text.strip().replace(MINUS_SIGN, '-'));
            case DATE, TIME, DATETIME -> DateSpellings.toIsoText(text.strip(), this == EUROPEAN);
            default -> text;
        };
        try {
            return ValueText.parseValue(normalized, type);
        } catch (BadInputException e) {
            // The message must quote the text that is in the file.
            throw new BadInputException(
                    e.getMessage().replace(ValueText.quoteForMessage(normalized), ValueText.quoteForMessage(text)));
        }
    }

    private String normalizeNumber(String text) {
        if (isPlainNumber(text)) {
            return text;
        }
        Matcher matcher = numberPattern.matcher(text);
        if (!matcher.matches()) {
            throw new BadInputException(ValueText.quoteForMessage(text)
                    + (text.matches("[-+\\d.,]+")
                            ? " has a different decimal mark from the rest of its column"
                            : " is not a number"));
        }
        return GROUPING_PATTERN.matcher(matcher.group(1)).replaceAll("")
                + (matcher.group(2) == null ? "" : "." + matcher.group(2))
                + requireNonNullElse(matcher.group(3), "");
    }

    private boolean isPlainNumber(String text) {
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if (!CharUtils.isAsciiNumeric(character) && character != '-' && (character != '.' || this != AMERICAN)) {
                return false;
            }
        }
        return true;
    }
}
