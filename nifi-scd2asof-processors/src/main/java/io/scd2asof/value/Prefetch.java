package io.scd2asof.value;

/**
 * Java has no prefetch instruction. A loop that does nothing but load has dozens of cache misses in flight where one
 * that also works has a few, so a batch first touches what it is about to use. The loads' sum is passed here, or the
 * compiler would remove them.
 */
public final class Prefetch {
    @SuppressWarnings("UnusedVariable") // Never read: it exists to be written.
    private static volatile long sink;

    private Prefetch() {}

    public static void keep(long sum) {
        // Hardly ever true, so that threads do not contend for the field.
        if (sum == Long.MIN_VALUE + 1) {
            sink = sum;
        }
    }
}
