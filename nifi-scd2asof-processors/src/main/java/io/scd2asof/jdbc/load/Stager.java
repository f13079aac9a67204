package io.scd2asof.jdbc.load;

import io.scd2asof.history.Keys;
import io.scd2asof.time.Stamps;
import io.scd2asof.time.TimeFormat;
import io.scd2asof.time.TimeParser;
import io.scd2asof.value.Cells;
import io.scd2asof.value.DataException;
import io.scd2asof.value.Rows;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a load's input into {@link Records} and {@link ValueRows}, refusing what is bad whatever the table holds. */
final class Stager {
    private final Layout layout;
    private final Records records;
    private final ValueRows values;
    private final Rows rows;
    private final InputBinding binding;
    private final TimeParser times;
    private final DeleteMarker marker;
    /** The current batch's keys in stored form. */
    private final List<Cells> keyParts;

    private final Keys keys;
    private final int[] keyIds = new int[Rows.BATCH];
    /** The first fault of each bad row of the current batch. */
    private final SortedMap<Integer, String> faults = new TreeMap<>();

    private int first;
    private boolean hasValues;

    Stager(Layout layout, Records records, ValueRows values, Rows rows) {
        this.layout = layout;
        this.records = records;
        this.values = values;
        this.rows = rows;
        binding = new InputBinding(layout, rows);
        times = layout.settings.times().format().parser();
        marker = new DeleteMarker(layout.settings.input().deleteValues());
        keyParts = layout.keys.stream().map(TargetColumn::newCells).toList();
        keys = keysOf(layout, keyParts);
    }

    /** Encodes key columns that are in stored form. */
    static Keys keysOf(Layout layout, List<Cells> parts) {
        return new Keys(
                parts.stream().map(Cells::type).toList(),
                parts,
                TimeFormat.AUTOMATIC.parser(),
                layout.settings.times().zone());
    }

    void stage(long literalTime, Runnable checkMemory) throws IOException, SQLException {
        String timeColumn = layout.settings.input().effectiveTime();
        String markerColumn = layout.settings.input().deleteMarker();
        String literalFault = timeColumn == null ? timeFault(literalTime) : null;
        if (literalFault != null) {
            throw new DataException(
                    "The Literal Effective Time " + Stamps.toText(literalTime) + " " + literalFault + ".");
        }
        for (int size = rows.next(); size > 0; size = rows.next()) {
            first = records.extend(size);
            faults.clear();
            Map<TargetColumn, Cells> sources = binding.sources();
            Cells encoded = readKeys(sources, size);
            readTimes(timeColumn == null ? null : rows.column(timeColumn), literalTime, size);
            if (markerColumn != null) {
                readMarkers(rows.column(markerColumn), size);
            }
            readValues(sources, size);
            faults.forEach((row, fault) -> records.refuse(first + row, rows.locate(row), fault));
            records.addKeys(encoded, size, keyIds);
            for (int row = 0; row < size; row++) {
                if (faults.isEmpty() || !faults.containsKey(row)) {
                    hasValues |= !records.isDelete(first + row);
                    records.file(first + row, keyIds[row]);
                }
            }
            checkMemory.run();
        }
        if (hasValues) {
            List<TargetColumn> compared = new ArrayList<>(layout.tracked);
            compared.addAll(layout.overwritten);
            binding.requireAll(compared);
        }
        values.all().forEach(column -> column.padTo(records.size()));
    }

    private Cells readKeys(Map<TargetColumn, Cells> sources, int size) throws IOException, SQLException {
        for (int part = 0; part < keyParts.size(); part++) {
            InputColumn column = values.keys.get(part);
            Cells input = Objects.requireNonNull(sources.get(column.target));
            Cells stored = keyParts.get(part);
            stored.clear();
            column.convert(input, size, stored, (row, fault) -> report(row, "key " + input.describe(row), fault));
            for (int row = 0; row < size; row++) {
                column.values.addFrom(stored, row);
            }
        }
        Cells encoded = keys.encode(size);
        for (int row = 0; row < size; row++) {
            if (encoded.isNull(row)) {
                faults.putIfAbsent(row, keys.fault(row));
            }
        }
        return encoded;
    }

    private void readTimes(@Nullable Cells column, long literalTime, int size) {
        long known = Stamps.BAD;
        long exact = 0;
        long time = 0;
        for (int row = 0; row < size; row++) {
            long stamp = column == null ? literalTime : column.time(row, times);
            if (stamp != known || stamp == Stamps.BAD) {
                if (column != null && !isGoodTime(column, row, stamp)) {
                    continue;
                }
                known = stamp;
                exact = layout.clock.micros(stamp);
                time = layout.clock.floor(exact);
            }
            records.setTime(first + row, time, exact);
        }
    }

    private boolean isGoodTime(Cells column, int row, long stamp) {
        if (stamp == Stamps.NULL) {
            report(row, "the Effective Time Column " + DataException.quote(column.name()), "is null");
            return false;
        }
        String fault = stamp == Stamps.BAD ? times.expectation(column.presentText(row)) : timeFault(stamp);
        if (fault != null) {
            report(row, column.describe(row), fault);
        }
        return fault == null;
    }

    private @Nullable String timeFault(long stamp) {
        TableClock clock = layout.clock;
        long micros = clock.micros(stamp);
        long time = clock.floor(micros);
        if (!clock.canStartAt(time)) {
            return "is outside the times at which a version of this table can start";
        }
        if ((time != micros || Stamps.isFiner(stamp))
                && !layout.settings.times().truncate()) {
            return "is finer than the table's times, which keep " + clock.precision()
                    + ". Set Truncate Effective Time to true to drop the rest";
        }
        return null;
    }

    private void readMarkers(Cells column, int size) {
        for (int row = 0; row < size; row++) {
            Boolean delete = column.isNull(row) ? Boolean.FALSE : marker.isDelete(column.presentText(row));
            if (delete == null) {
                report(
                        row,
                        column.describe(row),
                        "may or may not mean a delete. List those that do in Delete Marker Values");
            } else if (delete) {
                records.markDelete(first + row);
            }
        }
    }

    private void readValues(Map<TargetColumn, Cells> sources, int size) throws IOException, SQLException {
        for (Map.Entry<TargetColumn, Cells> source : sources.entrySet()) {
            if (layout.keys.contains(source.getKey())) {
                continue;
            }
            InputColumn column = values.column(source.getKey());
            Cells input = source.getValue();
            column.padTo(first);
            column.convert(input, size, column.values, (row, fault) -> reportValue(input, row, fault));
            for (int row = 0; row < size && !column.target.nullable(); row++) {
                if (column.values.isNull(first + row)) {
                    reportValue(input, row, "is not allowed: the table's column is NOT NULL");
                }
            }
        }
    }

    /** A delete's values are never written, so anything may stand there. */
    private void reportValue(Cells input, int row, String fault) {
        if (!records.isDelete(first + row)) {
            report(row, input.describe(row), fault);
        }
    }

    private void report(int row, String subject, String fault) {
        faults.putIfAbsent(row, subject + " " + fault);
    }
}
