package dbloadgen.language;

import com.github.curiousoddman.rgxgen.RgxGen;
import com.github.curiousoddman.rgxgen.config.RgxGenOption;
import com.github.curiousoddman.rgxgen.config.RgxGenProperties;
import dbloadgen.model.Condition;
import dbloadgen.model.Operand;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Translates SQL's text patterns to Java's regular expressions, and generates text that matches them. */
final class TextPatterns {
    private static final int MAX_REPETITIONS = 8;
    private static final Map<String, String> POSIX_CLASSES = Map.of(
            "[:alpha:]",
            "a-zA-Z",
            "[:digit:]",
            "0-9",
            "[:alnum:]",
            "a-zA-Z0-9",
            "[:upper:]",
            "A-Z",
            "[:lower:]",
            "a-z",
            "[:xdigit:]",
            "0-9a-fA-F",
            "[:space:]",
            "\\s");

    private TextPatterns() {}

    /** @param keptSyntax the characters that have the same meaning as in a regular expression, as in {@code SIMILAR TO} */
    static String translateLike(String pattern, String escape, String keptSyntax) {
        StringBuilder regex = new StringBuilder("^(");
        for (int i = 0; i < pattern.length(); i++) {
            boolean isEscaped = escape.indexOf(pattern.charAt(i)) >= 0 && i + 1 < pattern.length();
            i += isEscaped ? 1 : 0;
            char character = pattern.charAt(i);
            if (!isEscaped && (character == '%' || character == '_')) {
                regex.append(character == '%' ? ".*" : ".");
            } else {
                boolean needsEscape =
                        "\\.[]{}()*+?^$|".indexOf(character) >= 0 && (isEscaped || keptSyntax.indexOf(character) < 0);
                regex.append(needsEscape ? "\\" : "").append(character);
            }
        }
        return regex.append(")$").toString();
    }

    /** Throws an {@link UnsupportedOperationException} if Java's syntax does not allow {@code posixRegex}. */
    static Condition createMatch(
            Operand text, String posixRegex, boolean ignoresCase, boolean negated, boolean acceptsNull) {
        String regex = StringUtils.replaceEach(
                posixRegex,
                POSIX_CLASSES.keySet().toArray(String[]::new),
                POSIX_CLASSES.values().toArray(String[]::new));
        try {
            Pattern pattern = Pattern.compile(regex, Pattern.DOTALL | (ignoresCase ? Pattern.CASE_INSENSITIVE : 0));
            RgxGenProperties properties = new RgxGenProperties();
            RgxGenOption.INFINITE_PATTERN_REPETITION.setInProperties(properties, MAX_REPETITIONS);
            RgxGenOption.DOT_MATCHES_ONLY.setInProperties(
                    properties,
                    com.github.curiousoddman.rgxgen.model.RgxGenCharsDefinition.of("abcdefghijklmnopqrstuvwxyz"));
            RgxGen generator = RgxGen.parse(properties, regex.replaceAll("^\\\\A|\\\\[Zz]$", ""));
            return new Condition.PatternMatch(
                    text, pattern, negated, acceptsNull, random -> generator.generate(new Random(random.nextLong())));
        } catch (RuntimeException e) {
            throw new UnsupportedOperationException(e);
        }
    }
}
