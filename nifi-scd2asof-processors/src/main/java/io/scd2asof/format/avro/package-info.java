/** Avro container files. A record is its fields end to end, so each is written out as it came with fields appended. */
@NullMarked
package io.scd2asof.format.avro;

import org.jspecify.annotations.NullMarked;
