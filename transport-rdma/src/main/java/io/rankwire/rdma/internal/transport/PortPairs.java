package io.rankwire.rdma.internal.transport;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Pairs the ports of two ranks into rails. Both ends work from the same two lists, and so agree. */
final class PortPairs {
    /** A port of this rank and one of the peer, by their places in the ranks' own lists. */
    record Pair(int own, int theirs) {}

    /** How likely it is that two ports are meant for each other, the likeliest first. */
    private enum Kinship {
        ONE_SUBNET,
        /** Routed, and in the same place on both hosts. Rails are often networks of their own. */
        ONE_RAIL,
        ROUTED
    }

    private final List<Card> own;
    private final List<Card> theirs;
    private final Set<String> silent;
    private final boolean lower;

    /** {@code silent} has the {@link #name}s of the pairs to leave out, and {@code lower} says that this is the lower rank. */
    PortPairs(List<Card> own, List<Card> theirs, Set<String> silent, boolean lower) {
        this.own = own;
        this.theirs = theirs;
        this.silent = silent;
        this.lower = lower;
    }

    /** The pairs of the closest kinship that there is, in the order of the lower rank's ports. */
    List<Pair> candidates() {
        for (Kinship kinship : Kinship.values()) {
            List<Pair> pairs = pairs(kinship);
            if (!pairs.isEmpty()) return pairs;
        }
        return List.of();
    }

    boolean hasSpares() {
        return Stream.of(Kinship.values())
                        .filter(kinship -> !pairs(kinship).isEmpty())
                        .count()
                > 1;
    }

    /** No two share a port. On one subnet, the first joins the first ports of both ranks. */
    List<Pair> rails() {
        List<Pair> rails = new ArrayList<>();
        var ownTaken = new BitSet();
        var theirsTaken = new BitSet();
        for (Pair pair : candidates()) {
            if (ownTaken.get(pair.own) || theirsTaken.get(pair.theirs)) continue;
            ownTaken.set(pair.own);
            theirsTaken.set(pair.theirs);
            rails.add(pair);
        }
        return rails;
    }

    /** The same at both ends, and for all ranks of their hosts. */
    String name(Pair pair) {
        String near = own.get(pair.own).address().gid().getHostAddress();
        String far = theirs.get(pair.theirs).address().gid().getHostAddress();
        return near.compareTo(far) < 0 ? near + " with " + far : far + " with " + near;
    }

    private List<Pair> pairs(Kinship kinship) {
        List<Pair> pairs = new ArrayList<>();
        for (int low = 0; low < (lower ? own : theirs).size(); low++) {
            for (int high = 0; high < (lower ? theirs : own).size(); high++) {
                Pair pair = lower ? new Pair(low, high) : new Pair(high, low);
                Card near = own.get(pair.own);
                Card far = theirs.get(pair.theirs);
                if (!near.address().mayReach(far.address()) || kinshipOf(near, far) != kinship) continue;
                if (silent.isEmpty() || !silent.contains(name(pair))) pairs.add(pair);
            }
        }
        return pairs;
    }

    private static Kinship kinshipOf(Card one, Card other) {
        if (one.address().sharesSubnetWith(other.address())) return Kinship.ONE_SUBNET;
        return one.place() == other.place() ? Kinship.ONE_RAIL : Kinship.ROUTED;
    }
}
