package io.scd2asof.reference;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.testkit.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.nifi.annotation.behavior.DynamicProperty;
import org.apache.nifi.annotation.behavior.ReadsAttributes;
import org.apache.nifi.annotation.behavior.WritesAttributes;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.components.AllowableValue;
import org.apache.nifi.components.ConfigurableComponent;
import org.apache.nifi.components.PropertyDependency;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.junit.jupiter.api.Test;

/** Renders docs/properties.md from the components themselves. */
class PropertyReferenceTest {
    private static final String REWRITE = "bin/test -DskipITs -Dtest=PropertyReferenceTest -Drewrite";

    @Test
    void theReferenceSaysWhatTheCanvasSays() throws IOException {
        Path page = Machine.projectRoot().resolve("docs/properties.md");
        String rendered = render(Components.all());
        if (Boolean.getBoolean("rewrite")) {
            Files.writeString(page, rendered);
        }
        assertThat(page).as("To bring it up to date: " + REWRITE).hasContent(rendered);
    }

    private static String render(List<ConfigurableComponent> components) {
        String contents = components.stream()
                .map(component -> component.getClass().getSimpleName())
                .map(name -> "- [%s](#%s)\n".formatted(name, name.toLowerCase(Locale.ROOT)))
                .collect(joining());
        return """
                <!-- Written from the components' descriptors by: %s -->

                # Properties, relationships and attributes

                %s
                Properties are in the order of the canvas, and those in **bold** must have a value. Each one takes parameters,
                such as `#{table}`; only those that say so take Expression Language.
                """.formatted(REWRITE, contents)
                + components.stream().map(PropertyReferenceTest::section).collect(joining());
    }

    private static String section(ConfigurableComponent component) {
        Class<?> type = component.getClass();
        List<PropertyDescriptor> all = component.getPropertyDescriptors();
        Stream<String> properties = Stream.concat(
                all.stream().map(property -> property(property, all)),
                Stream.of(type.getAnnotationsByType(DynamicProperty.class))
                        .map(added -> row(code(added.name()), "", text(added.value() + ". " + added.description()))));
        Stream<String> relationships = Components.relationships(component).entrySet().stream()
                .map(entry -> row(
                        code(entry.getKey().getName()),
                        text(entry.getKey().getDescription()) + only(entry.getValue())));
        Stream<String> read = Stream.ofNullable(type.getAnnotation(ReadsAttributes.class))
                .flatMap(attributes -> Stream.of(attributes.value()))
                .map(attribute -> row(code(attribute.attribute()), text(attribute.description())));
        Stream<String> written = Stream.ofNullable(type.getAnnotation(WritesAttributes.class))
                .flatMap(attributes -> Stream.of(attributes.value()))
                .map(attribute -> row(code(attribute.attribute()), text(attribute.description())));
        return "\n## %s\n\n%s\n"
                        .formatted(
                                type.getSimpleName(),
                                text(type.getAnnotation(CapabilityDescription.class)
                                        .value()))
                + table(properties, "Property", "Default", "Description")
                + table(relationships, "Relationship", "Description")
                + table(read, "Attribute read", "Description")
                + table(written, "Attribute written", "Description");
    }

    private static String property(PropertyDescriptor property, List<PropertyDescriptor> all) {
        StringBuilder description = new StringBuilder(text(property.getDescription()));
        for (AllowableValue choice : Components.choices(property)) {
            if (choice.getDescription() != null) {
                description.append("<br>" + code(choice.getValue()) + ": " + text(choice.getDescription()));
            }
        }
        if (property.getExpressionLanguageScope() == ExpressionLanguageScope.FLOWFILE_ATTRIBUTES) {
            description.append("<br>*Takes Expression Language, with FlowFile attributes.*");
        }
        List<String> conditions = new ArrayList<>();
        for (PropertyDescriptor other : all) {
            property.getDependencies().stream()
                    .filter(dependency -> dependency.getPropertyName().equals(other.getName()))
                    .forEach(dependency -> conditions.add(other.getName() + " is " + values(dependency, other)));
        }
        return row(
                property.isRequired() ? "**" + property.getName() + "**" : property.getName(),
                property.getDefaultValue() == null ? "" : code(property.getDefaultValue()),
                description + only(String.join(" and ", conditions)));
    }

    private static String values(PropertyDependency dependency, PropertyDescriptor on) {
        return dependency.getDependentValues() == null
                ? "set"
                : Components.choices(on).stream()
                        .map(AllowableValue::getValue)
                        .filter(dependency.getDependentValues()::contains)
                        .collect(joining(" or "));
    }

    private static String only(String condition) {
        return condition.isEmpty() ? "" : "<br>*Only if " + condition + ".*";
    }

    /** Nothing, if there are no rows. */
    private static String table(Stream<String> rows, String... headings) {
        String body = rows.collect(joining());
        return body.isEmpty() ? "" : "\n" + row(headings) + "|---".repeat(headings.length) + "|\n" + body;
    }

    private static String row(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    private static String code(String value) {
        return "`" + value + "`";
    }

    /** Escapes what Markdown would read as markup. An underscore inside a word is none. */
    private static String text(String plain) {
        return plain.replaceAll("[\\\\`*<|$\\[]|(?<!\\w)_", "\\\\$0");
    }
}
