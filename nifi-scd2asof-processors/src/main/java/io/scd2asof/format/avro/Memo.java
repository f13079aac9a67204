package io.scd2asof.format.avro;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Remembers work done for a schema, which costs more than joining a small FlowFile. A flow has few schemas. */
final class Memo<K, V> {
    private static final int MOST = 32;

    private final Map<K, V> known = new ConcurrentHashMap<>();

    V get(K key, Supplier<V> work) {
        V value = known.get(key);
        if (value == null) {
            value = work.get();
            if (known.size() >= MOST) {
                known.clear();
            }
            known.put(key, value);
        }
        return value;
    }
}
