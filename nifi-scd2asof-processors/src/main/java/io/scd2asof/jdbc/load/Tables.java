package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Sql;
import io.scd2asof.jdbc.Table;
import io.scd2asof.jdbc.TableName;
import io.scd2asof.value.DataException;
import io.scd2asof.value.Names;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the tables that a load uses, and creates those that are missing. Creating commits, so it comes before the load writes. */
final class Tables {
    private static final String LEDGER_SUFFIX = "_loads";
    private static final String LOCKS = "scd2_locks";

    private Tables() {}

    /** The name that a missing table would get. One with no schema goes {@code beside} another, or into the connection's. */
    static TableName nameFor(Connection connection, String typed, @Nullable TableName beside) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        List<String> parts = TableName.parts(typed);
        boolean quoted = typed.matches(".*[\"`\\]]\\s*");
        String name = quoted ? parts.getLast() : folded(metadata, parts.getLast());
        if (parts.size() == 1 && beside != null) {
            return beside.sibling(name);
        }
        String quoteMark = metadata.getIdentifierQuoteString().strip();
        boolean hasSchemas = metadata.supportsSchemasInTableDefinitions();
        String owner = hasSchemas ? connection.getSchema() : connection.getCatalog();
        if (parts.size() > 1) {
            List<String> owners = Sql.firstColumn(hasSchemas ? metadata.getSchemas() : metadata.getCatalogs());
            int found = Names.find(parts.get(parts.size() - 2), owners);
            if (found == Names.ABSENT) {
                throw new DataException("There is no schema for the table " + DataException.quote(typed)
                        + ". Create it, or choose one of " + Names.list(owners) + ".");
            }
            owner = owners.get(found);
        }
        return hasSchemas
                ? new TableName(connection.getCatalog(), owner, name, quoteMark)
                : new TableName(owner, null, name, quoteMark);
    }

    /** A plain name in the letter case that lets users write it without quotes. */
    static String folded(DatabaseMetaData metadata, String name) throws SQLException {
        if (!name.matches("[A-Za-z_]\\w*")) {
            return name;
        }
        if (metadata.storesUpperCaseIdentifiers()) {
            return name.toUpperCase(Locale.ROOT);
        }
        return metadata.storesLowerCaseIdentifiers() ? name.toLowerCase(Locale.ROOT) : name;
    }

    /** The ledger's name, whether or not it exists yet. */
    static TableName ledgerName(Connection connection, LoadSettings settings, TableName history) throws SQLException {
        String typed = settings.ledgerTable();
        DatabaseMetaData metadata = connection.getMetaData();
        TableName name = typed != null
                ? nameFor(connection, typed, history)
                : history.sibling(history.name() + folded(metadata, LEDGER_SUFFIX));
        int longest = metadata.getMaxTableNameLength();
        if (longest > 0 && name.name().length() > longest) {
            throw new DataException(
                    "The ledger's name, %s, is over the database's %d characters. Set Load Ledger Table to a shorter one."
                            .formatted(name, longest));
        }
        return name;
    }

    /** The ledger, if it exists. */
    static @Nullable TableName findLedger(Connection connection, TableName name) throws SQLException {
        Table found;
        try {
            // It nearly always has this very name, and asking the catalog takes three queries more.
            found = Table.describe(connection, name);
        } catch (SQLException notByThatName) {
            connection.rollback();
            TableName spelled = TableName.find(connection, name.sql());
            if (spelled == null) {
                return null;
            }
            found = Table.describe(connection, spelled);
        }
        if (!found.columnNames().stream().map(Names::loose).toList().containsAll(Ledger.COLUMNS)) {
            throw new DataException("The table " + found.name() + " is not a ledger: its columns are "
                    + Names.list(found.columnNames()) + ". Set Load Ledger Table to a name that is free.");
        }
        return found.name();
    }

    static TableName ledger(Connection connection, Layout layout) throws SQLException {
        TableName name = ledgerName(connection, layout.settings, layout.table.name());
        TableName found = findLedger(connection, name);
        return found != null ? found : create(connection, name, Ledger.ddl(name, layout.dialect()));
    }

    /** The table of locks in a history table's schema. */
    static TableName locks(Connection connection, TableName history) throws SQLException {
        TableName name = history.sibling(folded(connection.getMetaData(), LOCKS));
        TableName found = TableName.find(connection, name.sql());
        String ddl =
                "CREATE TABLE " + name.sql() + " (lock_name VARCHAR(64) NOT NULL PRIMARY KEY, loads BIGINT NOT NULL)";
        return found != null ? found : create(connection, name, List.of(ddl));
    }

    /** Creates the table, unless another load does so first. */
    static TableName create(Connection connection, TableName name, List<String> ddl) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(Sql.TIMEOUT_SECONDS);
            for (String sql : ddl) {
                statement.execute(sql);
            }
            connection.commit();
            return name;
        } catch (SQLException e) {
            if (SqlFaults.isPassing(e)) {
                throw e;
            }
            connection.rollback();
            TableName found = TableName.find(connection, name.sql());
            if (found == null) {
                throw new DataException(
                        "The table %s is missing and could not be created: %s. Have it created with:\n%s"
                                .formatted(name, SqlFaults.describe(e), script(ddl)),
                        e);
            }
            return found;
        }
    }

    static String script(List<String> ddl) {
        return String.join(";\n", ddl) + ";";
    }
}
