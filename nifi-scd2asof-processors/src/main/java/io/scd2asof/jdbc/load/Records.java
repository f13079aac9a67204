package io.scd2asof.jdbc.load;

import io.scd2asof.change.Incoming;
import io.scd2asof.history.Keys;
import io.scd2asof.value.BytesPool;
import io.scd2asof.value.Cells;
import io.scd2asof.value.DataException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A load's records in flat arrays, by position in the input, with each key's good records chained together. */
final class Records {
    static final int NONE = -1;

    /** The keys in standard form. A snapshot adds those that only the table has. */
    final BytesPool keys = new BytesPool();
    /** The reason for each refused record. */
    final SortedMap<Integer, String> invalid = new TreeMap<>();

    private final boolean routeInvalid;
    private final BitSet deletes = new BitSet();
    private long[] times = new long[64];
    /** How far each time was truncated, which still orders the records that then share one. */
    private long[] truncated = new long[64];

    private int[] previous = new int[64];
    /** By key, its last good record plus one. */
    private int[] last = new int[64];

    private int size;
    private int inputKeys;
    private long earliest = Long.MAX_VALUE;
    private long latest = Long.MIN_VALUE;

    Records(boolean routeInvalid) {
        this.routeInvalid = routeInvalid;
    }

    int size() {
        return size;
    }

    /** The keys below this number are the input's, whether or not their records are good. */
    int inputKeys() {
        return inputKeys;
    }

    /** Whether any record is good; only then is there an earliest and a latest time. */
    boolean hasGood() {
        return earliest <= latest;
    }

    long earliest() {
        return earliest;
    }

    long latest() {
        return latest;
    }

    /** Makes room for a batch, and gives the position of its first record. */
    int extend(int rows) {
        if (size + rows > times.length) {
            int capacity = Math.max(size + rows, size * 2);
            times = Arrays.copyOf(times, capacity);
            truncated = Arrays.copyOf(truncated, capacity);
            previous = Arrays.copyOf(previous, capacity);
            last = Arrays.copyOf(last, capacity);
        }
        size += rows;
        return size - rows;
    }

    void setTime(int record, long time, long exactTime) {
        times[record] = time;
        truncated[record] = exactTime - time;
    }

    void markDelete(int record) {
        deletes.set(record);
    }

    /** Notes the keys of a batch, and gives each row's number in {@code ids}. */
    void addKeys(Cells encoded, int rows, int[] ids) {
        keys.internAll(encoded, rows, ids, 0);
        inputKeys = keys.size();
    }

    /** Chains a good record to its key's others. */
    void file(int record, int key) {
        previous[record] = last[key] - 1;
        last[key] = record + 1;
        earliest = Math.min(earliest, times[record]);
        latest = Math.max(latest, times[record]);
    }

    /** @throws DataException unless bad records are routed */
    void refuse(int record, String place, String reason) {
        if (!routeInvalid) {
            throw new DataException("At " + place + ", " + reason + ". Nothing was loaded; to load the other records,"
                    + " set Bad Record Strategy to Route To Invalid.");
        }
        invalid.putIfAbsent(record, "At " + place + ", " + reason + ".");
    }

    void refuse(int record, String reason) {
        refuse(record, "row " + (record + 1), reason);
    }

    boolean isDelete(int record) {
        return deletes.get(record);
    }

    long time(int record) {
        return times[record];
    }

    /** The key's last good record in the input, or {@link #NONE}. */
    int lastOf(int key) {
        return key < inputKeys ? last[key] - 1 : NONE;
    }

    /** The key's record if it has exactly one good one, or else {@link #NONE}. */
    int onlyOf(int key) {
        int record = lastOf(key);
        return record == NONE || previous[record] != NONE ? NONE : record;
    }

    int count(int key) {
        int count = 0;
        for (int record = lastOf(key); record != NONE; record = previous[record]) {
            count++;
        }
        return count;
    }

    /** The key's good records in the order that they apply. */
    List<Incoming> of(int key) {
        List<Incoming> records = new ArrayList<>(1);
        for (int record = lastOf(key); record != NONE; record = previous[record]) {
            records.add(new Incoming(
                    record, times[record], isDelete(record) ? Incoming.Kind.DELETE : Incoming.Kind.VALUES));
        }
        if (records.size() > 1) {
            records.sort(Comparator.comparingLong((Incoming record) -> record.time() + truncated[record.row()])
                    .thenComparingInt(Incoming::row));
        }
        return records;
    }

    String describeKey(int key) {
        return "key " + Keys.describe(keys.array(), keys.start(key), keys.end(key));
    }

    long sizeInBytes() {
        return 24L * times.length + keys.sizeInBytes() + 400L * invalid.size();
    }
}
