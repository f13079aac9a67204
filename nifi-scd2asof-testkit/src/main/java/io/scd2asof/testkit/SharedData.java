package io.scd2asof.testkit;

import java.nio.file.Files;
import java.nio.file.Path;

/** Public data sets with known answers, kept outside the project: in {@code SCD2_SHARED_DATA}, or else {@code ../shared/data}. */
public final class SharedData {
    private SharedData() {}

    /** A data set's folder or a file in it, such as {@code sp500-membership/facts.csv}. Without the data sets the calling test is skipped. */
    public static Path path(String name) {
        Path root = Machine.projectRoot()
                .resolve(System.getenv().getOrDefault("SCD2_SHARED_DATA", "../shared/data"))
                .normalize();
        if (!Files.isDirectory(root)) {
            throw Machine.skip("%s needs the data sets in %s, or in SCD2_SHARED_DATA".formatted(name, root));
        }
        return root.resolve(name);
    }
}
