package io.rankwire.cuda.internal;

import io.rankwire.RankwireException;
import io.rankwire.internal.memory.Region;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** One flow's use of a {@link CopyQueue}. It keeps the first error in place of throwing it, and does nothing after that. */
final class Passage {
    private final Stager stager;
    private final CopyQueue queue;
    private final Region region;
    private final long offset;
    private @Nullable Gate gate;
    private @Nullable RuntimeException failure;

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

    private void fail(RuntimeException cause) {
        if (failure == null) failure = cause;
    }

    /** Gives a chunk a pinned buffer if it can. Nothing is held behind a closed gate, since that could starve what would open it. */
    boolean pin(Chunk chunk) {
        try {
            if (failure != null || gate == null || !gate.isOpen()) return false;
            synchronized (stager) {
                return queue.pin(chunk);
            }
        } catch (RuntimeException e) {
            fail(e);
        } catch (OutOfMemoryError e) {
            failForMemory(e);
        }
        return false;
    }

    void failForMemory(OutOfMemoryError cause) {
        fail(new RankwireException("no memory to keep the data in while the GPU's buffers are in use", cause));
    }

    /** Starts the copy of a chunk, or returns false if it has to be tried again. */
    boolean start(Chunk chunk) {
        synchronized (stager) {
            if (!pin(chunk)) return false;
            try {
                if (!region.alive()) {
                    throw CudaError.INVALID_VALUE.exception(
                            "its device memory was freed while it was pending",
                            "await a request before freeing its memory");
                }
                queue.start(region, offset + chunk.start, chunk);
            } catch (RuntimeException e) {
                fail(e);
            }
            return true;
        }
    }

    /** For a chunk that was started. */
    boolean hasEnded(Chunk chunk) {
        try {
            synchronized (stager) {
                return failure == null && queue.hasEnded(chunk);
            }
        } catch (RuntimeException e) {
            fail(e);
            return false;
        }
    }

    /** For a chunk that the device is done with. */
    void release(Chunk chunk) {
        synchronized (stager) {
            queue.release(chunk);
        }
    }

    /** Takes the chunks that the flow has left. */
    void close(Collection<Chunk> left) {
        boolean underWay;
        synchronized (stager) {
            underWay = left.stream().anyMatch(chunk -> chunk.underWay);
        }
        if (underWay) queue.drain();
        left.forEach(this::release);
        left.clear();
        if (gate != null) gate.close();
        gate = null;
    }
}
