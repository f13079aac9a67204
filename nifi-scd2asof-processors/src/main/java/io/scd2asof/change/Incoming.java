package io.scd2asof.change;

/**
 * What a load says of a key at one time.
 *
 * @param row where the caller keeps the record's values
 */
public record Incoming(int row, long time, Kind kind) {
    public enum Kind {
        VALUES,
        DELETE,
        /** A full snapshot lacks the key. There is no record, and so no row. */
        ABSENT
    }

    public static Incoming absent(long time) {
        return new Incoming(-1, time, Kind.ABSENT);
    }
}
