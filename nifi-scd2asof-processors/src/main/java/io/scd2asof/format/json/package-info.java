/** JSON objects, in an array or one after another, each written out as it came with members added at its end. */
@NullMarked
package io.scd2asof.format.json;

import org.jspecify.annotations.NullMarked;
