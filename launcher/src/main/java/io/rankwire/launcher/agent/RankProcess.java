package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.Link;
import io.rankwire.internal.control.Outbox;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One rank's process and link. Its exit is reported behind all its output and frames. */
final class RankProcess {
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

    /** A process that outlasts its link by this much did not lose it by ending. */
    private static final long EXIT_MS = 3_000;

    private final int rank;
    private final Process process;
    private final Consumer<Frame> launcher;
    private final RankOutput output;
    private @Nullable Outbox outbox;
    private boolean closed;
    private volatile @Nullable Thread reader;
    private volatile List<ProcessHandle> descendants = List.of();

    RankProcess(int rank, Process process, boolean holdEarlyOutput, Consumer<Frame> launcher) {
        this.rank = rank;
        this.process = process;
        this.launcher = launcher;
        this.output = new RankOutput(rank, process, holdEarlyOutput, launcher);
    }

    /** Blocks until the rank has ended and that is reported. */
    void supervise(Reaper reaper) {
        int status;
        try {
            status = process.waitFor();
        } catch (InterruptedException impossible) {
            throw new AssertionError(impossible);
        }
        reaper.ended(process.pid());
        descendants.forEach(ProcessHandle::destroyForcibly);
        Thread linkReader = reader;
        if (linkReader != null) Daemons.join(linkReader, LINK_DRAIN_MS);
        launcher.accept(new Frame(Kind.EXITED, rank, status, output.finish(status != 0)));
    }

    /** Relays the frames of a link that has said {@code hello}, until it ends. */
    void serve(Link link, Frame hello) {
        var sender = new Outbox(link::send, link::close);
        if (attach(sender)) {
            output.release();
            launcher.accept(hello);
            boolean left = false;
            for (Frame frame = link.receive(); frame != null; frame = link.receive()) {
                if (frame.rank() == rank && FROM_RANKS.contains(frame.kind())) launcher.accept(frame);
                if (frame.kind() == Kind.CLOSED) send(Frame.of(Kind.CLOSED, rank, 0));
                left |= frame.kind() == Kind.CLOSED || frame.kind() == Kind.FAILED;
            }
            // A rank that runs says so itself, at once. This is for one that is paused.
            if (!left && !exitsSoon()) reportLostLink();
        } else {
            sender.send(Frame.of(
                    Kind.REFUSED,
                    rank,
                    0,
                    "another process is rank " + rank + " of this job already; a"
                            + " program that a rank starts must not inherit RANKWIRE_AGENT and RANKWIRE_SIZE"));
        }
        sender.finish();
    }

    /** Tells {@code jrun} that the rank lives, but can no longer hear or be heard. */
    void reportLostLink() {
        launcher.accept(Frame.of(Kind.UNREACHABLE, rank, 0));
    }

    private boolean exitsSoon() {
        try {
            return process.waitFor(EXIT_MS, TimeUnit.MILLISECONDS);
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

    /** Blocks until the rank has taken the bytes. None means the end. Returns false once it takes no more. */
    boolean input(byte[] bytes) {
        try {
            OutputStream in = process.getOutputStream();
            in.write(bytes);
            in.flush();
            if (bytes.length == 0) in.close();
            return bytes.length > 0;
        } catch (IOException closedByRank) {
            return false;
        }
    }

    void stop(boolean kill) {
        if (!process.isAlive()) return;
        // Children in a session of their own are out of the reaper's reach, and untraceable once the rank is gone.
        descendants = process.descendants().toList();
        // Through the handle, since Process.destroy would also close the pipes that shutdown hooks print to.
        if (kill) process.toHandle().destroyForcibly();
        else process.toHandle().destroy();
    }

    private synchronized boolean attach(Outbox sender) {
        if (outbox != null) return false;
        outbox = sender;
        reader = Thread.currentThread();
        return true;
    }
}
