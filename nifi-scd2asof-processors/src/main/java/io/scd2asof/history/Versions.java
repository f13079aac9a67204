package io.scd2asof.history;

import io.scd2asof.value.Prefetch;
import org.jspecify.annotations.Nullable;

/**
 * The frozen intervals of a history. Versions are numbered key by key, in order of start, and each covers
 * {@code [start, end)}, never empty, in microseconds on the history's clock. A search gives a version or {@link #NONE}.
 */
final class Versions {
    static final int NONE = -1;

    /**
     * What a history with overlaps needs besides, for each version.
     *
     * @param outlasting the key's nearest earlier version that ends later, so that a search skips those that have ended
     * @param tier versions of one tier compete as equals, and a higher tier wins
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never written once built.
    record Overlapping(int[] outlasting, int[] tier) {}

    private final int[] firstOfKey;
    /** Each start beside its end, so that they share a cache line. */
    private final long[] bounds;

    private final @Nullable Overlapping overlapping;

    Versions(int[] firstOfKey, long[] bounds, @Nullable Overlapping overlapping) {
        this.firstOfKey = firstOfKey;
        this.bounds = bounds;
        this.overlapping = overlapping;
    }

    int size() {
        return firstOfKey[firstOfKey.length - 1];
    }

    /** The key's first version; its last is the one before the next key's first. */
    int first(int key) {
        return firstOfKey[key];
    }

    long start(int version) {
        return bounds[2 * version];
    }

    long end(int version) {
        return bounds[2 * version + 1];
    }

    boolean hasOverlaps() {
        return overlapping != null;
    }

    /**
     * For each row, finds the last of its versions that starts at or before its time, or else the first. All the rows'
     * binary searches take each step together, with no branch, so that their cache misses overlap.
     *
     * @param left room for a number a row
     */
    void findLatestStarts(int[] firsts, int[] counts, long[] times, int rows, int[] found, int[] left) {
        int most = 0;
        long sum = 0;
        for (int row = 0; row < rows; row++) {
            most = Math.max(most, counts[row]);
            sum += start(firsts[row]) + bounds[Math.max(0, 2 * (firsts[row] + counts[row]) - 1)];
        }
        Prefetch.keep(sum);
        System.arraycopy(firsts, 0, found, 0, rows);
        System.arraycopy(counts, 0, left, 0, rows);
        for (; most > 1; most -= most >>> 1) {
            for (int row = 0; row < rows; row++) {
                int half = left[row] >>> 1;
                found[row] += half & (int) ((start(found[row] + half) - times[row] - 1) >> 63);
                left[row] -= half;
            }
        }
    }

    /** The last version, from one that has started back to the key's first, that has not ended at the time. */
    int inEffect(int started, long time) {
        int version = started;
        while (version != NONE && end(version) <= time) {
            version = overlapping == null ? NONE : overlapping.outlasting()[version];
        }
        return version;
    }

    /** The next version before this one, of the key that begins at {@code first}, in effect and of the same tier. */
    int rival(int version, int first, long time) {
        if (overlapping == null || version == first) {
            return NONE;
        }
        int other = inEffect(version - 1, time);
        return other != NONE && overlapping.tier()[other] == overlapping.tier()[version] ? other : NONE;
    }

    long sizeInBytes() {
        return 4L * firstOfKey.length + 8L * bounds.length + (overlapping == null ? 0 : 8L * overlapping.tier().length);
    }
}
