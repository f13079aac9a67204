package io.scd2asof.format.record;

import io.scd2asof.time.Stamps;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.DataException;
import io.scd2asof.value.Values;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.UUID;
import org.apache.nifi.serialization.record.DataType;
import org.apache.nifi.serialization.record.RecordFieldType;
import org.apache.nifi.serialization.record.type.DecimalDataType;
import org.jspecify.annotations.Nullable;

/** An added column's cells as the objects that NiFi's writers take. */
final class AddedValues {
    /** Records have no infinity, so it becomes the usual stand-in, which is an open end too. */
    private static final LocalDateTime END_OF_TIME = LocalDateTime.of(9999, 12, 31, 0, 0);

    private static final LocalDateTime START_OF_TIME = LocalDateTime.of(1, 1, 1, 0, 0);

    private final Cells cells;
    private final @Nullable ColumnType writtenDecimal;

    /** {@code written} is the column's type in the writer's schema. */
    AddedValues(Cells cells, DataType written) {
        this.cells = cells;
        this.writtenDecimal = switch (written.getFieldType()) {
            case INT, LONG, SHORT, BYTE, BIGINT -> ColumnType.decimal(Integer.MAX_VALUE, 0);
            default ->
                written instanceof DecimalDataType decimal
                        ? ColumnType.decimal(decimal.getPrecision(), decimal.getScale())
                        : null;
        };
    }

    static DataType dataType(ColumnType type) {
        return switch (type.kind()) {
            case TEXT, JSON -> RecordFieldType.STRING.getDataType();
            case BOOLEAN -> RecordFieldType.BOOLEAN.getDataType();
            case INT -> RecordFieldType.INT.getDataType();
            case LONG -> RecordFieldType.LONG.getDataType();
            case DECIMAL ->
                RecordFieldType.DECIMAL.getDecimalDataType(
                        type.sized().precision(), type.sized().scale());
            case FLOAT -> RecordFieldType.FLOAT.getDataType();
            case DOUBLE -> RecordFieldType.DOUBLE.getDataType();
            case DATE -> RecordFieldType.DATE.getDataType();
            case TIMESTAMP, INSTANT -> RecordFieldType.TIMESTAMP.getDataType();
            case TIME -> RecordFieldType.TIME.getDataType();
            case UUID -> RecordFieldType.UUID.getDataType();
            case BINARY -> RecordFieldType.ARRAY.getArrayDataType(RecordFieldType.BYTE.getDataType());
        };
    }

    @Nullable
    Object at(int row) {
        if (cells.isNull(row)) {
            return null;
        }
        return switch (cells.type().kind()) {
            case TEXT, JSON -> cells.presentText(row);
            case BOOLEAN -> Boolean.valueOf(cells.presentText(row));
            case INT -> Integer.valueOf(cells.presentText(row));
            case LONG -> Long.valueOf(cells.presentText(row));
            case DECIMAL -> new BigDecimal(unrounded(row));
            case FLOAT -> Float.valueOf(unrounded(row));
            case DOUBLE -> Double.valueOf(unrounded(row));
            case DATE -> Date.valueOf(clock(row).toLocalDate());
            case TIMESTAMP -> wallClock(row);
            case INSTANT -> instant(row);
            case TIME -> timeOfDay(row);
            case UUID -> UUID.fromString(cells.presentText(row));
            case BINARY -> boxed(Base64.getDecoder().decode(cells.presentText(row)));
        };
    }

    /** Writers round to their schema's scale without a word. */
    private String unrounded(int row) {
        String text = cells.presentText(row);
        if (writtenDecimal != null && Values.standardText(writtenDecimal, text) == null) {
            boolean whole = writtenDecimal.precision() == Integer.MAX_VALUE;
            throw unfit(
                    row,
                    "does not fit the Record Writer's " + (whole ? "whole number" : writtenDecimal)
                            + ", and is not rounded. Widen the type in the history or in the writer's schema");
        }
        return text;
    }

    private LocalDateTime clock(int row) {
        long stamp = cells.stamp(row);
        if (Stamps.isInfinite(stamp)) {
            return stamp > 0 ? END_OF_TIME : START_OF_TIME;
        }
        return Stamps.toLocalDateTime(Stamps.micros(stamp));
    }

    private Timestamp wallClock(int row) {
        LocalDateTime clock = clock(row);
        Timestamp timestamp = Timestamp.valueOf(clock);
        if (!timestamp.toLocalDateTime().equals(clock)) {
            throw movedByZone(row, "skipped");
        }
        return timestamp;
    }

    /** Writers pass a timestamp through the JVM's wall clock, which shows two instants alike when it goes back. */
    private Timestamp instant(int row) {
        Timestamp timestamp = Timestamp.from(clock(row).toInstant(ZoneOffset.UTC));
        if (!Timestamp.valueOf(timestamp.toLocalDateTime()).equals(timestamp)) {
            throw movedByZone(row, "repeated");
        }
        return timestamp;
    }

    private DataException movedByZone(int row, String how) {
        return unfit(
                row,
                "is in an hour that is " + how + " in NiFi's time zone, " + ZoneId.systemDefault()
                        + ", so a Record Writer would move it. Run NiFi in UTC, or choose another Fact Format");
    }

    @SuppressWarnings("JavaUtilDate") // Time.valueOf drops the fraction.
    private Time timeOfDay(int row) {
        LocalTime time = LocalTime.parse(cells.presentText(row));
        if (time.toNanoOfDay() % 1_000_000 != 0) {
            throw unfit(row, "is finer than a record's milliseconds, and is not rounded. Choose another Fact Format");
        }
        return new Time(Time.valueOf(time).getTime() + time.toNanoOfDay() / 1_000_000 % 1000);
    }

    private static Object[] boxed(byte[] bytes) {
        Byte[] boxed = new Byte[bytes.length];
        Arrays.setAll(boxed, i -> bytes[i]);
        return boxed;
    }

    private DataException unfit(int row, String problem) {
        return new DataException("the added " + cells.describe(row) + " " + problem + ".");
    }
}
