package io.scd2asof.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class LargeFlowFileIT {
    private static final int REPEATS_PER_BLOCK = 10_000;

    @Test
    void joinsTwoGigabytesInAQuarterOfThatHeap() throws IOException {
        String facts = Files.readString(Founding.FACTS);
        byte[] block = block(facts);
        // Past what an int can count.
        int blocks = Integer.MAX_VALUE / block.length + 1;
        try (NiFi nifi = NiFi.start(NiFiSettings.defaults().heap("512m").jvmFlag("-XX:+ExitOnOutOfMemoryError"))) {
            Flow flow = nifi.root();
            Path file = flow.folder().resolve("facts.csv");
            try (OutputStream out = Files.newOutputStream(file)) {
                out.write(header(facts));
                for (int written = 0; written < blocks; written++) {
                    out.write(block);
                }
            }

            FlowFile joined = Founding.join(flow, Founding.fileHistory(flow, Founding.HISTORY))
                    .process(file)
                    .in("success");

            assertThat(joined.attributes())
                    .containsEntry("record.count", Long.toString(4L * REPEATS_PER_BLOCK * blocks));
            try (InputStream rows = joined.open()) {
                byte[] header = header(Founding.JOINED);
                assertThat(rows.readNBytes(header.length)).isEqualTo(header);
                byte[] expected = block(Founding.JOINED);
                for (int read = 0; read < blocks; read++) {
                    assertThat(Arrays.mismatch(rows.readNBytes(expected.length), expected))
                            .as("block %d", read)
                            .isEqualTo(-1);
                }
                assertThat(rows.read()).isEqualTo(-1);
            }
        }
    }

    private static byte[] header(String csv) {
        return csv.substring(0, csv.indexOf('\n') + 1).getBytes(UTF_8);
    }

    private static byte[] block(String csv) {
        return csv.substring(csv.indexOf('\n') + 1).repeat(REPEATS_PER_BLOCK).getBytes(UTF_8);
    }
}
