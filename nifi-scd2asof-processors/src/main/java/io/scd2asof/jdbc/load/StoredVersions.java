package io.scd2asof.jdbc.load;

import io.scd2asof.change.Version;
import io.scd2asof.history.Keys;
import io.scd2asof.value.BytesPool;
import io.scd2asof.value.Cells;
import io.scd2asof.value.DataException;
import io.scd2asof.value.Rows;
import io.scd2asof.value.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The table's rows that a load has read, in flat arrays by their id and chained by key. Most have the very values of
 * their key's record and share its row in {@link ValueRows}; the others' values follow the records' there.
 */
final class StoredVersions {
    static final int NONE = -1;

    private final Layout layout;
    private final Records records;
    private final List<InputColumn> valueColumns;
    /** What finds each row again: its surrogate key, or else its start as stored, beside its business key. */
    private final Cells handles;

    private final BitSet reserved = new BitSet();
    private long[] starts = new long[64];
    private long[] ends = new long[64];
    private long[] numbers = new long[64];
    private int[] valueRows = new int[64];
    private int[] previous = new int[64];
    /** By key, its last row read plus one. */
    private int[] last;

    private int size;

    StoredVersions(Layout layout, Records records, ValueRows values) {
        this.layout = layout;
        this.records = records;
        // Riding values are read only to be copied, into the second half of a version that is split.
        valueColumns = values.all().stream()
                .filter(column -> layout.settings.policies().splice() || !values.riding.contains(column))
                .toList();
        handles = handleColumn().newCells();
        last = new int[records.keys.size() + 1];
    }

    TargetColumn handleColumn() {
        return layout.surrogate != null ? layout.surrogate : layout.validFrom;
    }

    /** The columns that {@link #read} needs. */
    List<TargetColumn> columns() {
        List<TargetColumn> columns = new ArrayList<>();
        valueColumns.forEach(column -> columns.add(column.target));
        for (TargetColumn column : Arrays.asList(layout.validFrom, layout.validTo, layout.surrogate, layout.number)) {
            if (column != null) {
                columns.add(column);
            }
        }
        return columns;
    }

    /** Keeps the rows of the wanted keys. With {@code allKeys}, a key that the input lacks is added to its keys. */
    void read(Rows rows, boolean allKeys, IntPredicate wanted, Runnable checkMemory) throws IOException {
        Keys keys = Stager.keysOf(
                layout, layout.keys.stream().map(key -> rows.column(key.name())).toList());
        Cells[] sources = valueColumns.stream()
                .map(column -> rows.column(column.target.name()))
                .toArray(Cells[]::new);
        Cells from = rows.column(layout.validFrom.name());
        Cells to = cellsOf(rows, layout.validTo);
        Cells surrogate = cellsOf(rows, layout.surrogate);
        Cells number = cellsOf(rows, layout.number);
        int[] ids = new int[Rows.BATCH];
        int[] kept = new int[Rows.BATCH];
        for (int count = rows.next(); count > 0; count = rows.next()) {
            int first = size;
            Cells encoded = keys.encode(count);
            records.keys.findAll(encoded, count, ids);
            for (int row = 0; row < count; row++) {
                boolean isReserved = surrogate != null && isReserved(surrogate, row);
                int key = ids[row];
                if (key == BytesPool.ABSENT && allKeys && !isReserved && !encoded.isNull(row)) {
                    key = records.keys.intern(encoded.array(), encoded.start(row), encoded.end(row));
                }
                if (key == BytesPool.ABSENT || !wanted.test(key)) {
                    continue;
                }
                if (isReserved) {
                    reserved.set(key);
                    continue;
                }
                chain(key);
                starts[size] = layout.clock.start(from, row);
                ends[size] = to == null ? Version.OPEN : layout.clock.end(to, row);
                valueRows[size] = records.lastOf(key);
                kept[size - first] = row;
                numbers[size++] = number == null || number.isNull(row)
                        ? Version.NO_NUMBER
                        : new BigDecimal(number.presentText(row)).longValue();
                handles.addFrom(surrogate != null ? surrogate : from, row);
            }
            keepValues(sources, kept, first);
            checkMemory.run();
        }
    }

    /**
     * Gives a row of values of its own to each version, from {@code first} on, that differs from its key's record. It
     * goes column by column, since the records lie in another order and their cache misses must overlap.
     */
    private void keepValues(Cells[] sources, int[] rows, int first) {
        for (int column = 0; column < sources.length; column++) {
            Cells known = valueColumns.get(column).values;
            known.prefetch(valueRows, first, size);
            for (int id = first; id < size; id++) {
                if (valueRows[id] != Records.NONE
                        && !sources[column].isIdentical(rows[id - first], known, valueRows[id])) {
                    valueRows[id] = Records.NONE;
                }
            }
        }
        for (int id = first; id < size; id++) {
            if (valueRows[id] == Records.NONE) {
                valueRows[id] = valueColumns.getFirst().values.size();
                for (int column = 0; column < sources.length; column++) {
                    valueColumns.get(column).values.addFrom(sources[column], rows[id - first]);
                }
            }
        }
    }

