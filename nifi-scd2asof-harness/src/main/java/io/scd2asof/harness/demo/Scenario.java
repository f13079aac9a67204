package io.scd2asof.harness.demo;

import io.scd2asof.harness.Flow;
import io.scd2asof.harness.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** What the demo joins. */
interface Scenario {
    /** Adds the history service to the flow, not yet enabled. */
    Service history(Flow flow) throws IOException;

    /** The join's properties, but for its service. */
    Map<String, String> joinProperties();

    Path facts();
}
