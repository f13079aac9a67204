package io.scd2asof.jdbc.load;

import io.scd2asof.change.Sighting;
import io.scd2asof.change.Sighting.Kind;
import io.scd2asof.value.BytesPool;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A load's dealings with the ledger: what it recalls of its keys, and what it adds and takes out. Without a ledger, nothing. */
final class Sightings implements Ledger.Reader {
    private static final int BYTES_EACH = 40;
    private static final int BETWEEN_MEMORY_CHECKS = 1 << 16;

    private record Entry(int key, long time, Kind kind) {}

    private final @Nullable Ledger ledger;
    private final Records records;
    private final boolean snapshot;
    private final Runnable checkMemory;
    private final NavigableSet<Long> snapshots = new TreeSet<>();
    private final Map<Integer, List<Sighting>> recalled = new HashMap<>();
    /** The plainly unchanged keys whose record the ledger has already. */
    private final BitSet known = new BitSet();

    private final Set<Entry> forgotten = new HashSet<>();
    private BitSet unsettled = new BitSet();
    private long latest = Long.MIN_VALUE;
    private long count;

    Sightings(@Nullable Ledger ledger, Records records, boolean snapshot, Runnable checkMemory) {
        this.ledger = ledger;
        this.records = records;
        this.snapshot = snapshot;
        this.checkMemory = checkMemory;
    }

    void open(boolean tableHasRows) throws SQLException {
        if (ledger != null) {
            if (!tableHasRows) {
                ledger.forgetEmptiedTable();
            }
            latest = ledger.latest();
        }
    }

    boolean hasAnyAfter(long time) {
        return latest > time;
    }

    /** Reads all that bears on the unsettled keys, and for the others, whether their record is a replay. */
    void recall(BitSet unsettledKeys) throws SQLException {
        unsettled = unsettledKeys;
        if (ledger != null && latest >= records.earliest()) {
            ledger.read(records.earliest(), unsettled.isEmpty() ? records.latest() : latest, this);
        }
    }

    @Override
    public void snapshot(long time) {
        snapshots.add(time);
    }

    @Override
    public void visit(byte[] bytes, int length, long time, Kind kind) {
        int key = time < records.earliest() ? BytesPool.ABSENT : records.keys.find(bytes, 0, length);
        if (key == BytesPool.ABSENT) {
            return;
        }
        if (unsettled.get(key)) {
            recalled.computeIfAbsent(key, any -> new ArrayList<>(2)).add(new Sighting(time, kind));
            if (++count % BETWEEN_MEMORY_CHECKS == 0) {
                checkMemory.run();
            }
        } else if (records.onlyOf(key) != Records.NONE && records.time(records.onlyOf(key)) == time) {
            if (kind == Kind.SEEN || kind == Kind.FIRST) {
                known.set(key);
            } else {
                forgotten.add(new Entry(key, time, kind));
            }
        }
    }

    /** An unsettled key's sightings from a time on. */
    List<Sighting> of(int key, long from) {
        if (latest < from) {
            return List.of();
        }
        List<Sighting> sightings = new ArrayList<>();
        recalled.getOrDefault(key, List.of()).stream()
                .filter(sighting -> sighting.time() >= from)
                .forEach(sightings::add);
        snapshots.tailSet(from).forEach(time -> sightings.add(new Sighting(time, Kind.SNAPSHOT)));
        return sightings;
    }

    /** Remembers the record of a plainly unchanged key. */
    void repeat(int key, long time) {
        if (!known.get(key) && (snapshots.isEmpty() || !snapshots.contains(time))) {
            remember(key, time, Kind.SEEN);
        }
    }

    /** Notes that this snapshot says nothing of the key. An earlier snapshot of the same time still does. */
    void skip(int key) {
        if (snapshot && !snapshots.contains(records.earliest())) {
            remember(key, records.earliest(), Kind.SKIPPED);
        }
    }

    void remember(int key, long time, Kind kind) {
        boolean implied = snapshot && time == records.earliest() && (kind == Kind.SEEN || kind == Kind.GONE);
        if (ledger != null && !implied) {
            ledger.add(records.keys.array(), records.keys.start(key), records.keys.end(key), time, kind);
        }
    }

    void forget(int key, Sighting sighting) {
        forgotten.add(new Entry(key, sighting.time(), sighting.kind()));
    }

    void write(boolean tableHasRows) throws SQLException {
        if (ledger == null) {
            return;
        }
        if (!forgotten.isEmpty()) {
            ledger.forget(
                    records.earliest(),
                    (bytes, length, time, kind) ->
                            forgotten.contains(new Entry(records.keys.find(bytes, 0, length), time, kind)));
        }
        ledger.write(tableHasRows);
        if (snapshot && !snapshots.contains(records.earliest())) {
            ledger.writeSnapshot(records.earliest(), tableHasRows);
        }
    }

    long sizeInBytes() {
        return BYTES_EACH * (count + 2L * recalled.size() + 2L * forgotten.size())
                + (ledger == null ? 0 : ledger.sizeInBytes());
    }
}
