package io.scd2asof.jdbc;

import io.scd2asof.value.Cells;
import io.scd2asof.value.Rows;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A query's rows as cells. An {@link IOException} from here has the {@link SQLException} as its cause. */
public final class ResultRows implements Rows {
    /** The driver holds a fetch outside the memory budget, so the first is small and the rest follow the rows' width. */
    private static final int FIRST_FETCH = 32;

    private static final int LARGEST_FETCH = 8192;
    private static final int BATCH_BYTES = 4 << 20;

    private interface Execution {
        ResultSet run() throws SQLException;
    }

    private final Statement statement;
    private final ResultSet result;
    private final Cells[] cells;
    private final ColumnReader[] readers;
    private final int largestFetch;
    private long rowsBefore;
    private int size;
    private boolean ended;

    private ResultRows(Statement statement, ResultSet result, Dialect dialect, List<SqlColumn> columns)
            throws SQLException {
        this.statement = statement;
        // NiFi wraps a pool's results in a reflective proxy that costs more than reading the value.
        this.result = result.isWrapperFor(ResultSet.class) ? result.unwrap(ResultSet.class) : result;
        this.cells = columns.stream().map(c -> new Cells(c.name(), c.type())).toArray(Cells[]::new);
        // Narrow first rows say nothing of later ones where a column has no bound.
        boolean bounded = columns.stream().allMatch(SqlColumn::isBounded);
        this.largestFetch = bounded ? LARGEST_FETCH : LARGEST_FETCH / 8;
        this.readers = columns.stream()
                .map(c -> ColumnReader.of(c.type().kind(), dialect))
                .toArray(ColumnReader[]::new);
    }

    /** Not prepared, so that a question mark in a Where Clause is no parameter. */
    static ResultRows stream(Connection connection, String query, Dialect dialect, List<SqlColumn> columns)
            throws SQLException {
        Statement statement = connection.createStatement();
        return open(connection, statement, () -> statement.executeQuery(query), dialect, columns);
    }

    /** The query begins with {@link Table#selectList} of the columns. */
    public static ResultRows query(
            Connection connection, String query, List<Object> values, Dialect dialect, List<SqlColumn> columns)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(query);
        Execution bound = () -> {
            Sql.bind(statement, values);
            return statement.executeQuery();
        };
        return open(connection, statement, bound, dialect, columns);
    }

    private static ResultRows open(
            Connection connection, Statement statement, Execution execution, Dialect dialect, List<SqlColumn> columns)
            throws SQLException {
        try {
            // MySQL's driver streams only with this value, and MariaDB's refuses it.
            boolean mysql = connection.getMetaData().getDriverName().startsWith("MySQL");
            statement.setFetchSize(mysql ? Integer.MIN_VALUE : FIRST_FETCH);
            statement.setQueryTimeout(Sql.TIMEOUT_SECONDS);
            return new ResultRows(statement, execution.run(), dialect, columns);
        } catch (SQLException | RuntimeException e) {
            try (statement) {
                throw e;
            }
        }
    }

    @Override
    public int next() throws IOException {
        rowsBefore += size;
        size = 0;
        for (Cells column : cells) {
            column.clear();
        }
        try {
            for (long bytes = 0; !ended && size < BATCH && bytes < BATCH_BYTES; ) {
                ended = !result.next();
                if (!ended) {
                    bytes = readRow();
                    if (size == FIRST_FETCH || bytes >= BATCH_BYTES) {
                        result.setFetchSize(Math.clamp((long) BATCH_BYTES * size / (bytes + 1), 1, largestFetch));
                    }
                }
            }
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
        return size;
    }

    /** Gives the bytes that the batch now holds. */
    private long readRow() throws SQLException {
        long bytes = 0;
        for (int i = 0; i < cells.length; i++) {
            readers[i].read(result, i + 1, cells[i]);
            bytes += cells[i].end(size);
        }
        size++;
        return bytes;
    }

    @Override
    public List<Cells> columns() {
        return List.of(cells);
    }

    @Override
    public String locate(int row) {
        return "row " + (rowsBefore + row + 1);
    }

    @Override
    public void close() throws IOException {
        // The result first: closing MariaDB's statement would read the rest of it into memory.
        try (statement) {
            result.close();
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
