package io.scd2asof.history;

import io.scd2asof.value.Bytes;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A column's code for each version, in as few bytes as will do. Neighbouring columns share an array, version by
 * version, so that one cache miss fetches them all.
 */
final class Codes {
    /** More would spread the codes of a column that is carried alone over too much memory. */
    private static final int MOST_NEIGHBOURS = 8;

    private final byte[] bytes;
    private final int offset;
    private final int stride;
    private final int width;
    private final int mask;

    private Codes(byte[] bytes, int offset, int stride, int width) {
        this.bytes = bytes;
        this.offset = offset;
        this.stride = stride;
        this.width = width;
        this.mask = (int) ((1L << (Byte.SIZE * width)) - 1);
    }

    static int width(Dictionary values) {
        return Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(values.size() - 1), Byte.SIZE);
    }

    /** Gives each column its codes. {@code rowOfVersion} takes them from the source's order into the index's. */
    static void pack(List<ColumnBuilder> columns, int[] rowOfVersion) {
        int fitting = Integer.MAX_VALUE / Integer.BYTES / (rowOfVersion.length + Bytes.SLACK);
        int neighbours = Math.min(fitting, MOST_NEIGHBOURS);
        for (int first = 0; first < columns.size(); first += neighbours) {
            List<ColumnBuilder> group = columns.subList(first, Math.min(columns.size(), first + neighbours));
            int[] widths =
                    group.stream().mapToInt(column -> width(column.values())).toArray();
            int stride = IntStream.of(widths).sum();
            byte[] bytes = interleave(group.toArray(ColumnBuilder[]::new), widths, stride, rowOfVersion);
            for (int i = 0, offset = 0; i < widths.length; offset += widths[i++]) {
                group.get(i).useCodes(new Codes(bytes, offset, stride, widths[i]));
            }
        }
    }

    private static byte[] interleave(ColumnBuilder[] columns, int[] widths, int stride, int[] rowOfVersion) {
        byte[] bytes = new byte[Math.max(1, rowOfVersion.length) * stride + Long.BYTES];
        int at = 0;
        for (int row : rowOfVersion) {
            for (int i = 0; i < columns.length; at += widths[i++]) {
                // The word's spare bytes are overwritten by the next code.
                Bytes.putWord(bytes, at, columns[i].code(row));
            }
        }
        return bytes;
    }

    int at(int version) {
        return (int) Bytes.word(bytes, offset + version * stride) & mask;
    }

    /** This column's share of the array. */
    long sizeInBytes() {
        return (long) bytes.length * width / Math.max(1, stride);
    }
}
