package io.rankwire.cuda.internal;

import io.rankwire.cuda.internal.CopyQueue.Buffer;
import io.rankwire.internal.memory.Region;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One flow's use of a {@link CopyQueue}. It keeps the first error in place of throwing it, and does nothing after that. */
final class Passage {
    private final Stager stager;
    private final CopyQueue queue;
    private final Region region;
    private final long offset;
    private final List<Buffer> held = new ArrayList<>();
    private @Nullable Gate gate;
    private @Nullable RuntimeException failure;

    /** Copies that were started, and that nobody has seen end. */
    private int underWay;

    Passage(GpuAccess access, CopyQueue queue, Region region, long offset) {
        this.stager = access.stager();
        this.queue = queue;
        this.region = region;
        this.offset = offset;
        try {
            gate = new Gate(stager, access.stream());
        } catch (RuntimeException e) {
            failure = e;
        }
    }

    @Nullable
    RuntimeException failure() {
        return failure;
    }

    void fail(RuntimeException cause) {
        if (failure == null) failure = cause;
    }

    /** Null if there is none to spare. Nothing is held behind a closed gate, since that could starve what would open it. */
    @Nullable
    Buffer take() {
        try {
            if (failure != null || gate == null || !gate.isOpen()) return null;
        } catch (RuntimeException e) {
            fail(e);
            return null;
        }
        synchronized (stager) {
            Buffer buffer = queue.take();
            if (buffer != null) held.add(buffer);
            return buffer;
        }
    }

    void give(Buffer buffer) {
        synchronized (stager) {
            held.remove(buffer);
            queue.give(buffer);
        }
    }

    /** Starts the copy of a chunk, which lies {@code at} bytes into the flow. */
    void start(long at, long bytes, Buffer buffer) {
        synchronized (stager) {
            if (!region.alive()) {
                fail(CudaError.INVALID_VALUE.exception(
                        "its device memory was freed while it was pending",
                        "await a request before freeing its memory"));
            }
            if (failure != null) return;
            underWay++;
            try {
                queue.start(region, offset + at, bytes, buffer);
            } catch (RuntimeException e) {
                fail(e);
            }
        }
    }

    /** Whether a copy has ended. Ask no more once it has. */
    boolean hasEnded(Buffer buffer) {
        try {
            if (failure != null || !stager.context.hasHappened(buffer.event())) return false;
            underWay--;
            return true;
        } catch (RuntimeException e) {
            fail(e);
            return false;
        }
    }

    void close() {
        if (underWay > 0) queue.drain();
        underWay = 0;
        while (!held.isEmpty()) give(held.getLast());
        if (gate != null) gate.close();
        gate = null;
    }
}
