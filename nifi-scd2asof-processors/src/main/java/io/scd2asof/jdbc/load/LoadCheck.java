package io.scd2asof.jdbc.load;

import io.scd2asof.history.VersionEnd;
import io.scd2asof.jdbc.Dialect;
import io.scd2asof.jdbc.Sql;
import io.scd2asof.jdbc.Table;
import io.scd2asof.jdbc.TableName;
import io.scd2asof.jdbc.Transaction;
import io.scd2asof.value.DataException;
import io.scd2asof.value.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the settings against the database without changing it, for Verify. */
public final class LoadCheck {
    public record Step(String name, boolean passed, String explanation) {}

    private interface Check {
        String run() throws SQLException;
    }

    private final Connection connection;
    private final LoadSettings settings;
    private final List<Step> steps = new ArrayList<>();

    private LoadCheck(Connection connection, LoadSettings settings) {
        this.connection = connection;
        this.settings = settings;
    }

    /** Closes the connection. */
    public static List<Step> run(Connection connection, LoadSettings settings) throws SQLException {
        try (Transaction transaction = new Transaction(connection, Connection.TRANSACTION_READ_COMMITTED)) {
            LoadCheck check = new LoadCheck(transaction.connection(), settings);
            check.step("Table", check::table);
            return check.steps;
        }
    }

    private void step(String name, Check check) throws SQLException {
        int position = steps.size();
        try {
            String explanation = check.run();
            steps.add(position, new Step(name, true, explanation));
        } catch (DataException e) {
            steps.add(position, new Step(name, false, String.valueOf(e.getMessage())));
        } catch (SQLException e) {
            steps.add(position, new Step(name, false, SqlFaults.describe(e)));
        }
        connection.rollback();
    }

    private String table() throws SQLException {
        TableName name = TableName.find(connection, settings.table());
        if (name == null) {
            HistoryDdl ddl = new HistoryDdl(connection, settings);
            String script = " with the input's other columns, and the types that its format gives:\n"
                    + Tables.script(ddl.statements());
            if (!settings.createTable()) {
                throw new DataException(Loader.missing(settings).getMessage() + " That would run this," + script);
            }
            step("As-of join in SQL", () -> join(ddl.table(), ddl.keyColumns(), ddl.validFrom(), ddl.validTo()));
            step("Ledger", () -> ledger(ddl.table()));
            return "The first load will create " + ddl.table() + "," + script;
        }
        Layout layout = new Layout(connection, name, settings);
        Catalog.requireTransactions(connection, name, layout.dialect());
        step("Columns", () -> columns(layout));
        step("Rights and Where Clause", () -> rights(layout));
        step("Index", () -> index(layout));

        step(
                "As-of join in SQL",
                () -> join(
                        name,
                        layout.keys.stream().map(layout::quote).toList(),
                        layout.quote(layout.validFrom),
                        layout.validTo == null ? null : layout.quote(layout.validTo)));
        step("Ledger", () -> ledger(name));
        return name + " exists. Its times keep " + layout.clock.precision() + ".";
    }

    private String columns(Layout layout) throws SQLException {
        Object unused = new CurrentFlag(layout);
        boolean generates = new SurrogateKeys(connection, layout).column() != null;
        List<TargetColumn> unfilled = layout.columns.stream()
                .filter(column -> layout.isIgnored(column.name()) && !layout.hasRole(column))
                .filter(column -> !column.nullable() && !column.hasDefault() && !column.computed())
                .toList();
        if (!unfilled.isEmpty()) {
            throw new DataException(names(unfilled) + " may not be null and has no default, so no row can be added"
                    + " while it is in Ignored Columns. Give it a default, or load it.");
        }
        return "Key: " + names(layout.keys) + ". Tracked, so the input must have them: " + names(layout.tracked)
                + ". Overwritten: " + names(layout.overwritten) + ". Written if the input has them: "
                + names(layout.riding)
                + ". Current flag: " + names(layout.flag) + ". Version number: " + names(layout.number)
                + ". Surrogate key: " + names(layout.surrogate)
                + (layout.surrogate == null ? "." : generates ? ", filled by the load." : ", filled by the database.");
    }

    private String rights(Layout layout) throws SQLException {
        String table = layout.table.name().sql();
        String from = layout.quote(layout.validFrom);
        String filled = layout.columns.stream()
                .filter(column -> !column.identity() && !column.computed())
                .map(layout::quote)
                .collect(Collectors.joining(", "));
        String none = " WHERE " + layout.scope + " AND 1 = 0";
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(Sql.TIMEOUT_SECONDS);
            statement.executeUpdate("UPDATE " + table + " SET " + from + " = " + from + none);
            statement.executeUpdate(
                    "INSERT INTO " + table + " (" + filled + ") SELECT " + filled + " FROM " + table + none);
        }
        return "This database user can read, insert and update the table's rows.";
    }

    private String index(Layout layout) throws SQLException {
        if (!VersionReader.keyedQuery(layout, List.of(), layout.scope).isIndexed(connection)) {
            return "No index starts with the key, so each load reads the whole table. To make small loads cheap: CREATE INDEX %s ON %s (%s)"
                    .formatted(
                            layout.table.name().quote(layout.table.name().name() + "_key"),
                            layout.table.name().sql(),
                            Stream.concat(layout.keys.stream(), Stream.of(layout.validFrom))
                                    .map(layout::quote)
                                    .collect(Collectors.joining(", ")));
        }
        return "An index finds each key's versions.";
    }

    private String ledger(TableName history) throws SQLException {
        if (!settings.keepsLedger()) {
            return "There is none, so a change is late only if the table has a later version.";
        }
        TableName name = Tables.ledgerName(connection, settings, history);
        String purpose = name + " remembers records that changed nothing, to tell late changes.";
        return Tables.findLedger(connection, name) != null
                ? purpose
                : purpose + " The first load will create it, or it can be created now:\n"
                        + Tables.script(Ledger.ddl(name, Dialect.of(connection)));
    }

    private String join(TableName table, List<String> keys, String from, @Nullable String to) {
        String whereClause = settings.whereClause();
        String history = whereClause == null
                ? table.sql()
                : "(SELECT * FROM " + table.sql() + " WHERE " + Table.condition(whereClause) + ")";
        String when;
        if (to == null) {
            when = "h.%s = (SELECT MAX(n.%s) FROM %s n WHERE %s AND n.%s <= f.as_of)"
                    .formatted(from, from, history, sameKey("n", keys), from);
        } else {
            VersionEnd end = settings.times().versionEnd();
            String asOf = end == VersionEnd.INCLUSIVE_DAY ? "CAST(f.as_of AS DATE)" : "f.as_of";
            when = "h.%s <= f.as_of AND (h.%s IS NULL OR %s %s h.%s)"
                    .formatted(from, to, asOf, end.isInclusive() ? "<=" : "<", to);
        }
        return "SELECT f.*, h.* FROM facts f LEFT JOIN " + history + " h ON " + sameKey("h", keys) + " AND " + when;
    }

    private static String sameKey(String alias, List<String> keys) {
        return keys.stream().map(key -> alias + "." + key + " = f." + key).collect(Collectors.joining(" AND "));
    }

    private static String names(@Nullable TargetColumn column) {
        return column == null ? "none" : column.toString();
    }

    private static String names(List<TargetColumn> columns) {
        return columns.isEmpty()
                ? "none"
                : Names.list(columns.stream().map(TargetColumn::name).toList());
    }
}
