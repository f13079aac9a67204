package io.scd2asof.jdbc;

import io.scd2asof.time.Stamps;
import io.scd2asof.time.TimeFormat;
import io.scd2asof.time.TimeParser;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.ColumnType.Kind;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A table's column, and how its values are read exactly and without the JVM's time zone.
 *
 * @param typeName the database's name for the type, in lower case
 * @param precision the most characters or digits
 * @param scale the digits of a decimal's or a timestamp's fraction
 */
public record SqlColumn(String name, ColumnType type, int jdbcType, String typeName, int precision, int scale) {
    /** Adds the value at a position of the result's current row to the cells. */
    interface Reader {
        void read(ResultSet result, int position, Cells cells) throws SQLException;
    }

    static SqlColumn of(ResultSetMetaData metadata, int position, Dialect dialect) throws SQLException {
        int jdbcType = metadata.getColumnType(position);
        String typeName = metadata.getColumnTypeName(position).toLowerCase(Locale.ROOT);
        int precision = metadata.getPrecision(position);
        int scale = metadata.getScale(position);
        Kind kind = kind(jdbcType, typeName, precision, dialect);
        // PostgreSQL and H2 report a NUMERIC that was declared without digits as 0, or as 100,000 and more.
        boolean sized = kind == Kind.DECIMAL && precision > 0 && precision <= 1000 && scale >= 0 && scale <= precision;
        ColumnType type =
                sized && !typeName.equals("decfloat") ? ColumnType.decimal(precision, scale) : ColumnType.of(kind);
        return new SqlColumn(metadata.getColumnLabel(position), type, jdbcType, typeName, precision, scale);
    }

    private static Kind kind(int jdbcType, String typeName, int precision, Dialect dialect) {
        return switch (typeName) {
            case "uuid", "uniqueidentifier" -> Kind.UUID;
            case "timestamptz", "datetimeoffset" -> Kind.INSTANT;
            case "timetz", "json" -> Kind.TEXT;
            case "money" -> dialect == Dialect.POSTGRESQL ? Kind.TEXT : Kind.DECIMAL;
            case "year" -> Kind.INT;
            case "bigint unsigned" -> Kind.DECIMAL;
            default ->
                switch (jdbcType) {
                    case Types.BOOLEAN -> Kind.BOOLEAN;
                    case Types.BIT -> precision <= 1 ? Kind.BOOLEAN : Kind.TEXT;
                    case Types.TINYINT, Types.SMALLINT -> Kind.INT;
                    case Types.INTEGER -> typeName.endsWith("unsigned") ? Kind.LONG : Kind.INT;
                    case Types.BIGINT -> Kind.LONG;
                    case Types.NUMERIC, Types.DECIMAL -> Kind.DECIMAL;
                    case Types.REAL -> Kind.FLOAT;
                    case Types.FLOAT, Types.DOUBLE -> Kind.DOUBLE;
                    case Types.DATE -> Kind.DATE;
                    case Types.TIME -> Kind.TIME;
                    // MariaDB's TIMESTAMP is an instant shown in the session's zone; its DATETIME is a wall clock.
                    case Types.TIMESTAMP ->
                        dialect == Dialect.MARIADB && typeName.equals("timestamp") ? Kind.INSTANT : Kind.TIMESTAMP;
                    case Types.TIMESTAMP_WITH_TIMEZONE -> Kind.INSTANT;
                    case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Kind.BINARY;
                    default -> Kind.TEXT;
                };
        };
    }

    boolean isBounded() {
        return (type.kind() != Kind.TEXT && type.kind() != Kind.BINARY) || (precision > 0 && precision <= 4000);
    }

    /** What to select so that {@link #reader} gets the exact value. */
    String selected(String quotedName, Dialect dialect) {
        if (dialect == Dialect.POSTGRESQL && (jdbcType == Types.ARRAY || typeName.matches("point|box|timetz"))) {
            // The driver spells these differently once it has switched a statement to binary transfer.
            return "CAST(" + quotedName + " AS text)";
        }
        if (dialect != Dialect.MARIADB) {
            return quotedName;
        }
        // Its drivers pass timestamps through the JVM's zone, which moves those in a skipped hour.
        return switch (type.kind()) {
            case TIMESTAMP, TIME -> "CAST(" + quotedName + " AS CHAR)";
            case INSTANT -> "NULLIF(UNIX_TIMESTAMP(" + quotedName + "), 0)";
            case INT -> quotedName + " + 0";
            // A FLOAT is sent with six digits, which is fewer than it has.
            case FLOAT -> quotedName + " + 0E0";
            default -> quotedName;
        };
    }

    Reader reader(Dialect dialect) {
        if (dialect == Dialect.MARIADB && (type.kind() == Kind.TIMESTAMP || type.kind() == Kind.INSTANT)) {
            TimeParser parser = TimeFormat.of(type.kind() == Kind.INSTANT ? "epoch-seconds" : null)
                    .parser();
            return (result, position, cells) -> {
                String text = result.getString(position);
                // The one value that does not parse is the zero date, which stands for null.
                addStamp(cells, text == null ? Stamps.NULL : parser.parse(text));
            };
        }
        return switch (type.kind()) {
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
                    String text = type.kind() == Kind.FLOAT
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
