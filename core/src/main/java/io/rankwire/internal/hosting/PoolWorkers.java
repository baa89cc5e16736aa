package io.rankwire.internal.hosting;

import io.rankwire.internal.status.RankThreads;
import java.util.Objects;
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
        group = new ThreadGroup(RankThreads.root(), "common-pool");
    }

    @Override
    public ForkJoinWorkerThread newThread(ForkJoinPool pool) {
        return new Worker(group, pool);
    }

    private static final class Worker extends ForkJoinWorkerThread {
        /** The rank whose task has set a loader, which must not reach another rank's task. */
        private volatile @Nullable RankLoader setter;

        Worker(ThreadGroup group, ForkJoinPool pool) {
            super(group, pool, false); // So it inherits no rank, and has the system's loader.
        }

        @Override
        public void setContextClassLoader(@Nullable ClassLoader loader) {
            super.setContextClassLoader(loader);
            setter = RankLoader.onStack();
        }

        @Override
        public @Nullable ClassLoader getContextClassLoader() {
            if (!equals(Thread.currentThread())) return super.getContextClassLoader();
            RankLoader running = RankLoader.onStack();
            if (Objects.equals(running, setter)) return super.getContextClassLoader();
            return running != null ? running : ClassLoader.getSystemClassLoader();
        }
    }
}
