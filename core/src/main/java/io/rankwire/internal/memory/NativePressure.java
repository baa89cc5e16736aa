package io.rankwire.internal.memory;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Asks for a collection when native memory that only the collector frees has piled up. It never sees that memory, so a
 * program that makes little garbage would otherwise fill the machine. Any thread may call it.
 */
public final class NativePressure {
    /** A collection of a small heap takes less time than touching this much for the first time. */
    private static final long MIN_GROWTH_BYTES = 96 << 20;

    private static final Set<Block> BLOCKS = ConcurrentHashMap.newKeySet();
    private static final Cleaner CLEANER = Cleaner.create();

    private static long heldBytes;

    /** The least that was held since the last collection, which is about what that found in use. */
    private static long liveBytes;

    private NativePressure() {}

    /** Call it before taking more memory. Returns whether the machine has so much at all, beside what is held. */
    public static boolean makeRoom(long bytes) {
        if (hasPiledUp(bytes)) collect();
        if (bytes < MIN_GROWTH_BYTES || held() + bytes <= machineBytes()) return true;
        collect();
        return held() + bytes <= machineBytes();
    }

    /** Counts memory until {@code owner} is unreachable, and then runs {@code release}. */
    public static void track(Object owner, long bytes, Runnable release) {
        var block = new Block(owner, bytes, release);
        BLOCKS.add(block);
        add(bytes);
        CLEANER.register(owner, block);
    }

    static synchronized long held() {
        return heldBytes;
    }

    /** Returns once what was unreachable has been freed. Where the JVM ignores such requests, it returns at once. */
    static void collect() {
        var witness = new WeakReference<>(new Object());
        synchronized (NativePressure.class) {
            liveBytes = heldBytes;
        }
        System.gc();
        if (!witness.refersTo(null)) return;
        // The cleaner would get to them too, but perhaps not before the caller has taken more.
        for (Block block : BLOCKS) {
            if (block.owner.refersTo(null)) block.run();
        }
    }

    /** The allowance grows with the heap, so that collections take a bounded share of the time. */
    private static synchronized boolean hasPiledUp(long bytes) {
        long growth = heldBytes + bytes - liveBytes;
        if (growth <= MIN_GROWTH_BYTES || heldBytes == 0) return false;
        Runtime runtime = Runtime.getRuntime();
        return growth > Math.max(liveBytes / 4, runtime.totalMemory() - runtime.freeMemory());
    }

    private static synchronized void add(long bytes) {
        heldBytes += bytes;
        liveBytes = Math.min(liveBytes, heldBytes);
    }

    /** In a container, its limit. */
    private static long machineBytes() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }

    private static final class Block implements Runnable {
        final PhantomReference<Object> owner;
        private final long bytes;
        private final Runnable release;

        Block(Object owner, long bytes, Runnable release) {
            this.owner = new PhantomReference<>(owner, null);
            this.bytes = bytes;
            this.release = release;
        }

        @Override
        public void run() {
            if (!BLOCKS.remove(this)) return;
            release.run();
            add(-bytes);
        }
    }
}
