package io.scd2asof.change;

import java.util.OptionalLong;

/**
 * How a load treats awkward records.
 *
 * @param restate whether another value for a time that has one replaces it, and is not refused
 * @param splice whether a change dated before the key's latest record is fitted in, and not refused
 * @param firstStart where each key's first version starts, if not at its first record
 */
public record Rules(boolean restate, boolean splice, OptionalLong firstStart) {
    public boolean isFirstStart(long time) {
        return firstStart.isPresent() && firstStart.getAsLong() == time;
    }
}
