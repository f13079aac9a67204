package io.scd2asof.jdbc;

import io.scd2asof.value.ColumnType;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that finds a superset of the rows of some keys, and its bound values.
 *
 * <p>A text key also stands for itself with trailing spaces. RTRIM would find those but not through an index, so the
 * query asks for the range from the key to the key padded. An index cannot narrow a later column after a range, so a
 * composite key has one {@link #branches branch} for each text part: the parts before it exact, and that part padded.
 */
final class KeyedSql {
    /** The last column of each result: the probe that found the row, where a row can be found by several. */
    private static final SqlColumn PROBE_ID =
            new SqlColumn("scd2_probe", ColumnType.of(Kind.INT), Types.INTEGER, "int", 10, 0);

    /** A key's number and its parts as values to bind. */
    record Probe(int id, List<Object> parts) {}

    private enum Form {
        /** No index serves the key. */
        LIST_EACH_COLUMN,
        LIST_KEYS,
        LIST_RANGES,
        JOIN_IN_POSTGRESQL,
        JOIN_IN_H2
    }

    private final Table table;
    /** In the index's order, as are a probe's parts. */
    private final List<KeyColumn> order = new ArrayList<>();

    private final List<SqlColumn> results;
    private final String select;
    private final String condition;
    private final Form form;

    KeyedSql(Connection connection, Table table, List<SqlColumn> keyColumns, List<SqlColumn> fetched, String condition)
            throws SQLException {
        List<SqlColumn> leading = KeyIndex.order(connection, table, keyColumns);
        for (SqlColumn column :
                Stream.concat(leading.stream(), keyColumns.stream()).distinct().toList()) {
            order.add(new KeyColumn(connection, table, column, keyColumns.indexOf(column)));
        }
        this.table = table;
        this.results = Stream.concat(fetched.stream(), Stream.of(PROBE_ID)).toList();
        this.select = "SELECT " + table.selectList(fetched);
        this.condition = condition;
        this.form = leading.isEmpty() || order.getFirst().isComparedAsText() ? Form.LIST_EACH_COLUMN : indexedForm();
    }

    private Form indexedForm() {
        boolean exact = order.stream().noneMatch(KeyColumn::isPadded);
        return switch (table.dialect()) {
            case POSTGRESQL -> Form.JOIN_IN_POSTGRESQL;
            case H2 -> Form.JOIN_IN_H2;
            case MARIADB -> exact ? Form.LIST_KEYS : Form.LIST_RANGES;
            // Some databases cannot list keys of several parts.
            case STANDARD -> exact && order.size() == 1 ? Form.LIST_KEYS : Form.LIST_RANGES;
        };
    }

    boolean isIndexed() {
        return form != Form.LIST_EACH_COLUMN;
    }

    int keysPerQuery() {
        return switch (form) {
            case LIST_EACH_COLUMN, LIST_KEYS -> Math.ceilDiv(Sql.LONGEST_LIST, order.size());
            // A list of ORs is evaluated anew for each row found.
            case LIST_RANGES -> 64;
            case JOIN_IN_H2 -> 4096;
            case JOIN_IN_POSTGRESQL -> 16_384;
        };
    }

    /** Null for a key that the columns cannot hold, and so no row has. */
    @Nullable
    Probe probe(int id, List<String> parts) {
        List<Object> values = new ArrayList<>();
        for (KeyColumn column : order) {
            Object value = column.bound(parts.get(column.position));
            if (value == null) {
                return null;
            }
            values.add(value);
        }
        return new Probe(id, values);
    }

    /** The fetched columns and then the probe's id, which may be null. */
    Rows run(Connection connection, List<Probe> probes) throws SQLException {
        List<Object> values = new ArrayList<>();
        return switch (form) {
            case LIST_EACH_COLUMN -> filtered(connection, eachColumnListed(probes, values), values);
            case LIST_KEYS -> filtered(connection, keysListed(probes, values), values);
            case LIST_RANGES -> filtered(connection, rangesListed(probes, values), values);
            case JOIN_IN_POSTGRESQL -> streamFromPostgresql(connection, probes);
            case JOIN_IN_H2 -> ResultRows.query(connection, arrayJoinInH2(probes, values), values, Dialect.H2, results);
        };
    }

    /** Every row that meets the condition, with the columns that {@link #run} gives. */
    Rows scan(Connection connection) throws SQLException {
        return table.stream(connection, everyRow(), results);
    }

    private String everyRow() {
        return select + ", NULL FROM " + table.name().sql() + " WHERE " + condition;
    }

    private Rows filtered(Connection connection, String filter, List<Object> values) throws SQLException {
        return ResultRows.query(connection, everyRow() + " AND (" + filter + ")", values, table.dialect(), results);
    }

    /** {@code a IN (...) AND b IN (...)}: one pass over a table that has no index. */
    private String eachColumnListed(List<Probe> probes, List<Object> values) {
        List<String> terms = new ArrayList<>();
        for (KeyColumn column : order) {
            int part = order.indexOf(column);
            probes.forEach(probe -> values.add(probe.parts().get(part)));
            String subject = column.isPadded() ? "RTRIM(" + column.compared() + ")" : column.compared();
            terms.add(subject + " IN " + listed(Collections.nCopies(probes.size(), column.typed("?"))));
        }
        return String.join(" AND ", terms);
    }

    /** {@code (a, b) IN ((?, ?), ...)}. */
    private String keysListed(List<Probe> probes, List<Object> values) {
        probes.forEach(probe -> values.addAll(probe.parts()));
        List<String> marks = order.stream().map(column -> column.typed("?")).toList();
        String key = marks.size() == 1 ? marks.getFirst() : listed(marks);
        return listed(order.stream().map(KeyColumn::compared).toList()) + " IN "
                + listed(Collections.nCopies(probes.size(), key));
    }

    private static String listed(List<String> items) {
        return "(" + String.join(", ", items) + ")";
    }

    private String rangesListed(List<Probe> probes, List<Object> values) {
        List<String> terms = new ArrayList<>();
        for (Probe probe : probes) {
            terms.addAll(branches((column, padded) -> {
                Object value = probe.parts().get(order.indexOf(column));
                values.add(padded ? value + column.padding() : value);
                return column.typed("?");
            }));
        }
        return String.join(" OR ", terms);
    }

    /** COPY lets the server look up keys while its rows are read. It binds nothing, so the keys go into settings first. */
    private Rows streamFromPostgresql(Connection connection, List<Probe> probes) throws SQLException {
        List<Object> arrays = arrays(probes, String[]::new);
        // The planner prices each range at 0.5% of the table, and would compile the query or build bitmaps for it.
        StringBuilder setting = new StringBuilder(
                "SELECT set_config('jit', 'off', true), set_config('enable_bitmapscan', 'off', true)");
        List<String> settings = new ArrayList<>();
        for (int i = 0; i < arrays.size(); i++) {
            setting.append(", set_config('scd2.keys" + i + "', CAST(? AS text), true) IS NULL");
            settings.add("CAST(current_setting('scd2.keys" + i + "') AS " + (i == 0 ? "int" : "text") + "[])");
        }
        Sql.first(connection, setting.toString(), arrays.toArray());
        // OFFSET 0 keeps the planner from turning the index lookups into a join with the whole table.
        String query = arrayBranches().stream()
                .map(branch -> select + " FROM " + table.name().sql() + " WHERE " + branch + " AND " + condition)
                .collect(Collectors.joining(
                        " UNION ALL ",
                        "SELECT scd2_rows.*, scd2_probe FROM " + unnested(settings) + ", LATERAL (",
                        " OFFSET 0) scd2_rows"));
        return table.stream(connection, query, results);
    }

    private String arrayJoinInH2(List<Probe> probes, List<Object> values) {
        List<Object> arrays = arrays(probes, Object[]::new);
        String source = unnested(Collections.nCopies(arrays.size(), "?"));
        List<String> branches = arrayBranches();
        branches.forEach(branch -> values.addAll(arrays));
        // An outer join is the one whose order H2 keeps. The null rows that it adds match no key.
        return branches.stream()
                .map(branch -> select + ", scd2_probe FROM " + source + " LEFT JOIN "
                        + table.name().sql() + " ON " + branch + " AND " + condition)
                .collect(Collectors.joining(" UNION ALL "));
    }

    /** The probes' ids, and then each part's values. */
    private List<Object> arrays(List<Probe> probes, IntFunction<Object[]> newArray) {
        List<Object> arrays = new ArrayList<>();
        arrays.add(probes.stream().map(Probe::id).toArray(Integer[]::new));
        for (int i = 0; i < order.size(); i++) {
            int part = i;
            arrays.add(probes.stream().map(probe -> probe.parts().get(part)).toArray(newArray));
        }
        return arrays;
    }

    private String unnested(List<String> arrays) {
        return "UNNEST(" + String.join(", ", arrays) + ") scd2_keys (scd2_probe"
                + IntStream.range(0, order.size())
                        .mapToObj(i -> ", scd2_key" + i)
                        .collect(Collectors.joining()) + ")";
    }

    private List<String> arrayBranches() {
        return branches((column, padded) ->
                column.typed("scd2_key" + order.indexOf(column) + (padded ? " || '" + column.padding() + "'" : "")));
    }

    /** Conditions that no row meets twice. The function gives the SQL for a part's value, plain or padded. */
    private List<String> branches(BiFunction<KeyColumn, Boolean, String> value) {
        List<KeyColumn> padded = order.stream().filter(KeyColumn::isPadded).toList();
        List<String> branches = new ArrayList<>();
        for (int branch = 0; branch < Math.max(1, padded.size()); branch++) {
            List<String> terms = new ArrayList<>();
            for (KeyColumn column : order) {
                int rank = padded.indexOf(column);
                String subject = column.compared();
                if (rank < branch) {
                    terms.add(subject + " = " + value.apply(column, false));
                } else {
                    String above = rank == branch && branch < padded.size() - 1 ? " > " : " >= ";
                    terms.add(subject + above + value.apply(column, false));
                    terms.add(subject + " <= " + value.apply(column, true));
                }
            }
            branches.add("(" + String.join(" AND ", terms) + ")");
        }
        return branches;
    }
}
