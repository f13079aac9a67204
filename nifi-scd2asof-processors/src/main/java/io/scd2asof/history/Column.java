package io.scd2asof.history;

import io.scd2asof.value.Bytes;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;

/** A cached column: for each version a code of as few bytes as will do, into a dictionary of values. Immutable. */
public final class Column {
    private final String name;
    private final ColumnType type;
    private final Dictionary values;
    private final byte[] codes;
    private final int width;
    private final int mask;

    /** {@code rowOfVersion} puts the codes, which are in the source's order, into the index's. */
    Column(String name, ColumnType type, Dictionary values, int[] codeOfRow, int[] rowOfVersion) {
        this.name = name;
        this.type = type;
        this.values = values;
        this.width = Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(values.size() - 1), Byte.SIZE);
        this.mask = (int) ((1L << (Byte.SIZE * width)) - 1);
        this.codes = new byte[rowOfVersion.length * width + Long.BYTES];
        for (int version = 0; version < rowOfVersion.length; version++) {
            // The word's spare bytes are overwritten by the next code.
            Bytes.putWord(codes, version * width, codeOfRow[rowOfVersion[version]]);
        }
    }

    public String name() {
        return name;
    }

    public ColumnType type() {
        return type;
    }

    /**
     * Refills the cells with the versions' values.
     *
     * @param fallback one cell, for each row whose version is {@link Lookup#NO_VERSION}
     * @param scratch room for a number a row
     */
    void gather(int[] versions, int rows, Cells fallback, int[] scratch, Cells cells) {
        // A loop this short has many of its cache misses in flight at once.
        for (int row = 0; row < rows; row++) {
            scratch[row] = code(Math.max(versions[row], 0));
        }
        cells.clear();
        for (int row = 0; row < rows; row++) {
            if (versions[row] == Lookup.NO_VERSION) {
                cells.addFrom(fallback, 0);
            } else {
                values.addTo(cells, scratch[row]);
            }
        }
    }

    boolean same(int version, int other) {
        return values.same(code(version), code(other));
    }

    long sizeInBytes() {
        return codes.length + values.pool().sizeInBytes();
    }

    private int code(int version) {
        return (int) Bytes.word(codes, version * width) & mask;
    }
}
