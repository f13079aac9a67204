package io.scd2asof.format.avro;

import io.scd2asof.time.Stamps;
import io.scd2asof.value.Bytes;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.util.Base64;

/** An added column's Avro type, and its values in that type, as the second branch of a union with null. */
final class AddedField {
    private AddedField() {}

    static String avroType(ColumnType type) {
        return switch (type.kind()) {
            case TEXT, JSON -> "\"string\"";
            case BOOLEAN -> "\"boolean\"";
            case INT -> "\"int\"";
            case LONG -> "\"long\"";
            case FLOAT -> "\"float\"";
            case DOUBLE -> "\"double\"";
            case BINARY -> "\"bytes\"";
            case DECIMAL ->
                "{\"type\":\"bytes\",\"logicalType\":\"decimal\",\"precision\":"
                        + type.sized().precision() + ",\"scale\":"
                        + type.sized().scale() + "}";
            case DATE -> logical("int", "date");
            case TIMESTAMP -> logical("long", "local-timestamp-micros");
            case INSTANT -> logical("long", "timestamp-micros");
            case TIME -> logical("long", "time-micros");
            case UUID -> logical("string", "uuid");
        };
    }

    private static String logical(String base, String name) {
        return "{\"type\":\"" + base + "\",\"logicalType\":\"" + name + "\"}";
    }

    /** Appends the cell, or gives false if its Avro type cannot hold it exactly. */
    static boolean append(Cells cells, int row, Bytes out) {
        if (cells.isNull(row)) {
            appendLong(0, out);
            return true;
        }
        int length = cells.end(row) - cells.start(row);
        if (length < 64 && cells.type().kind() == ColumnType.Kind.TEXT && !cells.isStamp(row)) {
            // The commonest case in two steps: the branch and the length take a byte each.
            Bytes.putWord(out.extend(2), out.size() - 2, 2 | (length << 9));
            out.append(cells.array(), cells.start(row), cells.end(row));
            return true;
        }
        appendLong(1, out);
        switch (cells.type().kind()) {
            case TEXT, JSON, UUID -> appendText(cells, row, out);
            case BOOLEAN -> out.append(cells.array()[cells.start(row)] == 't' ? 1 : 0);
            case INT, LONG -> appendLong(wholeNumber(cells.array(), cells.start(row), cells.end(row)), out);
            case FLOAT -> {
                out.appendWord(Float.floatToIntBits(Float.parseFloat(cells.presentText(row))));
                out.truncate(out.size() - Float.BYTES);
            }
            case DOUBLE -> out.appendWord(Double.doubleToLongBits(Double.parseDouble(cells.presentText(row))));
            case BINARY -> appendSized(Base64.getDecoder().decode(cells.presentText(row)), out);
            case DATE -> appendStamp(cells.stamp(row), Stamps.DAY, Integer.MAX_VALUE, out);
            case TIMESTAMP, INSTANT -> appendStamp(cells.stamp(row), 1, Long.MAX_VALUE, out);
            case DECIMAL -> {
                return appendDecimal(cells.presentText(row), cells.type().sized(), out);
            }
            case TIME -> {
                return appendTime(cells.presentText(row), out);
            }
        }
        return true;
    }

    static void appendLong(long number, Bytes out) {
        long zigzag = (number << 1) ^ (number >> 63);
        for (; (zigzag & ~0x7FL) != 0; zigzag >>>= 7) {
            out.append((int) zigzag | 0x80);
        }
        out.append((int) zigzag);
    }

    static void appendSized(byte[] bytes, Bytes out) {
        appendLong(bytes.length, out);
        out.append(bytes);
    }

    private static void appendText(Cells cells, int row, Bytes out) {
        if (cells.isStamp(row)) {
            appendSized(cells.presentText(row).getBytes(StandardCharsets.UTF_8), out);
        } else {
            appendLong(cells.end(row) - cells.start(row), out);
            out.append(cells.array(), cells.start(row), cells.end(row));
        }
    }

    private static long wholeNumber(byte[] digits, int from, int to) {
        boolean negative = digits[from] == '-';
        long number = 0;
        for (int at = negative ? from + 1 : from; at < to; at++) {
            number = number * 10 + (digits[at] - '0');
        }
        return negative ? -number : number;
    }

    /** Infinity is the type's largest number, which is read back as infinity. */
    private static void appendStamp(long stamp, long microsEach, long largest, Bytes out) {
        appendLong(Stamps.isInfinite(stamp) ? Long.signum(stamp) * largest : Stamps.micros(stamp) / microsEach, out);
    }

    private static boolean appendDecimal(String text, ColumnType type, Bytes out) {
        BigDecimal number = Values.number(text);
        if (number == null
                || (number.scale() > type.scale() && number.stripTrailingZeros().scale() > type.scale())) {
            return false;
        }
        BigDecimal scaled = number.setScale(type.scale());
        appendSized(scaled.unscaledValue().toByteArray(), out);
        return scaled.precision() <= type.precision();
    }

    private static boolean appendTime(String text, Bytes out) {
        try {
            long nanos = LocalTime.parse(text).toNanoOfDay();
            appendLong(nanos / 1000, out);
            return nanos % 1000 == 0;
        } catch (DateTimeParseException e) {
            return false;
        }
    }
}
