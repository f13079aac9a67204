package io.scd2asof.jdbc;

import io.scd2asof.value.DataException;
import io.scd2asof.value.Names;
import io.scd2asof.value.Rows;
import io.scd2asof.value.Selection;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table or view as the database describes it now. */
public record Table(TableName name, Dialect dialect, List<SqlColumn> columns) {
    public static Table require(Connection connection, String typedName) throws SQLException {
        return describe(connection, existing(connection, typedName));
    }

    /** As {@link #require}, to begin a {@link Transaction#forReading reading transaction}, whose view it may renew. */
    public static Table requireForReading(Connection connection, String typedName) throws SQLException {
        TableName name = existing(connection, typedName);
        if (Dialect.of(connection) == Dialect.POSTGRESQL) {
            // To a view of the data taken before it committed, a TRUNCATE and refill looks like an empty table. So wait
            // for any that is under way, and hold off the next, before the view is taken.
            connection.rollback();
            try (Statement statement = connection.createStatement()) {
                statement.setQueryTimeout(Sql.TIMEOUT_SECONDS);
                statement.execute("LOCK TABLE " + name.sql() + " IN ACCESS SHARE MODE");
            } catch (SQLException e) {
                // Materialized views and foreign tables cannot be locked so, and this user may lack the right to.
                if (!List.of("42809", "42501").contains(String.valueOf(e.getSQLState()))) {
                    throw e;
                }
                connection.rollback();
            }
        }
        return describe(connection, name);
    }

    private static TableName existing(Connection connection, String typedName) throws SQLException {
        TableName name = TableName.find(connection, typedName);
        if (name == null) {
            throw new DataException("There is no table or view " + DataException.quote(typedName) + " that this"
                    + " database user can see. Check Table Name; a table in another schema is named as schema.table.");
        }
        return name;
    }

    public static Table describe(Connection connection, TableName name) throws SQLException {
        Dialect dialect = Dialect.of(connection);
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(Sql.TIMEOUT_SECONDS);
            try (ResultSet empty = statement.executeQuery("SELECT * FROM " + name.sql() + " WHERE 1 = 0")) {
                ResultSetMetaData metadata = empty.getMetaData();
                List<SqlColumn> columns = new ArrayList<>();
                for (int position = 1; position <= metadata.getColumnCount(); position++) {
                    columns.add(SqlColumn.of(metadata, position, dialect));
                }
                return new Table(name, dialect, List.copyOf(columns));
            }
        }
    }

    public List<String> columnNames() {
        return columns.stream().map(SqlColumn::name).toList();
    }

    /** The column that a typed name means. */
    public SqlColumn column(String typedName) {
        return columns.get(Names.require(typedName, columnNames(), "the table " + name));
    }

    /** The selected columns, in the table's order. */
    public List<SqlColumn> select(Selection selection) {
        List<SqlColumn> named = selection.names().stream().map(this::column).toList();
        return columns.stream()
                .filter(column -> selection.rest() || named.contains(column))
                .toList();
    }

    /** Streams the rows that meet a {@link #condition}. The connection must be in a {@link Transaction}. */
    public Rows scan(Connection connection, List<SqlColumn> selected, String condition) throws SQLException {
        return stream(
                connection, "SELECT " + selectList(selected) + " FROM " + name.sql() + " WHERE " + condition, selected);
    }

    /** Streams the result of a query that begins with the {@link #selectList} of the columns. */
    Rows stream(Connection connection, String query, List<SqlColumn> selected) throws SQLException {
        Rows copied = dialect == Dialect.POSTGRESQL ? CopyRows.open(connection, query, selected) : null;
        return copied != null ? copied : ResultRows.stream(connection, query, dialect, selected);
    }

    public String quote(SqlColumn column) {
        return name.quote(column.name());
    }

    /** The select list that {@link ResultRows} reads. */
    public String selectList(List<SqlColumn> selected) {
        return selected.stream()
                .map(column -> column.selected(quote(column), dialect))
                .collect(Collectors.joining(", "));
    }

    /** The user's Where Clause as a condition that can stand beside others. */
    public static String condition(@Nullable String whereClause) {
        // People type the keyword and the semicolon too. The line break ends a trailing comment.
        return whereClause == null
                ? "1 = 1"
                : "(" + whereClause.strip().replaceFirst("(?i)^where\\s+", "").replaceFirst(";$", "") + "\n)";
    }
}
