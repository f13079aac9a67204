package io.scd2asof.service;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Where joins and the loading thread meet. A join asks for a history that was current at some moment; one check that
 * begins after that moment serves it and all others like it. Moments are {@link System#nanoTime}, so that no clock
 * change or skew between nodes matters.
 */
final class Freshness {
    private @Nullable CachedHistory current;
    private long currentAt;
    private boolean checkWanted = true;
    private long wantedFor = System.nanoTime();
    private @Nullable String failure;
    private boolean closed;

    /** A snapshot that was current at or after the moment, or null if there is none within the patience. */
    synchronized @Nullable Snapshot await(long moment, Duration patience)
            throws HistoryUnavailableException, InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (current == null || currentAt - moment < 0) {
            if (failure != null) {
                throw new HistoryUnavailableException(failure);
            }
            if (!checkWanted || moment - wantedFor > 0) {
                checkWanted = true;
                wantedFor = moment;
                notifyAll();
            }
            long left = deadline - System.nanoTime();
            if (left <= 0 || closed) {
                return null;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return current.share();
    }

    synchronized void awaitDemand() throws InterruptedException {
        while (!checkWanted && failure == null) {
            wait();
        }
    }

    synchronized boolean isCheckWanted() {
        return checkWanted;
    }

    synchronized boolean hasHistory() {
        return current != null;
    }

    /** Lets go of a history that has changed, so that its successor has the memory. */
    synchronized void discard() {
        if (current != null) {
            current.close();
            current = null;
        }
    }

    /** Takes over a newly read history, which was current at the moment. */
    synchronized void publish(CachedHistory history, long moment) {
        discard();
        current = history;
        confirm(moment);
        if (closed) {
            discard();
        }
    }

    /** Notes that the history was still current at the moment. */
    synchronized void confirm(long moment) {
        currentAt = moment;
        checkWanted &= wantedFor - moment > 0;
        failure = null;
        notifyAll();
    }

    synchronized void fail(String message) {
        failure = message;
        notifyAll();
    }

    synchronized void close() {
        closed = true;
        discard();
        notifyAll();
    }
}
