package io.scd2asof.history;

import io.scd2asof.time.Stamps;
import java.time.ZoneId;

/** What a version's end column means. */
public enum VersionEnd {
    /** The end is the first moment that the version no longer holds. */
    EXCLUSIVE,
    /** The end is the last moment that it holds, and a date covers its whole day. */
    INCLUSIVE,
    /** As {@link #INCLUSIVE}, and a timestamp at midnight covers its whole day too. */
    INCLUSIVE_DAY,
    /** There is no end column: a version holds until the key's next one starts. */
    NEXT_VERSION_START;

    /** The exclusive end of a version that is still current: later even than {@code infinity}. */
    public static final long OPEN = Long.MAX_VALUE;

    public boolean isInclusive() {
        return this == INCLUSIVE || this == INCLUSIVE_DAY;
    }

    /** The first microsecond, on the given clock, that a version with this end does not cover, or {@link #OPEN}. */
    public long exclusive(long endStamp, boolean instants, ZoneId zone) {
        if (Stamps.isOpenEnd(endStamp)) {
            return OPEN;
        }
        if (!isInclusive()) {
            return Stamps.microsOn(instants, endStamp, zone);
        }
        if (this == INCLUSIVE_DAY || Stamps.isDate(endStamp)) {
            long wall = Stamps.microsOn(false, endStamp, zone);
            if (wall % Stamps.DAY == 0) {
                return Stamps.microsOn(instants, Stamps.wall(wall + Stamps.DAY), zone);
            }
            if (Stamps.micros(endStamp) % Stamps.DAY == 0) {
                // Midnight in UTC, in a table that was not written in Time Zone.
                return Stamps.microsOn(instants, Stamps.instant(Stamps.micros(endStamp) + Stamps.DAY), zone);
            }
        }
        return Stamps.microsOn(instants, endStamp, zone) + 1;
    }
}
