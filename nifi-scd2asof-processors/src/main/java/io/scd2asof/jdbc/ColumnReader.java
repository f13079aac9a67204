package io.scd2asof.jdbc;

import io.scd2asof.time.Dates;
import io.scd2asof.time.Stamps;
import io.scd2asof.time.TimeFormat;
import io.scd2asof.time.TimeParser;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.DataException;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Reads what {@link SqlColumn#selected} gives, exactly and without the JVM's time zone. */
interface ColumnReader {
    /** Adds the value at a position of the result's current row to the cells. */
    void read(ResultSet result, int position, Cells cells) throws SQLException;

    static ColumnReader of(Kind kind, Dialect dialect) {
        if (dialect == Dialect.MARIADB && kind == Kind.DATE) {
            return ColumnReader::readMariaDbDate;
        }
        if (dialect == Dialect.MARIADB && (kind == Kind.TIMESTAMP || kind == Kind.INSTANT)) {
            TimeParser parser =
                    TimeFormat.of(kind == Kind.INSTANT ? "epoch-seconds" : null).parser();
            return (result, position, cells) -> {
                String text = result.getString(position);
                if (text == null || text.startsWith("0000-00-00")) {
                    cells.addNull();
                } else {
                    cells.addStamp(onCalendar(parser.parse(text), result, position, cells));
                }
            };
        }
        return switch (kind) {
            case INT, LONG ->
                (result, position, cells) -> {
                    long number = result.getLong(position);
                    if (number == 0 && result.wasNull()) {
                        cells.addNull();
                    } else {
                        cells.addNumber(number);
                    }
                };
            case BOOLEAN ->
                (result, position, cells) -> {
                    boolean truth = result.getBoolean(position);
                    cells.add(!truth && result.wasNull() ? null : Boolean.toString(truth));
                };
            case DECIMAL -> (result, position, cells) -> cells.add(plain(result.getString(position)));
            case FLOAT, DOUBLE ->
                (result, position, cells) -> {
                    String text = kind == Kind.FLOAT
                            ? Float.toString((float) result.getDouble(position))
                            : Double.toString(result.getDouble(position));
                    cells.add(result.wasNull() ? null : text);
                };
            case DATE ->
                (result, position, cells) -> {
                    LocalDate date = result.getObject(position, LocalDate.class);
                    addStamp(cells, date == null ? Stamps.NULL : Stamps.of(date));
                };
            case TIMESTAMP ->
                (result, position, cells) -> {
                    LocalDateTime time = result.getObject(position, LocalDateTime.class);
                    addStamp(cells, time == null ? Stamps.NULL : Stamps.of(time));
                };
            case INSTANT ->
                (result, position, cells) -> {
                    OffsetDateTime time = result.getObject(position, OffsetDateTime.class);
                    addStamp(cells, time == null ? Stamps.NULL : Stamps.of(time.toInstant()));
                };
            case BINARY ->
                (result, position, cells) -> {
                    byte[] bytes = result.getBytes(position);
                    cells.add(bytes == null ? null : Base64.getEncoder().encodeToString(bytes));
                };
            case TEXT, TIME, UUID, JSON -> (result, position, cells) -> cells.add(result.getString(position));
        };
    }

    /** MariaDB's zero date stands for null. */
    private static void readMariaDbDate(ResultSet result, int position, Cells cells) throws SQLException {
        int digits = result.getInt(position);
        if (digits == 0) {
            cells.addNull();
        } else {
            long stamp = Dates.of(digits / 10_000, digits / 100 % 100, digits % 100);
            cells.addStamp(onCalendar(stamp, result, position, cells));
        }
    }

    /** MariaDB also stores dates such as 2026-00-00, and taking one as null would make an open end of it. */
    private static long onCalendar(long stamp, ResultSet result, int position, Cells cells) throws SQLException {
        if (stamp == Stamps.BAD) {
            throw new DataException("In the table, the column %s has the date %s, which no calendar has. Correct it."
                    .formatted(DataException.quote(cells.name()), DataException.quote(result.getString(position))));
        }
        return stamp;
    }

    private static void addStamp(Cells cells, long stamp) {
        if (Stamps.isTime(stamp)) {
            cells.addStamp(stamp);
        } else {
            cells.addNull();
        }
    }

    /** Drivers write some decimals as 1E-7, .5 or, with ZEROFILL, 007. */
    private static @Nullable String plain(@Nullable String decimal) {
        boolean odd = decimal != null
                && (decimal.indexOf('E') > 0
                        || decimal.charAt(0) == '0'
                        || decimal.startsWith(".")
                        || decimal.startsWith("-."));
        return odd ? new BigDecimal(decimal).toPlainString() : decimal;
    }
}
