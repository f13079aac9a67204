package io.scd2asof.harness.benchmark;

import static io.scd2asof.harness.benchmark.Bench.MILLION;
import static io.scd2asof.harness.benchmark.Comparison.Unit.FLOWFILES_PER_SECOND;
import static io.scd2asof.harness.benchmark.Comparison.Unit.MEGABYTES_PER_SECOND;
import static io.scd2asof.harness.benchmark.Comparison.Unit.ROWS_PER_SECOND;
import static io.scd2asof.harness.benchmark.FileFormat.AVRO;
import static io.scd2asof.harness.benchmark.FileFormat.CSV;
import static io.scd2asof.harness.benchmark.FileFormat.JSON;
import static io.scd2asof.testkit.Engine.POSTGRESQL;

import io.scd2asof.harness.Flow;
import io.scd2asof.harness.FlowFile;
import io.scd2asof.harness.Processor;
import io.scd2asof.harness.Service;
import io.scd2asof.harness.benchmark.StockProcessors.Splitter;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.Engine;
import java.util.List;
import java.util.Map;

/** The cases that time {@code JoinSCD2AsOf}. */
final class JoinCases {
    private JoinCases() {}

    static List<Comparison> csv(Bench bench) throws Exception {
        return againstDuckDb(bench, "CSV facts", bench.reference(), CSV, 3);
    }

    static List<Comparison> json(Bench bench) throws Exception {
        return againstDuckDb(bench, "JSON lines", Product.joinFromFile(bench, bench.workload(), JSON), JSON, 2);
    }

    static List<Comparison> avro(Bench bench) throws Exception {
        double product = Product.joinFromFile(bench, bench.workload(), AVRO).rowsPerSecond();
        double rival = StockProcessors.convertRecord(bench, bench.workload(), AVRO);
        return List.of(new Comparison("Avro", ROWS_PER_SECOND, product, "ConvertRecord, no join", rival, 4.0));
    }

    static List<Comparison> recordReader(Bench bench) throws Exception {
        double product = joinRecords(bench);
        double rival = StockProcessors.convertRecord(bench, bench.workload(), CSV);
        return List.of(new Comparison("Record Reader", ROWS_PER_SECOND, product, "ConvertRecord, no join", rival, 0.7));
    }

    static List<Comparison> recordRivals(Bench bench) throws Exception {
        double product = joinRecords(bench);
        double lookup = StockProcessors.lookupInFile(bench, bench.workload());
        double enrichment = StockProcessors.joinEnrichment(bench, bench.workload());
        return List.of(
                new Comparison(
                        "Record Reader", ROWS_PER_SECOND, product, "LookupRecord, current version only", lookup, null),
                new Comparison("Record Reader", ROWS_PER_SECOND, product, "JoinEnrichment", enrichment, null));
    }

    /** Also by the wall clock, since task time leaves out a FlowFile's wait for the next freshness check. */
    static List<Comparison> smallFlowFiles(Bench bench) throws Exception {
        Workload workload = bench.workload(Shape.REFERENCE, MILLION, 10_000);
        try (Flow flow = bench.flow()) {
            Processor join = Product.join(
                    flow, Product.tableHistory(flow, bench.sharedHistory(POSTGRESQL, workload)), workload, CSV);
            Timing.ofFile(join, workload.facts(CSV));
            join.stop();
            Timing product = bench.profiled(() -> oneRecordEach(bench, flow, join, workload));
            List<FlowFile> sample = join.flowFiles();
            workload.asOfAnswer(Answer.factsIn(CSV, sample)::contains).check("JoinSCD2AsOf", CSV, sample);
            Timing rival = oneRecordEach(
                    bench, flow, flow.processor("ConvertRecord", StockProcessors.recordServices(flow, CSV)), workload);
            int count = workload.factCount();
            String path = "FlowFiles of one record, history in PostgreSQL";
            return List.of(
                    new Comparison(
                            path,
                            FLOWFILES_PER_SECOND,
                            count / product.task(),
                            "ConvertRecord, no join",
                            count / rival.task(),
                            1.0),
                    new Comparison(
                            path + ", wall clock",
                            FLOWFILES_PER_SECOND,
                            count / product.wall(),
                            "ConvertRecord, no join",
                            count / rival.wall(),
                            1.0));
        }
    }

    static List<Comparison> twoTasks(Bench bench) throws Exception {
        Workload workload = bench.workload();
        try (Flow flow = bench.flow()) {
            Processor join = Product.join(flow, Product.fileHistory(flow, workload), workload, CSV);
            Timing.ofFile(join, workload.facts(CSV));
            join.stop();
            double one = withTasks(bench, join, workload, 1);
            double two = bench.profiled(() -> withTasks(bench, join, workload, 2));
            workload.asOfAnswer().check("JoinSCD2AsOf", CSV, join.flowFiles().subList(0, 1));
            return List.of(
                    new Comparison("Two concurrent tasks, wall clock", ROWS_PER_SECOND, two, "One task", one, 1.7));
        }
    }

