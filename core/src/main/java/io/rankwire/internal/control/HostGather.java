package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Speaks for the ranks of one host: their contributions to an exchange go to the {@link Rendezvous} as one frame. Each
 * rank's frames stay in order. Thread-safe; does no I/O.
 */
public final class HostGather {
    private final int ranks;
    private final Consumer<Frame> root;
    private final List<Frame> held = new ArrayList<>();
    private final BitSet holders = new BitSet();

    /** Contributions to the exchange under way, whether held or sent. */
    private int contributions;

    /** {@code ranks} is how many the host has. */
    public HostGather(int ranks, Consumer<Frame> root) {
        this.ranks = ranks;
        this.root = root;
    }

    /** Takes a frame from or about one of the host's ranks. */
    public void accept(Frame frame) {
        if (frame.kind() == Kind.PUT) {
            hold(frame);
            return;
        }
        // Output waits for its reader, and must not hold the monitor meanwhile.
        if (frame.kind() != Kind.OUTPUT) flushFor(frame.rank());
        root.accept(frame);
    }

    /** Sends what is held. Call it now and then, so that the root learns who waits for a rank that does not come. */
    public synchronized void flush() {
        if (held.isEmpty()) return;
        root.accept(new Frame(Kind.BATCH, -1, 0, Packing.packFrames(held)));
        held.clear();
        holders.clear();
    }

    private synchronized void hold(Frame put) {
        held.add(put);
        holders.set(put.rank());
        if (++contributions < ranks) return;
        contributions = 0;
        flush();
    }

    private synchronized void flushFor(int rank) {
        if (holders.get(rank)) flush();
    }
}
