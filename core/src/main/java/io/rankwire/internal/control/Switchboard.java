package io.rankwire.internal.control;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Serves all of a coordinator's links on one thread. Any thread may send, and none waits for a rank that is stopped.
 *
 * <p>Virtual threads would be shorter, but they share their carriers with the user's program, and the JDK's pollers do not
 * survive a full heap. Here the lines are linked through their own fields, so that finding work allocates nothing.
 */
final class Switchboard {
    private static final long TICK_MS = 200;

    /** What a line's owner hears, on the switchboard's thread. Each call is repeated after an {@link OutOfMemoryError}. */
    interface Handler {
        void onFrame(Frame frame);

        void onEnd(Link link);
    }

    private final Selector selector = Selector.open();
    private final Consumer<Throwable> onFailure;
    private final Consumer<SelectionKey> noteReady = this::noteReady;

    /** The newest line, from which all are reached. */
    private volatile @Nullable Line newest;

    private volatile boolean allDue;
    private volatile boolean closing;
    private @Nullable Line ready;

    /** {@code onFailure} gets any error on its thread, and must finish all lines. */
    Switchboard(Consumer<Throwable> onFailure) throws IOException {
        this.onFailure = onFailure;
    }

    void start() {
        Daemons.start("rankwire-switchboard", this::run);
    }

    /** Takes over a link from a polled {@link Listener}. Not after {@link #close}. */
    synchronized Line add(Link link, Handler handler) {
        var line = new Line(link, handler, newest);
        try {
            line.socket.register(selector, line, this::lookAtAll);
        } catch (IOException closedAlready) {
            // Serving it finds that too.
        }
        newest = line;
        lookAtAll(); // The link may have read ahead.
        return line;
    }

    /** Ends the thread once all lines have ended. */
    void close() {
        closing = true;
        lookAtAll();
    }

    private void lookAtAll() {
        allDue = true;
        selector.wakeup();
    }

    private void run() {
        try (selector) {
            long tickNs = System.nanoTime();
            for (boolean open = true; open; ) {
                select();
                for (Line line = ready; line != null; line = line.nextReady) serve(line);
                ready = null;
                if (!allDue && System.nanoTime() - tickNs < TICK_MS * 1_000_000) continue;
                tickNs = System.nanoTime();
                open = sweep();
            }
        } catch (IOException | RuntimeException | Error e) {
            onFailure.accept(e);
            for (Line line = newest; line != null; line = line.older) line.link.cutOff();
        }
    }

    private void select() {
        try {
            selector.select(noteReady, TICK_MS);
        } catch (OutOfMemoryError e) {
            Shortage.pause(e, 0); // What is ready stays so.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void noteReady(SelectionKey key) {
        Line line = (Line) key.attachment();
        if (line.listed) return;
        line.listed = true;
        line.nextReady = ready;
        ready = line;
    }

    /** Serves the lines that no selector announces, and returns whether the thread is still needed. */
    private boolean sweep() {
        allDue = false;
        boolean open = !closing;
        for (Line line = newest; line != null; line = line.older) {
            if (line.settled) continue;
            if (line.fresh || line.link.isClosed()) serve(line);
            open |= !line.settled;
        }
        dropSettled();
        return open;
    }

    /** Each reset leaves a line behind. */
    private synchronized void dropSettled() {
        Line first = newest;
        while (first != null && first.settled) first = first.older;
        newest = first;
        for (Line line = first; line != null; line = line.older) {
            while (line.older != null && line.older.settled) line.older = line.older.older;
        }
    }

    private void serve(Line line) {
        line.listed = false;
        line.fresh = false;
        try {
            line.serve();
        } catch (RuntimeException | Error e) {
            line.settled = true;
            onFailure.accept(e);
            line.link.cutOff();
        }
    }

    /** One link. */
    static final class Line {
        private final Link link;
        private final PolledSocket socket;
        private final Consumer<Frame> receiver;
        private final Consumer<Frame> sender;

        private final Consumer<Link> end;
        private volatile @Nullable Line older;
        private volatile boolean finishing;

        // The switchboard's thread owns these.
        private @Nullable Line nextReady;
        private boolean listed;
        private boolean fresh = true;

        private boolean settled;

        private Line(Link link, Handler handler, @Nullable Line older) {
            this.link = link;
            this.socket = link.polledSocket();
            this.older = older;
            receiver = handler::onFrame;
            sender = link::send;
            end = handler::onEnd;
        }

        /** Waits only while the heap is full. */
        void send(Frame frame) {
            if (!finishing) Shortage.persist(sender, frame);
        }

        /** Closes the link behind the frames that have been sent. */
        void finish() {
            finishing = true;
            flush();
        }

        /** Drops a link that a new one has replaced. */
        void cutOff() {
            finishing = true;
            link.cutOff();
        }

        /** Waits until the frames are out. */
        void await(long timeoutMs) {
            for (long waitedMs = 0; !flush() && waitedMs < timeoutMs; waitedMs++) {
                if (!Daemons.sleep(1)) return;
            }
        }

        private boolean flush() {
            boolean last = finishing;
            boolean flushed = socket.flush();
            if (flushed && last && !link.isClosed()) link.close();
            return flushed;
        }

        private void serve() {
            if (settled) return;
            flush();
            try {
                for (Frame frame = link.poll(); frame != null; frame = link.poll()) Shortage.persist(receiver, frame);
            } catch (PolledSocket.NoInput later) {
                return;
            }
            socket.unregister();
            Shortage.persist(end, link);
            settled = true;
            finishing = true;
            link.close();
        }
    }
}
