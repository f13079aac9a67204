package io.scd2asof.harness.benchmark;

import io.scd2asof.harness.FlowFile;
import io.scd2asof.harness.Processor;
import io.scd2asof.harness.Queue;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.concurrent.Callable;

/** One round of work, in seconds of NiFi's task time and of the wall clock. */
record Timing(double task, double wall) {
    /** Worse than any round. */
    static final Timing NONE = new Timing(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);

    /** NiFi lists no more of a queue than this. */
    static final int LISTED = 100;

    /** The task time of one FlowFile through a running processor. Its outputs stay queued. */
    static double ofFile(Processor processor, Path file) throws IOException {
        return ofFile(processor, processor, file);
    }

    /** As above, where the file enters the flow upstream. */
    static double ofFile(Processor entry, Processor processor, Path file) throws IOException {
        processor.emptyOutputs();
        Duration before = processor.taskTime();
        entry.inlet().send(file);
        processor.start();
        FlowFile output = processor.awaitOutput();
        if (output.relationship().equals("failure")) {
            throw new IllegalStateException(output.attributes() + " " + processor.bulletins());
        }
        processor.awaitIdle();
        return seconds(processor.taskTime().minus(before));
    }

    /** Starts a stopped processor on the FlowFiles that are queued for it, and stops it when all have succeeded. */
    static Timing ofQueue(Processor processor, int flowFiles) throws InterruptedException {
        processor.connectOutputs().emptyOutputs();
        Queue success = processor.output("success");
        Queue failure = processor.output("failure");
        Duration before = processor.taskTime();
        Instant start = processor.start();
        // Asking takes a core's attention. It can be rare where the FlowFiles themselves tell when the last arrived.
        boolean listed = flowFiles <= LISTED;
        for (int asked = 1; success.size() < flowFiles; asked++) {
            if (asked % 20 == 0 && (failure.size() > 0 || !processor.errors().isEmpty())) {
                throw new IllegalStateException("Not every FlowFile succeeded: " + processor.bulletins());
            }
            Thread.sleep(listed ? 250 : 20);
        }
        Instant end = listed
                ? success.flowFiles().stream()
                        .map(FlowFile::queued)
                        .max(Comparator.naturalOrder())
                        .orElseThrow()
                : Instant.now();
        processor.stop();
        return new Timing(seconds(processor.taskTime().minus(before)), seconds(Duration.between(start, end)));
    }

    /** The wall clock's seconds for work outside NiFi. */
    static double of(Callable<?> work) throws Exception {
        long start = System.nanoTime();
        work.call();
        return seconds(Duration.ofNanos(System.nanoTime() - start));
    }

    Timing best(Timing other) {
        return new Timing(Math.min(task, other.task), Math.min(wall, other.wall));
    }

    private static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }
}
