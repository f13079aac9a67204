package io.scd2asof.jdbc.load;

import io.scd2asof.change.Decisions;
import io.scd2asof.change.Edit;
import io.scd2asof.change.Incoming;
import io.scd2asof.change.Outcome;
import io.scd2asof.change.Reconciler;
import io.scd2asof.change.Rules;
import io.scd2asof.change.Sighting;
import io.scd2asof.change.Version;
import io.scd2asof.value.DataException;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides a load: settles the plainly unchanged keys where they lie, and puts the others through the core. */
@SuppressWarnings("EnumOrdinal") // Counted for every record, and the ordinal never leaves this class.
final class Planner implements Decisions {
    /** A snapshot may always close this many keys, so that a small table can turn over. */
    private static final int FEW_CLOSED = 10;

    private static final int BETWEEN_MEMORY_CHECKS = 4096;
    /** What the core holds for each record and version of the key in hand. */
    private static final int BYTES_PER_POINT = 120;

    /** The keys that need the core. */
    final BitSet unsettled = new BitSet();
    /** Those of them that need their older versions too. */
    final BitSet needingOlder = new BitSet();

    private final Layout layout;
    private final Records records;
    private final ValueRows values;
    private final StoredVersions stored;
    private final Sightings sightings;
    private final EditWriter writer;
    private final Rules rules;
    private final int[] counts = new int[Outcome.values().length];
    private final BitSet overwritten = new BitSet();
    /** The settled keys whose record is not at their version's start, and so must be remembered. */
    private final BitSet repeats = new BitSet();

    private int key;
    private int mostPoints;
    private boolean anyAccepted;
    private int closedByAbsence;

    Planner(
            Layout layout,
            Records records,
            ValueRows values,
            StoredVersions stored,
            Sightings sightings,
            EditWriter writer) {
        this.layout = layout;
        this.records = records;
        this.values = values;
        this.stored = stored;
        this.sightings = sightings;
        this.writer = writer;
        LoadSettings.Policies policies = layout.settings.policies();
        rules = new Rules(policies.restate(), policies.splice(), layout.clock.firstStart);
    }

    /** Sorts the keys, once their recent versions are read. */
    void triage() {
        boolean olderMatter = rules.firstStart().isPresent() || layout.number != null || !layout.overwritten.isEmpty();
        for (int id = 0; id < records.keys.size(); id++) {
            boolean onlyBad = id < records.inputKeys() && records.lastOf(id) == Records.NONE;
            if (onlyBad || settle(id)) {
                continue;
            }
            unsettled.set(id);
            if (olderMatter && !isSelfContained(id)) {
                needingOlder.set(id);
            }
        }
    }

    private boolean settle(int id) {
        int record = records.onlyOf(id);
        if (record == Records.NONE || records.isDelete(record)) {
            return false;
        }
        long time = records.time(record);
        int version = stored.inEffect(id, time);
        if (version == StoredVersions.NONE
                || !values.sameTracked(record, stored.valueRow(version))
                || !values.sameOverwritten(record, stored.valueRow(version))
                // It may be dated before the key's first record, which only the ledger knows.
                || (rules.isFirstStart(stored.start(version)) && sightings.hasAnyAfter(time))) {
            return false;
        }
        counts[Outcome.UNCHANGED.ordinal()]++;
        if (stored.start(version) != time) {
            repeats.set(id);
        }
        return true;
    }

    /** Whether the key's recent versions are all that the core needs. */
    private boolean isSelfContained(int id) {
        List<Incoming> incoming = incoming(id);
        int latest = stored.latestIfBegun(id, incoming.getFirst().time());
        return latest != StoredVersions.NONE
                && incoming.stream()
                        .allMatch(r -> r.kind() != Incoming.Kind.VALUES
                                || values.sameOverwritten(r.row(), stored.valueRow(latest)));
    }

    private List<Incoming> incoming(int id) {
        return id < records.inputKeys() ? records.of(id) : List.of(Incoming.absent(records.earliest()));
    }

