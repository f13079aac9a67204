package io.scd2asof.harness.faults;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;

import io.scd2asof.harness.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** A CSV history, which is missing until it is first replaced. */
final class FileDimension extends Dimension {
    enum Way {
        RENAMED_INTO_PLACE,
        REWRITTEN_IN_PLACE
    }

    private static final Duration WRITERS_STALL = Duration.ofMillis(250);

    final Path file;
    private final Way way;

    FileDimension(Path folder, int keys, Way way) {
        super(keys);
        this.file = folder.resolve("history.csv");
        this.way = way;
    }

    @Override
    void write(int next) throws IOException {
        StringBuilder rows = new StringBuilder("k,version,mark,valid_from,valid_to\n");
        for (int k = 0; k < keys; k++) {
            rows.append(k + "," + 2 * k + "," + next + ",2020-01-01,2021-01-01\n");
            rows.append(k + "," + (2 * k + 1) + "," + next + ",2021-01-01,\n");
        }
        Path target = way == Way.RENAMED_INTO_PLACE ? file.resolveSibling("next.csv") : file;
        int half = rows.indexOf("\n", rows.length() / 2) + 1;
        Files.writeString(target, rows.substring(0, half));
        // Meanwhile the file looks like a sound history with half the keys.
        LockSupport.parkNanos(WRITERS_STALL.toNanos());
        Files.writeString(target, rows.substring(half), APPEND);
        Files.move(target, file, ATOMIC_MOVE);
    }

    @Override
    Service service(Rig rig) {
        return rig.service("FileSCD2HistoryService", properties(file));
    }

    static Map<String, ?> properties(Path file) {
        return Map.of("History File", file, "History Format", "CSV", "Business Key Columns", "k");
    }

    @Override
    public String toString() {
        return "a file " + way.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
