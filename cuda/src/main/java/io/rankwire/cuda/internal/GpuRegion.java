package io.rankwire.cuda.internal;

import io.rankwire.internal.memory.DeviceRegion;
import org.jspecify.annotations.Nullable;

/** Device memory in one piece. */
public final class GpuRegion extends DeviceRegion {
    public final GpuAccess access;

    /** Null if the memory is another library's. */
    final Stager.@Nullable Allocation allocation;

    public GpuRegion(GpuAccess access, long address, Stager.@Nullable Allocation allocation) {
        super(access, address);
        this.access = access;
        this.allocation = allocation;
    }

    /** The same memory from {@code offset} on, after the work on another stream. */
    public GpuRegion after(long stream, long offset) {
        return new GpuRegion(new GpuAccess(access.stager(), stream), position() + offset, allocation);
    }

    @Override
    public boolean alive() {
        return !access.stager().isClosed() && (allocation == null || !allocation.freed);
    }
}
