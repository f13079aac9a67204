package io.scd2asof.harness.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.harness.FlowFile;
import io.scd2asof.harness.Service;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** A join whose every FlowFile must have all its facts, in order, with the right versions of one fresh generation. */
final class Joins extends Lane {
    static final Map<String, String> ROLES =
            Map.of("Fact Format", "CSV", "Fact As-Of Column", "at", "Carry Columns", "version, mark");

    private static final String HEADER = "flowfile,line,k,at";

    final Dimension dimension;
    final Service service;
    private final int facts;
    private final Map<Integer, Integer> generationWhenSent = new HashMap<>();
    private final SortedSet<Integer> generationsSeen = new TreeSet<>();

    Joins(Rig rig, Dimension dimension, Service service, int facts) throws IOException {
        super(rig.flow.processor("JoinSCD2AsOf", Rig.with(ROLES, Map.of("History Service", service))));
        this.dimension = dimension;
        this.service = service;
        this.facts = facts;
    }

    SortedSet<Integer> generationsSeen() {
        return generationsSeen;
    }

    @Override
    String content(int number) {
        generationWhenSent.put(number, dimension.generation());
        StringBuilder text = new StringBuilder(HEADER).append('\n');
        for (int line = 0; line < facts; line++) {
            text.append(fact(number, line)).append('\n');
        }
        return text.toString();
    }

    @Override
    int check(FlowFile output) throws IOException {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(output.open(), UTF_8))) {
            assertThat(lines.readLine()).isEqualTo(HEADER + ",version,mark");
            String actual = lines.readLine();
            assertThat(actual).as("the first fact, joined to %s", dimension).matches("\\d+,.*,\\d+");
            int number = Integer.parseInt(actual.substring(0, actual.indexOf(',')));
            int generation = Integer.parseInt(actual.substring(actual.lastIndexOf(',') + 1));
            assertThat(generation)
                    .as("the generation of %s", dimension)
                    .isBetween(generationWhenSent.get(number), dimension.generation());
            for (int line = 0; line < facts; line++, actual = lines.readLine()) {
                String expected = fact(number, line) + "," + (2 * key(number, line) + line % 2) + "," + generation;
                if (!expected.equals(actual)) {
                    throw new AssertionError("Joined to %s, %s came out as %s".formatted(dimension, expected, actual));
                }
            }
            assertThat(actual).as("what follows the last fact").isNull();
            generationsSeen.add(generation);
            return number;
        }
    }

    private String fact(int number, int line) {
        return number + "," + line + "," + key(number, line) + (line % 2 == 0 ? ",2020-12-31" : ",2021-01-01");
    }

    private int key(int number, int line) {
        return (int) ((number + 7919L * line) % dimension.keys);
    }

    @Override
    String tally() {
        return "%,d facts in %d FlowFiles, joined to %d generations"
                .formatted((long) sent() * facts, sent(), generationsSeen.size());
    }

    @Override
    public String toString() {
        return "the join to " + dimension;
    }
}
