package io.scd2asof.service;

import io.scd2asof.history.History;
import io.scd2asof.history.HistorySpec;
import io.scd2asof.jdbc.KeyedQuery;
import io.scd2asof.jdbc.Sql;
import io.scd2asof.jdbc.Table;
import io.scd2asof.jdbc.Transaction;
import io.scd2asof.value.BytesPool;
import io.scd2asof.value.Cells;
import io.scd2asof.value.DataException;
import io.scd2asof.value.MemoryLease;
import io.scd2asof.value.Rows;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.logging.ComponentLog;

/** Caches nothing: a snapshot is a database transaction, in which each batch's keys are fetched and indexed. */
final class KeysOnDemand implements Snapshots {
    private static final String NO_INDEX = "No index starts with a column of the business key, so each batch of facts"
            + " reads the whole table. Create one on the Business Key Columns.";

    private final TableSpec table;
    private final HistorySpec spec;
    private final CacheLimits limits;
    private final ComponentLog log;
    private volatile boolean toldOfIndex;

    KeysOnDemand(TableSpec table, HistorySpec spec, CacheLimits limits, ComponentLog log) {
        this.table = table;
        this.spec = spec;
        this.limits = limits;
        this.log = log;
    }

    @Override
    public void start() {}

    @Override
    public Snapshot snapshot(long seenAt, Duration patience) throws HistoryUnavailableException {
        Reading reading = begin();
        if (!reading.indexed && !toldOfIndex) {
            toldOfIndex = true;
            log.warn(NO_INDEX);
        }
        return new Snapshot(reading.outline, Instant.now(), reading, reading::close);
    }

    @Override
    public List<ConfigVerificationResult> inspect() throws HistoryUnavailableException {
        try (Reading reading = begin()) {
            return List.of(
                    Inspection.columns(reading.outline),
                    Inspection.step(
                            "Key index", reading.indexed, reading.indexed ? "Keys are looked up by index." : NO_INDEX),
                    Inspection.skipped(
                            "Audit",
                            "Keys On Demand never reads the whole history. To audit a part of it,"
                                    + " verify with Whole History and a Where Clause."));
        }
    }

    private Reading begin() throws HistoryUnavailableException {
        try {
            Transaction transaction = table.begin();
            try {
                return new Reading(transaction);
            } catch (IOException | SQLException | RuntimeException e) {
                try (transaction) {
                    throw e;
                }
            }
        } catch (IOException | SQLException | RuntimeException e) {
            throw unavailable(e);
        }
    }

    private HistoryUnavailableException unavailable(Exception cause) {
        return new HistoryUnavailableException(table.description(), spec, cause);
    }

    @Override
    public void close() {}

    private final class Reading implements Snapshot.Parts, AutoCloseable {
        private final Transaction transaction;
        private final MemoryLease lease = limits.newLease();
        private final KeyedQuery query;
        private final boolean indexed;
        private final History outline;

        Reading(Transaction transaction) throws IOException, SQLException {
            this.transaction = transaction;
            Connection connection = transaction.connection();
            Table described = Table.requireForReading(connection, table.name());
            limits.requireRows(limits.allowEmpty() || hasRows(connection, described));
            query = new KeyedQuery(
                    described,
                    spec.keyColumns().stream().map(described::column).toList(),
                    described.select(spec.selection()),
                    table.condition(),
                    spec.zone());
            indexed = query.isIndexed(connection);
            outline = read(new BytesPool());
        }

        private boolean hasRows(Connection connection, Table described) throws SQLException {
            String query = "SELECT 1 FROM " + described.name().sql() + " WHERE " + table.condition();
            return !Sql.values(connection, query, 1).isEmpty();
        }

        @Override
        public History covering(Cells keys, int rows) throws HistoryUnavailableException {
            BytesPool distinct = new BytesPool();
            distinct.internAll(keys, rows, new int[rows], 0);
            try {
                return read(distinct);
            } catch (IOException | SQLException | DataException | MemoryLease.Refusal e) {
                if (e.getCause() instanceof SQLException refusal
                        && String.valueOf(refusal.getSQLState()).startsWith("22")) {
                    // A data exception: no retry would help, and the FlowFiles behind this one must not wait for ever.
                    throw new DataException(
                            "The database cannot look up one of the facts' keys. " + Failures.describe(e), e);
                }
                throw unavailable(e);
            }
        }

        private History read(BytesPool keys) throws IOException, SQLException {
            try (Rows rows = query.fetch(transaction.connection(), keys)) {
                return History.readPart(spec, rows, (leastFinalBytes, workingBytes) -> {
                    limits.requireFits(leastFinalBytes);
                    lease.resize(workingBytes);
                });
            }
        }

        @Override
        public void close() {
            lease.close();
            try {
                transaction.close();
            } catch (SQLException e) {
                log.debug("A read-only transaction did not end cleanly: {}", Failures.describe(e));
            }
        }
    }
}
