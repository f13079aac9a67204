package io.scd2asof.harness;

import static io.scd2asof.testkit.Machine.LOOPBACK;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.scd2asof.testkit.Await;
import io.scd2asof.testkit.Machine;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A NiFi in a JVM of its own. Closing it, or this JVM's exit, ends it and deletes all but its log. */
public final class NiFi implements AutoCloseable {
    private static @Nullable NiFi shared;

    private final NiFiSettings settings;
    private final Path home;
    private final Path log;
    private final int port = Machine.freePort();
    private final Rest rest = new Rest(URI.create("http://%s:%d/nifi-api/".formatted(LOOPBACK, port)));
    private volatile @Nullable Process process;

    private NiFi(NiFiSettings settings, Path home) throws IOException {
        this.settings = settings;
        this.home = home;
        log = Files.createDirectories(Distribution.FOLDER.resolve("logs")).resolve(home.getFileName() + ".log");
    }

    public static NiFi start(NiFiSettings settings) throws IOException {
        NiFi nifi = layOut(settings);
        nifi.start();
        return nifi;
    }

    /** The one NiFi of the tests that neither stop nor strain it. Its zone has daylight saving, to expose what leans on UTC. */
    public static synchronized NiFi shared() throws IOException {
        if (shared == null) {
            shared = start(NiFiSettings.defaults().quickStart().zone(ZoneId.of("America/New_York")));
        }
        return shared;
    }

    /** Starts a stopped NiFi again, on the same port and with its flow and FlowFiles. */
    public void start() throws IOException {
        launch();
        awaitReady();
    }

    /** Shuts down in good order. */
    public void stop() {
        Process running = running();
        running.destroy();
        Await.until("NiFi to stop", () -> !running.isAlive());
    }

    /** Ends the JVM at once, as a crash would. */
    public void kill() {
        Process running = process;
        if (running != null) {
            running.destroyForcibly().onExit().join();
        }
    }

    /** Returns when the JVM has ended. */
    public void awaitExit() throws InterruptedException {
        running().waitFor();
    }

    @Override
    public synchronized void close() {
        kill();
        Machine.delete(home);
    }

    /** Copies the NAR into {@code extensions}, as a user does. */
    public void installBundle() throws IOException {
        Path nar = Distribution.nar();
        Files.copy(nar, home.resolve("extensions").resolve(nar.getFileName()));
    }

    /** The top of the canvas. */
    public Flow root() {
        return Flow.root(List.of(this));
    }

    /** A new process group. */
    public Flow flow(String name) {
        return root().group(name);
    }

    public Rest rest() {
        return rest;
    }

    public URI canvas() {
        return URI.create("http://%s:%d/nifi/".formatted(LOOPBACK, port));
    }

    /** The JVM's working directory. */
    public Path home() {
        return home;
    }

    /** All that it has logged, over restarts too. */
    public String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a diagnostic command in the JVM, such as {@code Thread.print}. */
    public String jcmd(String... command) throws IOException {
        List<String> line = new ArrayList<>(
                List.of(Machine.jdkTool("jcmd"), Long.toString(running().pid())));
        line.addAll(List.of(command));
        return Machine.run(home, line);
    }

    /** The bytes of all objects that survive a full garbage collection. */
    public long liveHeap() throws IOException {
        String histogram = jcmd("GC.class_histogram").strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }

    static NiFi layOut(NiFiSettings settings) throws IOException {
        Path lib = Distribution.lib();
        NiFi nifi = new NiFi(settings, Files.createTempDirectory(Distribution.FOLDER, "nifi-"));
        Runtime.getRuntime().addShutdownHook(new Thread(nifi::close));
        nifi.configure(lib);
        Files.createDirectory(nifi.home.resolve("extensions"));
        if (settings.withBundle()) {
            nifi.installBundle();
        }
        return nifi;
    }

    void launch() throws IOException {
        List<String> command = new ArrayList<>(List.of(Machine.jdkTool("java")));
        command.addAll(settings.jvmFlags());
        command.addAll(List.of(
                "-Dnifi.properties.file.path=conf/nifi.properties",
                "-Dorg.apache.nifi.management.server.address=%s:%d".formatted(LOOPBACK, Machine.freePort()),
                // Native libraries are unpacked there, and a killed JVM leaves them behind.
                "-Djava.io.tmpdir=" + Files.createDirectories(home.resolve("tmp")),
                "-cp",
                "conf" + File.pathSeparator + Distribution.lib() + File.separator + "*",
                "org.apache.nifi.NiFi"));
        process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()))
                .start();
    }

    void awaitReady() throws IOException {
        Process running = running();
        Await.until("NiFi to start: see " + log, () -> !running.isAlive() || rest.answers("process-groups/root"));
        if (!running.isAlive()) {
            throw new IOException("NiFi did not start: see " + log);
        }
    }

    private void configure(Path lib) throws IOException {
        Path conf = Files.createDirectory(home.resolve("conf"));
        Properties properties = new Properties();
        try (InputStream common = resource("nifi.properties");
                InputStream logback = resource("logback.xml");
                InputStream state = resource("state-management.xml");
                OutputStream out = Files.newOutputStream(conf.resolve("nifi.properties"))) {
            properties.load(common);
            properties.setProperty("nifi.web.http.port", Integer.toString(port));
            properties.setProperty("nifi.nar.library.directory", lib.toString());
            properties.setProperty("nifi.sensitive.props.key", UUID.randomUUID().toString());
            properties.putAll(settings.properties());
            properties.store(out, null);
            Files.copy(logback, conf.resolve("logback.xml"));
            Files.writeString(
                    conf.resolve("state-management.xml"),
                    new String(state.readAllBytes(), UTF_8)
                            .replace("@ZOOKEEPER@", properties.getProperty("nifi.zookeeper.connect.string", "")));
        }
    }

    private Process running() {
        return Objects.requireNonNull(process, "NiFi has not been started");
    }

    private static InputStream resource(String name) {
        return Objects.requireNonNull(NiFi.class.getResourceAsStream(name), name);
    }
}
