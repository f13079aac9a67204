package io.scd2asof.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** A queued FlowFile. Its attributes and content are fetched when asked for, so it must still be queued then. */
public final class FlowFile {
    private final Rest rest;
    private final String path;
    private final String relationship;
    private final String node;
    private final long size;
    private final Instant queued;

    FlowFile(Rest rest, String path, JsonNode summary, String relationship, Instant listed) {
        this.rest = rest;
        this.path = path;
        this.relationship = relationship;
        node = summary.path("clusterNodeId").asText("");
        size = summary.path("size").asLong();
        queued = listed.minus(Duration.ofMillis(summary.path("queuedDuration").asLong()));
    }

    public String relationship() {
        return relationship;
    }

    /** This FlowFile, or an exception with its attributes if it came by another relationship. */
    public FlowFile in(String expected) {
        if (!relationship.equals(expected)) {
            throw new IllegalStateException(
                    "Expected '%s', but the FlowFile went to '%s': %s".formatted(expected, relationship, attributes()));
        }
        return this;
    }

    /** The id of the cluster node that holds it; empty outside a cluster. */
    public String node() {
        return node;
    }

    public long size() {
        return size;
    }

    /** When it entered its queue. */
    public Instant queued() {
        return queued;
    }

    public Map<String, String> attributes() {
        return Rest.JSON.convertValue(
                rest.get(onNode(path)).at("/flowFile/attributes"), new TypeReference<Map<String, String>>() {});
    }

    public InputStream open() throws IOException {
        return rest.download(onNode(path + "/content"));
    }

    public String text() throws IOException {
        try (InputStream content = open()) {
            return new String(content.readAllBytes(), UTF_8);
        }
    }

    private String onNode(String resource) {
        return node.isEmpty() ? resource : resource + "?clusterNodeId=" + node;
    }
}
