package io.rankwire.transport.aeron;

import io.rankwire.internal.bootstrap.Daemons;
import java.util.Objects;
import org.agrona.LangUtil;
import org.jspecify.annotations.Nullable;

/**
 * Runs a short task on a new thread, which nobody can interrupt, while the caller waits. For one caller at a time.
 *
 * <p>An interrupt closes a file that is being mapped or a socket that is being connected, and makes Aeron's client give
 * up. Clearing the caller's flag first would not do, since another interrupt can come at any moment.
 */
final class Shelter {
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
        awaitLatest(); // A caller whose stack overflowed has left its task running.
        var errand = new Errand<>(task);
        var thread = new Thread(null, errand, threadName, 0, false);
        thread.setDaemon(true);
        latest = thread;
        thread.start();
        awaitLatest();
        if (errand.thrown != null) LangUtil.rethrowUnchecked(errand.thrown);
        return Objects.requireNonNull(errand.result);
    }

    void run(Runnable task) {
        call(() -> {
            task.run();
            return true;
        });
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

    private void awaitLatest() {
        boolean interrupted = false;
        while (latest != null && latest.isAlive()) {
            interrupted |= Thread.interrupted();
            Daemons.join(latest, 0);
        }
        if (interrupted) Thread.currentThread().interrupt();
    }
}
