package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * The meeting point of a job: gathers exchanges and announces each rank's end, once. Not thread-safe; does no I/O.
 *
 * <p>Each call allocates before it changes anything, so it can be repeated after an {@link OutOfMemoryError}.
 */
public final class Rendezvous {
    public static final int MAX_RANKS = 1 << 20;

    private final Consumer<Frame> broadcast;
    private final byte[][] round;
    private final BitSet contributed;
    private final BitSet ended;
    private final BitSet unreachable;
    private final List<Frame> ends = new ArrayList<>();
    private long roundBytes;

    /** {@code broadcast} sends a frame to every rank that is connected. */
    public Rendezvous(int size, Consumer<Frame> broadcast) {
        this.round = new byte[size][];
        this.contributed = new BitSet(size);
        this.ended = new BitSet(size);
        this.unreachable = new BitSet(size);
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

    /**
     * Announces that a rank is cut off, unless its end is known. Its later death is not announced: it may have gone on
     * without the others meanwhile, and then they must not go on too.
     */
    public void unreachable(int rank, String cause) {
        if (ended.get(rank)) return;
        end(Frame.of(Kind.UNREACHABLE, rank, 0, cause));
        unreachable.set(rank);
    }

    boolean isUnreachable(int rank) {
        return unreachable.get(rank);
    }

    /** The ranks that the exchange under way still waits for. */
    BitSet awaited() {
        var awaited = (BitSet) contributed.clone();
        awaited.flip(0, round.length);
        return awaited;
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
        if (!contributed.get(rank)) roundBytes += Integer.BYTES + contribution.length;
        round[rank] = contribution;
        contributed.set(rank);
        if (roundBytes > Frame.MAX_BODY_BYTES) {
            String reason = "the ranks exchanged more than the limit of " + Frame.MAX_BODY_BYTES + " bytes";
            broadcast.accept(Frame.of(Kind.REFUSED, -1, 0, reason));
        } else if (contributed.cardinality() == round.length) {
            var gathered = new Frame(Kind.GATHERED, -1, 0, Fields.join(Arrays.asList(round)));
            contributed.clear();
            roundBytes = 0;
            broadcast.accept(gathered);
        }
    }

    private void end(Frame frame) {
        if (ended.get(frame.rank())) return;
        ends.add(frame);
        ended.set(frame.rank());
        broadcast.accept(frame);
    }
}
