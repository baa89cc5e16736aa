package io.rankwire.internal.memory;

/** Memory on a {@link Device}. It has a position but no address, and only a flow can copy it. */
public abstract class DeviceRegion extends Region {
    private final long position;

    /** {@code position} is in the process's address space, which devices share with the processor. */
    protected DeviceRegion(Device device, long position) {
        super(device);
        this.position = position;
    }

    @Override
    public final long position() {
        return position;
    }

    @Override
    public final boolean closeable() {
        return true;
    }

    @Override
    public final void copyTo(long offset, long address, long bytes) {
        refuse(bytes);
    }

    @Override
    public final void copyFrom(long offset, long address, long bytes) {
        refuse(bytes);
    }

    private static void refuse(long bytes) {
        if (bytes > 0) throw new IllegalStateException("the processor cannot touch device memory");
    }
}
