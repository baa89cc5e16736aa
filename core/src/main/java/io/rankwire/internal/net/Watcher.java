package io.rankwire.internal.net;

import io.rankwire.internal.bootstrap.Daemons;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * A thread that blocks on a transport's sockets for a rank that sleeps in Java. It moves no data.
 *
 * <p>Disarming makes no system call: the thread returns from the kernel at the next event, and parks until armed again.
 */
public final class Watcher implements AutoCloseable {
    private static final long JOIN_MS = 5_000;

    /** What the thread blocks on. */
    public interface Source {
        /** Returns once a socket is ready, at once if one is already, or after {@link #interrupt}. */
        void await() throws IOException;

        /** Ends the current or next {@link #await}. */
        void interrupt();
    }

    private final Source source;
    private final Runnable wake;
    private final AtomicBoolean armed = new AtomicBoolean();
    private final Thread thread;
    private volatile boolean closed;

    public Watcher(String name, Source source, Runnable wake) {
        this.source = source;
        this.wake = wake;
        this.thread = Daemons.start(name, this::run);
    }

    public void arm() {
        if (!armed.getAndSet(true)) LockSupport.unpark(thread);
    }

    public void disarm() {
        armed.set(false);
    }

    @Override
    public void close() {
        closed = true;
        source.interrupt();
        LockSupport.unpark(thread);
        boolean interrupted = Thread.interrupted(); // The caller frees what the thread uses, so the wait must last.
        Daemons.join(thread, JOIN_MS);
        if (interrupted) Thread.currentThread().interrupt();
    }

    private void run() {
        while (!closed) {
            if (!armed.get()) {
                LockSupport.park(this);
                continue;
            }
            try {
                source.await();
            } catch (IOException | OutOfMemoryError e) {
                Daemons.sleep(1); // If it lasts, the rank's own poll meets the same error, and reports it.
            }
            if (armed.getAndSet(false) && !closed) wake.run();
        }
    }
}
