package io.scd2asof.history;

import io.scd2asof.value.ColumnType;
import io.scd2asof.value.Values;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which rows a history's flag column calls current. */
record CurrentFlags(ColumnBuilder column, BitSet currentCodes) {
    static @Nullable CurrentFlags of(HistorySpec spec, HistoryRows rows) {
        if (spec.currentFlag() == null) {
            return null;
        }
        ColumnBuilder column = rows.column(spec.currentFlag());
        ColumnType type = column.source().type();
        String wanted = spec.currentValue() == null
                ? null
                : Values.standardText(type, spec.currentValue().strip());
        BitSet current = new BitSet();
        for (int code = 1; code < column.values().size(); code++) {
            String text = String.valueOf(column.values().text(code)).strip();
            boolean saysTrue = Objects.equals(Values.truth(text), true) || text.equalsIgnoreCase("current");
            current.set(code, spec.currentValue() == null ? saysTrue : text.equalsIgnoreCase(wanted));
        }
        return new CurrentFlags(column, current);
    }

    boolean isCurrent(int row) {
        return currentCodes.get(column.code(row));
    }
}
