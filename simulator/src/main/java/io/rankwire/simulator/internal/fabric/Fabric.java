package io.rankwire.simulator.internal.fabric;

import io.rankwire.internal.topology.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/** Hosts, switches and cables that carry messages in virtual time. */
public final class Fabric {
    public static final int MTU_BYTES = 4096;

    /** A message travels as up to this many trains, so that flows interleave while a long one stays cheap to simulate. */
    private static final int MAX_TRAINS = 4;

    private static final int MIN_TRAIN_BYTES = 16 << 10;

    public final FabricSpec spec;
    public final Clock clock = new Clock();
    final Cabling cabling;
    final SubnetManager manager;

    public Fabric(FabricSpec spec) {
        this.spec = spec;
        cabling = new Cabling(spec, clock);
        manager = new SubnetManager(spec, cabling.switches);
        for (FabricSpec.Fault fault : spec.faults) {
            List<Link> cables = links().stream()
                    .filter(link -> link.from.name.equals(fault.one()) && link.to.name.equals(fault.other()))
                    .toList();
            if (cables.isEmpty()) {
                throw new IllegalArgumentException(
                        "--fabric " + spec.text + ": no cable joins " + fault.one() + " and " + fault.other()
                                + "; one joins " + links().getFirst().from.name + " and " + links().getFirst().to.name);
            }
            clock.at(fault.atNs(), () -> cables.forEach(manager::fail));
        }
        clock.advanceTo(0);
    }

    public static String hostName(int host) {
        return "host" + host;
    }

    /** The host of each rank: the first ones, or any by the fabric's seed. */
    public int[] place(int ranks, int ranksPerHost, boolean random) {
        List<Integer> hosts =
                new ArrayList<>(IntStream.range(0, spec.hosts).boxed().toList());
        if (random) Collections.shuffle(hosts, new Random(spec.seed));
        return IntStream.range(0, ranks)
                .map(rank -> hosts.get(rank / ranksPerHost))
                .toArray();
    }

    public Node port(int host, int rail) {
        return cabling.ports.get(rail * spec.hosts + host);
    }

    /** The address that the subnet manager gave a port. */
    public int lid(Node port) {
        return port.index + 1;
    }

    public boolean isActive(Node port) {
        return !port.uplink().down;
    }

    public List<Link> links() {
        return Collections.unmodifiableList(cabling.links);
    }

    public Topology topology() {
        return cabling.topology();
    }

    /** What a link carries of the hosts' data, after the packets' headers. */
    public double payloadBytesPerNs() {
        return spec.bytesPerNs * MTU_BYTES / (MTU_BYTES + spec.headerBytes);
    }

    /** Starts a message now. Its service level picks its virtual lane. */
    public void send(Node from, Node to, long bytes, int serviceLevel, Message message) {
        int trains = Math.clamp(bytes / MIN_TRAIN_BYTES, 1, MAX_TRAINS);
        double wireBytes = (double) bytes + (double) (spec.headerBytes * Math.max(1, Math.ceilDiv(bytes, MTU_BYTES)));
        message.packetsToLeave = trains;
        message.packetsToArrive = trains;
        for (int i = 0; i < trains; i++)
            forward(new Packet(this, message, from, to, wireBytes / trains, serviceLevel % spec.virtualLanes));
    }

    /** Lines for people on the links that were sending for the greatest share of a time. */
    public String busiestLinks(double elapsedNs) {
        var text = new StringBuilder();
        links().stream()
                .filter(link -> link.carriedBytes() > 0)
                .sorted(Comparator.comparingDouble(link -> -link.carriedBytes() / link.bytesPerNs))
                .limit(5)
                .forEach(link -> text.append(String.format(
                        Locale.ROOT,
                        "  %-28s %5.1f%% busy %,18.0f bytes\n",
                        link,
                        100 * link.load(elapsedNs),
                        link.carriedBytes())));
        return text.isEmpty() ? "busiest links: none carried data\n" : "busiest links:\n" + text;
    }

    void forward(Packet packet) {
        Message message = packet.message;
        if (packet.hops > 0 && packet.at.equals(packet.goal)) {
            if (--message.packetsToArrive == 0) message.arrived();
            return;
        }
        Link next = manager.route(packet);
        if (next != null) {
            next.enqueue(packet);
            return;
        }
        packet.releaseCredits();
        if (message.dropped) return;
        message.dropped = true;
        message.lost();
    }
}
