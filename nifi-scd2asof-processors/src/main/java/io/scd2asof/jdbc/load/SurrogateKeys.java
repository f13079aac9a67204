package io.scd2asof.jdbc.load;

import io.scd2asof.jdbc.Sql;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType.Kind;
import io.scd2asof.value.DataException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Surrogate keys for a table that does not fill its own: the next numbers, under the table's lock, or random UUIDs. */
final class SurrogateKeys {
    private static final int UUID_LENGTH = 36;

    private final @Nullable TargetColumn column;
    private long last;

    SurrogateKeys(Connection connection, Layout layout) throws SQLException {
        column = layout.surrogate == null || layout.surrogate.hasDefault() ? null : layout.surrogate;
        if (column == null) {
            return;
        }
        if (column.sql().type().isNumber()) {
            String greatest = Sql.first(
                    connection,
                    "SELECT MAX(" + layout.quote(column) + ") FROM "
                            + layout.table.name().sql());
            last = greatest == null ? 0 : Math.max(0, new BigDecimal(greatest).longValue());
        } else if (column.kind() != Kind.UUID
                && (column.kind() != Kind.TEXT || column.sql().precision() < UUID_LENGTH)) {
            throw new DataException(("The Surrogate Key Column %s has no default, and holds neither a number nor a UUID"
                            + " of 36 characters. Give it a default in the table, or another type.")
                    .formatted(column));
        }
    }

    /** The column to write, or null where there is none or the database fills it. */
    @Nullable
    TargetColumn column() {
        return column;
    }

    void addNext(Cells cells) {
        if (cells.type().isNumber()) {
            cells.addNumber(++last);
        } else {
            cells.add(UUID.randomUUID().toString());
        }
    }
}
