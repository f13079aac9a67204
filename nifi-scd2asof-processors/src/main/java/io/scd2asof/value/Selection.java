package io.scd2asof.value;

import java.util.List;
import java.util.stream.Stream;

/**
 * The columns to read, by the names that the user typed. Each must be present.
 *
 * @param roles keys and times, around which spaces in unquoted CSV do not count
 * @param values other columns
 * @param rest whether every other top-level column is read too
 */
public record Selection(List<String> roles, List<String> values, boolean rest) {
    public List<String> names() {
        return Stream.concat(roles.stream(), values.stream()).distinct().toList();
    }
}
