package io.scd2asof.format.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.scd2asof.format.Content;
import io.scd2asof.format.Format;
import io.scd2asof.format.Pass;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.DataException;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Samples are typed with ' for " and with ~ for a line end. */
class JsonFormatTest {
    private static final Format JSON = new JsonFormat(UTF_8);

    private static String json(String sample) {
        return sample.replace('\'', '"').replace('~', '\n');
    }

    private static Pass read(String name, String sample) {
        return Pass.selecting(JSON, name).adding("r", "W").over(json(sample));
    }

    private static String refusal(Runnable pass) {
        DataException refusal = catchThrowableOfType(DataException.class, pass::run);
        assertThat(refusal).as("a refusal").isNotNull();
        return refusal.getMessage();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id':1}                          | {'id':1,'r':'W'}
            {'id':1}~{'id':2}~                | {'id':1,'r':'W'}~{'id':2,'r':'W'}~
            `{'id':1}\r~\r~{'id':2}\r~`       | `{'id':1,'r':'W'}\r~\r~{'id':2,'r':'W'}\r~`
            {'id':1}{}                        | {'id':1,'r':'W'}{'r':'W'}
            `\uFEFF[{'id':1.10} , {'id':1E3}]`| `\uFEFF[{'id':1.10,'r':'W'} , {'id':1E3,'r':'W'}]`
            [~ {~  'id': 1~ }~]~              | [~ {~  'id': 1,~  'r': 'W'~ }~]~
            [{'id':1}]~[]~[{'id':2}]          | [{'id':1,'r':'W'}]~[]~[{'id':2,'r':'W'}]
            {'id':'}','x':{'r':[{}]}}         | {'id':'}','x':{'r':[{}]},'r':'W'}
            {'id':1,'x':NaN}                  | {'id':1,'x':NaN,'r':'W'}
            [ ]                               | [ ]
            ``                                | ``
            `\uFEFF ~`                        | ``
            """)
    void keepsEveryByteAndAddsMembersLast(String input, String output) {
        assertThat(read("id", input).text()).isEqualTo(json(output));
    }

    @Test
    void anyChoiceOfRowsIsAValidDocument() {
        String array = json("[~{'id':0},~{'id':1},~{'id':2}~]");
        assertThat(Pass.selecting(JSON, "id")
                        .keeping(row -> row > 0)
                        .over(array)
                        .text())
                .isEqualTo(json("[~{'id':1},~{'id':2}~]"));
        assertThat(Pass.selecting(JSON, "id").keeping(row -> false).over(array).text())
                .isEqualTo("[\n\n]");
    }

    @Test
    void readsEscapesAndNumbersOfAnyLength() {
        String digits = "9".repeat(5000);
        assertThat(read("id", "{'id':'\\u00e9\\ud83d\\ude00\\\\'}~{'id':'é'}~{'id':" + digits + "}~{'id':''}")
                        .column())
                .containsExactly("é😀\\", "é", digits, "");
    }

    @Test
    void reachesNestedFields() {
        String rows = "{'id':9,'C':{'Id':1}}~{'C':{'Id':2},'id':9}~{'C':null}~{'C':[{'Id':3}]}~{'C':'x'}~{}";
        assertThat(read("/c/id", rows).column()).containsExactly("1", "2", null, null, null, null);
        assertThat(read("/c/id", "{'c':null}").column()).containsExactly((String) null);
        assertThat(read("/c/id", "{'/c/id':5}").column()).containsExactly("5");
    }

    @Test
    void findsANestedFieldBehindAHugeArray() {
        String row = "{'a':[" + "1,".repeat(300_000) + "1],'c':{'x':[[]],'id':7}}~";
        assertThat(read("/c/id", row + row).column()).containsExactly("7", "7");
    }

    @Test
    void namesMatchInAnyCaseUnlessTheRowsTellThemApart() {
        assertThat(read("id", "{'ID':1}~{'id':2}~{' Id ':3}~{'x':4}").column()).containsExactly("1", "2", "3", null);
        assertThat(read("id", "{'ID':1,'id':2}~{'ID':3}").column()).containsExactly("2", null);
        assertThat(Pass.selecting(JSON, "id", "ID", "/id").over(json("{'Id':1}")).values)
                .containsOnlyKeys("Id");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id    | {'id':1}~{'id':1,'id':2}        | In row 2 (line 2): The field 'id' is there twice
            id    | {'ID':1,'Id':2}                 | 'id' fits more than one column: 'ID', 'Id'
            id    | {'id':1}~{'ID':1,'Id':2}        | fits more than one field: 'ID', 'Id'
            id    | {'ID':1}~{'id':1,'ID':2}        | fits more than one field
            id    | {'a':1}~{'b':2}                 | no column 'id' in any row of the JSON. Its columns are 'a', 'b'
            /c/id | {'c':null}~{'c':{'no':1}}       | Its columns are 'c', '/c/no'
            id    | {'id':1}~{'id':2,'R':3}         | In row 2 (line 2): The added column 'r' has the name of another
            id    | {'id':'\\ud800'}                | half of a surrogate pair
            id    | {'id':1}~{'id':007}             | line 2: Invalid numeric value: Leading zeroes
            id    | {'id':1}~~{'id':1,}             | line 3: a comma follows an object's last field
            id    | {'id':1}~{'id':1.}              | line 2
            id    | {'id':'a'}~{'id':'\\x'}         | line 2: Unrecognized character escape
            id    | {'id':'a'}~{'id':'a~b'}         | line 2: Illegal unquoted character
            id    | {'id':1}~{'id':nullx}           | line 2: Unrecognized token 'nullx'
            id    | {'id':1}~{'id':'a               | line 2: the content ends inside the row
            id    | {'id':1}~{'id':1                | line 2: the content ends inside the row
            id    | [{'id':1}                       | but the content ends
            id    | [{'id':1},]                     | a comma follows the array's last row
            id    | // note~{'id':1}                | JSON has no comments
            id    | [{'id':1}{'id':2}]              | expected a comma
            id    | {'id':1},{'id':2}               | expected a row
            id    | [{'id':1},null]                 | but found 'null]'
            id    | [{'id':1}] x                    | expected nothing more
            id    | id,day~1,2                      | line 1: expected a row, which is an object in { }, but found 'id,day'
            """)
    void refusesWithTheCause(String name, String input, String message) {
        assertThat(refusal(() -> read(name, input))).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 ; -9223372036854775808 ; null | long
            1 ; 9223372036854775808         | decimal
            1 ; 2.50 ; 3                    | decimal
            null ; true                     | boolean
            null                            | text
            1 ; 'a' ; 2                     | text
            [1] ; {} ; 2 ; true             | json
            [1] ; 'a'                       | text
            """)
    void learnsTypesFromValues(String values, String type) {
        String rows =
                Arrays.stream(values.split(";")).map("{'v':%s}"::formatted).collect(Collectors.joining("~"));
        assertThat(read("v", rows).types).containsEntry("v", type);
    }

    @Test
    void readsAllColumnsAsTheyAppear() {
        String rows = "{'a':1,'id':2}~".repeat(1500) + "{'id':3,'A':4,'late':{ 'x' : [1, ' '] }}";
        Pass pass = Pass.selectingAll(JSON, "ID").over(json(rows));
        assertThat(pass.values.keySet()).containsExactly("a", "id", "late");
        assertThat(pass.values.get("a")).hasSize(1501).endsWith("1", "4");
        assertThat(pass.values.get("late")).hasSize(1501).endsWith(null, json("{'x':[1,' ']}"));
        assertThat(Pass.selectingAll(JSON).over(json("{'a':1,'A':2}~{'A':3}")).values)
                .containsEntry("a", Arrays.asList("1", null))
                .containsEntry("A", Arrays.asList("2", "3"));
    }

    @Test
    void writesEachTypeAsJsonHasIt() {
        Pass pass = Pass.selecting(JSON, "id")
                .adding("a\"", "\"\\\n\u0001é")
                .adding("b", ColumnType.decimal(30, 2), "12345678901234567890.10")
                .adding("c", ColumnType.of(Kind.DOUBLE), "-Infinity")
                .adding("d", ColumnType.of(Kind.DATE), "2026-04-01")
                .adding("e", ColumnType.of(Kind.INSTANT), "2026-04-01T01:02:03.000004+01:00")
                .adding("f", ColumnType.of(Kind.BOOLEAN), "true")
                .adding("g", ColumnType.of(Kind.JSON), "[1]")
                .adding("h", ColumnType.of(Kind.JSON), "1,\"x\":2")
                .adding("i", null)
                .over(json("{'id':1}"));
        assertThat(pass.text())
                .isEqualTo(json("{'id':1,'a\\'':'\\'\\\\\\n\\u0001é','b':12345678901234567890.10,'c':'-Infinity',"
                        + "'d':'2026-04-01','e':'2026-04-01T00:02:03.000004Z','f':true,'g':[1],'h':'1,\\'x\\':2',"
                        + "'i':null}"));
        assertThat(pass.attributes).containsEntry("mime.type", "application/json");
    }

    @Test
    void keepsTheCharacterSet() {
        byte[] input = json("\uFEFF{'id':'é'}").getBytes(UTF_16LE);
        Pass pass =
                Pass.selecting(new JsonFormat(UTF_16), "id").adding("r", "ü").over(input);
        assertThat(pass.column()).containsExactly("é");
        assertThat(pass.bytes()).isEqualTo(json("\uFEFF{'id':'é','r':'ü'}").getBytes(UTF_16LE));
    }

    @Test
    void refusesInvalidBytesAnywhere() {
        for (String second :
                new String[] {"{'id':1,'x':'é'}", "{'id':1,'é':1}", "{'id':'\\né','x':'a'}", "{'id':1,'y':'éa'}", "é"
                }) {
            byte[] input = json("{'id':1,'x':'a'}~" + second).getBytes(ISO_8859_1);
            assertThat(refusal(() -> Pass.selecting(JSON, "id").over(input))).contains("Line 2", "Character Set");
        }
        for (String text : new String[] {"\uFEFF[{'id':1}]", "[{'id':1}]", "{'id':1}"}) {
            assertThat(refusal(() -> Pass.selecting(JSON, "id").over(json(text).getBytes(UTF_16LE))))
                    .contains("Character Set");
        }
    }

    @Test
    void refusesWhatIsPastALimit() {
        assertThat(read("id", "{'id':1,'x':" + "[".repeat(499) + "]".repeat(499) + "}")
                        .column())
                .containsExactly("1");
        assertThat(refusal(() -> read("id", "{'id':1,'x':" + "[".repeat(100_000))))
                .contains("nests over 500 deep");
        String wide =
                IntStream.range(0, 2001).mapToObj("'f%d':1"::formatted).collect(Collectors.joining(",", "{", "}"));
        assertThat(refusal(() -> Pass.selectingAll(JSON).over(json(wide)))).contains("over 2000");
    }

    @Test
    void refusesAnEndlessRowWithoutReadingItAll() {
        byte[] input = json("{'id':1}~{'id':'" + "x".repeat(40 << 20)).getBytes(UTF_8);
        ByteArrayInputStream in = new ByteArrayInputStream(input);
        assertThat(refusal(() -> Pass.selecting(JSON, "id").over(new Content(in, input.length, Map.of()))))
                .contains("line 2 is over 32 MB");
        assertThat(in.available()).isGreaterThan(7 << 20);
    }

    @Test
    void countsLinesAcrossBatches() {
        String rows = "~[" + "{\r~'id':1~},\r~".repeat(3000) + "{'id':2},~".repeat(3000);
        assertThat(refusal(() -> read("id", rows + "{'id':1,'id':2}]"))).contains("row 6001 (line 12002)");
    }

    @Test
    void boundsBatchesInBytes() {
        Pass pass = read("id", ("{'id':1,'x':'" + "x".repeat(200_000) + "'}~").repeat(20));
        assertThat(pass.column()).hasSize(20);
        assertThat(pass.batches).allMatch(rows -> rows <= 3);
    }
}
