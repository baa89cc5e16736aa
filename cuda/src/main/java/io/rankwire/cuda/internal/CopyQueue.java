package io.rankwire.cuda.internal;

import static io.rankwire.internal.memory.Device.CHUNK_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.rankwire.cuda.internal.CudaApi.Copy2D;
import io.rankwire.internal.memory.CompositeRegion;
import io.rankwire.internal.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The copies in one direction: a stream that waits for no other, and a fixed pool of pinned buffers. A copy between those and
 * the device is the only kind that the driver never blocks on. Under the {@link Stager}'s monitor.
 */
final class CopyQueue {
    private static final int BUFFERS = 32;

    final long stream;
    private final Context context;
    private final boolean toDevice;
    private final List<Buffer> all = new ArrayList<>();
    private final ArrayDeque<Buffer> idle = new ArrayDeque<>();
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

    /** Null while all are in use. */
    @Nullable
    Buffer take() {
        return idle.poll();
    }

    void give(Buffer buffer) {
        idle.push(buffer);
    }

    /** Starts the copy of a range, which lies packed in the buffer. */
    void start(Region region, long offset, long bytes, Buffer buffer) {
        var rows = new Rows(buffer.address);
        CompositeRegion.visit(region, offset, bytes, rows);
        rows.flush();
        context.run(CudaApi.EVENT_RECORD, buffer.event, stream);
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
