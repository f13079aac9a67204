package io.scd2asof.format;

import static io.scd2asof.format.Encoding.table;
import static io.scd2asof.format.avro.AvroFiles.logical;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.format.avro.AvroFiles;
import io.scd2asof.format.record.RecordServices;
import io.scd2asof.testing.JoinFlow;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Typed histories carried into each format. The first fact misses, which must not change the types. */
class CarriedTypesTest {
    private static final Schema TYPED = AvroFiles.recordOf(
            "id", "'long'",
            "valid_from", logical("int", "date"),
            "valid_to", logical("long", "local-timestamp-micros"),
            "price", "{'type':'bytes','logicalType':'decimal','precision':30,'scale':2}",
            "rate", "'double'",
            "active", "'boolean'",
            "seen", logical("long", "timestamp-micros"),
            "zip", "'string'");
    private static final GenericRecord VERSION = AvroFiles.row(
            TYPED,
            7L,
            20_454,
            253_402_300_799_999_999L,
            ByteBuffer.wrap(new BigInteger("1234567890123456789010").toByteArray()),
            0.1,
            true,
            1L,
            "007");
    private static final String CARRIED = "valid_from,valid_to,price,rate,active,seen,zip";

    @TempDir
    Path folder;

    private JoinFlow flow;

    @AfterEach
    void tearDown() {
        flow.close();
    }

    private void history(Encoding encoding, byte[] content, String carried) throws IOException {
        flow = encoding.forHistory(JoinFlow.ofFile(Files.write(folder.resolve("history"), content)))
                .roles("id", "day", carried);
    }

    private byte[] join(Encoding encoding) throws IOException {
        byte[] facts = encoding.write(table("id,day\n8,2300-01-01\n007,2300-01-01\n"));
        return flow.send(facts, Map.of()).output("success").getData();
    }

    private byte[] joinTyped(Encoding encoding) throws IOException {
        history(Encoding.AVRO, AvroFiles.file(VERSION), CARRIED);
        encoding.forFacts(flow);
        return join(encoding);
    }

    @Test
    void csv() throws IOException {
        assertThat(joinTyped(Encoding.CSV))
                .asString(UTF_8)
                .endsWith(
                        "8,2300-01-01,,,,,,,\r\n007,2300-01-01,2026-01-01,"
                                + "9999-12-31T23:59:59.999999,12345678901234567890.10,0.1,true,1970-01-01T00:00:00.000001Z,007\r\n");
    }

    @Test
    void json() throws IOException {
        assertThat(joinTyped(Encoding.JSON)).asString(UTF_8).endsWith("""
                "zip":null},{"id":"007","day":"2300-01-01","valid_from":"2026-01-01",\
                "valid_to":"9999-12-31T23:59:59.999999","price":12345678901234567890.10,"rate":0.1,"active":true,\
                "seen":"1970-01-01T00:00:00.000001Z","zip":"007"}]""");
    }

    @Test
    void avro() throws IOException {
        GenericRecord joined = AvroFiles.rows(joinTyped(Encoding.AVRO)).getLast();
        for (String name : CARRIED.split(",")) {
            assertThat(joined.getSchema().getField(name).schema().getTypes())
                    .containsExactly(
                            Schema.create(Schema.Type.NULL),
                            TYPED.getField(name).schema());
            assertThat(joined.get(name)).hasToString(VERSION.get(name).toString());
        }
        assertThat(joined.get("price")).isEqualTo(VERSION.get("price"));
    }

    @Test
    void records() throws IOException {
        history(Encoding.AVRO, AvroFiles.file(VERSION), CARRIED.replace(",seen", ""));
        String[] formats = {"Date Format", "yyyy-MM-dd", "Timestamp Format", "yyyy-MM-dd HH:mm:ss.SSSSSS"};
        Encoding.RECORD_READER
                .forFacts(flow)
                .join(
                        "Record Writer",
                        RecordServices.JSON.writer(flow.runner, formats).getIdentifier());
        assertThat(join(Encoding.RECORD_READER)).asString(UTF_8).endsWith("""
                "zip":null},{"id":"007","day":"2300-01-01","valid_from":"2026-01-01",\
                "valid_to":"9999-12-31 23:59:59.999999","price":12345678901234567890.10,"rate":0.1,"active":true,\
                "zip":"007"}]""");
    }

    @Test
    void aJsonHistoryHasTheTypesOfAllItsValues() throws IOException {
        String history = """
                {"id":6,"valid_from":"2026-01-01","valid_to":null,"n":1,"price":2}
                {"id":7,"valid_from":"2026-01-01","n":3,"price":0.125,"tags":[ "a", {"b":1} ]}
                """;
        history(Encoding.JSON, history.getBytes(UTF_8), "n,price,tags");
        Encoding.JSON.forFacts(flow);
        assertThat(join(Encoding.JSON))
                .asString(UTF_8)
                .endsWith("\"n\":3,\"price\":0.125,\"tags\":[\"a\",{\"b\":1}]}]");
        Encoding.AVRO.forFacts(flow);
        assertThat(AvroFiles.open(join(Encoding.AVRO)).getSchema().toString())
                .contains("[\"null\",\"long\"]", "\"precision\":38,\"scale\":3");
    }

    @Test
    void aJsonKeyColumnThatTurnsToTextLateIsTextThroughout() throws IOException {
        StringBuilder history = new StringBuilder();
        for (int id = 0; id < 2000; id++) {
            history.append("{\"id\":%d,\"valid_from\":\"2026-01-01\",\"valid_to\":null,\"n\":%<d}\n".formatted(id));
        }
        history.append("{\"id\":\"007\",\"valid_from\":\"2026-01-01\",\"n\":-1}");
        history(Encoding.JSON, history.toString().getBytes(UTF_8), "n");
        assertThat(join(Encoding.CSV)).asString(UTF_8).endsWith("8,2300-01-01,8\r\n007,2300-01-01,-1\r\n");
    }
}
