package io.scd2asof.jdbc;

import io.scd2asof.value.DataException;
import io.scd2asof.value.Names;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's name as the database spells it. In MariaDB the database is the catalog, and there is no schema. */
public record TableName(@Nullable String catalog, @Nullable String schema, String name, String quoteMark) {
    private static final Pattern PART =
            Pattern.compile("\\s*(?:\"((?:[^\"]|\"\")+)\"|`([^`]+)`|\\[([^]]+)]|([^.]+?))\\s*(?:\\.(?!$)|$)");

    /** The dotted parts of a typed name, without their quotes. */
    public static List<String> parts(String typed) {
        List<String> parts = new ArrayList<>();
        Matcher matcher = PART.matcher(typed);
        for (int at = 0; at < typed.length(); at = matcher.end()) {
            if (parts.size() == 3 || !matcher.region(at, typed.length()).lookingAt()) {
                throw new DataException(DataException.quote(typed) + " is not a table name such as dw.dim_customer.");
            }
            String plain = Stream.of(matcher.group(2), matcher.group(3), matcher.group(4))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            parts.add(plain != null ? plain : matcher.group(1).replace("\"\"", "\""));
        }
        return parts;
    }

    /** The table or view that a typed name means, or null. Without a schema, the connection's own is searched. */
    public static @Nullable TableName find(Connection connection, String typed) throws SQLException {
        List<String> parts = parts(typed);
        DatabaseMetaData metadata = connection.getMetaData();
        boolean hasSchemas = metadata.supportsSchemasInTableDefinitions();
        String owner = parts.size() > 1 ? parts.get(parts.size() - 2) : null;
        String catalog =
                parts.size() == 3 ? spelled(parts.getFirst(), metadata.getCatalogs()) : connection.getCatalog();
        if (parts.size() == 3 && catalog == null) {
            return null;
        }
        if (!hasSchemas) {
            catalog = owner == null ? catalog : spelled(owner, metadata.getCatalogs());
            return catalog == null ? null : findIn(metadata, catalog, null, parts.getLast());
        }
        for (String schema : owner == null ? searchPath(connection) : List.of(owner)) {
            String spelled = owner == null ? schema : spelled(schema, metadata.getSchemas());
            TableName found = spelled == null ? null : findIn(metadata, catalog, spelled, parts.getLast());
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static List<String> searchPath(Connection connection) throws SQLException {
        return Dialect.of(connection) == Dialect.POSTGRESQL
                ? Sql.values(connection, "SELECT unnest(current_schemas(false))")
                : Stream.ofNullable(connection.getSchema()).toList();
    }

    private static @Nullable TableName findIn(
            DatabaseMetaData metadata, @Nullable String catalog, @Nullable String schema, String typed)
            throws SQLException {
        // Asking for the name as typed spares listing a schema of thousands of tables.
        for (String pattern : List.of(typed.replace('\\', '_'), "%")) {
            List<String> names = new ArrayList<>();
            try (ResultSet tables = metadata.getTables(catalog, schema, pattern, null)) {
                while (tables.next()) {
                    String type = String.valueOf(tables.getString("TABLE_TYPE"));
                    boolean hasRows = !type.contains("INDEX") && !type.contains("SEQUENCE") && !type.equals("null");
                    // An underscore in the schema's name is a wildcard to the driver.
                    if (hasRows && (schema == null || schema.equals(tables.getString("TABLE_SCHEM")))) {
                        names.add(tables.getString("TABLE_NAME"));
                    }
                }
            }
            int found = pattern.equals("%") ? Names.find(typed, names) : names.indexOf(typed);
            if (found != Names.ABSENT) {
                return new TableName(
                        catalog,
                        schema,
                        names.get(found),
                        metadata.getIdentifierQuoteString().strip());
            }
        }
        return null;
    }

    private static @Nullable String spelled(String typed, ResultSet listing) throws SQLException {
        List<String> names = Sql.firstColumn(listing);
        int found = Names.find(typed, names);
        return found == Names.ABSENT ? null : names.get(found);
    }

    /** Another table in the same schema. */
    public TableName sibling(String otherName) {
        return new TableName(catalog, schema, otherName, quoteMark);
    }

    public String quote(String identifier) {
        return quoteMark + identifier.replace(quoteMark, quoteMark + quoteMark) + quoteMark;
    }

    /** Qualified and quoted. */
    public String sql() {
        return Stream.of(catalog, schema, name)
                .filter(Objects::nonNull)
                .map(this::quote)
                .collect(Collectors.joining("."));
    }

    @Override
    public String toString() {
        String owner = schema != null ? schema : catalog;
        return owner == null ? name : owner + "." + name;
    }
}
