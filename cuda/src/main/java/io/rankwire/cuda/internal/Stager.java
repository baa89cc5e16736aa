package io.rankwire.cuda.internal;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * What one {@code Gpu} has of the driver: its allocations, and for each direction a {@link CopyQueue}. A {@link Download} or an
 * {@link Upload} cuts its range into chunks, and has a few of them in its queue at a time. So the two directions and the
 * transport all work at once.
 *
 * <p>Its monitor guards all of that, and is never held while anything waits for the device.
 */
public final class Stager {
    public final Context context;
    final CopyQueue down;
    final CopyQueue up;
    private final NavigableMap<Long, Allocation> allocations = new TreeMap<>();
    private final ArrayDeque<Long> spareEvents = new ArrayDeque<>();
    private volatile boolean closed;

    /** The gates that are in use. The pinned memory outlasts them. */
    private int users;

    /** Device memory that it has allocated. */
    public static final class Allocation {
        final long address;
        final long bytes;
        volatile boolean freed;

        private Allocation(long address, long bytes) {
            this.address = address;
            this.bytes = bytes;
        }
    }

    public Stager(Context context) {
        this.context = context;
        down = new CopyQueue(context, false);
        try {
            up = new CopyQueue(context, true);
        } catch (RuntimeException e) {
            down.destroy();
            throw e;
        }
    }

    public boolean isClosed() {
        return closed;
    }

    public void checkOpen() {
        if (closed) throw new IllegalStateException(context + " is closed");
    }

    /** Zeroed memory, whose spans follow {@code access}. */
    public GpuRegion allocate(GpuAccess access, long bytes) {
        synchronized (this) {
            checkOpen();
            users++;
        }
        try {
            var allocation = new Allocation(context.allocate(bytes), bytes);
            synchronized (this) {
                if (closed) context.runQuietly(CudaApi.MEM_FREE, allocation.address);
                checkOpen();
                allocations.put(allocation.address, allocation);
                context.run(CudaApi.MEMSET_ASYNC, allocation.address, 0, Math.max(1, bytes), up.stream);
            }
            context.run(CudaApi.STREAM_SYNCHRONIZE, up.stream);
            return new GpuRegion(access, allocation.address, allocation);
        } finally {
            if (release()) destroy();
        }
    }

    /** Memory at an address that has been checked. If it is of its own allocations, it ends with that. */
    public synchronized GpuRegion wrap(GpuAccess access, long address) {
        Map.Entry<Long, Allocation> below = allocations.floorEntry(address);
        Allocation own = below != null && address - below.getKey() < below.getValue().bytes ? below.getValue() : null;
        return new GpuRegion(access, address, own);
    }

    /** Returns false unless the range is a whole allocation of its own. Flows that still use it fail. */
    public boolean free(GpuRegion region, long offset, long bytes) {
        Allocation allocation = region.allocation;
        synchronized (this) {
            if (allocation == null || allocation.address != region.position() + offset) return false;
            if (allocation.bytes != bytes || !allocations.remove(allocation.address, allocation)) return false;
            allocation.freed = true;
            users++;
        }
        try {
            drain();
            context.run(CudaApi.MEM_FREE, allocation.address);
            return true;
        } finally {
            if (release()) destroy();
        }
    }

    /** Once it returns, no copy touches any of the device's memory. */
    public void close() {
        List<Allocation> all;
        synchronized (this) {
            if (closed) return;
            closed = true;
            users++;
            all = List.copyOf(allocations.values());
            allocations.clear();
        }
        drain();
        for (Allocation allocation : all) context.runQuietly(CudaApi.MEM_FREE, allocation.address);
        if (release()) destroy();
    }

    /** An event for a gate. */
    synchronized long takeEvent() {
        checkOpen();
        long event = spareEvents.isEmpty()
                ? context.ask(CudaApi.EVENT_CREATE, CudaApi.CU_EVENT_DISABLE_TIMING)
                : spareEvents.pop();
        users++;
        return event;
    }

    /** Freeing pinned memory waits for the whole device, and the caller may hold the engine's lock. */
    synchronized void giveEvent(long event) {
        spareEvents.push(event);
        if (release()) Thread.ofPlatform().name("rankwire-cuda-close").daemon().start(this::destroy);
    }

    private synchronized boolean release() {
        return --users == 0 && closed;
    }

    private void drain() {
        down.drain();
        up.drain();
    }

    private void destroy() {
        for (long event : spareEvents) context.runQuietly(CudaApi.EVENT_DESTROY, event);
        down.destroy();
        up.destroy();
    }
}
