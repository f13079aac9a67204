package io.scd2asof.change;

/** What became of a record. */
public enum Outcome {
    /** It opened a version where none was in effect: the key is new, or returns after a delete. */
    NEW,
    /** It ended the version in effect and opened another. */
    CHANGED,
    /** It agrees with the table, or a later record of the load for the same time replaces it. */
    UNCHANGED,
    /** It ended the version in effect. A key that a snapshot lacks counts here too. */
    CLOSED,
    /** It replaced what the table said for its time. */
    RESTATED,
    /** It was fitted in before the key's latest record. */
    SPLICED,
    /** It was refused. */
    INVALID
}
