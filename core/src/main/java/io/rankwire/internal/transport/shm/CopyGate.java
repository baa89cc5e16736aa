package io.rankwire.internal.transport.shm;

import io.rankwire.internal.memory.Raw;
import java.util.concurrent.locks.LockSupport;

/**
 * The word by which a rank shuts one peer out of its memory. It holds 0 while the peer may copy, the peer's process id
 * while it does, and {@link #SHUT} from then on.
 *
 * <p>A peer that was given up may still run, and the kernel would go on copying for it to memory that is freed by then.
 */
record CopyGate(long address) {
    private static final long SHUT = -1;

    /** A copy takes under a millisecond. A peer that takes this long is stopped, and may have its copy still to make. */
    private static final long WARN_AFTER_NS = 5_000_000_000L;

    private static final long NAP_NS = 100_000;

    /** For the peer, before a copy. Returns false if it is shut out. */
    boolean enter(int process) {
        return Raw.compareAndSetLong(address, 0, process);
    }

    /** For the peer, after a copy. */
    void leave(int process) {
        Raw.compareAndSetLong(address, process, 0);
    }

    /** For the owner of the memory. Waits until a copy that is under way has ended, or its process has. */
    void shut() {
        long startNs = System.nanoTime();
        boolean warned = false;
        for (long copier = Raw.getLongAcquire(address); copier != SHUT; copier = Raw.getLongAcquire(address)) {
            try {
                if (copier == 0 || ProcessHandle.of(copier).isEmpty()) {
                    Raw.compareAndSetLong(address, copier, SHUT);
                    continue;
                }
                if (!warned && System.nanoTime() - startNs > WARN_AFTER_NS) {
                    System.err.println("rankwire: waiting for process " + copier
                            + ", which is stopped in a copy with this rank's memory; resume it or kill it");
                    warned = true;
                }
            } catch (OutOfMemoryError fullHeap) {
                // Leaving now would keep the other peers' gates open.
            }
            LockSupport.parkNanos(NAP_NS);
        }
    }
}
