package io.scd2asof.value;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * Byte strings in one array, numbered from 0 in the order that they came, with an open-addressing table to find them.
 * Every array passed in must have {@link Bytes#SLACK} after its content. Safe to share once no more is added.
 */
public final class BytesPool {
    public static final int ABSENT = -1;

    // Random, so that no set of keys collides on every run.
    private static final long SEED = ThreadLocalRandom.current().nextLong();
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private static final int ALWAYS_CACHED = 8192;

    private final Bytes bytes = new Bytes(64);
    private int[] offsets = new int[16];
    /** A hash in the high half and a number plus one in the low; 0 is free. */
    private long[] slots = new long[16];

    private int size;
    private int indexed;

    public static int hash(byte[] array, int from, int to) {
        long hash = SEED + (to - from);
        for (; to - from > Long.BYTES; from += Long.BYTES) {
            hash = mix(hash ^ Bytes.word(array, from));
        }
        return (int) ((mix(hash ^ Bytes.lastWord(array, from, to)) * MULTIPLIER) >>> 32);
    }

    private static long mix(long value) {
        return value * MULTIPLIER ^ Math.multiplyHigh(value, MULTIPLIER);
    }

    public int size() {
        return size;
    }

    public byte[] array() {
        return bytes.array();
    }

    public int start(int id) {
        return offsets[id];
    }

    public int end(int id) {
        return offsets[id + 1];
    }

    /** The string's number, new if it was not here. */
    public int intern(byte[] array, int from, int to) {
        int hash = hash(array, from, to);
        int id = find(hash, array, from, to);
        if (id == ABSENT) {
            id = append(array, from, to);
            if (++indexed > slots.length / 2) {
                growTable();
            }
            place((long) hash << 32 | (id + 1));
        }
        return id;
    }

    /** Adds the string under a new number without entering it in the table. */
    public int append(byte[] array, int from, int to) {
        bytes.append(array, from, to);
        if (size + 1 == offsets.length) {
            offsets = Arrays.copyOf(offsets, Bytes.grown(offsets.length));
        }
        offsets[size + 1] = bytes.size();
        return size++;
    }

    /** The string's number, or {@link #ABSENT}. */
    public int find(byte[] array, int from, int to) {
        return find(hash(array, from, to), array, from, to);
    }

    public int find(int hash, byte[] array, int from, int to) {
        int mask = slots.length - 1;
        for (int slot = hash & mask; slots[slot] != 0; slot = (slot + 1) & mask) {
            int id = (int) slots[slot] - 1;
            if ((int) (slots[slot] >>> 32) == hash && holds(id, array, from, to)) {
                return id;
            }
        }
        return ABSENT;
    }

    /** Puts each cell's number, or {@link #ABSENT} if it is null or not here, into {@code ids}. */
    public void findAll(Cells cells, int count, int[] ids) {
        findAll(cells, count, ids, 0);
    }

    /** Puts each cell's number, new if need be, or {@link #ABSENT} for a null, into {@code ids} from {@code first} on. */
    public void internAll(Cells cells, int count, int[] ids, int first) {
        findAll(cells, count, ids, first);
        for (int row = 0; row < count; row++) {
            if (ids[first + row] == ABSENT && !cells.isNull(row)) {
                ids[first + row] = intern(cells.array(), cells.start(row), cells.end(row));
            }
        }
    }

    /** Hashes all, then probes all, then compares all, so that the cache misses of different cells overlap. */
    private void findAll(Cells cells, int count, int[] ids, int first) {
        byte[] array = cells.array();
        for (int row = 0; row < count; row++) {
            ids[first + row] = hash(array, cells.start(row), cells.end(row));
        }
        prefetchSlots(ids, first, count);
        for (int row = 0; row < count; row++) {
            ids[first + row] = cells.isNull(row) ? ABSENT : firstWithHash(ids[first + row]);
        }
        prefetch(ids, first, count);
        for (int row = 0; row < count; row++) {
            int id = ids[first + row];
            if (id != ABSENT && !holds(id, array, cells.start(row), cells.end(row))) {
                ids[first + row] = find(array, cells.start(row), cells.end(row));
            }
        }
    }

    /** Brings these strings into the processor's cache, if the pool is too large to stay there. */
    public void prefetch(int[] ids, int first, int count) {
        byte[] array = bytes.array();
        long sum = 0;
        for (int i = first; i < first + count && size > ALWAYS_CACHED; i++) {
            sum += array[offsets[ids[i] & ~(ids[i] >> 31)]];
        }
        Prefetch.keep(sum);
    }

    private void prefetchSlots(int[] hashes, int first, int count) {
        long sum = 0;
        for (int i = first; i < first + count && size > ALWAYS_CACHED; i++) {
            sum += slots[hashes[i] & (slots.length - 1)];
        }
        Prefetch.keep(sum);
    }

    private int firstWithHash(int hash) {
        int mask = slots.length - 1;
        int slot = hash & mask;
        while (slots[slot] != 0 && (int) (slots[slot] >>> 32) != hash) {
            slot = (slot + 1) & mask;
        }
        return (int) slots[slot] - 1;
    }

    public boolean holds(int id, byte[] array, int from, int to) {
        int at = offsets[id];
        if (offsets[id + 1] - at != to - from) {
            return false;
        }
        byte[] own = bytes.array();
        for (; to - from > Long.BYTES; from += Long.BYTES, at += Long.BYTES) {
            if (Bytes.word(array, from) != Bytes.word(own, at)) {
                return false;
            }
        }
        return Bytes.lastWord(array, from, to) == Bytes.lastWord(own, at, at + to - from);
    }

    /** The same strings, numbered in the order of their bytes. */
    public BytesPool sorted() {
        byte[] own = array();
        BytesPool sorted = new BytesPool();
        IntStream.range(0, size)
                .boxed()
                .sorted((a, b) -> Arrays.compareUnsigned(own, start(a), end(a), own, start(b), end(b)))
                .forEach(id -> sorted.intern(own, start(id), end(id)));
        return sorted;
    }

    /** Gives back spare room. Nothing may be added afterwards. */
    public void trim() {
        bytes.trim();
        offsets = Arrays.copyOf(offsets, size + 1);
    }

    /** Frees the table: strings are from now on reached by number alone. */
    public void dropTable() {
        slots = new long[1];
    }

    public long sizeInBytes() {
        return bytes.array().length + 4L * offsets.length + 8L * slots.length;
    }

    private void growTable() {
        long[] old = slots;
        slots = new long[old.length * 2];
        for (long entry : old) {
            if (entry != 0) {
                place(entry);
            }
        }
    }

    private void place(long entry) {
        int mask = slots.length - 1;
        int slot = (int) (entry >>> 32) & mask;
        while (slots[slot] != 0) {
            slot = (slot + 1) & mask;
        }
        slots[slot] = entry;
    }
}
