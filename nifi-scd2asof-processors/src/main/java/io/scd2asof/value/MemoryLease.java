package io.scd2asof.value;

import java.util.concurrent.atomic.AtomicLong;

/** A share of the half of the heap that all the bundle's caches and loads in this JVM may hold together. */
public final class MemoryLease implements AutoCloseable {
    private static final long BUDGET = Runtime.getRuntime().maxMemory() / 2;
    private static final AtomicLong LEASED = new AtomicLong();

    private final String subject;
    private final String waysOut;
    private long held;

    /** Both arguments are for the refusal: what needs the memory, and a sentence on what the user can do. */
    public MemoryLease(String subject, String waysOut) {
        this.subject = subject;
        this.waysOut = waysOut;
    }

    public static long free() {
        return BUDGET - LEASED.get();
    }

    public static long leasedInTotal() {
        return LEASED.get();
    }

    /**
     * Sets this lease's size, to be called before the memory is allocated.
     *
     * @throws Refusal if the budget has no room
     */
    public synchronized void resize(long bytes) {
        long more = bytes - held;
        if (LEASED.addAndGet(more) > BUDGET && more > 0) {
            long others = LEASED.addAndGet(-more) - held;
            throw new Refusal(
                    "%s needs over %s of memory, but caches and loads share half the heap, %s, and others hold %s of it. %s"
                            .formatted(subject, size(bytes), size(BUDGET), size(others), waysOut),
                    bytes <= BUDGET);
        }
        held = bytes;
    }

    @Override
    public void close() {
        resize(0);
    }

    public static String size(long bytes) {
        if (bytes < 10 << 10) {
            return bytes + " bytes";
        }
        return bytes < 10 << 20 ? (bytes >> 10) + " KB" : (bytes >> 20) + " MB";
    }

    /** There is no room in the budget. */
    public static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final boolean temporary;

        Refusal(String message, boolean temporary) {
            super(message);
            this.temporary = temporary;
        }

        /** Whether the request alone would have fitted, so that it may succeed once others are done. */
        public boolean isTemporary() {
            return temporary;
        }
    }
}
