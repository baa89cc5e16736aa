package io.rankwire.internal.progress;

import java.util.concurrent.locks.LockSupport;

/**
 * Waits in real time: spin briefly, then yield, then sleep.
 *
 * @param oversubscribed whether ranks outnumber cores, so that spinning would only keep the awaited rank from running
 */
public record SystemScheduler(boolean oversubscribed) implements Scheduler {
    /** About 10 µs. Yielding after that costs little, and lets the JIT compiler have the core. */
    private static final int SPINS = 256;

    /** Some ten times what a sleep and its wake-up cost. */
    private static final long YIELD_NS = 1_000_000;

    /** A yield can last a whole turn of all other ranks, so time alone would send an oversubscribed rank to sleep at once. */
    private static final int MIN_TURNS = 16;

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public int spins() {
        return oversubscribed ? 0 : SPINS;
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck")
    public boolean giveWay(long idleNs, int turns) {
        if (idleNs > YIELD_NS && turns >= MIN_TURNS) return false;
        Thread.yield();
        return true;
    }

    @Override
    public void park(long nanos) {
        LockSupport.parkNanos(this, nanos);
    }

    @Override
    public void unpark(Thread thread) {
        LockSupport.unpark(thread);
    }

    @Override
    public Thread startBackground(String name, Runnable loop) {
        var thread = new Thread(loop, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
