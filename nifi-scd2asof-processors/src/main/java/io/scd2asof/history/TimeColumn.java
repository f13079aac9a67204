package io.scd2asof.history;

import io.scd2asof.time.Stamps;
import io.scd2asof.time.TimeParser;
import io.scd2asof.value.Bytes;
import io.scd2asof.value.Cells;
import io.scd2asof.value.DataException;
import io.scd2asof.value.Rows;
import java.util.Arrays;

/** The stamps of a history's start or end column. Each distinct value is parsed once. */
final class TimeColumn {
    private final ColumnBuilder column;
    private final TimeParser parser;
    private long[] stampOfCode = {Stamps.NULL};
    private int parsed = 1;
    private boolean hasInstants;

    TimeColumn(ColumnBuilder column, TimeParser parser) {
        this.column = column;
        this.parser = parser;
    }

    /** Parses what is new in the batch that the column has just added. */
    void addBatch(Rows source, int firstRow, int count) {
        int codes = column.values().size();
        if (codes > stampOfCode.length) {
            stampOfCode = Arrays.copyOf(stampOfCode, Math.max(codes, Bytes.grown(stampOfCode.length)));
        }
        Cells cells = column.source();
        for (int row = 0; row < count && parsed < codes; row++) {
            if (column.code(firstRow + row) == parsed) {
                long stamp = cells.time(row, parser);
                if (stamp == Stamps.BAD) {
                    throw new DataException("In the history, " + source.locate(row) + ", " + cells.describe(row) + " "
                            + parser.expectation(cells.presentText(row)) + ".");
                }
                hasInstants |= !Stamps.isOpenEnd(stamp) && Stamps.isInstant(stamp);
                stampOfCode[parsed++] = stamp;
            }
        }
    }

    ColumnBuilder column() {
        return column;
    }

    long stamp(int row) {
        return stampOfCode[column.code(row)];
    }

    boolean hasInstants() {
        return hasInstants;
    }

    String text(int row) {
        return Stamps.isTime(stamp(row)) ? Stamps.toText(stamp(row)) : "null";
    }

    long sizeInBytes() {
        return 8L * stampOfCode.length;
    }
}
