package io.scd2asof.jdbc;

import io.scd2asof.time.Stamps;
import io.scd2asof.time.TimeFormat;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.Values;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A column of the business key, and how SQL compares it with a part of a key. */
final class KeyColumn {
    private static final int LONGEST_PADDING = 255;
    private static final Set<String> POSTGRESQL_TEXT = Set.of("text", "varchar", "bpchar", "citext");

    /** Which of the key's parts it holds. */
    final int position;

    private final SqlColumn column;
    private final Dialect dialect;
    private final String quoted;
    private final UnaryOperator<String> typing;
    private final boolean padded;

    KeyColumn(Connection connection, Table table, SqlColumn column, int position) throws SQLException {
        this.position = position;
        this.column = column;
        dialect = table.dialect();
        quoted = table.quote(column);
        typing = switch (dialect) {
            case POSTGRESQL -> postgresqlTyping(table.name());
            case MARIADB -> mariaDbTyping(connection, table.name());
            case H2, STANDARD -> UnaryOperator.identity();
        };
        padded = column.type().kind() == Kind.TEXT
                && column.jdbcType() != Types.CHAR
                && !isComparedAsText()
                && !(dialect == Dialect.MARIADB && ignoresTrailingSpaces(connection));
    }

    private UnaryOperator<String> postgresqlTyping(TableName table) {
        return switch (column.type().kind()) {
            case INT, LONG -> value -> "CAST(" + value + " AS bigint)";
            case BINARY -> value -> "decode(" + value + ", 'base64')";
            default ->
                isComparedAsText()
                        ? UnaryOperator.identity()
                        : value -> "CAST(" + value + " AS " + table.quote(column.typeName()) + ")";
        };
    }

    private UnaryOperator<String> mariaDbTyping(Connection connection, TableName table) throws SQLException {
        if (column.type().kind() != Kind.TEXT) {
            return value -> column.type().kind() == Kind.INSTANT ? "FROM_UNIXTIME(" + value + ")" : value;
        }
        // A key with a character that the column's set lacks would otherwise be an error, and not a miss.
        String one = "(SELECT " + quoted + " FROM " + table.sql() + " WHERE 1 = 0)";
        List<String> names = Sql.values(connection, "SELECT CHARSET(" + one + "), COLLATION(" + one + ")");
        String conversion = " USING " + table.quote(names.getFirst()) + ") COLLATE " + table.quote(names.getLast());
        return value -> "CONVERT(" + value + conversion;
    }

    /** Most of MariaDB's collations do, and a list of keys is then far faster than a range for each. */
    private boolean ignoresTrailingSpaces(Connection connection) throws SQLException {
        return "1".equals(Sql.first(connection, "SELECT " + typed("'a'") + " = " + typed("'a '")));
    }

    /** The column's side of a comparison. */
    String compared() {
        return isComparedAsText() ? "CAST(" + quoted + " AS VARCHAR)" : quoted;
    }

    /** The key's side of a comparison, given the SQL for a {@link #bound} value. */
    String typed(String value) {
        return typing.apply(value);
    }

    /** Types such as enums refuse a value that they do not have, so the column is cast and not the key. */
    boolean isComparedAsText() {
        return column.type().kind() == Kind.TEXT
                && (dialect == Dialect.POSTGRESQL
                        ? !POSTGRESQL_TEXT.contains(column.typeName())
                        : dialect == Dialect.H2 && column.typeName().startsWith("enum"));
    }

    /** Whether it can hold a key with trailing spaces, which the database then tells from the key without. */
    boolean isPadded() {
        return padded;
    }

    String padding() {
        return " ".repeat(column.precision() > 0 ? Math.min(column.precision(), LONGEST_PADDING) : LONGEST_PADDING);
    }

    /** A part of a key in standard text as a value to bind, or null if the column cannot hold it. */
    @Nullable
    Object bound(String part) {
        boolean postgresql = dialect == Dialect.POSTGRESQL;
        if (column.type().isStamp()) {
            long stamp = TimeFormat.AUTOMATIC.parser().parse(part);
            if (!Stamps.isTime(stamp) || Stamps.isInfinite(stamp) || part.startsWith("0000")) {
                return postgresql && part.endsWith("infinity") ? part : null;
            }
            LocalDateTime time = Stamps.toLocalDateTime(Stamps.micros(stamp));
            if (Stamps.isInstant(stamp) && !postgresql) {
                return dialect == Dialect.MARIADB
                        ? BigDecimal.valueOf(Stamps.micros(stamp), 6)
                        : time.atOffset(ZoneOffset.UTC);
            }
            return postgresql || dialect == Dialect.MARIADB ? part : time;
        }
        String text = Values.standardText(column.type(), part);
        if (text == null || (postgresql && text.indexOf(0) >= 0)) {
            return null;
        }
        // PostgreSQL takes arrays of text and casts them.
        return switch (column.type().kind()) {
            case INT, LONG -> postgresql ? text : Long.valueOf(text);
            case DECIMAL -> postgresql ? text : new BigDecimal(text);
            case FLOAT -> postgresql ? text : Float.valueOf(text);
            case DOUBLE -> postgresql ? text : Double.valueOf(text);
            case BOOLEAN -> postgresql ? text : Boolean.valueOf(text);
            case BINARY -> postgresql ? text : Base64.getDecoder().decode(text);
            default -> text;
        };
    }
}
