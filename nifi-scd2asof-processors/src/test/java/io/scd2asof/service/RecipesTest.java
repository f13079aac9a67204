package io.scd2asof.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.testing.JoinFlow;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.DatabaseServer;
import io.scd2asof.testkit.Engine;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The settings of docs/recipes.md, on tables shaped as each tool shapes them. */
class RecipesTest {
    private static final String FACTS =
            "id,at\n7,2025-06-01\n7,2026-03-31 18:00\n7,2026-04-01\n7,2026-08-01\n8,2026-04-01\n";

    private final Database database = DatabaseServer.shared(Engine.POSTGRESQL).createDatabase();

    @Test
    void dbt() {
        database.execute(
                "CREATE TABLE customers_snapshot (id int, region text, dbt_valid_from timestamp, dbt_valid_to timestamp, dbt_is_deleted text)",
                "INSERT INTO customers_snapshot VALUES (7, 'West', '2026-01-01', '2026-04-01', 'False'),"
                        + " (7, 'East', '2026-04-01', '2026-07-01', 'False'), (7, 'East', '2026-07-01', NULL, 'True')",
                """
                CREATE VIEW customers_since_always AS
                SELECT id, region, dbt_valid_to,
                       CASE WHEN dbt_valid_from = MIN(dbt_valid_from) OVER (PARTITION BY id)
                            THEN TIMESTAMP '1900-01-01 00:00:00' ELSE dbt_valid_from END AS dbt_valid_from
                FROM customers_snapshot""");
        assertThat(answers(flow("customers_snapshot", "dbt_valid_from", "dbt_valid_to")
                        .history("Where Clause", "dbt_is_deleted = 'False'")))
                .containsExactly("", "West", "East", "", "");
        assertThat(answers(flow("customers_since_always", "dbt_valid_from", "dbt_valid_to")))
                .startsWith("West", "West", "East");
    }

    @Test
    void ssisWithEndsOnTheDayBefore() {
        database.execute(
                "CREATE TABLE \"DimCustomer\" (\"Id\" int, \"Region\" text, \"StartDate\" timestamp(3), \"EndDate\" timestamp(3))",
                "INSERT INTO \"DimCustomer\" VALUES (7, 'West', '2026-01-01', '2026-03-31'), (7, 'East', '2026-04-01', NULL)");
        assertThat(answers(flow("DimCustomer", "StartDate", "EndDate").history("Version End", "Inclusive Day")))
                .containsExactly("", "West", "East", "East", "");
    }

    @Test
    void hop() {
        database.execute(
                "CREATE TABLE dim (customer_tk bigint, id int, date_from timestamp, date_to timestamp, is_last char(1))",
                "INSERT INTO dim VALUES (0, NULL, NULL, NULL, NULL), (1, 7, '1900-01-01', '2026-04-01', 'N'),"
                        + " (2, 7, '2026-04-01', '2199-12-31 23:59:59.999', 'Y')");
        JoinFlow flow = flow("dim", "date_from", "date_to")
                .history("Where Clause", "customer_tk > 0")
                .history("Current Flag Column", "is_last");
        assertThat(answers(flow.join("Carry Columns", "customer_tk").join("default.customer_tk", "0")))
                .containsExactly("1", "1", "2", "2", "0");
    }

    @Test
    void integerDateKeysJoinedWithBetween() {
        database.execute(
                "CREATE TABLE dim (id int, region text, from_key int, to_key int)",
                "INSERT INTO dim VALUES (7, 'West', 20260101, 20260331), (7, 'East', 20260401, 99991231)");
        assertThat(answers(flow("dim", "from_key", "to_key").history("Version End", "Inclusive")))
                .containsExactly("", "West", "East", "East", "");
    }

    private JoinFlow flow(String table, String from, String to) {
        return JoinFlow.ofTable(database, table)
                .roles("id", "at", "region")
                .history("Valid From Column", from)
                .history("Valid To Column", to);
    }

    private static List<String> answers(JoinFlow flow) {
        try (flow) {
            flow.send(FACTS);
            assertThat(flow.historyWarnings()).noneMatch(warning -> warning.contains("has faults"));
            return flow.carried();
        }
    }
}
