package io.rankwire.internal.recovery;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * One member's place in a tree of the members that are not lost, with the first of them at its root. The first members of
 * the hosts form a binomial tree, and each is the root of another on its host. So a member has at most about log n
 * neighbours, and one edge leads to each host.
 */
final class Tree {
    static final int NO_PARENT = -1;

    /** The members that it leaves out. */
    final BitSet lost;

    final BitSet children = new BitSet();
    final int parent;

    Tree(int size, int self, BitSet lost, IntUnaryOperator hostOf) {
        this.lost = lost;
        List<Integer> firsts = new ArrayList<>();
        List<Integer> neighbours = new ArrayList<>();
        var hostsSeen = new BitSet();
        int ownHost = hostOf.applyAsInt(self);
        for (int member = lost.nextClearBit(0); member < size; member = lost.nextClearBit(member + 1)) {
            int host = hostOf.applyAsInt(member);
            if (!hostsSeen.get(host)) firsts.add(member);
            if (host == ownHost) neighbours.add(member);
            hostsSeen.set(host);
        }
        int onHost = join(neighbours, self);
        parent = onHost != NO_PARENT ? onHost : join(firsts, self);
    }

    /** Adds the children that a member has in the binomial tree of a list, and returns its parent there. */
    private int join(List<Integer> members, int self) {
        int place = members.indexOf(self);
        for (int step = 1; (place & step) == 0 && place + step < members.size(); step *= 2)
            children.set(members.get(place + step));
        return place == 0 ? NO_PARENT : members.get(place & (place - 1));
    }
}
