package io.scd2asof.harness.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.harness.Component.VerifyStep;
import io.scd2asof.harness.NiFi;
import io.scd2asof.testkit.Await;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.DatabaseServer;
import io.scd2asof.testkit.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a NiFi holds once the bundle's components are off, against what it held before they were made. */
final class Leaks {
    /** NiFi loads classes and fills caches of its own as it is used. */
    private static final long HEAP_ALLOWANCE = 32 << 20;

    private static final Pattern WORKING_STATE = Pattern.compile(
            " io\\.scd2asof\\.(history\\.History|value\\.(BytesPool|MemoryLease)|jdbc\\.Transaction)\\b(?!\\$)");

    private final NiFi nifi;
    private final long heapBefore;
    private final int threadsBefore;

    Leaks(NiFi nifi) throws IOException {
        this.nifi = nifi;
        heapBefore = nifi.liveHeap();
        threadsBefore = threads().size();
    }

    /** A closed pool closes only the connections that were given back, so the databases show any other. */
    void assertNone(Collection<Database> databases) throws IOException {
        for (Database database : databases) {
            awaitNo("connections to " + database, () -> otherConnections(database));
        }
        awaitNo("threads", this::threadsOfTheBundle);
        awaitNo(
                "objects",
                () -> jcmd("GC.class_histogram")
                        .lines()
                        .filter(WORKING_STATE.asPredicate())
                        .toList());
        long heap = nifi.liveHeap();
        assertThat(heap).as("the live heap").isLessThan(heapBefore + HEAP_ALLOWANCE);
        assertBudgetIsFree();
        Soak.report("  no leak; NiFi's live heap went from %d to %d MB, its threads from %d to %d"
                .formatted(
                        heapBefore >> 20, heap >> 20, threadsBefore, threads().size()));
    }

    List<String> threadsOfTheBundle() {
        return threads().stream()
                .filter(thread -> thread.contains("io.scd2asof."))
                .toList();
    }

    /** The budget shows itself only in a refusal. */
    private void assertBudgetIsFree() {
        Database database = DatabaseServer.shared(Engine.POSTGRESQL).createDatabase();
        Oversized.view(database, "probe", 2000);
        try (Rig rig = new Rig(nifi)) {
            assertThat(rig.tableService(database, "probe", Oversized.cheapCheck("probe"))
                            .verify())
                    .extracting(VerifyStep::explanation)
                    .anySatisfy(refusal -> assertThat(refusal).contains("others hold 0 bytes"));
        }
    }

    private static List<?> otherConnections(Database database) {
        return database.query(Map.of(
                        Engine.POSTGRESQL,
                        "SELECT state, query FROM pg_stat_activity WHERE datname = current_database()"
                                + " AND backend_type = 'client backend' AND pid <> pg_backend_pid()",
                        Engine.MARIADB,
                        "SELECT command, info FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()")
                .get(database.engine()));
    }

    private static void awaitNo(String things, Supplier<List<?>> left) {
        Await.until(
                Duration.ofMinutes(1),
                () -> "the end of these " + things + ": " + left.get(),
                () -> left.get().isEmpty());
    }

    private List<String> threads() {
        return Stream.of(jcmd("Thread.print").split("\n\n"))
                .filter(block -> block.startsWith("\""))
                .toList();
    }

    private String jcmd(String command) {
        try {
            return nifi.jcmd(command);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
