package io.scd2asof.testkit;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for another process, asking less often the longer it takes. */
public final class Await {
    /** Only bounds a hang: long enough for a NiFi to start on a crowded machine. */
    public static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final long LONGEST_PAUSE = Duration.ofMillis(250).toNanos();

    private Await() {}

    public static void until(String what, BooleanSupplier done) {
        until(PATIENCE, () -> what, done);
    }

    /** Asks for {@code what} only on giving up, so that it can describe the state of things then. */
    public static void until(Duration patience, Supplier<String> what, BooleanSupplier done) {
        long start = System.nanoTime();
        while (!done.getAsBoolean()) {
            long waited = System.nanoTime() - start;
            if (waited > patience.toNanos() || Thread.currentThread().isInterrupted()) {
                throw new IllegalStateException("Gave up waiting for " + what.get());
            }
            LockSupport.parkNanos(Math.clamp(waited / 4, LONGEST_PAUSE / 25, LONGEST_PAUSE));
        }
    }
}
