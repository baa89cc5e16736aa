package io.rankwire.bench;

/**
 * One thing to time.
 *
 * @param count the elements of the message or vector, or of one rank's block
 * @param root a rank, or {@link #ROTATING}
 */
public record Case(
        Operation operation,
        long count,
        Element element,
        Reduction reduction,
        int root,
        Memory memory,
        boolean inPlace) {
    /** Each run has the next root, so that no root can run ahead of the others and hide the latency. */
    public static final int ROTATING = -1;

    /** The size that nccl-tests reports: of all blocks together. */
    public long bytes(int ranks) {
        return count * element.type.bytes() * (operation.hasBlocks() ? ranks : 1);
    }

    Case asInPlace() {
        return new Case(operation, count, element, reduction, root, memory, true);
    }
}
