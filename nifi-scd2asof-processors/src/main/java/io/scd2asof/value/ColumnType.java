package io.scd2asof.value;

import java.util.Locale;

/**
 * What a column holds. Precision and scale belong to decimals; a precision of 0 means that none was declared.
 */
public record ColumnType(Kind kind, int precision, int scale) {
    public static final ColumnType TEXT = of(Kind.TEXT);

    /** Each kind says how its values stand in {@link Cells}. */
    public enum Kind {
        TEXT,
        /** {@code true} or {@code false}. */
        BOOLEAN,
        /** Digits, with a minus sign where negative. */
        INT,
        LONG,
        /** A number as JSON writes it, with the scale that it came with, or {@code NaN} or an {@code Infinity}. */
        DECIMAL,
        FLOAT,
        DOUBLE,
        /** A stamp. */
        DATE,
        /** A stamp on a wall clock. */
        TIMESTAMP,
        /** A stamp with a zone. */
        INSTANT,
        /** A time of day, as {@code HH:mm:ss} with any fraction. */
        TIME,
        /** The usual 36 characters. */
        UUID,
        /** Base64. */
        BINARY,
        /** A JSON object, array or scalar, on one line. */
        JSON
    }

    public static ColumnType of(Kind kind) {
        return new ColumnType(kind, 0, 0);
    }

    public static ColumnType decimal(int precision, int scale) {
        return new ColumnType(Kind.DECIMAL, precision, scale);
    }

    public boolean isNumber() {
        return kind == Kind.INT
                || kind == Kind.LONG
                || kind == Kind.DECIMAL
                || kind == Kind.FLOAT
                || kind == Kind.DOUBLE;
    }

    /** Whether the values are stamps and not text. */
    public boolean isStamp() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
    }

    /** For schemas that need a scale where none is known. A value that does not fit must fail, not be rounded. */
    public ColumnType sized() {
        return kind == Kind.DECIMAL && precision == 0 ? decimal(38, 18) : this;
    }

    @Override
    public String toString() {
        String name = kind == Kind.INSTANT ? "timestamp with zone" : kind.name().toLowerCase(Locale.ROOT);
        return precision == 0 ? name : name + "(" + precision + "," + scale + ")";
    }
}
