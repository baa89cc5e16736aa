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

    /** A copy takes under a millisecond. A peer that takes this long was stopped on its way back from the kernel. */
    private static final long PATIENCE_NS = 5_000_000_000L;

    private static final long NAP_NS = 100_000;

    /** For the peer, before a copy. Returns false if it is shut out. */
    boolean enter(int process) {
        return Raw.compareAndSetLong(address, 0, process);
    }

    /** For the peer, after a copy. */
    void leave(int process) {
        Raw.compareAndSetLong(address, process, 0);
    }

    /** For the owner of the memory. Waits for a copy that is under way. */
    void shut() {
        long startNs = System.nanoTime();
        for (long copier = Raw.getLongAcquire(address); copier != SHUT; copier = Raw.getLongAcquire(address)) {
            boolean over = copier == 0
                    || System.nanoTime() - startNs > PATIENCE_NS
                    || ProcessHandle.of(copier).isEmpty();
            if (over) Raw.compareAndSetLong(address, copier, SHUT);
            else LockSupport.parkNanos(NAP_NS);
        }
    }
}
