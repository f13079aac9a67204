package io.scd2asof.format.avro;

import static io.scd2asof.format.avro.AvroFiles.file;
import static io.scd2asof.format.avro.AvroFiles.logical;
import static io.scd2asof.format.avro.AvroFiles.recordOf;
import static io.scd2asof.format.avro.AvroFiles.row;
import static io.scd2asof.format.avro.AvroFiles.schema;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.scd2asof.format.Format;
import io.scd2asof.format.Pass;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.DataException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.RandomData;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AvroFormatTest {
    private static final Format AVRO = new AvroFormat();
    private static final Schema SIMPLE = recordOf("id", "'string'");
    private static final byte[] ONE_ROW = file(row(SIMPLE, "C1"));
    private static final Schema RICH = schema("""
            {'type':'record','name':'Sale','namespace':'shop','doc':'Ventes é','aliases':['Old'],'owner':{'team':7},
             'fields':[
              {'name':'flag','type':'boolean','doc':'A flag','default':true,'pii':false},
              {'name':'numbers','type':{'type':'array','items':['null','int','long','float','double']}},
              {'name':'tags','type':{'type':'map','values':'bytes'}},
              {'name':'id','type':'string','aliases':['key']},
              {'name':'hash','type':{'type':'fixed','name':'Hash','size':5}},
              {'name':'kind','type':{'type':'enum','name':'Kind','symbols':['A','B']}},
              {'name':'chain','type':{'type':'record','name':'Link','fields':[{'name':'next','type':['null','Link']}]}}
            ]}""");

    private static List<Object> randomRows(int count) {
        List<Object> rows = new ArrayList<>();
        new RandomData(RICH, count, 1).forEach(rows::add);
        return rows;
    }

    private static void assertRefused(Pass pass, byte[] file, String... message) {
        assertThatThrownBy(() -> pass.over(file))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll(message);
    }

    @ParameterizedTest
    @CsvSource({"null,32", "null,900000", "deflate,9000", "snappy,9000", "bzip2,90000", "xz,90000", "zstandard,9000"})
    void removingTheAddedFieldsGivesBackEachRecordsBytes(String codec, int blockBytes) throws IOException {
        List<Object> rows = randomRows(3000);
        Pass pass = Pass.selecting(AVRO, "ID")
                .adding("n", ColumnType.of(Kind.LONG), row -> row % 5 == 0 ? null : Integer.toString(-row))
                .keeping(row -> row % 7 != 0)
                .over(file(RICH, codec, blockBytes, rows));

        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        var encoder = EncoderFactory.get().directBinaryEncoder(expected, null);
        for (int row = 0; row < rows.size(); row++) {
            assertThat(pass.column().get(row))
                    .isEqualTo(((GenericRecord) rows.get(row)).get("id").toString());
            if (row % 7 != 0) {
                new GenericDatumWriter<>(RICH).write(rows.get(row), encoder);
                new GenericDatumWriter<>(schema("['null','long']")).write(row % 5 == 0 ? null : (long) -row, encoder);
            }
        }
        ByteArrayOutputStream actual = new ByteArrayOutputStream();
        DataFileStream<GenericRecord> output = AvroFiles.open(pass.bytes());
        while (output.hasNext()) {
            ByteBuffer block = output.nextBlock();
            byte[] bytes = new byte[block.remaining()];
            block.get(bytes);
            actual.write(bytes);
        }
        assertThat(actual.toByteArray()).isEqualTo(expected.toByteArray());
        assertThat(AvroFiles.rows(pass.bytes())).hasSize(2571);
        assertThat(output.getMetaString("avro.codec")).isEqualTo(codec);
        assertThat(pass.batches.getFirst()).isEqualTo(1024);
    }

    @Test
    void keepsTheSchemaAndMetadataEvenWithNoRows() {
        Pass pass = Pass.selecting(AVRO, "id").adding("region", "W").over(file(RICH, "null", 64, List.of()));
        DataFileStream<GenericRecord> output = AvroFiles.open(pass.bytes());
        String added = ",{\"name\":\"region\",\"type\":[\"null\",\"string\"],\"default\":null}";
        assertThat(output.getMetaString("avro.schema")).contains(added);
        assertThat(output.getMetaString("avro.schema").replace(added, "")).isEqualTo(RICH.toString());
        assertThat(output.getMetaString("origin")).isEqualTo("till 7");
        assertThat(output.hasNext()).isFalse();
        assertThat(pass.attributes).containsEntry("mime.type", "application/avro-binary");
    }

    static Stream<Arguments> values() {
        String decimal = "{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}";
        String uuid = "{'type':'fixed','name':'U','size':16,'logicalType':'uuid'}";
        ByteBuffer big = new Conversions.BigDecimalConversion().toBytes(new BigDecimal("1.500"), null, null);
        return Stream.of(
                arguments("['null','int']", -7, "int", "-7"),
                arguments("['string','null']", null, "text", null),
                arguments("['int','long']", 7, "long", "7"),
                arguments("['long','double']", 1.5, "decimal", "1.5"),
                arguments("['long','string']", "é", "text", "é"),
                arguments("'float'", 1.1f, "float", "1.1"),
                arguments("'boolean'", true, "boolean", "true"),
                arguments("'bytes'", ByteBuffer.wrap(new byte[] {-1, 0}), "binary", "/wA="),
                arguments(decimal, ByteBuffer.wrap(new byte[] {-110}), "decimal(9,2)", "-1.10"),
                arguments(logical("bytes", "big-decimal"), big, "decimal", "1.500"),
                arguments(
                        uuid,
                        new GenericData.Fixed(schema(uuid), "0123456789abcdef".getBytes(UTF_8)),
                        "uuid",
                        "30313233-3435-3637-3839-616263646566"),
                arguments(logical("int", "date"), -1, "date", "1969-12-31"),
                arguments(logical("int", "time-millis"), 1, "time", "00:00:00.001"),
                arguments(logical("long", "timestamp-millis"), Long.MAX_VALUE, "timestamp with zone", "infinity"),
                arguments(
                        logical("long", "timestamp-micros"), 1L, "timestamp with zone", "1970-01-01T00:00:00.000001Z"),
                arguments(
                        logical("long", "timestamp-nanos"), -1L, "timestamp with zone", "1969-12-31T23:59:59.999999Z"),
                arguments(logical("long", "local-timestamp-millis"), 1L, "timestamp", "1970-01-01T00:00:00.001"),
                arguments(logical("long", "local-timestamp-nanos"), 1000L, "timestamp", "1970-01-01T00:00:00.000001"),
                arguments(logical("long", "unheard-of"), 5L, "long", "5"),
                arguments(
                        "{'type':'map','values':{'type':'array','items':['null'," + logical("int", "date") + "]}}",
                        Map.of("a\"", Arrays.asList(0, null)),
                        "json",
                        "{\"a\\\"\":[\"1970-01-01\",null]}"));
    }

    @ParameterizedTest
    @MethodSource("values")
    void readsEachType(String avroType, Object value, String type, String text) {
        Pass pass = Pass.selectingAll(AVRO).over(file(row(recordOf("v", avroType), value)));
        assertThat(pass.types).containsEntry("v", type);
        assertThat(pass.column()).containsExactly(text);
    }

    @ParameterizedTest
    @CsvSource({
        "TEXT,é,string",
        "BOOLEAN,false,boolean",
        "INT,-2147483648,int",
        "LONG,-9223372036854775808,long",
        "FLOAT,1.1,float",
        "DOUBLE,NaN,double",
        "DECIMAL,-1.000000000000000001,decimal",
        "DATE,0001-01-01,date",
        "DATE,infinity,date",
        "TIMESTAMP,9999-12-31T23:59:59.999999,local-timestamp-micros",
        "TIMESTAMP,-infinity,local-timestamp-micros",
        "INSTANT,1969-12-31T23:59:59.000001Z,timestamp-micros",
        "TIME,23:59:59.999999,time-micros",
        "UUID,30313233-3435-3637-3839-616263646566,uuid",
        "BINARY,/wA=,bytes"
    })
    void writesEachTypeExactly(Kind kind, String value, String avroType) {
        byte[] output = Pass.selecting(AVRO, "id")
                .adding("v", ColumnType.of(kind), value)
                .over(ONE_ROW)
                .bytes();
        Schema type = AvroFiles.rows(output)
                .getFirst()
                .getSchema()
                .getField("v")
                .schema()
                .getTypes()
                .get(1);
        assertThat(
                        type.getLogicalType() == null
                                ? type.getName()
                                : type.getLogicalType().getName())
                .isEqualTo(avroType);
        assertThat(Pass.selecting(AVRO, "v").over(output).column()).containsExactly(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.005", "1000", "NaN"})
    void neverRoundsADecimal(String value) {
        Pass pass = Pass.selecting(AVRO, "id").adding("v", ColumnType.decimal(5, 2), value);
        assertRefused(pass, ONE_ROW, "row 1", "'v'", value, "decimal(5,2)");
    }

    @Test
    void reachesThroughUnionsRecordsAndMaps() {
        Schema schema = recordOf(
                "c",
                "['null','string',{'type':'record','name':'C','fields':[{'name':'x','type':'double'},"
                        + "{'name':'Ids','type':{'type':'map','values':'long'}}]}]",
                "after",
                "'int'");
        Schema inner = schema.getField("c").schema().getTypes().get(2);
        byte[] file = file(
                row(schema, row(inner, 1.0, Map.of("a", 1L, "crm", 2L, "z", 3L)), 1),
                row(schema, row(inner, 1.0, Map.of()), 2),
                row(schema, "text", 3),
                row(schema, null, 4));
        Pass pass = Pass.selecting(AVRO, "/c/ids/crm", "after", "/AFTER").over(file);
        assertThat(pass.values).containsOnlyKeys("/c/ids/crm", "after");
        assertThat(pass.column()).containsExactly("2", null, null, null);
        assertThat(pass.values.get("after")).containsExactly("1", "2", "3", "4");
        assertRefused(Pass.selecting(AVRO, "/c/id"), file, "no column '/c/id'", "'c', 'after', '/c/x', '/c/Ids'");
    }

    @Test
    void refusesFieldsThatTheSchemaCannotTake() {
        byte[] rich = file(RICH, "null", 64, List.of());
        assertRefused(Pass.selecting(AVRO, "id").adding("Sales Region", "W"), rich, "Avro cannot hold", "Sales Region");
        assertRefused(Pass.selecting(AVRO, "id").adding("FLAG", "W"), rich, "'FLAG' has the name of another");
        assertRefused(Pass.selecting(AVRO, "id").adding("key", "W"), rich, "'key' has the name of another");
        byte[] recursive = file(row(recordOf("id", "'int'", "parent", "['null','Fact']"), 1, null));
        assertRefused(Pass.selecting(AVRO, "id").adding("r", "W"), recursive, "its own type", "'parent'");
    }

    @Test
    void refusesWhatIsNotAFileOfRecords() {
        assertRefused(Pass.selecting(AVRO, "id"), "id\n1\n".getBytes(UTF_8), "not an Avro file");
        assertRefused(Pass.selecting(AVRO, "id"), file(schema("'int'"), "null", 64, List.of(1)), "must be a record");
        assertRefused(Pass.selecting(AVRO, "id"), file(row(SIMPLE, new Utf8(new byte[] {-1}))), "row 1", "not UTF-8");
    }

    @Test
    void refusesAFileCutAnywhereButBetweenBlocks() {
        byte[] whole = file(row(SIMPLE, "C1"), row(SIMPLE, "C2"));
        int header = file(SIMPLE, "null", 64, List.of()).length;
        for (int length = 0; length < whole.length; length++) {
            if (length != header) {
                assertRefused(Pass.selecting(AVRO, "id"), Arrays.copyOf(whole, length), "Avro");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "bzip2", "xz", "zstandard"})
    void damageIsNeverAnythingWorseThanARefusal(String codec) {
        byte[] whole = file(RICH, codec, 2000, randomRows(12));
        Random random = new Random(2);
        int refused = 0;
        for (int round = 0; round < 400; round++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(whole.length)] = (byte) random.nextInt();
            Throwable failure =
                    catchThrowable(() -> Pass.selectingAll(AVRO, "id").over(damaged));
            if (failure != null) {
                assertThat(failure).isInstanceOf(DataException.class);
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard"})
    void refusesABlockPastTheLimit(String codec) {
        Schema schema = recordOf("id", "'bytes'");
        byte[] file = file(schema, codec, 64, List.of(row(schema, ByteBuffer.allocate(Container.LARGEST_BLOCK))));
        assertRefused(Pass.selecting(AVRO, "id"), file, "over 64 MB");
    }

    @Test
    void refusesRecordsNestedPastTheLimit() {
        Schema schema = recordOf("next", "['null','Fact']");
        GenericRecord chain = null;
        for (int depth = 0; depth < 502; depth++) {
            chain = row(schema, chain);
        }
        assertRefused(Pass.selectingAll(AVRO), file(chain), "nest over 500 deep");
    }
}
