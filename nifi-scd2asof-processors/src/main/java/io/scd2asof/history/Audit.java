package io.scd2asof.history;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What is odd in a history, counted while it is indexed, with a few examples of each kind. */
public final class Audit {
    private static final int EXAMPLES = 3;

    /** A kind of oddity, and what to do about it. */
    public enum Finding {
        OVERLAP(
                "versions that overlap an earlier one",
                "A fact inside versions that differ in a carried column is ambiguous. Correct the rows, add a missing"
                        + " column to Business Key Columns, or set Overlap Strategy to Latest Start Wins."),
        GAP(
                "gaps between versions",
                "A fact in a gap is a miss (in-gap), which is right for a key that was deleted and came back."),
        INVERTED(
                "versions that end before they start",
                "They match nothing. Correct the rows, or check Valid From Column and Valid To Column."),
        EMPTY(
                "versions that end as they start",
                "They match nothing. If they are meant to cover that day, set Version End to Inclusive."),
        NULL_KEY("rows with a null key", "They match nothing. Give them a key, or leave them out."),
        NULL_START(
                "rows with a null start",
                "They match nothing. For 'since always', give them an early date such as 1900-01-01."),
        FLAG(
                "current flags that disagree with the dates",
                "The join follows the dates. Correct the flags or the ends, or set Current Value.");

        private final String subject;
        private final String advice;

        Finding(String subject, String advice) {
            this.subject = subject;
            this.advice = advice;
        }

        public String subject() {
            return subject;
        }
    }

    private final int[] counts = new int[Finding.values().length];
    private final Map<Finding, List<String>> examples = new EnumMap<>(Finding.class);
    private final boolean overlapsAreSettled;
    private int gapsOfOneTick;

    Audit(HistorySpec spec) {
        overlapsAreSettled = spec.overlaps() != HistorySpec.Overlaps.FAIL;
    }

    @SuppressWarnings("EnumOrdinal") // Counting is on the loading path, and the ordinal never leaves this class.
    void note(Finding finding, Supplier<String> example) {
        if (counts[finding.ordinal()]++ < EXAMPLES) {
            examples.computeIfAbsent(finding, unused -> new ArrayList<>()).add(example.get());
        }
    }

    /** Notes that a gap, already noted, is as long as the last digit of an inclusive end. */
    void noteGapOfOneTick() {
        gapsOfOneTick++;
    }

    @SuppressWarnings("EnumOrdinal")
    public int count(Finding finding) {
        return counts[finding.ordinal()];
    }

    /** The kinds that were found. */
    public List<Finding> findings() {
        return List.copyOf(examples.keySet());
    }

    /** Gaps, and overlaps that the settings allow for, are part of a sound history. */
    public boolean isFault(Finding finding) {
        return switch (finding) {
            case GAP -> endsLookInclusive();
            case OVERLAP -> !overlapsAreSettled;
            default -> true;
        };
    }

    public String explain(Finding finding) {
        String advice = finding.advice;
        if (finding == Finding.GAP && endsLookInclusive()) {
            advice =
                    "Most are one day or one tick long, so the ends look inclusive: set Version End to Inclusive, or to"
                            + " Inclusive Day if they are timestamps at midnight.";
        } else if (finding == Finding.OVERLAP && overlapsAreSettled) {
            advice = "The latest start wins. Versions that tie, and differ in a carried column, are still ambiguous.";
        }
        return "Found %s: %d, such as %s. %s"
                .formatted(
                        finding.subject,
                        count(finding),
                        String.join("; ", examples.getOrDefault(finding, List.of())),
                        advice);
    }

    private boolean endsLookInclusive() {
        return gapsOfOneTick > count(Finding.GAP) / 2;
    }
}
