package dbloadgen.audit.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class JsonFileSourceTest {
    private static final List<String> VALUES = List.of(
            "{\"a\":\"x\"}", "{\"a\":{\"b\":[1,{}]},\"é\":\"\\\"}\"}", "null", "{\"a\":\"" + "y".repeat(9_000) + "\"}");

    @Property(tries = 100, seed = "1")
    void returnsEachMessageWithItsLineInAnyLayout(@ForAll long seed) {
        Random random = new Random(seed);
        String separator = List.of("\n", "\r\n", ",\n", "\n\n", " ", "").get(random.nextInt(6));
        boolean hasKeys = random.nextBoolean();
        StringBuilder file = new StringBuilder();
        List<String> expected = new ArrayList<>();
        for (int i = 0, lineNumber = 1; i < 300; i++) {
            // One file may follow another that lacks its last line break.
            String suffix = i == 250 && random.nextBoolean() ? "" : separator;
            String value = i == 280
                    ? "{\"a\":{\n}}"
                    : VALUES.get(random.nextInt(suffix.isEmpty() || i == 251 ? 2 : VALUES.size()));
            String message = (hasKeys ? "{\"k\":" + i + "}\t" : "") + value;
            expected.add(lineNumber + " " + message);
            file.append(message).append(suffix);
            lineNumber += (int) (value + suffix)
                    .chars()
                    .filter(character -> character == '\n')
                    .count();
        }

        List<String> actual = new ArrayList<>();
        try (JsonFileSource source =
                new JsonFileSource(new ByteArrayInputStream(file.toString().getBytes(UTF_8)), "events")) {
            for (List<StreamMessage> batch = List.of(); batch != null; batch = source.pollMessages()) {
                batch.forEach(message -> actual.add(
                        message.position() + " " + (message.hasKey() ? new String(message.key(), UTF_8) + "\t" : "")
                                + (message.value() == null ? "null" : new String(message.value(), UTF_8))));
            }
        }
        assertThat(actual).isEqualTo(expected);
    }
}
