package io.scd2asof.jdbc;

import io.scd2asof.value.ColumnType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Values that change whenever a table's rows do, whoever changes them and however. Take one in the same
 * {@link Transaction#forReading transaction} as the rows: else a change made between the two, and then undone, is missed.
 */
public final class ChangeMarkers {
    /** Any commit that wrote something changes the snapshot, except on a standby, whose snapshots list no transactions. */
    private static final String POSTGRESQL_ACTIVITY = "SELECT txid_current_snapshot()::text, pg_is_in_recovery()::text,"
            + " extract(epoch FROM pg_postmaster_start_time())";

    /** The rows of such a table depend on nothing but writes to it: not on the clock, a foreign server or a crash. */
    private static final String POSTGRESQL_IS_PLAIN = "SELECT 1 FROM pg_class WHERE oid = CAST(? AS regclass)"
            + " AND relkind IN ('r', 'm') AND relpersistence = 'p' AND NOT relhassubclass AND NOT relrowsecurity";

    private ChangeMarkers() {}

    /** A marker of every write to the whole server, which costs next to nothing. Null where there is none. */
    public static @Nullable String serverActivity(Connection connection) throws SQLException {
        if (Dialect.of(connection) != Dialect.POSTGRESQL) {
            return null;
        }
        List<String> values = Sql.values(connection, POSTGRESQL_ACTIVITY);
        return values.get(1).equals("true") ? null : values.toString();
    }

    /** Whether the table's rows can change only with {@link #serverActivity}. */
    public static boolean changesOnlyByWrites(Connection connection, Table table) throws SQLException {
        if (table.dialect() != Dialect.POSTGRESQL) {
            return false;
        }
        try (PreparedStatement statement = connection.prepareStatement(POSTGRESQL_IS_PLAIN)) {
            statement.setString(1, table.name().sql());
            try (ResultSet found = statement.executeQuery()) {
                return found.next();
            }
        }
    }

    /** A checksum, computed in the database, of the rows that meet the condition. Null where there is none. */
    public static @Nullable String checksum(
            Connection connection, Table table, List<SqlColumn> columns, String condition) throws SQLException {
        String rowHash = switch (table.dialect()) {
            case POSTGRESQL ->
                // Each write gives a row a new place and transaction, which is cheaper to hash than its values.
                changesOnlyByWrites(connection, table)
                        ? "hashtidextended(ctid, xmin::text::bigint)"
                        : "hashtextextended(ROW(" + table.selectList(columns) + ")::text, 0)";
            case MARIADB -> "CAST(CONV(LEFT(MD5(" + joined(table, columns) + "), 16), 16, 10) AS UNSIGNED)";
            case H2 ->
                "CAST(CAST(SUBSTRING(HASH('MD5', " + joined(table, columns)
                        + ") FROM 1 FOR 8) AS BINARY(8)) AS BIGINT)";
            case STANDARD -> null;
        };
        if (rowHash == null) {
            return null;
        }
        // Renaming an enum's label changes values and writes no row of the table.
        String catalog =
                table.dialect() == Dialect.POSTGRESQL ? ", (SELECT SUM(hashtext(enumlabel || oid)) FROM pg_enum)" : "";
        String query = "SELECT COUNT(*), SUM(" + rowHash + ")" + catalog + " FROM "
                + table.name().sql() + " WHERE " + condition;
        return Sql.values(connection, query).toString();
    }

    /** The row as one text that no other row has: each value quoted, and null apart from any. */
    private static String joined(Table table, List<SqlColumn> columns) {
        return columns.stream()
                .map(column -> quoted(table, column))
                .collect(Collectors.joining(", ", "CONCAT_WS(',', '', ", ")"));
    }

    private static String quoted(Table table, SqlColumn column) {
        String name = table.quote(column);
        if (table.dialect() == Dialect.MARIADB) {
            return "QUOTE(CAST(" + name + " AS BINARY))";
        }
        boolean binary = column.type().kind() == ColumnType.Kind.BINARY;
        String text = binary ? "RAWTOHEX(CAST(" + name + " AS VARBINARY))" : "CAST(" + name + " AS VARCHAR)";
        return "COALESCE('\"' || STRINGENCODE(" + text + ") || '\"', '')";
    }
}
