package io.scd2asof.harness.benchmark;

import static io.scd2asof.harness.benchmark.Bench.MILLION;
import static io.scd2asof.harness.benchmark.Comparison.Unit.FLOWFILES_PER_SECOND;
import static io.scd2asof.harness.benchmark.Comparison.Unit.ROWS_PER_SECOND;
import static io.scd2asof.testkit.Engine.POSTGRESQL;

import io.scd2asof.harness.Flow;
import io.scd2asof.harness.Processor;
import io.scd2asof.harness.Service;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.Engine;
import java.util.List;
import java.util.Map;

/** The cases that time Keys On Demand, against the one stock processor that also asks the database. */
final class OnDemandCases {
    private static final String RIVAL = "LookupRecord with DatabaseRecordLookupService";
    private static final Map<String, String> ON_DEMAND = Map.of("Cache Strategy", "Keys On Demand");

    private OnDemandCases() {}

    static List<Comparison> in(Bench bench, Engine engine) throws Exception {
        return largeFlowFiles(bench, engine, MILLION, "Keys On Demand in " + Case.nameOf(engine));
    }

    static List<Comparison> pastTheHeap(Bench bench) throws Exception {
        int versions = 20 * MILLION;
        bench.startNiFi("512m");
        try {
            return largeFlowFiles(
                    bench,
                    POSTGRESQL,
                    versions,
                    "Keys On Demand, %,d versions, 512 MB heap".formatted(bench.scaled(versions)));
        } finally {
            bench.stopNiFi();
        }
    }

    static List<Comparison> smallFlowFiles(Bench bench) throws Exception {
        Workload workload = bench.workload(Shape.REFERENCE, MILLION, 10_000);
        Database database = bench.sharedHistory(POSTGRESQL, workload);
        try (Flow flow = bench.flow()) {
            Service history = Product.tableHistory(flow, database);
            history.set(ON_DEMAND);
            Timing product = JoinCases.joinOneRecordEach(bench, flow, history, workload);
            Processor lookup =
                    StockProcessors.lookupRecord(flow, StockProcessors.tableLookup(flow, workload, database));
            Timing rival = JoinCases.oneRecordEach(bench, flow, lookup, workload);
            int count = workload.factCount();
            return List.of(new Comparison(
                    "Keys On Demand, FlowFiles of one record",
                    FLOWFILES_PER_SECOND,
                    count / product.task(),
                    RIVAL,
                    count / rival.task(),
                    null));
        }
    }

    private static List<Comparison> largeFlowFiles(Bench bench, Engine engine, int versions, String path)
            throws Exception {
        Workload workload = bench.workload(Shape.REFERENCE, versions, 200_000);
        Workload fewer = bench.workload(Shape.REFERENCE, versions, 20_000);
        Database database = bench.sharedHistory(engine, workload);
        try (Flow flow = bench.flow()) {
            Rounds.Pair seconds = Product.fromTable(flow, database, workload, ON_DEMAND)
                    .against(
                            bench,
                            StockProcessors.lookUp(flow, fewer, StockProcessors.tableLookup(flow, fewer, database)));
            return List.of(new Comparison(
                    path,
                    ROWS_PER_SECOND,
                    workload.factCount() / seconds.product(),
                    RIVAL,
                    fewer.factCount() / seconds.rival(),
                    10.0));
        }
    }
}
