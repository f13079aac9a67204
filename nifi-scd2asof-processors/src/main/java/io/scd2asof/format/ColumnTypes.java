package io.scd2asof.format;

import io.scd2asof.value.ColumnType;
import io.scd2asof.value.ColumnType.Kind;

/** The type of a column whose values are of several: a union, a choice, or JSON's. */
public final class ColumnTypes {
    private ColumnTypes() {}

    /** The narrowest type that holds the cells of both as they stand. */
    public static ColumnType common(ColumnType one, ColumnType other) {
        if (one.equals(other)) {
            return one;
        }
        if (one.isNumber() && other.isNumber()) {
            return ColumnType.of(isWhole(one) && isWhole(other) ? Kind.LONG : Kind.DECIMAL);
        }
        // A string's cell has no quotes, so a column with any strings is not JSON.
        return isJson(one) && isJson(other) ? ColumnType.of(Kind.JSON) : ColumnType.TEXT;
    }

    private static boolean isWhole(ColumnType type) {
        return type.kind() == Kind.INT || type.kind() == Kind.LONG;
    }

    private static boolean isJson(ColumnType type) {
        return type.isNumber() || type.kind() == Kind.BOOLEAN || type.kind() == Kind.JSON;
    }
}
