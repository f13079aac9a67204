package io.scd2asof.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;

/** The databases whose own SQL the bundle uses. Any other gets standard SQL. */
public enum Dialect {
    POSTGRESQL,
    /** MySQL too. */
    MARIADB,
    H2,
    STANDARD;

    public static Dialect of(Connection connection) throws SQLException {
        return switch (connection.getMetaData().getDatabaseProductName().toLowerCase(Locale.ROOT)) {
            case "postgresql" -> POSTGRESQL;
            case "mariadb", "mysql" -> MARIADB;
            case "h2" -> H2;
            default -> STANDARD;
        };
    }
}
