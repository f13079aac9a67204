package io.scd2asof.harness.benchmark;

import io.scd2asof.harness.FlowFile;
import io.scd2asof.harness.Processor;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.Callable;

/** A join on a workload's facts. A call is one round, and gives its task time. */
final class TimedJoin implements Callable<Double> {
    private final Processor join;
    private final Workload workload;
    private final FileFormat format;

    /** Sends the facts once, which waits for the history to load, and checks the answer. */
    TimedJoin(Processor join, Workload workload, FileFormat format) throws IOException {
        this.join = join;
        this.workload = workload;
        this.format = format;
        call();
        check();
    }

    @Override
    public Double call() throws IOException {
        return Timing.ofFile(join, workload.facts(format));
    }

    /** Times this in turns with a rival, and checks the last answer too. */
    Rounds.Pair against(Bench bench, Callable<Double> rival) throws Exception {
        Rounds.Pair seconds = bench.profiled(() -> bench.rounds().alternate(this, rival));
        check();
        return seconds;
    }

    int rows() {
        return workload.factCount();
    }

    /** What a round reads and writes. */
    double megabytes() throws IOException {
        return (Files.size(workload.facts(format))
                        + join.flowFiles().stream().mapToLong(FlowFile::size).sum())
                / 1e6;
    }

    private void check() throws IOException {
        workload.asOfAnswer().check("JoinSCD2AsOf", format, join.flowFiles());
    }
}
