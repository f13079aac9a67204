package io.scd2asof.harness.benchmark;

import static io.scd2asof.harness.benchmark.Bench.MILLION;
import static io.scd2asof.harness.benchmark.Comparison.Unit.BYTES_PER_VERSION;
import static io.scd2asof.harness.benchmark.Comparison.Unit.ROWS_PER_SECOND;
import static io.scd2asof.harness.benchmark.Comparison.Unit.SECONDS;
import static io.scd2asof.harness.benchmark.FileFormat.CSV;

import io.scd2asof.harness.Flow;
import io.scd2asof.harness.NiFi;
import io.scd2asof.harness.Processor;
import io.scd2asof.harness.Service;
import io.scd2asof.testkit.Await;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.Engine;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The cases about the cached history: the time to load it and the memory that it takes. */
final class CacheCases {
    /** What a history service logs after each load. */
    private record Load(long versions, long millis, long bytes) {
        private static final Pattern LINE =
                Pattern.compile("Read (\\d+) versions of \\d+ keys in (\\d+) ms; the cache holds (\\d+) bytes");

        static List<Load> all(NiFi nifi) {
            return LINE.matcher(nifi.log())
                    .results()
                    .map(line -> new Load(
                            Long.parseLong(line.group(1)),
                            Long.parseLong(line.group(2)),
                            Long.parseLong(line.group(3))))
                    .toList();
        }
    }

    private static final String BARE_SCAN = "A bare JDBC scan";

    private CacheCases() {}

    static List<Comparison> readFile(Bench bench) throws Exception {
        Workload workload = bench.workload();
        try (Flow flow = bench.flow();
                DuckDb duckDb = new DuckDb(bench, workload)) {
            Service history = Product.fileHistory(flow, workload);
            return List.of(read(bench, "a CSV file", history, DuckDb.NAME, duckDb::loadHistory, 1.5));
        }
    }

    static List<Comparison> readTable(Bench bench, Engine engine) throws Exception {
        Workload workload = bench.workload();
        Database database = bench.sharedHistory(engine, workload);
        try (Flow flow = bench.flow()) {
            Service history = Product.tableHistory(flow, database);
            Callable<Double> scan = () -> Timing.of(() -> HistoryTable.scan(database));
            String name = Case.nameOf(engine);
            Comparison withChecksum = read(bench, name, history, BARE_SCAN, scan, 1.3);
            history.set(Map.of("Change Query", "SELECT MAX(customer_key) FROM " + HistoryTable.NAME));
            return List.of(withChecksum, read(bench, name + ", with a Change Query", history, BARE_SCAN, scan, null));
        }
    }

    static List<Comparison> memory(Bench bench) throws Exception {
        Workload workload = bench.workload();
        double measured = heapPerVersion(bench, workload);
        double reported = (double) Load.all(bench.nifi()).getLast().bytes() / workload.versions();
        return List.of(
                new Comparison(
                        "Memory", BYTES_PER_VERSION, measured, "A map of TreeMaps", treeMapsPerVersion(workload), 0.25),
                new Comparison("Memory", BYTES_PER_VERSION, measured, "The budget", 70, 1.0),
                new Comparison("Memory", BYTES_PER_VERSION, measured, "What the service logs", reported, null));
    }

    /** "About flat" is taken as within a half again of the reference. */
    static List<Comparison> tenTimes(Bench bench) throws Exception {
        Workload large = bench.workload(Shape.REFERENCE, 10 * MILLION, 10 * MILLION);
        Rounds.Pair seconds;
        try (Flow flow = bench.flow()) {
            seconds = Product.fromFile(flow, large, CSV).against(bench, Product.reference(flow, bench));
        }
        double speed = large.factCount() / seconds.product();
        double reference = bench.workload().factCount() / seconds.rival();
        String path = "Ten times the versions and facts";
        return List.of(
                new Comparison(path, ROWS_PER_SECOND, speed, "The reference", reference, 0.67),
                new Comparison(
                        path,
                        BYTES_PER_VERSION,
                        heapPerVersion(bench, large),
                        "The reference",
                        heapPerVersion(bench, bench.workload()),
                        1.5));
    }

    private static Comparison read(
            Bench bench,
            String source,
            Service history,
            String rivalName,
            Callable<Double> rival,
            @Nullable Double target)
            throws Exception {
        int versions = bench.workload().versions();
        Rounds.Pair seconds = bench.profiled(() ->
                bench.rounds().alternate(() -> loadSeconds(bench.nifi(), history, versions), rival));
        return new Comparison(
                "Reading the history from " + source, SECONDS, seconds.product(), rivalName, seconds.rival(), target);
    }

    private static double loadSeconds(NiFi nifi, Service history, int versions) {
        int earlier = Load.all(nifi).size();
        history.enable();
        Await.until("the history to load", () -> Load.all(nifi).size() > earlier);
        history.disable();
        Load load = Load.all(nifi).getLast();
        if (load.versions() != versions) {
            throw new IllegalStateException("The service read %d of %d versions".formatted(load.versions(), versions));
        }
        return load.millis() / 1e3;
    }

    /** The live heap that a join in use has more than one on a tiny history, so that whatever it caches on the side counts. */
    private static double heapPerVersion(Bench bench, Workload workload) throws Exception {
        Workload tiny = bench.unscaled(Shape.REFERENCE, 28, 100);
        long without = liveHeapWhileJoining(bench, tiny);
        return (double) (liveHeapWhileJoining(bench, workload) - without) / (workload.versions() - tiny.versions());
    }

    private static long liveHeapWhileJoining(Bench bench, Workload workload) throws IOException {
        try (Flow flow = bench.flow()) {
            Processor join = Product.join(flow, Product.fileHistory(flow, workload), workload, CSV);
            Timing.ofFile(join, workload.facts(CSV));
            return bench.nifi().liveHeap();
        }
    }

    private static double treeMapsPerVersion(Workload workload) throws IOException {
        long without = liveHeap();
        Map<String, TreeMap<LocalDate, Object[]>> history = new HashMap<>();
        CSV.read(
                Files.newInputStream(workload.history()),
                row -> history.computeIfAbsent(row.apply("customer_id"), key -> new TreeMap<>())
                        .put(LocalDate.parse(row.apply("valid_from")), new Object[] {
                            Long.valueOf(row.apply("customer_key")),
                            row.apply("region"),
                            row.apply("segment"),
                            LocalDate.parse(row.apply("valid_to"))
                        }));
        try {
            return (double) (liveHeap() - without) / workload.versions();
        } finally {
            Reference.reachabilityFence(history);
        }
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
