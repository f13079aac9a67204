package io.scd2asof.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.testing.JoinFlow;
import io.scd2asof.testkit.Await;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.DatabaseServer;
import io.scd2asof.testkit.Engine;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** When MariaDB's log can stand in for a checksum, and when it cannot. */
class MariaDbChangesTest {
    private static final String FACT = "id,at\n1,2026-05-01\n";
    private static final String COLUMNS = " (id INT, v INT, valid_from DATE DEFAULT '2026-01-01', valid_to DATE)";

    private final Database database = DatabaseServer.shared(Engine.MARIADB).createDatabase();

    @Test
    void anIdleServersTableIsNotScanned() {
        database.execute("CREATE TABLE dim" + COLUMNS, "INSERT INTO dim (id, v) SELECT seq, 7 FROM seq_1_to_5000");
        try (JoinFlow flow = flow()) {
            Await.until(Duration.ofSeconds(60), () -> "a check that reads no rows", () -> {
                long before = rowsRead();
                assertThat(flow.send(FACT).carried()).containsExactly("7");
                return rowsRead() - before < 5000;
            });
            database.execute("UPDATE dim SET v = 8 WHERE id = 1");
            assertThat(flow.send(FACT).carried()).containsExactly("8");
        }
    }

    @Test
    void aTableOfAnotherEngineIsStillSeenToChange() {
        database.execute("CREATE TABLE dim" + COLUMNS + " ENGINE MyISAM", "INSERT INTO dim (id, v) VALUES (1, 0)");
        try (JoinFlow flow = flow()) {
            for (int v = 1; v <= 3; v++) {
                database.execute("UPDATE dim SET v = " + v);
                assertThat(flow.send(FACT).carried()).containsExactly(Integer.toString(v));
            }
        }
    }

    private long rowsRead() {
        return Long.parseLong(
                database.query("SHOW GLOBAL STATUS LIKE 'Rows_read'").getFirst().getLast());
    }

    private JoinFlow flow() {
        return JoinFlow.ofTable(database, "dim").roles("id", "at", "v");
    }
}
