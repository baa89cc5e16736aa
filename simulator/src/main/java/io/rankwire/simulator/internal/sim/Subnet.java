package io.rankwire.simulator.internal.sim;

import io.rankwire.internal.settings.RdmaSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.rdma.internal.verbs.Partitions;
import io.rankwire.rdma.internal.verbs.PortAddress;
import io.rankwire.rdma.internal.verbs.PortFacts;
import io.rankwire.simulator.internal.fabric.Fabric;
import io.rankwire.simulator.internal.fabric.Node;
import io.rankwire.spi.TransportUnavailableException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The adapters of a simulated fabric. Nothing happens until somebody calls {@link #advance}.
 *
 * <p>What ranks ask for in one instant reaches the fabric in the order of their ranks, however their threads ran.
 */
public final class Subnet {
    private record Request(int rank, Runnable action) {}

    private static final long PREFIX = 0xfe80L << 48;

    private static final int DEFAULT_PARTITION = 0x7fff;
    private static final long IPV4_MAPPED = 0xffffL << 32;

    public final Fabric fabric;
    final Quirks quirks = new Quirks();
    private final Map<PortAddress, Adapter> adapters = new HashMap<>();
    private List<Request> requests = new ArrayList<>();

    public Subnet(Fabric fabric) {
        this.fabric = fabric;
    }

    /** A host's ports that are up, as one rank sees them. */
    public synchronized List<Device> open(int host, int rank, Settings settings) throws TransportUnavailableException {
        // Every port is in the default partition, and in the one of its block of hosts.
        int own = 1 + host * fabric.spec.partitions / fabric.spec.hosts;
        int[] keys = {
            Partitions.FULL_MEMBER | (fabric.spec.partitions == 1 ? DEFAULT_PARTITION : own),
            Partitions.FULL_MEMBER | DEFAULT_PARTITION
        };
        if (quirks.limitedFirstKey) keys = new int[] {DEFAULT_PARTITION, Partitions.FULL_MEMBER | own};
        Optional<Integer> wanted = settings.find(RdmaSettings.PARTITION_KEY);
        int chosen = Partitions.choose(keys, wanted);
        if (chosen == Partitions.NONE) {
            throw new TransportUnavailableException(Fabric.hostName(host) + " is not in partition 0x"
                    + Integer.toHexString(wanted.orElseThrow() | Partitions.FULL_MEMBER) + "; correct "
                    + RdmaSettings.PARTITION_KEY.variable());
        }
        var locked = new LockedMemory(quirks.lockableBytes);
        List<Device> devices = new ArrayList<>();
        for (int rail = 0; rail < fabric.spec.rails; rail++) {
            Node port = fabric.port(host, rail);
            if (!fabric.isActive(port)) continue;
            PortAddress address = addressOf(host, rail);
            Adapter adapter = adapter(host, rail);
            var facts = new PortFacts(
                    "sim" + rail + ":1",
                    address,
                    fabric.payloadBytesPerNs(),
                    fabric.spec.latencyNs,
                    fabric.spec.overheadNs,
                    1 << 17,
                    1 << 22,
                    (1 << 15) - 1,
                    quirks.lockableBytes);
            var device = new SimDevice(
                    this,
                    adapter,
                    facts,
                    rank,
                    keys[chosen],
                    settings.get(RdmaSettings.SERVICE_LEVEL),
                    locked,
                    new ArrayDeque<>());
            adapter.users.add(device.reports());
            devices.add(device);
        }
        if (devices.isEmpty())
            throw new TransportUnavailableException("the port of " + Fabric.hostName(host) + " is down");
        return devices;
    }

    /** When something next happens; infinite if nothing will. */
    public synchronized double nextNs() {
        return requests.isEmpty() ? fabric.clock.nextNs() : fabric.clock.nowNs();
    }

    /** Lets all happen that is due up to a time. */
    public synchronized void advance(double toNs) {
        List<Request> due = requests;
        requests = new ArrayList<>();
        due.sort(Comparator.comparingInt(Request::rank));
        for (Request request : due) request.action.run();
        fabric.clock.advanceTo(toNs);
    }

    synchronized void submit(int rank, Runnable action) {
        requests.add(new Request(rank, action));
    }

    @Nullable
    Adapter adapter(PortAddress address) {
        return adapters.get(address);
    }

    synchronized Adapter adapter(int host, int rail) {
        return adapters.computeIfAbsent(addressOf(host, rail), _ -> new Adapter(fabric.port(host, rail), rail));
    }

    /** Rails are not joined, so each is a subnet of its own. */
    private PortAddress addressOf(int host, int rail) {
        if (quirks.ipv4 != null) {
            long gid = IPV4_MAPPED | Integer.toUnsignedLong(quirks.ipv4.applyAsInt(host, rail));
            return new PortAddress(0, 0, gid, 2 * Long.SIZE - Byte.SIZE, Fabric.MTU_BYTES, false);
        }
        int lid = fabric.lid(fabric.port(host, rail));
        return new PortAddress(lid, PREFIX + rail, lid, Long.SIZE, Fabric.MTU_BYTES, quirks.routeHeaderRequired);
    }
}
