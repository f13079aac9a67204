package io.scd2asof.harness.benchmark;

import static io.scd2asof.harness.benchmark.Comparison.Unit.FLOWFILES_PER_SECOND;
import static io.scd2asof.harness.benchmark.Comparison.Unit.ROWS_PER_SECOND;
import static io.scd2asof.testkit.Engine.POSTGRESQL;

import io.scd2asof.harness.Flow;
import io.scd2asof.harness.Processor;
import io.scd2asof.harness.benchmark.StockProcessors.Splitter;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.Engine;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The cases that time {@code PutSCD2History}. A round is a night's load on top of the nights before. */
final class PutCases {
    private static final LocalDate FIRST_NIGHT = LocalDate.of(2030, 1, 1);
    /** By then every key has moved, and a snapshot would change nothing. */
    private static final int MOST_NIGHTS = 10;

    private static final int SMALL_LOAD = 10;

    private PutCases() {}

    /** The rival runs in PostgreSQL. In another database the product may take twice as long as it should there. */
    static List<Comparison> snapshot(Bench bench, Engine engine) throws Exception {
        Workload workload = bench.workload();
        Database ours = bench.ownHistory(engine, workload);
        Database theirs = bench.ownHistory(POSTGRESQL, workload);
        double product = 0;
        double rival = 0;
        try (Flow flow = bench.flow();
                Connection connection = theirs.connect()) {
            Processor put = put(flow, ours);
            for (int night = 1; night <= Math.min(bench.rounds() + 2, MOST_NIGHTS); night++) {
                Path snapshot = workload.snapshot(night);
                LocalDate day = FIRST_NIGHT.plusDays(night);
                int rows = workload.snapshotSize(night);
                put.stop();
                put.set(Map.of("Literal Effective Time", day));
                product = Math.max(product, rows / bench.profiled(() -> Timing.ofFile(put, snapshot)));
                rival = Math.max(rival, rows / Timing.of(() -> HistoryTable.loadWithSql(connection, snapshot, day)));
            }
        }
        if (!HistoryTable.digest(ours).equals(HistoryTable.digest(theirs))) {
            throw new IllegalStateException("PutSCD2History and the SQL load left different histories");
        }
        return List.of(new Comparison(
                "Snapshot load into " + Case.nameOf(engine),
                ROWS_PER_SECOND,
                product,
                "Set-based SQL in PostgreSQL",
                rival,
                engine == POSTGRESQL ? 2.0 : 1.0));
    }

    static List<Comparison> smallLoads(Bench bench, Engine engine) throws Exception {
        Workload large = bench.workload();
        int loads = Math.min(Timing.LISTED, large.keys() / SMALL_LOAD);
        Workload small = bench.unscaled(Shape.REFERENCE, 4 * loads * SMALL_LOAD, 0);
        double intoSmall = loadsPerSecond(bench, engine, small, loads);
        double intoLarge = loadsPerSecond(bench, engine, large, loads);
        return List.of(new Comparison(
                "Loads of ten changes into %,d versions in %s".formatted(large.versions(), Case.nameOf(engine)),
                FLOWFILES_PER_SECOND,
                intoLarge,
                "Into %,d versions".formatted(small.versions()),
                intoSmall,
                0.5));
    }

    private static double loadsPerSecond(Bench bench, Engine engine, Workload workload, int loads) throws Exception {
        Database database = bench.ownHistory(engine, workload);
        int changes = loads * SMALL_LOAD;
        int nights = bench.rounds() + 2;
        Timing best = Timing.NONE;
        try (Flow flow = bench.flow()) {
            Processor put = put(flow, database);
            Splitter splitter = Splitter.before(put, flow, SMALL_LOAD);
            for (int night = 1; night <= nights; night++) {
                String region = "Region " + night;
                String rows = IntStream.range(0, changes)
                        .mapToObj(change ->
                                Shape.customerId(change * (workload.keys() / changes)) + "," + region + ",retail\n")
                        .collect(Collectors.joining("", "customer_id,region,segment\n", ""));
                put.set(Map.of("Literal Effective Time", FIRST_NIGHT.plusDays(night)));
                splitter.enqueue(flow.file("changes.csv", rows), loads);
                best = best.best(bench.profiled(() -> Timing.ofQueue(put, loads)));
            }
        }
        List<List<String>> expected = List.of(List.of(Integer.toString(workload.versions() + nights * changes)));
        if (!database.query("SELECT COUNT(*) FROM " + HistoryTable.NAME).equals(expected)) {
            throw new IllegalStateException("PutSCD2History did not open one version for each change");
        }
        return loads / best.task();
    }

    private static Processor put(Flow flow, Database database) {
        return flow.processor(
                "PutSCD2History",
                Map.of(
                        "Database Connection Pooling Service", flow.pool(database),
                        "Table Name", HistoryTable.NAME,
                        "Input Format", "CSV",
                        "Business Key Columns", "customer_id",
                        "Surrogate Key Column", "customer_key"));
    }
}
