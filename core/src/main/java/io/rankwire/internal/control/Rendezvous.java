package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The meeting point of a job: gathers exchanges and announces each rank's end, once. Not thread-safe; does no I/O.
 *
 * <p>It speaks to branches, each of which passes a frame on to its ranks. A branch is a host's agent under {@code jrun},
 * and a single rank at a coordinator. Ends are held until {@link #announce}, so that those of a large job travel
 * together.
 *
 * <p>Each call can be repeated after an {@link OutOfMemoryError}.
 */
public final class Rendezvous {
    public static final int MAX_RANKS = 1 << 20;

    /** Up to this many ranks, each end is announced at once. */
    private static final int PROMPT_RANKS = 64;

    /** The pause between two announcements grows with what one costs: 0.1 s at 10,000 ranks. */
    private static final long PAUSE_NS_PER_RANK = 10_000;

    private static final long MAX_PAUSE_NS = 500_000_000;

    private final int[] branchOf;
    private final ObjIntConsumer<Frame> sender;
    private final long pauseNs;
    private final byte[][] round;
    private final BitSet contributed;
    private final BitSet ended;
    private final BitSet unreachable;

    /** By branch: its ranks that have not closed or died, and so may still listen. */
    private final int[] listeners;

    /** In the order of their happening. Those from {@link #announced} on are held. */
    private final List<Frame> ends = new ArrayList<>();

    /** By branch: the marks that were announced, if they are {@linkplain #keepMarks kept}. */
    private @Nullable Map<Integer, ByteArrayOutputStream> keptMarks;

    private int announced;
    private long announcedNs;
    private long roundBytes;

    /** {@code branchOf} is by rank, and counts from 0. {@code sender} sends a frame to a branch, if that is connected. */
    public Rendezvous(int[] branchOf, ObjIntConsumer<Frame> sender) {
        int size = branchOf.length;
        this.branchOf = branchOf;
        this.sender = sender;
        pauseNs = size <= PROMPT_RANKS ? 0 : Math.min(MAX_PAUSE_NS, size * PAUSE_NS_PER_RANK);
        round = new byte[size][];
        contributed = new BitSet(size);
        ended = new BitSet(size);
        unreachable = new BitSet(size);
        listeners = new int[size];
        for (int branch : branchOf) listeners[branch]++;
    }

    /** The contributions in a {@code GATHERED} frame, by rank. */
    static List<byte[]> contributions(Frame gathered) throws IOException {
        return new Table(ByteBuffer.wrap(Table.index(Packing.unpack(gathered.body()))));
    }

    /** Takes a {@code PUT} or a {@code CLOSED} whose rank has been checked. */
    public void accept(Frame frame) {
        if (frame.kind() == Kind.CLOSED) end(frame);
        else if (frame.kind() == Kind.PUT) put(frame.rank(), frame.body());
    }

    /** Notes a death, unless the rank has closed. */
    public void died(int rank, String cause) {
        end(Frame.of(Kind.DIED, rank, 0, cause));
    }

    /**
     * Notes that a rank is cut off, unless its end is known. Its later death is not announced: it may have gone on
     * without the others meanwhile, and then they must not go on too.
     */
    public void unreachable(int rank, String cause) {
        if (ended.get(rank)) return;
        end(Frame.of(Kind.UNREACHABLE, rank, 0, cause));
        unreachable.set(rank);
    }

    /** Announces the ends that are held, unless it has just announced others. Call it after each, and now and then. */
    public void announce(long nowNs) {
        if (announced == ends.size() || (announced > 0 && nowNs - announcedNs < pauseNs)) return;
        announceNow();
        announcedNs = nowNs;
    }

    void announceNow() {
        if (announced == ends.size()) return;
        List<Frame> held = ends.subList(announced, ends.size());
        ByteArrayOutputStream[] marks = marksByBranch(held);
        List<Frame> bare = withoutNotes(held);
        byte[] packed = Packing.packFrames(bare);
        Frame unmarked = Ends.frame(packed, new byte[0]);
        for (int branch = 0; branch < listeners.length; branch++) {
            if (listeners[branch] == 0) continue;
            if (keptMarks != null && marks[branch] != null)
                keptMarks
                        .computeIfAbsent(branch, _ -> new ByteArrayOutputStream())
                        .writeBytes(marks[branch].toByteArray());
            sender.accept(marks[branch] == null ? unmarked : Ends.frame(packed, marks[branch].toByteArray()), branch);
        }
        for (int i = 0; i < bare.size(); i++) ends.set(announced++, bare.get(i));
    }

    /** For a coordinator's successor: ranks that connect later are not new, so a note may be about them. */
    void keepMarks() {
        keptMarks = new HashMap<>();
    }

    /** Gives {@code latecomer} what a rank that connects now has missed. */
    public void catchUp(int rank, Consumer<Frame> latecomer) {
        if (announced == 0) return;
        ByteArrayOutputStream marks = keptMarks == null ? null : keptMarks.get(branchOf[rank]);
        latecomer.accept(Ends.frame(
                Packing.packFrames(ends.subList(0, announced)), marks == null ? new byte[0] : marks.toByteArray()));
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

    private void put(int rank, byte[] contribution) {
        if (!contributed.get(rank)) roundBytes += Table.RUN_BYTES + contribution.length;
        round[rank] = contribution;
        contributed.set(rank);
        if (roundBytes > Frame.MAX_BODY_BYTES) {
            String reason = "the ranks exchanged more than the limit of " + Frame.MAX_BODY_BYTES + " bytes";
            broadcast(Frame.of(Kind.REFUSED, -1, 0, reason));
        } else if (contributed.cardinality() == round.length) {
            var gathered = new Frame(Kind.GATHERED, -1, 0, Packing.pack(Table.encode(round)));
            contributed.clear();
            roundBytes = 0;
            broadcast(gathered);
        }
    }

    private void broadcast(Frame frame) {
        for (int branch = 0; branch < listeners.length; branch++) {
            if (listeners[branch] > 0) sender.accept(frame, branch);
        }
    }

    private void end(Frame frame) {
        if (ended.get(frame.rank())) return;
        ends.add(frame);
        ended.set(frame.rank());
        if (frame.kind() != Kind.UNREACHABLE) listeners[branchOf[frame.rank()]]--;
    }

    private ByteArrayOutputStream[] marksByBranch(List<Frame> held) {
        var marks = new ByteArrayOutputStream[listeners.length];
        for (Frame end : held) {
            if (end.kind() != Kind.CLOSED) continue;
            BitSet note = noteOf(end);
            int limit = Ends.NOTE_BITS * branchOf.length;
            for (int bit = note.nextSetBit(0); bit >= 0 && bit < limit; bit = note.nextSetBit(bit + 1)) {
                int rank = bit / Ends.NOTE_BITS;
                if (ended.get(rank) && !unreachable.get(rank)) continue;
                if (marks[branchOf[rank]] == null) marks[branchOf[rank]] = new ByteArrayOutputStream();
                marks[branchOf[rank]].writeBytes(Ends.mark(end.rank(), bit));
            }
        }
        return marks;
    }

    private static BitSet noteOf(Frame closed) {
        try {
            return Ends.noteOf(closed);
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }

    private static List<Frame> withoutNotes(List<Frame> held) {
        List<Frame> bare = new ArrayList<>();
        for (Frame end : held) bare.add(end.kind() == Kind.CLOSED ? Ends.withoutNote(end) : end);
        return bare;
    }
}
