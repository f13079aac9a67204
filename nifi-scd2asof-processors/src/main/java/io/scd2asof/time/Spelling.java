package io.scd2asof.time;

/** One way of writing times. */
interface Spelling {
    /** The stamp of non-empty UTF-8 text with no spaces around it, or {@link Stamps#BAD}. */
    long parse(byte[] text, int from, int to);

    /** Completes a sentence about text that did not parse, and says what settles it. */
    String expectation(String text);
}
