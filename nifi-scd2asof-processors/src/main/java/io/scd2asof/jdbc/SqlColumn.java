package io.scd2asof.jdbc;

import io.scd2asof.value.ColumnType;
import io.scd2asof.value.ColumnType.Kind;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Locale;

/**
 * A table's column, and the type that its values have here.
 *
 * @param typeName the database's name for the type, in lower case
 * @param precision the most characters or digits
 * @param scale the digits of a decimal's or a timestamp's fraction
 */
public record SqlColumn(String name, ColumnType type, int jdbcType, String typeName, int precision, int scale) {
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

    /** What to select so that {@link ColumnReader} gets the exact value. */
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
            // The driver reads a number faster than a date.
            case INT, DATE -> quotedName + " + 0";
            // A FLOAT is sent with six digits, which is fewer than it has.
            case FLOAT -> quotedName + " + 0E0";
            default -> quotedName;
        };
    }
}
