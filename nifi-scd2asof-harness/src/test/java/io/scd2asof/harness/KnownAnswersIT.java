package io.scd2asof.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.DatabaseServer;
import io.scd2asof.testkit.Engine;
import io.scd2asof.testkit.SharedData;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.PGConnection;

/** Public data sets whose answers come from outside this project. */
class KnownAnswersIT {
    record DataSet(String name, int facts, String columns, Map<String, String> history, Map<String, String> join) {
        Path file(String file) {
            return SharedData.path(name).resolve(file);
        }
    }

    static Stream<DataSet> dataSets() {
        return Stream.of(
                new DataSet(
                        "sp500-membership",
                        1509,
                        "ticker TEXT, start_date DATE, end_date DATE, in_index CHAR(1)",
                        Map.of(
                                "Business Key Columns",
                                "ticker",
                                "Valid From Column",
                                "start_date",
                                "Valid To Column",
                                "end_date"),
                        Map.of("Fact As-Of Column", "as_of", "Carry Columns", "in_index")),
                new DataSet(
                        "adventureworks-prices",
                        1017,
                        "\"ProductID\" INT, \"StartDate\" DATE, \"EndDate\" DATE, \"ListPrice\" NUMERIC(19, 4)",
                        Map.of(
                                "Business Key Columns",
                                "ProductID",
                                "Valid From Column",
                                "StartDate",
                                "Valid To Column",
                                "EndDate",
                                "Version End",
                                "Inclusive"),
                        Map.of("Fact As-Of Column", "OrderDate", "Carry Columns", "ListPrice")));
    }

    @ParameterizedTest
    @MethodSource("dataSets")
    void fromAFile(DataSet data) throws IOException {
        Path history = data.file("history.csv");
        try (Flow flow = NiFi.shared().flow(data.name())) {
            assertAllAnswers(
                    data,
                    flow,
                    flow.service("FileSCD2HistoryService", Map.of("History File", history, "History Format", "CSV")));
        }
    }

    @ParameterizedTest
    @MethodSource("dataSets")
    void fromPostgreSql(DataSet data) throws IOException, SQLException {
        Database database = DatabaseServer.shared(Engine.POSTGRESQL).createDatabase();
        database.execute("CREATE TABLE history (" + data.columns() + ")");
        try (Connection connection = database.connect();
                Reader rows = Files.newBufferedReader(data.file("history.csv"))) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("COPY history FROM STDIN (FORMAT csv, HEADER)", rows);
        }
        try (Flow flow = NiFi.shared().flow(data.name())) {
            assertAllAnswers(
                    data,
                    flow,
                    flow.service(
                            "DatabaseSCD2HistoryService",
                            Map.of(
                                    "Database Connection Pooling Service",
                                    flow.pool(database),
                                    "Table Name",
                                    "history")));
        }
    }

    private static void assertAllAnswers(DataSet data, Flow flow, Service history) throws IOException {
        history.set(data.history());
        Processor join =
                flow.processor("JoinSCD2AsOf", Map.of("History Service", history.enable(), "Fact Format", "CSV"));
        join.set(data.join());

        String joined = join.process(data.file("facts.csv")).in("success").text();

        assertThat(joined.lines())
                .hasSize(1 + data.facts())
                .containsExactlyElementsOf(Files.readAllLines(data.file("expected.csv")));
    }
}
