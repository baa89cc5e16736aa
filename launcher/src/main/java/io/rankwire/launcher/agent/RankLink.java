package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.Link;
import io.rankwire.internal.control.Outbox;
import io.rankwire.internal.control.Replay;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The agent's end of one rank's link, which goes on over a new connection after a reset. */
final class RankLink {
    private static final Set<Kind> FROM_RANKS = EnumSet.of(
            Kind.HELLO,
            Kind.PUT,
            Kind.BLAME,
            Kind.FAILED,
            Kind.ABORT,
            Kind.CLOSED,
            Kind.STATUS,
            Kind.STALLED,
            Kind.TRACE,
            Kind.TOTALS,
            Kind.LOBBY,
            Kind.ADMITTED,
            Kind.ENDED,
            Kind.SPAWN);
    private static final long LINK_DRAIN_MS = 5_000;

    private final int rank;
    private final CountDownLatch served = new CountDownLatch(1);
    private final Consumer<Frame> launcher;
    private final Replay replay = new Replay();

    /** Of the rank's end, once that has spoken. */
    private @Nullable Long name;

    private @Nullable Link link;
    private @Nullable Outbox outbox;
    private boolean closed;
    private volatile @Nullable Thread reader;

    RankLink(int rank, Consumer<Frame> launcher) {
        this.rank = rank;
        this.launcher = launcher;
    }

    /** Waits until an ended rank's last frames are relayed. */
    void drain() {
        Thread linkReader = reader;
        if (linkReader != null) Daemons.join(linkReader, LINK_DRAIN_MS);
    }

    /** As {@link #drain}, for a rank that has connected, though its first frame may not have been read yet. */
    void drainConnected() {
        try {
            var _ = served.await(LINK_DRAIN_MS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** Relays the frames of a link that has begun with a {@code HELLO} or a {@code RESUME}, until it ends. */
    void serve(Link next, Frame first) {
        var sender = new Outbox(next::send, next::close);
        try {
            if (attach(next, sender, first)) relay(next, first.kind() == Kind.HELLO ? first : next.receive());
        } finally {
            synchronized (this) {
                if (sender.equals(outbox)) outbox = null;
            }
            sender.finish();
        }
    }

    /** A link that ends is no news: the rank calls again, or its process is seen to exit. */
    private void relay(Link from, @Nullable Frame first) {
        boolean left = false;
        for (Frame frame = first; frame != null; frame = from.receive()) {
            synchronized (this) {
                replay.received();
            }
            if (frame.rank() == rank && FROM_RANKS.contains(frame.kind())) launcher.accept(frame);
            if (frame.kind() == Kind.CLOSED) send(Frame.of(Kind.CLOSED, rank, 0));
            left |= frame.kind() == Kind.CLOSED || frame.kind() == Kind.FAILED || frame.kind() == Kind.EXITED;
        }
        if (left) served.countDown();
    }

    synchronized void send(Frame frame) {
        if (name == null || closed) return;
        if (outbox != null) outbox.send(frame);
        replay.sent(frame);
        // The rank reads no further, and unread data would turn its exit into a reset.
        closed = frame.kind() == Kind.CLOSED && frame.rank() == rank;
    }

    private boolean attach(Link next, Outbox sender, Frame first) {
        boolean resumes = first.kind() == Kind.RESUME;
        Thread earlier;
        synchronized (this) {
            long caller = resumes ? Replay.nameIn(first) : Long.parseLong(first.text());
            if (name != null && (name != caller || !resumes)) {
                sender.send(Frame.of(
                        Kind.REFUSED,
                        rank,
                        0,
                        "another process is rank " + rank + " of this job already; a"
                                + " program that a rank starts must not inherit RANKWIRE_AGENT and RANKWIRE_SIZE"));
                return false;
            }
            name = caller;
            if (link != null) link.cutOff();
            link = next;
            earlier = reader;
            reader = Thread.currentThread();
        }
        if (earlier != null) Daemons.join(earlier, 0); // Its count of frames must be final.
        synchronized (this) {
            if (resumes && !replay.covers(first)) {
                sender.send(Frame.of(Kind.REFUSED, rank, 0, "it has missed too much"));
                return false;
            }
            if (resumes) sender.send(replay.resume(rank, 0));
            if (resumes) replay.repeat(first, sender::send);
            outbox = sender;
            return true;
        }
    }
}
