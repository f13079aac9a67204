package io.scd2asof.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.scd2asof.format.avro.AvroFiles;
import io.scd2asof.format.record.RecordServices;
import io.scd2asof.testing.JoinFlow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;

/** A table of text, its first row the header, in each format, written and read by libraries other than the product. */
enum Encoding {
    CSV("CSV"),
    JSON("JSON"),
    AVRO("Avro"),
    /** JSON, through NiFi's services. */
    RECORD_READER("Record Reader");

    private static final CSVFormat RFC_4180 =
            CSVFormat.RFC4180.builder().setNullString("").get();
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private final String property;

    Encoding(String property) {
        this.property = property;
    }

    JoinFlow forFacts(JoinFlow flow) {
        if (this == RECORD_READER) {
            flow.join("Record Reader", RecordServices.JSON.reader(flow.runner).getIdentifier());
            flow.join("Record Writer", RecordServices.JSON.writer(flow.runner).getIdentifier());
        }
        return flow.join("Fact Format", property);
    }

    JoinFlow forHistory(JoinFlow flow) {
        if (this == RECORD_READER) {
            flow.history(
                    "Record Reader", RecordServices.JSON.reader(flow.runner).getIdentifier());
        }
        return flow.history("History Format", property);
    }

    static List<List<String>> table(String csv) throws IOException {
        return CSV.read(csv.getBytes(UTF_8));
    }

    byte[] write(List<List<String>> table) throws IOException {
        List<String> header = table.getFirst();
        List<List<String>> rows = table.subList(1, table.size());
        return switch (this) {
            case CSV -> {
                StringBuilder text = new StringBuilder();
                new CSVPrinter(text, RFC_4180).printRecords(table);
                yield text.toString().getBytes(UTF_8);
            }
            case JSON, RECORD_READER ->
                MAPPER.writeValueAsBytes(
                        rows.stream().map(row -> object(header, row)).toList());
            case AVRO -> {
                Schema schema = AvroFiles.recordOf(header.stream()
                        .flatMap(name -> Stream.of(name, "['null','string']"))
                        .toArray(String[]::new));
                yield AvroFiles.file(
                        schema,
                        "deflate",
                        4000,
                        rows.stream()
                                .map(row -> AvroFiles.row(schema, row.toArray()))
                                .toList());
            }
        };
    }

    private static Map<String, String> object(List<String> header, List<String> row) {
        Map<String, String> object = new LinkedHashMap<>();
        header.forEach(name -> object.put(name, row.get(object.size())));
        return object;
    }

    List<List<String>> read(byte[] content) throws IOException {
        List<List<String>> table = new ArrayList<>();
        switch (this) {
            case CSV -> {
                try (CSVParser parser = CSVParser.parse(new String(content, UTF_8), RFC_4180)) {
                    parser.stream().map(CSVRecord::toList).forEach(table::add);
                }
            }
            case JSON, RECORD_READER -> {
                List<Map<String, Object>> rows =
                        MAPPER.readerForListOf(Map.class).readValue(content);
                table.add(List.copyOf(rows.getFirst().keySet()));
                rows.forEach(row -> table.add(texts(row.values().stream())));
            }
            case AVRO -> {
                List<Schema.Field> fields = AvroFiles.open(content).getSchema().getFields();
                table.add(texts(fields.stream().map(Schema.Field::name)));
                for (GenericRecord row : AvroFiles.rows(content)) {
                    table.add(texts(fields.stream().map(field -> row.get(field.pos()))));
                }
            }
        }
        return table;
    }

    private static List<String> texts(Stream<?> values) {
        return values.map(value -> Objects.toString(value, null)).toList();
    }
}
