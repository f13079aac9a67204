package io.scd2asof.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** A pooled connection in a transaction. Closing rolls back what was not committed, and returns it as it was found. */
public final class Transaction implements AutoCloseable {
    private final Connection connection;
    private final boolean wasAutoCommit;
    private final int wasIsolation;
    private final int isolation;

    /** Takes over the connection, and closes it even if this fails. An unsupported isolation is left as it is. */
    public Transaction(Connection connection, int wantedIsolation) throws SQLException {
        this.connection = connection;
        try {
            wasAutoCommit = connection.getAutoCommit();
            wasIsolation = connection.getTransactionIsolation();
            boolean supported = connection.getMetaData().supportsTransactionIsolationLevel(wantedIsolation);
            isolation = supported ? wantedIsolation : wasIsolation;
            if (!wasAutoCommit) {
                // The pool's validation query may have begun a transaction, with an older view of the data.
                connection.rollback();
            }
            if (isolation != wasIsolation) {
                connection.setTransactionIsolation(isolation);
            }
            connection.setAutoCommit(false);
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
    }

    /** A transaction whose queries all see the same data, where the database gives that without blocking writers. */
    public static Transaction forReading(Connection connection) throws SQLException {
        int isolation;
        try {
            isolation = switch (Dialect.of(connection)) {
                case POSTGRESQL, MARIADB -> Connection.TRANSACTION_REPEATABLE_READ;
                case H2 -> Connection.TRANSACTION_SERIALIZABLE;
                case STANDARD -> Connection.TRANSACTION_READ_COMMITTED;
            };
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
        return new Transaction(connection, isolation);
    }

    public Connection connection() {
        return connection;
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            connection.rollback();
            connection.setAutoCommit(wasAutoCommit);
            if (isolation != wasIsolation) {
                connection.setTransactionIsolation(wasIsolation);
            }
        }
    }
}
