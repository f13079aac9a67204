package io.scd2asof.testing;

import io.scd2asof.testkit.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.reporting.InitializationException;
import org.apache.nifi.util.TestRunner;

/** Real connections to a test database, failing as NiFi's pool does. NiFi's own is published only inside its NAR. */
public final class TestPool extends AbstractControllerService implements DBCPService {
    private final Database database;
    private final List<Connection> handedOut = new ArrayList<>();

    public TestPool(Database database) {
        this.database = database;
    }

    /** Adds and enables a pool with the identifier "pool". */
    public static TestPool addTo(TestRunner runner, Database database) {
        TestPool pool = new TestPool(database);
        try {
            runner.addControllerService("pool", pool);
        } catch (InitializationException e) {
            throw new IllegalStateException(e);
        }
        runner.enableControllerService(pool);
        return pool;
    }

    @Override
    public synchronized Connection getConnection() {
        try {
            handedOut.add(database.connect());
            return handedOut.getLast();
        } catch (SQLException e) {
            throw new ProcessException(e);
        }
    }

    public synchronized int connectionsTaken() {
        return handedOut.size();
    }

    public synchronized int connectionsOpen() throws SQLException {
        int open = 0;
        for (Connection connection : handedOut) {
            open += connection.isClosed() ? 0 : 1;
        }
        return open;
    }
}
