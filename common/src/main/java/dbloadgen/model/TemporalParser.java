package dbloadgen.model;

import static dbloadgen.model.ValueText.quoteForMessage;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Locale;
import org.apache.commons.lang3.CharUtils;
import org.jspecify.annotations.Nullable;

/**
 * Parses one date, time or timestamp in which the year comes first. It scans the text itself, because a {@code DateTimeFormatter}
 * with optional sections would take most of the time of loading a data file.
 */
final class TemporalParser {
    private static final int YEAR_DIGITS = 4;
    private static final int NANO_DIGITS = 9;

    private final String text;
    private final ColumnType type;
    private int position;
    private @Nullable ZoneOffset offset;

    private TemporalParser(String text, ColumnType type) {
        this.text = text;
        this.type = type;
    }

    static Object parseTemporal(String text, ColumnType type) {
        try {
            return new TemporalParser(text, type).readValue();
        } catch (DateTimeException _) {
            throw new BadInputException(quoteForMessage(text) + " is not a valid date or time");
        }
    }

    private Object readValue() {
        if (type.generic() == GenericType.TIME) {
            return validateTime(readTime());
        }
        LocalDate date = readDate();
        LocalTime time = LocalTime.MIDNIGHT;
        if (position < text.length()) {
            requireSyntax(skipCharacter(" Tt"));
            time = validateTime(readTime());
        }
        return type.generic() == GenericType.DATE
                ? date
                : date.atTime(time).minusSeconds(offset == null ? 0 : offset.getTotalSeconds());
    }

    private LocalDate readDate() {
        int year = readDigits(YEAR_DIGITS, YEAR_DIGITS);
        requireSyntax(skipCharacter("-/."));
        int month = readDigits(1, 2);
        requireSyntax(skipCharacter("-/.") && text.charAt(position - 1) == text.charAt(YEAR_DIGITS));
        int day = readDigits(1, 2);
        return LocalDate.of(year, month, day);
    }

    /** Reads the rest of the text. */
    private LocalTime readTime() {
        int hour = readDigits(1, 2);
        requireSyntax(skipCharacter(":"));
        int minute = readDigits(2, 2);
        boolean hasSeconds = skipCharacter(":");
        int second = hasSeconds ? readDigits(2, 2) : 0;
        int nanos = hasSeconds && skipCharacter(".") ? readNanos() : 0;
        skipCharacter(" ");
        try {
            offset = position == text.length()
                    ? null
                    : ZoneOffset.of(text.substring(position).toUpperCase(Locale.ROOT));
        } catch (DateTimeException _) {
            requireSyntax(false);
        }
        return LocalTime.of(hour, minute, second, nanos);
    }

    private int readNanos() {
        int start = position;
        return readDigits(1, NANO_DIGITS) * Math.powExact(10, NANO_DIGITS - (position - start));
    }

    private int readDigits(int minCount, int maxCount) {
        int start = position;
        int number = 0;
        while (position < text.length() && CharUtils.isAsciiNumeric(text.charAt(position))) {
            number = 10 * number + text.charAt(position++) - '0';
        }
        requireSyntax(position - start >= minCount && position - start <= maxCount);
        return number;
    }

    /** Returns whether the next character is one of {@code characters}, and skips it if so. */
    private boolean skipCharacter(String characters) {
        boolean matches = position < text.length() && characters.indexOf(text.charAt(position)) >= 0;
        position += matches ? 1 : 0;
        return matches;
    }

    private void requireSyntax(boolean isValid) {
        if (!isValid) {
            throw new BadInputException(quoteForMessage(text) + " is not of the form "
                    + switch (type.getFamily()) {
                        case TIME -> "HH:mm:ss";
                        case DATE -> "YYYY-MM-DD";
                        default -> "YYYY-MM-DD HH:mm:ss";
                    });
        }
    }

    private LocalTime validateTime(LocalTime time) {
        if (time.toNanoOfDay() % type.getResolutionNanos() != 0) {
            throw new BadInputException(
                    quoteForMessage(text) + " has more than " + type.length() + " fractional-second digits");
        } else if (offset != null && type.generic() != GenericType.TIMESTAMPTZ) {
            throw new BadInputException(quoteForMessage(text) + " has a time zone offset, which requires TIMESTAMPTZ");
        } else if (type.generic() == GenericType.DATE && !time.equals(LocalTime.MIDNIGHT)) {
            throw new BadInputException(quoteForMessage(text) + " has a time of day, which DATE cannot store");
        }
        return time;
    }
}