    private static @Nullable Cells cellsOf(Rows rows, @Nullable TargetColumn column) {
        return column == null ? null : rows.column(column.name());
    }

    private static boolean isReserved(Cells surrogate, int row) {
        if (surrogate.isNull(row) || surrogate.array()[surrogate.start(row)] > '0') {
            return false;
        }
        BigDecimal number = Values.number(surrogate.presentText(row));
        return number != null && number.signum() <= 0;
    }

    private void chain(int key) {
        if (size == starts.length) {
            int capacity = Math.max(2 * size, records.keys.size() + 1024);
            starts = Arrays.copyOf(starts, capacity);
            ends = Arrays.copyOf(ends, capacity);
            numbers = Arrays.copyOf(numbers, capacity);
            valueRows = Arrays.copyOf(valueRows, capacity);
            previous = Arrays.copyOf(previous, capacity);
        }
        if (key >= last.length) {
            last = Arrays.copyOf(last, 2 * key);
        }
        previous[size] = last[key] - 1;
        last[key] = size + 1;
    }

    int size() {
        return size;
    }

    private int lastOf(int key) {
        return key < last.length ? last[key] - 1 : NONE;
    }

    int count(int key) {
        int count = 0;
        for (int at = lastOf(key); at != NONE; at = previous[at]) {
            count++;
        }
        return count;
    }

    /** Whether the key has a reserved row and no other. */
    boolean isReserved(int key) {
        return reserved.get(key) && lastOf(key) == NONE;
    }

    /** The id of the version in effect at the time, or {@link #NONE} unless there is one that overlaps no other. */
    int inEffect(int key, long time) {
        int found = lastOf(key);
        while (found != NONE && (starts[found] > time || ends[found] <= time)) {
            found = previous[found];
        }
        if (found == NONE || starts[found] == TableClock.NO_START) {
            return NONE;
        }
        for (int other = lastOf(key); other != NONE; other = previous[other]) {
            if (other != found && starts[other] < ends[found] && ends[other] > starts[found]) {
                return NONE;
            }
        }
        return found;
    }

    /** The id of the key's latest version, or {@link #NONE} unless one that lasts until the time starts before it. */
    int latestIfBegun(int key, long time) {
        int latest = NONE;
        boolean begun = false;
        for (int at = lastOf(key); at != NONE; at = previous[at]) {
            begun |= starts[at] < time && ends[at] >= time;
            latest = latest == NONE || starts[at] > starts[latest] ? at : latest;
        }
        return begun ? latest : NONE;
    }

    long start(int id) {
        return starts[id];
    }

    int valueRow(int id) {
        return valueRows[id];
    }

    void addHandle(Cells cells, int id) {
        cells.addFrom(handles, id);
    }

    /**
     * The key's versions that last until the time, in order. Rows that cover no time are left out.
     *
     * @throws DataException if they overlap, or one has no start
     */
    List<Version> of(int key, long time) {
        List<Version> rows = new ArrayList<>(2);
        for (int at = lastOf(key); at != NONE; at = previous[at]) {
            if (starts[at] < ends[at] && ends[at] >= time) {
                rows.add(new Version(at, valueRows[at], starts[at], ends[at], numbers[at]));
            }
        }
        rows.sort(Comparator.comparingLong(Version::start).thenComparingLong(Version::end));
        if (!rows.isEmpty() && rows.getFirst().start() == TableClock.NO_START) {
            throw new DataException("has a row in the table whose " + layout.validFrom + " is null. Give it a start");
        }
        for (int i = 0; i + 1 < rows.size(); i++) {
            Version row = rows.get(i);
            Version next = rows.get(i + 1);
            if ((layout.validTo == null && row.start() < next.start())
                    || layout.clock.touches(row.end(), next.start())) {
                rows.set(i, new Version(row.id(), row.row(), row.start(), next.start(), row.number()));
            } else if (row.end() > next.start()) {
                throw new DataException(
                        "has versions in the table that overlap, %s and %s. Correct them, or check Business Key Columns and Version End"
                                .formatted(span(row), span(next)));
            }
        }
        rows.removeIf(row -> row.start() == row.end());
        return rows;
    }

    private String span(Version version) {
        return "[" + layout.clock.text(version.start()) + ", " + layout.clock.text(version.end()) + ")";
    }

    long sizeInBytes() {
        return 32L * starts.length + 4L * last.length + InputColumn.sizeInBytes(handles);
    }
}
