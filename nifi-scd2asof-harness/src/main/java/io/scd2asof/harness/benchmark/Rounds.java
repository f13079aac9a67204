package io.scd2asof.harness.benchmark;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;

/** Repeats work that reports its seconds, and keeps the least. Short rounds are repeated more often, so that the JIT compiler gets done. */
record Rounds(int least, double warmSeconds) {
    private static final int MOST = 25;

    /** The best seconds of the product and of what it is held against. */
    record Pair(double product, double rival) {}

    double best(Callable<Double> round) throws Exception {
        Side side = new Side(round);
        play(List.of(side));
        return side.best;
    }

    /** The two take turns, since a shared machine's speed drifts by more than most margins. */
    Pair alternate(Callable<Double> product, Callable<Double> rival) throws Exception {
        Side ours = new Side(product);
        Side theirs = new Side(rival);
        play(List.of(ours, theirs));
        return new Pair(ours.best, theirs.best);
    }

    private void play(List<Side> sides) throws Exception {
        while (true) {
            Side behind = sides.stream()
                    .min(Comparator.comparingDouble(this::progress))
                    .orElseThrow();
            if (progress(behind) >= 1) {
                return;
            }
            double seconds = behind.round.call();
            behind.best = Math.min(behind.best, seconds);
            behind.spent += seconds;
            behind.done++;
        }
    }

    private double progress(Side side) {
        return Math.min((double) side.done / least, Math.max((double) side.done / MOST, side.spent / warmSeconds));
    }

    private static final class Side {
        final Callable<Double> round;
        double best = Double.POSITIVE_INFINITY;
        double spent;
        int done;

        Side(Callable<Double> round) {
            this.round = round;
        }
    }
}
