package io.scd2asof.reference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.apache.nifi.components.AllowableValue;
import org.apache.nifi.components.ConfigurableComponent;
import org.apache.nifi.components.PropertyDescriptor;
import org.junit.jupiter.api.Test;

/**
 * Users' saved flows hold these names and values, and lean on these defaults. No switch rewrites stored-names.txt: add
 * a line by hand for what is new, and change one only with a migrateProperties that keeps old flows working.
 */
class StoredNamesTest {
    @Test
    void savedFlowsStillMeanTheSame() {
        String stored =
                Components.all().stream().flatMap(StoredNamesTest::lines).collect(joining("\n"));

        assertThat(StoredNamesTest.class.getResourceAsStream("stored-names.txt"))
                .asString(UTF_8)
                .isEqualToNormalizingNewlines(stored + "\n");
    }

    /** Sorted, as the order on the canvas is free to change. */
    private static Stream<String> lines(ConfigurableComponent component) {
        Stream<String> names = Stream.concat(
                component.getPropertyDescriptors().stream()
                        .map(StoredNamesTest::line)
                        .sorted(),
                Components.relationships(component).keySet().stream().map(out -> "-> " + out.getName()));
        return Stream.concat(Stream.of(component.getClass().getName()), names.map("  "::concat));
    }

    private static String line(PropertyDescriptor property) {
        Class<?> service = property.getControllerServiceDefinition();
        String takes = service != null
                ? service.getName()
                : Components.choices(property).stream()
                        .map(AllowableValue::getValue)
                        .sorted()
                        .collect(joining(" | "));
        return property.getName()
                + (property.getDefaultValue() != null ? " = " + property.getDefaultValue() : "")
                + (property.getDefaultValue() == null && property.isRequired() ? " (required)" : "")
                + (takes.isEmpty() ? "" : " [" + takes + "]");
    }
}
