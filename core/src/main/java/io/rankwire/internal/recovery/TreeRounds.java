package io.rankwire.internal.recovery;

import io.rankwire.internal.recovery.AgreementMessage.Kind;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Carries an {@link Agreement}'s offers up a {@link Tree}, the proposal down, and its acceptance up again.
 *
 * <p>A message speaks for a subtree only among members who know of the same losses, so it names those. A member that learns
 * of another loss starts over in the new tree, and keeps the offers that are ahead of its own knowledge.
 */
final class TreeRounds {
    /** What it needs of its agreement. */
    interface Owner {
        void send(int member, Kind kind, ByteBuffer body);

        /** This member accepts a proposal, which has come from its parent or is its own. */
        void hold(int from, ByteBuffer list);
    }

    private record Subtree(BitSet lost, ByteBuffer list) {}

    private final Owner owner;
    private final int size;
    private final int self;
    private final byte[] contribution;
    /** Each sender's latest. */
    private final Map<Integer, Subtree> offers = new HashMap<>();

    private final BitSet accepting = new BitSet();
    private @Nullable Tree tree;
    private boolean offered;
    private boolean proposed;
    private boolean answered;

    TreeRounds(Owner owner, int size, int self, byte[] contribution) {
        this.owner = owner;
        this.size = size;
        this.self = self;
        this.contribution = contribution;
    }

    /** Whether its tree leaves out just these. */
    boolean isFor(BitSet lost) {
        return tree != null && tree.lost.equals(lost);
    }

    /** Not once a proposal is held. */
    void startOver(Tree next) {
        tree = next;
        offered = false;
    }

    void receive(int member, Kind kind, ByteBuffer body) {
        ByteBuffer in = body.duplicate();
        switch (kind) {
            case TREE_OFFER -> offers.put(member, new Subtree(Runs.readSet(in), in.slice()));
            case TREE_PROPOSE -> {
                if (tree != null && isFor(Runs.readSet(in))) propose(tree, in.slice());
            }
            case TREE_ACCEPT -> accepting.clear(member);
            default -> {}
        }
    }

    /** Returns true at the root, once all have accepted its proposal. */
    boolean advance() {
        if (tree == null) return false;
        if (!offered && lateChildren().isEmpty()) offer(tree);
        if (!proposed || answered || !accepting.isEmpty()) return false;
        answered = true;
        if (tree.parent == Tree.NO_PARENT) return true;
        owner.send(tree.parent, Kind.TREE_ACCEPT, ByteBuffer.allocate(0));
        return false;
    }

    /** Those whose offers it waits for. */
    BitSet lateChildren() {
        if (tree == null) return new BitSet();
        var late = (BitSet) tree.children.clone();
        for (var offer : offers.entrySet()) {
            if (isFor(offer.getValue().lost)) late.clear(offer.getKey());
        }
        return offered ? new BitSet() : late;
    }

    private void offer(Tree in) {
        offered = true;
        Map<Integer, byte[]> all = new HashMap<>(Map.of(self, contribution));
        for (var offer : offers.entrySet()) {
            if (in.children.get(offer.getKey())) Runs.addTo(all, offer.getValue().list);
        }
        ByteBuffer list = Runs.list(size, all::get);
        if (in.parent == Tree.NO_PARENT) propose(in, list);
        else owner.send(in.parent, Kind.TREE_OFFER, withLosses(in, list));
    }

    private void propose(Tree in, ByteBuffer list) {
        proposed = true;
        owner.hold(in.parent, list);
        accepting.or(in.children);
        ByteBuffer body = withLosses(in, list);
        in.children.stream().forEach(child -> owner.send(child, Kind.TREE_PROPOSE, body));
    }

    private static ByteBuffer withLosses(Tree in, ByteBuffer list) {
        byte[] lost = Runs.set(in.lost);
        return ByteBuffer.allocate(lost.length + list.remaining())
                .put(lost)
                .put(list.duplicate())
                .flip();
    }
}
