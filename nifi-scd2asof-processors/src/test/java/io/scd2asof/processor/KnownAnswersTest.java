package io.scd2asof.processor;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.testing.JoinFlow;
import io.scd2asof.testkit.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Public data sets whose answers come from outside this project. The output must be the expected file, byte for byte. */
class KnownAnswersTest {
    @Test
    void sp500Membership() throws IOException {
        check(
                "sp500-membership",
                "expected.csv",
                flow("sp500-membership", "start_date")
                        .history("Valid To Column", "end_date")
                        .roles("ticker", "as_of", "in_index"));
    }

    @Test
    void adventureWorksPrices() throws IOException {
        check(
                "adventureworks-prices",
                "expected.csv",
                flow("adventureworks-prices", "StartDate")
                        .history("Valid To Column", "EndDate")
                        .history("Version End", "Inclusive")
                        .roles("ProductID", "OrderDate", "ListPrice"));
    }

    @Test
    void duckDbTimestamps() throws IOException {
        check(
                "duckdb-timestamps",
                "expected.csv",
                untilNext("duckdb-timestamps", "begin").roles("k", "begin", "value"));
    }

    @Test
    void euVatRates() throws IOException {
        check(
                "eu-vat-rates",
                "expected.csv",
                untilNext("eu-vat-rates", "effective_from").roles("country", "as_of", "standard_rate"));
    }

    @Test
    void sqlMeshMenu() throws IOException {
        check("sqlmesh-menu", "expected.csv", flow("sqlmesh-menu", "valid_from").roles("id", "as_of", "name, price"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            .                     | expected.csv                        | ticker      | At Or Before    |
            .                     | expected_strict.csv                 | ticker      | Strictly Before |
            .                     | expected_tolerance_1day.csv         | ticker      | At Or Before    | 1 day
            .                     | expected_strict_tolerance_100ms.csv | ticker      | Strictly Before | 100 millis
            strict-tolerance-10ms | expected.csv                        | ticker      | Strictly Before | 10 millis
            two-keys              | expected.csv                        | ticker,exch | At Or Before    |
            """)
    void pandasTradesAndQuotes(String folder, String expected, String key, String rule, String age) throws IOException {
        String set = "pandas-trades-quotes/" + folder;
        check(
                set,
                expected,
                untilNext(set, "time")
                        .history("Overlap Strategy", "Latest Start Wins")
                        .roles(key, "time", "bid, ask")
                        .join("Match Rule", rule)
                        .join("Maximum Age", age));
    }

    private static JoinFlow flow(String set, String validFrom) {
        return JoinFlow.ofFile(SharedData.path(set).resolve("history.csv")).history("Valid From Column", validFrom);
    }

    private static JoinFlow untilNext(String set, String validFrom) {
        return flow(set, validFrom).history("Version End", "Next Version Start");
    }

    private static void check(String set, String expected, JoinFlow flow) throws IOException {
        Path folder = SharedData.path(set);
        try (flow) {
            assertThat(flow.joined(Files.readString(folder.resolve("facts.csv"))))
                    .isEqualTo(Files.readString(folder.resolve(expected)));
        }
    }
}
