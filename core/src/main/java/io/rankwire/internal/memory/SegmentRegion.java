package io.rankwire.internal.memory;

import io.rankwire.internal.os.BulkCopy;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A user's segment: native memory, or a read-only view of the heap, whose array the JDK does not reveal. */
public final class SegmentRegion extends Region {
    private static final Thread STRANGER = new Thread(null, null, "rankwire-stranger", 0, false);
    private static final Class<?> SHARED_SCOPE = Arena.ofShared().scope().getClass();

    private final MemorySegment segment;
    private final MemorySegment.Scope scope;
    private final long base;
    private final boolean closeable;
    private final boolean guarded;
    private final boolean confined;

    public SegmentRegion(MemorySegment segment) {
        this.segment = segment;
        this.scope = segment.scope();
        this.base = segment.isNative() ? segment.address() : 0;
        this.closeable = scope.getClass() == SHARED_SCOPE;
        this.guarded = closeable || segment.isMapped();
        this.confined = !segment.isAccessibleBy(STRANGER);
    }

    public MemorySegment segment() {
        return segment;
    }

    /** Memory that another thread could free has no address, so no peer, device or system call ever gets one. */
    @Override
    public long address() {
        return closeable ? 0 : base;
    }

    @Override
    public long position() {
        return base;
    }

    @Override
    public MemorySegment.Scope scope() {
        return scope;
    }

    @Override
    public boolean closeable() {
        return closeable;
    }

    @Override
    public boolean guarded() {
        return guarded;
    }

    @Override
    public boolean confined() {
        return confined;
    }

    @Override
    public boolean isAccessibleBy(Thread thread) {
        return !confined || segment.isAccessibleBy(thread);
    }

    @Override
    public boolean alive() {
        return scope.isAlive();
    }

    @Override
    public void copyTo(long offset, long address, long bytes) {
        if (!scope.isAlive()) return;
        if (closeable || base == 0) checkedCopy(segment, offset, Raw.ALL, address, bytes);
        else if (guarded || !BulkCopy.pays(bytes) || !BulkCopy.copy(base + offset, address, bytes))
            Raw.copy(base + offset, address, bytes);
    }

    @Override
    public void copyFrom(long offset, long address, long bytes) {
        if (closeable) checkedCopy(Raw.ALL, address, segment, offset, bytes);
        else if (scope.isAlive()) Raw.copy(address, base + offset, bytes);
    }

    /** Copies between two segments that other threads could close. */
    void copyTo(long offset, SegmentRegion target, long targetOffset, long bytes) {
        checkedCopy(segment, offset, target.segment, targetOffset, bytes);
    }

    private static void checkedCopy(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
        boolean interrupted = Thread.currentThread().isInterrupted();
        try {
            MemorySegment.copy(from, fromOffset, to, toOffset, bytes);
        } catch (IllegalStateException closed) {
            // A transport may be in the middle of a frame. The operation finds out through alive().
            // HotSpot interrupts a thread whose copy it cuts short, which would fail its next collective.
            if (!interrupted) Thread.interrupted();
        }
    }
}
