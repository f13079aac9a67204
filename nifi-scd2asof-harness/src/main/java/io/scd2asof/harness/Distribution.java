package io.scd2asof.harness;

import io.scd2asof.testkit.Machine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The files that a NiFi is made of: its own libraries, and the NAR that this project built. */
public final class Distribution {
    private static final Path MODULE = Machine.projectRoot().resolve("nifi-scd2asof-harness");

    /** Holds the libraries, the logs and each running NiFi's home. */
    static final Path FOLDER = MODULE.resolve("target/nifi");

    private Distribution() {}

    /** The bundle's NAR, as last built. */
    public static Path nar() throws IOException {
        Path target = Machine.projectRoot().resolve("nifi-scd2asof-nar/target");
        return Stream.ofNullable(target.toFile().listFiles((folder, name) -> name.endsWith(".nar")))
                .flatMap(Stream::of)
                .max(Comparator.comparingLong(File::lastModified))
                .orElseThrow(() -> new IOException("There is no NAR in " + target + ": run mvn package"))
                .toPath();
    }

    /** NiFi's lib folder, laid out by Maven on first use and again when the poms that describe it change. */
    public static synchronized Path lib() throws IOException {
        Path build = MODULE.resolve("nifi");
        Path lib = FOLDER.resolve("lib");
        Path laidOutFrom = FOLDER.resolve("lib.poms");
        StringBuilder poms = new StringBuilder();
        for (String pom : List.of("pom.xml", "lib/pom.xml", "standard-nar/pom.xml")) {
            poms.append(Files.readString(build.resolve(pom)));
        }
        if (Files.notExists(laidOutFrom) || !Files.readString(laidOutFrom).contentEquals(poms)) {
            System.err.println("Laying out NiFi from Maven artifacts (once; about 200 MB)");
            Machine.delete(lib);
            Machine.run(build, List.of("mvn", "--batch-mode", "--quiet", "package"));
            Files.writeString(laidOutFrom, poms);
        }
        return lib;
    }
}
