package io.scd2asof.harness;

import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How a NiFi is started. Of two flags or properties that say the same thing, the later wins. */
public record NiFiSettings(List<String> jvmFlags, Map<String, String> properties, boolean withBundle) {
    public static NiFiSettings defaults() {
        return new NiFiSettings(List.of(), Map.of(), true).heap("1g");
    }

    /** The heap's limit, as {@code -Xmx} takes it. */
    public NiFiSettings heap(String size) {
        return jvmFlag("-Xmx" + size);
    }

    public NiFiSettings zone(ZoneId zone) {
        return jvmFlag("-Duser.timezone=" + zone.getId());
    }

    /** Trades top speed for a quicker start, by leaving out the JVM's optimising compiler. */
    public NiFiSettings quickStart() {
        return jvmFlag("-XX:TieredStopAtLevel=1");
    }

    public NiFiSettings jvmFlag(String flag) {
        return new NiFiSettings(
                Stream.concat(jvmFlags.stream(), Stream.of(flag)).toList(), properties, withBundle);
    }

    /** A line of {@code nifi.properties}. */
    public NiFiSettings property(String name, Object value) {
        Map<String, String> more = new HashMap<>(properties);
        more.put(name, value.toString());
        return new NiFiSettings(jvmFlags, Map.copyOf(more), withBundle);
    }

    /** Starts without the NAR, which {@link NiFi#installBundle} can add later. */
    public NiFiSettings withoutBundle() {
        return new NiFiSettings(jvmFlags, properties, false);
    }
}
