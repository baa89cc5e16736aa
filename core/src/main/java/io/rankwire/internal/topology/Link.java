package io.rankwire.internal.topology;

/**
 * What a message costs on one kind of link.
 *
 * @param latencyNs the time in flight, during which both ends are free
 * @param overheadNs the processor time that each end spends on a message
 */
public record Link(double latencyNs, double overheadNs, double bytesPerNs) {
    public Link {
        if (!(latencyNs >= 0 && overheadNs >= 0 && bytesPerNs > 0)) {
            throw new IllegalArgumentException("a link needs times from zero and a bandwidth above zero");
        }
    }
}
