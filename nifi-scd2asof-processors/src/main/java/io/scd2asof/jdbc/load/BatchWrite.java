package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.jdbc.Sql;
import io.scd2asof.value.ColumnType.Kind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A {@link BulkWrite} as a JDBC batch, which writes its rows one by one and in order, or as updates of listed rows. */
final class BatchWrite {
    private final BulkWrite write;
    private final Layout layout;
    private final boolean mariaDb;
    /** The column of each parameter marker. */
    private final List<Integer> bound = new ArrayList<>();

    BatchWrite(BulkWrite write) {
        this.write = write;
        layout = write.layout;
        mariaDb = layout.dialect() == Dialect.MARIADB;
    }

    /** Gives whether as many rows were written as were given, as far as the driver tells. */
    boolean run(Connection connection, int from, int to) throws SQLException {
        if (write.isOneUpdate(from, to)) {
            int updated = 0;
            for (int first = from; first < to; first += Sql.LONGEST_LIST) {
                updated += updateListed(connection, first, Math.min(to, first + Sql.LONGEST_LIST));
            }
            return updated == to - from;
        }
        try (PreparedStatement statement = connection.prepareStatement(prefix() + sql())) {
            statement.setQueryTimeout(Sql.TIMEOUT_SECONDS);
            for (int row = from; row < to; row++) {
                for (int position = 0; position < bound.size(); position++) {
                    bind(statement, position, row);
                }
                statement.addBatch();
            }
            return IntStream.of(statement.executeBatch()).allMatch(n -> n == 1 || n == Statement.SUCCESS_NO_INFO);
        }
    }

    private int updateListed(Connection connection, int from, int to) throws SQLException {
        int values = write.written.size();
        bound.clear();
        String sql = write.updateSet(this::marker)
                + keptStart()
                + write.where(column -> layout.quote(write.columns.get(column)) + " IN ("
                        + BulkWrite.join(from, to, ", ", row -> marker(column)) + ")");
        try (PreparedStatement statement = connection.prepareStatement(prefix() + sql)) {
            statement.setQueryTimeout(Sql.TIMEOUT_SECONDS);
            for (int position = 0; position < bound.size(); position++) {
                bind(statement, position, from + Math.max(0, position - values));
            }
            return statement.executeUpdate();
        }
    }

    private void bind(PreparedStatement statement, int position, int row) throws SQLException {
        int column = bound.get(position);
        Parameters.bind(
                statement, position + 1, write.columns.get(column), layout.dialect(), write.cells.get(column), row);
    }

    /** FROM_UNIXTIME goes through the session's wall clock, which in most zones repeats an hour. */
    private String prefix() {
        return mariaDb && write.columns.stream().anyMatch(column -> column.kind() == Kind.INSTANT)
                ? "/*M! SET STATEMENT time_zone = '+00:00' FOR */ "
                : "";
    }

    private String sql() {
        if (write.matched.isEmpty()) {
            return write.insertInto() + "VALUES (" + BulkWrite.join(0, write.written.size(), ", ", this::marker) + ")";
        }
        String verb = write.written.isEmpty()
                ? "DELETE FROM " + layout.table.name().sql()
                : write.updateSet(this::marker) + keptStart();
        return verb + write.where(this::match);
    }

    private String marker(int column) {
        bound.add(column);
        return Parameters.marker(write.columns.get(column), layout.dialect());
    }

    private String match(int column) {
        TargetColumn target = write.columns.get(column);
        String byIndex = write.equation(column, this::marker);
        if (!mariaDb || layout.surrogate != null || target.kind() != Kind.TEXT) {
            return byIndex;
        }
        // This keeps apart the keys that the collation holds equal.
        return byIndex
                + " AND HEX(CONVERT(%s USING utf8mb4)) = HEX(CONVERT(%s USING utf8mb4))"
                        .formatted(layout.quote(target), marker(column));
    }

    /** Older MariaDB servers give a table's first TIMESTAMP column ON UPDATE CURRENT_TIMESTAMP unasked. */
    private String keptStart() {
        TargetColumn start = layout.validFrom;
        return mariaDb && start.kind() == Kind.INSTANT && !write.written.contains(start)
                ? ", " + layout.quote(start) + " = " + layout.quote(start)
                : "";
    }
}
