package io.scd2asof.harness.faults;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.harness.Component.VerifyStep;
import io.scd2asof.harness.FlowFile;
import io.scd2asof.harness.Processor;
import io.scd2asof.harness.Service;
import io.scd2asof.testkit.Await;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Histories and loads past the memory budget are refused, and NiFi lives on: an OutOfMemoryError would end this one. */
class MemoryBudgetIT extends InSmallNiFi {
    private static final int PAST_THE_BUDGET = 250;
    private static final String HISTORY_HEADER = "k,version,mark,valid_from,valid_to";

    @Test
    void aFilePastTheBudgetIsRefusedUntilItShrinks() throws IOException {
        FileDimension dimension = file(100, FileDimension.Way.RENAMED_INTO_PLACE);
        Joins joins = rig.joins(dimension, 100);
        for (int width : widths()) {
            Path large = dimension.file.resolveSibling("large.csv");
            Oversized.file(large, PAST_THE_BUDGET, width, HISTORY_HEADER, "#,*,-1,2020-01-01,");
            Files.move(large, dimension.file, ATOMIC_MOVE);
            assertRefuses(joins, width);
            dimension.replace();
            finishAndDisable(joins);
        }
        assertNothingLeaks();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aTablePastTheBudgetIsRefusedUntilItShrinks(Engine engine) throws IOException {
        Database database = database(engine);
        TableDimension dimension = TableDimension.plain(database, 100, TableDimension.WHOLE);
        Joins joins = rig.joins(dimension, rig.tableService(database, "seen", Oversized.cheapCheck("seen")), 100);
        for (int width : widths()) {
            database.execute("DROP VIEW IF EXISTS seen");
            Oversized.view(database, "seen", width);
            assertRefuses(joins, width);
            database.execute("DROP VIEW seen", "CREATE VIEW seen AS SELECT * FROM " + dimension.table());
            finishAndDisable(joins);
        }
        assertNothingLeaks();
    }

    @Test
    void aLoadPastTheBudgetFailsAndWritesNothing() throws IOException {
        Database database = database(Engine.POSTGRESQL);
        Loads loads = rig.loads(database);
        Processor put = putNotes(database);
        Path input = rig.flow.folder().resolve("large.csv");
        for (int width : widths()) {
            FlowFile refused = put.process(Oversized.file(input, PAST_THE_BUDGET, width, "k,note", "#,*"));
            assertThat(refused.in("failure").attributes().get("scd2.error")).contains(Oversized.REFUSAL);
            assertThat(database.query("SELECT 1 FROM notes")).isEmpty();
            Soak.report("A load with values of %d bytes was refused".formatted(width));
            rig.startWithBacklog(1);
            loads.finish();
        }
        assertNothingLeaks();
    }

    /** These pass the first checks, and need more memory later, to be indexed or written. Either outcome will do. */
    @Test
    void whatIsNearTheBudgetIsTakenOrRefused() throws IOException {
        Database database = database(Engine.POSTGRESQL);
        Processor put = putNotes(database);
        FileDimension dimension = new FileDimension(rig.flow.folder(), 0, FileDimension.Way.RENAMED_INTO_PLACE);
        Service service = dimension.service(rig);
        for (int round = 0; round < Soak.times(1, 8); round++) {
            int megabytes = round == 0 ? 75 : 40 + soak.below(90);
            int width = round == 0 ? 40_000 : 20 << soak.below(12);

            Oversized.file(dimension.file, megabytes, Math.min(width, 200), HISTORY_HEADER, "*,0,0,2020-01-01,");
            List<VerifyStep> refusals =
                    service.verify().stream().filter(VerifyStep::failed).toList();
            assertThat(refusals).allMatch(step -> step.explanation().contains(Oversized.REFUSAL));

            database.execute("TRUNCATE notes");
            Map<String, String> load = put.process(Oversized.file(dimension.file, megabytes, width, "k,note", "#,*"))
                    .attributes();
            assertThat(load.getOrDefault("scd2.error", Oversized.REFUSAL)).contains(Oversized.REFUSAL);
            assertThat(database.query("SELECT COUNT(*) FROM notes"))
                    .containsExactly(List.of(load.getOrDefault("record.count", "0")));
            Soak.report("%d MB: a history with long keys was %s, a load with values of %d bytes was %s"
                    .formatted(
                            megabytes,
                            refusals.isEmpty() ? "read" : "refused",
                            width,
                            load.containsKey("scd2.error") ? "refused" : "made"));
        }
        assertNothingLeaks();
    }

    private Processor putNotes(Database database) {
        database.execute("CREATE TABLE notes (k INT, note TEXT, valid_from DATE, valid_to DATE)");
        return rig.flow.processor(
                "PutSCD2History",
                Map.of(
                        Rig.POOL,
                        rig.pool(database),
                        "Table Name",
                        "notes",
                        "Input Format",
                        "CSV",
                        "Business Key Columns",
                        "k",
                        "Literal Effective Time",
                        "2020-01-01"));
    }

    /** Narrow rows, very wide ones, and widths that meet the budget at other points of an array's growth. */
    private List<Integer> widths() {
        List<Integer> widths = new ArrayList<>(List.of(2, 40_000));
        IntStream.range(0, Soak.times(0, 5)).forEach(i -> widths.add(100 + soak.below(3000)));
        return widths;
    }

    private void assertRefuses(Joins joins, int width) throws IOException {
        int logged = nifi.log().length();
        rig.startWithBacklog(2);
        String bulletin = joins.processor.id() + "] FlowFiles stay queued";
        Await.until(
                Await.PATIENCE,
                () -> "a refusal; the bulletins are " + joins.processor.bulletins(),
                () -> joins.processor.hasOutput()
                        || nifi.log()
                                .substring(logged)
                                .lines()
                                .anyMatch(line -> line.contains(bulletin) && line.contains(Oversized.REFUSAL)));
        assertThat(joins.waiting()).isEqualTo(2);
        Soak.report("A history with values of %d bytes was refused: %s".formatted(width, joins.dimension));
    }

    private static void finishAndDisable(Joins joins) throws IOException {
        joins.finish();
        joins.processor.stop();
        joins.service.disable();
    }
}
