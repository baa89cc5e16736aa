package io.rankwire.internal.net;

import io.rankwire.internal.net.Device.Role;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Pairs the interfaces of two ranks into rails. Both ends work from the same two lists, and so agree. */
final class Pairing {
    static final List<NetPath> LOOPBACK = List.of(new NetPath(Device.LOOPBACK, Device.LOOPBACK, true, List.of()));

    /** An address of the lower rank, and one of the higher. */
    private record Pair(Device low, Device high) {
        int megabits() {
            return Math.min(low.megabits(), high.megabits());
        }

        boolean isInternal() {
            return low.role() == Role.INTERNAL || high.role() == Role.INTERNAL;
        }

        boolean isDirect() {
            return low.sharesSubnetWith(high);
        }

        boolean overlaps(Pair other) {
            return low.name().equals(other.low.name()) || high.name().equals(other.high.name());
        }
    }

    private Pairing() {}

    /**
     * One rail for each pair of interfaces on a common subnet, the fastest first; failing that, one through the routers.
     *
     * @param lower whether {@code mine} belongs to the lower rank
     */
    static List<NetPath> rails(Site mine, Site theirs, boolean lower) {
        return rails(mine, theirs, lower, Set.of());
    }

    /** The same without some addresses, which may be of either end. */
    static List<NetPath> rails(Site mine, Site theirs, boolean lower, Set<String> silent) {
        if (mine.machine().equals(theirs.machine())) return LOOPBACK;
        List<Device> local = unique(mine, theirs, silent);
        List<Device> remote = unique(theirs, mine, silent);
        List<NetPath> rails = new ArrayList<>();
        for (Pair pair : lower ? choose(local, remote) : choose(remote, local)) {
            Device far = lower ? pair.high : pair.low;
            List<InetAddress> detours = remote.stream()
                    .filter(device -> !device.equals(far) && device.role() != Role.INTERNAL)
                    .map(Device::address)
                    .toList();
            rails.add(new NetPath(lower ? pair.low : pair.high, far, pair.isDirect(), detours));
        }
        return rails;
    }

    private static List<Pair> choose(List<Device> lows, List<Device> highs) {
        List<Pair> pairs = new ArrayList<>();
        for (Device low : lows) {
            for (Device high : highs) {
                if (low.address().getClass().equals(high.address().getClass())) pairs.add(new Pair(low, high));
            }
        }
        pairs.sort(Comparator.comparingInt(pair -> -pair.megabits()));
        List<Pair> chosen = new ArrayList<>();
        for (Pair pair : pairs) {
            if (pair.isDirect() && !pair.isInternal() && chosen.stream().noneMatch(pair::overlaps)) chosen.add(pair);
        }
        if (!chosen.isEmpty()) return chosen;
        return pairs.stream().min(Comparator.comparingInt(Pairing::doubt)).stream()
                .toList();
    }

    /** A bridge on a common subnet is how a host reaches its own containers. */
    private static int doubt(Pair pair) {
        boolean ownContainer = pair.isDirect() && pair.low.role() != pair.high.role();
        return ownContainer ? -1 : pair.low.role().ordinal() + pair.high.role().ordinal();
    }

    /** An address that both machines have, as with {@code docker0}, would lead each back to itself. */
    private static List<Device> unique(Site site, Site other, Set<String> silent) {
        List<InetAddress> taken = other.devices().stream().map(Device::address).toList();
        return site.devices().stream()
                .filter(device -> device.role() == Role.ADVERTISED || !taken.contains(device.address()))
                .filter(device -> !silent.contains(device.address().getHostAddress()))
                .toList();
    }
}
