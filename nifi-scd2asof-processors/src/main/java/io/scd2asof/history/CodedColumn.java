package io.scd2asof.history;

import io.scd2asof.value.Bytes;
import io.scd2asof.value.BytesPool;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;

/** A column whose values are stored once each: a version has a code, of as few bytes as will do. */
final class CodedColumn extends Column {
    private final Dictionary values;
    private final byte[] codes;
    private final int width;
    private final int mask;

    /** {@code rowOfVersion} puts the codes, which are in the source's order, into the index's. */
    CodedColumn(String name, ColumnType type, Dictionary values, int longest, int[] codeOfRow, int[] rowOfVersion) {
        super(name, type, longest);
        this.values = values;
        this.width = width(values);
        this.mask = (int) ((1L << (Byte.SIZE * width)) - 1);
        this.codes = new byte[rowOfVersion.length * width + Long.BYTES];
        for (int version = 0; version < rowOfVersion.length; version++) {
            // The word's spare bytes are overwritten by the next code.
            Bytes.putWord(codes, version * width, codeOfRow[rowOfVersion[version]]);
        }
    }

    static int width(Dictionary values) {
        return Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(values.size() - 1), Byte.SIZE);
    }

    @Override
    byte[] locate(int[] versions, int rows, int[] from, int[] to) {
        for (int row = 0; row < rows; row++) {
            from[row] = code(Math.max(versions[row], 0));
        }
        BytesPool pool = values.pool();
        pool.prefetch(from, 0, rows);
        for (int row = 0; row < rows; row++) {
            int code = from[row];
            from[row] = pool.start(code);
            to[row] = code == Dictionary.NULL ? Cells.NULL_END : pool.end(code);
        }
        return pool.array();
    }

    @Override
    boolean same(int version, int other) {
        return values.same(code(version), code(other));
    }

    @Override
    long sizeInBytes() {
        return codes.length + values.pool().sizeInBytes();
    }

    private int code(int version) {
        return (int) Bytes.word(codes, version * width) & mask;
    }
}
