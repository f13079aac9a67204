package io.scd2asof.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.testing.JoinFlow;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.DatabaseServer;
import io.scd2asof.testkit.Engine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The dates that only MariaDB stores. */
class MariaDbDatesTest {
    private static final String FACT = "id,at\n1,2026-05-01\n";

    @ParameterizedTest
    @ValueSource(strings = {"DATE", "DATETIME", "DATETIME(6)", "TIMESTAMP NULL"})
    void theZeroDateIsAnOpenEnd(String type) {
        try (JoinFlow flow = endingAt(type, "0000-00-00")) {
            assertThat(flow.send(FACT).carried()).containsExactly("7");
        }
    }

    @ParameterizedTest
    @CsvSource({"DATE, 2026-02-00", "DATE, 2026-02-30", "DATETIME, 2026-00-00", "DATETIME, 2026-02-30"})
    void aDayThatNoCalendarHasIsRefused(String type, String end) {
        try (JoinFlow flow = endingAt(type, end)) {
            assertThat(flow.waiting(FACT)).contains("'valid_to'", "2026", "no calendar");
        }
    }

    private static JoinFlow endingAt(String type, String end) {
        Database database = DatabaseServer.shared(Engine.MARIADB).createDatabase();
        database.execute(
                "CREATE TABLE dim (id INT, v INT, valid_from DATE, valid_to " + type + ")",
                "SET STATEMENT sql_mode = 'ALLOW_INVALID_DATES' FOR INSERT INTO dim VALUES (1, 7, '2026-01-01', '" + end
                        + "')");
        return JoinFlow.ofTable(database, "dim").roles("id", "at", "v");
    }
}
