package io.scd2asof.harness.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.harness.FlowFile;
import io.scd2asof.harness.Processor;
import io.scd2asof.harness.Queue;
import io.scd2asof.testkit.Await;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A processor with two tasks, fed with numbered FlowFiles, each of which must come out once and right. */
abstract class Lane {
    final Processor processor;
    private final Queue input;
    private final Set<Integer> owed = new HashSet<>();
    private int sent;

    Lane(Processor processor) throws IOException {
        this.processor = processor.configure("concurrentlySchedulableTaskCount", 2);
        processor.configure("yieldDuration", "200 millis").connectOutputs();
        input = processor.inlet().queue();
    }

    abstract String content(int number);

    /** Checks an output, and gives the number of its input. */
    abstract int check(FlowFile output) throws IOException;

    /** What has been checked so far, in words. */
    abstract String tally();

    /** At most a hundred before each {@link #finish}, which is as many as NiFi lists. */
    final void send(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            owed.add(++sent);
            processor.inlet().send(content(sent));
        }
    }

    /** Stops the processor and queues so many FlowFiles, so that it has work at once when it starts. */
    final void backUp(int count) throws IOException {
        processor.stop();
        send(count);
        input.await(owed.size());
    }

    final int sent() {
        return sent;
    }

    final int waiting() {
        return input.size();
    }

    /** Waits for all that was sent, checks it and throws it away. */
    void finish() throws IOException {
        Queue success = processor.output("success");
        Queue failure = processor.output("failure");
        Await.until(
                Await.PATIENCE,
                () -> "%s to finish %s: %d out, %d waiting, %s"
                        .formatted(this, owed, success.size(), waiting(), processor.bulletins()),
                () -> failure.size() > 0 || (success.size() >= owed.size() && waiting() == 0));
        if (failure.size() > 0) {
            failure.flowFiles().getFirst().in("success");
        }
        List<FlowFile> outputs = success.flowFiles();
        for (FlowFile output : outputs) {
            int number = check(output);
            assertThat(owed.remove(number))
                    .as("%s gave FlowFile %d once", this, number)
                    .isTrue();
        }
        assertThat(owed).as("FlowFiles that %s lost", this).isEmpty();
        success.empty();
    }
}
