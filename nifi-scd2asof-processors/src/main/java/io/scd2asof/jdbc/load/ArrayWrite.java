package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Sql;
import io.scd2asof.value.Cells;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a {@link BulkWrite} as one set-based statement in PostgreSQL. Each column is bound as an array of text,
 * or as one value if all the rows share it.
 */
final class ArrayWrite {
    /** From here on a poor plan costs more than the round trip that rules it out. */
    private static final int MANY_ROWS = 500;

    private final BulkWrite write;
    private final int from;
    private final int to;
    /** The columns that are bound as arrays. */
    private final List<Integer> varying;

    private final List<@Nullable Object> parameters = new ArrayList<>();

    ArrayWrite(BulkWrite write, int from, int to) {
        this.write = write;
        this.from = from;
        this.to = to;
        // An insert needs one array to give it its rows, and its first column is part of the key.
        int first = write.matched.isEmpty() ? 0 : write.written.size();
        varying = IntStream.range(0, write.columns.size())
                .filter(column -> column == first || !write.isShared(column, from, to))
                .boxed()
                .toList();
    }

    /** Gives whether as many rows were written as were given. */
    boolean run(Connection connection) throws SQLException {
        if (to - from >= MANY_ROWS && !write.matched.isEmpty()) {
            // A cached plan would take the arrays to be short, and compiling the statement costs more than running it.
            Sql.values(
                    connection,
                    "SELECT set_config('plan_cache_mode', 'force_custom_plan', true), set_config('jit', 'off', true)");
        }
        try (PreparedStatement statement = connection.prepareStatement(write.matched.isEmpty() ? insert() : update())) {
            statement.setQueryTimeout(Sql.TIMEOUT_SECONDS);
            Sql.bind(statement, parameters);
            return statement.executeUpdate() == to - from;
        }
    }

    /** In key order each index page is visited once, which halves the time of a shuffled input. */
    private String insert() {
        Layout layout = write.layout;
        String order = BulkWrite.join(0, layout.keys.size(), ", ", column -> Integer.toString(column + 1)) + ", "
                + (write.columns.indexOf(layout.validFrom) + 1);
        return write.insertInto() + "SELECT " + BulkWrite.join(0, write.columns.size(), ", ", this::value) + arrays()
                + " ORDER BY " + order;
    }

    private String update() {
        String set = write.updateSet(this::value);
        int first = write.written.size();
        TargetColumn matched = write.columns.get(first);
        if (!write.isOneUpdate(from, to)) {
            return set + arrays() + write.where(column -> write.equation(column, this::value));
        }
        // With no join the rows are found by index and visited in the table's order, three times as fast.
        return set
                + write.where(column -> write.equation(
                        column,
                        any -> column == first
                                ? "ANY(CAST(" + array(first) + " AS " + matched.declaredType() + "[]))"
                                : value(column)));
    }

    private String value(int column) {
        TargetColumn target = write.columns.get(column);
        if (varying.contains(column)) {
            return Parameters.fromText(target, "scd2_value" + column);
        }
        parameters.add(Parameters.text(write.cells.get(column), from));
        // As a subquery it is cast once, and not for each row.
        return "(SELECT " + Parameters.marker(target, write.layout.dialect()) + ")";
    }

    private String arrays() {
        return " FROM unnest(" + BulkWrite.join(0, varying.size(), ", ", i -> array(varying.get(i)))
                + ") AS scd2_values (" + BulkWrite.join(0, varying.size(), ", ", i -> "scd2_value" + varying.get(i))
                + ")";
    }

    private String array(int column) {
        @Nullable String[] texts = new String[to - from];
        Cells cells = write.cells.get(column);
        for (int row = from; row < to; row++) {
            // Bounds repeat from row to row, and a time costs far more to print than to compare.
            texts[row - from] = row > from && cells.isIdentical(row - 1, cells, row)
                    ? texts[row - from - 1]
                    : Parameters.text(cells, row);
        }
        parameters.add(texts);
        return "CAST(? AS text[])";
    }
}
