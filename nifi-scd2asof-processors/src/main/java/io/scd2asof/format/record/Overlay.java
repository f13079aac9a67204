package io.scd2asof.format.record;

import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A record's values with the added ones laid over them, copied only for a writer that iterates. A {@code MapRecord}
 * around it brings aliases and defaults, and has no serialized form that a writer could print without the additions.
 */
final class Overlay extends AbstractMap<String, @Nullable Object> {
    private final Map<String, Object> input;
    private final Map<String, Integer> positions;
    private final @Nullable Object[] added;

    Overlay(Map<String, Object> input, Map<String, Integer> positions, @Nullable Object[] added) {
        this.input = input;
        this.positions = positions;
        this.added = added;
    }

    @Override
    public @Nullable Object get(Object name) {
        Integer position = positions.get(name);
        return position == null ? input.get(name) : added[position];
    }

    @Override
    public boolean containsKey(Object name) {
        return positions.containsKey(name) || input.containsKey(name);
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        Map<String, @Nullable Object> all = LinkedHashMap.newLinkedHashMap(input.size() + added.length);
        input.forEach(all::put);
        positions.forEach((name, position) -> all.put(name, added[position]));
        return all.entrySet();
    }
}
