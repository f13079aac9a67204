package io.scd2asof.harness.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.harness.FlowFile;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.Engine;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Loads that each give every key a new version, marked with the load's number, so that a torn one shows. */
final class Loads extends Lane {
    private static final int KEYS = 1000;

    /** Two tasks take the loads in any order, which Splice makes the same. */
    private static final Map<String, String> SETTINGS = Map.of(
            "Table Name", "loaded",
            "Input Format", "CSV",
            "Business Key Columns", "k",
            "Effective Time Column", "at",
            "Late Change Strategy", "Splice");

    private final Database database;
    private int replayed;

    Loads(Rig rig, Database database) throws IOException {
        super(rig.flow.processor("PutSCD2History", settings(rig, database)));
        this.database = database;
    }

    /** Creates the table, and gives the properties of a processor that loads it. */
    static Map<String, ?> settings(Rig rig, Database database) {
        database.execute(
                "CREATE TABLE loaded (k INT, mark INT, valid_from DATE, valid_to DATE, PRIMARY KEY (k, valid_from))");
        return Rig.with(SETTINGS, Map.of(Rig.POOL, rig.pool(database)));
    }

    /**
     * Makes each load linger with half its rows written and, in PostgreSQL, again within its commit, which then goes
     * through although NiFi never hears of it. Faults at random moments would seldom hit either.
     */
    Loads lingering() {
        if (database.engine() == Engine.POSTGRESQL) {
            String middleRow = " FOR EACH ROW WHEN (NEW.k = %d) EXECUTE FUNCTION linger()".formatted(KEYS / 2);
            database.execute(
                    "CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.15); RETURN NEW; END'",
                    "CREATE TRIGGER writing BEFORE INSERT ON loaded" + middleRow,
                    "CREATE CONSTRAINT TRIGGER committing AFTER INSERT ON loaded INITIALLY DEFERRED" + middleRow);
        } else {
            database.execute(
                    "CREATE TRIGGER writing BEFORE INSERT ON loaded FOR EACH ROW IF NEW.k = %d THEN DO SLEEP(0.3); END IF"
                            .formatted(KEYS / 2));
        }
        return this;
    }

    /** Whether a load is {@link #lingering} now. */
    boolean isWriting() {
        return !database.query(
                        database.engine() == Engine.POSTGRESQL
                                ? "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"
                                : "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User sleep'")
                .isEmpty();
    }

    int wholeLoads() {
        return wholeLoads(database);
    }

    /** Asserts that the table is made of whole loads, each ending where the next starts, and gives their number. */
    static int wholeLoads(Database database) {
        List<List<String>> loads = database.query(
                "SELECT mark, valid_from, valid_to, COUNT(*) FROM loaded GROUP BY mark, valid_from, valid_to ORDER BY 2, 3");
        for (int i = 0; i < loads.size(); i++) {
            String mark = loads.get(i).getFirst();
            String end = i + 1 < loads.size() ? loads.get(i + 1).get(1) : "9999-12-31";
            assertThat(loads.get(i))
                    .as("a load among %s", loads)
                    .containsExactly(mark, day(Integer.parseInt(mark)), end, Integer.toString(KEYS));
        }
        return loads.size();
    }

    @Override
    void finish() throws IOException {
        super.finish();
        assertThat(wholeLoads()).as("the loads in the table").isEqualTo(sent());
    }

    @Override
    String content(int number) {
        return records(number);
    }

    static String records(int number) {
        return IntStream.range(0, KEYS)
                .mapToObj(k -> number + "," + k + "," + day(number) + "\n")
                .collect(Collectors.joining("", "mark,k,at\n", ""));
    }

    @Override
    int check(FlowFile output) throws IOException {
        String text = output.text();
        int number = Integer.parseInt(text.split("[\n,]", 5)[3]);
        assertThat(text).isEqualTo(records(number));
        String unchanged = output.attributes().get("scd2.count.unchanged");
        assertThat(unchanged)
                .as("records of load %d that were there already", number)
                .isIn("0", Integer.toString(KEYS));
        replayed += unchanged.equals("0") ? 0 : 1;
        return number;
    }

    private static String day(int number) {
        return LocalDate.of(2020, 1, 1).plusDays(number).toString();
    }

    @Override
    String tally() {
        return "%d loads of %,d records, %d of them replayed after their commit".formatted(sent(), KEYS, replayed);
    }

    @Override
    public String toString() {
        return "the load into " + database.engine();
    }
}
