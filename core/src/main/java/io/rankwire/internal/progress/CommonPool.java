package io.rankwire.internal.progress;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;

/**
 * Lets the JDK's common pool put another thread in the place of one that waits in the library. The task that would end the
 * wait may be in its queue, above all where ranks share the JVM and so the pool.
 */
final class CommonPool {
    private CommonPool() {}

    static boolean hasThisThread() {
        return Thread.currentThread() instanceof ForkJoinWorkerThread worker
                && worker.getPool().equals(ForkJoinPool.commonPool());
    }

    /** Runs a wait once, on one of the pool's threads. */
    static void block(Runnable wait) {
        var blocker = new ForkJoinPool.ManagedBlocker() {
            boolean begun;

            @Override
            public boolean block() {
                begun = true;
                wait.run();
                return true;
            }

            @Override
            public boolean isReleasable() {
                return false;
            }
        };
        try {
            ForkJoinPool.managedBlock(blocker);
        } catch (RejectedExecutionException | OutOfMemoryError noMoreSpareThreads) {
            if (blocker.begun) throw noMoreSpareThreads;
            wait.run();
        } catch (InterruptedException stopped) {
            throw new AssertionError("the common pool never stops", stopped);
        }
    }
}
