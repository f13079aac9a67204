package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Types;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@link StoredForm} of numbers: what a column's range and scale make of them. */
final class NumberForm {
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    /** So many fit a long. */
    private static final int PLAIN_DIGITS = 18;

    private final ColumnType type;
    private final Dialect dialect;
    private final long least;
    private final long greatest;
    /** The greatest plain number with its point left out; negative where none is plain. */
    private final long greatestPlain;

    NumberForm(TargetColumn column, Dialect dialect) {
        this.dialect = dialect;
        type = column.sql().type();
        String typeName = column.declaredType().toLowerCase(Locale.ROOT);
        int bits = bits(typeName, column.sql().jdbcType());
        boolean unsigned =
                typeName.contains("unsigned") || column.sql().typeName().contains("unsigned");
        least = unsigned ? 0 : -1L << (bits - 1);
        greatest = unsigned && bits < Long.SIZE ? (1L << bits) - 1 : ~(-1L << (bits - 1));
        greatestPlain = switch (type.kind()) {
            case INT, LONG -> greatest;
            case DECIMAL ->
                type.precision() == 0 ? -1 : (long) Math.pow(10, Math.min(type.precision(), PLAIN_DIGITS)) - 1;
            default -> -1;
        };
    }

    private int bits(String typeName, int jdbcType) {
        if (typeName.startsWith("tinyint")) {
            return Byte.SIZE;
        }
        if (typeName.startsWith("mediumint")) {
            return 24;
        }
        if (typeName.startsWith("smallint") || jdbcType == Types.SMALLINT) {
            return Short.SIZE;
        }
        return type.kind() == Kind.INT || typeName.startsWith("int") ? Integer.SIZE : Long.SIZE;
    }

    /** Whether the cell is in stored form already, as most are: it fits, and has no sign, no needless zero and the column's scale. */
    boolean isPlain(Cells cells, int row) {
        byte[] text = cells.array();
        int from = cells.start(row);
        int to = cells.end(row);
        int point = type.scale() == 0 ? to : to - type.scale() - 1;
        if (cells.isStamp(row)
                || point <= from
                || to - from > PLAIN_DIGITS
                || (point > from + 1 && text[from] == '0')) {
            return false;
        }
        long digits = 0;
        for (int at = from; at < to; at++) {
            if (at == point ? text[at] != '.' : (text[at] < '0' || text[at] > '9')) {
                return false;
            }
            digits = at == point ? digits : digits * 10 + text[at] - '0';
        }
        return digits <= greatestPlain;
    }

    /** Null if the text is no number, or the column cannot hold it. */
    @Nullable
    String stored(String text) {
        boolean floating = type.kind() == Kind.FLOAT || type.kind() == Kind.DOUBLE;
        // A flag is often kept as 1 and 0.
        BigDecimal number = text.equalsIgnoreCase("true")
                ? BigDecimal.ONE
                : text.equalsIgnoreCase("false") ? BigDecimal.ZERO : Values.number(text);
        if (number == null || (least == 0 && number.signum() < 0)) {
            return floating && dialect != Dialect.MARIADB && NOT_FINITE.contains(text) ? text : null;
        }
        if (floating) {
            double value = type.kind() == Kind.FLOAT ? number.floatValue() : number.doubleValue();
            String stored = type.kind() == Kind.FLOAT ? Float.toString((float) value) : Double.toString(value);
            return Double.isFinite(value) ? stored : null;
        }
        if (type.kind() == Kind.DECIMAL) {
            BigDecimal rounded = type.precision() == 0 ? number : number.setScale(type.scale(), RoundingMode.HALF_UP);
            return type.precision() == 0 || rounded.precision() <= type.precision() ? rounded.toPlainString() : null;
        }
        boolean fits = number.compareTo(BigDecimal.valueOf(least)) >= 0
                && number.compareTo(BigDecimal.valueOf(greatest)) <= 0
                && number.stripTrailingZeros().scale() <= 0;
        return fits ? Long.toString(number.longValue()) : null;
    }
}
