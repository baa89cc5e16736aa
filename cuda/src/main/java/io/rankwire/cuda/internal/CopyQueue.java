package io.rankwire.cuda.internal;

import static io.rankwire.internal.memory.Device.CHUNK_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.rankwire.cuda.internal.CudaApi.Copy2D;
import io.rankwire.internal.memory.CompositeRegion;
import io.rankwire.internal.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The copies in one direction: a stream that waits for no other, and a fixed pool of pinned buffers. A copy between those and
 * the device is the only kind that the driver never blocks on. Under the {@link Stager}'s monitor.
 */
final class CopyQueue {
    private static final int BUFFERS = 32;

    /** Some two hundred times what parking a chunk takes. */
    private static final long STALLED_NS = 10_000_000;

    final long stream;
    private final Context context;
    private final boolean toDevice;
    private final List<Buffer> all = new ArrayList<>();
    private final ArrayDeque<Buffer> idle = new ArrayDeque<>();

    /** The chunks that have the other buffers, the oldest first. */
    private final Set<Chunk> holders = new LinkedHashSet<>();

    private long pinned;

    /** {@code event} follows its latest copy. */
    record Buffer(long address, long event) {}

    CopyQueue(Context context, boolean toDevice) {
        this.context = context;
        this.toDevice = toDevice;
        stream = context.newStream();
        try {
            pinned = context.ask(CudaApi.MEM_HOST_ALLOC, (long) BUFFERS * CHUNK_BYTES, 0);
            for (long i = 0; i < BUFFERS; i++) {
                long event = context.ask(CudaApi.EVENT_CREATE, CudaApi.CU_EVENT_DISABLE_TIMING);
                all.add(new Buffer(pinned + i * CHUNK_BYTES, event));
            }
        } catch (RuntimeException e) {
            destroy();
            throw e;
        }
        idle.addAll(all);
    }

    /** Gives a chunk a pinned buffer unless it has one, and returns false if there is none to be had now. */
    boolean pin(Chunk chunk) {
        if (chunk.buffer != null) return true;
        Buffer buffer = idle.isEmpty() ? takeFromStalled() : idle.pop();
        if (buffer == null) return false;
        chunk.pin(buffer);
        holders.add(chunk);
        return true;
    }

    void release(Chunk chunk) {
        if (holders.remove(chunk)) idle.push(requireNonNull(chunk.buffer));
        chunk.discard();
    }

    /** Starts the copy of a pinned chunk, whose bytes lie at {@code offset} in the region. */
    void start(Region region, long offset, Chunk chunk) {
        Buffer buffer = requireNonNull(chunk.buffer);
        try {
            var rows = new Rows(buffer.address);
            CompositeRegion.visit(region, offset, chunk.length, rows);
            rows.flush();
            context.run(CudaApi.EVENT_RECORD, buffer.event, stream);
            chunk.underWay = true;
        } catch (RuntimeException e) {
            drain(); // No event would tell of the rows that did start.
            throw e;
        }
    }

    /** Whether the device is done with a chunk. */
    boolean hasEnded(Chunk chunk) {
        if (chunk.underWay && context.hasHappened(requireNonNull(chunk.buffer).event)) chunk.underWay = false;
        return !chunk.underWay;
    }

    /** A flow whose peer is paused would else keep its buffers from the calls to all other ranks. */
    private @Nullable Buffer takeFromStalled() {
        long nowNs = System.nanoTime();
        for (Chunk chunk : holders) {
            if (nowNs - chunk.pinnedNs < STALLED_NS) break;
            if (!hasEnded(chunk)) continue;
            Buffer buffer = chunk.buffer;
            chunk.park();
            holders.remove(chunk);
            return buffer;
        }
        return null;
    }

    /** Waits for all its copies. Needs no monitor. */
    void drain() {
        context.runQuietly(CudaApi.STREAM_SYNCHRONIZE, stream);
    }

    void destroy() {
        for (Buffer buffer : all) context.runQuietly(CudaApi.EVENT_DESTROY, buffer.event);
        if (pinned != 0) context.runQuietly(CudaApi.MEM_FREE_HOST, pinned);
        context.runQuietly(CudaApi.STREAM_DESTROY, stream);
    }

    /** Joins equal runs that lie equally far apart, so that a column of a matrix is one copy. */
    private final class Rows implements CompositeRegion.Runs {
        private @Nullable Region region;
        private long host;
        private long device;
        private long width;
        private long pitch;
        private long height;

        Rows(long host) {
            this.host = host;
        }

        @Override
        public void accept(Region part, long offset, long bytes) {
            long start = part.position() + offset;
            if (height == 1) pitch = start - device;
            // No device takes a longer pitch.
            boolean regular = pitch >= width && pitch <= Integer.MAX_VALUE && start == device + height * pitch;
            if (part.equals(region) && bytes == width && regular) {
                height++;
                return;
            }
            flush();
            region = part;
            device = start;
            width = bytes;
            height = 1;
        }

        void flush() {
            if (height > 1) copyRows();
            else if (height == 1 && toDevice) context.run(CudaApi.COPY_TO_DEVICE, device, host, width, stream);
            else if (height == 1) context.run(CudaApi.COPY_TO_HOST, host, device, width, stream);
            host += height * width;
        }

        private void copyRows() {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment copy = arena.allocate(Copy2D.SIZE, Long.BYTES);
                copy.set(
                        JAVA_INT,
                        toDevice ? Copy2D.SRC_MEMORY_TYPE : Copy2D.DST_MEMORY_TYPE,
                        CudaApi.CU_MEMORYTYPE_HOST);
                copy.set(JAVA_LONG, toDevice ? Copy2D.SRC_HOST : Copy2D.DST_HOST, host);
                copy.set(JAVA_LONG, toDevice ? Copy2D.SRC_PITCH : Copy2D.DST_PITCH, width);
                copy.set(
                        JAVA_INT,
                        toDevice ? Copy2D.DST_MEMORY_TYPE : Copy2D.SRC_MEMORY_TYPE,
                        CudaApi.CU_MEMORYTYPE_DEVICE);
                copy.set(JAVA_LONG, toDevice ? Copy2D.DST_DEVICE : Copy2D.SRC_DEVICE, device);
                copy.set(JAVA_LONG, toDevice ? Copy2D.DST_PITCH : Copy2D.SRC_PITCH, pitch);
                copy.set(JAVA_LONG, Copy2D.WIDTH_IN_BYTES, width);
                copy.set(JAVA_LONG, Copy2D.HEIGHT, height);
                context.run(CudaApi.COPY_2D, copy.address(), stream);
            }
        }
    }
}
