package io.scd2asof.jdbc.load;

import io.scd2asof.change.Outcome;
import io.scd2asof.jdbc.Sql;
import io.scd2asof.jdbc.TableName;
import io.scd2asof.jdbc.Transaction;
import io.scd2asof.value.DataException;
import io.scd2asof.value.MemoryLease;
import io.scd2asof.value.Rows;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One load, from its input to its commit. */
public final class Loader {
    /** Runs last before the commit, so that a load whose refused records cannot be kept is not made either. */
    public interface BeforeCommit {
        void accept(Connection connection, LoadResult result) throws IOException, SQLException;
    }

    private final Connection connection;
    private final LoadSettings settings;
    private final LoadSource source;
    private final MemoryLease lease;
    private final Records records;
    private final List<LongSupplier> memoryUsers = new ArrayList<>();

    private @Nullable LoadResult committed;

    private Loader(Connection connection, LoadSettings settings, LoadSource source, MemoryLease lease) {
        this.connection = connection;
        this.settings = settings;
        this.source = source;
        this.lease = lease;
        records = new Records(settings.policies().routeInvalid());
        memoryUsers.add(records::sizeInBytes);
    }

    /**
     * Loads the records in one transaction, and closes the connection.
     *
     * @throws DataException if the input or the settings are at fault
     * @throws MemoryLease.Refusal if the load does not fit in memory
     */
    public static LoadResult load(
            Connection connection, LoadSettings settings, LoadSource source, BeforeCommit beforeCommit)
            throws SQLException, IOException {
        Loader loader = null;
        // Each query must see what the load before this one committed while this one waited for the lock.
        try (Transaction transaction = new Transaction(connection, Connection.TRANSACTION_READ_COMMITTED);
                MemoryLease lease = new MemoryLease(
                        "This load",
                        "Give NiFi a larger heap, or split the input. Snapshots can be split by Where Clause.")) {
            loader = new Loader(transaction.connection(), settings, source, lease);
            return loader.run(beforeCommit);
        } catch (SQLException e) {
            // The load stands even if the connection then fails while it is handed back.
            if (loader != null && loader.committed != null) {
                return loader.committed;
            }
            throw e;
        } catch (IOException e) {
            throw Sql.unlessSqlFault(e);
        }
    }

    private LoadResult run(BeforeCommit beforeCommit) throws SQLException, IOException {
        TableName name = TableName.find(connection, settings.table());
        if (name == null) {
            HistoryDdl ddl = missingTable();
            if (!ddl.learn(source)) {
                return finishWithNothing(ddl.table(), beforeCommit);
            }
            name = Tables.create(connection, ddl.table(), ddl.statements());
        }
        Layout layout = new Layout(connection, name, settings);
        Catalog.requireTransactions(connection, name, layout.dialect());
        ValueRows values = new ValueRows(connection, layout);
        memoryUsers.add(values::sizeInBytes);
        try (Rows rows = source.open(InputBinding.selection(settings.input()))) {
            new Stager(layout, records, values, rows).stage(source.literalTime(), this::checkMemory);
        }
        if (!records.hasGood()) {
            return finishWithNothing(name, beforeCommit);
        }
        if (settings.policies().closeOnAbsence() && records.earliest() != records.latest()) {
            throw new DataException(("With Close On Absence a FlowFile is a snapshot at one time, but its records are"
                            + " dated from %s to %s. Set Literal Effective Time to the time of the snapshot, or send each time apart.")
                    .formatted(layout.clock.text(records.earliest()), layout.clock.text(records.latest())));
        }
        Ledger ledger =
                settings.keepsLedger() ? new Ledger(connection, Tables.ledger(connection, layout), layout) : null;
        Sightings sightings = new Sightings(ledger, records, settings.policies().closeOnAbsence(), this::checkMemory);
        try (TableLock held = new TableLock(connection, layout.dialect(), name)) {
            LoadResult result = apply(layout, values, sightings);
            beforeCommit.accept(connection, result);
            connection.commit();
            committed = result;
            return result;
        }
    }

    private HistoryDdl missingTable() throws SQLException {
        if (!settings.createTable()) {
            throw missing(settings);
        }
        return new HistoryDdl(connection, settings);
    }

    static DataException missing(LoadSettings settings) {
        return new DataException(
                "There is no table " + DataException.quote(settings.table()) + " that this database user"
                        + " can see. Check Table Name, where a table in another schema is schema.table, or set Create Table to true.");
    }

    private LoadResult apply(Layout layout, ValueRows values, Sightings sightings) throws SQLException, IOException {
        StoredVersions stored = new StoredVersions(layout, records, values);
        EditWriter writer = new EditWriter(connection, layout, values, stored, this::checkMemory);
        VersionReader reader = new VersionReader(connection, layout, records, stored, this::checkMemory);
        Planner planner = new Planner(layout, records, values, stored, sightings, writer);
        memoryUsers.addAll(
                List.of(stored::sizeInBytes, sightings::sizeInBytes, writer::sizeInBytes, planner::sizeInBytes));

        reader.readRecent();
        boolean hadRows = reader.hasRows();
        sightings.open(hadRows);
        planner.triage();
        reader.readOlder(planner.needingOlder);
        sightings.recall(planner.unsettled);
        planner.decide(this::checkMemory);

        boolean scoped = settings.whereClause() != null && !writer.editedKeys.isEmpty();
        long expected = scoped ? reader.countRows(writer.editedKeys) + writer.rowsAdded() : 0;
        writer.write(connection);
        if (scoped && reader.countRows(writer.editedKeys) != expected) {
            throw new DataException(
                    "Rows that this load writes do not meet its Where Clause, so the next load would not"
                            + " see them. The input must have the columns that the clause tests, with this feed's values, and"
                            + " the clause must hold for every version, current or not.");
        }
        sightings.write(hadRows || writer.rowsAdded() > 0);
        return result(layout.table.name(), planner.counts(), planner.overwrittenKeys());
    }

    private LoadResult finishWithNothing(TableName table, BeforeCommit beforeCommit) throws IOException, SQLException {
        if (settings.policies().closeOnAbsence()) {
            String first = records.invalid.isEmpty()
                    ? ""
                    : " " + records.invalid.firstEntry().getValue();
            throw new DataException("The snapshot has no " + (first.isEmpty() ? "" : "good ")
                    + "records, and with Close On Absence it would close every key." + first);
        }
        LoadResult result = result(table, Map.of(), 0);
        beforeCommit.accept(connection, result);
        return result;
    }

    private LoadResult result(TableName table, Map<Outcome, Integer> decided, int overwritten) {
        Map<Outcome, Integer> counts = new EnumMap<>(Outcome.class);
        for (Outcome outcome : Outcome.values()) {
            counts.put(outcome, decided.getOrDefault(outcome, 0));
        }
        counts.put(Outcome.INVALID, records.invalid.size());
        return new LoadResult(table.toString(), records.size(), counts, overwritten, records.invalid);
    }

    /** Twice what is held is leased, since any array may double in the next batch. */
    private void checkMemory() {
        lease.resize(memoryUsers.stream().mapToLong(LongSupplier::getAsLong).sum() * 2);
    }
}
