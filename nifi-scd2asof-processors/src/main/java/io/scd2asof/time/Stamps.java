package io.scd2asof.time;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * A stamp is a point in time in one {@code long}: microseconds since 1970 in the high bits, and in the low three how
 * it was written (a date, a wall clock or an instant) and whether digits finer than a microsecond were dropped.
 * Compare {@link #micros} of stamps on the same clock, never the stamps.
 */
public final class Stamps {
    /** No time: an empty value. */
    public static final long NULL = Long.MIN_VALUE;
    /** Text that is not a time. */
    public static final long BAD = Long.MIN_VALUE + 1;

    public static final long SECOND = 1_000_000L;
    public static final long DAY = 86_400 * SECOND;
    /** The microseconds of {@code infinity}: later than any date, and small enough that sums do not overflow. */
    public static final long INFINITE_MICROS = 1L << 59;

    public static final long INFINITY = wall(INFINITE_MICROS);
    public static final long MINUS_INFINITY = wall(-INFINITE_MICROS);

    private static final long YEAR_9000 = LocalDate.of(9000, 1, 1).toEpochDay() * DAY;
    private static final int FLAG_BITS = 3;
    private static final int DATE = 1;
    private static final int INSTANT = 2;
    private static final int FINER = 4;

    private Stamps() {}

    public static long date(long epochDay) {
        return Math.abs(epochDay) < INFINITE_MICROS / DAY
                ? wall(epochDay * DAY) | DATE
                : wall(Long.signum(epochDay) * INFINITE_MICROS);
    }

    public static long wall(long micros) {
        return Math.clamp(micros, -INFINITE_MICROS, INFINITE_MICROS) << FLAG_BITS;
    }

    public static long instant(long micros) {
        long wall = wall(micros);
        return isInfinite(wall) ? wall : wall | INSTANT;
    }

    /** Notes that the value had non-zero digits beyond the microsecond. */
    public static long finer(long stamp) {
        return isInfinite(stamp) ? stamp : stamp | FINER;
    }

    public static long of(LocalDate date) {
        return date(date.toEpochDay());
    }

    public static long of(LocalDateTime time) {
        return of(time.toInstant(ZoneOffset.UTC)) & ~INSTANT;
    }

    public static long of(Instant time) {
        long limit = INFINITE_MICROS / SECOND + 1;
        long stamp = instant(Math.clamp(time.getEpochSecond(), -limit, limit) * SECOND + time.getNano() / 1000);
        return time.getNano() % 1000 == 0 ? stamp : finer(stamp);
    }

    public static long micros(long stamp) {
        return stamp >> FLAG_BITS;
    }

    /** False for {@link #NULL} and {@link #BAD}, of which nothing else here may be asked. */
    public static boolean isTime(long stamp) {
        return stamp > BAD;
    }

    public static boolean isDate(long stamp) {
        return (stamp & DATE) != 0;
    }

    public static boolean isInstant(long stamp) {
        return (stamp & INSTANT) != 0;
    }

    public static boolean isFiner(long stamp) {
        return (stamp & FINER) != 0;
    }

    public static boolean isInfinite(long stamp) {
        return Math.abs(micros(stamp)) == INFINITE_MICROS;
    }

    /** Whether this, as the end of a version, means "still current": null, infinity, or year 9000 or later. */
    public static boolean isOpenEnd(long stamp) {
        // Midnight of 9000-01-01 east of Greenwich is still 8999 as an instant.
        return stamp == NULL || micros(stamp) >= YEAR_9000 - (isInstant(stamp) ? DAY : 0);
    }

    /** The stamp's microseconds as an instant or as a wall clock. The zone is used only where the two differ. */
    public static long microsOn(boolean instants, long stamp, ZoneId zone) {
        long micros = micros(stamp);
        return isInstant(stamp) == instants || isInfinite(stamp) ? micros : shift(micros, instants, zone);
    }

    private static long shift(long micros, boolean toInstant, ZoneId zone) {
        long seconds = Math.floorDiv(micros, SECOND);
        if (toInstant) {
            // In a skipped or repeated hour this is the offset before the change, as in ZonedDateTime.of.
            LocalDateTime wall = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
            return micros - zone.getRules().getOffset(wall).getTotalSeconds() * SECOND;
        }
        return micros
                + zone.getRules().getOffset(Instant.ofEpochSecond(seconds)).getTotalSeconds() * SECOND;
    }

    public static LocalDateTime toLocalDateTime(long micros) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(micros, SECOND), (int) Math.floorMod(micros, SECOND) * 1000, ZoneOffset.UTC);
    }

    /** ISO 8601: {@code 2026-04-01}, {@code 2026-04-01T09:30:00.25}, or the latter with {@code Z} for an instant. */
    public static String toText(long stamp) {
        byte[] text = new byte[IsoText.LONGEST];
        return new String(text, 0, IsoText.write(stamp, text, 0), StandardCharsets.ISO_8859_1);
    }
}
