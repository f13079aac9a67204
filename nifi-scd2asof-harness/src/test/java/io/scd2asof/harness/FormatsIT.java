package io.scd2asof.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each format once, which shows that its libraries load from the NAR and that NiFi's proxies do not get in its way. */
class FormatsIT {
    @Test
    void json() throws IOException {
        try (Flow flow = NiFi.shared().flow("json")) {
            FlowFile joined = join(flow, Map.of("Fact Format", "JSON")).process("""
                    {"customer_id":"C1","txn_date":"2026-03-15","amount":1.10}
                    {"customer_id":"C9","txn_date":"2026-03-15","amount":12345678901234567890.5}
                    """);

            assertThat(joined.in("success").text()).isEqualTo("""
                    {"customer_id":"C1","txn_date":"2026-03-15","amount":1.10,"region":"West"}
                    {"customer_id":"C9","txn_date":"2026-03-15","amount":12345678901234567890.5,"region":null}
                    """);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2"})
    void avro(String codec) throws IOException {
        Schema schema = SchemaBuilder.record("sale")
                .fields()
                .requiredString("customer_id")
                .name("txn_date")
                .type(LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT)))
                .noDefault()
                .endRecord();
        try (Flow flow = NiFi.shared().flow("avro")) {
            Path facts = flow.folder().resolve("facts.avro");
            try (DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
                out.setCodec(CodecFactory.fromString(codec)).create(schema, facts.toFile());
                for (String day : new String[] {"2026-03-31", "2026-04-01"}) {
                    out.append(new GenericRecordBuilder(schema)
                            .set("customer_id", "C1")
                            .set("txn_date", (int) LocalDate.parse(day).toEpochDay())
                            .build());
                }
            }

            FlowFile joined =
                    join(flow, Map.of("Fact Format", "Avro")).process(facts).in("success");

            try (DataFileStream<GenericRecord> rows = new DataFileStream<>(joined.open(), new GenericDatumReader<>())) {
                assertThat(rows.getSchema().getName()).isEqualTo("sale");
                assertThat((Iterable<GenericRecord>) rows)
                        .map(row -> row.get("region").toString())
                        .containsExactly("West", "Central");
            }
        }
    }

    @Test
    void recordReader() throws IOException {
        try (Flow flow = NiFi.shared().flow("records")) {
            Processor join = join(
                    flow,
                    Map.of(
                            "Fact Format", "Record Reader",
                            "Record Reader",
                                    flow.service("JsonTreeReader", Map.of()).enable(),
                            "Record Writer",
                                    flow.service("CSVRecordSetWriter", Map.of()).enable()));

            FlowFile joined = join.process("""
                    [{"customer_id": "C9", "txn_date": "2026-03-15"}, {"customer_id": "C1", "txn_date": "2026-04-01"}]
                    """);

            assertThat(joined.in("success").text())
                    .isEqualTo("customer_id,txn_date,region\nC9,2026-03-15,\nC1,2026-04-01,Central\n");
        }
    }

    /** The reader runs in the service's own thread, and infers its schema from a stream longer than NiFi's mark. */
    @Test
    void historyThroughARecordReader() throws IOException {
        StringBuilder history = new StringBuilder("customer_id,region,valid_from,valid_to\n");
        for (int key = 60_000; key > 0; key--) {
            history.append("C" + key + ",Region " + key + ",2026-01-01,9999-12-31\n");
        }
        try (Flow flow = NiFi.shared().flow("record history")) {
            Service service = Founding.fileHistory(flow, flow.file("history.csv", history.toString()));
            service.set(Map.of(
                    "History Format",
                    "Record Reader",
                    "Record Reader",
                    flow.service("CSVReader", Map.of()).enable()));

            FlowFile joined = Founding.join(flow, service).process("customer_id,txn_date\nC1,2026-03-15\n");

            assertThat(joined.in("success").text()).endsWith("C1,2026-03-15,Region 1\n");
        }
    }

    private static Processor join(Flow flow, Map<String, ?> format) {
        Processor join = Founding.join(flow, Founding.fileHistory(flow, Founding.HISTORY));
        join.set(format);
        return join;
    }
}
