package io.scd2asof.time;

import java.util.List;

/** Reads the pieces of a written time from bytes, without allocating. A piece that is not there is {@link #NONE}. */
final class TimeCursor {
    static final int NONE = -1;

    private static final int[] MICROS_PER_UNIT = {0, 100_000, 10_000, 1000, 100, 10, 1};

    private byte[] text = new byte[0];
    private int position;
    private int end;

    void reset(byte[] text, int from, int to) {
        this.text = text;
        this.position = from;
        this.end = to;
    }

    boolean atEnd() {
        return position == end;
    }

    int peek() {
        return position < end ? text[position] : 0;
    }

    boolean skip(int character) {
        if (position < end && text[position] == character) {
            position++;
            return true;
        }
        return false;
    }

    void skipAny(String characters) {
        while (position < end && characters.indexOf(text[position]) >= 0) {
            position++;
        }
    }

    /** Skips the rest if it is in square brackets. */
    boolean skipBracketed() {
        boolean bracketed = peek() == '[' && text[end - 1] == ']';
        position = bracketed ? end : position;
        return bracketed;
    }

    int digitsAhead() {
        int at = position;
        while (at < end && text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        return at - position;
    }

    /** Reads up to {@code most} digits (nine at most), of which there must be {@code fewest}. */
    int number(int fewest, int most) {
        int at = position;
        int limit = Math.min(end, at + most);
        int value = 0;
        while (at < limit && text[at] >= '0' && text[at] <= '9') {
            value = value * 10 + text[at++] - '0';
        }
        if (at - position < fewest) {
            return NONE;
        }
        position = at;
        return value;
    }

    /** Skips the lower-case word, written in any case. */
    boolean word(String word) {
        return sharedLetters(word) == word.length() && advance(word.length());
    }

    /** Skips one of the names, or its first three or more letters, and gives its position counted from 1. */
    int name(List<String> names) {
        for (int i = 0; i < names.size(); i++) {
            int letters = sharedLetters(names.get(i));
            if (letters >= 3 && advance(letters)) {
                return i + 1;
            }
        }
        return NONE;
    }

    private int sharedLetters(String word) {
        int count = 0;
        while (count < word.length()
                && position + count < end
                && (text[position + count] | 0x20) == word.charAt(count)) {
            count++;
        }
        return count;
    }

    private boolean advance(int letters) {
        int next = position + letters < end ? text[position + letters] | 0x20 : 0;
        if (next >= 'a' && next <= 'z') {
            return false;
        }
        position += letters;
        return true;
    }

    /** What 1 is worth in a fraction of a second that has so many digits. */
    static int microsPerUnit(int digits) {
        return MICROS_PER_UNIT[digits];
    }

    /** Microseconds since midnight, or {@link #NONE} if a clock never shows that. */
    static long clock(int hour, int minute, int second) {
        boolean shown = hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second < 60;
        return shown ? (hour * 3600L + minute * 60L + second) * Stamps.SECOND : NONE;
    }
}
