package io.rankwire.internal.memory;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A copy with device memory at one end or both, in steps that never wait. For one thread at a time. */
public final class Relay implements AutoCloseable {
    private static final long SPIN_NS = 1_000_000;

    private final Device.@Nullable Reader reader;
    private final Device.@Nullable Writer writer;
    private final Region from;
    private final long fromOffset;
    private final Region to;
    private final long toOffset;
    private final long bytes;
    private final BufferPool pool;
    private long taken;
    private long stored;
    private boolean closed;

    public Relay(Region from, long fromOffset, Region to, long toOffset, long bytes, BufferPool pool) {
        reader = from.device == null ? null : from.device.read(from, fromOffset, bytes);
        writer = to.device == null ? null : to.device.write(to, toOffset);
        if (writer != null) writer.expect(bytes);
        this.from = reader == null ? from : reader;
        this.fromOffset = reader == null ? fromOffset : 0;
        this.to = writer == null ? to : writer;
        this.toOffset = writer == null ? toOffset : 0;
        this.bytes = bytes;
        this.pool = pool;
    }

    /**
     * Does what can be done with the first {@code available} bytes, and returns whether that was anything. It copies one chunk
     * at most, so that the transports get their turn.
     */
    public boolean step(long available) {
        if (closed) return false;
        long before = taken + stored;
        long end = Math.min(Math.min(bytes, available), stored + Device.WINDOW_BYTES);
        long length = Math.min(Device.CHUNK_BYTES, reader == null ? end - taken : reader.fetch(taken, end));
        if (length > 0) take(length);
        stored = writer == null ? taken : writer.store();
        // A flow that is over must not keep its pinned buffers while the caller waits for something else.
        if (isDone()) close();
        return taken + stored > before;
    }

    /** The pieces of host memory go one by one, since each has an address and so needs no bounce buffer. */
    private void take(long length) {
        if (from instanceof PiecedRegion) CompositeRegion.visit(from, fromOffset + taken, length, this::copyFrom);
        else if (to instanceof PiecedRegion) CompositeRegion.visit(to, toOffset + taken, length, this::copyTo);
        else copyFrom(from, fromOffset + taken, length);
    }

    private void copyFrom(Region run, long offset, long length) {
        Regions.copy(run, offset, to, toOffset + taken, length, pool);
        taken += length;
    }

    private void copyTo(Region run, long offset, long length) {
        Regions.copy(from, fromOffset + taken, run, offset, length, pool);
        taken += length;
    }

    /** How many bytes have reached the target. */
    public long stored() {
        return stored;
    }

    /** Whether the target has been given more than has reached it. */
    public boolean isBehind() {
        return stored < taken;
    }

    public boolean isDone() {
        return stored == bytes;
    }

    public @Nullable RuntimeException failure() {
        RuntimeException failure = reader == null ? null : reader.failure();
        return failure != null || writer == null ? failure : writer.failure();
    }

    /** Takes all steps, for a caller that holds no lock. */
    public void run() {
        for (long workedNs = System.nanoTime(); !isDone(); ) {
            if (step(bytes)) workedNs = System.nanoTime();
            else if (System.nanoTime() - workedNs < SPIN_NS) Thread.onSpinWait();
            else LockSupport.parkNanos(Device.POLL_NS);
            RuntimeException failure = failure();
            if (failure != null) throw failure;
        }
    }

    @Override
    public void close() {
        if (closed) return;
        closed = true;
        if (reader != null) reader.close();
        if (writer != null) writer.close();
    }
}
