/** The history services, and the properties that they share with the processors. */
@NullMarked
package io.scd2asof.service;

import org.jspecify.annotations.NullMarked;
