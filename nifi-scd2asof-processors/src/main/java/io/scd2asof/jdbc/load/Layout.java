package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.jdbc.Table;
import io.scd2asof.jdbc.TableName;
import io.scd2asof.value.DataException;
import io.scd2asof.value.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings resolved against the table as it is now: the role of each of its columns. */
final class Layout {
    final LoadSettings settings;
    final Table table;
    /** The Where Clause as a condition. */
    final String scope;

    final List<TargetColumn> columns;
    final List<TargetColumn> keys;
    final TargetColumn validFrom;
    final @Nullable TargetColumn validTo;
    final @Nullable TargetColumn flag;
    final @Nullable TargetColumn surrogate;
    final @Nullable TargetColumn number;
    final List<TargetColumn> overwritten;
    final List<TargetColumn> tracked;
    /** Written to new versions where the input has them, and never compared. */
    final List<TargetColumn> riding;

    final TableClock clock;

    private final Map<TargetColumn, String> roles = new HashMap<>();

    /** @throws DataException if the settings do not fit the table */
    Layout(Connection connection, TableName name, LoadSettings settings) throws SQLException {
        this.settings = settings;
        table = Table.describe(connection, name);
        scope = Table.condition(settings.whereClause());
        columns = TargetColumn.of(connection, table);
        LoadSettings.Input input = settings.input();
        LoadSettings.Bookkeeping own = settings.bookkeeping();

        keys = claimAll(input.keys(), "Business Key Columns");
        validFrom = claim(own.validFrom(), "Valid From Column");
        validTo = claimIfNamed(own.validTo(), "Valid To Column");
        number = claimIfNamed(own.versionNumber(), "Version Number Column");
        overwritten = claimAll(input.overwritten(), "Overwrite Columns");
        List<TargetColumn> listed = claimAll(input.tracked(), "Tracked Columns");
        flag = claimIfNamed(own.currentFlag() != null ? own.currentFlag() : usualFlag(), "Current Flag Column");
        surrogate = claimIfNamed(own.surrogateKey() != null ? own.surrogateKey() : identity(), "Surrogate Key Column");

        List<TargetColumn> rest = columns.stream()
                .filter(column -> !roles.containsKey(column) && !column.identity() && !column.computed())
                .filter(column -> !isIgnored(column.name()))
                .toList();
        tracked = listed.isEmpty()
                ? rest.stream().filter(column -> !isTimeOrMarker(column)).toList()
                : listed;
        riding = rest.stream().filter(column -> !tracked.contains(column)).toList();
        if (number != null && !number.sql().type().isNumber()) {
            throw new DataException("The Version Number Column " + number + " must be of an integer type.");
        }
        clock = new TableClock(validFrom, validTo, table.dialect(), settings.times());
    }

    Dialect dialect() {
        return table.dialect();
    }

    String quote(TargetColumn column) {
        return table.quote(column.sql());
    }

    /** A condition that leaves out empty rows, which other tools write and which share their start with a real one. */
    String coversTime() {
        return validTo == null
                        || settings.times().versionEnd().isInclusive()
                        || !validTo.sql().type().isStamp()
                ? "1 = 1"
                : "(%1$s IS NULL OR %1$s <> %2$s)".formatted(quote(validTo), quote(validFrom));
    }

    boolean hasRole(TargetColumn column) {
        return roles.containsKey(column);
    }

    boolean isIgnored(String name) {
        return settings.input().ignored().stream().map(Names::loose).anyMatch(Names.loose(name)::equals);
    }

    @Nullable
    TargetColumn find(String name) {
        List<String> names = columns.stream().map(TargetColumn::name).toList();
        for (String candidate : columnNamesFor(name)) {
            int position = Names.find(candidate, names);
            if (position != Names.ABSENT) {
                return columns.get(position);
            }
        }
        return null;
    }

    /** The columns that an input's name may be kept in: {@code /customer/id} in {@code customer_id} or {@code id}. */
    static List<String> columnNamesFor(String name) {
        List<String> steps = Names.path(name);
        return Stream.of(String.join("_", steps), steps.getLast(), name)
                .distinct()
                .toList();
    }

    private @Nullable String usualFlag() {
        TargetColumn usual = find(LoadSettings.Bookkeeping.USUAL_FLAG);
        return usual == null || usual.computed() || roles.containsKey(usual) ? null : usual.name();
    }

    private @Nullable String identity() {
        return columns.stream()
                .filter(column -> column.identity() && !roles.containsKey(column))
                .map(TargetColumn::name)
                .findFirst()
                .orElse(null);
    }

    /** They differ from record to record, so tracking them would make every record a version. */
    private boolean isTimeOrMarker(TargetColumn column) {
        return Stream.of(settings.input().effectiveTime(), settings.input().deleteMarker())
                .anyMatch(name -> name != null && column.equals(find(name)));
    }

    private List<TargetColumn> claimAll(List<String> names, String property) {
        List<TargetColumn> claimed = new ArrayList<>();
        for (String name : names) {
            claimed.add(claim(name, property));
        }
        return claimed;
    }

    private @Nullable TargetColumn claimIfNamed(@Nullable String name, String property) {
        return name == null ? null : claim(name, property);
    }

    private TargetColumn claim(String name, String property) {
        TargetColumn column = find(name);
        if (column == null) {
            throw new DataException(Names.missing(name, table.columnNames(), "the table " + table.name())
                            .getMessage()
                    + " Check " + property + ".");
        }
        String other = roles.put(column, property);
        if (other != null) {
            throw new DataException(
                    "The column %s is named in %s and again in %s. A column has one role: take it out of one."
                            .formatted(column, other, property));
        }
        if (column.computed()) {
            throw new DataException("The database computes the column %s, so a load cannot write it. Take it out of %s."
                    .formatted(column, property));
        }
        return column;
    }
}
