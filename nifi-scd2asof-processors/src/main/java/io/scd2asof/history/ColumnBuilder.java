package io.scd2asof.history;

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
    private int[] codes;
    private int rows;
    private int repeats;

    /** The column is null in the rows that were read before it appeared. */
    ColumnBuilder(Cells source, int rowsBefore) {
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
            codes = Arrays.copyOf(codes, Math.max(rows + count, codes.length * 2));
        }
        Cells cells = source.hasStamps() && !values.holdsStamps() ? asText(count) : source;
        BytesPool pool = values.pool();
        boolean searches = pool.size() < DISTINCT_ENOUGH || repeats > pool.size() / 1000;
        for (int row = 0; row < count; row++) {
            if (!cells.isNull(row)) {
                int known = pool.size();
                int code = searches
                        ? pool.intern(cells.array(), cells.start(row), cells.end(row))
                        : pool.append(cells.array(), cells.start(row), cells.end(row));
                repeats += code < known ? 1 : 0;
                codes[rows + row] = code;
            }
        }
        rows += count;
    }

    private Cells asText(int count) {
        rendered.clear();
        for (int row = 0; row < count; row++) {
            rendered.add(source.text(row));
        }
        return rendered;
    }

    long sizeInBytes() {
        return 4L * codes.length + values.pool().sizeInBytes();
    }

    /** No more than the finished column will take. */
    long leastFinalSize() {
        return values.pool().start(values.size());
    }

    /** Ends the reading, and frees what only that needed. */
    void seal() {
        values.pool().dropTable();
        values.pool().trim();
    }

    Column build(int[] rowOfVersion, boolean sizeDecimals) {
        ColumnType type = source.type();
        boolean unsized = type.kind() == ColumnType.Kind.DECIMAL && type.precision() == 0;
        return new Column(
                source.name(), unsized && sizeDecimals ? measuredDecimal() : type, values, codes, rowOfVersion);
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
