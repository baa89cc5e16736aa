package io.rankwire.internal.memory;

/** Native memory that the library keeps alive by other means. It can be pointed elsewhere, so it is reused. */
public final class RawRegion extends Region {
    private long base;

    public RawRegion at(long address) {
        base = address;
        return this;
    }

    @Override
    public long address() {
        return base;
    }

    @Override
    public void copyTo(long offset, long address, long bytes) {
        Raw.copy(base + offset, address, bytes);
    }

    @Override
    public void copyFrom(long offset, long address, long bytes) {
        Raw.copy(address, base + offset, bytes);
    }
}
