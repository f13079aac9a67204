package io.scd2asof.reference;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.nifi.components.AllowableValue;
import org.apache.nifi.components.ConfigurableComponent;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.processor.Processor;
import org.apache.nifi.processor.Relationship;

/** The bundle's components, found as NiFi finds them. */
final class Components {
    private Components() {}

    /** The processors and then the services, each by name. */
    static List<ConfigurableComponent> all() {
        return Stream.concat(registered(Processor.class), registered(ControllerService.class))
                .toList();
    }

    static List<AllowableValue> choices(PropertyDescriptor property) {
        return property.getAllowableValues() == null ? List.of() : property.getAllowableValues();
    }

    /** Every relationship, with the choice that brings or removes it, or with "" if it is always there. */
    static Map<Relationship, String> relationships(ConfigurableComponent component) {
        Map<Relationship, String> found = new TreeMap<>();
        if (component instanceof Processor processor) {
            Set<Relationship> atFirst = processor.getRelationships();
            atFirst.forEach(relationship -> found.put(relationship, ""));
            for (PropertyDescriptor property : processor.getPropertyDescriptors()) {
                for (AllowableValue choice : choices(property)) {
                    Set<Relationship> then = relationshipsWith(processor, property, choice.getValue());
                    String is = property.getName() + " is ";
                    then.forEach(brought -> found.putIfAbsent(brought, is + choice.getValue()));
                    atFirst.stream()
                            .filter(relationship -> !then.contains(relationship))
                            .forEach(removed -> found.put(removed, is + "not " + choice.getValue()));
                }
            }
        }
        return found;
    }

    private static Set<Relationship> relationshipsWith(Processor processor, PropertyDescriptor property, String value) {
        processor.onPropertyModified(property, property.getDefaultValue(), value);
        Set<Relationship> relationships = processor.getRelationships();
        processor.onPropertyModified(property, value, property.getDefaultValue());
        return relationships;
    }

    private static Stream<ConfigurableComponent> registered(Class<? extends ConfigurableComponent> kind) {
        return ServiceLoader.load(kind).stream()
                .filter(provider -> provider.type().getName().startsWith("io.scd2asof."))
                .sorted(Comparator.comparing(provider -> provider.type().getName()))
                .map(ServiceLoader.Provider::get);
    }
}
