package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.jdbc.Sql;
import io.scd2asof.jdbc.TableName;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.UUID;

/**
 * Lets one load of a table run at a time, from any node. It is not a lock on the table or its rows, so it holds for an
 * empty table too, and readers and other writers never wait for it.
 */
final class TableLock implements AutoCloseable {
    /** After this a load gives its thread back and is tried again. */
    private static final int WAIT_SECONDS = 60;
    /** "scd2" in ASCII: the first half of the advisory lock's key, to keep clear of other programs'. */
    private static final int POSTGRESQL_CLASS = 0x73636432;

    private static final int H2_LOCK_TIMEOUT = 50200;

    private final Connection connection;
    private final Dialect dialect;
    private final String name;

    /** Waits for the lock. Nothing may have been written yet, and it is held until the transaction has ended and this is closed. */
    TableLock(Connection connection, Dialect dialect, TableName table) throws SQLException {
        this.connection = connection;
        this.dialect = dialect;
        name = "scd2:" + UUID.nameUUIDFromBytes(table.toString().getBytes(StandardCharsets.UTF_8));
        try {
            switch (dialect) {
                case POSTGRESQL -> lockInPostgresql(table);
                case MARIADB -> lockInMariaDb();
                case H2, STANDARD -> lockRow(Tables.locks(connection, table));
            }
        } catch (SQLException e) {
            if (e instanceof SQLTimeoutException || "57014".equals(e.getSQLState())) {
                throw new SQLTimeoutException("Another load of " + table + " is still running.", e);
            }
            throw e;
        }
    }

    private void lockInPostgresql(TableName table) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("SELECT pg_advisory_xact_lock("
                + POSTGRESQL_CLASS + ", CAST(CAST(CAST(? AS regclass) AS oid) AS int))")) {
            statement.setQueryTimeout(WAIT_SECONDS);
            statement.setString(1, table.sql());
            statement.execute();
        }
    }

    private void lockInMariaDb() throws SQLException {
        if (!"1".equals(Sql.first(connection, "SELECT GET_LOCK(?, " + WAIT_SECONDS + ")", name))) {
            throw new SQLTimeoutException();
        }
    }

    /** For databases with no named locks: updating the table's row in a table of locks holds it until the commit. */
    private void lockRow(TableName locks) throws SQLException {
        long deadline = System.nanoTime() + Duration.ofSeconds(WAIT_SECONDS).toNanos();
        while (true) {
            try {
                if (update("UPDATE " + locks.sql() + " SET loads = loads + 1 WHERE lock_name = ?") > 0) {
                    return;
                }
                update("INSERT INTO " + locks.sql() + " (lock_name, loads) VALUES (?, 0)");
                connection.commit();
            } catch (SQLException e) {
                // Another load has just added the row, or H2's own short wait is over.
                boolean again =
                        SqlFaults.isAboutData(e) || (dialect == Dialect.H2 && e.getErrorCode() == H2_LOCK_TIMEOUT);
                if (!again || System.nanoTime() - deadline > 0) {
                    throw e;
                }
                connection.rollback();
            }
        }
    }

    private int update(String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setQueryTimeout(WAIT_SECONDS);
            statement.setString(1, name);
            return statement.executeUpdate();
        }
    }

    /** MariaDB's lock belongs to the session, which the pool keeps open. */
    @Override
    public void close() throws SQLException {
        if (dialect == Dialect.MARIADB) {
            connection.rollback();
            Sql.first(connection, "SELECT RELEASE_LOCK(?)", name);
        }
    }
}
