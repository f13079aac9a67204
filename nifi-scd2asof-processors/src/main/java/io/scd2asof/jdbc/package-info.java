/** Tables over JDBC. Values are bound; identifiers are looked up in the database and quoted. */
@NullMarked
package io.scd2asof.jdbc;

import org.jspecify.annotations.NullMarked;
