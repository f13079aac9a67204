package io.scd2asof.jdbc;

import io.scd2asof.value.ColumnType;
import io.scd2asof.value.DataException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Values that change whenever a table's rows do, whoever changes them and however. Take one in the same
 * {@link Transaction#forReading transaction} as the rows: else a change made between the two, and then undone, is missed.
 */
public final class ChangeMarkers {
    /** A swap of tables, a new column's default or a renamed enum label changes values and writes no row. */
    private static final String POSTGRESQL_PLAIN_STORAGE = """
            SELECT concat_ws(' ', oid, relfilenode,
                (SELECT SUM(hashtext(attnum || ':' || a.xmin::text)) FROM pg_attribute a WHERE attrelid = c.oid),
                (SELECT SUM(hashtext(enumlabel || e.oid)) FROM pg_enum e))
            FROM pg_class c
            WHERE oid = CAST(? AS regclass)
                AND relkind IN ('r', 'm') AND relpersistence = 'p' AND NOT relhassubclass AND NOT relrowsecurity""";

    /** A virtual column may read the clock. */
    private static final String MARIADB_PLAIN_STORAGE = """
            SELECT engine FROM information_schema.tables
            WHERE table_schema = ? AND table_name = BINARY ? AND engine = 'InnoDB' AND NOT EXISTS (
                SELECT 1 FROM information_schema.columns WHERE table_schema = ? AND table_name = ? AND extra LIKE '%VIRTUAL%')""";

    private static final int LONGEST_RESULT = 10_000;

    private ChangeMarkers() {}

    /**
     * A marker of the storage and definition of a plain table: one whose rows change only with {@link ServerActivity},
     * and not with the clock, a foreign server or a crash. Null for any other.
     */
    public static @Nullable String plainStorage(Connection connection, Table table) throws SQLException {
        TableName name = table.name();
        String database = String.valueOf(name.catalog());
        return switch (table.dialect()) {
            case POSTGRESQL -> Sql.first(connection, POSTGRESQL_PLAIN_STORAGE, name.sql());
            case MARIADB -> Sql.first(connection, MARIADB_PLAIN_STORAGE, database, name.name(), database, name.name());
            case H2, STANDARD -> null;
        };
    }

    /** The result of a user's Change Query. */
    public static String result(Connection connection, String query) throws SQLException {
        List<String> values;
        try {
            values = Sql.values(connection, query.strip().replaceFirst(";$", ""), LONGEST_RESULT + 1);
        } catch (SQLException e) {
            throw new SQLException("Change Query failed", e.getSQLState(), e);
        }
        if (values.size() > LONGEST_RESULT) {
            throw new DataException(
                    "Change Query gives over " + LONGEST_RESULT + " values. Make it sum them up, with MAX or COUNT.");
        }
        return values.toString();
    }

    /**
     * A checksum, computed in the database, of the rows that meet the condition. Null where there is none. That of a
     * {@code plain} table counts only together with its {@link #plainStorage}.
     */
    public static @Nullable String checksum(
            Connection connection, Table table, List<SqlColumn> columns, String condition, boolean plain)
            throws SQLException {
        String rowHash = switch (table.dialect()) {
            case POSTGRESQL ->
                // Each write gives a row a new place and transaction, which is cheaper to hash than its values.
                plain
                        ? "hashtidextended(ctid, xmin::text::bigint)"
                        : "hashtextextended(ROW(" + table.selectList(columns) + ")::text, 0)";
            case MARIADB -> mariaDbHash(table, columns);
            case H2 -> h2Hash(table, columns);
            case STANDARD -> null;
        };
        if (rowHash == null) {
            return null;
        }
        String query =
                "SELECT COUNT(*), SUM(" + rowHash + ") FROM " + table.name().sql() + " WHERE " + condition;
        return Sql.values(connection, query).toString();
    }

    /**
     * MD5 takes over twice as long. One CRC is too short, and being linear, its sum can miss two values that trade
     * places; a product of two is neither.
     */
    private static String mariaDbHash(Table table, List<SqlColumn> columns) {
        String row = joined(columns, column -> {
            String value = column.selected(table.quote(column), Dialect.MARIADB);
            // A number or a time has no comma in it, and any other value is told by its length.
            return column.type().isNumber() || column.type().isStamp()
                    ? "IFNULL(" + value + ", '')"
                    : "IFNULL(LENGTH(" + value + "), ''), CAST(" + value + " AS BINARY)";
        });
        // A row longer than max_allowed_packet comes out as null, and must then count as changed.
        return "IFNULL(CRC32(" + row + ") * CRC32(REVERSE(" + row + ")), UUID_SHORT())";
    }

    private static String h2Hash(Table table, List<SqlColumn> columns) {
        String row = joined(columns, column -> {
            String text = column.type().kind() == ColumnType.Kind.BINARY
                    ? "RAWTOHEX(CAST(" + table.quote(column) + " AS VARBINARY))"
                    : "CAST(" + table.quote(column) + " AS VARCHAR)";
            return "COALESCE('\"' || STRINGENCODE(" + text + ") || '\"', '')";
        });
        return "CAST(CAST(SUBSTRING(HASH('MD5', " + row + ") FROM 1 FOR 8) AS BINARY(8)) AS BIGINT)";
    }

    /** The row as one text that no other row has, given a spelling that keeps values and null apart. */
    private static String joined(List<SqlColumn> columns, Function<SqlColumn, String> spelling) {
        return columns.stream().map(spelling).collect(Collectors.joining(", ", "CONCAT_WS(',', '', ", ")"));
    }
}
