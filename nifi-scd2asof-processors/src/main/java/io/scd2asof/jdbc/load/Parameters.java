package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.time.Stamps;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType.Kind;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Hands cells in stored form to a database, exactly and without the JVM's time zone. */
final class Parameters {
    private Parameters() {}

    /** The SQL for one value of the column, which {@link #bind} fills. */
    static String marker(TargetColumn column, Dialect dialect) {
        return switch (dialect) {
            case POSTGRESQL -> fromText(column, "CAST(? AS text)");
            case MARIADB -> column.kind() == Kind.INSTANT ? "FROM_UNIXTIME(?)" : "?";
            case H2 -> column.sql().typeName().equals("json") ? "? FORMAT JSON" : "?";
            case STANDARD -> "?";
        };
    }

    /** PostgreSQL is given everything as {@link #text}; this is the SQL that makes it the column's type. */
    static String fromText(TargetColumn column, String text) {
        return column.kind() == Kind.BINARY
                ? "decode(" + text + ", 'base64')"
                : "CAST(" + text + " AS " + column.declaredType() + ")";
    }

    /** A cell as PostgreSQL reads it. */
    static @Nullable String text(Cells cells, int row) {
        String text = cells.text(row);
        if (text != null && cells.type().kind() == Kind.BOOLEAN) {
            // As both boolean and bit(1) read it.
            return text.equals("true") ? "1" : "0";
        }
        if (text == null || !cells.isStamp(row)) {
            return text;
        }
        // The ends of time in a zone can fall just outside the years 1 to 9999.
        return text.startsWith("0000") ? "0001" + text.substring(4) + " BC" : text.replace("+", "");
    }

    static void bind(
            PreparedStatement statement, int position, TargetColumn column, Dialect dialect, Cells cells, int row)
            throws SQLException {
        if (dialect == Dialect.POSTGRESQL) {
            statement.setString(position, text(cells, row));
        } else if (cells.isNull(row)) {
            statement.setNull(position, column.sql().jdbcType());
        } else if (cells.isStamp(row)) {
            statement.setObject(position, time(column, dialect, cells.stamp(row)));
        } else {
            statement.setObject(position, value(column, dialect, cells.presentText(row)));
        }
    }

    private static Object time(TargetColumn column, Dialect dialect, long stamp) {
        if (dialect == Dialect.MARIADB) {
            return column.kind() == Kind.INSTANT ? BigDecimal.valueOf(Stamps.micros(stamp), 6) : Stamps.toText(stamp);
        }
        LocalDateTime time = Stamps.toLocalDateTime(Stamps.micros(stamp));
        return switch (column.kind()) {
            case DATE -> time.toLocalDate();
            case INSTANT -> time.atOffset(ZoneOffset.UTC);
            default -> time;
        };
    }

    private static Object value(TargetColumn column, Dialect dialect, String text) {
        return switch (column.kind()) {
            case INT, LONG -> Long.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case FLOAT -> Double.valueOf(Float.parseFloat(text));
            case DOUBLE -> Double.valueOf(text);
            case BOOLEAN -> Boolean.valueOf(text);
            case BINARY -> Base64.getDecoder().decode(text);
            case TIME -> dialect == Dialect.MARIADB ? text : LocalTime.parse(text);
            default -> text;
        };
    }
}
