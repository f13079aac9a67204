package io.scd2asof.service;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.nifi.components.DescribedValue;

/** An enum of a property's choices. Flows store {@code NEXT_VERSION_START} as {@code Next Version Start}. */
public interface Choice extends DescribedValue {
    String name();

    @Override
    default String getValue() {
        return Arrays.stream(name().split("_"))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" "));
    }

    @Override
    default String getDisplayName() {
        return getValue();
    }
}
