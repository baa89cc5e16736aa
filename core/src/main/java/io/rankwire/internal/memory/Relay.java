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
        long before = taken + stored;
        long end = Math.min(Math.min(bytes, available), stored + Device.WINDOW_BYTES);
        long length = Math.min(Device.CHUNK_BYTES, reader == null ? end - taken : reader.fetch(taken, end));
        if (length > 0) Regions.copy(from, fromOffset + taken, to, toOffset + taken, length, pool);
        taken += length;
        stored = writer == null ? taken : writer.store();
        return taken + stored > before;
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
        if (reader != null) reader.close();
        if (writer != null) writer.close();
    }
}
