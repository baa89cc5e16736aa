package io.rankwire.bench;

import java.util.List;
import java.util.Locale;

/** What can be timed, with nccl-tests' conventions for its size and bandwidth. */
public enum Operation {
    LATENCY,
    BANDWIDTH,
    BARRIER,
    BCAST,
    REDUCE,
    ALLREDUCE,
    GATHER,
    SCATTER,
    ALLGATHER,
    REDUCESCATTER,
    ALLTOALL,
    SCAN,
    EXSCAN;

    /** The messages in flight in one run of {@link #BANDWIDTH}. */
    static final int WINDOW = 64;

    /** Also takes the spellings of the API and of nccl-tests, such as {@code allReduce} and {@code all_reduce}. */
    public static Operation named(String text) {
        String name = text.toUpperCase(Locale.ROOT).replaceAll("[-_]", "");
        for (Operation operation : values()) {
            if (operation.name().equals(name)) return operation;
        }
        return switch (name) {
            case "BROADCAST" -> BCAST;
            case "EXCLUSIVESCAN" -> EXSCAN;
            default -> throw new IllegalArgumentException("expected one of " + List.of(values()));
        };
    }

    public boolean isPointToPoint() {
        return this == LATENCY || this == BANDWIDTH;
    }

    boolean reduces() {
        return this == REDUCE || this == ALLREDUCE || this == REDUCESCATTER || this == SCAN || this == EXSCAN;
    }

    boolean hasRoot() {
        return this == BCAST || this == REDUCE || this == GATHER || this == SCATTER;
    }

    /** Whether its count is that of one rank's block. */
    public boolean hasBlocks() {
        return this == GATHER || this == SCATTER || this == ALLGATHER || this == REDUCESCATTER || this == ALLTOALL;
    }

    boolean hasInPlaceForm() {
        return !isPointToPoint() && this != BARRIER;
    }

    /** What one run's time is divided by: latency is half a round trip, and bandwidth is per message. */
    public int messagesPerRun() {
        return this == LATENCY ? 2 : this == BANDWIDTH ? WINDOW : 1;
    }

    /** Turns the algorithm's bandwidth into that of the busiest link. */
    double busFactor(int ranks) {
        return this == ALLREDUCE ? 2.0 * (ranks - 1) / ranks : hasBlocks() ? (ranks - 1.0) / ranks : 1;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
