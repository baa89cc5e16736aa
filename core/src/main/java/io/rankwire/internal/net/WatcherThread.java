package io.rankwire.internal.net;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Shortage;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Blocks for all {@link Watcher}s of one kind, from the first one's start to the last one's close. */
abstract class WatcherThread implements Runnable {
    private static final long JOIN_MS = 5_000;

    private final Thread thread;
    /** Replaced as a whole, under the lock of the watchers' class. */
    private volatile Watcher[] watchers = {};

    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    WatcherThread(String name) {
        Shortage.prepare();
        // It belongs to no rank, so it inherits nothing from the one that happens to start it.
        thread = new Thread(null, this, name, 0, false);
        thread.setContextClassLoader(null);
        thread.setDaemon(true);
    }

    /** Blocks until sockets are ready or {@link #interrupt} is called, and signals the watchers of those. */
    abstract void await() throws IOException;

    abstract void interrupt();

    /** Frees what the thread has blocked on. */
    abstract void release();

    final Watcher[] watchers() {
        return watchers;
    }

    /** Whether it can take another watcher. */
    final boolean isOpen() {
        return !closed && failure == null;
    }

    final void add(Watcher watcher) {
        Watcher[] more = Arrays.copyOf(watchers, watchers.length + 1);
        more[more.length - 1] = watcher;
        if (watchers.length == 0) thread.start();
        watchers = more;
    }

    final void remove(Watcher watcher) {
        watcher.disarm();
        Watcher[] rest = new Watcher[watchers.length - 1];
        int kept = 0;
        for (Watcher other : watchers) {
            if (!other.equals(watcher)) rest[kept++] = other;
        }
        watchers = rest;
        if (kept > 0) return;
        closed = true;
        interrupt();
        boolean interrupted = Thread.interrupted(); // What the thread uses is freed next, so the wait must last.
        Daemons.join(thread, JOIN_MS);
        if (interrupted) Thread.currentThread().interrupt();
        if (!thread.isAlive()) release();
    }

    final void check() {
        Throwable cause = failure;
        if (cause instanceof Error error) throw error;
        if (cause != null) throw new AssertionError("the thread " + thread.getName() + " has failed", cause);
    }

    @Override
    public final void run() {
        try {
            while (!closed) watchOnce();
        } catch (RuntimeException | Error e) {
            failure = e;
            signalAll();
        }
    }

    private void watchOnce() {
        try {
            Thread.interrupted(); // Or a selector would return at once, for ever.
            await();
            return;
        } catch (IOException e) {
            Daemons.sleep(1); // The ranks' own polls meet the same error, and report it.
        } catch (OutOfMemoryError e) {
            Shortage.pause(e, 0);
        }
        signalAll(); // An event may be lost. A rank that is woken for nothing arms again.
    }

    private void signalAll() {
        for (Watcher watcher : watchers) watcher.signal();
    }
}
