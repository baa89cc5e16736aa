package io.rankwire.mpi.internal;

/**
 * What a status tells, in a dialect's numbers.
 *
 * @param elements after a probe, of the sender's type
 */
public record Outcome(int source, int tag, long bytes, long elements, boolean cancelled) {
    public Outcome withBytes(long other) {
        return new Outcome(source, tag, other, other, cancelled);
    }
}
