package io.scd2asof.jdbc.load;

import io.scd2asof.change.Outcome;
import java.util.Map;
import java.util.SortedMap;

/**
 * What a load did.
 *
 * @param table the table's name as the database spells it
 * @param overwritten the keys whose overwritten columns were corrected
 * @param invalid the reason for each refused record, by its position in the input from 0
 */
public record LoadResult(
        String table, int records, Map<Outcome, Integer> counts, int overwritten, SortedMap<Integer, String> invalid) {}
