package io.rankwire.bench.compare;

import java.util.Locale;

/** What the comparison is made of. */
enum Part {
    JOBS("Whole jobs, from the command to the exit"),
    CURVE("Time per call against calls made"),
    EARLY("After " + Baseline.EARLY_SECONDS + " s of warming"),
    GRID("Warm, on one host"),
    REWRITE("Warm, with the input rewritten before each call"),
    NETWORK("Warm, on loopback"),
    OVERLAP("Transfers behind computing"),
    GROWTH("Growth with ranks and requests");

    final String title;

    Part(String title) {
        this.title = title;
    }

    /** The others measure Rankwire alone, and run only when they are named. */
    boolean compares() {
        return this != OVERLAP && this != GROWTH;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
