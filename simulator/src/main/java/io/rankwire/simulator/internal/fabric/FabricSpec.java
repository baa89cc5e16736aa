package io.rankwire.simulator.internal.fabric;

import io.rankwire.internal.settings.Values;
import io.rankwire.internal.topology.HostSpeed;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A fabric as the user described it, with the defaults filled in. Immutable. */
public final class FabricSpec {
    /** InfiniBand has this many unicast LIDs. */
    private static final int MAX_PORTS = 0xbfff;

    /** How the switches are wired. */
    public enum Shape {
        CROSSBAR,
        FAT_TREE,
        DRAGONFLY
    }

    /** Links of four lanes, by their data rate in Gbit/s. */
    enum Generation {
        SDR(8),
        DDR(16),
        QDR(32),
        FDR(54.54),
        EDR(100),
        HDR(200),
        NDR(400),
        XDR(800);

        final double gbits;

        Generation(double gbits) {
            this.gbits = gbits;
        }
    }

    enum Routing {
        STATIC,
        ADAPTIVE
    }

    record Fault(String one, String other, double atNs) {}

    public final String text;
    public final Shape shape;
    public final int hosts;
    public final int rails;
    public final double bytesPerNs;
    public final double latencyNs;
    public final double overheadNs;
    public final HostSpeed speed;
    public final boolean sharp;
    public final int partitions;
    public final int virtualLanes;
    final long seed;
    final double hopNs;
    final int headerBytes;
    final boolean adaptive;
    final List<Fault> faults;

    /** Hosts on each of the lowest switches. */
    public final int leaf;

    /** Lowest switches in a pod or a dragonfly's group. */
    final int group;

    final int tiers;
    final double oversubscription;
    final int globalLinks;

    /** Without {@code hosts=}, the fabric has as many as are needed. Throws {@link IllegalArgumentException} with the cause. */
    public static FabricSpec parse(String text, int neededHosts) {
        try {
            return new FabricSpec(text.strip(), neededHosts);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--fabric " + text + ": " + e.getMessage(), e);
        }
    }

    private FabricSpec(String text, int neededHosts) {
        this.text = text;
        List<String> items = List.of(text.toLowerCase(Locale.ROOT).split(",", -1));
        shape = Parameters.choose(Shape.class, items.getFirst());
        var given = new Parameters(items.subList(1, items.size()));
        hosts = given.count("hosts", neededHosts, 1, MAX_PORTS);
        rails = given.count("rails", 1, 1, 8);
        bytesPerNs = given.choice("link", Generation.NDR).gbits / 8;
        latencyNs = given.nanos("latency", 1000);
        overheadNs = given.nanos("overhead", 0);
        headerBytes = given.count("header", 0, 0, 4096);
        speed = new HostSpeed(
                given.number("reduce", Double.POSITIVE_INFINITY, 0.001),
                given.number("copy", Double.POSITIVE_INFINITY, 0.001),
                0);
        sharp = given.get("sharp", false, Values::flag);
        partitions = given.count("partitions", 1, 1, Math.min(hosts, 1024));
        virtualLanes = given.count("lanes", 8, 1, 15);
        seed = given.count("seed", 1, 0, 999_999_999);
        faults = given.get("fail", List.of(), FabricSpec::faults);
        boolean tree = shape == Shape.FAT_TREE;
        boolean dragonfly = shape == Shape.DRAGONFLY;
        hopNs = tree || dragonfly ? given.nanos("hop", 150) : 0;
        adaptive = (tree || dragonfly)
                && given.choice("routing", dragonfly ? Routing.ADAPTIVE : Routing.STATIC) == Routing.ADAPTIVE;
        leaf = tree || dragonfly ? given.count("leaf", tree ? 16 : balancedDragonfly(hosts), 1, 256) : hosts;
        tiers = tree ? given.count("tiers", leaves() > 64 ? 3 : 2, 2, 3) : 1;
        oversubscription = tree ? given.number("oversubscription", 1, 1) : 1;
        group = dragonfly
                ? given.count("routers", 2 * leaf, 1, 256)
                : tiers == 3 ? given.count("pod", 16, 1, 256) : leaves();
        globalLinks = dragonfly ? given.count("global", leaf, 1, 256) : 0;
        given.requireAllUsed();
        checkSize(neededHosts);
    }

    int leaves() {
        return Math.ceilDiv(hosts, leaf);
    }

    int groups() {
        return Math.ceilDiv(leaves(), group);
    }

    /** Of a fat tree's leaf. Where the oversubscription does not divide it, each runs slower to match. */
    int uplinks() {
        return (int) Math.ceil(leaf / oversubscription);
    }

    private void checkSize(int neededHosts) {
        if (hosts < neededHosts)
            throw new IllegalArgumentException("the job needs " + neededHosts + " hosts, and the fabric has " + hosts);
        long switches = (long) groups() * group
                + (tiers > 1 ? (long) groups() * uplinks() : 0)
                + (tiers > 2 ? (long) group * uplinks() : 0);
        long cables = (long) groups()
                * group
                * (shape == Shape.DRAGONFLY ? (group + globalLinks) / 2 : tiers > 1 ? uplinks() * (tiers - 1L) : 0);
        if (((long) hosts + switches) * rails > MAX_PORTS) {
            throw new IllegalArgumentException("its ports and switches need " + (hosts + switches) * rails
                    + " LIDs, and a subnet has " + MAX_PORTS);
        }
        if (switches * rails > 8192 || cables * rails > 250_000) {
            throw new IllegalArgumentException("it has " + switches * rails + " switches and " + cables * rails
                    + " cables between them; the model takes 8192 and 250000");
        }
        if (shape == Shape.DRAGONFLY && groups() - 1 > group * globalLinks) {
            throw new IllegalArgumentException("a group has " + group * globalLinks
                    + " global links, too few to reach the " + (groups() - 1) + " others; raise routers= or global=");
        }
    }

    /** The hosts on a router of the smallest dragonfly with twice as many routers in a group, and as many global links. */
    private static int balancedDragonfly(int hosts) {
        int each = 4;
        while (2 * each * each * (2 * each * each + 1) < hosts) each++;
        return each;
    }

    private static List<Fault> faults(String text) {
        List<Fault> faults = new ArrayList<>();
        for (String item : text.split("\\+", -1)) {
            if (!item.matches("[^:@]+:[^:@]+(@[^:@]+)?"))
                throw new IllegalArgumentException("expected a cable and a time, such as leaf0:spine1@20us");
            String[] parts = item.split("[:@]", -1);
            faults.add(new Fault(
                    parts[0].strip(),
                    parts[1].strip(),
                    parts.length < 3 ? 0 : (double) Values.duration(parts[2]).toNanos()));
        }
        return List.copyOf(faults);
    }
}
