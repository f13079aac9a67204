package io.scd2asof.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.testkit.Await;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.DatabaseServer;
import io.scd2asof.testkit.Engine;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two nodes, each with its own cache and its own loaders, and one table. */
class ClusterIT {
    private static final String HEADER = "customer_id,region,changed_on\n";
    private static final LocalDate FIRST_DAY = LocalDate.of(2026, 6, 1);

    private static DatabaseServer server;
    private static Cluster cluster;

    @BeforeAll
    static void start() throws IOException {
        server = DatabaseServer.shared(Engine.POSTGRESQL);
        cluster = Cluster.start(2, NiFiSettings.defaults().quickStart());
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void aLoadOnOneNodeIsSeenByTheNextJoinOnTheOther() throws IOException {
        try (Flow flow = cluster.flow("load, then join")) {
            Service pool = flow.pool(Founding.database(server));
            Processor put = put(flow, pool);
            Processor join = Founding.join(flow, Founding.tableHistory(flow, pool));
            join.inlet();
            join.start();
            put.start();
            for (int round = 0; round < 4; round++) {
                LocalDate day = FIRST_DAY.plusDays(round);
                put.emptyOutputs();
                join.emptyOutputs();

                put.inlet()
                        .send(
                                cluster.nodes().get(round % 2),
                                flow.file("load.csv", HEADER + "C2,Region " + round + "," + day + "\n"));
                FlowFile loaded = put.awaitOutput().in("success");
                join.inlet()
                        .send(
                                cluster.nodes().get(1 - round % 2),
                                flow.file("facts.csv", "customer_id,txn_date\nC2," + day + "\n"));
                FlowFile joined = join.awaitOutput().in("success");

                assertThat(joined.node()).isNotEqualTo(loaded.node());
                assertThat(joined.text()).endsWith(",Region " + round + "\n");
            }
        }
    }

    /** With Splice the right table does not depend on the order in which the nodes get their turns. */
    @Test
    void balancedLoadsLeaveASoundTableForBalancedFacts() throws IOException {
        int days = 12;
        int keys = 50;
        Database database = Founding.database(server);
        database.execute("DELETE FROM dim_customer");
        try (Flow flow = cluster.flow("balanced")) {
            Service pool = flow.pool(database);
            Processor put = put(flow, pool).configure("concurrentlySchedulableTaskCount", 2);
            put.set(Map.of("Late Change Strategy", "Splice"));
            List<String> loads = new ArrayList<>();
            List<String> versions = new ArrayList<>();
            for (int day = 0; day < days; day++) {
                StringBuilder load = new StringBuilder(HEADER);
                for (int key = 0; key < keys; key++) {
                    String row = "C" + key + ",Region " + day + "," + FIRST_DAY.plusDays(day);
                    load.append(row).append('\n');
                    versions.add(row + (day == days - 1 ? ",9999-12-31,t" : "," + FIRST_DAY.plusDays(day + 1) + ",f"));
                }
                loads.add(load.toString());
            }
            Collections.shuffle(loads, new Random(5));

            runOnBothNodes(put, loads);

            assertThat(database.query("SELECT * FROM dim_customer"))
                    .map(row -> String.join(",", row))
                    .containsExactlyInAnyOrderElementsOf(versions);

            List<String> facts = IntStream.range(0, days)
                    .mapToObj(day -> "day,customer_id,txn_date\n" + day + ",C7," + FIRST_DAY.plusDays(day) + "\n")
                    .toList();
            assertThat(runOnBothNodes(Founding.join(flow, Founding.tableHistory(flow, pool)), facts))
                    .map(joined -> joined.text().lines().toList().getLast())
                    .containsExactlyInAnyOrderElementsOf(IntStream.range(0, days)
                            .mapToObj(day -> day + ",C7," + FIRST_DAY.plusDays(day) + ",Region " + day)
                            .toList());
        }
    }

    /** Queues all the input first, so that the nodes work at the same time. */
    private static List<FlowFile> runOnBothNodes(Processor processor, List<String> inputs) throws IOException {
        Queue queue = processor.inlet().queue();
        queue.balance();
        for (String input : inputs) {
            processor.inlet().send(input);
        }
        Await.until("both nodes to hold input", () -> queue.size() == inputs.size() && nodesOf(queue.flowFiles()) == 2);
        processor.start();
        Await.until("the queue to drain", () -> queue.size() == 0);
        List<FlowFile> outputs = processor.flowFiles();
        assertThat(outputs).hasSameSizeAs(inputs).allSatisfy(output -> output.in("success"));
        assertThat(nodesOf(outputs)).isEqualTo(2);
        return outputs;
    }

    private static long nodesOf(List<FlowFile> flowFiles) {
        return flowFiles.stream().map(FlowFile::node).distinct().count();
    }

    private static Processor put(Flow flow, Service pool) throws IOException {
        Processor put = flow.processor(
                "PutSCD2History",
                Map.of(
                        "Database Connection Pooling Service",
                        pool,
                        "Table Name",
                        "dim_customer",
                        "Input Format",
                        "CSV",
                        "Business Key Columns",
                        "customer_id",
                        "Effective Time Column",
                        "changed_on"));
        put.inlet();
        return put;
    }
}
