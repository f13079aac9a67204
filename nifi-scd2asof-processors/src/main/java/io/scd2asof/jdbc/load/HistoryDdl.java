package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.jdbc.TableName;
import io.scd2asof.time.Stamps;
import io.scd2asof.time.TimeParser;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.Names;
import io.scd2asof.value.Rows;
import io.scd2asof.value.Selection;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements with which Create Table makes a history table. */
final class HistoryDdl {
    /** Within what every database can index, even for a key of three parts. */
    private static final int KEY_LENGTH = 255;

    private final Connection connection;
    private final Dialect dialect;
    private final LoadSettings settings;
    private final TableName table;
    /** The input's columns that are kept, by the name that each gets in the table. */
    private final Map<String, ColumnType> types = new LinkedHashMap<>();

    private boolean instants;

    /** Until {@link #learn}, the columns are those that the settings name, as text. */
    HistoryDdl(Connection connection, LoadSettings settings) throws SQLException {
        this.connection = connection;
        this.settings = settings;
        dialect = Dialect.of(connection);
        table = Tables.nameFor(connection, settings.table(), null);
        LoadSettings.Input input = settings.input();
        Stream.of(input.keys(), input.tracked(), input.overwritten())
                .flatMap(List::stream)
                .forEach(name -> put(name, ColumnType.TEXT));
    }

    TableName table() {
        return table;
    }

    /** Takes the columns and their types from the whole input, and gives false if it has no records to go by. */
    boolean learn(LoadSource source) throws IOException {
        LoadSettings.Input input = settings.input();
        Selection selection = InputBinding.selection(input);
        TimeParser parser = settings.times().format().parser();
        String timeColumn = input.effectiveTime();
        instants = timeColumn == null && Stamps.isInstant(source.literalTime());
        boolean any = false;
        try (Rows rows = source.open(selection)) {
            for (int size = rows.next(); size > 0; size = rows.next()) {
                any = true;
                for (int row = 0; row < size && timeColumn != null && !instants; row++) {
                    long stamp = rows.column(timeColumn).time(row, parser);
                    instants = Stamps.isTime(stamp) && Stamps.isInstant(stamp);
                }
            }
            Stream.concat(input.keys().stream(), selection.values().stream())
                    .forEach(name -> put(name, rows.column(name).type()));
            List<Cells> roles = selection.names().stream().map(rows::column).toList();
            for (Cells column : rows.columns()) {
                String name = column.name();
                if (!roles.contains(column) && !isLeftOut(name, selection)) {
                    put(name, column.type());
                }
            }
        }
        return any;
    }

    private boolean isLeftOut(String name, Selection selection) {
        LoadSettings.Bookkeeping own = settings.bookkeeping();
        return InputBinding.isPassedOver(name, selection)
                || Stream.concat(
                                settings.input().ignored().stream(),
                                Stream.of(
                                        own.validFrom(),
                                        own.validTo(),
                                        flag(),
                                        own.surrogateKey(),
                                        own.versionNumber()))
                        .anyMatch(other -> other != null && Names.loose(other).equals(Names.loose(name)));
    }

    private void put(String name, ColumnType type) {
        String column = columnName(name);
        types.put(
                types.keySet().stream()
                        .filter(known -> Names.loose(known).equals(Names.loose(column)))
                        .findFirst()
                        .orElse(column),
                type);
    }

    private static String columnName(String inputName) {
        return Layout.columnNamesFor(inputName).getFirst().strip();
    }

    private String flag() {
        return Objects.requireNonNullElse(settings.bookkeeping().currentFlag(), LoadSettings.Bookkeeping.USUAL_FLAG);
    }

    /** Quoted, as are the two bounds. */
    List<String> keyColumns() throws SQLException {
        List<String> keys = new ArrayList<>();
        for (String key : settings.input().keys()) {
            keys.add(quote(columnName(key)));
        }
        return keys;
    }

    String validFrom() throws SQLException {
        return quote(settings.bookkeeping().validFrom());
    }

    @Nullable
    String validTo() throws SQLException {
        String name = settings.bookkeeping().validTo();
        return name == null ? null : quote(name);
    }

