package io.scd2asof.format.avro;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;

/** Makes, once for each type of a schema, the code that passes over a value. */
final class Skippers {
    interface Skipper {
        void skip(Cursor in);
    }

    private static final Skipper NUMBER = Cursor::readLong;
    private static final Skipper SIZED = Cursor::skipSized;

    @SuppressWarnings("IdentityHashMapUsage") // Schemas compare deeply, and a named type is one object.
    private final Map<Schema, Skipper> records = new IdentityHashMap<>();

    /** Calls the two commonest skippers directly, since a call that sees many kinds cannot be inlined. */
    @SuppressWarnings("ReferenceEquality") // Each of the two is one object.
    static void skip(Skipper field, Cursor in) {
        if (field == SIZED) {
            in.skipSized();
        } else if (field == NUMBER) {
            in.readLong();
        } else {
            field.skip(in);
        }
    }

    Skipper of(Schema type) {
        return switch (type.getType()) {
            case NULL -> fixed(0);
            case BOOLEAN -> fixed(1);
            case FLOAT -> fixed(Float.BYTES);
            case DOUBLE -> fixed(Double.BYTES);
            case FIXED -> fixed(type.getFixedSize());
            case INT, LONG, ENUM -> NUMBER;
            case STRING, BYTES -> SIZED;
            case ARRAY -> items(false, of(type.getElementType()));
            case MAP -> items(true, of(type.getValueType()));
            case UNION -> union(type.getTypes().stream().map(this::of).toArray(Skipper[]::new));
            case RECORD -> record(type);
        };
    }

    Skipper[] ofFields(List<Schema.Field> fields) {
        return fields.stream().map(field -> of(field.schema())).toArray(Skipper[]::new);
    }

    private static Skipper fixed(int length) {
        return in -> in.skip(length);
    }

    private static Skipper union(Skipper[] branches) {
        return in -> skip(branches[in.readIndex(branches.length)], in);
    }

    private static Skipper items(boolean keyed, Skipper item) {
        return in -> {
            for (long count = in.readCount(); count > 0; count = in.readCount()) {
                for (; count > 0; count--) {
                    if (keyed) {
                        in.skipSized();
                    }
                    item.skip(in);
                }
            }
        };
    }

    private Skipper record(Schema type) {
        Skipper known = records.get(type);
        if (known != null) {
            return known;
        }
        Skipper[] fields = new Skipper[type.getFields().size()];
        Skipper record = in -> {
            in.enter();
            for (Skipper field : fields) {
                field.skip(in);
            }
            in.leave();
        };
        // Known before its fields are made, as they may refer to it.
        records.put(type, record);
        System.arraycopy(ofFields(type.getFields()), 0, fields, 0, fields.length);
        return record;
    }
}
