package dbloadgen.database.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.postgresql.util.ByteConverter;

class BinaryRowEncoderTest {
    @Property(tries = 2_000, seed = "1")
    void encodesNumericThatDriverDecodesToSameValueAndScale(
            @ForAll long seed,
            @ForAll @IntRange(max = 220) int bitCount,
            @ForAll @IntRange(min = -9, max = 70) int scale) {
        Random random = new Random(seed);
        BigDecimal magnitude = new BigDecimal(new BigInteger(bitCount, random), scale);
        BigDecimal number = random.nextBoolean() ? magnitude : magnitude.negate();
        byte[] bytes = new BinaryRowEncoder().encodeScalar(number, WireType.NUMERIC);
        assertThat(ByteConverter.numeric(bytes)).isEqualTo(number.setScale(Math.max(0, scale)));
    }
}
