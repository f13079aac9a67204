package io.scd2asof.format;

import static io.scd2asof.format.Encoding.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.testing.JoinFlow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The join's known cases, with the facts and the history file in each format. */
@ParameterizedClass
@EnumSource
class EveryFormatTest {
    private static final String HISTORY = """
            id,v,valid_from,valid_to
            C1,West,2026-01-01,2026-04-01
            C1,Central,2026-04-01,9999-12-31
            C2,East,2026-01-01,9999-12-31
            7,seven,2026-01-01,
            overlap,bronze,2026-01-01,2026-03-01
            overlap,gold,2026-02-01,
            emptied,gold,2026-01-01,2026-02-01
            emptied,,2026-02-01,
            far,lasting,2026-01-01,9999-12-31T23:59:59.999999
            """;

    @Parameter
    Encoding encoding;

    private Path file;
    private JoinFlow flow;

    @BeforeEach
    void setUp(@TempDir Path folder) throws IOException {
        file = Files.write(folder.resolve("history"), encoding.write(table(HISTORY)));
        flow = encoding.forFacts(encoding.forHistory(JoinFlow.ofFile(file))).roles("id", "day", "v");
    }

    @AfterEach
    void tearDown() {
        flow.close();
    }

    /** Backdated, or the service would wait two seconds in case the writer has more to write. */
    private void replaceHistory(List<List<String>> history) throws IOException {
        Files.setLastModifiedTime(Files.write(file, encoding.write(history)), FileTime.fromMillis(0));
    }

    private List<List<String>> output(String relationship) throws IOException {
        return encoding.read(flow.output(relationship).getData());
    }

    /** Sends the expected table without the columns from {@code v} on. */
    private void assertJoins(List<List<String>> expected) throws IOException {
        int width = expected.getFirst().indexOf("v");
        flow.send(
                encoding.write(
                        expected.stream().map(row -> row.subList(0, width)).toList()),
                Map.of());
        assertThat(output("success")).isEqualTo(expected);
        flow.output("success").assertAttributeEquals("record.count", Integer.toString(expected.size() - 1));
    }

    private void assertJoins(String expected) throws IOException {
        assertJoins(table(expected));
    }

    @Test
    void foundingExample() throws IOException {
        assertJoins("""
                txn,id,day,amount,v
                T1,C1,2026-03-15,100,West
                T2,C1,2026-04-01,200,Central
                T3,C2,2026-05-10,150,East
                T4,C9,2026-05-10,90,
                """);
        flow.join("Fact As-Of Column", null).join("Literal As-Of Date", "2026-03-31");
        assertJoins("id,v\nC1,West\nC1,West\nC2,East\nC9,\n");
    }

    @Test
    void textIsKept() throws IOException {
        assertJoins("""
                id,zip,amount,note,path,day,v
                007,01234,1234567.89," a ""b"" ",C:\\temp\\new,2026-03-15,
                7,01234,1.10,é,\\,2026-03-15,seven
                """);
    }

    @Test
    void anOverlapIsAmbiguousOnlyInside() throws IOException {
        assertJoins("id,day,v\noverlap,2026-01-15,bronze\n");
        assertThat(flow.refusal(encoding.write(table("id,day\noverlap,2026-01-15\noverlap,2026-02-15\n"))))
                .contains("row 2", "'overlap'", "2026-01-01", "2026-03-01", "2026-02-01", "ambiguous");
        flow.join("Bad Record Strategy", "Treat As Unmatched").join("Match Status Column", "why");
        assertJoins("id,day,v,why\noverlap,2026-02-15,,ambiguous\n");
    }

    @Test
    void repeatedFactsStayInOrder() throws IOException {
        assertJoins("n,id,day,v\n3,C1,2026-03-15,West\n1,C1,2026-03-15,West\n2,C1,2026-03-15,West\n");
    }

    @Test
    void aNullValueMatchesAndANullTimeDoesNot() throws IOException {
        flow.join("Match Status Column", "why").join("default.v", "unknown");
        assertJoins(
                "id,day,v,why\nemptied,2026-03-01,,matched\nC2,,unknown,null-as-of\n,2026-03-01,unknown,null-key\n");
    }

