package io.rankwire.rdma.internal.verbs;

/**
 * What a port is and can do.
 *
 * @param name such as {@code mlx5_0:1}
 * @param latencyNs one way, to a port on the same switch
 * @param overheadNs processor time for each message
 * @param lockableBytes how much memory the process may pin, by registering it or as queues
 */
public record PortFacts(
        String name,
        PortAddress address,
        double bytesPerNs,
        double latencyNs,
        double overheadNs,
        int maxQueuePairs,
        int maxCompletions,
        int maxReceives,

        long lockableBytes) {}
