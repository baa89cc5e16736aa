package io.rankwire.internal.progress;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The engine's lock: one atomic instruction to take and a plain store to release, since most programs have one thread.
 *
 * <p>Contenders queue in an ordinary lock. The first of them raises a flag, which makes a polling holder let go and
 * keeps it from taking the lock straight back.
 */
final class EngineLock {
    private static final int SPINS = 64;
    private static final int YIELDS = 256;
    private static final long NAP_NS = 50_000;

    /** The holder's thread id, or 0. */
    private final AtomicLong holder = new AtomicLong();

    private final ReentrantLock contenders = new ReentrantLock();
    private volatile boolean wanted;

    void lock() {
        if (!tryLock()) contend();
    }

    boolean tryLock() {
        return !wanted && holder.compareAndSet(0, Thread.currentThread().threadId());
    }

    /** Keeps trying for a limited time. */
    boolean tryLock(long timeoutNs) {
        for (long startNs = System.nanoTime(); !tryLock(); LockSupport.parkNanos(NAP_NS)) {
            if (System.nanoTime() - startNs > timeoutNs) return false;
        }
        return true;
    }

    void unlock() {
        holder.setRelease(0);
    }

    boolean isHeldByThisThread() {
        return holder.get() == Thread.currentThread().threadId();
    }

    boolean isWanted() {
        return wanted;
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private void contend() {
        long self = Thread.currentThread().threadId();
        if (holder.get() == self) throw new IllegalStateException("a reduction's operator must not call Rankwire");
        contenders.lock();
        try {
            wanted = true;
            for (int tries = 0; holder.get() != 0 || !holder.compareAndSet(0, self); tries++) {
                if (tries < SPINS) Thread.onSpinWait();
                else if (tries < YIELDS) Thread.yield();
                else LockSupport.parkNanos(NAP_NS);
            }
            wanted = false;
        } finally {
            contenders.unlock();
        }
    }
}
