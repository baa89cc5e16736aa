package io.rankwire.internal.collective.plan.schedule;

/** Where a step's data starts, in units. */
public record Place(Buffer buffer, long offset) {
    /** Stands in for an operand that a step does not have. */
    public static final Place NONE = new Place(Buffer.SCRATCH, 0);

    /** The three buffers that a schedule works on. */
    public enum Buffer {
        INPUT,
        OUTPUT,
        SCRATCH
    }

    public Place plus(long units) {
        return new Place(buffer, offset + units);
    }
}
