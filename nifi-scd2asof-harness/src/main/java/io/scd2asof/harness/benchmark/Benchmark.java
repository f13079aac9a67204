package io.scd2asof.harness.benchmark;

import static java.util.stream.Collectors.joining;

import io.scd2asof.testkit.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the chosen cases and reports them. It fails on a wrong answer or a broken case, never on a missed target. */
@Command(
        name = "bin/benchmark",
        sortOptions = false,
        usageHelpWidth = 110,
        description =
                "Times the bundle in a real NiFi beside its rivals, checks the answers, and prints the ratios as a Markdown table.")
public final class Benchmark implements Callable<Integer> {
    private static final Path FOLDER = Machine.projectRoot().resolve("nifi-scd2asof-harness/target/benchmark");

    @Parameters(
            paramLabel = "CASE",
            description = "Cases or groups from the list below, or all (default: rivals shapes)")
    private List<String> selection = List.of("rivals", "shapes");

    @Option(
            names = "--scale",
            description = "Multiplies the data's size, up to 2; try 0.02 for a quick check (default: 1)")
    private double scale = 1;

    @Option(names = "--rounds", description = "The least number of rounds, of which the best counts (default: 3)")
    private int rounds = 3;

    @Option(
            names = "--jfr",
            description = "Record the product's part of each case in nifi-scd2asof-harness/target/benchmark/CASE.jfr")
    private boolean profiling;

    @Option(
            names = "--out",
            paramLabel = "FOLDER",
            description = "Where benchmark.md and benchmark.svg go (default: beside the recordings)")
    private Path out = FOLDER;

    @SuppressWarnings("UnusedVariable") // picocli reads it.
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help")
    private boolean help;

    public static void main(String[] arguments) {
        CommandLine command = new CommandLine(new Benchmark());
        command.getCommandSpec()
                .usageMessage()
                .footer(Stream.of(Case.Group.values()).map(Benchmark::listing).toArray(String[]::new));
        System.exit(command.execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        for (String word : selection) {
            if (Case.all().stream().noneMatch(each -> each.isSelectedBy(word))) {
                return refuse("There is no case or group named " + word);
            }
        }
        // Past twice the size, the one key with a version a day would reach the year 9000.
        if (!(scale > 0 && scale <= 2) || rounds < 1) {
            return refuse("The scale must be above 0 and at most 2, and the rounds at least 1");
        }
        try (Bench bench = new Bench(Files.createDirectories(FOLDER), scale, rounds, profiling)) {
            return run(
                    bench,
                    Case.all().stream()
                            .filter(each -> selection.stream().anyMatch(each::isSelectedBy))
                            .toList());
        }
    }

    private int run(Bench bench, List<Case> cases) throws IOException {
        StringBuilder table = new StringBuilder(
                "| Path | This bundle | Against | Its figure | Ratio | Target | |\n|---|--:|---|--:|--:|---|---|\n");
        System.out.print(table);
        List<Comparison> charted = new ArrayList<>();
        int broken = 0;
        for (Case each : cases) {
            String rows;
            try {
                List<Comparison> comparisons = bench.run(each);
                rows = comparisons.stream().map(Benchmark::row).collect(joining());
                if (each.group() == Case.Group.RIVALS) {
                    charted.add(comparisons.getFirst());
                }
            } catch (Exception problem) {
                System.err.println(each.name() + " failed: " + problem);
                rows = "| " + each.name() + " | | | | | | FAILED |\n";
                broken++;
            }
            System.out.print(rows);
            table.append(rows);
        }
        System.out.print(conditions());
        Files.writeString(Files.createDirectories(out).resolve("benchmark.md"), table + conditions());
        Files.writeString(out.resolve("benchmark.svg"), Chart.draw(charted));
        System.err.println("Wrote benchmark.md and benchmark.svg in " + out);
        return broken == 0 ? 0 : 1;
    }

    private String conditions() {
        return "\nScale %s, best of %d or more rounds, %d cores (%s), Java %s. MB/s counts the bytes read and written.\n"
                .formatted(
                        scale,
                        rounds,
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.arch"),
                        System.getProperty("java.version"));
    }

    private static String row(Comparison each) {
        return Stream.of(
                        each.path(),
                        each.unit().format(each.product()),
                        each.rivalName(),
                        each.unit().format(each.rival()),
                        each.ratioText(),
                        each.targetText(),
                        each.verdict())
                .collect(joining(" | ", "| ", " |\n"));
    }

    private static String listing(Case.Group group) {
        return Case.all().stream()
                .filter(each -> each.group() == group)
                .map(Case::name)
                .collect(joining(" ", "%n" + Case.spelled(group) + ": ", ""));
    }

    private static int refuse(String reason) {
        System.err.println(reason + ": see bin/benchmark --help");
        return CommandLine.ExitCode.USAGE;
    }
}
