package io.scd2asof.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.testkit.Await;
import io.scd2asof.testkit.DatabaseServer;
import io.scd2asof.testkit.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The harness itself, with NiFi's own components. */
class HarnessIT {
    @Test
    void runsAFlowAndReportsOnIt() throws IOException {
        try (Flow flow = NiFi.shared().flow("convert")) {
            Processor convert = flow.processor(
                    "ConvertRecord",
                    Map.of(
                            "Record Reader", flow.service("CSVReader", Map.of()).enable(),
                            "Record Writer",
                                    flow.service(
                                                    "JsonRecordSetWriter",
                                                    Map.of("Output Grouping", "One Line Per Object"))
                                            .enable()));

            FlowFile converted = convert.process("a\n1\n2\n").in("success");
            assertThat(converted.text()).isEqualTo("{\"a\":1}\n{\"a\":2}");
            assertThat(converted.attributes()).containsEntry("record.count", "2");
            Await.until("the task's end", () -> convert.taskTime().isPositive());
            assertThat(convert.counters()).containsEntry("Records Processed", 2L);
            assertThat(convert.provenance()).isNotEmpty();

            assertThat(convert.process("a\n\"1\n").relationship()).isEqualTo("failure");
            assertThat(convert.errors()).isNotEmpty();
        }
    }

    @Test
    void verifiesAService() throws IOException {
        try (Flow flow = NiFi.shared().flow("verify")) {
            Service pool = flow.pool(DatabaseServer.shared(Engine.POSTGRESQL).createDatabase());
            pool.disable();
            assertThat(pool.verify()).isNotEmpty().noneMatch(Component.VerifyStep::failed);
            pool.set(Map.of("Password", "another"));
            assertThat(pool.verify()).anyMatch(Component.VerifyStep::failed);
        }
    }

    @Test
    void uploadsADefinitionAndSetsItsParameters() throws IOException {
        try (Flow flow = NiFi.shared().flow("upload")) {
            Flow original = flow.group("greeting");
            original.parameters(Map.of("word", "hello"));
            original.processor("GenerateFlowFile", Map.of("Custom Text", "#{word}"))
                    .configure("schedulingPeriod", "1 hour")
                    .connectOutputs();
            Path definition = flow.file("greeting.json", original.definition().toString());

            Flow copy = flow.upload(definition);
            copy.parameters(Map.of("word", "goodbye"));
            copy.start();

            Queue greetings = copy.queue(copy.processorNamed("GenerateFlowFile"), "success");
            assertThat(greetings.await(1).flowFiles().getFirst().text()).isEqualTo("goodbye");
        }
    }
}
