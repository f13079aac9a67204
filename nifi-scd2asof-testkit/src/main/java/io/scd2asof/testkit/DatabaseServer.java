package io.scd2asof.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A database server run from the installed binaries, in a temporary folder and on a free loopback port. Where the
 * binaries are missing the calling test is skipped, or fails under {@code CI=true}. One that is not closed goes when the JVM does.
 */
public final class DatabaseServer implements AutoCloseable {
    private static final Map<Engine, DatabaseServer> SHARED = new EnumMap<>(Engine.class);

    private final Engine engine;
    private final boolean durable;
    private final Path folder;
    private final String password = UUID.randomUUID().toString();
    private final Launcher launcher;
    private @Nullable Process process;
    private int databases;

    private DatabaseServer(Engine engine, boolean durable) throws IOException {
        this.engine = engine;
        this.durable = durable;
        folder = Files.createTempDirectory("scd2-database-");
        int port = Machine.freePort();
        launcher = switch (engine) {
            case POSTGRESQL -> new PostgresLauncher(folder, port, password);
            case MARIADB -> new MariaDbLauncher(folder, port, password);
            case H2 -> new H2Launcher(folder, port, password);
        };
    }

    /** A server of the caller's own, which does not wait for the disk. */
    public static DatabaseServer start(Engine engine) {
        return start(engine, false);
    }

    /** A server with the engine's default durability, for timing. */
    public static DatabaseServer startDurable(Engine engine) {
        return start(engine, true);
    }

    /** This JVM's one server of that engine, which its users must neither stop nor close. */
    public static synchronized DatabaseServer shared(Engine engine) {
        return SHARED.computeIfAbsent(engine, DatabaseServer::start);
    }

    private static DatabaseServer start(Engine engine, boolean durable) {
        try {
            DatabaseServer server = new DatabaseServer(engine, durable);
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
            server.launcher.initialize();
            server.start();
            return server;
        } catch (IOException | SQLException e) {
            throw new IllegalStateException("Could not set up " + engine, e);
        }
    }

    /** Starts a stopped server again, on the same port and data. */
    public synchronized void start() {
        if (process != null) {
            return;
        }
        try {
            Process started = new ProcessBuilder(launcher.command(durable))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(log().toFile()))
                    .start();
            process = started;
            Await.until(engine + " to start", () -> !started.isAlive() || answers());
            if (!started.isAlive()) {
                throw new IllegalStateException(engine + " did not start:\n" + Files.readString(log()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Shuts the server down, cutting its connections. */
    public synchronized void stop() {
        Process running = process;
        if (running != null && running.isAlive()) {
            try {
                launcher.shutDown(running);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Await.until(engine + " to stop", () -> !running.isAlive());
        }
        process = null;
    }

    /** A new, empty database, whose user may do anything. */
    public synchronized Database createDatabase() {
        String name = "test" + ++databases;
        try {
            launcher.createDatabase(database(launcher.firstDatabase()), name);
        } catch (SQLException e) {
            throw new IllegalStateException("Could not create a database in " + engine, e);
        }
        return database(name);
    }

    @Override
    public synchronized void close() {
        stop();
        Machine.delete(folder);
    }

    private Database database(String name) {
        return new Database(engine, launcher.url(name), Launcher.USER, password);
    }

    private Path log() {
        return folder.resolve("server.log");
    }

    private boolean answers() {
        try (Connection connection = database(launcher.firstDatabase()).connect()) {
            return connection.isValid(0);
        } catch (SQLException notYet) {
            return false;
        }
    }
}
