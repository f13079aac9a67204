package io.scd2asof.harness;

import com.fasterxml.jackson.databind.JsonNode;
import io.scd2asof.testkit.Await;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A connection's queue, over all nodes. */
public final class Queue {
    private final Rest rest;
    private final String id;
    private final String relationship;

    Queue(Rest rest, String id, String relationship) {
        this.rest = rest;
        this.id = id;
        this.relationship = relationship;
    }

    /** The FlowFiles in it, with those that a task has taken and not yet committed. */
    public int size() {
        return rest.get("flow/connections/" + id + "/status")
                .at("/connectionStatus/aggregateSnapshot/flowFilesQueued")
                .asInt();
    }

    /** Waits until it holds at least so many FlowFiles. */
    public Queue await(int count) {
        Await.until(
                Await.PATIENCE,
                () -> "%d FlowFiles in '%s', which has %d".formatted(count, relationship, size()),
                () -> size() >= count);
        return this;
    }

    /** The first hundred FlowFiles, which stay queued. */
    public List<FlowFile> flowFiles() {
        JsonNode listing = rest.await(path() + "/listing-requests", Map.of(), "listingRequest");
        Instant now = Instant.now();
        return listing.path("flowFileSummaries")
                .valueStream()
                .map(summary -> flowFile(summary, now))
                .toList();
    }

    public void empty() {
        rest.await(path() + "/drop-requests", Map.of(), "dropRequest");
    }

    /** Spreads its FlowFiles over a cluster's nodes in turn. */
    public void balance() {
        rest.update("connections/" + id, Map.of("loadBalanceStrategy", "ROUND_ROBIN"));
    }

    private FlowFile flowFile(JsonNode summary, Instant listed) {
        return new FlowFile(
                rest, path() + "/flowfiles/" + summary.path("uuid").asText(), summary, relationship, listed);
    }

    private String path() {
        return "flowfile-queues/" + id;
    }
}
