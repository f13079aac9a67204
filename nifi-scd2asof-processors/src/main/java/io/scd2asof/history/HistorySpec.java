package io.scd2asof.history;

import io.scd2asof.time.TimeFormat;
import io.scd2asof.value.Selection;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to read a history: its columns' roles, by the names that the user typed, and what its times mean.
 *
 * @param validTo null exactly when versions end at the next one's start
 * @param currentValue what the flag holds in current versions; if null, any usual spelling of true
 * @param cachedColumns besides those with a role; if empty, all
 */
public record HistorySpec(
        List<String> keyColumns,
        String validFrom,
        @Nullable String validTo,
        VersionEnd versionEnd,
        Overlaps overlaps,
        @Nullable String tieBreak,
        @Nullable String currentFlag,
        @Nullable String currentValue,
        List<String> cachedColumns,
        TimeFormat timeFormat,
        ZoneId zone) {

    /** Which of several versions in effect at once a fact gets. */
    public enum Overlaps {
        /** None, unless they agree. */
        FAIL,
        /** The one that started last, and then the greatest tie-breaker. */
        LATEST_START_WINS,
        /** The same and then the last row, for a file, whose rows have an order. */
        LATEST_START_THEN_LAST_ROW
    }

    public Selection selection() {
        List<String> roles = Stream.concat(keyColumns.stream(), Stream.of(validFrom, validTo, tieBreak, currentFlag))
                .filter(Objects::nonNull)
                .toList();
        return new Selection(roles, cachedColumns, cachedColumns.isEmpty());
    }
}
