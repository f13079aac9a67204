package io.scd2asof.harness.benchmark;

import io.scd2asof.harness.FlowFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** A digest of which fact got which carried values. It ignores the rows' order, which some rivals do not keep. */
final class Answer {
    private final List<String> carried;
    private long rows;
    private long digest;

    Answer(List<String> carried) {
        this.carried = carried;
    }

    /** The ids of the facts in some of a join's output. */
    static Set<Integer> factsIn(FileFormat format, List<FlowFile> output) throws IOException {
        Set<Integer> ids = new HashSet<>();
        for (FlowFile flowFile : output) {
            format.read(flowFile.open(), row -> ids.add(Integer.valueOf(row.apply("txn_id"))));
        }
        return ids;
    }

    /** Adds a fact's id and its carried values, which are empty for a miss. */
    void add(String fact, List<String> values) {
        rows++;
        digest += new SplittableRandom((long) fact.hashCode() << 32 ^ values.hashCode()).nextLong();
    }

    void check(String who, FileFormat format, List<FlowFile> output) throws IOException {
        Answer given = new Answer(carried);
        for (FlowFile flowFile : output) {
            given.read(format, flowFile.open());
        }
        compare(who, given);
    }

    void check(String who, FileFormat format, InputStream output) throws IOException {
        Answer given = new Answer(carried);
        given.read(format, output);
        compare(who, given);
    }

    private void read(FileFormat format, InputStream in) throws IOException {
        try (in) {
            format.read(
                    in,
                    row -> add(row.apply("txn_id"), carried.stream().map(row).toList()));
        }
    }

    private void compare(String who, Answer given) {
        if (given.rows != rows || given.digest != digest) {
            throw new IllegalStateException(
                    "%s gave a wrong answer (%,d rows for %,d facts)".formatted(who, given.rows, rows));
        }
    }
}
