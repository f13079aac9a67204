package io.scd2asof.harness.benchmark;

import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;

/** A Type 2 load of {@link HistoryTable} in the database's own set-based SQL, in two steps of one transaction. */
final class SqlLoad implements AutoCloseable {
    private final Workload workload;
    private final Engine engine;
    private final boolean postgres;
    private final Connection connection;

    SqlLoad(Database database, Workload workload) throws SQLException {
        this.workload = workload;
        engine = database.engine();
        postgres = engine == Engine.POSTGRESQL;
        connection = database.connect();
        connection.setAutoCommit(false);
    }

    /** Stages the snapshot, and gives the number of its keys that are new or changed. */
    int compare(Path snapshot) throws IOException, SQLException {
        run(
                postgres ? "DROP TABLE IF EXISTS staging, delta" : "DROP TEMPORARY TABLE IF EXISTS staging, delta",
                "CREATE TEMPORARY TABLE staging (customer_id VARCHAR(20), " + HistoryTable.trackedAsDdl(workload)
                        + ")");
        HistoryTable.fill(connection, engine, "staging", "customer_id, " + tracked(""), snapshot);
        analyze("staging");
        int differing = run("""
                CREATE TEMPORARY TABLE delta AS
                SELECT s.*, c.customer_key FROM staging s LEFT JOIN current_customer c USING (customer_id)
                WHERE c.customer_key IS NULL OR NOT ((%s) %s (%s))
                """.formatted(tracked("s."), postgres ? "IS NOT DISTINCT FROM" : "<=>", tracked("c.")));
        analyze("delta");
        return differing;
    }

    /** Ends the changed versions, commits, and gives the number that it opened. */
    int write(LocalDate day) throws SQLException {
        String close = postgres
                ? "UPDATE dim_customer d SET valid_to = '%s' FROM delta WHERE d.customer_key = delta.customer_key"
                : "UPDATE delta JOIN dim_customer d USING (customer_key) SET d.valid_to = '%s'";
        int opened = run(close.formatted(day), """
                INSERT INTO dim_customer (customer_id, %1$s, valid_from, valid_to)
                SELECT customer_id, %1$s, '%2$s', '%3$s' FROM delta
                """.formatted(tracked(""), day, Workload.OPEN_END));
        connection.commit();
        return opened;
    }

    private String tracked(String prefix) {
        return prefix + String.join(", " + prefix, workload.tracked());
    }

    /** MariaDB knows a temporary table's size without it. */
    private void analyze(String table) throws SQLException {
        if (postgres) {
            run("ANALYZE " + table);
        }
    }

    /** Gives the last statement's count of rows. */
    private int run(String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            int rows = 0;
            for (String sql : statements) {
                rows = statement.executeUpdate(sql);
            }
            return rows;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
