package io.scd2asof.harness.demo;

import io.scd2asof.harness.Flow;
import io.scd2asof.harness.FlowFile;
import io.scd2asof.harness.NiFi;
import io.scd2asof.harness.NiFiSettings;
import io.scd2asof.harness.Processor;
import io.scd2asof.harness.Service;
import io.scd2asof.testkit.Await;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Starts a NiFi, runs one join in it and prints the rows. */
@Command(
        name = "bin/demo",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 110,
        description =
                "Joins facts to a history in a real NiFi, on loopback, and prints the rows. Without files it joins examples/founding, with the history in an embedded database.",
        footer =
                "%nExample:%n  bin/demo --history examples/founding/history.csv --facts examples/founding/facts.csv \\%n    --key customer_id --as-of txn_date --carry region")
public final class Demo implements Callable<Integer> {
    private static final String COUNT = "scd2.count.";

    @Option(names = "--stay", description = "Leave NiFi running and print the canvas's address")
    private boolean stay;

    @Option(names = "--heap", paramLabel = "SIZE", description = "NiFi's heap (default: 2g)")
    private String heap = "2g";

    @SuppressWarnings("UnusedVariable") // picocli reads it.
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help")
    private boolean help;

    @ArgGroup(exclusive = false, heading = "%nYour own files:%n")
    private @Nullable OwnFiles ownFiles;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Demo())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((problem, command, parsed) -> {
                    System.err.println(Objects.requireNonNullElse(problem.getMessage(), problem.toString()));
                    return 1;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Scenario scenario = ownFiles == null ? new FoundingExample() : ownFiles;
        System.err.println("Starting NiFi");
        try (NiFi nifi = NiFi.start(NiFiSettings.defaults().heap(heap).quickStart())) {
            boolean joined = join(scenario, nifi.root());
            if (stay) {
                System.err.println("The canvas is at " + nifi.canvas() + " until you press Ctrl-C");
                nifi.awaitExit();
            }
            return joined ? 0 : 1;
        }
    }

    private static boolean join(Scenario scenario, Flow flow) throws IOException {
        Service history = scenario.history(flow).enable();
        Processor join = flow.processor("JoinSCD2AsOf", Map.of("History Service", history));
        join.inlet().send(scenario.facts());
        join.set(scenario.joinProperties());
        join.start();
        // While the history cannot be read the FlowFile waits, and only a bulletin tells.
        Await.until(
                Duration.ofDays(1),
                () -> "the join",
                () -> join.hasOutput() || !join.errors().isEmpty());
        if (!join.hasOutput()) {
            System.err.println(join.errors().getFirst());
            return false;
        }
        history.bulletins().forEach(System.err::println);
        // Routing Strategy may have split the rows in two.
        List<FlowFile> results = join.flowFiles();
        for (FlowFile result : results) {
            if (!print(result)) {
                return false;
            }
        }
        return true;
    }

    private static boolean print(FlowFile result) throws IOException {
        Map<String, String> attributes = new TreeMap<>(result.attributes());
        if (result.relationship().equals("failure")) {
            System.err.println("The join failed: " + attributes.get("scd2.error"));
            return false;
        }
        try (InputStream rows = result.open()) {
            rows.transferTo(System.out);
            System.out.flush();
        }
        attributes.forEach((name, count) -> {
            if (name.startsWith(COUNT) && !count.equals("0")) {
                System.err.println(name.substring(COUNT.length()) + ": " + count);
            }
        });
        return true;
    }
}
