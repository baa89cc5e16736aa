package io.rankwire.internal.control;

import org.jspecify.annotations.Nullable;

/** Background threads that never keep a JVM alive. */
public final class Daemons {
    private static volatile @Nullable Runnable outOfThreads;

    private Daemons() {}

    public static Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        try {
            thread.start();
        } catch (OutOfMemoryError e) {
            Runnable action = outOfThreads;
            if (action != null) action.run();
            throw e;
        }
        return thread;
    }

    /** For a process that cannot go on without its threads. */
    public static void whenOutOfThreads(Runnable action) {
        outOfThreads = action;
    }

    /** Waits for a thread to end, at most {@code timeoutMs}, or for ever if that is 0. An interrupt ends the wait. */
    public static void join(Thread thread, long timeoutMs) {
        try {
            thread.join(timeoutMs);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns false if interrupted. */
    public static boolean sleep(long durationMs) {
        try {
            Thread.sleep(durationMs);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
