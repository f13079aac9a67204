package io.scd2asof.format;

import io.scd2asof.value.DataException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;

/** Writes its reader's rows with columns added. Closing frees what it holds; the stream's owner closes the stream. */
public interface RowWriter extends Closeable {
    /** Writes the rows of the reader's current batch whose positions, ascending, are the first {@code count} given. */
    void write(int[] rows, int count) throws IOException;

    /** Completes the output after the last batch, and gives its attributes, {@code mime.type} among them. */
    Map<String, String> finish() throws IOException;

    @Override
    default void close() throws IOException {}

    static DataException collision(String name) {
        return new DataException("The added column " + DataException.quote(name) + " has the name of another column."
                + " Set Carry Prefix or Carry Suffix, or choose another name.");
    }
}
