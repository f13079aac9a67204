package io.scd2asof.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.format.Format;
import io.scd2asof.format.Pass;
import io.scd2asof.format.avro.AvroFiles;
import io.scd2asof.format.avro.AvroFormat;
import io.scd2asof.value.DataException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Any bytes, as the one record of a file, are refused or come out with the same values and the added one. */
public final class AvroTarget {
    private static final Format AVRO = new AvroFormat();
    private static final String ANYTHING = """
            {'type':'record','name':'Any','fields':[{'name':'v','type':['null','boolean','float','double','string','Any',
             {'type':'int','logicalType':'time-millis'},{'type':'long','logicalType':'timestamp-millis'},
             {'type':'bytes','logicalType':'big-decimal'},{'type':'enum','name':'E','symbols':['A']},
             {'type':'fixed','name':'D','size':2,'logicalType':'decimal','precision':4,'scale':1},
             {'type':'array','items':'Any'},{'type':'map','values':'Any'}]}]}""";
    private static final byte[] HEADER = AvroFiles.file(AvroFiles.recordOf("a", ANYTHING), "null", 64, List.of());

    private AvroTarget() {}

    public static void fuzzerTestOneInput(byte[] record) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        Encoder encoder = EncoderFactory.get().directBinaryEncoder(file, null);
        encoder.writeFixed(HEADER);
        encoder.writeLong(1);
        encoder.writeBytes(record);
        encoder.writeFixed(HEADER, HEADER.length - DataFileConstants.SYNC_SIZE, DataFileConstants.SYNC_SIZE);
        Pass first = Pass.selectingAll(AVRO, "/a/v/v").adding("added", "x");
        try {
            first.over(file.toByteArray());
        } catch (DataException refusal) {
            assertThat(refusal.getMessage()).containsAnyOf("row 1", "corrupt");
            return;
        }
        assertThat(Pass.selectingAll(AVRO, "/a/v/v").over(first.bytes()).values)
                .containsAllEntriesOf(first.values)
                .containsEntry("added", List.of("x"));
    }
}
