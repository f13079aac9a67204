package io.scd2asof.history;

import io.scd2asof.value.Bytes;
import io.scd2asof.value.BytesPool;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.Values;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects one column of a history's rows, storing repeated values once. */
final class ColumnBuilder {
    /** A column whose first so many values all differ, as surrogate keys do, is no longer searched for repeats. */
    private static final int DISTINCT_ENOUGH = 1 << 16;

    private final Cells source;
    private final Dictionary values;
    private final Cells rendered;
    private final boolean whole;
    private int[] codes;
    private int rows;
    private int present;
    private int longest;
    private @Nullable Codes packed;

    /**
     * The column is null in the rows that were read before it appeared.
     *
     * @param whole false for a part of a history, which lives too briefly for sharing values to pay
     */
    ColumnBuilder(Cells source, int rowsBefore, boolean whole) {
        this.whole = whole;
        this.source = source;
        this.values = Dictionary.empty(source.type().isStamp());
        this.rendered = new Cells(source.name(), source.type());
        this.codes = new int[rowsBefore];
        this.rows = rowsBefore;
    }

    Cells source() {
        return source;
    }

    Dictionary values() {
        return values;
    }

    int code(int row) {
        return codes[row];
    }

    @Nullable
    String text(int row) {
        return values.text(codes[row]);
    }

    void addBatch(int count) {
        if (rows + count > codes.length) {
            codes = Arrays.copyOf(codes, Math.max(rows + count, Bytes.grown(codes.length)));
        }
        Cells cells = source.hasStamps() && !values.holdsStamps() ? source.asText(rendered) : source;
        BytesPool pool = values.pool();
        int known = pool.size();
        if (whole && (known < DISTINCT_ENOUGH || present - known > known / 1000)) {
            pool.internAll(cells, count, codes, rows);
        } else {
            for (int row = 0; row < count; row++) {
                codes[rows + row] = cells.isNull(row)
                        ? BytesPool.ABSENT
                        : pool.append(cells.array(), cells.start(row), cells.end(row));
            }
        }
        for (int row = rows; row < rows + count; row++) {
            present += codes[row] == BytesPool.ABSENT ? 0 : 1;
            codes[row] = Math.max(codes[row], Dictionary.NULL);
        }
        rows += count;
    }

    long sizeInBytes() {
        return 4L * codes.length + values.pool().sizeInBytes();
    }

    /** No more than the finished column will take. */
    long leastFinalSize() {
        return values.pool().start(values.size());
    }

    long averageLength() {
        return leastFinalSize() / values.size();
    }

    /** Ends the reading, and frees what only that needed. */
    void seal() {
        BytesPool pool = values.pool();
        pool.dropTable();
        pool.trim();
        for (int code = 0; code < pool.size(); code++) {
            longest = Math.max(longest, pool.end(code) - pool.start(code));
        }
    }

    /** Whether so many versions are better kept as codes than as the values themselves. */
    boolean isCoded(int versions) {
        long inlineSize = (longest + 1L) * versions;
        long codedSize = (long) Codes.width(values) * versions + values.pool().sizeInBytes();
        return !whole
                || longest > InlineColumn.LONGEST_VALUE
                || inlineSize >= Math.min(codedSize, Integer.MAX_VALUE / 2);
    }

    void useCodes(Codes ofVersions) {
        packed = ofVersions;
    }

    /** Keeps the values themselves, unless it was given codes. */
    Column build(int[] rowOfVersion) {
        ColumnType type = source.type();
        boolean unsized = type.kind() == ColumnType.Kind.DECIMAL && type.precision() == 0;
        type = unsized && whole ? measuredDecimal() : type;
        return packed == null
                ? new InlineColumn(source.name(), type, values.pool(), longest, codes, rowOfVersion)
                : new CodedColumn(source.name(), type, values, longest, packed);
    }

    /** The widest precision that most tools take, unless the values need more, and the scale that they need. */
    private ColumnType measuredDecimal() {
        int scale = 0;
        int wholeDigits = 0;
        for (int code = 1; code < values.size(); code++) {
            BigDecimal number = Values.number(String.valueOf(values.text(code)));
            if (number != null) {
                scale = Math.max(scale, number.scale());
                wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
            }
        }
        return ColumnType.decimal(Math.max(38, wholeDigits + scale), scale);
    }
}
