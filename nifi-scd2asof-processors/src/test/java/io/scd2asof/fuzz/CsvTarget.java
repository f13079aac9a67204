package io.scd2asof.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.format.Content;
import io.scd2asof.format.Pass;
import io.scd2asof.format.csv.CsvFormat;
import io.scd2asof.value.DataException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.lang3.ArrayUtils;

/** The rows of a two-column CSV are read, or refused, just as Commons CSV does, and are written out unchanged. */
public final class CsvTarget {
    private static final byte[] HEADER = "a,b\n".getBytes(UTF_8);
    /** RFC 4180 allows no white space beside a field's quotes, and the two parsers forgive different kinds. */
    private static final Pattern PADDED_QUOTE = Pattern.compile("[,\r\n] +\"|\" *[\\p{javaWhitespace}&&[^ \r\n]]");

    private CsvTarget() {}

    public static void fuzzerTestOneInput(byte[] rows) {
        byte[] input = ArrayUtils.addAll(HEADER, rows);
        String text = new String(input, UTF_8);
        // An understated size gives the smallest window, so that short inputs cross its end.
        Content content = new Content(new ByteArrayInputStream(input), 0, Map.of());
        Pass pass = Pass.selectingValues(new CsvFormat(UTF_8, ','), "a", "b").adding("c", "<\"added\">");
        List<List<String>> read = null;
        try {
            List<String> first = pass.over(content).column();
            read = IntStream.range(0, first.size())
                    .mapToObj(row ->
                            Arrays.asList(first.get(row), pass.values.get("b").get(row)))
                    .toList();
        } catch (DataException refusal) {
            assertThat(refusal.getMessage()).containsIgnoringCase("line");
        }
        if (!Arrays.equals(text.getBytes(UTF_8), input)) {
            assertThat(read).as("invalid UTF-8").isNull();
        } else if (!PADDED_QUOTE.matcher(text).find()) {
            assertThat(read).isEqualTo(oracle(text, 2));
            if (read != null && !text.contains("added")) {
                assertThat(oracle(pass.text(), 3)).map(row -> row.subList(0, 2)).isEqualTo(read);
                String without = pass.text().replace(",\"<\"\"added\"\">\"", "").replaceFirst(",c", "");
                assertThat(withoutEmptyLines(without)).isEqualTo(withoutEmptyLines(text));
            }
        }
    }

    private static String withoutEmptyLines(String text) {
        return text.replaceAll("([\r\n])\\p{javaWhitespace}+", "$1");
    }

    /** The rows after the header, or null if they are not valid. */
    private static List<List<String>> oracle(String text, int width) {
        List<List<String>> rows = new ArrayList<>();
        try (CSVParser parser = CSVParser.parse(text, CSVFormat.RFC4180)) {
            for (CSVRecord row : parser) {
                boolean emptyLine = row.size() == 1
                        && row.get(0).chars().allMatch(c -> c < 128 && Character.isWhitespace(c))
                        && !text.startsWith("\"", (int) row.getCharacterPosition());
                if (!emptyLine && row.size() != width) {
                    return null;
                }
                if (!emptyLine) {
                    rows.add(row.stream()
                            .map(value -> value.isEmpty() ? null : value)
                            .toList());
                }
            }
        } catch (IOException | UncheckedIOException e) {
            return null;
        }
        return rows.subList(1, rows.size());
    }
}
