package io.scd2asof.harness;

import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.DatabaseServer;
import io.scd2asof.testkit.Machine;
import java.nio.file.Path;
import java.util.Map;

/** The example in {@code examples/founding}, as parts of a flow. */
final class Founding {
    static final Path HISTORY = Machine.projectRoot().resolve("examples/founding/history.csv");
    static final Path FACTS = HISTORY.resolveSibling("facts.csv");
    static final String JOINED = """
            txn_id,customer_id,txn_date,amount,region
            T1,C1,2026-03-15,100,West
            T2,C1,2026-04-01,200,Central
            T3,C2,2026-05-10,150,East
            T4,C9,2026-05-10,90,
            """;

    private Founding() {}

    /** A new database with the history in {@code dim_customer}. */
    static Database database(DatabaseServer server) {
        Database database = server.createDatabase();
        database.execute("""
                CREATE TABLE dim_customer (
                    customer_id VARCHAR(20), region VARCHAR(20), valid_from DATE, valid_to DATE, is_current BOOLEAN)
                """, "CREATE INDEX versions ON dim_customer (customer_id, valid_from)", """
                INSERT INTO dim_customer VALUES
                    ('C1', 'West', '2026-01-01', '2026-04-01', FALSE),
                    ('C1', 'Central', '2026-04-01', '9999-12-31', TRUE),
                    ('C2', 'East', '2026-01-01', '9999-12-31', TRUE)
                """);
        return database;
    }

    static Service fileHistory(Flow flow, Path file) {
        return flow.service(
                "FileSCD2HistoryService",
                Map.of("History File", file, "History Format", "CSV", "Business Key Columns", "customer_id"));
    }

    static Service tableHistory(Flow flow, Service pool) {
        return flow.service(
                "DatabaseSCD2HistoryService",
                Map.of(
                        "Database Connection Pooling Service",
                        pool,
                        "Table Name",
                        "dim_customer",
                        "Business Key Columns",
                        "customer_id"));
    }

    /** Enables the history and adds a join of CSV facts on it. */
    static Processor join(Flow flow, Service history) {
        return flow.processor(
                "JoinSCD2AsOf",
                Map.of(
                        "History Service",
                        history.enable(),
                        "Fact Format",
                        "CSV",
                        "Fact As-Of Column",
                        "txn_date",
                        "Carry Columns",
                        "region"));
    }
}
