package io.rankwire.internal.transport.shm;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.Platform;
import io.rankwire.internal.os.SharedSemaphore;
import io.rankwire.spi.Transport;
import java.lang.invoke.VarHandle;

/**
 * Wakes a sleeping rank from another process.
 *
 * <p>The sleeper sets its flag, fences and looks for work once more. A sender publishes, fences and looks at the flag.
 * So one of them always sees the other, though {@link Fences} may put that off. A thread that does nothing else waits on
 * the semaphore and passes the call on, which lets the library sleep in Java. Without Linux there is no semaphore, and
 * a sleeper polls instead.
 */
final class Doorbell implements AutoCloseable {
    private static final long PORTABLE_POLL_NS = 1_000_000;

    private final long block;
    private final Thread listener;
    private volatile boolean closed;

    Doorbell(long block, int rank, Runnable wake) {
        this.block = block;
        listener = new Thread(() -> listen(wake), "rankwire-doorbell-" + rank);
        listener.setDaemon(true);
        if (Platform.LINUX) {
            SharedSemaphore.create(block + Layout.SEMAPHORE);
            listener.start();
        }
    }

    /** Wakes the owner of a block if it sleeps. The caller has fenced since it published. */
    static void ringIfAsleep(long block) {
        if (Raw.getLongAcquire(block + Layout.ASLEEP) != 0 && Raw.getAndSetLong(block + Layout.ASLEEP, 0) != 0) {
            ring(block);
        }
    }

    /** Wakes the owner of a block, or its background thread if it is away. */
    static void ring(long block) {
        if (Platform.LINUX) SharedSemaphore.post(block + Layout.SEMAPHORE);
    }

    /** Sets the flag and fences. Returns how long a sleep may last. */
    long arm() {
        Raw.putLongRelease(block + Layout.ASLEEP, 1);
        VarHandle.fullFence();
        return Platform.LINUX ? Transport.UNTIL_WOKEN : PORTABLE_POLL_NS;
    }

    void disarm() {
        Raw.putLongRelease(block + Layout.ASLEEP, 0);
    }

    /** Returns once the listener has let go of the memory. */
    @Override
    public void close() {
        closed = true;
        ring(block);
        boolean interrupted = false;
        while (listener.isAlive()) {
            try {
                listener.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
    }

    private void listen(Runnable wake) {
        while (!closed) {
            SharedSemaphore.await(block + Layout.SEMAPHORE);
            wake.run();
        }
    }
}
