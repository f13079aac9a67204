/**
 * The currency of the bundle: typed columns of cells, read a batch at a time. Every format and database is turned into
 * these, so that keys, times and the join are each written once. Depends on the JDK alone.
 */
@NullMarked
package io.scd2asof.value;

import org.jspecify.annotations.NullMarked;
