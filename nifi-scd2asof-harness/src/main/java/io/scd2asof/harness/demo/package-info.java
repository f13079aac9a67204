/** The command behind {@code bin/demo}. Standard output holds the joined rows and nothing else. */
@NullMarked
package io.scd2asof.harness.demo;

import org.jspecify.annotations.NullMarked;
