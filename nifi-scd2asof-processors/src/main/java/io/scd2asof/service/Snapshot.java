package io.scd2asof.service;

import io.scd2asof.history.History;
import io.scd2asof.value.Cells;
import java.time.Instant;

/** One unchanging state of a history. It is a final class so that NiFi hands it over without a proxy. */
public final class Snapshot implements AutoCloseable {
    /** Finds the versions of a batch's keys. */
    interface Parts {
        History covering(Cells keys, int rows) throws HistoryUnavailableException;
    }

    private final History outline;
    private final Instant readAt;
    private final Parts parts;
    private final Runnable release;

    Snapshot(History outline, Instant readAt, Parts parts, Runnable release) {
        this.outline = outline;
        this.readAt = readAt;
        this.parts = parts;
        this.release = release;
    }

    /** The history's columns and key. It has all the versions too, unless they are fetched on demand. */
    public History outline() {
        return outline;
    }

    /** A history with every version of these encoded keys, good until the next call. */
    public History covering(Cells keys, int rows) throws HistoryUnavailableException {
        return parts.covering(keys, rows);
    }

    public Instant readAt() {
        return readAt;
    }

    @Override
    public void close() {
        release.run();
    }
}
