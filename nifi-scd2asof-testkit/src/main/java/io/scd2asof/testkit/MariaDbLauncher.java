package io.scd2asof.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

record MariaDbLauncher(Path folder, int port, String password) implements Launcher {
    @Override
    public void initialize() throws IOException {
        Files.writeString(
                folder.resolve("user.sql"),
                "GRANT ALL ON *.* TO '%s'@'%s' IDENTIFIED BY '%s' WITH GRANT OPTION;\n"
                        .formatted(USER, Machine.LOOPBACK, password));
        Machine.run(folder, program("mariadb-install-db", "--skip-test-db", "--innodb-flush-log-at-trx-commit=0"));
    }

    @Override
    public List<String> command(boolean durable) {
        List<String> command = program(
                "mariadbd",
                "--bind-address=" + Machine.LOOPBACK,
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--init-file=" + folder.resolve("user.sql"),
                "--character-set-server=utf8mb4");
        if (!durable) {
            command.addAll(List.of("--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=0", "--debug-no-sync"));
        }
        return command;
    }

    @Override
    public String firstDatabase() {
        return "mysql";
    }

    @Override
    public String url(String database) {
        return "jdbc:mariadb://%s:%d/%s".formatted(Machine.LOOPBACK, port, database);
    }

    private List<String> program(String name, String... arguments) {
        // Its own temporary folder: a starting server deletes the temporary tables that it finds there.
        List<String> command = new ArrayList<>(List.of(
                Machine.program(name, "mariadb-server").toString(),
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--tmpdir=" + folder,
                "--skip-name-resolve"));
        if (Machine.isRoot()) {
            command.add("--user=root");
        }
        command.addAll(List.of(arguments));
        return command;
    }
}