    /** Decides the unsettled keys, once their older versions and their sightings are read. */
    void decide(Runnable checkMemory) {
        int checkedPoints = BETWEEN_MEMORY_CHECKS;
        for (key = 0; key < records.keys.size(); key++) {
            if (unsettled.get(key)) {
                mostPoints = Math.max(mostPoints, records.count(key) + stored.count(key));
                if (mostPoints > checkedPoints) {
                    checkedPoints = 2 * mostPoints;
                    checkMemory.run();
                }
                reconcile(incoming(key));
            } else if (repeats.get(key)) {
                sightings.repeat(key, records.time(records.lastOf(key)));
            } else if (records.lastOf(key) == Records.NONE) {
                sightings.skip(key);
            }
            if (key % BETWEEN_MEMORY_CHECKS == 0) {
                checkMemory.run();
            }
        }
        guardAbsence();
    }

    private void reconcile(List<Incoming> incoming) {
        anyAccepted = false;
        long from = incoming.getFirst().time();
        List<Version> versions = soundVersions(incoming, needingOlder.get(key) ? Long.MIN_VALUE : from);
        if (versions != null) {
            Reconciler.reconcile(rules, values, versions, sightings.of(key, from), incoming, this);
        }
        if (!anyAccepted && key < records.inputKeys()) {
            sightings.skip(key);
        }
    }

    /** Null, with the records refused, where the table's rows of the key cannot be built on. */
    private @Nullable List<Version> soundVersions(List<Incoming> incoming, long from) {
        String fault = "belongs to a reserved row, whose surrogate key is 0 or less and which loads never change";
        try {
            if (!stored.isReserved(key)) {
                return stored.of(key, from);
            }
        } catch (DataException e) {
            fault = String.valueOf(e.getMessage());
        }
        for (Incoming record : incoming) {
            refuse(record, fault);
        }
        return null;
    }

    private void guardAbsence() {
        if (closedByAbsence <= FEW_CLOSED) {
            return;
        }
        int current = 0;
        for (int id = 0; id < records.keys.size(); id++) {
            current += stored.inEffect(id, records.earliest()) == StoredVersions.NONE ? 0 : 1;
        }
        double most = layout.settings.policies().mostClosedFraction();
        if (closedByAbsence > most * current) {
            throw new DataException(("This snapshot lacks %d of the %d current keys, which is over the Maximum Closed"
                            + " Fraction, %s. It may be only part of one. If those keys are really gone, raise that property.")
                    .formatted(closedByAbsence, current, most));
        }
    }

    Map<Outcome, Integer> counts() {
        Map<Outcome, Integer> byOutcome = new EnumMap<>(Outcome.class);
        for (Outcome outcome : Outcome.values()) {
            byOutcome.put(outcome, counts[outcome.ordinal()]);
        }
        return byOutcome;
    }

    long sizeInBytes() {
        return (long) BYTES_PER_POINT * mostPoints;
    }

    int overwrittenKeys() {
        return overwritten.cardinality();
    }

    @Override
    public void accept(Incoming record, Outcome outcome) {
        anyAccepted = true;
        boolean absent = record.kind() == Incoming.Kind.ABSENT;
        if (!absent || outcome != Outcome.UNCHANGED) {
            counts[outcome.ordinal()]++;
            closedByAbsence += absent ? 1 : 0;
        }
    }

    @Override
    public void refuse(Incoming record, Refusal reason, long latest) {
        String time = layout.clock.text(record.time());
        refuse(
                record,
                switch (reason) {
                    case CONFLICTING_DUPLICATE ->
                        "has records with different values for the same time, " + time + ". Remove all but one, or"
                                + " set Same Time Strategy to Restate to keep the last";
                    case SAME_TIME ->
                        "was loaded before with something else for the same time, " + time + ". Date the change"
                                + " later, or set Same Time Strategy to Restate to correct the earlier load";
                    case LATE ->
                        "changes at " + time + ", but the table or its ledger already has a later record of it, at "
                                + layout.clock.text(latest) + ". To fit late changes in, set Late Change Strategy to"
                                + " Splice" + layout.clock.openEndHint(latest);
                });
    }

    private void refuse(Incoming record, String fault) {
        if (record.kind() == Incoming.Kind.ABSENT) {
            // There is no record to route.
            throw new DataException("The snapshot lacks " + records.describeKey(key) + ", which " + fault + ".");
        }
        records.refuse(record.row(), records.describeKey(key) + " " + fault);
    }

    @Override
    public void edit(Edit edit) {
        if (edit instanceof Edit.Overwrite) {
            overwritten.set(key);
        }
        writer.add(key, edit);
    }

    @Override
    public void remember(Sighting sighting) {
        sightings.remember(key, sighting.time(), sighting.kind());
    }

    @Override
    public void forget(Sighting sighting) {
        sightings.forget(key, sighting);
    }
}
