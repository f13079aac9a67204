package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.time.Stamps;
import io.scd2asof.time.TimeFormat;
import io.scd2asof.time.TimeParser;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.DataException;
import io.scd2asof.value.Values;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.stream.LongStream;

/** A Valid From or Valid To column: a date, a timestamp, or text or a number in the Time Format. For one thread. */
final class TimeColumn {
    private static final TimeFormat DATE_NUMBER = TimeFormat.of("yyyyMMdd");
    private static final long SAMPLE = Stamps.of(LocalDateTime.of(2021, 11, 22, 13, 14, 15, 161_718_000));
    private static final int TIMESTAMP_LENGTH = "2021-11-22T13:14:15.161718".length();
    private static final long YEAR_2038 = Stamps.micros(Stamps.of(LocalDate.of(2038, 1, 19)));

    final TargetColumn column;
    /** The finest step that it holds, in microseconds. */
    final long unit;

    final boolean instants;

    private final Dialect dialect;
    private final ZoneId zone;
    private final TimeFormat format;
    private final TimeParser parser;

    TimeColumn(TargetColumn column, Dialect dialect, TimeFormat timeFormat, ZoneId zone) {
        this.column = column;
        this.dialect = dialect;
        this.zone = zone;
        boolean number = column.sql().type().isNumber();
        if (!isTyped() && !number && column.kind() != Kind.TEXT) {
            throw new DataException(
                    "The column %s is of type %s, which holds no times. Check Valid From Column and Valid To Column."
                            .formatted(column, column.declaredType()));
        }
        format = number && Values.number(timeFormat.format(SAMPLE, zone)) == null ? DATE_NUMBER : timeFormat;
        parser = format.parser();
        instants = isTyped() ? column.kind() == Kind.INSTANT : Stamps.isInstant(roundTrip(SAMPLE));
        unit = isTyped() ? unitOf(column) : unitOfText();
    }

    /** The step of a date or timestamp column. */
    static long unitOf(TargetColumn column) {
        return column.kind() == Kind.DATE
                ? Stamps.DAY
                : (long) Math.pow(10, 6 - Math.clamp(column.sql().scale(), 0, 6));
    }

    /** Whether a date or timestamp column's range has the stamp. */
    static boolean isInRange(TargetColumn column, Dialect dialect, long stamp) {
        if (Stamps.isInfinite(stamp)) {
            return dialect == Dialect.POSTGRESQL;
        }
        long micros = Stamps.micros(stamp);
        return dialect != Dialect.MARIADB
                || column.kind() != Kind.INSTANT
                || (micros >= Stamps.SECOND && micros < YEAR_2038);
    }

    private long unitOfText() {
        if (format == TimeFormat.AUTOMATIC) {
            int length = column.sql().precision();
            return length <= 0 || length >= TIMESTAMP_LENGTH ? 1 : length >= 19 ? Stamps.SECOND : Stamps.DAY;
        }
        long sample = Stamps.micros(SAMPLE);
        return LongStream.of(1, 1000, Stamps.SECOND, 60 * Stamps.SECOND)
                .filter(step -> holdsAsText(Stamps.wall(sample - sample % step)))
                .findFirst()
                .orElse(Stamps.DAY);
    }

    boolean isTyped() {
        return column.sql().type().isStamp();
    }

    /** Whether the stamp, which is a multiple of the unit, would be read back as it was written. */
    boolean holds(long stamp) {
        return isTyped()
                ? isInRange(column, dialect, Values.stampAs(column.sql().type(), stamp, zone))
                : holdsAsText(stamp);
    }

    private boolean holdsAsText(long stamp) {
        long back = roundTrip(stamp);
        boolean fraction =
                column.sql().type().isNumber() && format.format(stamp, zone).contains(".");
        return Stamps.isTime(back)
                && !fraction
                && Stamps.microsOn(Stamps.isInstant(stamp), back, zone) == Stamps.micros(stamp);
    }

    private long roundTrip(long stamp) {
        return parser.parse(format.format(stamp, zone));
    }

    void add(Cells cells, long stamp) {
        if (stamp == Stamps.NULL) {
            cells.addNull();
        } else if (isTyped()) {
            cells.addStamp(Values.stampAs(column.sql().type(), stamp, zone));
        } else if (unit == Stamps.DAY && !Stamps.isInfinite(stamp)) {
            long day = Math.floorDiv(Stamps.microsOn(false, stamp, zone), Stamps.DAY);
            cells.add(format.format(Stamps.date(day), zone));
        } else {
            cells.add(format.format(stamp, zone));
        }
    }

    /** A stored value as a stamp or {@link Stamps#NULL}. */
    long read(Cells cells, int row) {
        long stamp = cells.time(row, parser);
        if (stamp == Stamps.BAD) {
            throw new DataException(
                    "In the table, " + cells.describe(row) + " " + parser.expectation(cells.presentText(row)) + ".");
        }
        return stamp;
    }
}
