package io.scd2asof.harness.faults;

import io.scd2asof.harness.NiFi;
import io.scd2asof.harness.NiFiSettings;
import io.scd2asof.testkit.Database;
import io.scd2asof.testkit.DatabaseServer;
import io.scd2asof.testkit.Engine;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Tests that strain a NiFi of their own. After one that fails, the next gets a new NiFi, free of what it left. */
abstract class InSmallNiFi {
    /** A small heap, whose first OutOfMemoryError ends the JVM even where it is caught. */
    private static final NiFiSettings SETTINGS = NiFiSettings.defaults()
            .quickStart()
            .heap("384m")
            .jvmFlag("-XX:+ExitOnOutOfMemoryError")
            .property("nifi.provenance.repository.buffer.size", 100);

    private static NiFi running;

    final Soak soak = new Soak();
    NiFi nifi;
    Rig rig;
    Leaks leaks;
    private boolean clean;

    @BeforeEach
    void makeRig() throws IOException {
        running = running == null ? NiFi.start(SETTINGS) : running;
        nifi = running;
        leaks = new Leaks(nifi);
        rig = new Rig(nifi);
    }

    /** Each test's last step. */
    final void assertNothingLeaks() throws IOException {
        leaks.assertNone(rig.switchOff());
        clean = true;
    }

    @AfterEach
    void removeRig() {
        if (clean) {
            rig.close();
        } else {
            endNiFi();
        }
    }

    @AfterAll
    static void endNiFi() {
        if (running != null) {
            running.close();
            running = null;
        }
    }

    final FileDimension file(int keys, FileDimension.Way way) throws IOException {
        FileDimension dimension = new FileDimension(rig.flow.folder(), keys, way);
        dimension.replace();
        return dimension;
    }

    static Database database(Engine engine) {
        return DatabaseServer.shared(engine).createDatabase();
    }
}
