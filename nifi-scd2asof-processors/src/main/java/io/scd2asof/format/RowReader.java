package io.scd2asof.format;

import io.scd2asof.value.Cells;
import io.scd2asof.value.Rows;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Rows that can be written out again as they came. */
public interface RowReader extends Rows {
    /**
     * Starts an output in this reader's format, before the first batch is read. There may be several at once.
     *
     * @param added the columns to append, perhaps none. Their names and types are final, and the caller refills them
     *     with a cell for each row of each batch. A name that the rows have already, in any letter case, fails with
     *     {@link RowWriter#collision}.
     */
    RowWriter writer(OutputStream out, List<Cells> added) throws IOException;
}
