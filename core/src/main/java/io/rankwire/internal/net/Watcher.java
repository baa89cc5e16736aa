package io.rankwire.internal.net;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Shortage;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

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
    private volatile @Nullable Throwable failure;

    public Watcher(String name, Source source, Runnable wake) {
        this.source = source;
        this.wake = wake;
        Shortage.prepare();
        this.thread = Daemons.start(name, this::run);
    }

    /** Throws what has ended the thread, since the rank would never be woken. */
    public void arm() {
        Throwable cause = failure;
        if (cause instanceof Error error) throw error;
        if (cause != null) throw new AssertionError("the thread " + thread.getName() + " has failed", cause);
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
        try {
            while (!closed) {
                if (armed.get()) watchOnce();
                else LockSupport.park(this);
            }
        } catch (RuntimeException | Error e) {
            failure = e;
            wake.run();
        }
    }

    private void watchOnce() {
        try {
            source.await();
        } catch (IOException e) {
            Daemons.sleep(1); // The rank's own poll meets the same error, and reports it.
        } catch (OutOfMemoryError e) {
            Shortage.pause(e, 0); // The rank is woken for nothing, and arms again.
        }
        if (armed.getAndSet(false) && !closed) wake.run();
    }
}
