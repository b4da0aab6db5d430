package dbloadgen.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TemporalParserTest {
    private static final ColumnType TIMESTAMPTZ = new ColumnType(GenericType.TIMESTAMPTZ, 9, 0);
    private static final List<String> PATTERNS = List.of(
            "uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSSXXX", "uuuu/M/d H:mm:ss.SSSSSSSSS xx", "uuuu.MM.dd HH:mm:ss.SSSSSSSSSx");

    private static OffsetDateTime generateTimestamp(Random random) {
        return Instant.ofEpochSecond(random.nextLong(-60_000_000_000L, 250_000_000_000L), random.nextInt(1_000_000_000))
                .atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 57)));
    }

    @Property(tries = 1_000, seed = "1")
    void parsesWhatJavaFormats(@ForAll long seed) {
        Random random = new Random(seed);
        OffsetDateTime timestamp = generateTimestamp(random);
        String text = timestamp.format(DateTimeFormatter.ofPattern(PATTERNS.get(random.nextInt(PATTERNS.size()))));
        assertThat(TemporalParser.parseTemporal(text, TIMESTAMPTZ))
                .isEqualTo(LocalDateTime.ofInstant(timestamp.toInstant(), ZoneOffset.UTC));
    }

    @Property(tries = 3_000, seed = "1")
    void acceptsChangedDigitExactlyIfJavaDoes(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder(
                generateTimestamp(random).toLocalDateTime().format(DateTimeFormatter.ISO_LOCAL_DATE_TIME));
        int index = random.nextInt(text.length());
        text.setCharAt(index, Character.isDigit(text.charAt(index)) ? (char) ('0' + random.nextInt(10)) : 'x');
        try {
            LocalDateTime expected = LocalDateTime.parse(text);
            assertThat(TemporalParser.parseTemporal(text.toString(), TIMESTAMPTZ))
                    .isEqualTo(expected);
        } catch (DateTimeException _) {
            assertThatThrownBy(() -> TemporalParser.parseTemporal(text.toString(), TIMESTAMPTZ))
                    .isInstanceOf(BadInputException.class);
        }
    }
}
