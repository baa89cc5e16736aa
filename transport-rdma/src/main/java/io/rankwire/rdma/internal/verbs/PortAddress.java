package io.rankwire.rdma.internal.verbs;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;

/**
 * Where a port is.
 *
 * @param lid its InfiniBand address, or 0 on Ethernet
 * @param gidHigh the subnet prefix on InfiniBand, and the first half of an IPv6 address on Ethernet
 * @param prefixBits how many of the GID's 128 bits name its subnet
 * @param mtuBytes the payload of its largest packet
 * @param routeHeaderRequired whether it is found by its GID on InfiniBand too, as a virtual function that shares a LID is
 */
public record PortAddress(
        int lid, long gidHigh, long gidLow, int prefixBits, int mtuBytes, boolean routeHeaderRequired) {
    public boolean ethernet() {
        return lid == 0;
    }

    /** RoCE is routed, but not between IPv4 and IPv6; InfiniBand reaches its own subnet. */
    public boolean mayReach(PortAddress other) {
        if (ethernet() != other.ethernet()) return false;
        return ethernet() ? (gidHigh == 0) == (other.gidHigh == 0) : gidHigh == other.gidHigh;
    }

    public boolean sharesSubnetWith(PortAddress other) {
        int equalBits = Long.numberOfLeadingZeros(gidHigh ^ other.gidHigh);
        if (equalBits == Long.SIZE) equalBits += Long.numberOfLeadingZeros(gidLow ^ other.gidLow);
        return mayReach(other) && equalBits >= Math.max(prefixBits, other.prefixBits);
    }

    /** Its GID as an IP address, which is an IPv4 one for RoCE over that. */
    public InetAddress gid() {
        try {
            return InetAddress.getByAddress(ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(gidHigh)
                    .putLong(gidLow)
                    .array());
        } catch (UnknownHostException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
