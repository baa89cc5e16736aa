package io.rankwire.internal.net;

import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Wakes a rank that sleeps in Java when one of a transport's sockets is ready. All ranks of a JVM share the thread that
 * blocks for them, which moves no data. For one caller at a time.
 *
 * <p>Disarming makes no system call: the next event stops the listening, and only an arming after that starts it again.
 */
public abstract class Watcher implements AutoCloseable {
    private final Runnable wake;
    private final AtomicBoolean armed = new AtomicBoolean();
    private final AtomicBoolean listening = new AtomicBoolean();

    Watcher(Runnable wake) {
        this.wake = wake;
    }

    /** Wakes at once if a socket is ready already. Throws what has ended the thread, since the rank would never be woken. */
    public final void arm() {
        armed.set(true);
        thread().check();
        if (!listening.getAndSet(true)) listen();
    }

    public final void disarm() {
        armed.set(false);
    }

    /** The sockets may be closed afterwards. */
    @Override
    public abstract void close();

    /** From the thread, which has stopped listening to a socket that is ready. */
    final void signal() {
        listening.set(false);
        if (armed.getAndSet(false)) wake.run();
    }

    abstract WatcherThread thread();

    /** Has the thread listen to all sockets again, for one event each. */
    abstract void listen();
}
