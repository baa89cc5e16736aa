package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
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
 * So a note, which may name any number of ranks, goes only to the hosts of those.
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
                    inbox.closed(end.rank(), note == null ? NO_NOTE : note.toByteArray());
                }
                default -> throw new IllegalStateException("unexpected end " + end.kind());
            }
        }
    }
}
