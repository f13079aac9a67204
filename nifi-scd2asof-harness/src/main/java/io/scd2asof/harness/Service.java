package io.scd2asof.harness;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.scd2asof.testkit.Await;
import java.util.Map;

/** A controller service. */
public final class Service extends Component {
    Service(Rest rest, String id) {
        super(rest, "controller-services", id);
    }

    public Service enable() {
        requireValid();
        moveTo("ENABLED");
        return this;
    }

    /** Disables it, which NiFi allows once whatever uses it is stopped. */
    public void disable() {
        moveTo("DISABLED");
    }

    @Override
    void store(ObjectNode properties) {
        rest.update(path, Map.of("properties", properties));
    }

    private void moveTo(String state) {
        setRunStatus(state);
        Await.until(
                path + " to be " + state,
                () -> describe().path("state").asText().equals(state));
    }
}
