package io.scd2asof.harness.faults;

import java.time.Duration;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** How long the fault tests run, and their seed. {@code bin/soak} asks for the long form. */
final class Soak {
    private static final boolean LONG = Boolean.getBoolean("soak");
    private static final long SEED = Long.getLong("soak.seed", 1);

    private final Random random = new Random(SEED);

    /** One try at a fault. */
    interface Attempt {
        /** Whether the fault was seen to land in mid-work. */
        boolean lands() throws Exception;
    }

    static int times(int inShortForm, int inLongForm) {
        return LONG ? inLongForm : inShortForm;
    }

    /** Tries until enough faults have landed: a miss, which the machine's load decides, costs time and fails nothing. */
    static void repeat(String fault, int wanted, Attempt attempt) throws Exception {
        int attempts = 0;
        for (int landed = 0; landed < wanted; attempts++) {
            if (attempts > 20 + 5 * wanted) {
                throw new AssertionError(
                        "%s: only %d of %d attempts landed in mid-work".formatted(fault, landed, attempts));
            }
            landed += attempt.lands() ? 1 : 0;
        }
        report("%s: %d times in mid-work, of %d attempts with seed %d".formatted(fault, wanted, attempts, SEED));
    }

    static void report(String line) {
        System.out.println("[soak] " + line);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    void pauseUpTo(int millis) {
        LockSupport.parkNanos(Duration.ofMillis(below(millis)).toNanos());
    }
}
