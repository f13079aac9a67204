package io.scd2asof.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.harness.Component.VerifyStep;
import io.scd2asof.testkit.Await;
import io.scd2asof.testkit.DatabaseServer;
import io.scd2asof.testkit.Engine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JoinIT {
    @Test
    void joinsTheFoundingExampleAndAccountsForEachRow() throws IOException {
        try (Flow flow = NiFi.shared().flow("founding")) {
            Processor join = Founding.join(flow, Founding.fileHistory(flow, Founding.HISTORY));

            FlowFile joined = join.process(Founding.FACTS).in("success");

            assertThat(joined.text()).isEqualTo(Founding.JOINED);
            assertThat(joined.attributes())
                    .containsAllEntriesOf(Map.of(
                            "record.count",
                            "4",
                            "mime.type",
                            "text/csv",
                            "scd2.count.matched",
                            "3",
                            "scd2.count.unknown-key",
                            "1"));
            join.stop();
            assertThat(join.counters()).containsEntry("Records Processed", 4L);
            assertThat(join.provenance()).isNotEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void joinsATableAtALiteralDateFromAParameter(Engine engine) throws IOException {
        try (Flow flow = NiFi.shared().flow("literal")) {
            flow.parameters(Map.of("day", "2026-03-31"));
            Service history = Founding.tableHistory(flow, flow.pool(Founding.database(DatabaseServer.shared(engine))));
            Processor join = flow.processor(
                    "JoinSCD2AsOf",
                    Map.of(
                            "History Service",
                            history.enable(),
                            "Fact Format",
                            "CSV",
                            "Literal As-Of Date",
                            "#{day}",
                            "Carry Columns",
                            "region"));

            assertThat(join.process(Founding.FACTS).in("success").text())
                    .isEqualTo(Founding.JOINED.replace("Central", "West"));
        }
    }

    /** Keys On Demand then reads each FlowFile twice at once, which a session allows only with care. */
    @Test
    void queuedFlowFilesShareTheirQueriesAndABrokenOneFailsAlone() throws IOException {
        try (Flow flow = NiFi.shared().flow("on demand")) {
            Service history =
                    Founding.tableHistory(flow, flow.pool(Founding.database(DatabaseServer.shared(Engine.POSTGRESQL))));
            history.set(Map.of("Cache Strategy", "Keys On Demand"));
            Processor join = Founding.join(flow, history);
            String header = "txn_id,customer_id,txn_date";
            List<String> expected = new ArrayList<>();
            for (int size : List.of(1, 3000, 1, 9000, 2)) {
                String unknown = IntStream.range(0, size)
                        .mapToObj(row -> "T" + row + ",N" + size + "-" + row + ",2026-05-10\n")
                        .collect(Collectors.joining());
                String broken = header + "\n" + unknown + "T0,C2\n";
                join.inlet().send(header + "\n" + unknown + "T0,C2,2026-05-10\n");
                join.inlet().send(broken);
                expected.add(
                        "success " + header + ",region\n" + unknown.replace("\n", ",\n") + "T0,C2,2026-05-10,East\n");
                expected.add("failure " + broken);
            }
            join.inlet().queue().await(expected.size());
            join.connectOutputs().start();

            Await.until("every FlowFile", () -> join.flowFiles().size() == expected.size());
            assertThat(join.flowFiles())
                    .map(output -> output.relationship() + " " + output.text())
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void badInputGoesToFailureUntouchedAndNamesTheCause() throws IOException {
        try (Flow flow = NiFi.shared().flow("failure")) {
            String facts = "txn_id,customer_id,txn_date\nT1,C1,2026-03-15\nT2,C1,1/4/26\n";

            FlowFile failed = Founding.join(flow, Founding.fileHistory(flow, Founding.HISTORY))
                    .process(facts)
                    .in("failure");

            assertThat(failed.text()).isEqualTo(facts);
            assertThat(failed.attributes().get("scd2.error")).contains("txn_date", "1/4/26", "Time Format");
        }
    }

    @Test
    void verifyListsATablesColumnsAndNamesAMissingTable() throws IOException {
        try (Flow flow = NiFi.shared().flow("verify table")) {
            Service history =
                    Founding.tableHistory(flow, flow.pool(Founding.database(DatabaseServer.shared(Engine.POSTGRESQL))));
            assertThat(history.verify())
                    .noneMatch(VerifyStep::failed)
                    .anySatisfy(step -> assertThat(step.explanation()).contains("customer_id", "region", "is_current"));

            history.set(Map.of("Table Name", "dim_costumer"));
            assertThat(failures(history.verify())).contains("dim_costumer");
        }
    }

    @Test
    void verifyShowsAnOverlapInAFile() throws IOException {
        try (Flow flow = NiFi.shared().flow("verify file")) {
            Service history = Founding.fileHistory(flow, flow.file("history.csv", """
                    customer_id,region,valid_from,valid_to
                    C7,West,2026-01-01,2026-03-01
                    C7,East,2026-02-01,
                    """));

            assertThat(failures(history.verify()))
                    .containsIgnoringCase("overlap")
                    .contains("C7", "2026-02-01");
        }
    }

    @Test
    void verifyChecksTheJoinsColumnsAgainstTheHistory() throws IOException {
        try (Flow flow = NiFi.shared().flow("verify join")) {
            Processor join = Founding.join(flow, Founding.fileHistory(flow, Founding.HISTORY));
            join.inlet();
            assertThat(join.connectOutputs().verify()).hasSizeGreaterThan(1).noneMatch(VerifyStep::failed);

            join.set(Map.of("Carry Columns", "territory"));
            assertThat(failures(join.verify())).contains("territory", "region");
        }
    }

    private static String failures(List<VerifyStep> steps) {
        return steps.stream().filter(VerifyStep::failed).toList().toString();
    }
}
