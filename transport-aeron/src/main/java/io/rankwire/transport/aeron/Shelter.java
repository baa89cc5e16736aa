package io.rankwire.transport.aeron;

import io.rankwire.internal.control.Daemons;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.agrona.LangUtil;
import org.jspecify.annotations.Nullable;

/**
 * Runs a short task on a new thread, which nobody can interrupt, while the caller waits. For one caller at a time.
 *
 * <p>An interrupt closes a file that is being mapped or a socket that is being connected, and makes Aeron's client give
 * up. Clearing the caller's flag first would not do, since another interrupt can come at any moment.
 */
final class Shelter {
    private static final long JOIN_MS = 100;

    private final String threadName;
    private @Nullable Thread latest;

    Shelter(String threadName) {
        this.threadName = threadName;
    }

    interface Task<T, E extends Exception> {
        T call() throws E;
    }

    /** Throws whatever the task throws. The caller keeps its interrupt. */
    <T, E extends Exception> T call(Task<T, E> task) throws E {
        if (Thread.currentThread().equals(latest)) return task.call();
        var errand = new Errand<>(task);
        start(errand);
        awaitLatest(Long.MAX_VALUE);
        if (errand.thrown != null) LangUtil.rethrowUnchecked(errand.thrown);
        return Objects.requireNonNull(errand.result);
    }

    void run(Runnable task) {
        call(() -> {
            task.run();
            return true;
        });
    }

    /** For a last task, which may never end. */
    void runAtMost(long timeoutMs, Runnable task) {
        start(task);
        awaitLatest(TimeUnit.MILLISECONDS.toNanos(timeoutMs));
    }

    /** On the caller's thread after all, but not beside another task. */
    void runHere(Runnable task) {
        awaitLatest(Long.MAX_VALUE);
        task.run();
    }

    /** Unlike a future, it needs no memory to hand an {@link OutOfMemoryError} over. */
    private static final class Errand<T> implements Runnable {
        private final Task<T, ?> task;
        private @Nullable T result;
        private @Nullable Throwable thrown;

        Errand(Task<T, ?> task) {
            this.task = task;
        }

        @Override
        public void run() {
            try {
                result = task.call();
            } catch (Throwable e) {
                thrown = e;
            }
        }
    }

    private void start(Runnable task) {
        awaitLatest(Long.MAX_VALUE); // A caller whose stack overflowed has left its task running.
        var thread = new Thread(null, task, threadName, 0, false);
        thread.setDaemon(true);
        latest = thread;
        thread.start();
    }

    private void awaitLatest(long timeoutNs) {
        long startNs = System.nanoTime();
        boolean interrupted = false;
        while (latest != null && latest.isAlive() && System.nanoTime() - startNs < timeoutNs) {
            interrupted |= Thread.interrupted();
            Daemons.join(latest, JOIN_MS);
        }
        if (interrupted) Thread.currentThread().interrupt();
    }
}
