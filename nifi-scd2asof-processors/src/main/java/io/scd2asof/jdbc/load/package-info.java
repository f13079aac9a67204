/**
 * Runs a load against a database. Start at {@link io.scd2asof.jdbc.load.Loader}.
 *
 * <p>The input is staged as the table would store it. Then, under the table's lock, the versions that it can affect
 * are read into the same flat cells. Most keys are found unchanged there, by their bytes; only the rest become objects
 * for {@link io.scd2asof.change.Reconciler}, whose edits are written in bulk.
 */
@NullMarked
package io.scd2asof.jdbc.load;

import org.jspecify.annotations.NullMarked;
