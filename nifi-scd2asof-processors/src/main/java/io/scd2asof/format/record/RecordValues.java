package io.scd2asof.format.record;

import io.scd2asof.format.ColumnTypes;
import io.scd2asof.format.json.JsonText;
import io.scd2asof.time.Stamps;
import io.scd2asof.value.Bytes;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.DataException;
import io.scd2asof.value.Values;
import java.math.BigDecimal;
import java.sql.Time;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.nifi.serialization.record.DataType;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.RecordFieldType;
import org.apache.nifi.serialization.record.type.ArrayDataType;
import org.apache.nifi.serialization.record.type.ChoiceDataType;
import org.apache.nifi.serialization.record.type.DecimalDataType;
import org.jspecify.annotations.Nullable;

/** A record's types and values as those of cells. A {@code Timestamp} is an instant, and a {@code Date} a local date. */
final class RecordValues {
    private static final int LONGEST_PLAIN = 1000;

    private RecordValues() {}

    static ColumnType typeOf(DataType type) {
        if (type instanceof ChoiceDataType choice) {
            return choice.getPossibleSubTypes().stream()
                    .map(RecordValues::typeOf)
                    .reduce(ColumnTypes::common)
                    .orElse(ColumnType.TEXT);
        }
        if (type instanceof DecimalDataType decimal
                && decimal.getScale() >= 0
                && decimal.getScale() <= decimal.getPrecision()) {
            return ColumnType.decimal(decimal.getPrecision(), decimal.getScale());
        }
        return ColumnType.of(
                switch (type.getFieldType()) {
                    case BOOLEAN -> Kind.BOOLEAN;
                    case BYTE, SHORT, INT -> Kind.INT;
                    case LONG -> Kind.LONG;
                    case BIGINT, DECIMAL -> Kind.DECIMAL;
                    case FLOAT -> Kind.FLOAT;
                    case DOUBLE -> Kind.DOUBLE;
                    case DATE -> Kind.DATE;
                    case TIME -> Kind.TIME;
                    case TIMESTAMP -> Kind.INSTANT;
                    case UUID -> Kind.UUID;
                    case ARRAY -> isBinary(type) ? Kind.BINARY : Kind.JSON;
                    case RECORD, MAP -> Kind.JSON;
                    case STRING, CHAR, ENUM, CHOICE -> Kind.TEXT;
                });
    }

    private static boolean isBinary(DataType type) {
        return type instanceof ArrayDataType array
                && array.getElementType() != null
                && array.getElementType().getFieldType() == RecordFieldType.BYTE;
    }

    @SuppressWarnings("JavaUtilDate") // Records hold these.
    static void add(@Nullable Object value, Cells cells) {
        switch (value) {
            case null -> cells.addNull();
            case String text -> addText(text, cells);
            case Integer number -> addNumber(number, cells);
            case Long number -> addNumber(number, cells);
            case BigDecimal number ->
                cells.add(Math.abs(number.scale()) > LONGEST_PLAIN ? number.toString() : number.toPlainString());
            case java.sql.Date date -> addStamp(Stamps.of(date.toLocalDate()), cells);
            case Time time ->
                cells.add(DateTimeFormatter.ISO_LOCAL_TIME.format(
                        time.toLocalTime().plusNanos(Math.floorMod(time.getTime(), 1000) * 1_000_000L)));
            case java.util.Date instant -> addStamp(Stamps.of(instant.toInstant()), cells);
            case Instant instant -> addStamp(Stamps.of(instant), cells);
            case LocalDate date -> addStamp(Stamps.of(date), cells);
            case LocalDateTime time -> addStamp(Stamps.of(time), cells);
            case byte[] bytes -> cells.add(Base64.getEncoder().encodeToString(bytes));
            case Object[] items when cells.type().kind() == Kind.BINARY -> add(unboxed(items), cells);
            default -> addOther(value, cells);
        }
    }

    private static void addNumber(long number, Cells cells) {
        if (cells.type().isStamp()) {
            // Only a field's default comes so: an Avro date's days, or a timestamp in a unit that the schema has lost.
            throw unfit(Long.toString(number), cells);
        }
        cells.addNumber(number);
    }

    private static void addStamp(long stamp, Cells cells) {
        boolean instants = cells.type().kind() == Kind.INSTANT;
        cells.addStamp(instants ? Values.stampAs(cells.type(), stamp, ZoneId.systemDefault()) : stamp);
    }

    /** Readers leave some values as text under another type: a default, or an empty field. */
    private static void addText(String text, Cells cells) {
        if (cells.type().kind() == Kind.TEXT) {
            cells.add(text);
        } else if (text.isEmpty()) {
            cells.addNull();
        } else if (!Values.addTyped(cells, text, ZoneId.systemDefault())) {
            throw unfit(text, cells);
        }
    }

    private static DataException unfit(String value, Cells cells) {
        return new DataException("The Record Reader gave " + DataException.quote(value) + " for the column "
                + DataException.quote(cells.name()) + ", which is not of its type, " + cells.type() + ".");
    }

    private static void addOther(Object value, Cells cells) {
        if (appendContainer(value, cells.openText())) {
            cells.endText();
        } else if (cells.type().isStamp()) {
            addText(value.toString(), cells);
        } else {
            cells.add(value.toString());
        }
    }

    private static byte[] unboxed(Object[] items) {
        byte[] bytes = new byte[items.length];
        for (int i = 0; i < items.length; i++) {
            bytes[i] = ((Number) items[i]).byteValue();
        }
        return bytes;
    }

    /** Appends a record, a map or an array as JSON, and gives false for any other value. */
    private static boolean appendContainer(@Nullable Object value, Bytes out) {
        switch (value) {
            case Record record -> {
                Map<String, @Nullable Object> members = new LinkedHashMap<>();
                record.getSchema().getFields().forEach(f -> members.put(f.getFieldName(), record.getValue(f)));
                appendItems(members.entrySet(), "{}", out);
            }
            case Map<?, ?> map -> appendItems(map.entrySet(), "{}", out);
            case Object[] items -> appendItems(Arrays.asList(items), "[]", out);
            case Collection<?> items -> appendItems(items, "[]", out);
            case null, default -> {
                return false;
            }
        }
        return true;
    }

    private static void appendItems(Collection<?> items, String brackets, Bytes out) {
        out.append(brackets.charAt(0));
        int empty = out.size();
        for (Object item : items) {
            if (out.size() > empty) {
                out.append(',');
            }
            Object value = item;
            if (item instanceof Map.Entry<?, ?> member) {
                JsonText.appendString(String.valueOf(member.getKey()), out);
                out.append(':');
                value = member.getValue();
            }
            if (!appendContainer(value, out)) {
                Kind kind =
                        value instanceof Number ? Kind.DECIMAL : value instanceof Boolean ? Kind.BOOLEAN : Kind.TEXT;
                Cells scalar = new Cells("", ColumnType.of(kind));
                add(value, scalar);
                JsonText.append(scalar, 0, out);
            }
        }
        out.append(brackets.charAt(1));
    }
}
