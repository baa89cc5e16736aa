package io.rankwire.internal.control;

import io.rankwire.internal.status.Monitor;
import io.rankwire.internal.status.Snapshot;
import java.time.Duration;
import java.util.BitSet;

/** Connects a {@link Monitor} to the frames of a job. Not thread-safe. */
public abstract class Lookout implements Monitor.Owner {
    private final Duration warnAfter;
    private Monitor monitor;
    private final BitSet joining = new BitSet();
    private final int size;

    @SuppressWarnings("this-escape") // The monitor calls nothing before its first tick.
    protected Lookout(int size, Duration warnAfter) {
        this.size = size;
        this.warnAfter = warnAfter;
        this.monitor = new Monitor(size, warnAfter, this, System.nanoTime());
    }

    /** Sends a frame to every rank that is connected. */
    protected abstract void broadcast(Frame frame);

    public final Monitor monitor() {
        return monitor;
    }

    /** Replaces a monitor that was stopped in mid-step. Ranks that are stalled say so again after a snapshot. */
    final void startOver() {
        monitor = new Monitor(size, warnAfter, this, System.nanoTime());
        monitor.report(_ -> {});
    }

    /** Sees every frame from a rank. */
    public final void observe(Frame frame) {
        switch (frame.kind()) {
            case STALLED -> monitor.stalled(frame.rank(), BitSet.valueOf(frame.body()));
            case STATUS -> monitor.answer(frame.value(), frame.rank(), Snapshot.decode(frame.body()));
            case PUT -> {
                monitor.stalled(frame.rank(), new BitSet());
                joining.set(frame.rank());
                if (joining.cardinality() < size) return;
                joining.clear();
                monitor.allMoved();
            }
            default -> {}
        }
    }

    @Override
    public final void breakCycle(BitSet ranks) {
        broadcast(new Frame(Frame.Kind.BREAK_CYCLE, -1, 0, ranks.toByteArray()));
    }

    @Override
    public final void ask(int round, BitSet ranks) {
        broadcast(new Frame(Frame.Kind.STATUS, -1, round, ranks.toByteArray()));
    }
}
