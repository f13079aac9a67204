package io.scd2asof.history;

import io.scd2asof.value.BytesPool;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;

/** A column whose values are stored once each: a version has a code. */
final class CodedColumn extends Column {
    private final Dictionary values;
    private final Codes codes;

    CodedColumn(String name, ColumnType type, Dictionary values, int longest, Codes codes) {
        super(name, type, longest);
        this.values = values;
        this.codes = codes;
    }

    @Override
    byte[] locate(int[] versions, int rows, int[] from, int[] to) {
        for (int row = 0; row < rows; row++) {
            from[row] = codes.at(Math.max(versions[row], 0));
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
        return values.same(codes.at(version), codes.at(other));
    }

    @Override
    long sizeInBytes() {
        return codes.sizeInBytes() + values.pool().sizeInBytes();
    }
}
