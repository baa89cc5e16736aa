package io.rankwire.bench.compare;

/**
 * One thing to measure.
 *
 * @param bytes the whole vector for bcast and allreduce, and one block for other collectives
 * @param calls how many a fresh job has made at the end of the measurement, or {@link #WARM}
 */
record Cell(String operation, int ranks, long bytes, long calls) {
    static final long WARM = -1;

    Cell(String operation, int ranks, long bytes) {
        this(operation, ranks, bytes, WARM);
    }

    String work() {
        return calls <= 0 ? operation : calls + " x " + operation;
    }

    @Override
    public String toString() {
        return work() + (bytes == 0 ? "" : " of " + bytes + " B") + " on " + ranks + " ranks";
    }
}
