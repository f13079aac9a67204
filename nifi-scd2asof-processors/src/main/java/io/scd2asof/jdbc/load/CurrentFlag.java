package io.scd2asof.jdbc.load;

import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.DataException;

/** Current Value and Historical Value as the table's flag column stores them. */
final class CurrentFlag {
    private static final int CURRENT = 0;
    private static final int HISTORICAL = 1;

    private final Cells stored = new Cells("flag", ColumnType.TEXT);

    /** @throws DataException if the column cannot hold them or tell them apart */
    CurrentFlag(Layout layout) {
        TargetColumn column = layout.flag;
        if (column == null) {
            return;
        }
        LoadSettings.Bookkeeping own = layout.settings.bookkeeping();
        Cells typed = new Cells(column.name(), ColumnType.TEXT);
        typed.add(own.currentValue());
        // MariaDB has no partial index, so tables there keep current rows unique with a flag that is otherwise null.
        typed.add(own.historicalValue().equalsIgnoreCase("null") ? null : own.historicalValue());
        StoredForm form = new StoredForm(column, layout, false);
        for (int value : new int[] {CURRENT, HISTORICAL}) {
            String fault = form.add(typed, value, stored);
            if (fault != null) {
                throw new DataException(("For the flag %s %s. Set Current Value and Historical Value to what the table"
                                + " keeps there, such as Y and N.")
                        .formatted(typed.describe(value), fault));
            }
        }
        if (form.same(stored, CURRENT, HISTORICAL)) {
            throw new DataException("Current Value and Historical Value are the same value to the column " + column
                    + ". Set them to two that differ, such as 1 and 0.");
        }
    }

    void add(Cells cells, boolean current) {
        cells.addFrom(stored, current ? CURRENT : HISTORICAL);
    }
}
