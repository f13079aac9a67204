package io.scd2asof.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * Runs each fuzz target on fixed inputs and on seeded changes to them. For a coverage-guided run, put Jazzer and the
 * test class path on {@code java -cp} and run {@code com.code_intelligence.jazzer.Jazzer --target_class=TARGET
 * --instrumentation_includes=io.scd2asof.**}; then add what it finds to these inputs.
 */
class FuzzTargetsTest {
    private static final int CHANGES = 200;

    @Test
    void csv() {
        run(
                CsvTarget::fuzzerTestOneInput,
                List.of(
                        "1,2\r\n\r\n\"a,\"\"b\"\"\",\"\r\n\"\n,\r",
                        "é,5\" disk\n \n\"\",\"x\" \n",
                        "x".repeat(55) + ",\"\"\"\"\r\n1,\"" + "y".repeat(60) + "\""));
    }

    @Test
    void times() {
        run(
                TimeTarget::fuzzerTestOneInput,
                List.of(
                        "2024-02-29T23:59:59.123456789+05:30",
                        "0000-01-01T00:00Z",
                        "2024-02-29T23:59:59+18:30",
                        "2026/4/1 9:30:00.250",
                        "20260401",
                        "1.4.2026 12:30 AM",
                        "1 Apr 2026",
                        "April 1, 2026",
                        "4/1/26",
                        "01.04.2026 9:5",
                        "20260401093000250",
                        "-1775035800.25e2",
                        "-infinity"));
    }

    @Test
    void json() {
        run(
                JsonTarget::fuzzerTestOneInput,
                List.of(
                        "{\"1\":{\"2\":\"a\"},\"3\":-1.5e3}\n{\"1\":{\"2\":\"\\u00e9\\n\"},\"3\":null}\n{}",
                        "[ {\"1\":null,\"x\":[true,{}]}, {\"1\":{\"2\":\"é\"} } ]\n[]",
                        "\uFEFF\r\n[]\r  []\n"));
    }

    @Test
    void avro() {
        run(AvroTarget::fuzzerTestOneInput, List.of("\12\10\2a", "\30\2\2v\26\4\16\1\20\6\2\7\2\0\0"));
    }

    private static void run(ThrowingConsumer<byte[]> target, List<String> inputs) {
        Random random = new Random(1);
        String alphabet = String.join("", inputs);
        for (String input : inputs) {
            StringBuilder changed = new StringBuilder(input);
            for (int round = 0; round < CHANGES; round++) {
                byte[] bytes = changed.toString().getBytes(UTF_8);
                assertThatCode(() -> target.accept(bytes)).as("%s", changed).doesNotThrowAnyException();
                int at = random.nextInt(input.length());
                int from = random.nextInt(alphabet.length());
                changed = new StringBuilder(input)
                        .replace(at, at + random.nextInt(2), alphabet.substring(from, from + random.nextInt(2)));
            }
        }
    }
}
