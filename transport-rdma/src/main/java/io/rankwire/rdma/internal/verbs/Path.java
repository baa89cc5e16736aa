package io.rankwire.rdma.internal.verbs;

/**
 * The way from one port to another.
 *
 * @param global whether its packets carry a global route header
 */
public record Path(PortAddress destination, boolean global) {
    public static Path between(PortAddress from, PortAddress to) {
        return new Path(to, to.ethernet() || from.routeHeaderRequired() || to.routeHeaderRequired());
    }
}
