package io.scd2asof.jdbc.load;

import io.scd2asof.change.Sighting.Kind;
import io.scd2asof.jdbc.Dialect;
import io.scd2asof.jdbc.Sql;
import io.scd2asof.jdbc.TableName;
import io.scd2asof.value.DataException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** One feed's rows in the ledger table, which holds what the source said and the history table does not show. */
final class Ledger {
    static final List<String> COLUMNS = List.of(
            "feed", "last_time", "id", "first_time", "is_snapshot", "table_had_rows", "format_version", "sightings");

    /** Keeps a row well inside MariaDB's default packet size, even when it is escaped. */
    private static final int ROW_BYTES = 1 << 20;

    private static final int ROWS_PER_FETCH = 16;

    interface Reader extends PackedSightings.Visitor {
        void snapshot(long time);
    }

    interface Filter {
        boolean isForgotten(byte[] key, int length, long time, Kind kind);
    }

    private record RowId(long lastTime, String id) {}

    private final Connection connection;
    private final TableName name;
    private final String feed;
    private final List<PackedSightings> pending = new ArrayList<>();

    Ledger(Connection connection, TableName name, Layout layout) {
        this.connection = connection;
        this.name = name;
        feed = feed(
                layout.table.name().name(),
                layout.keys.stream().map(TargetColumn::name).toList(),
                layout.scope);
    }

    /** Tells apart the feeds that share a ledger. How the condition is laid out does not count. */
    static String feed(String table, List<String> keyColumns, String scope) {
        String description = String.join("\n", table, String.join(",", keyColumns), scope.replaceAll("\\s", ""));
        return UUID.nameUUIDFromBytes(description.getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    static List<String> ddl(TableName name, Dialect dialect) {
        String bytes = switch (dialect) {
            case POSTGRESQL -> "BYTEA";
            case MARIADB -> "LONGBLOB";
            case H2 -> "VARBINARY";
            case STANDARD -> "BLOB";
        };
        String create = """
                CREATE TABLE %s (
                  feed VARCHAR(36) NOT NULL,
                  last_time BIGINT NOT NULL,
                  id VARCHAR(36) NOT NULL,
                  first_time BIGINT NOT NULL,
                  is_snapshot SMALLINT NOT NULL,
                  table_had_rows SMALLINT NOT NULL,
                  format_version SMALLINT NOT NULL,
                  sightings %s NOT NULL,
                  loaded_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
                  PRIMARY KEY (feed, last_time, id)
                )""".formatted(name.sql(), bytes);
        // The keys are packed already, and PostgreSQL's compression would cost more than the rest of the write.
        return dialect == Dialect.POSTGRESQL
                ? List.of(create, "ALTER TABLE " + name.sql() + " ALTER sightings SET STORAGE EXTERNAL")
                : List.of(create);
    }

    /** The latest time that any row speaks of, or the least long. */
    long latest() throws SQLException {
        try (PreparedStatement statement = prepare("SELECT MAX(last_time) FROM %s WHERE feed = ?");
                ResultSet result = statement.executeQuery()) {
            long latest = result.next() ? result.getLong(1) : 0;
            return result.wasNull() ? Long.MIN_VALUE : latest;
        }
    }

    /** Reads at least what is said of the times from one to the other, inclusive. */
    void read(long from, long to, Reader reader) throws SQLException {
        try (PreparedStatement statement = prepare(
                "SELECT format_version, sightings, is_snapshot, last_time FROM %s"
                        + " WHERE feed = ? AND last_time >= ? AND first_time <= ?",
                from, to)) {
            statement.setFetchSize(ROWS_PER_FETCH);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    unpack(rows, reader);
                    if (rows.getInt(3) != 0) {
                        reader.snapshot(rows.getLong(4));
                    }
                }
            }
        }
    }

    /** Adds a sighting to those that {@link #write} will store. */
    void add(byte[] key, int from, int to, long time, Kind kind) {
        if (pending.isEmpty() || pending.getLast().size() >= ROW_BYTES) {
            pending.add(new PackedSightings());
        }
        pending.getLast().add(key, from, to, time, kind);
    }

