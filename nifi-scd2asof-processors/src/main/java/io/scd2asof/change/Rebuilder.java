package io.scd2asof.change;

import io.scd2asof.change.Timeline.Point;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a timeline into runs of equal values, and gives the edits that turn the key's rows into those runs and the
 * sightings that the rows then do not show. A row stays with the run that holds the point which opened it, so its
 * surrogate key keeps its meaning, and two rows are never merged.
 */
final class Rebuilder {
    private static final class Run {
        final Point opener;
        long start;
        long end = Version.OPEN;

        @Nullable
        Version version;

        Run(Point opener) {
            this.opener = opener;
            start = opener.time;
        }
    }

    private final Rules rules;
    private final Comparison comparison;
    private final List<Version> versions;
    private final Decisions decisions;
    private final List<Run> runs = new ArrayList<>();

    Rebuilder(Rules rules, Comparison comparison, List<Version> versions, Decisions decisions) {
        this.rules = rules;
        this.comparison = comparison;
        this.versions = versions;
        this.decisions = decisions;
    }

    /** New rows take their overwritten values from {@code newestRow}, and if {@code overwrite}, so do the others. */
    void rebuild(Timeline timeline, int newestRow, boolean overwrite) {
        Run open = null;
        for (Point point : timeline.points.values()) {
            Run next = runAt(point, open);
            if (open != null && next != open) {
                open.end = point.time;
            }
            account(point, next != open, next != null && next.start < next.opener.time && next != open);
            open = next;
        }
        List<Edit> renumbered = new ArrayList<>();
        long firstNumber =
                versions.isEmpty() ? Version.NO_NUMBER : versions.getFirst().number();
        long number = firstNumber == Version.NO_NUMBER ? 0 : firstNumber - 1;
        for (Run run : runs) {
            Version version = run.version;
            number = Math.max(number + 1, version == null ? 0 : version.number());
            if (version == null) {
                decisions.edit(new Edit.Insert(run.opener.values, newestRow, run.start, run.end, number));
                continue;
            }
            if (version.number() != number && version.number() != Version.NO_NUMBER) {
                renumbered.add(new Edit.Renumber(version, number));
            }
            if (overwrite && !comparison.sameOverwritten(version.row(), newestRow)) {
                decisions.edit(new Edit.Overwrite(version, newestRow));
            }
            fit(version, run);
        }
        // Numbers only grow, so the highest must move first.
        renumbered.reversed().forEach(decisions::edit);
    }

    /** The run that holds the point, given the one that held the point before it. */
    private @Nullable Run runAt(Point point, @Nullable Run open) {
        Version version = point.version;
        if (point.values == Timeline.GONE) {
            if (version != null) {
                decisions.edit(new Edit.Remove(version));
            }
            return null;
        }
        Run run = open;
        if (run == null
                || (version != null && run.version != null)
                || !comparison.sameTracked(run.opener.values, point.values)) {
            run = new Run(point);
            if (runs.isEmpty() && startsAtFirstStart(point)) {
                run.start = Math.min(point.time, rules.firstStart().getAsLong());
            }
            runs.add(run);
        }
        if (version != null) {
            run.version = version;
        }
        return run;
    }

    /** A first version that the table already has at a time of its own is left there. */
    private boolean startsAtFirstStart(Point first) {
        return rules.firstStart().isPresent()
                && (versions.isEmpty()
                        || rules.isFirstStart(versions.getFirst().start())
                        || first.time < versions.getFirst().start());
    }

    /** Sees to it that the ledger has the point if the table will not show it. */
    private void account(Point point, boolean bound, boolean first) {
        if (first != point.first) {
            Sighting sighting = new Sighting(point.time, Sighting.Kind.FIRST);
            if (first) {
                decisions.remember(sighting);
            } else {
                decisions.forget(sighting);
            }
        }
        if (!bound && !point.remembered) {
            boolean gone = point.values == Timeline.GONE;
            decisions.remember(new Sighting(point.time, gone ? Sighting.Kind.GONE : Sighting.Kind.SEEN));
        }
    }

    private void fit(Version version, Run run) {
        if (run.opener.incoming || !comparison.sameTracked(version.row(), run.opener.values)) {
            decisions.edit(new Edit.Rewrite(version, run.opener.values));
        }
        if (run.start == version.start() && run.end < version.end()) {
            decisions.edit(new Edit.Close(version, run.end));
        } else if (run.start != version.start() || run.end != version.end()) {
            decisions.edit(new Edit.Move(version, run.start, run.end));
        }
    }
}
