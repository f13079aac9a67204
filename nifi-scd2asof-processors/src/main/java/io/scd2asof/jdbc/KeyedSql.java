package io.scd2asof.jdbc;

import io.scd2asof.time.Stamps;
import io.scd2asof.time.TimeFormat;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.Values;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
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
    static final SqlColumn PROBE_ID = new SqlColumn("scd2_probe", ColumnType.of(Kind.INT), Types.INTEGER, "int", 10, 0);

    private static final int LONGEST_PADDING = 255;
    private static final Set<String> POSTGRESQL_TEXT = Set.of("text", "varchar", "bpchar", "citext");

    /** A key's number and its parts as values to bind. */
    record Probe(int id, List<Object> parts) {}

    private final Table table;
    private final List<SqlColumn> keyColumns;
    private final List<SqlColumn> order;
    private final String select;
    private final String condition;
    private final Map<SqlColumn, String> conversions = new HashMap<>();
    private final boolean indexed;
    private final boolean listsValues;

    KeyedSql(Connection connection, Table table, List<SqlColumn> keyColumns, List<SqlColumn> fetched, String condition)
            throws SQLException {
        List<SqlColumn> leading = KeyIndex.order(connection, table, keyColumns);
        this.table = table;
        this.keyColumns = keyColumns;
        this.order =
                Stream.concat(leading.stream(), keyColumns.stream()).distinct().toList();
        this.select = "SELECT " + table.selectList(fetched);
        this.condition = condition;
        this.indexed = !leading.isEmpty() && !isComparedAsText(leading.getFirst());
        this.listsValues = !indexed || (order.size() == 1 && !isPadded(order.getFirst()) && !joinsArrays());
        for (SqlColumn column : keyColumns) {
            if (table.dialect() == Dialect.MARIADB && column.type().kind() == Kind.TEXT) {
                // A key with a character that the column's set lacks would otherwise be an error, and not a miss.
                String one = "(SELECT " + table.quote(column) + " FROM "
                        + table.name().sql() + " WHERE 1 = 0)";
                List<String> names = Sql.values(connection, "SELECT CHARSET(" + one + "), COLLATION(" + one + ")");
                conversions.put(
                        column,
                        " USING " + table.name().quote(names.getFirst()) + ") COLLATE "
                                + table.name().quote(names.getLast()));
            }
        }
    }

    boolean isIndexed() {
        return indexed;
    }

    int keysPerQuery() {
        // A list of ORs is evaluated anew for each row found, and some databases bind 2,100 values at most.
        return listsValues ? 2000 / Math.max(2, order.size()) : joinsArrays() ? 4096 : 64;
    }

    private boolean joinsArrays() {
        return table.dialect() == Dialect.POSTGRESQL || table.dialect() == Dialect.H2;
    }

    /** Null for a key that the columns cannot hold, and so no row has. */
    @Nullable
    Probe probe(int id, List<String> parts) {
        List<Object> values = new ArrayList<>();
        for (SqlColumn column : order) {
            Object value = bound(column, parts.get(keyColumns.indexOf(column)));
            if (value == null) {
                return null;
            }
            values.add(value);
        }
        return new Probe(id, values);
    }

    private @Nullable Object bound(SqlColumn column, String part) {
        boolean postgresql = table.dialect() == Dialect.POSTGRESQL;
        if (column.type().isStamp()) {
            long stamp = TimeFormat.AUTOMATIC.parser().parse(part);
            if (!Stamps.isTime(stamp) || Stamps.isInfinite(stamp) || part.startsWith("0000")) {
                return postgresql && part.endsWith("infinity") ? part : null;
            }
            LocalDateTime time = Stamps.toLocalDateTime(Stamps.micros(stamp));
            if (Stamps.isInstant(stamp) && !postgresql) {
                return table.dialect() == Dialect.MARIADB
                        ? BigDecimal.valueOf(Stamps.micros(stamp), 6)
                        : time.atOffset(ZoneOffset.UTC);
            }
            return postgresql || table.dialect() == Dialect.MARIADB ? part : time;
        }
        String text = Values.standardText(column.type(), part);
        if (text == null || (postgresql && text.indexOf(0) >= 0)) {
            return null;
        }
        // PostgreSQL takes arrays of text and casts them.
        return switch (column.type().kind()) {
            case INT, LONG -> postgresql ? text : Long.valueOf(text);
            case DECIMAL -> postgresql ? text : new BigDecimal(text);
            case FLOAT -> postgresql ? text : Float.valueOf(text);
            case DOUBLE -> postgresql ? text : Double.valueOf(text);
            case BOOLEAN -> postgresql ? text : Boolean.valueOf(text);
            case BINARY -> postgresql ? text : Base64.getDecoder().decode(text);
            default -> text;
        };
    }

    PreparedStatement prepare(Connection connection, List<Probe> probes) throws SQLException {
        List<Object> values = new ArrayList<>();
        String query = listsValues
                ? valueLists(probes, values)
                : joinsArrays() ? arrayJoin(probes, values) : alternatives(probes, values);
        if (table.dialect() == Dialect.POSTGRESQL && indexed) {
            // The planner prices each range at 0.5% of the table, and would compile the query or build bitmaps for it.
            Sql.values(
                    connection, "SELECT set_config('jit', 'off', true), set_config('enable_bitmapscan', 'off', true)");
        }
        PreparedStatement statement = connection.prepareStatement(query);
        try {
            statement.setQueryTimeout(Sql.TIMEOUT_SECONDS);
            statement.setFetchSize(ResultRows.FIRST_FETCH);
            for (int i = 0; i < values.size(); i++) {
                statement.setObject(i + 1, values.get(i));
            }
            return statement;
        } catch (SQLException | RuntimeException e) {
            try (statement) {
                throw e;
            }
        }
    }

    /** {@code a IN (...) AND b IN (...)}: one pass over a table that has no index. */
    private String valueLists(List<Probe> probes, List<Object> values) {
        StringBuilder query =
                new StringBuilder(select + ", NULL FROM " + table.name().sql() + " WHERE " + condition);
        for (SqlColumn column : order) {
            int part = order.indexOf(column);
            probes.forEach(probe -> values.add(probe.parts().get(part)));
            String subject = isPadded(column) ? "RTRIM(" + compared(column) + ")" : compared(column);
            String marks = String.join(", ", Collections.nCopies(probes.size(), typed(column, "?")));
            query.append(" AND ").append(subject).append(" IN (").append(marks).append(')');
        }
        return query.toString();
    }

    private String alternatives(List<Probe> probes, List<Object> values) {
        List<String> terms = new ArrayList<>();
        for (Probe probe : probes) {
            terms.addAll(branches((column, padded) -> {
                Object value = probe.parts().get(order.indexOf(column));
                values.add(padded ? value + padding(column) : value);
                return typed(column, "?");
            }));
        }
        return select + ", NULL FROM " + table.name().sql() + " WHERE " + condition + " AND ("
                + String.join(" OR ", terms) + ")";
    }

    private String arrayJoin(List<Probe> probes, List<Object> values) {
        boolean postgresql = table.dialect() == Dialect.POSTGRESQL;
        List<Object> arrays = new ArrayList<>();
        arrays.add(probes.stream().map(Probe::id).toArray(Integer[]::new));
        for (int i = 0; i < order.size(); i++) {
            int part = i;
            arrays.add(probes.stream()
                    .map(probe -> probe.parts().get(part))
                    .toArray(postgresql ? String[]::new : Object[]::new));
        }
        String source = "UNNEST(?" + ", ?".repeat(order.size()) + ") scd2_keys (scd2_probe"
                + IntStream.range(0, order.size())
                        .mapToObj(i -> ", scd2_key" + i)
                        .collect(Collectors.joining()) + ")";
        List<String> branches = branches((column, padded) ->
                typed(column, "scd2_key" + order.indexOf(column) + (padded ? " || '" + padding(column) + "'" : "")));
        if (postgresql) {
            values.addAll(arrays);
            // OFFSET 0 keeps the planner from turning the index lookups into a join with the whole table.
            return branches.stream()
                    .map(branch -> select + " FROM " + table.name().sql() + " WHERE " + branch + " AND " + condition)
                    .collect(Collectors.joining(
                            " UNION ALL ",
                            "SELECT scd2_rows.*, scd2_probe FROM " + source + ", LATERAL (",
                            " OFFSET 0) scd2_rows"));
        }
        branches.forEach(branch -> values.addAll(arrays));
        // An outer join is the one whose order H2 keeps. The null rows that it adds match no key.
        return branches.stream()
                .map(branch -> select + ", scd2_probe FROM " + source + " LEFT JOIN "
                        + table.name().sql() + " ON " + branch + " AND " + condition)
                .collect(Collectors.joining(" UNION ALL "));
    }

    /** Conditions that no row meets twice. The function gives the SQL for a part's value, plain or padded. */
    private List<String> branches(BiFunction<SqlColumn, Boolean, String> value) {
        List<SqlColumn> padded = order.stream().filter(this::isPadded).toList();
        List<String> branches = new ArrayList<>();
        for (int branch = 0; branch < Math.max(1, padded.size()); branch++) {
            List<String> terms = new ArrayList<>();
            for (SqlColumn column : order) {
                int rank = padded.indexOf(column);
                String subject = compared(column);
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

    private boolean isPadded(SqlColumn column) {
        return column.type().kind() == Kind.TEXT && column.jdbcType() != Types.CHAR && !isComparedAsText(column);
    }

    /** Types such as enums refuse a value that they do not have, so the column is cast and not the key. */
    private boolean isComparedAsText(SqlColumn column) {
        return column.type().kind() == Kind.TEXT
                && (table.dialect() == Dialect.POSTGRESQL
                        ? !POSTGRESQL_TEXT.contains(column.typeName())
                        : table.dialect() == Dialect.H2 && column.typeName().startsWith("enum"));
    }

    private static String padding(SqlColumn column) {
        return " ".repeat(column.precision() > 0 ? Math.min(column.precision(), LONGEST_PADDING) : LONGEST_PADDING);
    }

    private String compared(SqlColumn column) {
        return isComparedAsText(column) ? "CAST(" + table.quote(column) + " AS VARCHAR)" : table.quote(column);
    }

    private String typed(SqlColumn column, String value) {
        if (conversions.containsKey(column)) {
            return "CONVERT(" + value + conversions.get(column);
        }
        if (table.dialect() == Dialect.MARIADB && column.type().kind() == Kind.INSTANT) {
            return "FROM_UNIXTIME(" + value + ")";
        }
        if (table.dialect() != Dialect.POSTGRESQL || isComparedAsText(column)) {
            return value;
        }
        return switch (column.type().kind()) {
            case INT, LONG -> "CAST(" + value + " AS bigint)";
            case BINARY -> "decode(" + value + ", 'base64')";
            default -> "CAST(" + value + " AS " + table.name().quote(column.typeName()) + ")";
        };
    }
}
