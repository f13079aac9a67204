package io.scd2asof.history;

import io.scd2asof.time.Stamps;
import io.scd2asof.value.BytesPool;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.DataException;
import io.scd2asof.value.Names;
import io.scd2asof.value.Rows;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;

/** An immutable, indexed history: its keys, their versions and the cached columns, all in flat arrays. */
public final class History {
    /** Codes of four bytes must fit one array. */
    private static final int MOST_ROWS = 500_000_000;

    /** Told, as a history is read, what it will take; it throws to refuse. */
    public interface Budget {
        void require(long leastFinalBytes, long workingBytes);
    }

    private final HistorySpec spec;
    private final BytesPool keys = new BytesPool();
    private final Audit audit;
    private final Versions versions;
    private final List<Column> columns;
    private final List<ColumnType> keyTypes;
    private final boolean instants;
    private final int rowCount;

    private History(HistorySpec spec, HistoryRows rows) {
        this.spec = spec;
        this.audit = new Audit(spec);
        VersionsBuilder builder = new VersionsBuilder(spec, rows, keys, audit);
        this.versions = builder.build();
        this.columns = rows.buildColumns(builder.rowOfVersion());
        this.keyTypes =
                rows.keyColumns().stream().map(column -> column.source().type()).toList();
        this.instants = rows.hasInstants();
        this.rowCount = rows.size();
        keys.trim();
    }

    /** Reads and indexes all of a history. The source has the {@link HistorySpec#selection}. */
    public static History read(HistorySpec spec, Rows source, Budget budget) throws IOException {
        return readAll(spec, new HistoryRows(spec, source, true), budget);
    }

    /** As {@link #read}, for some keys' rows. Its types are as declared, so that all parts have the same. */
    public static History readPart(HistorySpec spec, Rows source, Budget budget) throws IOException {
        return readAll(spec, new HistoryRows(spec, source, false), budget);
    }

    private static History readAll(HistorySpec spec, HistoryRows rows, Budget budget) throws IOException {
        while (rows.readBatch()) {
            if (rows.size() > MOST_ROWS) {
                throw new DataException("The history has over " + MOST_ROWS + " rows, the most that can be cached.");
            }
            long values = rows.columns().stream()
                    .mapToLong(ColumnBuilder::leastFinalSize)
                    .sum();
            budget.require(values + 16L * rows.size(), rows.peakBytes());
        }
        return new History(spec, rows);
    }

    public List<Column> columns() {
        return columns;
    }

    /** The cached column that a typed name means. */
    public Column column(String name) {
        String owner = spec.cachedColumns().isEmpty() ? "the history" : "the history's Cached Columns";
        return columns.get(
                Names.require(name, columns.stream().map(Column::name).toList(), owner));
    }

    /** The key's columns as the service's property names them. */
    public List<String> keyNames() {
        return spec.keyColumns();
    }

    public List<ColumnType> keyTypes() {
        return keyTypes;
    }

    public ZoneId zone() {
        return spec.zone();
    }

    public Audit audit() {
        return audit;
    }

    /** The rows read, those that can match nothing included. */
    public int rowCount() {
        return rowCount;
    }

    public int keyCount() {
        return keys.size();
    }

    public int versionCount() {
        return versions.size();
    }

    public long sizeInBytes() {
        return keys.sizeInBytes()
                + versions.sizeInBytes()
                + columns.stream().mapToLong(Column::sizeInBytes).sum();
    }

    /** Whether the bounds are instants and not wall clocks. */
    public boolean hasInstants() {
        return instants;
    }

    BytesPool keys() {
        return keys;
    }

    Versions versions() {
        return versions;
    }

    /** A version's half-open interval, for messages. */
    String span(int version) {
        long end = versions.end(version);
        return "[" + text(versions.start(version)) + ", " + (end == VersionEnd.OPEN ? "open" : text(end)) + ")";
    }

    private String text(long micros) {
        boolean isDate = !instants && micros % Stamps.DAY == 0;
        return Stamps.toText(
                instants ? Stamps.instant(micros) : isDate ? Stamps.date(micros / Stamps.DAY) : Stamps.wall(micros));
    }
}
