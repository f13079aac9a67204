package io.scd2asof.processor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.FlowFileFilter.FlowFileFilterResult;
import org.apache.nifi.processor.ProcessSession;

/**
 * Remembers when each waiting FlowFile was first seen in the queue, so that one check of the history serves a backlog.
 *
 * <p>A FlowFile's own queue date will not do. It is set at transfer, and PutSQL for one commits to the database after
 * that; and it is zero on a FlowFile that another node sent.
 */
final class QueueWatch {
    /** A FlowFile that comes round a retry loop is queued anew, and so is another sighting. */
    private record Sighting(long id, Long queueDate, long queueIndex) {
        static Sighting of(FlowFile flowFile) {
            return new Sighting(flowFile.getId(), flowFile.getLastQueueDate(), flowFile.getQueueDateIndex());
        }
    }

    private Map<Sighting, Long> seenAt = Map.of();

    /** A moment, by {@link System#nanoTime}, at which all these FlowFiles of the session had been queued. */
    synchronized long queuedBy(ProcessSession session, List<FlowFile> taken) {
        List<Sighting> sightings =
                new ArrayList<>(taken.stream().map(Sighting::of).toList());
        if (!seenAt.keySet().containsAll(sightings)) {
            session.get(waiting -> {
                sightings.add(Sighting.of(waiting));
                return FlowFileFilterResult.REJECT_AND_CONTINUE;
            });
            Long now = System.nanoTime();
            Map<Sighting, Long> earlier = seenAt;
            seenAt = HashMap.newHashMap(sightings.size());
            sightings.forEach(sighting -> seenAt.put(sighting, earlier.getOrDefault(sighting, now)));
        }
        return sightings.stream()
                .limit(taken.size())
                .map(seenAt::get)
                .max((one, other) -> Long.signum(one - other))
                .orElseThrow();
    }
}
