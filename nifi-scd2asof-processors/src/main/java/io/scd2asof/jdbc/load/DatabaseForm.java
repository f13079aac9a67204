package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.jdbc.ResultRows;
import io.scd2asof.jdbc.Sql;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.Rows;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Asks the database how it would store values of a type that {@link StoredForm} does not know, such as jsonb, inet, an
 * enum or an array. It runs before the load has written anything, so a refused value costs only a rollback.
 */
final class DatabaseForm {
    private static final Pattern KEPT_AS_GIVEN = Pattern.compile(
            "(?i)n?(var|bp)?char2?|character( varying| large object)?|(tiny|medium|long|ci)?text|varchar_ignorecase");
    /** MariaDB's scale for a FLOAT or DOUBLE that was declared without one. */
    private static final int NO_SCALE = 31;

    private static final int MOST_REMEMBERED = 10_000;

    private final Connection connection;
    private final Layout layout;
    private final TargetColumn column;
    private final Map<String, String> known = new HashMap<>();
    private final Map<String, String> refused = new HashMap<>();

    DatabaseForm(Connection connection, Layout layout, TargetColumn column) {
        this.connection = connection;
        this.layout = layout;
        this.column = column;
    }

    static boolean isNeeded(TargetColumn column, Dialect dialect) {
        if (column.kind() == Kind.FLOAT || column.kind() == Kind.DOUBLE) {
            return dialect == Dialect.MARIADB && column.sql().scale() < NO_SCALE;
        }
        return column.kind() == Kind.TEXT
                && dialect != Dialect.STANDARD
                && !KEPT_AS_GIVEN.matcher(column.declaredType()).matches();
    }

    /** The batch as the database would give it back. A value that it refuses is null, and is reported. */
    Cells convert(Cells input, int rows, InputColumn.Faults faults) throws SQLException, IOException {
        if (known.size() + refused.size() > MOST_REMEMBERED) {
            known.clear();
            refused.clear();
        }
        learn(IntStream.range(0, rows)
                .filter(row -> !input.isNull(row))
                .mapToObj(input::presentText)
                .filter(text -> !known.containsKey(text) && !refused.containsKey(text))
                .distinct()
                .toList());
        Cells converted = new Cells(input.name(), column.sql().type());
        for (int row = 0; row < rows; row++) {
            String text = input.text(row);
            converted.add(text == null ? null : known.get(text));
            if (text != null && refused.containsKey(text)) {
                faults.report(row, "does not fit the table's type: " + refused.get(text));
            }
        }
        return converted;
    }

    /** PostgreSQL takes all the values at once, and is asked about halves of them if it refuses one. */
    private void learn(List<String> values) throws SQLException, IOException {
        if (values.size() == 1 || (values.size() > 1 && layout.dialect() == Dialect.POSTGRESQL)) {
            try {
                List<String> stored = ask(values);
                IntStream.range(0, values.size()).forEach(i -> known.put(values.get(i), stored.get(i)));
                return;
            } catch (SQLException e) {
                if (!SqlFaults.isAboutData(e)) {
                    throw e;
                }
                connection.rollback();
                if (values.size() == 1) {
                    refused.put(values.getFirst(), SqlFaults.describe(e));
                }
            }
        }
        if (values.size() > 1) {
            learn(values.subList(0, values.size() / 2));
            learn(values.subList(values.size() / 2, values.size()));
        }
    }

    private List<String> ask(List<String> values) throws SQLException, IOException {
        Object bound = layout.dialect() == Dialect.POSTGRESQL ? values.toArray(String[]::new) : values.getFirst();
        List<String> stored = new ArrayList<>();
        try (Rows rows =
                ResultRows.query(connection, query(), List.of(bound), layout.dialect(), List.of(column.sql()))) {
            for (int size = rows.next(); size > 0; size = rows.next()) {
                IntStream.range(0, size)
                        .mapToObj(rows.columns().getFirst()::presentText)
                        .forEach(stored::add);
            }
        } catch (IOException e) {
            throw Sql.unlessSqlFault(e);
        }
        return stored;
    }

    private String query() {
        String name = layout.quote(column);
        String select = "SELECT " + layout.table.selectList(List.of(column.sql()));
        return switch (layout.dialect()) {
            case POSTGRESQL ->
                "%s FROM (SELECT CAST(v AS %s) AS %s FROM unnest(CAST(? AS text[])) AS v) AS stored"
                        .formatted(select, column.declaredType(), name);
            case MARIADB ->
                "BEGIN NOT ATOMIC DECLARE %s TYPE OF %s.%s DEFAULT ?; %s; END"
                        .formatted(name, layout.table.name().sql(), name, select);
            case H2, STANDARD ->
                "SELECT CAST(%s AS %s)".formatted(Parameters.marker(column, layout.dialect()), column.declaredType());
        };
    }
}
