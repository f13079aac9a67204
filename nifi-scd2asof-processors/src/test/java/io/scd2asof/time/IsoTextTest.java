package io.scd2asof.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import org.junit.jupiter.api.Test;

class IsoTextTest {
    @Test
    void stampsAreSpelledAsJavaSpellsThem() {
        Random random = new Random(3);
        for (int i = 0; i < 20_000; i++) {
            long unit = (long) Math.pow(10, random.nextInt(9));
            long micros = random.nextLong(1 - Stamps.INFINITE_MICROS, Stamps.INFINITE_MICROS) / unit * unit;
            LocalDateTime time = Stamps.toLocalDateTime(micros);
            String expected = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);

            assertThat(Stamps.toText(Stamps.wall(micros))).isEqualTo(expected);
            assertThat(Stamps.toText(Stamps.instant(micros))).isEqualTo(expected + "Z");
            assertThat(Stamps.toText(Stamps.of(time.toLocalDate())))
                    .isEqualTo(time.toLocalDate().toString());
        }
    }

    @Test
    void theInfinitiesHaveNoZone() {
        assertThat(Stamps.toText(Stamps.instant(Long.MAX_VALUE))).isEqualTo("infinity");
        assertThat(Stamps.toText(Stamps.MINUS_INFINITY)).isEqualTo("-infinity");
    }
}