    List<String> statements() throws SQLException {
        LoadSettings.Bookkeeping own = settings.bookkeeping();
        List<String> lines = new ArrayList<>();
        List<String> keys = keyColumns();
        if (own.surrogateKey() != null) {
            lines.add(quote(own.surrogateKey()) + " BIGINT "
                    + (dialect == Dialect.MARIADB
                            ? "AUTO_INCREMENT"
                            : "GENERATED BY DEFAULT AS IDENTITY (START WITH 1)")
                    + " PRIMARY KEY");
        }
        for (Map.Entry<String, ColumnType> column : types.entrySet()) {
            boolean key = keys.contains(quote(column.getKey()));
            lines.add(quote(column.getKey()) + " " + sqlType(column.getValue(), key) + (key ? " NOT NULL" : ""));
        }
        // MariaDB's only type for instants ends in 2038.
        String time = sqlType(ColumnType.of(instants ? ColumnType.Kind.INSTANT : ColumnType.Kind.TIMESTAMP), false);
        String from = validFrom();
        lines.add(from + " " + time + " NOT NULL");
        if (own.validTo() != null) {
            lines.add(
                    quote(own.validTo()) + " " + time + (settings.times().openEnd() == Stamps.NULL ? "" : " NOT NULL"));
        }
        boolean truth = own.currentValue().equalsIgnoreCase("true")
                && own.historicalValue().equalsIgnoreCase("false");
        int flagLength =
                Math.max(own.currentValue().length(), own.historicalValue().length());
        lines.add(quote(flag()) + (truth ? " BOOLEAN NOT NULL" : " VARCHAR(" + flagLength + ")"));
        if (own.versionNumber() != null) {
            lines.add(quote(own.versionNumber()) + " INTEGER NOT NULL");
        }
        lines.addAll(constraints(String.join(", ", keys), from));
        String create = "CREATE TABLE " + table.sql() + " (\n  " + String.join(",\n  ", lines) + "\n)"
                + (dialect == Dialect.MARIADB ? " ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin" : "");
        if (dialect != Dialect.POSTGRESQL
                || own.validTo() == null
                || settings.times().openEnd() != Stamps.NULL) {
            return List.of(create);
        }
        return List.of(
                create,
                "CREATE UNIQUE INDEX ON %s (%s) WHERE %s IS NULL"
                        .formatted(table.sql(), String.join(", ", keys), quote(own.validTo())));
    }

    /** No two of a key's rows share a start or an end, so it has one current row if the open end is not null. */
    private List<String> constraints(String keys, String from) throws SQLException {
        LoadSettings.Bookkeeping own = settings.bookkeeping();
        List<String> constraints = new ArrayList<>();
        constraints.add((own.surrogateKey() == null ? "PRIMARY KEY (" : "UNIQUE (") + keys + ", " + from + ")");
        if (own.validTo() != null) {
            String to = quote(own.validTo());
            constraints.add("UNIQUE (" + keys + ", " + to + ")");
            constraints.add(
                    "CHECK (" + from + (settings.times().versionEnd().isInclusive() ? " <= " : " < ") + to + ")");
        }
        return constraints;
    }

    /** As wide as the database allows, since the first input does not show what later ones will bring. */
    private String sqlType(ColumnType type, boolean key) {
        boolean mariaDb = dialect == Dialect.MARIADB;
        return switch (type.kind()) {
            case TEXT, JSON ->
                switch (dialect) {
                    case POSTGRESQL -> "TEXT";
                    case MARIADB -> key ? "VARCHAR(" + KEY_LENGTH + ")" : "LONGTEXT";
                    case H2 -> "VARCHAR";
                    case STANDARD -> key ? "VARCHAR(" + KEY_LENGTH + ")" : "VARCHAR(4000)";
                };
            case BOOLEAN -> "BOOLEAN";
            case INT, LONG -> "BIGINT";
            case DECIMAL ->
                type.precision() == 0 && dialect == Dialect.POSTGRESQL
                        ? "NUMERIC"
                        : "NUMERIC(%d, %d)"
                                .formatted(
                                        type.sized().precision(), type.sized().scale());
            case FLOAT, DOUBLE -> "DOUBLE PRECISION";
            case DATE -> "DATE";
            case TIMESTAMP -> mariaDb ? "DATETIME(6)" : "TIMESTAMP(6)";
            case INSTANT -> mariaDb ? "DATETIME(6)" : "TIMESTAMP(6) WITH TIME ZONE";
            case TIME -> "TIME(6)";
            case UUID -> dialect == Dialect.POSTGRESQL || dialect == Dialect.H2 ? "UUID" : "CHAR(36)";
            case BINARY ->
                dialect == Dialect.POSTGRESQL
                        ? "BYTEA"
                        : key ? "VARBINARY(" + KEY_LENGTH + ")" : mariaDb ? "LONGBLOB" : "BLOB";
        };
    }

    private String quote(String name) throws SQLException {
        return table.quote(Tables.folded(connection.getMetaData(), name));
    }
}
