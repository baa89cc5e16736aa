package io.rankwire.internal.hosting;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import org.jspecify.annotations.Nullable;

/**
 * Makes the common pool's threads in a JVM of several ranks. Their context class loader is that of the rank whose task they
 * run. The JDK's have the system's, where a task would find further copies of its classes, with other static fields.
 */
public final class PoolWorkers implements ForkJoinPool.ForkJoinWorkerThreadFactory {
    private final ThreadGroup group;

    /** The JDK calls it, on the thread of whichever rank first uses the pool. */
    public PoolWorkers() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) root = root.getParent();
        group = new ThreadGroup(root, "common-pool");
    }

    @Override
    public ForkJoinWorkerThread newThread(ForkJoinPool pool) {
        return new Worker(group, pool);
    }

    private static final class Worker extends ForkJoinWorkerThread {
        Worker(ThreadGroup group, ForkJoinPool pool) {
            super(group, pool, false); // So it inherits no rank, and has the system's loader.
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public @Nullable ClassLoader getContextClassLoader() {
            ClassLoader set = super.getContextClassLoader();
            // A task that has put back the loader that it found must not leave that to another rank's task.
            boolean chosen = set != ClassLoader.getSystemClassLoader() && !(set instanceof RankLoader);
            if (chosen || Thread.currentThread() != this) return set;
            RankLoader running = RankLoader.onStack();
            return running != null ? running : ClassLoader.getSystemClassLoader();
        }
    }
}
