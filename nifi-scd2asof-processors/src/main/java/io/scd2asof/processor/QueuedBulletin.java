package io.scd2asof.processor;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.logging.LogLevel;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.jspecify.annotations.Nullable;

/** Keeps a bulletin up for as long as a processor's FlowFiles wait, without filling the log. */
final class QueuedBulletin {
    private static final Duration INTERVAL = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofMillis(250);

    private record Shown(String text, long at) {}

    private volatile @Nullable Shown last;

    /** Puts the session's FlowFiles back with no penalty, so that they keep their order, and says why. */
    void putBack(ProcessContext context, ProcessSession session, ComponentLog log, String reason) {
        session.rollback();
        context.yield();
        tell(log, LogLevel.ERROR, reason);
        // A Stateless group takes no notice of the yield, and would spin.
        LockSupport.parkNanos(PAUSE.toNanos());
    }

    void tell(ComponentLog log, LogLevel level, String reason) {
        Shown shown = last;
        if (shown == null || !shown.text().equals(reason) || System.nanoTime() - shown.at() > INTERVAL.toNanos()) {
            last = new Shown(reason, System.nanoTime());
            if (level == LogLevel.ERROR) {
                log.error("FlowFiles stay queued. {}", reason);
            } else {
                log.warn("FlowFiles stay queued. {}", reason);
            }
        }
    }
}