    static List<Comparison> shape(Bench bench, Shape shape) throws Exception {
        // Fewer of the wide rows, to keep the file about the reference's size.
        Workload workload = bench.workload(shape, MILLION, shape == Shape.WIDE_ROWS ? MILLION / 10 : MILLION);
        Throughput reference = bench.reference();
        Throughput throughput = shape == Shape.NUMERIC_KEY
                ? joinFromTable(bench, workload, POSTGRESQL, Map.of())
                : Product.joinFromFile(bench, workload, shape == Shape.QUOTED ? FileFormat.QUOTED_CSV : CSV);
        return perByte(shape.title(), throughput, reference);
    }

    static List<Comparison> database(Bench bench, Engine engine) throws Exception {
        Throughput reference = bench.reference();
        return perByte(
                "History in " + Case.nameOf(engine),
                joinFromTable(bench, bench.workload(), engine, Map.of()),
                reference);
    }

    static List<Comparison> onDemand(Bench bench, int versions, String path) throws Exception {
        Workload workload = bench.workload(Shape.REFERENCE, versions, 200_000);
        double product = joinFromTable(bench, workload, POSTGRESQL, Map.of("Cache Strategy", "Keys On Demand"))
                .rowsPerSecond();
        Database database = bench.sharedHistory(POSTGRESQL, workload);
        double rival =
                StockProcessors.lookupInTable(bench, bench.workload(Shape.REFERENCE, versions, 20_000), database);
        return List.of(new Comparison(
                path, ROWS_PER_SECOND, product, "LookupRecord with DatabaseRecordLookupService", rival, 10.0));
    }

    static List<Comparison> pastTheHeap(Bench bench) throws Exception {
        int versions = 20 * MILLION;
        bench.startNiFi("512m");
        try {
            return onDemand(
                    bench, versions, "Keys On Demand, %,d versions, 512 MB heap".formatted(bench.scaled(versions)));
        } finally {
            bench.stopNiFi();
        }
    }

    private static List<Comparison> againstDuckDb(
            Bench bench, String path, Throughput product, FileFormat format, double target) throws Exception {
        try (DuckDb duckDb = new DuckDb(bench, bench.workload())) {
            return List.of(new Comparison(
                    path, ROWS_PER_SECOND, product.rowsPerSecond(), DuckDb.NAME, duckDb.join(format), target));
        }
    }

    private static List<Comparison> perByte(String path, Throughput throughput, Throughput reference) {
        return List.of(new Comparison(
                path,
                MEGABYTES_PER_SECOND,
                throughput.megabytesPerSecond(),
                "The reference",
                reference.megabytesPerSecond(),
                0.5));
    }

    private static double joinRecords(Bench bench) throws Exception {
        Workload workload = bench.workload();
        try (Flow flow = bench.flow()) {
            Processor join = Product.join(flow, Product.fileHistory(flow, workload), workload, CSV);
            join.set(Map.of("Fact Format", "Record Reader"));
            join.set(StockProcessors.recordServices(flow, CSV));
            return Product.time(bench, join, workload, CSV).rowsPerSecond();
        }
    }

    private static Throughput joinFromTable(
            Bench bench, Workload workload, Engine engine, Map<String, String> properties) throws Exception {
        try (Flow flow = bench.flow()) {
            Service history = Product.tableHistory(flow, bench.sharedHistory(engine, workload));
            history.set(properties);
            return Product.time(bench, Product.join(flow, history, workload, CSV), workload, CSV);
        }
    }

    private static Timing oneRecordEach(Bench bench, Flow flow, Processor processor, Workload workload)
            throws Exception {
        Splitter splitter = Splitter.before(processor, flow, 1);
        Timing best = Timing.NONE;
        // Two more rounds than usual, as the framework's own code needs warming too.
        for (int round = 0; round < bench.rounds() + 2; round++) {
            splitter.enqueue(workload.facts(CSV), workload.factCount());
            best = best.best(Timing.ofQueue(processor, workload.factCount()));
        }
        return best;
    }

    private static double withTasks(Bench bench, Processor join, Workload workload, int tasks) throws Exception {
        int flowFiles = 8;
        join.configure("concurrentlySchedulableTaskCount", tasks);
        double seconds = bench.best(() -> {
            for (int sent = 0; sent < flowFiles; sent++) {
                join.inlet().send(workload.facts(CSV));
            }
            join.inlet().queue().await(flowFiles);
            return Timing.ofQueue(join, flowFiles).wall();
        });
        return workload.factCount() / seconds * flowFiles;
    }
}
