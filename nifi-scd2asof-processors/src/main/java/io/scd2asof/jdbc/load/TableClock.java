package io.scd2asof.jdbc.load;

import io.scd2asof.change.Version;
import io.scd2asof.history.VersionEnd;
import io.scd2asof.jdbc.Dialect;
import io.scd2asof.time.Stamps;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.DataException;
import java.time.ZoneId;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Translates between the table's bounds and the core's: microseconds on the clock of the Valid From column, with
 * exclusive ends. For one thread.
 */
final class TableClock {
    /** The start of a row whose Valid From is null. */
    static final long NO_START = Long.MIN_VALUE;

    final OptionalLong firstStart;

    private final TimeColumn from;
    /** The same as {@link #from} where the table has no end column. */
    private final TimeColumn to;

    private final Dialect dialect;
    private final VersionEnd versionEnd;
    private final ZoneId zone;
    private final long unit;
    private final long endUnit;
    private final long openEnd;
    /** An end from here on is open. */
    private final long openFrom;

    TableClock(TargetColumn validFrom, @Nullable TargetColumn validTo, Dialect dialect, LoadSettings.Times times) {
        this.dialect = dialect;
        versionEnd = times.versionEnd();
        zone = times.zone();
        from = new TimeColumn(validFrom, dialect, times.format(), zone);
        to = validTo == null ? from : new TimeColumn(validTo, dialect, times.format(), zone);
        endUnit = versionEnd == VersionEnd.INCLUSIVE_DAY ? Stamps.DAY : to.unit;
        unit = Math.max(from.unit, endUnit);

        boolean sentinel = validTo != null && times.openEnd() != Stamps.NULL;
        openFrom = sentinel ? floor(micros(times.openEnd()), to.unit) : Version.OPEN;
        openEnd = sentinel ? stamp(openFrom) : Stamps.NULL;
        if (validTo != null && (sentinel ? !to.holds(openEnd) : !validTo.nullable())) {
            throw new DataException("The column %s cannot hold the Open End Value %s. Set it to %s."
                    .formatted(
                            validTo,
                            sentinel ? Stamps.toText(times.openEnd()) : "null",
                            validTo.nullable() ? "null" : "the latest time that the column holds"));
        }
        firstStart = times.firstStart() == Stamps.NULL
                ? OptionalLong.empty()
                : OptionalLong.of(floor(micros(times.firstStart())));
        if (firstStart.isPresent() && !from.holds(stamp(firstStart.getAsLong()))) {
            throw new DataException("The column %s cannot hold the First Version Start %s. Set a later one."
                    .formatted(validFrom, Stamps.toText(times.firstStart())));
        }
    }

    long micros(long stamp) {
        return Stamps.microsOn(from.instants, stamp, zone);
    }

    /** The latest time, not after this one, at which a version can start and the one before it end. */
    long floor(long micros) {
        return floor(micros, unit);
    }

    /** What the table's times are counted in, for messages. */
    String precision() {
        if (unit >= Stamps.SECOND) {
            return unit == Stamps.DAY ? "whole days" : unit == Stamps.SECOND ? "whole seconds" : "whole minutes";
        }
        return (7 - Long.toString(unit).length()) + " digits of a second";
    }

    /** Whether a version can start at this time, which is its own {@link #floor}. */
    boolean canStartAt(long micros) {
        long stamp = stamp(micros);
        return micros < openFrom && !Stamps.isInfinite(stamp) && !Stamps.isOpenEnd(stamp) && from.holds(stamp);
    }

    long start(Cells cells, int row) {
        long stamp = from.read(cells, row);
        return stamp == Stamps.NULL ? NO_START : micros(stamp);
    }

    long end(Cells cells, int row) {
        long stamp = to.read(cells, row);
        if (Stamps.isOpenEnd(stamp) || micros(stamp) >= openFrom) {
            return Version.OPEN;
        }
        long end = versionEnd.exclusive(stamp, from.instants, zone);
        // An inclusive 23:59:59 in a column of whole seconds lasts until midnight.
        return versionEnd.isInclusive() && to.unit < Stamps.DAY ? Math.ceilDiv(end, to.unit) * to.unit : end;
    }

    /** Whether an inclusive end is the next version's start, which then wins. */
    boolean touches(long end, long nextStart) {
        return versionEnd.isInclusive() && end != Version.OPEN && end > nextStart && inclusive(end) <= nextStart;
    }

    void addStart(Cells cells, long start) {
        from.add(cells, stamp(start));
    }

    void addEnd(Cells cells, long end) {
        to.add(cells, end == Version.OPEN ? openEnd : stamp(versionEnd.isInclusive() ? inclusive(end) : end));
    }

    /** A condition that holds for at least the rows that last until this time, or null if SQL cannot tell. */
    @Nullable
    String lastsUntil(String quotedEnd, long micros) {
        if (!to.isTyped()) {
            return null;
        }
        long end = stamp(versionEnd.isInclusive() ? floor(micros - 1, Stamps.DAY) : micros);
        boolean zoned = to.column.kind() == Kind.INSTANT;
        // MariaDB compares a TIMESTAMP in its session's zone, and Inclusive Day allows for midnight in UTC.
        long margin = zoned && (dialect == Dialect.MARIADB || versionEnd.isInclusive()) ? Stamps.DAY : 0;
        long bound = Stamps.microsOn(zoned, end, zone) - margin;
        if (Stamps.toLocalDateTime(bound).getYear() < 1) {
            return null;
        }
        String text = Stamps.toText(Stamps.wall(bound)).replace('T', ' ');
        String literal = to.column.kind() == Kind.DATE
                ? "DATE '" + text.substring(0, 10) + "'"
                : zoned && dialect != Dialect.MARIADB
                        ? "TIMESTAMP WITH TIME ZONE '" + text + "+00:00'"
                        : "TIMESTAMP '" + text + "'";
        return "(" + quotedEnd + " >= " + literal + (to.column.nullable() ? " OR " + quotedEnd + " IS NULL" : "")
                + (dialect == Dialect.MARIADB ? " OR " + quotedEnd + " = '0000-00-00'" : "") + ")";
    }

    /** A time as messages show it. */
    String text(long micros) {
        long wall = Stamps.microsOn(false, stamp(micros), zone);
        boolean date = !from.instants && wall % Stamps.DAY == 0;
        return micros == Version.OPEN ? "open" : Stamps.toText(date ? Stamps.date(wall / Stamps.DAY) : stamp(micros));
    }

    /** Ends a message about a late change, where the key's latest time looks like another tool's open end. */
    String openEndHint(long latest) {
        return Stamps.toLocalDateTime(latest).getYear() >= 2099
                ? "; if that time stands for an open end, set Open End Value to it instead"
                : "";
    }

    private long inclusive(long exclusiveEnd) {
        return floor(exclusiveEnd - 1, endUnit);
    }

    private long floor(long micros, long step) {
        if (Math.abs(micros) == Stamps.INFINITE_MICROS) {
            return micros;
        }
        if (step == Stamps.DAY && from.instants) {
            long wall = Stamps.microsOn(false, stamp(micros), zone);
            return micros(Stamps.wall(wall - Math.floorMod(wall, step)));
        }
        return micros - Math.floorMod(micros, step);
    }

    private long stamp(long micros) {
        return from.instants ? Stamps.instant(micros) : Stamps.wall(micros);
    }
}
