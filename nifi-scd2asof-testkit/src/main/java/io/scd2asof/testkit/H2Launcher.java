package io.scd2asof.testkit;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.h2.tools.Server;

/** H2 in a JVM of its own, so that it stops and starts as the others do. */
record H2Launcher(Path folder, int port, String password) implements Launcher {
    @Override
    public void initialize() throws SQLException {
        createFile(firstDatabase());
    }

    @Override
    public List<String> command(boolean durable) {
        return List.of(
                Machine.jdkTool("java"),
                "-XX:+UseSerialGC",
                "-Dh2.bindAddress=" + Machine.LOOPBACK,
                "-cp",
                Machine.jarOf(Server.class).toString(),
                Server.class.getName(),
                "-tcp",
                "-tcpPort",
                Integer.toString(port),
                "-baseDir",
                folder.toString());
    }

    @Override
    public String firstDatabase() {
        return "first";
    }

    @Override
    public void createDatabase(Database first, String name) throws SQLException {
        createFile(name);
    }

    @Override
    public String url(String database) {
        return "jdbc:h2:tcp://%s:%d/%s;DB_CLOSE_DELAY=-1".formatted(Machine.LOOPBACK, port, database);
    }

    /** The server does not let its clients create databases. */
    private void createFile(String database) throws SQLException {
        DriverManager.getConnection("jdbc:h2:" + folder.resolve(database), USER, password)
                .close();
    }
}
