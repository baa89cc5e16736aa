package io.rankwire.internal.topology;

/**
 * Where one rank runs.
 *
 * @param hostCores the cores that all of the job's ranks on that host share
 * @param numaNode the node that the rank is confined to, or -1
 * @param cache the last-level cache that it is confined to, or -1
 */
public record Seat(String host, int hostCores, int numaNode, int cache, Sharing sharing) {
    /** How a rank reaches the others of its host. */
    public enum Sharing {
        /** By messages alone. */
        NONE,
        /** Through common memory, too. */
        MEMORY,
        /** Likewise, and the kernel may copy a long message straight from one process to the other. */
        SINGLE_COPY,
        /** They are all in its JVM, so group steps stage nothing long, and all members share a root's work. */
        HEAP
    }

    /** For a rank that is only imagined. */
    public Seat(String host, int hostCores, int numaNode) {
        this(host, hostCores, numaNode, -1, Sharing.MEMORY);
    }
}
