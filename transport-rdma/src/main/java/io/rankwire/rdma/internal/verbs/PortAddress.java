package io.rankwire.rdma.internal.verbs;

/**
 * Where a port is.
 *
 * @param lid its InfiniBand address, or 0 on Ethernet
 * @param gidHigh the subnet prefix on InfiniBand, and the first half of an IPv6 address on Ethernet
 * @param mtuBytes the payload of its largest packet
 */
public record PortAddress(int lid, long gidHigh, long gidLow, int mtuBytes) {
    public boolean ethernet() {
        return lid == 0;
    }

    /** RoCE is routed, but not between IPv4 and IPv6; InfiniBand reaches its own subnet. */
    public boolean reaches(PortAddress other) {
        if (ethernet() != other.ethernet()) return false;
        return ethernet() ? (gidHigh == 0) == (other.gidHigh == 0) : gidHigh == other.gidHigh;
    }
}
