package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The body of an {@code ENDS} frame, as two {@link Fields}:
 *
 * <pre>
 * ends    packed DIED, UNREACHABLE and CLOSED frames, in the order of their happening; the same for all hosts
 * marks   | closed rank 4 | bit 4 | for each bit of a closing note that is about a rank of the receiving host
 * </pre>
 *
 * So a note, which may name any number of ranks, goes only to the hosts of those. A closed rank's decisions go to all.
 */
final class Ends {
    /** A closing note has this many bits for each rank. */
    static final int NOTE_BITS = 2;

    private static final int MARK_BYTES = 2 * Integer.BYTES;
    private static final byte[] NO_NOTE = {};

    private Ends() {}

    static byte[] mark(int closedRank, int bit) {
        return ByteBuffer.allocate(MARK_BYTES).putInt(closedRank).putInt(bit).array();
    }

    /** What a closing rank sends: its decisions, whose length is the frame's value, and then its note, packed. */
    static Frame closed(int rank, byte[] note, byte[] decisions) {
        byte[] packed = Packing.pack(note);
        byte[] body = ByteBuffer.allocate(decisions.length + packed.length)
                .put(decisions)
                .put(packed)
                .array();
        return new Frame(Kind.CLOSED, rank, decisions.length, body);
    }

    static BitSet noteOf(Frame closed) throws IOException {
        return BitSet.valueOf(Packing.unpack(Arrays.copyOfRange(closed.body(), closed.value(), closed.body().length)));
    }

    static Frame withoutNote(Frame closed) {
        return new Frame(Kind.CLOSED, closed.rank(), 0, Arrays.copyOf(closed.body(), closed.value()));
    }

    static Frame frame(byte[] packedEnds, byte[] marks) {
        return new Frame(Kind.ENDS, -1, 0, Fields.join(List.of(packedEnds, marks)));
    }

    /** Tells one rank's inbox of the other ranks' ends. It may be repeated. */
    static void deliver(Frame frame, int self, Inbox inbox) throws IOException {
        List<byte[]> fields = Fields.split(frame.body());
        Map<Integer, BitSet> notes = new HashMap<>();
        for (ByteBuffer marks = ByteBuffer.wrap(fields.getLast()); marks.hasRemaining(); ) {
            int closedRank = marks.getInt();
            int bit = marks.getInt();
            if (bit / NOTE_BITS != self) continue;
            notes.computeIfAbsent(closedRank, _ -> new BitSet()).set(bit);
        }
        for (Frame end : Packing.unpackFrames(fields.getFirst())) {
            if (end.rank() == self) continue;
            switch (end.kind()) {
                case DIED -> inbox.died(end.rank(), end.text());
                case UNREACHABLE -> inbox.unreachable(end.rank(), end.text());
                case CLOSED -> {
                    BitSet note = notes.get(end.rank());
                    inbox.closed(end.rank(), note == null ? NO_NOTE : note.toByteArray(), end.body());
                }
                default -> throw new IllegalStateException("unexpected end " + end.kind());
            }
        }
    }
}
