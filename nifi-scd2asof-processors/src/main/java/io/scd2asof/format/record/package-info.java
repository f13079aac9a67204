/** Any format for which NiFi has a Record Reader. Values are decoded and encoded again by the user's services. */
@NullMarked
package io.scd2asof.format.record;

import org.jspecify.annotations.NullMarked;
