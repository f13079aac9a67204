/**
 * Runs a real NiFi with the built NAR, on loopback, and drives it over REST. Start at {@link io.scd2asof.harness.NiFi}:
 *
 * <pre>{@code
 * try (Flow flow = NiFi.shared().flow("example")) {
 *     Service history = flow.service("FileSCD2HistoryService", Map.of(...)).enable();
 *     Processor join = flow.processor("JoinSCD2AsOf", Map.of("History Service", history, ...));
 *     String rows = join.process(facts).in("success").text();
 * }
 * }</pre>
 *
 * Types, properties and values go by the names that the canvas shows. Each call returns once NiFi has done the work.
 */
@NullMarked
package io.scd2asof.harness;

import org.jspecify.annotations.NullMarked;
