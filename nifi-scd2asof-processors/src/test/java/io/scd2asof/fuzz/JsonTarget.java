package io.scd2asof.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.scd2asof.format.Content;
import io.scd2asof.format.Pass;
import io.scd2asof.format.json.JsonFormat;
import io.scd2asof.value.DataException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Whatever JSON is accepted is valid to Jackson's tree model too, has the same keys, and is written out unchanged. */
public final class JsonTarget {
    private static final ObjectMapper TREES = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private JsonTarget() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Pass pass = Pass.selectingAll(new JsonFormat(UTF_8), "/1/2").adding("added", "x");
        try {
            // An understated size gives the smallest window, so that short inputs cross its end.
            pass.over(new Content(new ByteArrayInputStream(input), 0, Map.of()));
        } catch (DataException refusal) {
            assertThat(refusal.getMessage()).doesNotContain("\n");
            return;
        }
        List<JsonNode> rows = new ArrayList<>();
        try (var parser = TREES.createParser(pass.text().replaceFirst("^\uFEFF", ""))) {
            for (JsonNode top = TREES.readTree(parser); top != null; top = TREES.readTree(parser)) {
                (top.isArray() ? top : List.of(top)).forEach(rows::add);
            }
        }
        assertThat(rows).hasSameSizeAs(pass.column()).allMatch(row -> row.has("added"));
        String text = new String(input, UTF_8);
        for (int row = 0; row < rows.size() && !text.contains("\uFEFF"); row++) {
            JsonNode key = rows.get(row).at("/1/2");
            if (key.isTextual()) {
                assertThat(pass.values.get("/1/2").get(row)).isEqualTo(key.asText());
            }
        }
        if (!rows.isEmpty() && !text.contains("added")) {
            assertThat(pass.text()
                            .replaceAll(",\\s*\"added\": ?\"x\"", "")
                            .replaceAll("\\{\\s*\"added\": ?\"x\"", "{")
                            .getBytes(UTF_8))
                    .isEqualTo(input);
        }
    }
}
