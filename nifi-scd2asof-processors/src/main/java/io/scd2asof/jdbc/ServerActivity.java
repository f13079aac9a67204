package io.scd2asof.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A marker of every write to a whole server, which costs next to nothing.
 *
 * @param settled whether every write that it counts can be seen from now on. Only then may it stand for rows read later.
 */
public record ServerActivity(String marker, boolean settled) {
    /** Any commit that wrote something changes the snapshot, except on a standby, whose snapshots list no transactions. */
    private static final String POSTGRESQL = "SELECT txid_current_snapshot()::text, pg_is_in_recovery()::text,"
            + " extract(epoch FROM pg_postmaster_start_time())";

    /** Null where the server has no such marker. */
    public static @Nullable ServerActivity of(Connection connection) throws SQLException {
        return switch (Dialect.of(connection)) {
            case POSTGRESQL -> {
                List<String> values = Sql.values(connection, POSTGRESQL);
                yield values.get(1).equals("true") ? null : new ServerActivity(values.toString(), true);
            }
            case MARIADB -> {
                // A commit moves InnoDB's log a moment before it shows. If afterwards no statement but this one is
                // running, no commit is in that moment.
                List<String> log = Sql.values(connection, "SHOW GLOBAL STATUS LIKE 'Innodb_lsn_current'");
                List<String> running = Sql.values(connection, "SHOW GLOBAL STATUS LIKE 'Threads_running'");
                yield log.isEmpty() ? null : new ServerActivity(log.getLast(), running.contains("1"));
            }
            case H2, STANDARD -> null;
        };
    }
}
