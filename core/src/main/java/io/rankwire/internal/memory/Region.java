package io.rankwire.internal.memory;

import io.rankwire.spi.Buffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A run of bytes wherever they lie: the cursor through which protocols and kernels reach a span. Offsets and lengths
 * are in bytes, and callers keep them in range.
 *
 * <p>Every region on the host can be copied to and from native memory. One that lies in one piece also says where, so that fast
 * paths can work on it in place.
 */
public abstract class Region implements Buffer {
    /** Null unless the bytes lie on a device, whose flows alone can copy them. */
    public final @Nullable Device device;

    protected Region() {
        this(null);
    }

    Region(@Nullable Device device) {
        this.device = device;
    }

    /** Fills this region's bytes from {@code offset} on with those at {@code address}. */
    public abstract void copyFrom(long offset, long address, long bytes);

    @Override
    public long address() {
        return 0;
    }

    /** Where its first byte lies in native memory, or 0. It tells overlaps, and is no leave to touch the memory. */
    public long position() {
        return address();
    }

    @Override
    public MemorySegment.Scope scope() {
        return Raw.ALL.scope();
    }

    /** The primitive array whose first byte is this region's first byte, if there is one. */
    public @Nullable Object array() {
        return null;
    }

    /**
     * Whether another thread could free this memory during an access. If so, it has no address, and may be touched only
     * through the copy methods, which then do nothing instead of crashing.
     */
    public boolean closeable() {
        return false;
    }

    /** Whether only the copy methods are safe on it: it is {@link #closeable}, or lies in a file that could shrink. */
    public boolean guarded() {
        return closeable();
    }

    /** Whether one thread owns this memory, and may free it unnoticed whenever it is outside the library. */
    public boolean confined() {
        return false;
    }

    /** Whether the memory still exists. If it does after a copy, the copy took place. */
    public boolean alive() {
        return true;
    }

    public boolean isAccessibleBy(Thread thread) {
        return true;
    }
}
