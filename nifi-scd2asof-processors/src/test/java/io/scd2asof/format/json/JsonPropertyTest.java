package io.scd2asof.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.scd2asof.format.Format;
import io.scd2asof.format.Pass;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.DataException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Random documents, in which runs of rows share a layout, against Jackson's tree model. */
class JsonPropertyTest {
    private static final Format JSON = new JsonFormat(UTF_8);
    private static final ObjectMapper TREES = new ObjectMapper();
    private static final String[] SPACES = {"", "", "", " ", "\n  ", "\r\n\t"};
    private static final String[] KEYS = {
        "\"a\"", "\"\"", "\"é😀\"", "\"}\\\"\\u00e9\\n\"", "\"long, with a {\"", "7", "null"
    };
    private static final String[] SCALARS = {"0", "-1.50", "1e+9", "true", "false", "null", "\"\\\\\"", "\"]}\""};

    private final Random random = new Random(1);

    @Test
    void removingTheAddedMembersGivesBackTheInput() throws IOException {
        for (int round = 0; round < 60; round++) {
            String input = document(round % 10 == 0 ? 5000 : 1 + random.nextInt(30));
            Pass pass = Pass.selecting(JSON, "/c/id")
                    .adding("added", ColumnType.TEXT, Integer::toString)
                    .over(input);
            assertThat(pass.text().replaceAll(",\\s*\"added\": ?\"\\d+\"", "")).isEqualTo(input);
            assertThat(pass.column()).isEqualTo(texts(input, "/c/id"));
            assertThat(texts(pass.text(), "/added"))
                    .isEqualTo(IntStream.range(0, pass.column().size())
                            .mapToObj(Integer::toString)
                            .toList());
        }
    }

    @Test
    void aDamagedRowIsRefusedExactlyWhenJacksonRefusesIt() {
        String first = "{\"id\":\"k\\n\",\"n\":-10.5e3,\"o\":{\"b\":[true,null]},\"s\":\"\\u00e9\"}\n";
        String damage = "\"\\{}[],:0-+.eEu n\t";
        for (int round = 0; round < 5000; round++) {
            StringBuilder second = new StringBuilder(first);
            int at = 6 + random.nextInt(first.length() - 8);
            second.replace(
                    at,
                    at + random.nextInt(2),
                    random.nextInt(5) == 0 ? "" : "" + damage.charAt(random.nextInt(damage.length())));
            String input = first + second;
            List<String> ours = new ArrayList<>();
            List<String> theirs = new ArrayList<>();
            Throwable refusal = catchThrowable(
                    () -> ours.addAll(Pass.selecting(JSON, "id").over(input).column()));
            if (catchThrowable(() -> theirs.addAll(texts(input, "/id"))) == null) {
                assertThat(ours).as(input).isEqualTo(theirs);
            } else {
                assertThat(refusal).as(input).isInstanceOf(DataException.class);
            }
        }
    }

    private static List<String> texts(String document, String pointer) throws IOException {
        List<String> texts = new ArrayList<>();
        for (JsonNode row :
                TREES.readerFor(JsonNode.class).<JsonNode>readValues(document).readAll()) {
            JsonNode value = row.at(pointer);
            texts.add(value.isNull() || value.isMissingNode() ? null : value.asText());
        }
        return texts;
    }

    private String document(int size) {
        List<String> rows = new ArrayList<>();
        String layout = layout();
        while (rows.size() < size) {
            layout = random.nextInt(6) == 0 ? layout() : layout;
            StringBuilder row = new StringBuilder();
            layout.chars().forEach(c -> row.append(c == 'K' ? any(KEYS) : c == 'S' ? any(SCALARS) : (char) c));
            rows.add(row.toString());
        }
        return random.nextBoolean()
                ? "[" + any(SPACES) + String.join(any(SPACES) + "," + any(SPACES), rows) + any(SPACES) + "]"
                : any(SPACES) + String.join(any(SPACES), rows) + any(SPACES);
    }

    /** A row with K for its key and S for each other scalar. */
    private String layout() {
        return object(2, "\"c\":" + any(SPACES) + object(1, "\"id\"" + any(SPACES) + ":K"));
    }

    private String object(int depth, String wanted) {
        List<String> members = IntStream.range(0, random.nextInt(4))
                .mapToObj(i -> "\"f" + i + "\":" + any(SPACES) + value(depth))
                .collect(Collectors.toCollection(ArrayList::new));
        if (wanted != null) {
            members.add(random.nextInt(members.size() + 1), wanted);
        }
        return "{" + any(SPACES) + String.join("," + any(SPACES), members) + any(SPACES) + "}";
    }

    private String value(int depth) {
        return switch (depth == 0 ? 2 : random.nextInt(6)) {
            case 0 -> object(depth - 1, null);
            case 1 -> "[" + value(depth - 1) + "," + value(depth - 1) + "]";
            default -> "S";
        };
    }

    private String any(String[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
