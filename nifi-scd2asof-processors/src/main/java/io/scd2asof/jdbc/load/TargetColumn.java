package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.jdbc.SqlColumn;
import io.scd2asof.jdbc.Table;
import io.scd2asof.jdbc.TableName;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.DataException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A column, with what the catalog says about writing to it.
 *
 * @param declaredType as a cast spells it, without its length
 * @param identity whether the database numbers it
 * @param computed whether the database derives it from other columns
 */
record TargetColumn(
        SqlColumn sql, String declaredType, boolean nullable, boolean hasDefault, boolean identity, boolean computed) {

    /** The names of {@link java.sql.DatabaseMetaData#getColumns}, but with types that a cast takes. */
    private static final String POSTGRESQL_COLUMNS = """
            SELECT attname AS COLUMN_NAME, format_type(atttypid, -1) AS TYPE_NAME,
              CASE WHEN attnotnull THEN 'NO' END AS IS_NULLABLE, pg_get_expr(adbin, adrelid) AS COLUMN_DEF,
              CASE WHEN attidentity <> '' OR pg_get_expr(adbin, adrelid) LIKE 'nextval(%' THEN 'YES' END AS IS_AUTOINCREMENT,
              CASE WHEN attgenerated <> '' THEN 'YES' END AS IS_GENERATEDCOLUMN
            FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
            WHERE attrelid = CAST(? AS regclass) AND attnum > 0 AND NOT attisdropped ORDER BY attnum""";

    static List<TargetColumn> of(Connection connection, Table table) throws SQLException {
        TableName name = table.name();
        if (table.dialect() != Dialect.POSTGRESQL) {
            return read(connection.getMetaData().getColumns(name.catalog(), name.schema(), name.name(), "%"), table);
        }
        try (PreparedStatement statement = connection.prepareStatement(POSTGRESQL_COLUMNS)) {
            statement.setString(1, name.sql());
            return read(statement.executeQuery(), table);
        }
    }

    private static List<TargetColumn> read(ResultSet listing, Table table) throws SQLException {
        List<String> names = table.columnNames();
        List<TargetColumn> columns = new ArrayList<>();
        try (listing) {
            while (listing.next()) {
                int position = names.indexOf(listing.getString("COLUMN_NAME"));
                if (position < 0 || (table.dialect() != Dialect.POSTGRESQL && !isOf(table.name(), listing))) {
                    continue;
                }
                String initial = listing.getString("COLUMN_DEF");
                boolean identity = "YES".equals(listing.getString("IS_AUTOINCREMENT"));
                columns.add(new TargetColumn(
                        table.columns().get(position),
                        listing.getString("TYPE_NAME"),
                        !"NO".equals(listing.getString("IS_NULLABLE")),
                        identity || (initial != null && !initial.equalsIgnoreCase("null")),
                        identity,
                        !identity && "YES".equals(listing.getString("IS_GENERATEDCOLUMN"))));
            }
        }
        return columns;
    }

    /** An underscore in a name is a wildcard to the driver. */
    private static boolean isOf(TableName name, ResultSet listing) throws SQLException {
        String schema = name.schema();
        return name.name().equals(listing.getString("TABLE_NAME"))
                && (schema == null || schema.equals(listing.getString("TABLE_SCHEM")));
    }

    String name() {
        return sql.name();
    }

    Kind kind() {
        return sql.type().kind();
    }

    Cells newCells() {
        return new Cells(name(), sql.type());
    }

    /** The name as messages show it. */
    @Override
    public String toString() {
        return DataException.quote(name());
    }
}
