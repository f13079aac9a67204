package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.time.Stamps;
import io.scd2asof.time.TimeFormat;
import io.scd2asof.time.TimeParser;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Types;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Turns input into what a column would give back once it had stored it. That form is what is compared and what is
 * written, so padding, spelling and rounding never make a false version. For one thread.
 */
final class StoredForm {
    private static final String WOULD_ROUND = "would be rounded by the table, and a key must be exact";

    private final TargetColumn column;
    private final ColumnType type;
    private final Dialect dialect;
    private final boolean key;
    private final ZoneId zone;
    private final TimeParser times;
    private final TimeParser commonTimes = TimeFormat.AUTOMATIC.parser();
    private final String typeName;
    private final boolean padded;
    private final int longest;
    private final NumberForm numbers;

    /** A {@code key} is refused where another value would be rounded. */
    StoredForm(TargetColumn column, Layout layout, boolean key) {
        this.column = column;
        this.key = key;
        type = column.sql().type();
        dialect = layout.dialect();
        zone = layout.settings.times().zone();
        times = layout.settings.times().format().parser();
        typeName = column.declaredType().toLowerCase(Locale.ROOT);
        int jdbcType = column.sql().jdbcType();
        padded = type.kind() == Kind.TEXT && (jdbcType == Types.CHAR || jdbcType == Types.NCHAR);
        longest = longest();
        numbers = new NumberForm(column, dialect);
    }

    /** In characters, or in bytes for binary columns and MariaDB's text types. */
    private int longest() {
        return switch (dialect == Dialect.MARIADB ? typeName : "") {
            case "tinytext", "tinyblob" -> 255;
            case "text", "blob" -> 65_535;
            case "mediumtext", "mediumblob" -> (1 << 24) - 1;
            default -> {
                boolean sized = (typeName.contains("char") || typeName.contains("binary"))
                        && !DatabaseForm.isNeeded(column, dialect);
                yield sized && column.sql().precision() > 0 ? column.sql().precision() : Integer.MAX_VALUE;
            }
        };
    }

    /** Adds one cell to {@code stored}. Where the column cannot hold the value that is null, and the result says why. */
    @Nullable
    String add(Cells input, int row, Cells stored) {
        int size = stored.size();
        String fault = input.isNull(row) ? null : convert(input, row, stored);
        if (stored.size() == size) {
            stored.addNull();
        }
        return fault;
    }

    /** Whether two cells in stored form, or as the table gave them, are the same value. */
    boolean same(Cells cells, int row, int other) {
        if (cells.isIdentical(row, cells, other)) {
            return true;
        }
        if (cells.isNull(row) || cells.isNull(other)) {
            return false;
        }
        byte[] bytes = cells.array();
        return switch (type.kind()) {
            case TEXT ->
                padded
                        && Arrays.equals(
                                bytes,
                                cells.start(row),
                                cells.unpaddedEnd(row),
                                bytes,
                                cells.start(other),
                                cells.unpaddedEnd(other));
            case DECIMAL, FLOAT, DOUBLE -> {
                BigDecimal one = Values.number(cells.presentText(row));
                BigDecimal two = Values.number(cells.presentText(other));
                yield one != null && two != null && one.compareTo(two) == 0;
            }
            case DATE, TIMESTAMP, INSTANT -> Stamps.micros(cells.stamp(row)) == Stamps.micros(cells.stamp(other));
            case TIME, UUID -> {
                String standard = Values.standardText(type, cells.presentText(row));
                yield standard != null && standard.equals(Values.standardText(type, cells.presentText(other)));
            }
            case BOOLEAN, INT, LONG, BINARY, JSON -> false;
        };
    }

    private @Nullable String convert(Cells input, int row, Cells stored) {
        if (type.kind() == Kind.TEXT || type.kind() == Kind.JSON) {
            return input.isStamp(row) ? addText(input.presentText(row), stored) : addText(input, row, stored);
        }
        if (type.isStamp()) {
            return addStamp(input, row, stored);
        }
        if (numbers.isPlain(input, row)) {
            stored.addFrom(input, row);
            return null;
        }
        String text = input.presentText(row).strip();
        if (text.isEmpty() && type.kind() != Kind.BINARY) {
            return null;
        }
        String value = type.isNumber() ? numbers.stored(text) : other(text);
        if (value == null) {
            return doesNotFit();
        }
        if (key && isRounded(text, value)) {
            return WOULD_ROUND;
        }
        stored.add(value);
        return null;
    }

