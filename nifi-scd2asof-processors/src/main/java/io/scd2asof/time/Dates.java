package io.scd2asof.time;

import java.time.LocalDate;
import java.util.stream.IntStream;

/** The calendar from year 0 to 9999, without allocating. */
public final class Dates {
    // Tables, because the branches of leap-year arithmetic are guessed wrong on dates in no order.
    private static final int[] FIRST_DAY_OF_YEAR = IntStream.rangeClosed(0, 10_000)
            .map(year -> (int) LocalDate.of(year, 1, 1).toEpochDay())
            .toArray();
    /** Thirteen for a common year, then thirteen for a leap year. */
    private static final int[] DAYS_BEFORE_MONTH = {
        0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365, 0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305,
        335, 366
    };

    private Dates() {}

    /** The date's stamp, or {@link Stamps#BAD} if there is no such day. The year has at most four digits. */
    public static long of(int year, int month, int day) {
        if (year < 0 || month < 1 || month > 12 || day < 1) {
            return Stamps.BAD;
        }
        int leap = FIRST_DAY_OF_YEAR[year + 1] - FIRST_DAY_OF_YEAR[year] - 365;
        int at = leap * 13 + month;
        int dayOfYear = DAYS_BEFORE_MONTH[at - 1] + day - 1;
        return dayOfYear < DAYS_BEFORE_MONTH[at] ? Stamps.date(FIRST_DAY_OF_YEAR[year] + dayOfYear) : Stamps.BAD;
    }
}
