package io.rankwire.internal.bootstrap;

import io.rankwire.internal.bootstrap.Frame.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** The meeting point of a job: gathers exchanges and announces each rank's end, once. Not thread-safe; does no I/O. */
public final class Rendezvous {
    public static final int MAX_RANKS = 1 << 20;

    private final Consumer<Frame> broadcast;
    private final byte[][] round;
    private final BitSet contributed = new BitSet();
    private final BitSet ended = new BitSet();
    private final List<Frame> ends = new ArrayList<>();
    private long roundBytes;

    /** {@code broadcast} sends a frame to every rank that is connected. */
    public Rendezvous(int size, Consumer<Frame> broadcast) {
        this.round = new byte[size][];
        this.broadcast = broadcast;
    }

    /** Takes a {@code PUT} or a {@code CLOSED} whose rank has been checked. */
    public void accept(Frame frame) {
        if (frame.kind() == Kind.CLOSED) end(frame);
        else if (frame.kind() == Kind.PUT) put(frame.rank(), frame.body());
    }

    /** Announces a death, unless the rank has closed. */
    public void died(int rank, String cause) {
        end(Frame.of(Kind.DIED, rank, 0, cause));
    }

    boolean hasEnded(int rank) {
        return ended.get(rank);
    }

    public boolean allEnded() {
        return ends.size() == round.length;
    }

    /** What a rank that connects now has missed. */
    public List<Frame> ends() {
        return List.copyOf(ends);
    }

    private void put(int rank, byte[] contribution) {
        round[rank] = contribution;
        contributed.set(rank);
        roundBytes += Integer.BYTES + contribution.length;
        if (roundBytes > Frame.MAX_BODY_BYTES) {
            String reason = "the ranks exchanged more than the limit of " + Frame.MAX_BODY_BYTES + " bytes";
            broadcast.accept(Frame.of(Kind.REFUSED, -1, 0, reason));
        } else if (contributed.cardinality() == round.length) {
            contributed.clear();
            roundBytes = 0;
            broadcast.accept(new Frame(Kind.GATHERED, -1, 0, Fields.join(Arrays.asList(round))));
        }
    }

    private void end(Frame frame) {
        if (ended.get(frame.rank())) return;
        ended.set(frame.rank());
        ends.add(frame);
        broadcast.accept(frame);
    }
}
