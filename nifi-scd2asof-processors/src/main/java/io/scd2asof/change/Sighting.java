package io.scd2asof.change;

/** Something that the source said of a key and that the table does not show. Its values are the table's at that time. */
public record Sighting(long time, Kind kind) {
    public enum Kind {
        /** A record equal to the version in effect. */
        SEEN,
        /** A delete while no version was in effect. */
        GONE,
        /** The key's earliest record, whose version was started at First Version Start instead. */
        FIRST,
        /** The key's record in the snapshot of this time was bad, so that snapshot says nothing of it. */
        SKIPPED,
        /** A full snapshot: every key was as the table shows it, there or not. */
        SNAPSHOT
    }
}