    private @Nullable String addText(Cells input, int row, Cells stored) {
        byte[] bytes = input.array();
        int from = input.start(row);
        int to = padded || key ? input.unpaddedEnd(row) : input.end(row);
        if (dialect == Dialect.POSTGRESQL) {
            for (int at = from; at < to; at++) {
                if (bytes[at] == 0) {
                    return "has a NUL character, which PostgreSQL cannot store";
                }
            }
        }
        if (to - from > longest) {
            return addText(input.presentText(row), stored);
        }
        stored.add(bytes, from, to);
        return null;
    }

    private @Nullable String addText(String text, Cells stored) {
        // As in SQL, spaces past the column's length are dropped.
        int end = text.length();
        int length = length(text);
        for (; end > 0 && text.charAt(end - 1) == ' ' && (length > longest || padded || key); end--) {
            length--;
        }
        if (length > longest) {
            return "is longer than the " + longest + " that the table's column holds";
        }
        stored.add(text.substring(0, end));
        return null;
    }

    private int length(String text) {
        if (dialect == Dialect.MARIADB && typeName.endsWith("text")) {
            return text.getBytes(StandardCharsets.UTF_8).length;
        }
        return dialect == Dialect.H2 ? text.length() : text.codePointCount(0, text.length());
    }

    private @Nullable String addStamp(Cells input, int row, Cells stored) {
        long stamp = input.time(row, times);
        stamp = stamp == Stamps.BAD ? input.time(row, commonTimes) : stamp;
        if (!Stamps.isTime(stamp)) {
            return stamp == Stamps.NULL ? null : times.expectation(input.presentText(row));
        }
        if (!Stamps.isInfinite(stamp)) {
            long unit = TimeColumn.unitOf(column);
            long micros = Stamps.microsOn(type.kind() == Kind.INSTANT, stamp, zone);
            long rounded = round(micros, unit);
            if (key && rounded != micros) {
                return WOULD_ROUND;
            }
            stamp = Values.stampAs(
                    type, type.kind() == Kind.INSTANT ? Stamps.instant(rounded) : Stamps.wall(rounded), zone);
        }
        if (!TimeColumn.isInRange(column, dialect, stamp)) {
            return doesNotFit();
        }
        stored.addStamp(stamp);
        return null;
    }

    /** Databases cut a time from a date. MariaDB cuts digits from a second too, and the others round them. */
    private long round(long micros, long unit) {
        return Math.floorDiv(micros + (unit == Stamps.DAY || dialect == Dialect.MARIADB ? 0 : unit / 2), unit) * unit;
    }

    private @Nullable String other(String text) {
        String standard = Values.standardText(type, text);
        if (standard != null && type.kind() == Kind.TIME) {
            long micros = round(LocalTime.parse(standard).toNanoOfDay() / 1000, TimeColumn.unitOf(column));
            long lastOfDay = Stamps.DAY - TimeColumn.unitOf(column);
            return DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(Math.min(micros, lastOfDay) * 1000));
        }
        if (standard != null && type.kind() == Kind.BINARY) {
            byte[] bytes = Base64.getDecoder().decode(standard);
            byte[] filled = typeName.equals("binary") ? Arrays.copyOf(bytes, longest) : bytes;
            return bytes.length > longest ? null : Base64.getEncoder().encodeToString(filled);
        }
        return standard;
    }

    private boolean isRounded(String text, String value) {
        BigDecimal given = type.isNumber() ? Values.number(text) : null;
        return given != null
                ? given.compareTo(new BigDecimal(value)) != 0
                : type.kind() == Kind.TIME && !value.equals(Values.standardText(type, text));
    }

    private String doesNotFit() {
        return "does not fit the table's type, " + (type.precision() > 0 ? type : typeName)
                + (type.kind() == Kind.BINARY ? ", which takes Base64" : "");
    }
}
