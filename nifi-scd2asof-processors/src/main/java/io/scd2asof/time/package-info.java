/** Points in time as microseconds in a {@code long}: parsing, zones and open ends. Depends on the JDK alone. */
@NullMarked
package io.scd2asof.time;

import org.jspecify.annotations.NullMarked;
