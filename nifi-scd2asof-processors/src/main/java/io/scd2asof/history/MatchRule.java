package io.scd2asof.history;

/**
 * Which version a time gets.
 *
 * @param strictlyBefore the version in effect just before the time, so that one starting at it is not seen
 * @param maximumAge in microseconds: how long before the time the version may have started
 */
public record MatchRule(boolean strictlyBefore, long maximumAge) {
    public static final long ANY_AGE = Long.MAX_VALUE;
}
