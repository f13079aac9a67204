package io.scd2asof.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.testing.JoinFlow;
import io.scd2asof.testkit.Await;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.DatabaseServer;
import io.scd2asof.testkit.Engine;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes that PostgreSQL makes without writing rows, or outside its snapshots. */
class PostgresqlChangesTest {
    private static final String FACTS = "id,at\n1,2026-05-01\n2,2026-05-01\n";
    private static final String COLUMNS = " (id int, v text, valid_from date DEFAULT '2026-01-01', valid_to date)";

    private final Database database = DatabaseServer.shared(Engine.POSTGRESQL).createDatabase();

    @ParameterizedTest
    @ValueSource(strings = {"Whole History", "Keys On Demand"})
    void aPartitionThatIsBeingRefilledIsWaitedFor(String strategy) throws Exception {
        database.execute(
                "CREATE TABLE dim" + COLUMNS + " PARTITION BY LIST (id)",
                "CREATE TABLE one PARTITION OF dim FOR VALUES IN (1)",
                "CREATE TABLE two PARTITION OF dim FOR VALUES IN (2)",
                "INSERT INTO dim VALUES (1, 'old'), (2, 'kept')");
        try (JoinFlow flow = flow().history("Cache Strategy", strategy);
                Connection refill = database.connect();
                Statement statement = refill.createStatement()) {
            refill.setAutoCommit(false);
            statement.execute("TRUNCATE one; INSERT INTO one VALUES (1, 'new')");
            CompletableFuture<List<String>> joined =
                    CompletableFuture.supplyAsync(() -> flow.send(FACTS).carried());
            Await.until(
                    "a reader behind the lock",
                    () -> !database.query("SELECT 1 FROM pg_locks WHERE NOT granted")
                            .isEmpty());
            refill.commit();
            assertThat(joined.get()).containsExactly("new", "kept");
        }
    }

    @Test
    void swapsDefaultsAndRenamedLabelsAreSeen() {
        database.execute(
                "CREATE TABLE dim" + COLUMNS + "; CREATE TABLE other" + COLUMNS
                        + "; INSERT INTO dim VALUES (1, 'a'); INSERT INTO other VALUES (1, 'b'); CREATE TYPE mood AS ENUM ('sad')");
        try (JoinFlow flow = flow()) {
            assertThat(flow.send(FACTS).carried()).startsWith("a");
            database.execute("ALTER TABLE dim RENAME TO gone; ALTER TABLE other RENAME TO dim");
            assertThat(flow.send(FACTS).carried()).startsWith("b");
            for (String value : List.of("c", "d")) {
                database.execute("ALTER TABLE dim DROP v, ADD v text DEFAULT '" + value + "'");
                assertThat(flow.send(FACTS).carried()).startsWith(value);
            }
            database.execute("ALTER TABLE dim DROP v, ADD v mood DEFAULT 'sad'");
            assertThat(flow.send(FACTS).carried()).startsWith("sad");
            database.execute("ALTER TYPE mood RENAME VALUE 'sad' TO 'glad'");
            assertThat(flow.send(FACTS).carried()).startsWith("glad");
        }
    }

    @Test
    void aMaterializedViewIsSeenRefreshed() {
        database.execute(
                "CREATE TABLE base" + COLUMNS,
                "INSERT INTO base VALUES (1, 'a')",
                "CREATE MATERIALIZED VIEW dim AS TABLE base");
        try (JoinFlow flow = flow()) {
            assertThat(flow.send(FACTS).carried()).startsWith("a");
            database.execute("UPDATE base SET v = 'b'", "REFRESH MATERIALIZED VIEW dim");
            assertThat(flow.send(FACTS).carried()).startsWith("b");
        }
    }

    private JoinFlow flow() {
        return JoinFlow.ofTable(database, "dim").roles("id", "at", "v");
    }
}
