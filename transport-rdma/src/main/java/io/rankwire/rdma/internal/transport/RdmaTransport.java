package io.rankwire.rdma.internal.transport;

import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.rdma.internal.verbs.PortAddress;
import io.rankwire.rdma.internal.verbs.PortFacts;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Lane;
import io.rankwire.spi.LaneCost;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One rank's RDMA ports. A rank's first port talks to each peer's first, and so on; each such pair is a rail. */
public final class RdmaTransport implements Transport {
    private final TransportContext context;
    private final List<Port> ports = new ArrayList<>();
    private byte[] address = {};
    private List<byte[]> addresses = List.of();
    private volatile boolean armed;

    private RdmaTransport(TransportContext context) {
        this.context = context;
    }

    /** Takes the devices over, and closes them if it fails. */
    public static Transport open(TransportContext context, List<Device> devices) throws TransportUnavailableException {
        var transport = new RdmaTransport(context);
        try {
            for (Device device : devices) {
                var budget = Budget.of(device.facts(), devices.size(), context);
                transport.ports.add(new Port(device, transport.ports.size(), budget, context, transport::onEvent));
            }
        } catch (VerbsException | TransportUnavailableException e) {
            String name = devices.get(transport.ports.size()).facts().name();
            devices.subList(transport.ports.size(), devices.size()).forEach(Device::close);
            transport.close();
            boolean memory = e instanceof VerbsException refusal && refusal.errno() == VerbsException.ENOMEM;
            throw new TransportUnavailableException(
                    name + ": " + e.getMessage() + (memory ? "; " + Budget.REMEDY : ""), e);
        }
        transport.address = Card.encode(transport.ports.stream().map(Port::card).toList());
        return transport;
    }

    /** A line for each device, all of which it closes. */
    public static List<String> describe(List<Device> devices) throws TransportUnavailableException {
        List<PortFacts> all = devices.stream().map(Device::facts).toList();
        devices.forEach(Device::close);
        List<String> lines = new ArrayList<>();
        for (PortFacts port : all) {
            Budget.requireLockable(port, all.size());
            PortAddress at = port.address();
            lines.add(String.format(
                    Locale.ROOT,
                    "%s: %s, %.0f Gbit/s, MTU %d, %d queue pairs, %s lockable memory",
                    port.name(),
                    at.ethernet()
                            ? "RoCE, GID %016x%016x".formatted(at.gidHigh(), at.gidLow())
                            : "InfiniBand, LID " + at.lid(),
                    8 * port.bytesPerNs(),
                    at.mtuBytes(),
                    port.maxQueuePairs(),
                    port.lockableBytes() == Long.MAX_VALUE ? "unlimited" : (port.lockableBytes() >> 10) + " KiB of"));
        }
        return lines;
    }

    @Override
    public byte[] address() {
        return address.clone();
    }

    @Override
    public void meet(List<byte[]> all) throws TransportUnavailableException {
        for (int rank = 0; rank < all.size(); rank++) {
            if (!Card.readable(all.get(rank)))
                throw new TransportUnavailableException("rank " + rank + " has another version of it");
        }
        addresses = all;
        for (Port port : ports) port.connector.meet(all);
    }

    @Override
    public List<LaneCost> reach(int peer) {
        List<LaneCost> rails = new ArrayList<>();
        for (Port port : portsTo(peer)) {
            PortFacts facts = port.facts;
            double bytesPerNs = Math.min(
                    facts.bytesPerNs(),
                    Card.decode(addresses.get(peer), port.index).bytesPerNs());
            rails.add(new LaneCost(facts.latencyNs(), facts.overheadNs(), bytesPerNs, facts.name()));
        }
        return rails;
    }

    @Override
    public Lane open(int peer, int rail) {
        Port port = portsTo(peer).get(rail);
        Connection connection = port.connection(peer);
        port.connector.dial(connection);
        return connection;
    }

    @Override
    public int poll(FrameSink sink) {
        int work = 0;
        for (int i = 0; i < ports.size(); i++) work += ports.get(i).poll(sink);
        return work;
    }

    @Override
    public boolean needsPoll() {
        for (int i = 0; i < ports.size(); i++) {
            if (ports.get(i).connector.isBusy()) return true;
        }
        return false;
    }

    @Override
    public boolean drained() {
        boolean drained = true;
        for (Port port : ports) drained &= port.drain();
        return drained;
    }

    @Override
    public long arm() {
        armed = true;
        long limitNs = UNTIL_WOKEN;
        for (int i = 0; i < ports.size(); i++)
            limitNs = Math.min(limitNs, ports.get(i).arm());
        return limitNs;
    }

    @Override
    public void disarm() {
        armed = false;
    }

    @Override
    public void disconnect(int peer) {
        for (Port port : ports) port.disconnect(peer);
    }

    @Override
    public void close() {
        armed = false;
        for (Port port : ports) port.close();
        ports.clear();
    }

    /** Verbs cannot take a request for an event back, so one may come after the sleep has ended. */
    private void onEvent() {
        if (armed) context.wake();
    }

    /** Where queue pairs are short, a rank keeps the peers nearest to it round the ring, a rule that both ends can apply. */
    private List<Port> portsTo(int peer) {
        byte[] theirs = addresses.get(peer);
        int apart = Math.abs(peer - context.rank());
        int distance = Math.min(apart, context.size() - apart);
        List<Port> usable = new ArrayList<>();
        for (Port port : ports.subList(0, Math.min(ports.size(), Card.count(theirs)))) {
            Card card = Card.decode(theirs, port.index);
            int maxPeers = Math.min(card.maxPeers(), port.card().maxPeers());
            boolean near = maxPeers >= context.size() - 1 || distance <= maxPeers / 2;
            if (near && card.address().reaches(port.facts.address())) usable.add(port);
        }
        return usable;
    }
}
