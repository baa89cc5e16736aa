package io.rankwire.simulator.internal.sim;

import io.rankwire.internal.settings.RdmaSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.rdma.internal.verbs.PortAddress;
import io.rankwire.rdma.internal.verbs.PortFacts;
import io.rankwire.simulator.internal.fabric.Fabric;
import io.rankwire.simulator.internal.fabric.Node;
import io.rankwire.spi.TransportUnavailableException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The adapters of a simulated fabric. Nothing happens until somebody calls {@link #advance}.
 *
 * <p>What ranks ask for in one instant reaches the fabric in the order of their ranks, however their threads ran.
 */
public final class Subnet {
    private record Request(int rank, Runnable action) {}

    private static final long PREFIX = 0xfe80L << 48;

    public final Fabric fabric;
    private final Map<Integer, Adapter> adaptersByLid = new HashMap<>();
    private List<Request> requests = new ArrayList<>();

    public Subnet(Fabric fabric) {
        this.fabric = fabric;
    }

    /** A host's ports that are up, as one rank sees them. */
    public synchronized List<Device> open(int host, int rank, Settings settings) throws TransportUnavailableException {
        // Every port is in the default partition, and in the one of its block of hosts.
        int own = 1 + host * fabric.spec.partitions / fabric.spec.hosts;
        int partition = settings.find(RdmaSettings.PARTITION_KEY).orElse(fabric.spec.partitions == 1 ? 0x7fff : own);
        if (partition != own && partition != 0x7fff) {
            throw new TransportUnavailableException(Fabric.hostName(host) + " is not in partition 0x"
                    + Integer.toHexString(partition | 0x8000) + "; correct " + RdmaSettings.PARTITION_KEY.variable());
        }
        List<Device> devices = new ArrayList<>();
        for (int rail = 0; rail < fabric.spec.rails; rail++) {
            Node port = fabric.port(host, rail);
            if (!fabric.isActive(port)) continue;
            // Rails are not joined, so each is a subnet of its own.
            var address = new PortAddress(fabric.lid(port), PREFIX + rail, fabric.lid(port), Fabric.MTU_BYTES);
            Adapter adapter = adaptersByLid.computeIfAbsent(address.lid(), _ -> new Adapter(port));
            var facts = new PortFacts(
                    "sim" + rail + ":1",
                    address,
                    fabric.payloadBytesPerNs(),
                    fabric.spec.latencyNs,
                    fabric.spec.overheadNs,
                    1 << 17,
                    1 << 22,
                    Long.MAX_VALUE);
            devices.add(new SimDevice(this, adapter, facts, rank, partition, settings.get(RdmaSettings.SERVICE_LEVEL)));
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
        return adaptersByLid.get(address.lid());
    }
}
