/** The two processors: they adapt NiFi sessions and properties to the packages below. */
@NullMarked
package io.scd2asof.processor;

import org.jspecify.annotations.NullMarked;
