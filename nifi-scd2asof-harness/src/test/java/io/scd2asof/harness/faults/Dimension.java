package io.scd2asof.harness.faults;

import io.scd2asof.harness.Service;
import java.io.IOException;

/**
 * A history that is replaced by one generation after another. Key {@code k} has the {@code version} {@code 2k} in 2020
 * and {@code 2k + 1} from then on, and each row's {@code mark} is its generation, so a joined fact shows where it came from.
 */
abstract class Dimension {
    final int keys;
    private int generation;

    Dimension(int keys) {
        this.keys = keys;
    }

    /** The latest that is wholly written. */
    final int generation() {
        return generation;
    }

    /** Writes the next generation, in each of the ways in turn. */
    final void replace() throws IOException {
        write(generation + 1);
        generation++;
    }

    abstract void write(int next) throws IOException;

    /** Adds a disabled history service. */
    abstract Service service(Rig rig);
}
