package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.Link;
import io.rankwire.internal.control.Outbox;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The agent's end of one rank's link. */
final class RankLink {
    private static final Set<Kind> FROM_RANKS = EnumSet.of(
            Kind.PUT,
            Kind.BLAME,
            Kind.FAILED,
            Kind.ABORT,
            Kind.CLOSED,
            Kind.STATUS,
            Kind.STALLED,
            Kind.TRACE,
            Kind.TOTALS);
    private static final long LINK_DRAIN_MS = 5_000;

    /** A rank that outlasts its link by this much did not lose it by ending. */
    private static final long EXIT_MS = 3_000;

    private final int rank;
    private final CountDownLatch served = new CountDownLatch(1);
    private final CountDownLatch exit = new CountDownLatch(1);
    private final Consumer<Frame> launcher;
    private @Nullable Outbox outbox;
    private boolean closed;
    private volatile @Nullable Thread reader;

    RankLink(int rank, Consumer<Frame> launcher) {
        this.rank = rank;
        this.launcher = launcher;
    }

    /** Says that the rank has exited, so that the end of its link is no news. */
    void ended() {
        exit.countDown();
    }

    /** Waits until an ended rank's last frames are relayed. */
    void drain() {
        Thread linkReader = reader;
        if (linkReader != null) Daemons.join(linkReader, LINK_DRAIN_MS);
    }

    /** As {@link #drain}, for a rank that has connected, though its first frame may not have been read yet. */
    void drainConnected() {
        passes(served, LINK_DRAIN_MS);
    }

    /** Relays the frames of a link that has said {@code hello}, until it ends. */
    void serve(Link link, Frame hello) {
        var sender = new Outbox(link::send, link::close);
        if (attach(sender)) {

            launcher.accept(hello);
            boolean left = false;
            for (Frame frame = link.receive(); frame != null; frame = link.receive()) {
                if (frame.rank() == rank && FROM_RANKS.contains(frame.kind())) launcher.accept(frame);
                if (frame.kind() == Kind.CLOSED) send(Frame.of(Kind.CLOSED, rank, 0));
                left |= frame.kind() == Kind.CLOSED || frame.kind() == Kind.FAILED || frame.kind() == Kind.EXITED;
            }
            // A rank that runs says so itself, at once. This is for one that is paused.
            if (!left && !passes(exit, EXIT_MS)) reportLostLink();
        } else {
            sender.send(Frame.of(
                    Kind.REFUSED,
                    rank,
                    0,
                    "another process is rank " + rank + " of this job already; a"
                            + " program that a rank starts must not inherit RANKWIRE_AGENT and RANKWIRE_SIZE"));
        }
        sender.finish();
        served.countDown();
    }

    /** Tells {@code jrun} that the rank lives, but can no longer hear or be heard. */
    void reportLostLink() {
        launcher.accept(Frame.of(Kind.UNREACHABLE, rank, 0));
    }

    private static boolean passes(CountDownLatch latch, long timeoutMs) {
        try {
            return latch.await(timeoutMs, TimeUnit.MILLISECONDS);
        } catch (InterruptedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    synchronized void send(Frame frame) {
        Thread linkReader = reader;
        if (outbox == null || closed || linkReader == null || !linkReader.isAlive()) return;
        outbox.send(frame);
        // The rank reads no further, and unread data would turn its exit into a reset.
        closed = frame.kind() == Kind.CLOSED && frame.rank() == rank;
    }

    private synchronized boolean attach(Outbox sender) {
        if (outbox != null) return false;
        outbox = sender;
        reader = Thread.currentThread();
        return true;
    }
}