    @Test
    void theFarFutureMatchesInEveryZone() throws IOException {
        flow.join("Carry Columns", "v, valid_to");
        TimeZone original = TimeZone.getDefault();
        try {
            for (String zone : List.of("UTC", "America/Los_Angeles", "Pacific/Kiritimati")) {
                TimeZone.setDefault(TimeZone.getTimeZone(zone));
                flow.close();
                assertJoins("id,day,v,valid_to\nfar,2300-01-01,lasting,9999-12-31T23:59:59.999999\n");
            }
        } finally {
            TimeZone.setDefault(original);
        }
    }

    @Test
    void aMissIsNotRemembered() throws IOException {
        assertJoins("id,day,v\nC9,2026-03-15,\n");
        replaceHistory(table(HISTORY + "C9,North,2026-01-01,\n"));
        assertJoins("id,day,v\nC9,2026-03-15,North\n");
    }

    @Test
    void missesDoNotChangeTheColumns() throws IOException {
        assertJoins("id,day,v\nC9,2026-03-15,\nC1,2026-03-15,West\n");
        assertJoins("id,day,v\nC9,2026-03-15,\nC8,2026-03-15,\n");
    }

    @Test
    void unmatchedRowsComeOutAsTheyWentInAndCanBeSentAgain() throws IOException {
        flow.join("Routing Strategy", "Route To Matched Or Unmatched");
        flow.send(encoding.write(table("id,day\nC9,2026-03-15\nC1,2026-03-15\nC8,2026-03-15\n")), Map.of());
        assertThat(output("matched")).isEqualTo(table("id,day,v\nC1,2026-03-15,West\n"));
        assertThat(output("unmatched")).isEqualTo(table("id,day\nC9,2026-03-15\nC8,2026-03-15\n"));
        replaceHistory(table(HISTORY + "C9,North,2026-01-01,\n"));
        flow.send(flow.output("unmatched").getData(), Map.of());
        assertThat(output("matched")).isEqualTo(table("id,day,v\nC9,2026-03-15,North\n"));
    }

    @Test
    void missingAndCollidingColumnsFail() throws IOException {
        assertThat(flow.refusal(encoding.write(table("key,day\nC1,2026-03-15\n"))))
                .contains("'id'", "'key', 'day'");
        assertThat(flow.refusal(encoding.write(table("id,day,V\nC1,2026-03-15,x\n"))))
                .contains("'v'", "Carry Prefix");
    }

    /** Every format gives the one table that a linear scan does, so they agree. */
    @Test
    void randomFactsGetWhatALinearScanFinds() throws IOException {
        Random random = new Random(3);
        List<String> values = Arrays.asList(null, "007", "a,\"b\"", "é\r\n😀", "\\", " x ", "{\"a\":[1]}", "1e3");
        LocalDate start = LocalDate.of(2026, 1, 1);
        List<List<String>> history = new ArrayList<>(table("id,v,valid_from,valid_to"));
        for (int key = 0; key < 300; key++) {
            for (int day = random.nextInt(30); day < 90; day += random.nextInt(3)) {
                String from = start.plusDays(day).toString();
                day += 1 + random.nextInt(40);
                String value = values.get(random.nextInt(values.size()));
                history.add(Arrays.asList(
                        "k\"é" + key, value, from, start.plusDays(day).toString()));
            }
        }
        List<List<String>> expected = new ArrayList<>(table("note,id,day,v"));
        while (expected.size() < 3000) {
            String key = "k\"é" + random.nextInt(320);
            String day = start.plusDays(random.nextInt(120)).toString();
            String found = history.stream()
                    .filter(v -> v.get(0).equals(key) && v.get(2).compareTo(day) <= 0 && day.compareTo(v.get(3)) < 0)
                    .findFirst()
                    .map(version -> version.get(1))
                    .orElse(null);
            expected.add(Arrays.asList(values.get(random.nextInt(values.size())), key, day, found));
        }
        replaceHistory(history);
        assertJoins(expected);
    }
}
