package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.jdbc.Sql;
import io.scd2asof.value.Cells;
import io.scd2asof.value.DataException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One INSERT, UPDATE or DELETE with the values of many rows. PostgreSQL gets it as an {@link ArrayWrite}, unless the
 * order of its rows matters; otherwise it is a {@link BatchWrite}.
 */
final class BulkWrite {
    private static final int MOST_ROWS = 50_000;
    private static final int MOST_BYTES = 4 << 20;
    private static final int SMALL_BYTES = 256 << 10;

    final Layout layout;
    final List<TargetColumn> written;
    final List<TargetColumn> matched;
    /** The written columns and then the matched, which is also the order of {@link #cells}. */
    final List<TargetColumn> columns;

    final List<Cells> cells;

    private final boolean ordered;

    private int next;

    /** With nothing {@code matched} it inserts, and with nothing {@code written} it deletes. */
    BulkWrite(Layout layout, List<TargetColumn> written, List<TargetColumn> matched, boolean ordered) {
        this.layout = layout;
        this.written = written;
        this.matched = matched;
        this.ordered = ordered;
        columns = Stream.concat(written.stream(), matched.stream()).toList();
        cells = columns.stream().map(TargetColumn::newCells).toList();
    }

    /** Where the next value goes: each of a row's columns in turn, then the next row's. */
    Cells next() {
        Cells column = cells.get(next);
        next = next + 1 == cells.size() ? 0 : next + 1;
        return column;
    }

    long sizeInBytes() {
        return cells.stream().mapToLong(InputColumn::sizeInBytes).sum();
    }

    void run(Connection connection) throws SQLException {
        int rows = cells.getFirst().size();
        long packet = packetBytes(connection, rows);
        for (int from = 0, to; from < rows; from = to) {
            to = endOfChunk(from, rows, Math.min(MOST_BYTES, packet / 4));
            // Escaping can double a value. The server would drop the connection, which looks like its being away.
            if (bytesBetween(from, to) > packet / 2) {
                throw new DataException("A record has " + bytesBetween(from, to)
                        + " bytes, and the server's max_allowed_packet of " + packet
                        + " must be twice that. Raise it, or list the long column in Ignored Columns.");
            }
            boolean oneEach = (layout.dialect() == Dialect.POSTGRESQL && !ordered)
                    ? new ArrayWrite(this, from, to).run(connection)
                    : new BatchWrite(this).run(connection, from, to);
            // Triggers that send an insert elsewhere, such as to a partition, leave its count at 0.
            if (!oneEach && !matched.isEmpty()) {
                throw new DataException("A row of " + layout.table.name() + " that this load had read could not be"
                        + " found again, or was found twice. Either another program changed it meanwhile, and the load"
                        + " can be sent again, or the columns " + matched + " do not tell its rows apart: set Surrogate"
                        + " Key Column to one that does.");
            }
        }
    }

    /** Whether all these rows have one value in the column. */
    boolean isShared(int column, int from, int to) {
        Cells values = cells.get(column);
        return IntStream.range(from + 1, to).allMatch(row -> values.isIdentical(from, values, row));
    }

    /** Whether these rows all get the same values and are found by a number, as when a snapshot ends versions. */
    boolean isOneUpdate(int from, int to) {
        return !ordered
                && matched.size() == 1
                && matched.getFirst().sql().type().isNumber()
                && IntStream.range(0, written.size()).allMatch(column -> isShared(column, from, to));
    }

    /** Up to where the values go. */
    String insertInto() {
        return "INSERT INTO " + layout.table.name().sql() + " ("
                + join(0, written.size(), ", ", column -> layout.quote(columns.get(column))) + ") ";
    }

    /** Up to the end of the SET list. The function gives the SQL for a column's value, and is called in order. */
    String updateSet(IntFunction<String> value) {
        return "UPDATE " + layout.table.name().sql() + " SET "
                + join(0, written.size(), ", ", column -> equation(column, value));
    }

    String equation(int column, IntFunction<String> value) {
        return layout.quote(columns.get(column)) + " = " + value.apply(column);
    }

    /** The WHERE clause, given the SQL that matches each matched column. */
    String where(IntFunction<String> match) {
        // A surrogate key is unique in the whole table, but a business key and a start only among the feed's versions.
        return " WHERE " + join(written.size(), columns.size(), " AND ", match)
                + (layout.surrogate != null ? "" : " AND " + layout.scope + " AND " + layout.coversTime());
    }

    static String join(int from, int to, String separator, IntFunction<String> item) {
        return IntStream.range(from, to).mapToObj(item).collect(Collectors.joining(separator));
    }

    /** The most that a statement may have, which only MariaDB limits. It is not asked for a small write. */
    private long packetBytes(Connection connection, int rows) throws SQLException {
        return layout.dialect() == Dialect.MARIADB && bytesBetween(0, rows) > SMALL_BYTES
                ? Long.parseLong(
                        Sql.values(connection, "SELECT @@max_allowed_packet").getFirst())
                : Long.MAX_VALUE;
    }

    private int endOfChunk(int from, int rows, long mostBytes) {
        int to = Math.min(rows, from + MOST_ROWS);
        while (to > from + 1 && bytesBetween(from, to) > mostBytes) {
            to = (from + to) / 2;
        }
        return to;
    }

    private long bytesBetween(int from, int to) {
        return cells.stream()
                .mapToLong(column -> column.start(to) - column.start(from))
                .sum();
    }
}