    long sizeInBytes() {
        return 2L * pending.stream().mapToLong(PackedSightings::size).sum();
    }

    void write(boolean tableHasRows) throws SQLException {
        for (PackedSightings row : pending) {
            insert(row.earliest(), row.latest(), false, tableHasRows, row.toBytes());
        }
    }

    /** A snapshot needs no keys: the table shows which it had. */
    void writeSnapshot(long time, boolean tableHasRows) throws SQLException {
        insert(time, time, true, tableHasRows, new byte[0]);
    }

    /** For a table that is found empty: drops all that was said while it had rows, so that it can be loaded afresh. */
    void forgetEmptiedTable() throws SQLException {
        execute("DELETE FROM %s WHERE feed = ? AND table_had_rows = 1");
    }

    /** Takes sightings out of the rows that speak of this time or a later one. */
    void forget(long from, Filter filter) throws SQLException {
        List<RowId> ids = new ArrayList<>();
        try (PreparedStatement statement = prepare(
                        "SELECT last_time, id FROM %s WHERE feed = ? AND last_time >= ? AND is_snapshot = 0", from);
                ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
                ids.add(new RowId(rows.getLong(1), rows.getString(2)));
            }
        }
        for (RowId id : ids) {
            forgetIn(id, filter);
        }
    }

    private void forgetIn(RowId id, Filter filter) throws SQLException {
        String row = " FROM %s WHERE feed = ? AND last_time = ? AND id = ?";
        PackedSightings kept = new PackedSightings();
        int[] forgotten = {0};
        boolean tableHadRows = false;
        try (PreparedStatement statement =
                        prepare("SELECT format_version, sightings, table_had_rows" + row, id.lastTime(), id.id());
                ResultSet result = statement.executeQuery()) {
            if (result.next()) {
                unpack(result, (key, length, time, kind) -> {
                    if (filter.isForgotten(key, length, time, kind)) {
                        forgotten[0]++;
                    } else {
                        kept.add(key, 0, length, time, kind);
                    }
                });
                tableHadRows = result.getInt(3) != 0;
            }
        }
        if (forgotten[0] > 0) {
            execute("DELETE" + row, id.lastTime(), id.id());
            if (kept.size() > 0) {
                insert(kept.earliest(), kept.latest(), false, tableHadRows, kept.toBytes());
            }
        }
    }

    /** The result's first two columns are the format and the sightings. */
    private void unpack(ResultSet row, PackedSightings.Visitor visitor) throws SQLException {
        int format = row.getInt(1);
        if (format != PackedSightings.FORMAT) {
            throw new DataException(("The ledger %s has a row in format %d, which a later release of this bundle wrote."
                            + " Install that release on every node that loads the table.")
                    .formatted(name, format));
        }
        if (!PackedSightings.unpack(row.getBytes(2), visitor)) {
            throw new DataException("The ledger " + name + " has a row whose sightings are damaged. Restore it from a"
                    + " backup, or delete the ledger's rows: older records are then judged by the table alone.");
        }
    }

    private void insert(long first, long last, boolean snapshot, boolean tableHasRows, byte[] sightings)
            throws SQLException {
        execute(
                "INSERT INTO %s (" + String.join(", ", COLUMNS) + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                last,
                UUID.randomUUID().toString(),
                first,
                snapshot ? 1 : 0,
                tableHasRows ? 1 : 0,
                PackedSightings.FORMAT,
                sightings);
    }

    private void execute(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            statement.executeUpdate();
        }
    }

    /** In the SQL, {@code %s} is the table and the first parameter is the feed. */
    private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql.replace("%s", name.sql()));
        try {
            statement.setQueryTimeout(Sql.TIMEOUT_SECONDS);
            statement.setObject(1, feed);
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 2, parameters[i]);
            }
            return statement;
        } catch (SQLException | RuntimeException e) {
            try (statement) {
                throw e;
            }
        }
    }
}
