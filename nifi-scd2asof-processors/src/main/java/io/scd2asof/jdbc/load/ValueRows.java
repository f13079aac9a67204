package io.scd2asof.jdbc.load;

import io.scd2asof.change.Comparison;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The values of a load's records and of the stored versions that it reads, by role. */
final class ValueRows implements Comparison {
    final List<InputColumn> keys;
    final List<InputColumn> tracked;
    final List<InputColumn> overwritten;
    /** Those that the input has. */
    final List<InputColumn> riding = new ArrayList<>();

    private final Connection connection;
    private final Layout layout;

    ValueRows(Connection connection, Layout layout) {
        this.connection = connection;
        this.layout = layout;
        keys = columns(layout.keys);
        tracked = columns(layout.tracked);
        overwritten = columns(layout.overwritten);
    }

    private List<InputColumn> columns(List<TargetColumn> targets) {
        return targets.stream()
                .map(target -> new InputColumn(connection, layout, target))
                .toList();
    }

    List<InputColumn> all() {
        return Stream.of(keys, tracked, overwritten, riding)
                .flatMap(List::stream)
                .toList();
    }

    /** The values of a column that the input has been found to fill. */
    InputColumn column(TargetColumn target) {
        for (InputColumn column : all()) {
            if (column.target.equals(target)) {
                return column;
            }
        }
        riding.add(new InputColumn(connection, layout, target));
        return riding.getLast();
    }

    @Override
    public boolean sameTracked(int row, int other) {
        return same(tracked, row, other);
    }

    @Override
    public boolean sameOverwritten(int row, int other) {
        return same(overwritten, row, other);
    }

    private static boolean same(List<InputColumn> columns, int row, int other) {
        for (int i = 0; i < columns.size() && row != other; i++) {
            if (!columns.get(i).same(row, other)) {
                return false;
            }
        }
        return true;
    }

    long sizeInBytes() {
        return all().stream()
                .mapToLong(column -> InputColumn.sizeInBytes(column.values))
                .sum();
    }
}
