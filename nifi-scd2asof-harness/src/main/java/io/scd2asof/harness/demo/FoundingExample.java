package io.scd2asof.harness.demo;

import io.scd2asof.harness.Flow;
import io.scd2asof.harness.Service;
import io.scd2asof.testkit.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.hsqldb.jdbc.JDBCDriver;

/** Four sales and the regions that their customers were in, with the history in a database inside NiFi's JVM. That is HSQLDB, since NiFi's connection pools refuse H2. */
final class FoundingExample implements Scenario {
    private static final Path FILES = Machine.projectRoot().resolve("examples/founding");

    @Override
    public Service history(Flow flow) throws IOException {
        Service pool = flow.service(
                        "DBCPConnectionPool",
                        Map.of(
                                "Database Connection URL", createDatabase(flow.folder()),
                                "Database Driver Class Name", JDBCDriver.class.getName(),
                                "Database Driver Location(s)", Machine.jarOf(JDBCDriver.class),
                                "Database User", "SA"))
                .enable();
        return flow.service(
                "DatabaseSCD2HistoryService",
                Map.of(
                        "Database Connection Pooling Service", pool,
                        "Table Name", "dim_customer",
                        "Business Key Columns", "customer_id"));
    }

    @Override
    public Map<String, String> joinProperties() {
        return Map.of("Fact Format", "CSV", "Fact As-Of Column", "txn_date", "Carry Columns", "region");
    }

    @Override
    public Path facts() {
        return FILES.resolve("facts.csv");
    }

    private static String createDatabase(Path folder) throws IOException {
        String url = "jdbc:hsqldb:file:" + folder.resolve("customers");
        Files.copy(FILES.resolve("history.csv"), folder.resolve("history.csv"));
        try (Connection connection = DriverManager.getConnection(url, "SA", "");
                Statement sql = connection.createStatement()) {
            sql.execute("""
                    CREATE TEXT TABLE history_file (
                        customer_id VARCHAR(20), region VARCHAR(20), valid_from DATE, valid_to DATE, is_current BOOLEAN)
                    """);
            sql.execute("SET TABLE history_file SOURCE 'history.csv;ignore_first=true'");
            sql.execute("CREATE TABLE dim_customer AS (SELECT * FROM history_file) WITH DATA");
            sql.execute("SHUTDOWN");
        } catch (SQLException e) {
            throw new IOException("Could not load the example's history: " + e.getMessage(), e);
        }
        return url;
    }
}
