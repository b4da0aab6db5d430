package dbloadgen.config;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ValueText;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** Rewrites the dates and times that spreadsheets write as ISO text, which {@link ValueText#parseValue} then validates. */
final class DateSpellings {
    /** The optional {@code t} matches "Sept". A dotted date that ends with the year always starts with the day. */
    private static final List<String> UNAMBIGUOUS_PATTERNS = List.of(
            "uuuu-M-d",
            "uuuu/M/d",
            "uuuu.M.d",
            "d.M.uuuu",
            "d[-][ ][MMMM][MMM]['t'][.][-][ ]uuuu",
            "[MMMM][MMM]['t'][.] d[,][-][ ]uuuu");

    private static final List<DateTimeFormatter> MONTH_FIRST = createFormats("M/d/uuuu", "M-d-uuuu");
    private static final List<DateTimeFormatter> DAY_FIRST = createFormats("d/M/uuuu", "d-M-uuuu");

    private static final DateTimeFormatter TWELVE_HOUR_TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("[ ]['T']h:mm[:ss[")
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
            .appendPattern("]][ ]a")
            .toFormatter(Locale.ENGLISH);

    private static final Pattern TWO_DIGIT_YEAR_PATTERN =
            Pattern.compile("\\d\\d?[-/.](\\d\\d?|\\p{Alpha}{3})[-/.]\\d\\d( .*)?");

    private DateSpellings() {}

    private static List<DateTimeFormatter> createFormats(String... ambiguousPatterns) {
        return Stream.concat(Stream.of(ambiguousPatterns), UNAMBIGUOUS_PATTERNS.stream())
                .map(pattern -> new DateTimeFormatterBuilder()
                        .parseCaseInsensitive()
                        .appendPattern(pattern)
                        .toFormatter(Locale.ENGLISH))
                .toList();
    }

    /** Returns {@code text} unchanged if it matches none of the supported formats. */
    static String toIsoText(String text, boolean dayFirst) {
        String value = text.endsWith(" UTC") ? text.substring(0, text.length() - " UTC".length()) : text;
        boolean startsWithYearOrHour = value.indexOf('-') == "YYYY".length() || value.indexOf(':') == "HH".length();
        if (startsWithYearOrHour && value.indexOf('m') < 0 && value.indexOf('M') < 0) {
            return value;
        } else if (TWO_DIGIT_YEAR_PATTERN.matcher(value).matches()) {
            throw new BadInputException(
                    ValueText.quoteForMessage(text) + " has a year of two digits, so its century is ambiguous");
        }
        for (DateTimeFormatter formatter : dayFirst ? DAY_FIRST : MONTH_FIRST) {
            ParsePosition position = new ParsePosition(0);
            TemporalAccessor date = formatter.parseUnresolved(value, position);
            if (date != null
                    && date.isSupported(ChronoField.MONTH_OF_YEAR)
                    && !(position.getIndex() < value.length()
                            && Character.isDigit(value.charAt(position.getIndex())))) {
                return StringUtils.leftPad(Long.toString(date.getLong(ChronoField.YEAR)), "YYYY".length(), '0')
                        + "-" + date.getLong(ChronoField.MONTH_OF_YEAR)
                        + "-" + date.getLong(ChronoField.DAY_OF_MONTH)
                        + toTwentyFourHours(Strings.CS.removeStart(value.substring(position.getIndex()), ","), " ");
            }
        }
        return toTwentyFourHours(value, "");
    }

    private static String toTwentyFourHours(String text, String prefix) {
        ParsePosition position = new ParsePosition(0);
        TemporalAccessor fields = TWELVE_HOUR_TIME.parseUnresolved(text, position);
        try {
            return fields == null || fields.getLong(ChronoField.CLOCK_HOUR_OF_AMPM) == 0
                    ? text
                    : prefix
                            + DateTimeFormatter.ISO_LOCAL_TIME.format(
                                    TWELVE_HOUR_TIME.parse(text, new ParsePosition(0)))
                            + text.substring(position.getIndex());
        } catch (DateTimeException _) {
            return text;
        }
    }
}
