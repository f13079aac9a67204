/** What a format does: it finds cells in rows, and writes those rows out again with columns added. */
@NullMarked
package io.scd2asof.format;

import org.jspecify.annotations.NullMarked;
