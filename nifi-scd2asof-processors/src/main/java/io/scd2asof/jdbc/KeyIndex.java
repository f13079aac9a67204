package io.scd2asof.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the index that serves a business key best. */
final class KeyIndex {
    private KeyIndex() {}

    /** The key columns that lead that index, in its order: none if there is no such index, and all for a view. */
    static List<SqlColumn> order(Connection connection, Table table, List<SqlColumn> keyColumns) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        TableName name = table.name();
        Map<String, List<SqlColumn>> leading = new LinkedHashMap<>();
        try (ResultSet columns = metadata.getIndexInfo(name.catalog(), name.schema(), name.name(), false, true)) {
            while (columns.next()) {
                // A partial index, such as one on current rows, cannot find every version.
                if (columns.getString("FILTER_CONDITION") == null) {
                    List<SqlColumn> found =
                            leading.computeIfAbsent(columns.getString("INDEX_NAME"), n -> new ArrayList<>());
                    String column = columns.getString("COLUMN_NAME");
                    if (columns.getInt("ORDINAL_POSITION") == found.size() + 1) {
                        keyColumns.stream()
                                .filter(key -> key.name().equals(column))
                                .forEach(found::add);
                    }
                }
            }
        }
        if (leading.isEmpty() && isView(metadata, name)) {
            return keyColumns;
        }
        return leading.values().stream()
                .max(Comparator.comparingInt(List::size))
                .orElse(List.of());
    }

    private static boolean isView(DatabaseMetaData metadata, TableName name) throws SQLException {
        try (ResultSet views = metadata.getTables(name.catalog(), name.schema(), name.name(), new String[] {"VIEW"})) {
            return views.next();
        }
    }
}
