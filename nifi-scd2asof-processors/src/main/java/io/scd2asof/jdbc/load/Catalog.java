package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.jdbc.Sql;
import io.scd2asof.jdbc.Table;
import io.scd2asof.jdbc.TableName;
import io.scd2asof.value.DataException;
import java.sql.Connection;
import java.sql.SQLException;

/** What each database's own catalog says of a table, beyond JDBC's metadata. */
final class Catalog {
    /** Taken for a table whose size is unknown, such as a view. */
    private static final long ASSUMED_ROWS = 1_000_000;

    private Catalog() {}

    static long estimateRows(Connection connection, Table table) throws SQLException {
        TableName name = table.name();
        String estimate = switch (table.dialect()) {
            // Statistics can be missing or old, and the files' size cannot.
            case POSTGRESQL -> Sql.first(connection, """
                            SELECT sum(pg_relation_size(relid)) / 100
                            FROM (SELECT relid FROM pg_partition_tree(CAST(? AS regclass))
                              UNION SELECT oid FROM pg_class WHERE oid = CAST(? AS regclass) AND relkind = 'r') AS parts""", name.sql(), name.sql());
            case MARIADB ->
                Sql.first(
                        connection,
                        "SELECT table_rows FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                        name.catalog(),
                        name.name());
            case H2 ->
                Sql.first(
                        connection,
                        "SELECT row_count_estimate FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                        name.schema(),
                        name.name());
            case STANDARD -> null;
        };
        return estimate == null ? ASSUMED_ROWS : (long) Double.parseDouble(estimate);
    }

    /** @throws DataException if a failed load would be left half written */
    static void requireTransactions(Connection connection, TableName name, Dialect dialect) throws SQLException {
        String engine = dialect != Dialect.MARIADB ? null : Sql.first(connection, """
                        SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
                        WHERE table_schema = ? AND table_name = ? AND transactions = 'NO'""", name.catalog(), name.name());
        if (engine != null) {
            throw new DataException(("The table %s is kept in %s, which cannot roll back a load that fails. Convert it:"
                            + " ALTER TABLE %s ENGINE = InnoDB.")
                    .formatted(name, engine, name.sql()));
        }
    }
}
