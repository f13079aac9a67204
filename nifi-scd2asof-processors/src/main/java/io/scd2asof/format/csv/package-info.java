/** RFC 4180 CSV, scanned as bytes so that each row can be written out as it came. */
@NullMarked
package io.scd2asof.format.csv;

import org.jspecify.annotations.NullMarked;
