package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.jdbc.Sql;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.DataException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One INSERT, UPDATE or DELETE with the values of many rows. PostgreSQL gets each column as an array and writes them
 * as a set, unless their order matters; otherwise they go as a JDBC batch.
 */
final class BulkWrite {
    private static final int MOST_ROWS = 50_000;
    private static final int MOST_BYTES = 4 << 20;

    private final Layout layout;
    private final Dialect dialect;
    private final List<TargetColumn> written;
    private final List<TargetColumn> matched;
    private final List<TargetColumn> columns;
    private final List<Cells> cells;
    private final boolean asSet;
    private int next;

    /** With nothing {@code matched} it inserts, and with nothing {@code written} it deletes. */
    BulkWrite(Layout layout, List<TargetColumn> written, List<TargetColumn> matched, boolean ordered) {
        this.layout = layout;
        this.written = written;
        this.matched = matched;
        dialect = layout.dialect();
        columns = Stream.concat(written.stream(), matched.stream()).toList();
        cells = columns.stream().map(TargetColumn::newCells).toList();
        asSet = dialect == Dialect.POSTGRESQL && !ordered && !written.isEmpty();
    }

    /** Where the next value goes: a row's written columns in order, then its matched ones, then the next row's. */
    Cells next() {
        Cells column = cells.get(next);
        next = next + 1 == cells.size() ? 0 : next + 1;
        return column;
    }

    long sizeInBytes() {
        return cells.stream().mapToLong(InputColumn::sizeInBytes).sum();
    }

    void run(Connection connection) throws SQLException {
        int rows = cells.isEmpty() ? 0 : cells.getFirst().size();
        if (rows == 0) {
            return;
        }
        List<Integer> bound = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(sql(bound))) {
            statement.setQueryTimeout(Sql.TIMEOUT_SECONDS);
            for (int from = 0, to; from < rows; from = to) {
                to = endOfChunk(from, rows);
                boolean exact = asSet ? runSet(statement, from, to) : runBatch(statement, bound, from, to);
                // Triggers that send an insert elsewhere, such as to a partition, leave its count at 0.
                if (!exact && !matched.isEmpty()) {
                    throw new DataException(
                            ("A row of %s that this load had read could not be found again, or was found"
                                            + " twice. Either another program changed it meanwhile, and the load can be sent again,"
                                            + " or the columns %s do not tell its rows apart: set Surrogate Key Column to one that does.")
                                    .formatted(layout.table.name(), matched));
                }
            }
        }
    }

    private int endOfChunk(int from, int rows) {
        int to = Math.min(rows, from + MOST_ROWS);
        while (to > from + 1 && bytesBetween(from, to) > MOST_BYTES) {
            to = (from + to) / 2;
        }
        return to;
    }

    private long bytesBetween(int from, int to) {
        return cells.stream()
                .mapToLong(column -> column.start(to) - column.start(from))
                .sum();
    }

    private boolean runSet(PreparedStatement statement, int from, int to) throws SQLException {
        for (int column = 0; column < cells.size(); column++) {
            statement.setObject(column + 1, texts(cells.get(column), from, to));
        }
        return statement.executeUpdate() == to - from;
    }

    private static @Nullable String[] texts(Cells column, int from, int to) {
        @Nullable String[] texts = new String[to - from];
        for (int row = from; row < to; row++) {
            // Bounds repeat from row to row, and a time costs far more to print than to compare.
            boolean repeat = row > from
                    && column.isStamp(row)
                    && column.isStamp(row - 1)
                    && column.stamp(row) == column.stamp(row - 1);
            texts[row - from] = repeat ? texts[row - from - 1] : Parameters.text(column, row);
        }
        return texts;
    }

    private boolean runBatch(PreparedStatement statement, List<Integer> bound, int from, int to) throws SQLException {
        for (int row = from; row < to; row++) {
            for (int position = 0; position < bound.size(); position++) {
                int column = bound.get(position);
                Parameters.bind(statement, position + 1, columns.get(column), dialect, cells.get(column), row);
            }
            statement.addBatch();
        }
        return IntStream.of(statement.executeBatch()).allMatch(n -> n == 1 || n == Statement.SUCCESS_NO_INFO);
    }

    /** Adds to {@code bound} the column of each parameter marker of a batch, in order. */
    private String sql(List<Integer> bound) {
        IntFunction<String> value = column -> {
            bound.add(column);
            return asSet
                    ? Parameters.fromText(columns.get(column), "scd2_value" + column)
                    : Parameters.marker(columns.get(column), dialect);
        };
        String table = layout.table.name().sql();
        String arrays = " FROM unnest(" + join(columns.size(), i -> "CAST(? AS text[])") + ") AS scd2_values ("
                + join(columns.size(), i -> "scd2_value" + i) + ")";
        // FROM_UNIXTIME goes through the session's wall clock, which in most zones repeats an hour.
        String prefix = dialect == Dialect.MARIADB && columns.stream().anyMatch(c -> c.kind() == Kind.INSTANT)
                ? "/*M! SET STATEMENT time_zone = '+00:00' FOR */ "
                : "";
        if (matched.isEmpty()) {
            String values = join(written.size(), value);
            return prefix + "INSERT INTO " + table + " (" + join(written.size(), i -> layout.quote(written.get(i)))
                    + ") " + (asSet ? "SELECT " + values + arrays : "VALUES (" + values + ")");
        }
        String verb = written.isEmpty()
                ? "DELETE FROM " + table
                : "UPDATE " + table + " SET "
                        + join(written.size(), i -> layout.quote(written.get(i)) + " = " + value.apply(i))
                        + keptStart();
        return prefix + verb + (asSet ? arrays : "") + " WHERE " + condition(value);
    }

    /** Older MariaDB servers give a table's first TIMESTAMP column ON UPDATE CURRENT_TIMESTAMP unasked. */
    private String keptStart() {
        TargetColumn start = layout.validFrom;
        return dialect == Dialect.MARIADB && start.kind() == Kind.INSTANT && !written.contains(start)
                ? ", " + layout.quote(start) + " = " + layout.quote(start)
                : "";
    }

    private String condition(IntFunction<String> value) {
        List<String> terms = new ArrayList<>();
        for (int i = written.size(); i < columns.size(); i++) {
            String name = layout.quote(columns.get(i));
            terms.add(name + " = " + value.apply(i));
            if (dialect == Dialect.MARIADB
                    && layout.surrogate == null
                    && columns.get(i).kind() == Kind.TEXT) {
                // The first term uses the index; this one keeps keys apart that the collation holds equal.
                terms.add("HEX(CONVERT(%s USING utf8mb4)) = HEX(CONVERT(%s USING utf8mb4))"
                        .formatted(name, value.apply(i)));
            }
        }
        if (layout.surrogate == null) {
            terms.add(layout.scope);
            terms.add(layout.coversTime());
        }
        return String.join(" AND ", terms);
    }

    private static String join(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
    }
}
