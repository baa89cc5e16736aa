package io.rankwire.rdma.internal.ibverbs;

import io.rankwire.internal.settings.RdmaSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.ibverbs.Abi.AhAttr;
import io.rankwire.rdma.internal.ibverbs.Abi.GidEntry;
import io.rankwire.rdma.internal.ibverbs.Abi.PortAttr;
import io.rankwire.rdma.internal.verbs.Partitions;
import io.rankwire.rdma.internal.verbs.Path;
import io.rankwire.rdma.internal.verbs.PortAddress;
import io.rankwire.spi.TransportUnavailableException;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The entries chosen from a port's address and partition tables, and the paths that follow from them. */
final class PortTables {
    private static final int HOP_LIMIT = 255;
    private static final int USUAL_IPV4_PREFIX_BITS = 24;
    private static final long LINK_LOCAL = 0xfe80L << 48;

    final int port;
    final int partitionIndex;
    final PortAddress address;
    private final int gidIndex;
    private final int serviceLevel;
    private final int trafficClass;

    private record Gid(int index, long high, long low, boolean routable) {
        /** RoCE v2 before v1; within each IPv4, then IPv6, then link-local. */
        int merit() {
            return (routable ? 3 : 0) + (high == 0 ? 2 : high == LINK_LOCAL ? 0 : 1);
        }
    }

    PortTables(long context, int port, Struct attributes, Settings settings) throws TransportUnavailableException {
        this.port = port;
        serviceLevel = settings.get(RdmaSettings.SERVICE_LEVEL);
        trafficClass = settings.get(RdmaSettings.TRAFFIC_CLASS);
        boolean ethernet = attributes.get8(PortAttr.LINK_LAYER) == Abi.Ibv.LINK_LAYER_ETHERNET;
        Optional<Integer> given = settings.find(RdmaSettings.GID_INDEX);
        int first = given.orElse(0);
        int end = given.isEmpty() && ethernet ? Math.min(256, attributes.get32(PortAttr.GID_TBL_LEN)) : first + 1;
        Gid best = null;
        for (int index = first; index < end; index++) {
            Gid gid = gid(context, index);
            if (gid != null && (best == null || gid.merit() > best.merit())) best = gid;
        }
        if (best == null) {
            throw new TransportUnavailableException(
                    given.isPresent()
                            ? "it has no GID " + first + "; see ibv_devinfo -v, or unset "
                                    + RdmaSettings.GID_INDEX.variable()
                            : "it has no GID; give its network interface an IP address");
        }
        gidIndex = best.index;
        address = new PortAddress(
                ethernet ? 0 : attributes.get16(PortAttr.LID),
                best.high,
                best.low,
                ethernet ? prefixBits(best) : Long.SIZE,
                128 << attributes.get32(PortAttr.ACTIVE_MTU),
                (attributes.get8(PortAttr.FLAGS) & Abi.Ibv.QPF_GRH_REQUIRED) != 0);
        Optional<Integer> key = settings.find(RdmaSettings.PARTITION_KEY);
        partitionIndex = partition(context, attributes.get16(PortAttr.PKEY_TBL_LEN), key);
    }

    /** Fills in a zeroed {@code ibv_ah_attr}. */
    void describePath(Struct path, Path way) {
        PortAddress peer = way.destination();
        path.put16(AhAttr.DLID, peer.lid()).put8(AhAttr.SL, serviceLevel).put8(AhAttr.PORT_NUM, port);
        if (!way.global()) return;
        path.put8(AhAttr.IS_GLOBAL, 1)
                .put64(AhAttr.DGID, Long.reverseBytes(peer.gidHigh()))
                .put64(AhAttr.DGID + 8, Long.reverseBytes(peer.gidLow()))
                .put8(AhAttr.SGID_INDEX, gidIndex)
                .put8(AhAttr.HOP_LIMIT, HOP_LIMIT)
                .put8(AhAttr.TRAFFIC_CLASS, trafficClass);
    }

    private @Nullable Gid gid(long context, int index) {
        try (Struct entry = Struct.allocate(GidEntry.SIZE)) {
            if ((int) Library.call("_ibv_query_gid_ex", context, port, index, entry.address(), 0, GidEntry.SIZE) != 0)
                return null;
            return new Gid(
                    index,
                    Long.reverseBytes(entry.get64(GidEntry.GID)),
                    Long.reverseBytes(entry.get64(GidEntry.GID + 8)),
                    entry.get32(GidEntry.GID_TYPE) == Abi.Ibv.GID_TYPE_ROCE_V2);
        }
    }

    /** That of the interface which has the GID as its address. An IPv4 address takes the last 32 bits. */
    private static int prefixBits(Gid gid) {
        InetAddress address = new PortAddress(0, gid.high, gid.low, 0, 0, false).gid();
        int unusedBits = 2 * Long.SIZE - Byte.SIZE * address.getAddress().length;
        try {
            NetworkInterface link = NetworkInterface.getByInetAddress(address);
            for (InterfaceAddress bound : link == null ? List.<InterfaceAddress>of() : link.getInterfaceAddresses()) {
                if (bound.getAddress().equals(address)) return unusedBits + bound.getNetworkPrefixLength();
            }
        } catch (SocketException unknown) {
            // As for a container that has the device but not its interface.
        }
        return unusedBits > 0 ? unusedBits + USUAL_IPV4_PREFIX_BITS : Long.SIZE;
    }

    private int partition(long context, int entries, Optional<Integer> wanted) throws TransportUnavailableException {
        int[] keys = new int[entries];
        try (Struct entry = Struct.allocate(Short.BYTES)) {
            for (int index = 0; index < entries; index++) {
                Library.run("ibv_query_pkey", context, port, index, entry.address());
                keys[index] = Short.toUnsignedInt(Short.reverseBytes((short) entry.get16(0)));
                // Each query reads a file, and a table has 128 entries.
                if (wanted.isEmpty() && keys[index] > Partitions.FULL_MEMBER) break;
            }
        }
        int index = Partitions.choose(keys, wanted);
        if (index != Partitions.NONE) return index;
        if (wanted.isEmpty())
            throw new TransportUnavailableException("it is in no partition; check the subnet manager");
        throw new TransportUnavailableException(
                "it is not in partition 0x" + Integer.toHexString(wanted.get() | Partitions.FULL_MEMBER) + "; correct "
                        + RdmaSettings.PARTITION_KEY.variable());
    }
}
