package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.transport.Provable;
import io.rankwire.rdma.internal.transport.PortPairs.Pair;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** One rank's RDMA ports. Each of the {@link PortPairs} with a peer is a rail. */
public final class RdmaTransport implements Transport, Provable {
    private final TransportContext context;
    private final List<Port> ports = new ArrayList<>();
    /** By host: the pairs of ports that did not answer. */
    private final Map<Integer, Set<String>> silent = new HashMap<>();

    private List<Card> cards = List.of();
    private byte[] address = {};
    private List<byte[]> addresses = List.of();
    private volatile boolean armed;

    private RdmaTransport(TransportContext context) {
        this.context = context;
    }

    /**
     * Takes the devices over, and closes them if it fails.
     *
     * @param sharesProcess whether other ranks of the host may count against the same limit on locked memory
     */
    public static Transport open(TransportContext context, List<Device> devices, boolean sharesProcess)
            throws TransportUnavailableException {
        var transport = new RdmaTransport(context);
        try {
            for (Device device : devices) {
                var budget = Budget.of(device.facts(), devices.size(), context, sharesProcess);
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
        List<String> names =
                transport.ports.stream().map(port -> port.facts.name()).sorted().toList();
        transport.cards = transport.ports.stream()
                .map(port -> port.card(names.indexOf(port.facts.name())))
                .toList();
        transport.address = Card.encode(transport.cards);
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
    public List<String> pathsTo(int peer) {
        PortPairs pairs = pairsWith(peer);
        return pairs.candidates().stream().map(pairs::name).toList();
    }

    @Override
    public Trial ask(int peer, String path) {
        Pair pair = pairsWith(peer).candidates().get(pathsTo(peer).indexOf(path));
        return ports.get(pair.own()).connector.ping(peer, pair.theirs());
    }

    @Override
    public boolean hasSparePaths(int peer) {
        return pairsWith(peer).hasSpares();
    }

    @Override
    public boolean noticesSilence() {
        return false;
    }

    @Override
    public void drop(int host, String path) {
        silent.computeIfAbsent(host, _ -> new HashSet<>()).add(path);
    }

    @Override
    public List<LaneCost> reach(int peer) {
        List<LaneCost> rails = new ArrayList<>();
        for (Pair pair : railsTo(peer)) {
            PortFacts facts = ports.get(pair.own()).facts;
            double bytesPerNs = Math.min(
                    facts.bytesPerNs(),
                    Card.decode(addresses.get(peer), pair.theirs()).bytesPerNs());
            rails.add(new LaneCost(facts.latencyNs(), facts.overheadNs(), bytesPerNs, facts.name()));
        }
        return rails;
    }

    @Override
    public Lane open(int peer, int rail) {
        Pair pair = railsTo(peer).get(rail);
        Port port = ports.get(pair.own());
        Connection connection = port.connection(peer);
        connection.peerPort = pair.theirs();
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

    private PortPairs pairsWith(int peer) {
        return new PortPairs(
                cards,
                Card.decodeAll(addresses.get(peer)),
                silent.getOrDefault(context.hostOf(peer), Set.of()),
                context.rank() < peer);
    }

    /** Where queue pairs or memory are short, a rank keeps the peers nearest to it round the ring, a rule that both ends can apply. */
    private List<Pair> railsTo(int peer) {
        int apart = Math.abs(peer - context.rank());
        int distance = Math.min(apart, context.size() - apart);
        List<Pair> usable = new ArrayList<>();
        for (Pair pair : pairsWith(peer).rails()) {
            int maxPeers = Math.min(
                    Card.decode(addresses.get(peer), pair.theirs()).maxPeers(),
                    cards.get(pair.own()).maxPeers());
            if (maxPeers >= context.size() - 1 || distance <= maxPeers / 2) usable.add(pair);
        }
        return usable;
    }
}
