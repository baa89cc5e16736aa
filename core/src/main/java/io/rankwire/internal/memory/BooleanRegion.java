package io.rankwire.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

/** A {@code boolean[]}, which no segment can view. Each element travels as a byte, 0 or 1. */
public final class BooleanRegion extends Region {
    private final boolean[] flags;

    public BooleanRegion(boolean[] flags) {
        this.flags = flags;
    }

    @Override
    public Object array() {
        return flags;
    }

    @Override
    public void copyTo(long offset, long address, long bytes) {
        for (int i = 0; i < (int) bytes; i++)
            Raw.ALL.set(JAVA_BYTE, address + i, flags[(int) offset + i] ? (byte) 1 : 0);
    }

    @Override
    public void copyFrom(long offset, long address, long bytes) {
        for (int i = 0; i < (int) bytes; i++) flags[(int) offset + i] = Raw.ALL.get(JAVA_BYTE, address + i) != 0;
    }
}
