package io.scd2asof.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.scd2asof.testkit.Await;
import java.util.List;
import java.util.Map;

/** What processors and controller services have in common: properties, validation, Verify and bulletins. */
public abstract sealed class Component permits Processor, Service {
    /** One line of Verify's report. The outcome is {@code SUCCESSFUL}, {@code FAILED} or {@code SKIPPED}. */
    public record VerifyStep(String name, String outcome, String explanation) {
        public boolean failed() {
            return outcome.equals("FAILED");
        }
    }

    final Rest rest;
    final String path;
    private final String id;

    Component(Rest rest, String kind, String id) {
        this.rest = rest;
        this.id = id;
        path = kind + "/" + id;
    }

    public String id() {
        return id;
    }

    /** The component as the REST API describes it. */
    public JsonNode describe() {
        return rest.get(path).path("component");
    }

    /** Sets properties by the names on the canvas. A value is a {@link Service}, or else is taken as text. */
    public void set(Map<String, ?> properties) {
        JsonNode descriptors = describe().findPath("descriptors");
        ObjectNode stored = Rest.JSON.createObjectNode();
        properties.forEach((name, value) -> {
            String text = value instanceof Service service ? service.id() : value.toString();
            JsonNode descriptor = displayedAs(name, descriptors.valueStream().toList());
            JsonNode choice = displayedAs(text, descriptor.findValues("allowableValue"));
            stored.put(
                    descriptor.path("name").asText(name), choice.path("value").asText(text));
        });
        store(stored);
    }

    /** Why the component is invalid; empty when it is valid. */
    public List<String> validationErrors() {
        Await.until(
                "validation of " + path,
                () -> !describe().path("validationStatus").asText().equals("VALIDATING"));
        return describe()
                .path("validationErrors")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    /** Presses Verify, which takes a stopped processor or a disabled service. */
    public List<VerifyStep> verify() {
        Map<String, Object> request = Map.of("componentId", id, "properties", Map.of(), "attributes", Map.of());
        return rest.await(path + "/config/verification-requests", Map.of("request", request), "request")
                .path("results")
                .valueStream()
                .map(step -> new VerifyStep(
                        step.path("verificationStepName").asText(),
                        step.path("outcome").asText(),
                        step.path("explanation").asText()))
                .toList();
    }

    /** The messages of the bulletins that the canvas shows: at most five, from the last five minutes. */
    public List<String> bulletins() {
        return rest.get(path).path("bulletins").findValuesAsText("message");
    }

    /** The {@link #bulletins} at the level ERROR. */
    public List<String> errors() {
        return rest.get(path).path("bulletins").findParents("level").stream()
                .filter(bulletin -> bulletin.path("level").asText().equals("ERROR"))
                .map(bulletin -> bulletin.path("message").asText())
                .toList();
    }

    abstract void store(ObjectNode properties);

    void setRunStatus(String state) {
        rest.put(path + "/run-status", Map.of("revision", rest.get(path).path("revision"), "state", state));
    }

    void requireValid() {
        List<String> errors = validationErrors();
        if (!errors.isEmpty()) {
            throw new IllegalStateException(
                    describe().path("name").asText() + " is invalid: " + String.join("; ", errors));
        }
    }

    private static JsonNode displayedAs(String name, List<JsonNode> candidates) {
        return candidates.stream()
                .filter(candidate -> candidate.path("displayName").asText().equals(name))
                .findFirst()
                .orElse(Rest.JSON.missingNode());
    }
}
