package io.scd2asof.harness.benchmark;

import io.scd2asof.harness.Flow;
import io.scd2asof.harness.FlowFile;
import io.scd2asof.harness.Processor;
import io.scd2asof.harness.Service;
import io.scd2asof.testkit.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The bundle's components, set up for a workload with nothing but what the job requires. */
final class Product {
    private Product() {}

    static Service fileHistory(Flow flow, Workload workload) throws IOException {
        return flow.service(
                "FileSCD2HistoryService",
                Map.of(
                        "History File", workload.history(),
                        "History Format", "CSV",
                        "Business Key Columns",
                                String.join(", ", workload.shape().keyColumns())));
    }

    static Service tableHistory(Flow flow, Database database) {
        return flow.service(
                "DatabaseSCD2HistoryService",
                Map.of(
                        "Database Connection Pooling Service",
                        flow.pool(database),
                        "Table Name",
                        HistoryTable.NAME,
                        "Business Key Columns",
                        "customer_id"));
    }

    /** Enables the history and adds a join on it. */
    static Processor join(Flow flow, Service history, Workload workload, FileFormat format) {
        Processor join = flow.processor(
                "JoinSCD2AsOf",
                Map.of(
                        "History Service", history.enable(),
                        "Fact Format", format.displayName(),
                        "Fact As-Of Column", "txn_date",
                        "Carry Columns", String.join(", ", workload.carried())));
        join.set(workload.shape().joinProperties());
        return join;
    }

    static Throughput joinFromFile(Bench bench, Workload workload, FileFormat format) throws Exception {
        try (Flow flow = bench.flow()) {
            return time(bench, join(flow, fileHistory(flow, workload), workload, format), workload, format);
        }
    }

    /** Times a join on the workload's facts and checks its answer. */
    static Throughput time(Bench bench, Processor join, Workload workload, FileFormat format) throws Exception {
        Path facts = workload.facts(format);
        // The first FlowFile waits for the history to load.
        Timing.ofFile(join, facts);
        double seconds = bench.profiled(() -> bench.best(() -> Timing.ofFile(join, facts)));
        List<FlowFile> output = join.flowFiles();
        workload.asOfAnswer().check("JoinSCD2AsOf", format, output);
        return new Throughput(
                seconds,
                workload.factCount(),
                Files.size(facts) + output.stream().mapToLong(FlowFile::size).sum());
    }
}
