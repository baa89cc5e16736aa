package io.rankwire.rdma.internal.ibverbs;

import io.rankwire.internal.settings.RdmaSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.ibverbs.Abi.AhAttr;
import io.rankwire.rdma.internal.ibverbs.Abi.GidEntry;
import io.rankwire.rdma.internal.ibverbs.Abi.PortAttr;
import io.rankwire.rdma.internal.verbs.PortAddress;
import io.rankwire.spi.TransportUnavailableException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The entries chosen from a port's address and partition tables, and the paths that follow from them. */
final class PortTables {
    private static final int HOP_LIMIT = 255;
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
                128 << attributes.get32(PortAttr.ACTIVE_MTU));
        Optional<Integer> key = settings.find(RdmaSettings.PARTITION_KEY);
        partitionIndex = key.isEmpty() ? 0 : partition(context, attributes.get16(PortAttr.PKEY_TBL_LEN), key.get());
    }

    /** Fills in a zeroed {@code ibv_ah_attr}. */
    void describePath(Struct path, PortAddress peer) {
        path.put16(AhAttr.DLID, peer.lid()).put8(AhAttr.SL, serviceLevel).put8(AhAttr.PORT_NUM, port);
        if (!peer.ethernet()) return;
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

    private int partition(long context, int entries, int key) throws TransportUnavailableException {
        try (Struct entry = Struct.allocate(Short.BYTES)) {
            for (int index = 0; index < entries; index++) {
                Library.run("ibv_query_pkey", context, port, index, entry.address());
                if ((Short.reverseBytes((short) entry.get16(0)) & 0x7fff) == key) return index;
            }
        }
        throw new TransportUnavailableException("it is not in partition 0x" + Integer.toHexString(key | 0x8000)
                + "; correct " + RdmaSettings.PARTITION_KEY.variable());
    }
}
