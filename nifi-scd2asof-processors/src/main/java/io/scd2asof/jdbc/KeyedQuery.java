package io.scd2asof.jdbc;

import io.scd2asof.history.Keys;
import io.scd2asof.time.TimeFormat;
import io.scd2asof.value.BytesPool;
import io.scd2asof.value.Cells;
import io.scd2asof.value.Rows;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the rows of given keys. The database is asked for a superset, in a form that its index can serve, and
 * {@link Keys} then decides, so the rows are those that a scan would find whatever the collation.
 */
public final class KeyedQuery {
    /** With no index each query is a pass over the table, and so many cost as much as having it all sent. */
    private static final int PASSES_WORTH_A_SCAN = 3;

    private final Table table;
    private final List<SqlColumn> keyColumns;
    private final List<SqlColumn> selected;
    private final List<SqlColumn> fetched;
    private final String condition;
    private final ZoneId zone;
    private volatile @Nullable KeyedSql sql;

    /** {@code condition} is a {@link Table#condition}. */
    public KeyedQuery(
            Table table, List<SqlColumn> keyColumns, List<SqlColumn> selected, String condition, ZoneId zone) {
        this.table = table;
        this.keyColumns = keyColumns;
        this.selected = selected;
        this.fetched =
                Stream.concat(selected.stream(), keyColumns.stream()).distinct().toList();
        this.condition = condition;
        this.zone = zone;
    }

    /** Whether an index can find the keys, as far as can be told. Without one, each query reads the whole table. */
    public boolean isIndexed(Connection connection) throws SQLException {
        return sql(connection).isIndexed();
    }

    /** The rows whose key, in the standard form of {@link Keys}, is in the pool. The connection is in a transaction. */
    public Rows fetch(Connection connection, BytesPool keys) throws SQLException {
        // In order, so that each lookup finds in the server's cache the pages of the one before.
        return new Matching(connection, sql(connection), keys.sorted());
    }

    private KeyedSql sql(Connection connection) throws SQLException {
        KeyedSql known = sql;
        if (known == null) {
            known = new KeyedSql(connection, table, keyColumns, fetched, condition);
            sql = known;
        }
        return known;
    }

    private static int number(Cells digits, int row) {
        int number = 0;
        for (int at = digits.start(row); at < digits.end(row); at++) {
            number = number * 10 + digits.array()[at] - '0';
        }
        return number;
    }

    private final class Matching implements Rows {
        private final Connection connection;
        private final KeyedSql form;
        private final BytesPool keys;
        private final List<Cells> columns =
                selected.stream().map(c -> new Cells(c.name(), c.type())).toList();
        private final int[] ids = new int[BATCH];
        private @Nullable Rows result;
        private int firstKey;
        private int endKey;

        Matching(Connection connection, KeyedSql form, BytesPool keys) {
            this.connection = connection;
            this.form = form;
            this.keys = keys;
        }

        @Override
        public int next() throws IOException {
            columns.forEach(Cells::clear);
            int kept = 0;
            while (kept == 0) {
                int rows = result == null ? 0 : result.next();
                if (result != null && rows > 0) {
                    kept = keepMatching(result, rows);
                } else if (endKey < keys.size()) {
                    close();
                    try {
                        result = queryNextKeys();
                    } catch (SQLException e) {
                        throw new IOException(e.getMessage(), e);
                    }
                } else {
                    break;
                }
            }
            return kept;
        }

        private @Nullable Rows queryNextKeys() throws SQLException {
            firstKey = endKey;
            if (!form.isIndexed() && keys.size() > PASSES_WORTH_A_SCAN * form.keysPerQuery()) {
                endKey = keys.size();
                return form.scan(connection);
            }
            endKey = Math.min(keys.size(), firstKey + form.keysPerQuery());
            List<KeyedSql.Probe> probes = new ArrayList<>();
            for (int id = firstKey; id < endKey; id++) {
                KeyedSql.Probe probe = form.probe(id, Keys.decode(keys.array(), keys.start(id), keys.end(id)));
                if (probe != null) {
                    probes.add(probe);
                }
            }
            return probes.isEmpty() ? null : form.run(connection, probes);
        }

        /** Two keys that the collation holds equal fetch each other's rows; each keeps its own alone. */
        private int keepMatching(Rows batch, int rows) {
            List<Cells> source = batch.columns();
            List<Cells> parts =
                    keyColumns.stream().map(c -> source.get(fetched.indexOf(c))).toList();
            Cells found = new Keys(parts.stream().map(Cells::type).toList(), parts, TimeFormat.AUTOMATIC.parser(), zone)
                    .encode(rows);
            keys.findAll(found, rows, ids);
            Cells probeIds = source.getLast();
            int kept = 0;
            for (int row = 0; row < rows; row++) {
                int id = ids[row];
                if (id >= firstKey && id < endKey && (probeIds.isNull(row) || id == number(probeIds, row))) {
                    for (int column = 0; column < columns.size(); column++) {
                        columns.get(column).addFrom(source.get(column), row);
                    }
                    kept++;
                }
            }
            return kept;
        }

        @Override
        public List<Cells> columns() {
            return columns;
        }

        @Override
        public String locate(int row) {
            return "a row of " + table.name();
        }

        @Override
        public void close() throws IOException {
            if (result != null) {
                result.close();
                result = null;
            }
        }
    }
}
