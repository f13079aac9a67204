package io.scd2asof.time;

import java.nio.charset.StandardCharsets;
import java.time.LocalDate;

/** Writes a stamp as {@link Stamps#toText} spells it, several times as fast as a {@code DateTimeFormatter}. */
public final class IsoText {
    /** The most bytes that a stamp takes. */
    public static final int LONGEST = 32;

    private IsoText() {}

    /** Gives the position after the text. */
    public static int write(long stamp, byte[] out, int at) {
        if (Stamps.isInfinite(stamp)) {
            return copy(stamp > 0 ? "infinity" : "-infinity", out, at);
        }
        long micros = Stamps.micros(stamp);
        at = writeDate(LocalDate.ofEpochDay(Math.floorDiv(micros, Stamps.DAY)), out, at);
        if (!Stamps.isDate(stamp)) {
            at = writeClock(Math.floorMod(micros, Stamps.DAY), out, at);
        }
        if (Stamps.isInstant(stamp)) {
            out[at++] = 'Z';
        }
        return at;
    }

    private static int writeDate(LocalDate date, byte[] out, int at) {
        int year = date.getYear();
        if (year < 0 || year > 9999) {
            return copy(date.toString(), out, at);
        }
        at = pair(year % 100, out, pair(year / 100, out, at));
        at = markedPair('-', date.getMonthValue(), out, at);
        return markedPair('-', date.getDayOfMonth(), out, at);
    }

    private static int writeClock(long micros, byte[] out, int at) {
        int seconds = (int) (micros / Stamps.SECOND);
        int fraction = (int) (micros % Stamps.SECOND);
        at = markedPair('T', seconds / 3600, out, at);
        at = markedPair(':', seconds / 60 % 60, out, at);
        at = markedPair(':', seconds % 60, out, at);
        if (fraction != 0) {
            at = markedPair('.', fraction / 10_000, out, at);
            at = pair(fraction % 100, out, pair(fraction / 100 % 100, out, at));
            while (out[at - 1] == '0') {
                at--;
            }
        }
        return at;
    }

    private static int markedPair(char mark, int number, byte[] out, int at) {
        out[at] = (byte) mark;
        return pair(number, out, at + 1);
    }

    private static int pair(int number, byte[] out, int at) {
        out[at] = (byte) ('0' + number / 10);
        out[at + 1] = (byte) ('0' + number % 10);
        return at + 2;
    }

    private static int copy(String text, byte[] out, int at) {
        System.arraycopy(text.getBytes(StandardCharsets.US_ASCII), 0, out, at, text.length());
        return at + text.length();
    }
}
