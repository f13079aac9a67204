package io.scd2asof.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.scd2asof.testkit.Await;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** NiFi's REST API as JSON, for what the other classes do not cover. Paths are relative to {@code nifi-api/}; a refusal is thrown with NiFi's reason. */
public final class Rest {
    static final ObjectMapper JSON = new ObjectMapper();
    static final Map<String, Integer> FIRST_REVISION = Map.of("version", 0);

    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private final URI base;

    Rest(URI base) {
        this.base = base;
    }

    public JsonNode get(String path) {
        return json("GET", path, BodyPublishers.noBody());
    }

    public JsonNode post(String path, Object body) {
        return json("POST", path, body(body));
    }

    public JsonNode put(String path, Object body) {
        return json("PUT", path, body(body));
    }

    public void delete(String path) {
        json("DELETE", path, BodyPublishers.noBody());
    }

    /** Makes a component and returns its id. */
    public String create(String path, Map<String, ?> component) {
        return post(path, Map.of("revision", FIRST_REVISION, "component", component))
                .path("id")
                .asText();
    }

    /** Changes some fields of a component, at whatever revision it has. */
    public void update(String path, Map<String, ?> fields) {
        JsonNode entity = get(path);
        Map<String, Object> component = new HashMap<>(fields);
        component.put("id", entity.path("id"));
        put(path, Map.of("revision", entity.path("revision"), "component", component));
    }

    /** Submits one of the requests that NiFi answers in the background, and returns the finished one, which it wraps in {@code field}. */
    public JsonNode await(String path, Object body, String field) {
        JsonNode submitted = post(path, body).path(field);
        String request = path + "/"
                + submitted
                        .path(submitted.has("requestId") ? "requestId" : "id")
                        .asText();
        Await.until(request, () -> {
            JsonNode progress = get(request).path(field);
            return progress.path("finished").asBoolean()
                    || progress.path("complete").asBoolean();
        });
        JsonNode finished = get(request).path(field);
        delete(request);
        if (finished.hasNonNull("failureReason")) {
            throw new IllegalStateException(
                    path + ": " + finished.path("failureReason").asText());
        }
        return finished;
    }

    InputStream download(String path) throws IOException {
        return send("GET", path, BodyPublishers.noBody());
    }

    boolean answers(String path) {
        try {
            get(path);
            return true;
        } catch (UncheckedIOException notYet) {
            return false;
        }
    }

    private static BodyPublisher body(Object value) {
        return BodyPublishers.ofString(JSON.valueToTree(value).toString());
    }

    private JsonNode json(String method, String path, BodyPublisher body) {
        try (InputStream answer = send(method, path, body)) {
            return JSON.readTree(answer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private InputStream send(String method, String path, BodyPublisher body) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(base.resolve(path))
                .method(method, body)
                .header("Content-Type", "application/json")
                .timeout(Duration.ofMinutes(2))
                .build();
        try {
            HttpResponse<InputStream> response = HTTP.send(request, BodyHandlers.ofInputStream());
            if (response.statusCode() < 300) {
                return response.body();
            }
            try (InputStream reason = response.body()) {
                throw new IOException("%s %s: %d %s"
                        .formatted(method, path, response.statusCode(), new String(reason.readAllBytes(), UTF_8)));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(method + " " + path + " was interrupted", e);
        }
    }
}
