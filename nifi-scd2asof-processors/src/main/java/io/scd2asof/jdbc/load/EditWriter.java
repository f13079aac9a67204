package io.scd2asof.jdbc.load;

import io.scd2asof.change.Edit;
import io.scd2asof.change.Version;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a load's edits by type, and writes them in the order that {@link Edit} prescribes. */
final class EditWriter {
    private static final int BYTES_BETWEEN_CHECKS = 1 << 20;
    private static final int BOOKKEEPING_BYTES = 64;

    /** The keys with any edit. */
    final BitSet editedKeys = new BitSet();

    private final Layout layout;
    private final ValueRows values;
    private final StoredVersions stored;
    private final CurrentFlag flag;
    private final SurrogateKeys surrogateKeys;
    private final List<InputColumn> versioned;
    private final BulkWrite removes;
    private final BulkWrite rewrites;
    private final BulkWrite overwrites;
    private final BulkWrite renumbers;
    private final BulkWrite closes;
    private final BulkWrite moves;
    private final BulkWrite inserts;
    private final Runnable checkMemory;
    private long uncheckedBytes;
    private int rowsAdded;

    EditWriter(Connection connection, Layout layout, ValueRows values, StoredVersions stored, Runnable checkMemory)
            throws SQLException {
        this.checkMemory = checkMemory;
        this.layout = layout;
        this.values = values;
        this.stored = stored;
        flag = new CurrentFlag(layout);
        surrogateKeys = new SurrogateKeys(connection, layout);
        versioned =
                Stream.concat(values.tracked.stream(), values.riding.stream()).toList();
        List<TargetColumn> identity =
                columns(layout.surrogate == null ? values.keys : List.of(), stored.handleColumn());
        removes = new BulkWrite(layout, List.of(), identity, true);
        rewrites = new BulkWrite(layout, columns(versioned), identity, false);
        overwrites = new BulkWrite(layout, columns(values.overwritten), identity, false);
        renumbers = new BulkWrite(layout, columns(List.of(), layout.number), identity, true);
        closes = new BulkWrite(layout, columns(List.of(), layout.validTo, layout.flag), identity, false);
        moves = new BulkWrite(
                layout, columns(List.of(), layout.validFrom, layout.validTo, layout.flag), identity, true);
        List<InputColumn> inserted = Stream.of(values.keys, versioned, values.overwritten)
                .flatMap(List::stream)
                .toList();
        inserts = new BulkWrite(
                layout,
                columns(inserted, layout.validFrom, layout.validTo, layout.flag, layout.number, surrogateKeys.column()),
                List.of(),
                false);
    }

    private static List<TargetColumn> columns(List<InputColumn> filled, @Nullable TargetColumn... others) {
        List<TargetColumn> columns = new ArrayList<>();
        filled.forEach(column -> columns.add(column.target));
        for (TargetColumn other : Arrays.asList(others)) {
            if (other != null) {
                columns.add(other);
            }
        }
        return columns;
    }

    void add(int key, Edit edit) {
        editedKeys.set(key);
        switch (edit) {
            case Edit.Remove(Version version) -> {
                identify(removes, version);
                rowsAdded--;
            }
            case Edit.Rewrite(Version version, int row) -> {
                if (!values.riding.isEmpty() || !values.sameTracked(row, version.row())) {
                    copy(versioned, row, rewrites);
                    identify(rewrites, version);
                }
            }
            case Edit.Overwrite(Version version, int row) -> {
                copy(values.overwritten, row, overwrites);
                identify(overwrites, version);
            }
            case Edit.Renumber(Version version, long number) -> {
                renumbers.next().addNumber(number);
                identify(renumbers, version);
            }
            case Edit.Close(Version version, long end) -> {
                if (layout.validTo != null || layout.flag != null) {
                    addEnd(closes, end);
                    identify(closes, version);
                }
            }
            case Edit.Move(Version version, long start, long end) -> {
                layout.clock.addStart(moves.next(), start);
                addEnd(moves, end);
                identify(moves, version);
            }
            case Edit.Insert insert -> addInsert(insert);
        }
        uncheckedBytes += BOOKKEEPING_BYTES;
        if (uncheckedBytes > BYTES_BETWEEN_CHECKS) {
            uncheckedBytes = 0;
            checkMemory.run();
        }
    }

    private void addInsert(Edit.Insert insert) {
        copy(values.keys, insert.row(), inserts);
        copy(versioned, insert.row(), inserts);
        copy(values.overwritten, insert.overwriteRow(), inserts);
        layout.clock.addStart(inserts.next(), insert.start());
        addEnd(inserts, insert.end());
        if (layout.number != null) {
            inserts.next().addNumber(insert.number());
        }
        if (surrogateKeys.column() != null) {
            surrogateKeys.addNext(inserts.next());
        }
        rowsAdded++;
    }

    private void addEnd(BulkWrite write, long end) {
        if (layout.validTo != null) {
            layout.clock.addEnd(write.next(), end);
        }
        if (layout.flag != null) {
            flag.add(write.next(), end == Version.OPEN);
        }
    }

    private void identify(BulkWrite write, Version version) {
        if (layout.surrogate == null) {
            copy(values.keys, version.row(), write);
        }
        stored.addHandle(write.next(), version.id());
    }

    private void copy(List<InputColumn> columns, int row, BulkWrite write) {
        for (InputColumn column : columns) {
            write.next().addFrom(column.values, row);
            uncheckedBytes += column.values.end(row) - column.values.start(row);
        }
    }

    /** How many more rows the table has once the edits are written. */
    int rowsAdded() {
        return rowsAdded;
    }

    void write(Connection connection) throws SQLException {
        for (BulkWrite write : inOrder()) {
            write.run(connection);
        }
    }

    long sizeInBytes() {
        return inOrder().stream().mapToLong(BulkWrite::sizeInBytes).sum();
    }

    private List<BulkWrite> inOrder() {
        return List.of(removes, rewrites, overwrites, renumbers, closes, moves, inserts);
    }
}
