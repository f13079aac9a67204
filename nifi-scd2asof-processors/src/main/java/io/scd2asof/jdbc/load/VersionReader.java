package io.scd2asof.jdbc.load;

import io.scd2asof.history.Keys;
import io.scd2asof.jdbc.KeyedQuery;
import io.scd2asof.jdbc.Sql;
import io.scd2asof.jdbc.SqlColumn;
import io.scd2asof.value.BytesPool;
import io.scd2asof.value.Cells;
import io.scd2asof.value.Rows;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fetches the versions that a load needs: by index for a few keys, and in one scan for many. */
final class VersionReader {
    /** Up to here the index wins whatever the table's size, so the size is not asked for. */
    private static final int FEW_KEYS = 2000;
    /** About how many rows a scan passes in the time of one key's lookup. */
    private static final int ROWS_PER_LOOKUP = 50;

    private final Connection connection;
    private final Layout layout;
    private final Records records;
    private final StoredVersions stored;
    private final Runnable checkMemory;
    /** Holds for the rows that last until the load's earliest time; null where all rows must be read. */
    private final @Nullable String recent;

    VersionReader(Connection connection, Layout layout, Records records, StoredVersions stored, Runnable checkMemory) {
        this.connection = connection;
        this.layout = layout;
        this.records = records;
        this.stored = stored;
        this.checkMemory = checkMemory;
        recent = layout.validTo == null
                ? null
                : layout.clock.lastsUntil(layout.quote(layout.validTo), records.earliest());
    }

    /** Reads the versions that the records can change: for a snapshot, those of every key. */
    void readRecent() throws SQLException, IOException {
        boolean snapshot = layout.settings.policies().closeOnAbsence();
        try (Rows rows = fetch(snapshot ? null : records.keys, stored.columns(), recent)) {
            stored.read(rows, snapshot, key -> true, checkMemory);
        }
    }

    /** Reads the rest of these keys' versions. */
    void readOlder(BitSet keys) throws SQLException, IOException {
        if (recent != null && !keys.isEmpty()) {
            try (Rows rows = fetch(pool(keys), stored.columns(), "NOT " + recent)) {
                stored.read(rows, false, keys::get, checkMemory);
            }
        }
    }

    /** How many rows these keys now have in the feed's part of the table. */
    long countRows(BitSet keys) throws SQLException, IOException {
        BytesPool pool = pool(keys);
        long count = 0;
        try (Rows rows = fetch(pool, layout.keys, null)) {
            Keys encoder = Stager.keysOf(layout, rows.columns());
            for (int size = rows.next(); size > 0; size = rows.next()) {
                Cells found = encoder.encode(size);
                for (int row = 0; row < size; row++) {
                    boolean wanted = !found.isNull(row)
                            && pool.find(found.array(), found.start(row), found.end(row)) != BytesPool.ABSENT;
                    count += wanted ? 1 : 0;
                }
            }
        }
        return count;
    }

    /** Whether the feed's part of the table has any rows but reserved ones. */
    boolean hasRows() throws SQLException {
        if (stored.size() > 0) {
            return true;
        }
        TargetColumn surrogate = layout.surrogate;
        String ordinary = surrogate != null && surrogate.sql().type().isNumber()
                ? " AND " + layout.quote(surrogate) + " > 0"
                : "";
        return !Sql.values(
                        connection,
                        "SELECT 1 FROM " + layout.table.name().sql() + " WHERE " + layout.scope + ordinary,
                        1)
                .isEmpty();
    }

    private BytesPool pool(BitSet keys) {
        BytesPool pool = new BytesPool();
        keys.stream().forEach(key -> pool.intern(records.keys.array(), records.keys.start(key), records.keys.end(key)));
        return pool;
    }

    private Rows fetch(@Nullable BytesPool keys, List<TargetColumn> targets, @Nullable String restriction)
            throws SQLException {
        String condition = restriction == null ? layout.scope : layout.scope + " AND " + restriction;
        List<SqlColumn> columns = targets.stream().map(TargetColumn::sql).toList();
        if (keys != null
                && (keys.size() <= FEW_KEYS
                        || (long) keys.size() * ROWS_PER_LOOKUP < Catalog.estimateRows(connection, layout.table))) {
            return keyedQuery(layout, columns, condition).fetch(connection, keys);
        }
        return layout.table.scan(connection, columns, condition);
    }

    static KeyedQuery keyedQuery(Layout layout, List<SqlColumn> columns, String condition) {
        return new KeyedQuery(
                layout.table,
                layout.keys.stream().map(TargetColumn::sql).toList(),
                columns,
                condition,
                layout.settings.times().zone());
    }
}
