/**
 * The command behind {@code bin/benchmark}. {@link io.scd2asof.harness.benchmark.Case} lists what is timed.
 *
 * <p>Every figure is one side of a comparison made in the same run, because only ratios carry over to another machine.
 * A join counts only if its output has the answer that the workload's generator knows. Components in NiFi are timed by
 * NiFi's own task time, with default settings, unless a row says wall clock.
 */
@NullMarked
package io.scd2asof.harness.benchmark;

import org.jspecify.annotations.NullMarked;
