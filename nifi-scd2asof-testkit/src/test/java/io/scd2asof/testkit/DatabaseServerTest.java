package io.scd2asof.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DatabaseServerTest {
    @ParameterizedTest
    @EnumSource
    void keepsItsDataOverARestartThatCutsConnections(Engine engine) throws SQLException {
        try (DatabaseServer server = DatabaseServer.start(engine)) {
            Database database = server.createDatabase();
            database.execute("CREATE TABLE t (a VARCHAR(9), b INT)", "INSERT INTO t VALUES ('東京', NULL)");
            assertThatThrownBy(() -> server.createDatabase().query("SELECT * FROM t"))
                    .hasCauseInstanceOf(SQLException.class);

            Connection open = database.connect();
            server.stop();
            assertThat(open.isValid(5)).isFalse();
            assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);

            server.start();
            assertThat(database.query("SELECT * FROM t")).containsExactly(Arrays.asList("東京", null));
        }
    }
}
