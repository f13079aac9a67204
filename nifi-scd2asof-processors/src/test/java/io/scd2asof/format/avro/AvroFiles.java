package io.scd2asof.format.avro;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/** Avro files, written and read by Avro's own library. Schemas are typed with ' for ". */
public final class AvroFiles {
    private AvroFiles() {}

    public static Schema schema(String text) {
        return new Schema.Parser().parse(text.replace('\'', '"'));
    }

    /** A record from names and types in turn. */
    public static Schema recordOf(String... namesAndTypes) {
        List<String> fields = new ArrayList<>();
        for (int i = 0; i < namesAndTypes.length; i += 2) {
            fields.add("{'name':'%s','type':%s}".formatted(namesAndTypes[i], namesAndTypes[i + 1]));
        }
        return schema("{'type':'record','name':'Fact','fields':[" + String.join(",", fields) + "]}");
    }

    public static String logical(String base, String name) {
        return "{'type':'%s','logicalType':'%s'}".formatted(base, name);
    }

    public static GenericRecord row(Schema schema, Object... values) {
        GenericRecord record = new GenericData.Record(schema);
        for (int i = 0; i < values.length; i++) {
            record.put(i, values[i]);
        }
        return record;
    }

    public static byte[] file(GenericRecord... rows) {
        return file(rows[0].getSchema(), "null", 64_000, List.of(rows));
    }

    public static byte[] file(Schema schema, String codec, int blockBytes, Iterable<?> rows) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            writer.setCodec(codec.equals("xz") ? CodecFactory.xzCodec(0) : CodecFactory.fromString(codec));
            writer.setSyncInterval(blockBytes).setMeta("origin", "till 7").create(schema, out);
            for (Object row : rows) {
                writer.append(row);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    public static DataFileStream<GenericRecord> open(byte[] file) {
        try {
            return new DataFileStream<>(
                    new ByteArrayInputStream(file), new GenericDatumReader<>(null, null, new GenericData()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<GenericRecord> rows(byte[] file) {
        List<GenericRecord> rows = new ArrayList<>();
        open(file).forEach(rows::add);
        return rows;
    }
}
