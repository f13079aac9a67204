package io.scd2asof.jdbc.load;

import io.scd2asof.value.Cells;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A table column that the input fills, with its values in stored form: first each record's, then each stored
 * version's. A position in these cells is what the core calls a row.
 */
final class InputColumn {
    /** Told of a value that the column cannot hold, by its row in the batch and the end of a sentence about it. */
    interface Faults {
        void report(int row, String fault);
    }

    final TargetColumn target;
    final Cells values;

    private final StoredForm form;
    private final @Nullable DatabaseForm databaseForm;

    InputColumn(Connection connection, Layout layout, TargetColumn target) {
        this.target = target;
        values = target.newCells();
        form = new StoredForm(target, layout, layout.keys.contains(target));
        databaseForm =
                DatabaseForm.isNeeded(target, layout.dialect()) ? new DatabaseForm(connection, layout, target) : null;
    }

    /** Adds a batch of input to the cells, in stored form. */
    void convert(Cells input, int rows, Cells stored, Faults faults) throws SQLException, IOException {
        Cells source = databaseForm == null ? input : databaseForm.convert(input, rows, faults);
        for (int row = 0; row < rows; row++) {
            String fault = form.add(source, row, stored);
            if (fault != null) {
                faults.report(row, fault);
            }
        }
    }

    void padTo(int rows) {
        while (values.size() < rows) {
            values.addNull();
        }
    }

    boolean same(int row, int other) {
        return form.same(values, row, other);
    }

    /** Cells grow by doubling and more, so their offsets and tags are counted twice. */
    static long sizeInBytes(Cells cells) {
        return cells.array().length + 10L * cells.size();
    }
}
