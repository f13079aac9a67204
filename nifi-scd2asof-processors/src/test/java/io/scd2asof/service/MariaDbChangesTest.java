package io.scd2asof.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.testing.JoinFlow;
import io.scd2asof.testkit.Await;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.DatabaseServer;
import io.scd2asof.testkit.Engine;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When MariaDB's log can stand in for a checksum, and what that checksum must not miss. */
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            FLOAT        | 1234567                | 1234568                | 1234568.0
            DOUBLE       | 0.30000000000000004    | 0.3                    | 0.3
            VARCHAR(9)   | 'plumless'             | 'buckeroo'             | buckeroo
            VARCHAR(9)   | 'north'                | 'NORTH'                | NORTH
            CHAR(9) CHARACTER SET utf16 | 'a'     | 'b'                    | b
            TIME(6)      | '01:02:03.000004'      | '01:02:03.000005'      | 01:02:03.000005
            TIMESTAMP(6) | FROM_UNIXTIME(1.00001) | FROM_UNIXTIME(1.00002) | 1970-01-01T00:00:01.00002Z
            """)
    void aChangeThatPrintsOrHashesAlikeIsSeen(String type, String before, String after, String carried) {
        database.execute(
                "CREATE TABLE dim" + COLUMNS.replace("v INT", "v " + type),
                "INSERT INTO dim (id, v) VALUES (1, " + before + ")");
        try (JoinFlow flow = flow()) {
            assertThat(flow.send(FACT).carried()).doesNotContain(carried);
            database.execute("UPDATE dim SET v = " + after);
            assertThat(flow.send(FACT).carried()).containsExactly(carried);
        }
    }

    @Test
    void aChangeInARowLongerThanTheServersPacketIsSeen() {
        database.execute(
                "CREATE TABLE dim" + COLUMNS,
                "ALTER TABLE dim ADD a LONGTEXT, ADD b LONGTEXT",
                "INSERT INTO dim (id, v) VALUES (1, 0)",
                "UPDATE dim SET a = REPEAT('a', @@max_allowed_packet * 0.6), b = a");
        try (JoinFlow flow = flow()) {
            assertThat(flow.send(FACT).carried()).containsExactly("0");
            database.execute("UPDATE dim SET v = 1");
            assertThat(flow.send(FACT).carried()).containsExactly("1");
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
