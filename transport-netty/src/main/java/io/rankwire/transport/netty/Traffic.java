package io.rankwire.transport.netty;

import io.rankwire.internal.net.Burst;
import io.rankwire.internal.net.Directory;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.TransportContext;
import io.rankwire.transport.netty.TcpLane.State;
import io.rankwire.transport.netty.socket.Sockets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.function.Consumer;

/**
 * Decides which sockets a poll looks at.
 *
 * <p>Asking which are ready and then reading takes two system calls for a message. So the few lanes that have been
 * busy lately are read without asking, and the question is put only now and then. A rank that hears from more lanes
 * than that, or waits for room on one, asks every time.
 */
@SuppressWarnings("NullAway.Init") // Each poll sets the sink, and hot lanes count only up to hotCount.
final class Traffic implements AutoCloseable {
    private static final int MAX_HOT = 2;

    /** The longest that a frame on a quiet lane goes unnoticed by a rank that polls. */
    private static final long SWEEP_NS = 40_000;

    private static final long COOLING_NS = 2_000_000;

    final Buffers buffers = new Buffers();
    final Chunks chunks = new Chunks();

    /** Counts the polls. */
    long polls;

    private final TransportContext context;
    private final Directory directory;
    private final Sockets sockets;
    private final Consumer<TcpLane> onSevered;
    private final ArrayDeque<TcpLane> listed = new ArrayDeque<>();
    private final TcpLane[] hot = new TcpLane[MAX_HOT];
    private int hotCount;
    private int blocked;
    private int gathering;
    private long nextSweepNs;
    private long scatteredUntilNs;

    // Of the poll that is under way.
    private FrameSink sink;
    private long nowNs;
    private int work;

    Traffic(TransportContext context, Directory directory, Sockets sockets, Consumer<TcpLane> onSevered) {
        this.context = context;
        this.directory = directory;
        this.sockets = sockets;
        this.onSevered = onSevered;
        nowNs = context.nanoTime();
        nextSweepNs = nowNs;
        scatteredUntilNs = nowNs;
    }

    int poll(FrameSink to, long timeNs) {
        polls++;
        sink = to;
        nowNs = timeNs;
        work = 0;
        for (int left = listed.size(); left > 0; left--) attend(listed.remove());
        if (hotCount == 0 || blocked > 0 || nowNs - nextSweepNs >= 0 || nowNs - scatteredUntilNs < 0) {
            sweep();
        } else {
            for (int i = 0; i < hotCount; i++) receive(hot[i]);
        }
        return work;
    }

    /** Makes the next poll look at all sockets. */
    void sweepNext() {
        nextSweepNs = nowNs;
    }

    /** Whether the next poll has work that no socket would announce. */
    boolean hasListed() {
        return !listed.isEmpty();
    }

    boolean holdsOutput() {
        return blocked + gathering > 0;
    }

    void list(TcpLane lane) {
        if (lane.listed) return;
        lane.listed = true;
        listed.add(lane);
    }

    void onChange(TcpLane lane, State previous, State next) {
        if (previous == State.BLOCKED) blocked--;
        if (previous == State.GATHERING) gathering--;
        if (next == State.BLOCKED) blocked++;
        if (next == State.GATHERING) gathering++;
        if (next == State.GATHERING || next == State.SEVERED || next == State.FAILING) list(lane);
    }

    void onReady(TcpLane lane) {
        work += lane.resume();
        if (receive(lane)) warm(lane);
    }

    void onSevered(TcpLane lane) {
        onSevered.accept(lane);
    }

    Burst newBurst() {
        return new Burst(context);
    }

    String nameOf(TcpLane lane) {
        String host =
                directory.rails(lane.peer).get(lane.rail).remote().address().getHostAddress();
        return "tcp to " + host + " port " + directory.port(lane.peer);
    }

    /** The lanes must have been closed. */
    @Override
    public void close() {
        for (TcpLane lane : listed) lane.releaseInput();
        buffers.close();
        chunks.close();
    }

    private void attend(TcpLane lane) {
        lane.listed = false;
        switch (lane.state()) {
            case CLOSED -> lane.releaseInput();
            case GATHERING -> onReady(lane);
            default -> receive(lane);
        }
    }

    private boolean receive(TcpLane lane) {
        int reads = lane.receive(sink);
        if (reads == 0) return false;
        work += reads;
        lane.activeNs = nowNs;
        return true;
    }

    private void sweep() {
        nextSweepNs = nowNs + SWEEP_NS;
        for (int i = hotCount - 1; i >= 0; i--) {
            if (nowNs - hot[i].activeNs > COOLING_NS) hot[i] = hot[--hotCount];
        }
        try {
            sockets.select();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void warm(TcpLane lane) {
        for (int i = 0; i < hotCount; i++) {
            if (hot[i].equals(lane)) return;
        }
        if (hotCount < MAX_HOT) hot[hotCount++] = lane;
        else scatteredUntilNs = nowNs + COOLING_NS;
    }
}
