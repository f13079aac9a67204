package io.scd2asof.time;

import java.nio.charset.StandardCharsets;

/** Turns text into {@link Stamps}. For one thread. */
public final class TimeParser {
    private final Spelling spelling;
    private final TimeCursor cursor = new TimeCursor();

    TimeParser(Spelling spelling) {
        this.spelling = spelling;
    }

    /** The stamp of UTF-8 text, {@link Stamps#NULL} if it is blank, or {@link Stamps#BAD}. */
    public long parse(byte[] text, int from, int to) {
        while (from < to && text[from] == ' ') {
            from++;
        }
        while (from < to && text[to - 1] == ' ') {
            to--;
        }
        if (from == to) {
            return Stamps.NULL;
        }
        long stamp = spelling.parse(text, from, to);
        return stamp == Stamps.BAD ? infinity(text, from, to) : stamp;
    }

    public long parse(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return parse(bytes, 0, bytes.length);
    }

    /** Completes a sentence whose subject is a value that parsed as {@link Stamps#BAD}: "is ambiguous: set ...". */
    public String expectation(String text) {
        return spelling.expectation(text.strip());
    }

    private long infinity(byte[] text, int from, int to) {
        cursor.reset(text, from, to);
        boolean negative = !cursor.skip('+') && cursor.skip('-');
        if (!cursor.word("infinity") || !cursor.atEnd()) {
            return Stamps.BAD;
        }
        return negative ? Stamps.MINUS_INFINITY : Stamps.INFINITY;
    }
}
